//! The variant and the uniforms of the chunk `<environment>`. `Submitter::bind_environment` binds its textures.

use super::defines;
use crate::gpu::SetUniform;
use crate::gpu::UniformValue::{Mat3, Vec3, Vec4};
use crate::graphics::EnvironmentLight;
use crate::graphics::lighting::linear_light;
use crate::render::batch::PassContext;
use crate::render::submit::atlas_size;

/// The default has only the ambient light.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct EnvironmentVariant {
    pub(crate) has_map: bool,
}

impl EnvironmentVariant {
    pub(crate) fn new(context: &PassContext<'_>) -> Self {
        Self { has_map: context.environment.is_some() }
    }

    pub(crate) fn defines(self) -> String {
        defines([("ML_ENVIRONMENT", self.has_map.into())])
    }
}

pub(crate) fn set_uniforms(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    set("ml_ambient_light", Vec3(linear_light(context.ambient)));
    if let Some(light) = context.environment {
        set_map_uniforms(set, light);
    }
}

pub(crate) fn set_map_uniforms(set: &mut SetUniform<'_>, light: &EnvironmentLight) {
    /// Keeps radiance finite, whatever the intensity.
    const MAX_SCALE: f32 = 1e12;
    let EnvironmentLight { environment, intensity, from_world } = light;
    let size = atlas_size(environment.mirror_level);
    let scale = (intensity * environment.panorama.radiance_scale).min(MAX_SCALE);
    let last_blurred_level = (environment.mirror_level - 1) as f32;
    set("ml_environment_from_world", Mat3((*from_world).into()));
    set("ml_environment", Vec4([1.0 / size.width as f32, 1.0 / size.height as f32, scale, last_blurred_level]));
}
