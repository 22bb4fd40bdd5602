//! Compiling users' shaders, and finding their lines in a compiler's log.

use glium::program::{ProgramCreationError, ShaderType};
use glium::uniforms::UniformType;
use glium::vertex::AttributeType;
use glium::{Program, Vertex};

use super::Renderer;
use super::buffers::GpuDetails;
use super::programs::link;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::video::ShaderSource;

const INPUTS: [(&str, &str, AttributeType); 6] = [
    ("a_position", "vec3", AttributeType::F32F32F32),
    ("a_normal", "vec3", AttributeType::F32F32F32),
    ("a_uv", "vec2", AttributeType::F32F32),
    ("a_second_uv", "vec2", AttributeType::F32F32),
    ("a_color", "vec4", AttributeType::F32F32F32F32),
    ("a_tangent", "vec4", AttributeType::F32F32F32F32),
];

pub(in crate::video) struct GpuProgram {
    pub(super) program: Program,
    /// Whether it reads any of [`GpuDetails`].
    pub(super) needs_details: bool,
}

impl GpuProgram {
    /// If it is in use, and of a type that can be set.
    pub(in crate::video) fn type_of(&self, uniform: &str) -> Option<&'static str> {
        Some(match self.program.get_uniform(uniform)?.ty {
            UniformType::Bool => "bool",
            UniformType::Int => "int",
            UniformType::Float => "float",
            UniformType::FloatVec2 => "vec2",
            UniformType::FloatVec3 => "vec3",
            UniformType::FloatVec4 => "vec4",
            UniformType::FloatMat4 => "mat4",
            UniformType::Sampler2d => "sampler2D",
            _ => return None,
        })
    }
}

impl Renderer {
    pub(in crate::video) fn compile_own(&self, [vertex, fragment]: &[ShaderSource; 2]) -> Result<GpuProgram> {
        let [vertex_text, fragment_text] = [vertex, fragment].map(|ShaderSource { text, .. }| {
            let has_version = text.lines().any(|line| line.trim_start().starts_with("#version"));
            [if has_version { "" } else { "#version 330 core\n#line 1\n" }, &text.replace('\0', "\u{fffd}")].concat()
        });
        // glium panics as it looks a program over, if an array has just one element in use.
        let linked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            link(&self.context, &vertex_text, &fragment_text)
        }));
        let unusable =
            |_| Error::new(ErrorKind::Unsupported, "an array of uniforms needs at least two elements in use");
        let program = linked.map_err(unusable).and_then(|linked| {
            linked.map_err(|error| match error {
                ProgramCreationError::CompilationError(log, ShaderType::Vertex) => fault_in(&log).in_file(&vertex.file),
                ProgramCreationError::CompilationError(log, _) => fault_in(&log),
                other => Error::new(ErrorKind::Malformed, other.to_string().trim()),
            })
        });
        let program = program.map_err(|error| error.in_file(&fragment.file))?;
        let mut needs_details = false;
        for (name, input) in program.attributes() {
            let fault = |cause| Error::new(ErrorKind::Malformed, cause).in_file(&vertex.file);
            let Some((_, glsl_type, own_type)) = INPUTS.iter().find(|known| known.0 == name) else {
                let known = INPUTS.map(|known| known.0).join(", ");
                return Err(fault(format!("there is no input {name}; there are {known}")));
            };
            if input.ty != *own_type || input.size != 1 {
                return Err(fault(format!("the input {name} must be of type {glsl_type}")));
            }
            needs_details |= GpuDetails::build_bindings().iter().any(|detail| detail.0 == *name);
        }
        Ok(GpuProgram { program, needs_details })
    }
}

/// Its first error. Compilers write a line's number as `0:12(5):`, `0(12) :` or `ERROR: 0:12:`.
fn fault_in(log: &str) -> Error {
    let first = log.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or(log).trim();
    let rest = first.trim_start_matches("ERROR: ");
    let line = rest.split(|letter: char| !letter.is_ascii_digit()).nth(1).and_then(|number| number.parse().ok());
    let cause = rest.split_once(": ").filter(|_| line.is_some()).map_or(rest, |parts| parts.1);
    let error = Error::new(ErrorKind::Malformed, cause.trim_start_matches("error: "));
    line.into_iter().fold(error, |error, line| error.at(Place::Line(line)))
}
