//! Compiling programs, asking them what they use, and setting their uniforms.

use rustc_hash::FxHashMap;
use wasm_bindgen::JsValue;
use web_sys::{WebGl2RenderingContext as Gl, WebGlProgram, WebGlShader, WebGlUniformLocation};

use super::context::{Object, ensure_alive};
use crate::base::{Error, ErrorKind};
use crate::gpu::glsl_es::{self, IS_SET_PREFIX};
use crate::gpu::pass::UniformValue;
use crate::gpu::pipeline::{ProgramDesc, ProgramError, ProgramInterface, ShaderStage, ShaderVariable};

pub(super) struct Program {
    pub(super) object: Object<WebGlProgram>,
    pub(super) attributes: Vec<Attribute>,
    /// Each element of an array has an entry.
    uniforms: FxHashMap<String, Uniform>,
    /// Each sampler reads the texture unit of its index here.
    pub(super) samplers: Vec<SamplerSlot>,
    /// The names of the uniform blocks. Each reads the binding point of its index here.
    pub(super) blocks: Vec<String>,
}

pub(super) struct Attribute {
    pub(super) name: String,
    pub(super) location: u32,
    gl_type: u32,
}

pub(super) struct SamplerSlot {
    pub(super) name: String,
    pub(super) target: u32,
}

struct Uniform {
    location: WebGlUniformLocation,
    gl_type: u32,
    /// What was last sent. Each call crosses into JavaScript, and most values stay the same from draw to draw.
    value: Option<UniformValue>,
}

impl Program {
    pub(super) fn new(gl: &Gl, desc: &ProgramDesc<'_>) -> Result<Self, ProgramError> {
        let object = Object::new(gl, gl.create_program(), Gl::delete_program).map_err(ProgramError::Other)?;
        let vertex = compile(gl, ShaderStage::Vertex, desc.vertex)?;
        let fragment = compile(gl, ShaderStage::Fragment, desc.fragment)?;
        gl.attach_shader(&object, &vertex);
        gl.attach_shader(&object, &fragment);
        gl.link_program(&object);
        // Each query waits for the compiler, so the stages are asked only after a failure.
        if !gl.get_program_parameter(&object, Gl::LINK_STATUS).is_truthy() {
            ensure_alive(gl).map_err(ProgramError::Other)?;
            for (stage, shader) in [(ShaderStage::Vertex, &vertex), (ShaderStage::Fragment, &fragment)] {
                if !gl.get_shader_parameter(shader, Gl::COMPILE_STATUS).is_truthy() {
                    return Err(ProgramError::Compile { stage, log: readable(gl.get_shader_info_log(shader)) });
                }
            }
            let log = readable(gl.get_program_info_log(&object));
            return Err(ProgramError::Other(Error::new(ErrorKind::Malformed, log)));
        }
        let mut program = Self {
            attributes: attributes(gl, &object),
            uniforms: FxHashMap::default(),
            samplers: Vec::new(),
            blocks: bind_blocks(gl, &object),
            object,
        };
        program.find_uniforms(gl);
        Ok(program)
    }

    fn find_uniforms(&mut self, gl: &Gl) {
        gl.use_program(Some(&self.object));
        let count = count(gl.get_program_parameter(&self.object, Gl::ACTIVE_UNIFORMS));
        for info in (0..count).filter_map(|index| gl.get_active_uniform(&self.object, index)) {
            let first = info.name();
            let names = match first.strip_suffix("[0]") {
                Some(array) => (0..info.size()).map(|index| format!("{array}[{index}]")).collect(),
                None => vec![first],
            };
            for name in names {
                // The members of a block have no location.
                let Some(location) = gl.get_uniform_location(&self.object, &name) else { continue };
                let name = glsl_es::with_source_names(&name);
                if let Some(target) = sampler_target(info.type_()) {
                    gl.uniform1i(Some(&location), self.samplers.len() as i32);
                    self.samplers.push(SamplerSlot { name: name.clone(), target });
                }
                self.uniforms.insert(name, Uniform { location, gl_type: info.type_(), value: None });
            }
        }
    }

    /// The program must be in use.
    pub(super) fn set_uniform(&mut self, gl: &Gl, name: &str, value: UniformValue) {
        let Some(uniform) = self.uniforms.get_mut(name) else { return };
        let previous = uniform.value.replace(value);
        if previous == Some(value) {
            return;
        }
        let location = Some(&uniform.location);
        match value {
            UniformValue::Bool(value) => gl.uniform1i(location, value.into()),
            UniformValue::Int(value) => gl.uniform1i(location, value),
            UniformValue::Float(value) => gl.uniform1f(location, value),
            UniformValue::Vec2([x, y]) => gl.uniform2f(location, x, y),
            UniformValue::Vec3([x, y, z]) => gl.uniform3f(location, x, y, z),
            UniformValue::Vec4([x, y, z, w]) => gl.uniform4f(location, x, y, z, w),
            UniformValue::Mat3(columns) => gl.uniform_matrix3fv_with_f32_array(location, false, columns.as_flattened()),
            UniformValue::Mat4(columns) => gl.uniform_matrix4fv_with_f32_array(location, false, columns.as_flattened()),
        }
        if previous.is_none() {
            self.set_uniform(gl, &format!("{IS_SET_PREFIX}{name}"), UniformValue::Bool(true));
        }
    }

    pub(super) fn interface(&self) -> ProgramInterface {
        let variable = |name: &str, gl_type| ShaderVariable { name: name.to_owned(), glsl_type: glsl_type(gl_type) };
        ProgramInterface {
            attributes: self.attributes.iter().map(|input| variable(&input.name, input.gl_type)).collect(),
            uniforms: self.uniforms.iter().map(|(name, uniform)| variable(name, uniform.gl_type)).collect(),
        }
    }
}

fn compile(gl: &Gl, stage: ShaderStage, source: &str) -> Result<Object<WebGlShader>, ProgramError> {
    let gl_stage = if stage == ShaderStage::Vertex { Gl::VERTEX_SHADER } else { Gl::FRAGMENT_SHADER };
    let shader = Object::new(gl, gl.create_shader(gl_stage), Gl::delete_shader).map_err(ProgramError::Other)?;
    gl.shader_source(&shader, &glsl_es::translate(source, stage));
    gl.compile_shader(&shader);
    Ok(shader)
}

/// Chromium ends a log with a NUL.
fn readable(log: Option<String>) -> String {
    glsl_es::with_source_names(log.unwrap_or_default().trim_end_matches(['\0', '\n']))
}

fn count(value: JsValue) -> u32 {
    value.as_f64().unwrap_or_default() as u32
}

fn attributes(gl: &Gl, program: &WebGlProgram) -> Vec<Attribute> {
    let count = count(gl.get_program_parameter(program, Gl::ACTIVE_ATTRIBUTES));
    let attribute = |index: u32| {
        let info = gl.get_active_attrib(program, index).filter(|info| !info.name().starts_with("gl_"))?;
        let location = gl.get_attrib_location(program, &info.name()).try_into().ok()?;
        Some(Attribute { name: glsl_es::with_source_names(&info.name()), location, gl_type: info.type_() })
    };
    (0..count).filter_map(attribute).collect()
}

fn bind_blocks(gl: &Gl, program: &WebGlProgram) -> Vec<String> {
    let bind = |index: u32| {
        gl.uniform_block_binding(program, index, index);
        gl.get_active_uniform_block_name(program, index).unwrap_or_default()
    };
    (0..count(gl.get_program_parameter(program, Gl::ACTIVE_UNIFORM_BLOCKS))).map(bind).collect()
}

fn sampler_target(gl_type: u32) -> Option<u32> {
    match gl_type {
        Gl::SAMPLER_2D | Gl::SAMPLER_2D_SHADOW | Gl::INT_SAMPLER_2D | Gl::UNSIGNED_INT_SAMPLER_2D => {
            Some(Gl::TEXTURE_2D)
        }
        Gl::SAMPLER_CUBE | Gl::SAMPLER_CUBE_SHADOW => Some(Gl::TEXTURE_CUBE_MAP),
        Gl::SAMPLER_2D_ARRAY | Gl::SAMPLER_2D_ARRAY_SHADOW => Some(Gl::TEXTURE_2D_ARRAY),
        Gl::SAMPLER_3D => Some(Gl::TEXTURE_3D),
        _ => None,
    }
}

fn glsl_type(gl_type: u32) -> Option<&'static str> {
    match gl_type {
        Gl::BOOL => Some("bool"),
        Gl::INT => Some("int"),
        Gl::FLOAT => Some("float"),
        Gl::FLOAT_VEC2 => Some("vec2"),
        Gl::FLOAT_VEC3 => Some("vec3"),
        Gl::FLOAT_VEC4 => Some("vec4"),
        Gl::FLOAT_MAT4 => Some("mat4"),
        Gl::SAMPLER_2D => Some("sampler2D"),
        _ => None,
    }
}
