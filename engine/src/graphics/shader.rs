//! Custom shaders: the handle to a user's GLSL program, its uniforms and its callback.

use std::any::Any;
use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::device_scope::Scoped;
use super::glsl::UniformDeclaration;
use super::program::Program;
use super::texture::Texture;
use super::view::View;
use crate::base::{Color, Error, ErrorKind, Handle, Mat4, Result, Vec2, Vec3};
use crate::gpu::ProgramInterface;

/// A GLSL program that a [`Material`](crate::video::Material) is drawn with, in place of the engine's.
#[doc(alias = "IGPUProgrammingServices")]
pub struct Shader {
    pub(crate) state: Scoped<ShaderState>,
}

/// The contents of a [`Shader`]. Closing the device drops them, which breaks any cycle through the callback.
pub(crate) struct ShaderState {
    pub(crate) program: Rc<Program>,
    pub(crate) chunks: IncludedChunks,
    /// The programs for other variants of those chunks. Only the renderer knows their keys' type.
    pub(crate) variants: OnceCell<Box<dyn Any>>,
    /// What the compiler kept. It is empty under the Null driver.
    pub(crate) interface: ProgramInterface,
    /// Whether the vertex shader reads an attribute from the second vertex buffer.
    pub(crate) reads_extra_attributes: bool,
    /// `None` for the standard vertex shader.
    pub(crate) vertex: Option<ShaderSource>,
    pub(crate) fragment: ShaderSource,
    /// The uniforms in the source of both stages, active or not.
    pub(crate) declarations: Vec<UniformDeclaration>,
    pub(crate) uniforms: RefCell<Vec<NamedUniform>>,
    pub(crate) callback: RefCell<Option<DrawCallback>>,
}

/// Which of the engine's chunks of GLSL a shader has an `#include` line for, in either stage.
#[derive(Clone, Copy, Default)]
pub(crate) struct IncludedChunks {
    pub(crate) lights: bool,
    pub(crate) fog: bool,
    pub(crate) environment: bool,
}

type DrawCallback = Rc<RefCell<dyn FnMut(&Shader, &ShaderDraw<'_>) -> Result<()>>>;

/// A value that [`Shader::set`] has given to a uniform.
#[derive(Clone)]
pub(crate) struct NamedUniform {
    pub(crate) name: String,
    pub(crate) value: Uniform,
}

/// The GLSL of one shader stage, with the file name that its errors show.
#[derive(Clone, Debug)]
pub struct ShaderSource {
    pub(crate) file: PathBuf,
    pub(crate) text: String,
}

/// Everything that a [`Shader`] was made from and has been given, for saving it in a scene file.
pub(crate) struct ShaderRecipe {
    /// `None` for the standard vertex shader.
    pub(crate) vertex: Option<ShaderSource>,
    pub(crate) fragment: ShaderSource,
    pub(crate) uniforms: Vec<NamedUniform>,
    pub(crate) has_callback: bool,
}

/// The instance that is about to be drawn with a [`Shader`], as its [callback](Shader::on_draw) sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ShaderDraw<'a> {
    /// The model matrix, from the mesh's space to the world.
    pub to_world: Mat4,
    /// The node's tint, with its opacity as alpha.
    pub tint: Color,
    /// The camera's view.
    pub view: &'a View,
}

macro_rules! uniforms {
    ($($variant:ident($type:ty) $glsl:literal,)*) => {
        /// The value of a `uniform`. Each variant converts from the type that it holds.
        #[derive(Clone, Debug)]
        #[non_exhaustive]
        pub enum Uniform {
            $(#[doc = concat!("A `", $glsl, "`.")] $variant($type),)*
        }

        $(impl From<$type> for Uniform {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        })*

        impl Uniform {
            pub(crate) fn glsl_type(&self) -> &'static str {
                match self {
                    $(Self::$variant(_) => $glsl,)*
                }
            }
        }
    };
}

uniforms! {
    Bool(bool) "bool",
    Int(i32) "int",
    Float(f32) "float",
    Vec2(Vec2) "vec2",
    Vec3(Vec3) "vec3",
    Vec4([f32; 4]) "vec4",
    Mat4(Mat4) "mat4",
    Texture(Handle<Texture>) "sampler2D",
}

/// A colour becomes a `vec4`.
impl From<Color> for Uniform {
    fn from(color: Color) -> Self {
        Self::Vec4(color.to_array())
    }
}

impl ShaderSource {
    /// A source from text in the program. Text with no `#version` line is GLSL 3.30.
    pub fn new(name: impl AsRef<Path>, text: &str) -> Self {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        Self { file: name.as_ref().to_owned(), text: text.trim_start_matches(BYTE_ORDER_MARK).to_owned() }
    }
}

impl ShaderState {
    /// Checks that the uniform `name` exists and can take a value of `given_type`. The error is its cause.
    fn check_uniform(&self, name: &str, given_type: &str) -> Result<(), String> {
        let active = self.interface.uniforms.iter().find(|uniform| uniform.name == name);
        let expected_type = match active.and_then(|uniform| uniform.glsl_type) {
            Some(active_type) => Some(active_type),
            // The compiler removes a uniform that has no effect, and setting one of those is no mistake.
            None => self.declared_type(name)?,
        };
        match expected_type {
            Some(expected) if expected != given_type => {
                Err(format!("the uniform {name} is of type {expected}, not {given_type}"))
            }
            _ => Ok(()),
        }
    }

    /// The type that the source declares for `name`. `None` for a struct's member or a macro, whose type is unknown.
    fn declared_type(&self, name: &str) -> Result<Option<&str>, String> {
        let missing = || format!("there is no uniform {name:?}");
        let (base, suffix) = name.split_at(name.find(['[', '.']).unwrap_or(name.len()));
        let declared = self.declarations.iter().find(|declared| declared.name == base).ok_or_else(missing)?;
        let index = suffix.strip_prefix('[').and_then(|rest| rest.split_once(']')?.0.parse::<usize>().ok());
        match (index, declared.array_length) {
            (None, Some(_)) => Err(format!("the uniform {base} is an array: set each element, from \"{base}[0]\" on")),
            (Some(index), length) if length.is_none_or(|length| index >= length) => Err(missing()),
            _ if declared.has_built_in_type() && !suffix.contains('.') => Ok(Some(&declared.glsl_type)),
            _ => Ok(None),
        }
    }
}

impl Shader {
    /// Gives a uniform a value, for all later draws. An element is named as in GLSL: `weights[2]`, `lamp.color`.
    ///
    /// # Errors
    /// The shader has no such uniform or gives it another type, or the device is closed.
    #[doc(alias = "setPixelShaderConstant", alias = "setVertexShaderConstant")]
    pub fn set(&self, name: &str, value: impl Into<Uniform>) -> Result<()> {
        let state = self.state.get().ok_or_else(Error::closed)?;
        let value = value.into();
        state
            .check_uniform(name, value.glsl_type())
            .map_err(|cause| Error::new(ErrorKind::InvalidCall, cause).in_file(&state.fragment.file))?;
        let mut uniforms = state.uniforms.borrow_mut();
        match uniforms.iter_mut().find(|uniform| uniform.name == name) {
            Some(uniform) => uniform.value = value,
            None => uniforms.push(NamedUniform { name: name.to_owned(), value }),
        }
        Ok(())
    }

    /// Calls `callback` just before each instance is drawn, to [`set`](Self::set) the uniforms that differ between
    /// instances. An error from the callback ends the drawing of the scene.
    #[doc(alias = "IShaderConstantSetCallBack", alias = "OnSetConstants")]
    pub fn on_draw(&self, callback: impl FnMut(&Self, &ShaderDraw<'_>) -> Result<()> + 'static) {
        let Some(state) = self.state.get() else { return };
        let old_callback = state.callback.replace(Some(Rc::new(RefCell::new(callback))));
        // Dropping the old callback may close the device, so the state is released first.
        drop(state);
        drop(old_callback);
    }

    pub(crate) fn recipe(&self) -> Result<ShaderRecipe> {
        let state = self.state.get().ok_or_else(Error::closed)?;
        Ok(ShaderRecipe {
            vertex: state.vertex.clone(),
            fragment: state.fragment.clone(),
            uniforms: state.uniforms.borrow().clone(),
            has_callback: self.has_callback(),
        })
    }

    pub(crate) fn has_callback(&self) -> bool {
        self.state.get().is_some_and(|state| state.callback.borrow().is_some())
    }

    /// Runs user code. The callback may close the device, so the shader's state is not held meanwhile.
    pub(crate) fn run_callback(&self, draw: &ShaderDraw<'_>) -> Result<()> {
        let Some(callback) = self.state.get().and_then(|state| state.callback.borrow().clone()) else { return Ok(()) };
        // A callback that draws with its own shader is not called again from inside itself.
        let Ok(mut callback) = callback.try_borrow_mut() else { return Ok(()) };
        callback(self, draw)
    }
}

impl std::fmt::Debug for Shader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Shader").field(&self.state.get().map(|state| state.fragment.file.clone())).finish()
    }
}
