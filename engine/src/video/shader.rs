//! Users' own GLSL.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::declarations::{Declaration, ENGINE_UNIFORMS, uniforms_in};
use super::gl::GpuProgram;
use super::pool::Resident;
use super::{Texture, VideoDriver, View};
use crate::base::{Color, Error, ErrorKind, Handle, Mat4, Result, Vec2, Vec3};

/// A program that a [`Material`](super::Material) is drawn with, in place of the engine's.
#[doc(alias = "IGPUProgrammingServices")]
pub struct Shader {
    pub(super) inner: Resident<ShaderInner>,
}

/// It goes when the device closes, which breaks any cycle through the callback.
pub(super) struct ShaderInner {
    /// `None` for the Null driver.
    pub(super) program: Option<GpuProgram>,
    /// The fragment shader's.
    file: PathBuf,
    declared: Vec<Declaration>,
    pub(super) values: RefCell<Vec<(String, Uniform)>>,
    callback: RefCell<Option<Callback>>,
}

type Callback = Box<dyn FnMut(&Shader, &ShaderDraw<'_>) -> Result<()>>;

/// One stage's GLSL, with the name that errors give it.
#[derive(Clone, Debug)]
pub struct ShaderSource {
    pub(super) file: PathBuf,
    pub(super) text: String,
}

/// What is about to be drawn with a [`Shader`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ShaderDraw<'a> {
    /// From the mesh's space to the world.
    pub to_world: Mat4,
    /// The node's tint, with its opacity as alpha.
    pub tint: Color,
    /// What the camera sees.
    pub view: &'a View,
}

macro_rules! uniforms {
    ($($variant:ident($type:ty) $glsl:literal,)*) => {
        /// The value of a `uniform`. Each converts from what it holds.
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
            fn glsl_type(&self) -> &'static str {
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

/// As a `vec4`.
impl From<Color> for Uniform {
    fn from(color: Color) -> Self {
        Self::Vec4(color.to_array())
    }
}

impl ShaderSource {
    /// From text in the program. Without a `#version` it is GLSL 3.30.
    pub fn new(name: impl AsRef<Path>, text: &str) -> Self {
        Self { file: name.as_ref().to_owned(), text: text.trim_start_matches('\u{feff}').to_owned() }
    }
}

impl ShaderInner {
    fn check(&self, name: &str, given: &str) -> Result<(), String> {
        let active = self.program.as_ref().and_then(|program| program.type_of(name));
        match active.map_or_else(|| self.declared_type(name), |own| Ok(Some(own)))? {
            Some(own) if own != given => Err(format!("the uniform {name} is of type {own}, not {given}")),
            _ => Ok(()),
        }
    }

    /// The compiler drops a uniform that has no effect, which is no fault of the caller's.
    fn declared_type(&self, name: &str) -> Result<Option<&str>, String> {
        let missing = || format!("there is no uniform {name:?}");
        let (base, rest) = name.split_at(name.find(['[', '.']).unwrap_or(name.len()));
        let declared = self.declared.iter().find(|declared| declared.name == base).ok_or_else(missing)?;
        let index = rest.strip_prefix('[').and_then(|rest| rest.split_once(']')?.0.parse::<usize>().ok());
        match (index, declared.length) {
            (None, Some(_)) => Err(format!("the uniform {base} is an array: set each element, from \"{base}[0]\" on")),
            (Some(index), length) if length.is_none_or(|length| index >= length) => Err(missing()),
            _ => Ok(Some(&*declared.glsl_type).filter(|_| declared.has_plain_type() && !rest.contains('.'))),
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
        let (inner, value) = (self.inner.get().ok_or_else(Error::closed)?, value.into());
        inner
            .check(name, value.glsl_type())
            .map_err(|cause| Error::new(ErrorKind::InvalidCall, cause).in_file(&inner.file))?;
        let mut values = inner.values.borrow_mut();
        match values.iter_mut().find(|known| known.0 == name) {
            Some(known) => known.1 = value,
            None => values.push((name.to_owned(), value)),
        }
        Ok(())
    }

    /// Has `callback` called just before each draw, to [`set`](Self::set) what differs from one to the next.
    /// Its error ends the scene's drawing.
    #[doc(alias = "IShaderConstantSetCallBack", alias = "OnSetConstants")]
    pub fn on_draw(&self, callback: impl FnMut(&Self, &ShaderDraw<'_>) -> Result<()> + 'static) {
        self.inner.get().map(|inner| inner.callback.replace(Some(Box::new(callback))));
    }

    pub(super) fn prepare(&self, draw: &ShaderDraw<'_>) -> Result<()> {
        // The callback may close the device, so the program is not held meanwhile.
        let Some(mut callback) = self.inner.get().and_then(|inner| inner.callback.take()) else { return Ok(()) };
        let outcome = callback(self, draw);
        self.inner
            .get()
            .filter(|inner| inner.callback.borrow().is_none())
            .map(|inner| inner.callback.replace(Some(callback)));
        outcome
    }
}

impl std::fmt::Debug for Shader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Shader").field(&self.inner.get().map(|inner| inner.file.clone())).finish()
    }
}

impl VideoDriver {
    /// Compiles the fragment shader in a file, with the vertex shader in another or else the standard one.
    ///
    /// # Errors
    /// A file is missing, or as for [`add_shader`](Self::add_shader).
    #[doc(alias = "addHighLevelShaderMaterialFromFiles")]
    pub fn shader(&self, vertex: Option<&Path>, fragment: impl AsRef<Path>) -> Result<Handle<Shader>> {
        let read = |path: &Path| self.files.read(path).map(|file| ShaderSource::new(file.path(), &file.text()));
        self.add_shader(vertex.map(read).transpose()?, read(fragment.as_ref())?)
    }

    /// Compiles a fragment shader, with a vertex shader of your own or else the standard one.
    ///
    /// # Errors
    /// A stage does not compile, which is told with its file and line; they do not link; one of the engine's
    /// inputs or uniforms is declared with another type; or the device is closed.
    #[doc(alias = "addHighLevelShaderMaterial")]
    pub fn add_shader(&self, vertex: Option<ShaderSource>, fragment: ShaderSource) -> Result<Handle<Shader>> {
        self.ensure_open()?;
        let standard = || ShaderSource::new("the standard vertex shader", include_str!("gl/standard.vert"));
        let (name, sources) =
            (fragment.file.to_string_lossy().into_owned(), [vertex.unwrap_or_else(standard), fragment]);
        let program = self.renderer.borrow().as_ref().map(|renderer| renderer.compile_own(&sources)).transpose()?;
        let mut declared = Vec::new();
        for ShaderSource { file, text } in &sources {
            declared.extend(uniforms_in(text));
            check_engine_uniforms(&declared).map_err(|error| error.in_file(file))?;
        }
        let [_, ShaderSource { file, .. }] = sources;
        let inner = ShaderInner { program, file, declared, values: RefCell::default(), callback: RefCell::default() };
        let shader = Handle::new(Shader { inner: self.shaders.admit(Some(Rc::new(inner))) });
        shader.set_debug_name(&name);
        Ok(shader)
    }
}

fn check_engine_uniforms(declared: &[Declaration]) -> Result<()> {
    let is_wrong = |own: &Declaration, right| own.length.is_some() || (own.has_plain_type() && own.glsl_type != right);
    let wrong = ENGINE_UNIFORMS
        .iter()
        .find(|(name, right)| declared.iter().any(|own| own.name == *name && is_wrong(own, *right)));
    wrong.map_or(Ok(()), |(name, right)| {
        Err(Error::new(ErrorKind::Malformed, format!("the engine's uniform {name} must be of type {right}")))
    })
}
