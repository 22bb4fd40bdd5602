//! Compiling users' shaders, and finding their lines in a compiler's log.

use glium::program::{ProgramCreationError, ShaderType};
use glium::uniforms::UniformType;
use glium::{Program, Vertex};

use super::Renderer;
use super::buffers::{GpuDetails, GpuVertex};
use super::programs::link;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::video::ShaderSource;

pub(in crate::video) struct GpuProgram {
    pub(super) program: Program,
    /// Whether it reads any of [`GpuDetails`].
    pub(super) needs_details: bool,
}

impl GpuProgram {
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
            _ => "type that cannot be set",
        })
    }
}

impl Renderer {
    pub(in crate::video) fn compile_own(&self, [vertex, fragment]: &[ShaderSource; 2]) -> Result<GpuProgram> {
        let [vertex_text, fragment_text] = [vertex, fragment].map(|ShaderSource { text, .. }| {
            let has_version = text.lines().any(|line| line.trim_start().starts_with("#version"));
            [if has_version { "" } else { "#version 330 core\n#line 1\n" }, &text.replace('\0', "\u{fffd}")].concat()
        });
        // glium panics on these as it looks a program over.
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
        let is_in = |format: glium::VertexFormat, name: &str| format.iter().any(|attribute| attribute.0 == name);
        let others: Vec<_> =
            program.attributes().map(|it| it.0).filter(|name| !is_in(GpuVertex::build_bindings(), name)).collect();
        if let Some(name) = others.iter().find(|name| !is_in(GpuDetails::build_bindings(), name)) {
            let cause = format!(
                "there is no input {name}; there are a_position, a_normal, a_uv, a_second_uv, a_tangent and a_color"
            );
            return Err(Error::new(ErrorKind::Malformed, cause).in_file(&vertex.file));
        }
        Ok(GpuProgram { needs_details: !others.is_empty(), program })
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
