//! Compiles a user's shader, checks it against what the engine provides, and finds its line in a compiler's log.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::custom_includes::{ExpandedSource, included_chunks};
use super::custom_output::with_converted_output;
use super::custom_variant::CustomVariant;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::gpu::{Gpu, ProgramDesc, ProgramError, ProgramInterface, ShaderStage};
use crate::graphics::{Program, ShaderSource, ShaderState, UniformDeclaration, declared_uniforms};

/// An attribute or a uniform that the engine gives to every custom shader.
struct BuiltIn {
    name: &'static str,
    glsl_type: &'static str,
}

const ATTRIBUTES: [BuiltIn; 6] = [
    BuiltIn { name: "a_position", glsl_type: "vec3" },
    BuiltIn { name: "a_normal", glsl_type: "vec3" },
    BuiltIn { name: "a_uv", glsl_type: "vec2" },
    BuiltIn { name: "a_second_uv", glsl_type: "vec2" },
    BuiltIn { name: "a_color", glsl_type: "vec4" },
    BuiltIn { name: "a_tangent", glsl_type: "vec4" },
];

/// The attributes that come from the second vertex buffer.
const EXTRA_ATTRIBUTES: [&str; 2] = ["a_second_uv", "a_tangent"];

const UNIFORMS: [BuiltIn; 9] = [
    BuiltIn { name: "u_model", glsl_type: "mat4" },
    BuiltIn { name: "u_view", glsl_type: "mat4" },
    BuiltIn { name: "u_view_projection", glsl_type: "mat4" },
    BuiltIn { name: "u_eye", glsl_type: "vec3" },
    BuiltIn { name: "u_resolution", glsl_type: "vec2" },
    BuiltIn { name: "u_color", glsl_type: "vec4" },
    BuiltIn { name: "u_tint", glsl_type: "vec4" },
    BuiltIn { name: "u_texture", glsl_type: "sampler2D" },
    BuiltIn { name: "u_second_texture", glsl_type: "sampler2D" },
];

/// Compiles `fragment` with `vertex`, or with the standard vertex shader. Every error names one of their files.
pub(crate) fn compile_custom(gpu: &Gpu, vertex: Option<ShaderSource>, fragment: ShaderSource) -> Result<ShaderState> {
    let standard = standard_vertex_shader();
    let vertex_stage = vertex.as_ref().unwrap_or(&standard);
    let chunks = included_chunks([&vertex_stage.text, &fragment.text]);
    let program = Rc::new(compile_stages(gpu, vertex.as_ref(), &fragment, CustomVariant::general(chunks))?);
    let interface = gpu.backend()?.program_interface(program.id())?;
    check_attributes(&interface).map_err(|error| error.in_file(&vertex_stage.file))?;
    let mut declarations = Vec::new();
    for stage in [vertex_stage, &fragment] {
        declarations.extend(declared_uniforms(&stage.text));
        check_built_in_uniforms(&declarations).map_err(|error| error.in_file(&stage.file))?;
    }
    // What serves only to look up a shadow is removed from this variant, and kept in those that have shadows.
    let may_read = |name: &str| {
        interface.attributes.iter().any(|input| input.name == name)
            || (chunks.lights && vertex_stage.text.contains(name))
    };
    Ok(ShaderState {
        program,
        chunks,
        variants: OnceCell::new(),
        reads_extra_attributes: EXTRA_ATTRIBUTES.into_iter().any(may_read),
        interface,
        vertex,
        fragment,
        declarations,
        uniforms: RefCell::default(),
        callback: RefCell::default(),
    })
}

/// Compiles one variant of a custom shader. An error inside a chunk is reported at the line that includes the chunk.
pub(super) fn compile_stages(
    gpu: &Gpu,
    vertex: Option<&ShaderSource>,
    fragment: &ShaderSource,
    variant: CustomVariant,
) -> Result<Program> {
    let standard = standard_vertex_shader();
    let vertex = vertex.unwrap_or(&standard);
    let defines = variant.defines();
    let expanded_vertex = ExpandedSource::new(&vertex.text, &defines);
    let expanded_fragment = if variant.converts_output() {
        ExpandedSource::new(&with_converted_output(&fragment.text), &defines)
    } else {
        ExpandedSource::new(&fragment.text, &defines)
    };
    let desc = ProgramDesc { vertex: &expanded_vertex.text, fragment: &expanded_fragment.text };
    Program::new(gpu, &desc).map_err(|error| match error {
        ProgramError::Compile { stage: ShaderStage::Vertex, log } => {
            first_error(&log, &expanded_vertex).in_file(&vertex.file)
        }
        ProgramError::Compile { stage: ShaderStage::Fragment, log } => {
            first_error(&log, &expanded_fragment).in_file(&fragment.file)
        }
        ProgramError::Other(error) => error.in_file(&fragment.file),
    })
}

fn standard_vertex_shader() -> ShaderSource {
    ShaderSource::new("the standard vertex shader", include_str!("standard.vert"))
}

fn check_attributes(interface: &ProgramInterface) -> Result<()> {
    for attribute in &interface.attributes {
        let name = &attribute.name;
        let Some(BuiltIn { glsl_type, .. }) = ATTRIBUTES.iter().find(|built_in| built_in.name == name) else {
            let known = ATTRIBUTES.map(|built_in| built_in.name).join(", ");
            return Err(Error::new(ErrorKind::Malformed, format!("there is no input {name}; there are {known}")));
        };
        if attribute.glsl_type != Some(glsl_type) {
            return Err(Error::new(ErrorKind::Malformed, format!("the input {name} must be of type {glsl_type}")));
        }
    }
    Ok(())
}

fn check_built_in_uniforms(declarations: &[UniformDeclaration]) -> Result<()> {
    for BuiltIn { name, glsl_type } in UNIFORMS {
        for declared in declarations.iter().filter(|declared| declared.name == name) {
            let has_other_type = declared.has_built_in_type() && declared.glsl_type != glsl_type;
            if has_other_type || declared.array_length.is_some() {
                let cause = format!("the engine's uniform {name} must be of type {glsl_type}");
                return Err(Error::new(ErrorKind::Malformed, cause));
            }
        }
    }
    Ok(())
}

/// The first error in a compiler's log. Compilers write the line number as `0:12(5):`, `0(12) :` or `ERROR: 0:12:`.
fn first_error(log: &str, source: &ExpandedSource) -> Error {
    let entry = log.lines().find(|line| line.to_lowercase().contains("error")).unwrap_or(log);
    let entry = entry.trim().trim_start_matches("ERROR: ");
    let malformed = |cause: &str| Error::new(ErrorKind::Malformed, cause.trim_start_matches("error: "));
    let second_number = entry.split(|character: char| !character.is_ascii_digit()).nth(1);
    match second_number.and_then(|number| number.parse().ok()).map(|line| source.source_line(line)) {
        Some(line) => malformed(entry.split_once(": ").map_or(entry, |(_, cause)| cause)).at(Place::Line(line)),
        None => malformed(entry),
    }
}
