//! The uniforms that a shader's text declares. A compiler tells only of those in use, and the Null driver has none.

/// What the engine gives to every user's shader, with the types.
pub(super) const ENGINE_UNIFORMS: [(&str, &str); 9] = [
    ("u_model", "mat4"),
    ("u_view", "mat4"),
    ("u_view_projection", "mat4"),
    ("u_eye", "vec3"),
    ("u_resolution", "vec2"),
    ("u_color", "vec4"),
    ("u_tint", "vec4"),
    ("u_texture", "sampler2D"),
    ("u_second_texture", "sampler2D"),
];

pub(super) struct Declaration {
    pub(super) name: String,
    pub(super) glsl_type: String,
    /// For an array. It is `usize::MAX` unless written as a plain number.
    pub(super) length: Option<usize>,
}

impl Declaration {
    /// Whether its type is neither a struct nor a macro, going by the custom that those are in capitals.
    pub(super) fn has_plain_type(&self) -> bool {
        self.glsl_type.starts_with(char::is_lowercase)
    }
}

pub(super) fn uniforms_in(text: &str) -> Vec<Declaration> {
    let spaced = ["[", "]", "(", ")", ",", "{", "}", "="]
        .iter()
        .fold(without_comments(text), |text, sign| text.replace(sign, &format!(" {sign} ")));
    let mut found = Vec::new();
    for statement in spaced.split(';') {
        let words: Vec<_> = (statement.split_whitespace().skip_while(|&word| word != "uniform").skip(1))
            .filter(|word| !["lowp", "mediump", "highp"].contains(word))
            .collect();
        let Some((glsl_type, names)) = words.split_first() else { continue };
        let length_at = |at: usize| {
            (names.get(at) == Some(&"["))
                .then(|| names.get(at + 1).and_then(|it| it.parse().ok()).unwrap_or(usize::MAX))
        };
        let (mut depth, mut is_name_next) = (0, true);
        for (at, &word) in names.iter().enumerate() {
            match word {
                "[" | "(" | "{" => depth += 1,
                "]" | ")" | "}" => depth -= 1,
                _ if depth > 0 => {}
                "," => is_name_next = true,
                name if std::mem::take(&mut is_name_next) => {
                    let length = length_at(at + 1).or(length_at(0));
                    found.push(Declaration { name: name.to_owned(), glsl_type: (*glsl_type).to_owned(), length });
                }
                _ => {}
            }
        }
    }
    found
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code += before;
        let end = match after.as_bytes().first() {
            Some(b'/') => "\n",
            Some(b'*') => "*/",
            _ => {
                (code, text) = (code + "/", after);
                continue;
            }
        };
        (code, text) = (code + " ", after[1..].split_once(end).map_or("", |parts| parts.1));
    }
    code + text
}
