//! Adapts a user's fragment shader to an HDR camera, by running it from a `main` of the engine's that converts its output.
//!
//! A shader writes stored colours, unless it calls `output_radiance` or `output_stored`, which convert for themselves.

use std::ops::Range;

/// The names in `<color>` that have no prefix. A shader that does not include that chunk may use them for itself.
const PUBLIC_NAMES: [&str; 6] = [
    "srgb_to_linear",
    "linear_to_srgb",
    "output_radiance",
    "output_stored",
    "output_opaque_alpha",
    "radiance_of_output",
];

/// An identifier, a number or one other character.
struct Token<'a> {
    text: &'a str,
    start: usize,
    /// Whether it is on a preprocessor line.
    is_in_directive: bool,
}

/// The declaration of a shader's output.
struct Output<'a> {
    /// The indices of the tokens up to and including `out`.
    qualifiers: Range<usize>,
    glsl_type: &'a str,
    name: &'a str,
    is_array: bool,
}

/// `source`, which has its `#include` lines still, with the conversion that the defines of a `ColorVariant` choose.
/// Line numbers stay as they are.
pub(super) fn with_converted_output(source: &str) -> String {
    let tokens = tokens(source);
    let mentions = |name: &str| tokens.iter().any(|token| token.text == name);
    let output = find_output(&tokens);

    // The shader's output becomes a plain variable, since it may have no alpha.
    let mut adapted = String::new();
    let mut copied = 0;
    for (index, token) in tokens.iter().enumerate() {
        let is_qualifier = output.as_ref().is_some_and(|output| output.qualifiers.contains(&index));
        let replacement = match token.text {
            "main" => "ml_main",
            _ if is_qualifier && !token.is_in_directive => "",
            _ => continue,
        };
        adapted += &source[copied..token.start];
        adapted += replacement;
        copied = token.start + token.text.len();
    }
    adapted += &source[copied..];

    adapted += "\nvec4 ml_user_output() { return ";
    let target = match &output {
        Some(Output { glsl_type, name, is_array, .. }) => {
            let element = if *is_array { "[0]" } else { "" };
            let padding = match *glsl_type {
                "float" => ", 0.0, 0.0, 1.0",
                "vec2" => ", 0.0, 1.0",
                "vec3" => ", 1.0",
                _ => "",
            };
            adapted += &format!("vec4({name}{element}{padding}); }}\nout vec4 ml_output;\n");
            "ml_output"
        }
        None => {
            let built_in = if mentions("gl_FragData") { "gl_FragData[0]" } else { "gl_FragColor" };
            adapted += &format!("{built_in}; }}\n");
            built_in
        }
    };
    // The shader's macros must not reach into the code that follows.
    for window in tokens.windows(3) {
        if let [Token { text: "#", .. }, Token { text: "define", .. }, name] = window {
            adapted += &format!("#undef {}\n", name.text);
        }
    }
    let converts_itself = mentions("output_radiance") || mentions("output_stored");
    adapted += &format!("#ifdef ML_INCLUDED_COLOR\n#define ML_CONVERTS_ITSELF {}\n", u8::from(converts_itself));
    adapted += &format!("#define ML_WRITES_SHARE {}\n#else\n", u8::from(mentions("output_opaque_alpha")));
    adapted += "#define ML_CONVERTS_ITSELF 0\n#define ML_WRITES_SHARE 0\n";
    for name in PUBLIC_NAMES {
        adapted += &format!("#define {name} ml_{name}\n");
    }
    adapted + &format!("#endif\n#define ML_OUTPUT {target}\n") + include_str!("custom_output.glsl")
}

/// The output at location 0: the first that is not given another location.
fn find_output<'a>(tokens: &[Token<'a>]) -> Option<Output<'a>> {
    let code = |from: usize| tokens.iter().enumerate().skip(from).filter(|(_, token)| !token.is_in_directive);
    let mut depth = 0;
    let mut statement_start = 0;
    for (index, token) in code(0) {
        match token.text {
            "(" | "{" => depth += 1,
            ")" | "}" => depth -= 1,
            "out" if depth == 0 => {
                let is_elsewhere = |three: &[Token<'_>]| three[0].text == "location" && three[2].text != "0";
                if tokens[statement_start..index].windows(3).any(is_elsewhere) {
                    continue;
                }
                let words = code(index + 1).map(|(_, token)| token.text);
                let mut words = words.filter(|word| !["lowp", "mediump", "highp"].contains(word));
                let glsl_type = words.next()?;
                let name = words.next()?;
                let is_array = words.next() == Some("[");
                return Some(Output { qualifiers: statement_start..index + 1, glsl_type, name, is_array });
            }
            _ => {}
        }
        if depth == 0 && matches!(token.text, ";" | "}") {
            statement_start = index + 1;
        }
    }
    None
}

/// The tokens of `source`, without its comments.
fn tokens(source: &str) -> Vec<Token<'_>> {
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let mut tokens = Vec::new();
    let mut is_in_directive = false;
    let mut start = 0;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let is_comment = rest.starts_with("//") || rest.starts_with("/*");
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            comment.find("*/").map_or(rest.len(), |end| end + 4)
        } else if is_in_word(first) {
            rest.find(|character| !is_in_word(character)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        };
        match first {
            '#' => is_in_directive = true,
            '\n' if !source[..start].trim_end_matches('\r').ends_with('\\') => is_in_directive = false,
            _ => {}
        }
        if !is_comment && !first.is_whitespace() {
            tokens.push(Token { text: &rest[..length], start, is_in_directive });
        }
        start += length;
    }
    tokens
}
