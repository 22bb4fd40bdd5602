//! The driver's calls that compile custom shaders.

use std::path::Path;

use super::driver::VideoDriver;
use crate::base::{Handle, Result};
use crate::graphics::{Shader, ShaderSource};

impl VideoDriver {
    /// Compiles the fragment shader in a file, with the vertex shader in another file or else the standard one.
    ///
    /// # Errors
    /// A file is missing, or as for [`add_shader`](Self::add_shader).
    #[doc(alias = "addHighLevelShaderMaterialFromFiles")]
    pub fn shader(&self, vertex: Option<&Path>, fragment: impl AsRef<Path>) -> Result<Handle<Shader>> {
        let read = |path: &Path| self.files.read(path).map(|file| ShaderSource::new(file.path(), &file.unicode_text()));
        self.add_shader(vertex.map(read).transpose()?, read(fragment.as_ref())?)
    }

    /// Compiles a fragment shader, with a vertex shader of your own or else the standard one.
    ///
    /// # Errors
    /// - A stage does not compile. The error has its file and line.
    /// - The stages do not link.
    /// - One of the engine's inputs or uniforms is declared with another type.
    /// - The device is closed.
    #[doc(alias = "addHighLevelShaderMaterial")]
    pub fn add_shader(&self, vertex: Option<ShaderSource>, fragment: ShaderSource) -> Result<Handle<Shader>> {
        self.renderer().create_shader(vertex, fragment)
    }
}
