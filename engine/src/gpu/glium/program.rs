//! Compiling programs with glium, and asking them what they use.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use glium::Program;
use glium::backend::Context;
use glium::program::{ProgramCreationError, ProgramCreationInput, ShaderType};
use glium::uniforms::UniformType;
use glium::vertex::AttributeType;

use crate::base::{Error, ErrorKind};
use crate::gpu::pipeline::{ProgramDesc, ProgramError, ProgramInterface, ShaderStage, ShaderVariable};

const DEFAULT_HEADER: &str = "#version 330 core\n#line 1\n";

pub(super) fn compile(context: &Rc<Context>, desc: &ProgramDesc<'_>) -> Result<Program, ProgramError> {
    let input = ProgramCreationInput::SourceCode {
        vertex_shader: &complete_source(desc.vertex),
        fragment_shader: &complete_source(desc.fragment),
        tessellation_control_shader: None,
        tessellation_evaluation_shader: None,
        geometry_shader: None,
        transform_feedback_varyings: None,
        // Has glium enable GL_FRAMEBUFFER_SRGB, so colours are encoded for sRGB attachments only, as in WebGL2.
        outputs_srgb: false,
        uses_point_size: false,
    };
    // glium panics as it reflects a program in which an array has just one active element.
    let Ok(linked) = catch_unwind(AssertUnwindSafe(|| Program::new(context, input))) else {
        let cause = "an array of uniforms needs at least two elements in use";
        return Err(ProgramError::Other(Error::new(ErrorKind::Unsupported, cause)));
    };
    linked.map_err(|error| match error {
        ProgramCreationError::CompilationError(log, ShaderType::Vertex) => {
            ProgramError::Compile { stage: ShaderStage::Vertex, log }
        }
        ProgramCreationError::CompilationError(log, _) => ProgramError::Compile { stage: ShaderStage::Fragment, log },
        other => ProgramError::Other(Error::new(ErrorKind::Malformed, other.to_string().trim())),
    })
}

/// Adds the `#version` line if it is missing, and replaces NUL characters, on which glium panics.
fn complete_source(source: &str) -> String {
    let has_version = source.lines().any(|line| line.trim_start().starts_with("#version"));
    let header = if has_version { "" } else { DEFAULT_HEADER };
    [header, &source.replace('\0', "\u{fffd}")].concat()
}

pub(super) fn interface(program: &Program) -> ProgramInterface {
    let attributes = program.attributes().map(|(name, attribute)| {
        let glsl_type = match (attribute.ty, attribute.size) {
            (AttributeType::F32F32, 1) => Some("vec2"),
            (AttributeType::F32F32F32, 1) => Some("vec3"),
            (AttributeType::F32F32F32F32, 1) => Some("vec4"),
            _ => None,
        };
        ShaderVariable { name: name.clone(), glsl_type }
    });
    let uniforms = program.uniforms().map(|(name, uniform)| {
        let glsl_type = match uniform.ty {
            UniformType::Bool => Some("bool"),
            UniformType::Int => Some("int"),
            UniformType::Float => Some("float"),
            UniformType::FloatVec2 => Some("vec2"),
            UniformType::FloatVec3 => Some("vec3"),
            UniformType::FloatVec4 => Some("vec4"),
            UniformType::FloatMat4 => Some("mat4"),
            UniformType::Sampler2d => Some("sampler2D"),
            _ => None,
        };
        ShaderVariable { name: name.clone(), glsl_type }
    });
    ProgramInterface { attributes: attributes.collect(), uniforms: uniforms.collect() }
}
