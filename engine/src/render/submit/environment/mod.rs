//! Image-based light on the GPU: preparing an environment, and binding the textures of the chunk `<environment>`.

mod atlas;
mod brdf_table;
mod prefilter;
mod rings;
mod sky;

use std::cell::OnceCell;

pub(crate) use atlas::atlas_size;
pub(crate) use prefilter::Prefiltering;

use super::state::Submitter;
use crate::base::{Error, ErrorKind, Result};
use crate::gpu::{FilterMode, SamplerDesc, TextureBinding, TextureId};
use crate::graphics::{Environment, EnvironmentOrigin, Panorama};
use crate::render::batch::PassContext;
use crate::render::chunks::TextureBindings;

const BILINEAR: SamplerDesc = SamplerDesc { filter: FilterMode::Linear, ..SamplerDesc::NEAREST };

impl Submitter {
    /// Starts an environment. Call `prefilter_step` until it is done, and then `finish_environment`.
    pub(crate) fn begin_environment(&mut self, panorama: Panorama) -> Result<Prefiltering> {
        let (width, height) = panorama.image().size();
        if width == 0 || height == 0 {
            return Err(Error::new(ErrorKind::InvalidCall, "an environment needs at least one pixel"));
        }
        self.begin_prefiltering(panorama, atlas::mirror_level_for(width.max(height.saturating_mul(2))))
    }

    pub(crate) fn finish_environment(
        &mut self,
        prefiltering: Prefiltering,
        name: &str,
        origin: EnvironmentOrigin,
    ) -> Result<Environment> {
        let Prefiltering { panorama, mirror_level, atlases, .. } = prefiltering;
        let cube_atlas = self.half_float_atlas(atlases, mirror_level)?;
        Ok(Environment {
            name: name.to_owned(),
            origin,
            cube_atlas: self.counted(cube_atlas),
            mirror_level,
            sky_textures: panorama.levels().iter().map(|_| OnceCell::new()).collect(),
            panorama,
        })
    }

    /// Adds the textures of the chunk `<environment>`. The open pass stays open.
    pub(super) fn bind_environment(
        &mut self,
        context: &PassContext<'_>,
        bindings: &mut TextureBindings<'_>,
    ) -> Result<()> {
        bindings.push(TextureBinding { name: "ml_brdf_table", texture: self.brdf_table()?, sampler: BILINEAR });
        bindings.extend(context.environment.map(|light| atlas_binding(&light.environment)));
        Ok(())
    }

    fn brdf_table(&mut self) -> Result<TextureId> {
        match &self.brdf_table {
            Some(table) => Ok(table.id()),
            None => Ok(self.brdf_table.insert(brdf_table::create(&self.gpu)?).id()),
        }
    }
}

fn atlas_binding(environment: &Environment) -> TextureBinding<'static> {
    TextureBinding { name: "ml_environment_atlas", texture: environment.cube_atlas.texture.id(), sampler: BILINEAR }
}
