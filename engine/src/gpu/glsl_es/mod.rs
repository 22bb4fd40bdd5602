//! Translates desktop GLSL into WebGL2's GLSL ES 3.00, so that one shader serves both.
//!
//! Most of the work is that GLSL ES has no implicit conversions: `2 * x` must become `float(2) * x`. So the translator
//! parses the shader, works out the type of each expression, and edits the tokens in place. Lines keep their numbers.
//! It reports no errors. What it does not understand it leaves alone, for the browser's compiler to judge.

mod built_ins;
mod declarations;
mod expressions;
mod parser;
mod struct_choices;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use super::pipeline::ShaderStage;
use parser::Parser;
use tokens::Tokens;

/// Desktop GLSL computes everything at full precision.
const HEADER: &str = "#version 300 es
precision highp float; precision highp int; precision highp sampler2D; precision highp samplerCube;
precision highp sampler3D; precision highp sampler2DArray; precision highp isampler2D; precision highp usampler2D;
precision highp sampler2DShadow; precision highp samplerCubeShadow; precision highp sampler2DArrayShadow;
";

/// GLSL ES has no default values for uniforms. A uniform that has one gets a `bool` twin of its name after this prefix,
/// which the back end must set when it sets the uniform.
pub(super) const IS_SET_PREFIX: &str = "ml_is_set_";

/// Goes before a name that is free on the desktop and taken in GLSL ES.
const RENAMED_PREFIX: &str = "ml_renamed_";

/// Stands for `__`, which WebGL refuses in a name.
const DOUBLE_UNDERSCORE: &str = "mlUnderscores";

const RESERVED_IN_ES: [&str; 9] =
    ["atomic_uint", "coherent", "patch", "readonly", "resource", "restrict", "sample", "subroutine", "writeonly"];

pub(super) fn translate(source: &str, stage: ShaderStage) -> String {
    let (mut tokens, preprocessor_error) = Tokens::preprocess(source);
    let mut header = HEADER.to_owned();
    if tokens.contains("gl_FragColor") {
        header += "out vec4 ml_frag_color;\n";
    } else if tokens.contains("gl_FragData") {
        header += "out vec4 ml_frag_data[1];\n";
    }
    let has_main = tokens.contains("main");
    tokens.rename(|word, is_called| modern_name(word, is_called, stage));
    let initializers = Parser::edit(&mut tokens, stage);

    let mut text = format!("{header}#line 1\n{}\n{preprocessor_error}", tokens.to_lines());
    if has_main && preprocessor_error.is_empty() {
        // In GLSL ES a point has no size unless the shader gives it one.
        let point_size = if stage == ShaderStage::Vertex { "gl_PointSize = 1.0; " } else { "" };
        let calls: String = initializers.iter().map(|function| format!("{function}(); ")).collect();
        text += &format!("void main() {{ {point_size}{calls}{RENAMED_PREFIX}main(); }}\n");
    }
    text
}

/// A name in a translated shader, or a compiler's log about one, as the source has it.
pub(super) fn with_source_names(text: &str) -> String {
    text.replace(RENAMED_PREFIX, "").replace(DOUBLE_UNDERSCORE, "__")
}

fn modern_name(word: &str, is_called: bool, stage: ShaderStage) -> Option<String> {
    let name = match word {
        "lowp" | "mediump" => "highp",
        "attribute" => "in",
        "varying" if stage == ShaderStage::Vertex => "out",
        "varying" => "in",
        "gl_FragColor" => "ml_frag_color",
        "gl_FragData" => "ml_frag_data",
        // In GLSL 1.20 this is a usual name for a sampler.
        "texture" if !is_called => return Some(format!("{RENAMED_PREFIX}{word}")),
        _ if word.contains("__") => return Some(word.replace("__", DOUBLE_UNDERSCORE)),
        _ if word == "main" || RESERVED_IN_ES.contains(&word) => return Some(format!("{RENAMED_PREFIX}{word}")),
        _ => return None,
    };
    Some(name.to_owned())
}
