//! A parser for Quake 3 shader scripts. It reads only the keywords that a static material needs.
//!
//! Like the game, it skips what it does not understand: one odd script among hundreds must not stop a level from
//! loading.

/// A stage's `blendFunc`, reduced to the nearest of four modes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Blend {
    #[default]
    Replace,
    Add,
    Alpha,
    Multiply,
}

/// One stage (rendering pass) of a shader.
#[derive(Default)]
pub(super) struct Stage {
    /// The image of `map` or `clampMap`, or the first image of an `animMap`.
    pub(super) image: Option<String>,
    /// `map $lightmap`.
    pub(super) is_lightmap: bool,
    /// `tcGen environment`.
    pub(super) is_environment_map: bool,
    /// `clampMap`.
    pub(super) is_clamped: bool,
    /// `alphaFunc`.
    pub(super) has_alpha_test: bool,
    /// An `rgbGen` that uses the vertex colours.
    pub(super) has_vertex_light: bool,
    /// Whether the stage's image, texture coordinates or colour change with time.
    pub(super) is_animated: bool,
    /// Whether the stage has a constant `tcMod` transform, or a constant colour or alpha.
    pub(super) has_constant_modifier: bool,
    pub(super) blend: Blend,
}

/// A Quake 3 shader, which is a description of a material and not a GPU program.
#[derive(Default)]
pub(super) struct Shader {
    pub(super) stages: Vec<Stage>,
    /// `cull none`.
    pub(super) is_two_sided: bool,
    /// `cull back`, which shows the side of a face that is normally culled.
    pub(super) is_inside_out: bool,
    /// `surfaceparm nodraw`.
    pub(super) is_invisible: bool,
    pub(super) is_fog: bool,
    /// `deformVertexes`.
    pub(super) is_deformed: bool,
}

/// Calls `found` with the name, in lower case, and the definition of each shader in `script`.
pub(super) fn parse(script: &str, mut found: impl FnMut(&str, Shader)) {
    let text = without_comments(script).to_lowercase().replace('\\', "/").replace('{', "\n{\n").replace('}', "\n}\n");
    let mut name = "";
    let mut shader = Shader::default();
    // The depth of braces: 0 between shaders, 1 in a shader, and 2 in a stage.
    let mut depth = 0_usize;
    for line in text.split(['\n', '\r']) {
        let mut words = line.split_whitespace().map(|word| word.trim_matches('"'));
        let words: [&str; 3] = std::array::from_fn(|_| words.next().unwrap_or_default());
        match (words[0], depth) {
            ("", _) | ("}", 0) => {}
            ("{", _) => {
                if depth == 1 {
                    shader.stages.push(Stage::default());
                }
                depth += 1;
            }
            ("}", _) => {
                depth -= 1;
                if depth == 0 {
                    found(name, std::mem::take(&mut shader));
                }
            }
            (word, 0) => name = word,
            (_, 1) => shader.apply_keyword(words),
            _ => {
                if let Some(stage) = shader.stages.last_mut() {
                    stage.apply_keyword(words);
                }
            }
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
    pub(super) fn has_lightmap(&self) -> bool {
        self.stages.iter().any(|stage| stage.is_lightmap)
    }

    fn apply_keyword(&mut self, words: [&str; 3]) {
        match words {
            ["cull", "none" | "disable" | "twosided", _] => self.is_two_sided = true,
            ["cull", "back" | "backside" | "backsided", _] => self.is_inside_out = true,
            ["surfaceparm", "nodraw", _] => self.is_invisible = true,
            ["fogparms", ..] | ["surfaceparm", "fog", _] => self.is_fog = true,
            ["deformvertexes", ..] => self.is_deformed = true,
            _ => {}
        }
    }
}

impl Stage {
    fn apply_keyword(&mut self, words: [&str; 3]) {
        match words {
            ["tcmod", "scale" | "transform", _] | ["rgbgen" | "alphagen", "const", _] => {
                self.has_constant_modifier = true
            }
            ["animmap" | "videomap" | "tcmod", ..] | ["rgbgen" | "alphagen", "wave", _] => self.is_animated = true,
            _ => {}
        }
        match words {
            ["map", "$lightmap", _] => self.is_lightmap = true,
            ["map", "$whiteimage" | "*white" | "", _] => {}
            ["map", image, _] | ["animmap", _, image] => self.image = Some(image.to_owned()),
            ["clampmap", image, _] => {
                self.image = Some(image.to_owned());
                self.is_clamped = true;
            }
            ["tcgen", "environment", _] => self.is_environment_map = true,
            ["alphafunc", ..] => self.has_alpha_test = true,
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
