//! Quake's shader scripts, as far as a still picture needs them.
//!
//! Like the game, this passes over what it does not understand: one odd script among hundreds must not stop a level.

/// How a stage is combined with what is under it.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Blend {
    #[default]
    Replace,
    Add,
    Alpha,
    Multiply,
}

/// One layer of a shader.
#[derive(Default)]
pub(super) struct Stage {
    /// Of an animation, the first.
    pub(super) picture: Option<String>,
    pub(super) is_lightmap: bool,
    pub(super) is_reflection: bool,
    pub(super) is_clamped: bool,
    pub(super) has_holes: bool,
    pub(super) has_vertex_light: bool,
    pub(super) blend: Blend,
}

#[derive(Default)]
pub(super) struct Shader {
    pub(super) stages: Vec<Stage>,
    pub(super) is_two_sided: bool,
    pub(super) is_inside_out: bool,
    pub(super) is_invisible: bool,
}

/// Calls `found` with each shader of a script and its name, in lower case.
pub(super) fn parse(script: &str, mut found: impl FnMut(&str, Shader)) {
    let text = without_comments(script).to_lowercase().replace('\\', "/").replace('{', "\n{\n").replace('}', "\n}\n");
    let (mut name, mut shader, mut depth) = ("", Shader::default(), 0_usize);
    for line in text.split(['\n', '\r']) {
        let mut words = line.split_whitespace().map(|word| word.trim_matches('"'));
        let words: [&str; 3] = std::array::from_fn(|_| words.next().unwrap_or_default());
        match (words[0], depth) {
            ("", _) | ("}", 0) => {}
            ("{", _) => {
                shader.stages.extend((depth == 1).then(Stage::default));
                depth += 1;
            }
            ("}", _) => {
                depth -= 1;
                if depth == 0 {
                    found(name, std::mem::take(&mut shader));
                }
            }
            (word, 0) => name = word,
            (_, 1) => shader.apply(words),
            _ => shader.stages.last_mut().into_iter().for_each(|stage| stage.apply(words)),
        }
    }
}

fn without_comments(mut script: &str) -> String {
    let mut kept = String::with_capacity(script.len());
    while let Some((before, after)) = script.split_once('/') {
        kept.push_str(before);
        script = if after.starts_with('/') {
            after.trim_start_matches(|letter| letter != '\n' && letter != '\r')
        } else if let Some(comment) = after.strip_prefix('*') {
            comment.split_once("*/").map_or("", |(_, rest)| rest)
        } else {
            kept.push('/');
            after
        };
    }
    kept + script
}

impl Shader {
    fn apply(&mut self, words: [&str; 3]) {
        match words {
            ["cull", "none" | "disable" | "twosided", _] => self.is_two_sided = true,
            ["cull", "back" | "backside" | "backsided", _] => self.is_inside_out = true,
            ["surfaceparm", "nodraw", _] => self.is_invisible = true,
            _ => {}
        }
    }
}

impl Stage {
    fn apply(&mut self, words: [&str; 3]) {
        match words {
            ["map", "$lightmap", _] => self.is_lightmap = true,
            ["map", "$whiteimage" | "*white" | "", _] => {}
            ["map", picture, _] | ["animmap", _, picture] => self.picture = Some(picture.to_owned()),
            ["clampmap", picture, _] => (self.picture, self.is_clamped) = (Some(picture.to_owned()), true),
            ["tcgen", "environment", _] => self.is_reflection = true,
            ["alphafunc", ..] => self.has_holes = true,
            ["rgbgen", "vertex" | "exactvertex" | "lightingdiffuse", _] => self.has_vertex_light = true,
            ["blendfunc", source, destination] => {
                self.blend = match (source, destination) {
                    ("gl_one", "gl_zero") => Blend::Replace,
                    ("filter" | "gl_dst_color" | "gl_zero", _) => Blend::Multiply,
                    ("add", _) | (_, "gl_one" | "gl_one_minus_src_color" | "gl_src_color") => Blend::Add,
                    _ => Blend::Alpha,
                }
            }
            _ => {}
        }
    }
}
