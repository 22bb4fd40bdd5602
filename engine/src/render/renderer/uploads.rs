//! Makes textures, environments and buffers one step at a time, so that a background load can spread them over frames.

use super::state::Renderer;
use crate::base::{Handle, Result};
use crate::graphics::{Environment, EnvironmentOrigin, Geometry, MipChain, Panorama, Texture, TextureOrigin};
use crate::render::submit::{GeometryUpload, Prefiltering, TextureUpload};

impl Renderer {
    pub(crate) fn begin_texture(&self, chain: MipChain) -> Result<TextureUpload> {
        self.with_submitter(|submitter| submitter.begin_texture(chain))
    }

    /// Writes the rows that fit in `max_bytes`, but at least one, and returns their bytes.
    pub(crate) fn write_strip(&self, upload: &mut TextureUpload, max_bytes: usize) -> Result<usize> {
        self.with_submitter(|submitter| submitter.write_strip(upload, max_bytes))
    }

    pub(crate) fn finish_texture(
        &self,
        upload: TextureUpload,
        name: &str,
        origin: TextureOrigin,
    ) -> Result<Handle<Texture>> {
        let texture = Handle::new(self.with_submitter(|submitter| Ok(submitter.finish_texture(upload, name, origin)))?);
        texture.set_debug_name(name);
        Ok(texture)
    }

    pub(crate) fn upload_geometry(&self, geometry: &Geometry) -> Result<()> {
        self.with_submitter(|submitter| submitter.upload_geometry(geometry))
    }

    /// `None` if there is nothing to upload.
    pub(crate) fn begin_geometry<'a>(&self, geometry: &'a Geometry) -> Result<Option<GeometryUpload<'a>>> {
        self.with_submitter(|submitter| submitter.begin_geometry(geometry))
    }

    /// Writes the vertices or indices that fit in `max_bytes`, but at least one, and returns their bytes.
    pub(crate) fn write_geometry_part(&self, upload: &mut GeometryUpload<'_>, max_bytes: usize) -> Result<usize> {
        self.with_submitter(|submitter| submitter.write_geometry_part(upload, max_bytes))
    }

    pub(crate) fn finish_geometry(&self, upload: GeometryUpload<'_>) -> Result<()> {
        self.with_submitter(|submitter| {
            submitter.finish_geometry(upload);
            Ok(())
        })
    }

    pub(crate) fn begin_environment(&self, panorama: Panorama) -> Result<Prefiltering> {
        self.with_submitter(|submitter| submitter.begin_environment(panorama))
    }

    pub(crate) fn prefilter_step(&self, prefiltering: &mut Prefiltering) -> Result<()> {
        self.with_submitter(|submitter| submitter.prefilter_step(prefiltering))
    }

    pub(crate) fn finish_environment(
        &self,
        prefiltering: Prefiltering,
        name: &str,
        origin: EnvironmentOrigin,
    ) -> Result<Handle<Environment>> {
        let environment =
            Handle::new(self.with_submitter(|submitter| submitter.finish_environment(prefiltering, name, origin))?);
        environment.set_debug_name(name);
        Ok(environment)
    }
}
