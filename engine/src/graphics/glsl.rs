//! Finds the uniforms that GLSL source declares. A compiler lists only the active ones, and the Null driver has none.

/// One declared uniform.
pub(crate) struct UniformDeclaration {
    pub(crate) name: String,
    pub(crate) glsl_type: String,
    /// `Some` for an array. A length that is not written as a plain number counts as `usize::MAX`.
    pub(crate) array_length: Option<usize>,
}

impl UniformDeclaration {
    /// Whether the type is neither a struct nor a macro, going by the convention that those start with a capital.
    pub(crate) fn has_built_in_type(&self) -> bool {
        self.glsl_type.starts_with(char::is_lowercase)
    }
}

pub(crate) fn declared_uniforms(source: &str) -> Vec<UniformDeclaration> {
    // Spaces round the punctuation let `split_whitespace` serve as the tokeniser.
    let mut code = strip_comments(source);
    for punctuation in ["[", "]", "(", ")", ",", "{", "}", "="] {
        code = code.replace(punctuation, &format!(" {punctuation} "));
    }
    let mut declarations = Vec::new();
    for statement in code.split(';') {
        let after_keyword = statement.split_whitespace().skip_while(|&token| token != "uniform").skip(1);
        let tokens: Vec<_> = after_keyword.filter(|token| !["lowp", "mediump", "highp"].contains(token)).collect();
        if let Some((glsl_type, declarators)) = tokens.split_first() {
            parse_declarators(glsl_type, declarators, &mut declarations);
        }
    }
    declarations
}

/// Reads what follows the type in a declaration, such as `a, b[3], c = max(1.0, 2.0)` or `[2] d`.
fn parse_declarators(glsl_type: &str, tokens: &[&str], declarations: &mut Vec<UniformDeclaration>) {
    let mut bracket_depth = 0;
    let mut expects_name = true;
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            "[" | "(" | "{" => bracket_depth += 1,
            "]" | ")" | "}" => bracket_depth -= 1,
            _ if bracket_depth > 0 => {}
            "," => expects_name = true,
            name if expects_name => {
                expects_name = false;
                declarations.push(UniformDeclaration {
                    name: name.to_owned(),
                    glsl_type: glsl_type.to_owned(),
                    array_length: array_length(&tokens[index + 1..]).or(array_length(tokens)),
                });
            }
            _ => {}
        }
    }
}

/// The length in the brackets that `tokens` start with, or `None` if they start with something else.
fn array_length(tokens: &[&str]) -> Option<usize> {
    match tokens {
        ["[", rest @ ..] => Some(rest.first().and_then(|length| length.parse().ok()).unwrap_or(usize::MAX)),
        _ => None,
    }
}

/// Replaces each comment with a space.
fn strip_comments(source: &str) -> String {
    let mut code = String::new();
    let mut rest = source;
    while let Some((before_slash, after_slash)) = rest.split_once('/') {
        code += before_slash;
        let terminator = match after_slash.as_bytes().first() {
            Some(b'/') => "\n",
            Some(b'*') => "*/",
            _ => {
                code += "/";
                rest = after_slash;
                continue;
            }
        };
        code += " ";
        rest = after_slash[1..].split_once(terminator).map_or("", |(_, after_comment)| after_comment);
    }
    code + rest
}
