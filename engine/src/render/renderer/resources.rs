//! Creates the handles of textures, environments and custom shaders, and checks that a handle is this device's.

use super::state::Renderer;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::graphics::{Environment, EnvironmentOrigin, Image, Panorama, Shader, ShaderSource, Texture};
use crate::render::shaders::compile_custom;
use crate::render::submit::NewTexture;

impl Renderer {
    pub(crate) fn create_texture(&self, new: NewTexture<'_>) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        let texture = Handle::new(self.with_submitter(|submitter| submitter.create_texture(new))?);
        texture.set_debug_name(texture.name());
        Ok(texture)
    }

    pub(crate) fn update_texture(&self, texture: &Texture, x: u32, y: u32, image: &Image) -> Result<()> {
        self.ensure_open()?;
        self.ensure_owns(texture)?;
        self.with_submitter(|submitter| submitter.update_texture(texture, x, y, image))
    }

    pub(crate) fn read_texture(&self, texture: &Texture) -> Result<Option<Image>> {
        self.ensure_open()?;
        self.ensure_owns(texture)?;
        self.with_submitter(|submitter| submitter.read_texture(texture))
    }

    pub(crate) fn create_environment(
        &self,
        name: &str,
        panorama: Panorama,
        origin: EnvironmentOrigin,
    ) -> Result<Handle<Environment>> {
        self.ensure_open()?;
        let mut prefiltering = self.begin_environment(panorama)?;
        while prefiltering.steps_left() > 0 {
            self.prefilter_step(&mut prefiltering)?;
        }
        self.finish_environment(prefiltering, name, origin)
    }

    pub(crate) fn ensure_owns_environment(&self, environment: &Environment) -> Result<()> {
        if self.gpu.owns(&environment.cube_atlas.texture) {
            return Ok(());
        }
        let cause = "this environment belongs to another device; load it again with this device's driver";
        Err(Error::new(ErrorKind::WrongDevice, cause).in_file(environment.name()))
    }

    /// Compiles `fragment` with `vertex`, or with the standard vertex shader.
    pub(crate) fn create_shader(&self, vertex: Option<ShaderSource>, fragment: ShaderSource) -> Result<Handle<Shader>> {
        self.ensure_open()?;
        let name = fragment.file.to_string_lossy().into_owned();
        let shader = Handle::new(Shader { state: self.shaders.insert(compile_custom(&self.gpu, vertex, fragment)?) });
        shader.set_debug_name(&name);
        Ok(shader)
    }

    /// Whether any custom shader that is alive includes the scene's lights.
    pub(crate) fn has_lit_custom_shader(&self) -> bool {
        self.shaders.any(|shader| shader.chunks.lights)
    }

    /// Fails for another device's texture, whose id would name some other texture in this back end.
    pub(super) fn ensure_owns(&self, texture: &Texture) -> Result<()> {
        if self.gpu.owns(&texture.storage.texture) {
            return Ok(());
        }
        let cause = "this texture belongs to another device; load it again with this device's driver";
        Err(Error::new(ErrorKind::WrongDevice, cause).in_file(texture.name()))
    }
}
