//! The variant, the textures and the uniforms of the chunk `<shadows>`. `lights.rs` calls all three.

use super::{TextureBindings, defines};
use crate::gpu::UniformValue::Mat4;
use crate::gpu::{AddressMode, CompareFunction, FilterMode, SamplerDesc, SetUniform, TextureBinding};
use crate::graphics::shadows::MAX_SHADOW_MAPS;
use crate::render::batch::PassContext;
use crate::render::submit::Submitter;

const MATRIX_NAMES: [&str; MAX_SHADOW_MAPS] =
    ["ml_world_to_shadow0", "ml_world_to_shadow1", "ml_world_to_shadow2", "ml_world_to_shadow3"];

const MAP_NAMES: [&str; MAX_SHADOW_MAPS] = ["ml_shadow_map0", "ml_shadow_map1", "ml_shadow_map2", "ml_shadow_map3"];

/// Each read of a shadow map compares four texels and filters the results.
const SAMPLER: SamplerDesc = SamplerDesc {
    filter: FilterMode::Linear,
    address_u: AddressMode::Repeat,
    address_v: AddressMode::Repeat,
    compare: Some(CompareFunction::LessEqual),
    ..SamplerDesc::NEAREST
};

/// The default has no shadows.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShadowsVariant {
    maps: u8,
}

impl ShadowsVariant {
    pub(crate) fn new(context: &PassContext<'_>) -> Self {
        Self { maps: context.shadow_views().len() as u8 }
    }

    pub(crate) fn is_on(self) -> bool {
        self.maps > 0
    }

    pub(crate) fn defines(self) -> String {
        defines([("ML_SHADOW_MAPS", self.maps)])
    }
}

impl Submitter {
    pub(super) fn bind_shadow_textures(&self, context: &PassContext<'_>, bindings: &mut TextureBindings<'_>) {
        for (texture, name) in self.targets.shadow_maps().take(context.shadow_views().len()).zip(MAP_NAMES) {
            bindings.push(TextureBinding { name, texture, sampler: SAMPLER });
        }
    }
}

pub(super) fn set_uniforms(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    for (view, name) in context.shadow_views().iter().zip(MATRIX_NAMES) {
        set(name, Mat4((view.projection_matrix() * view.view_matrix()).into()));
    }
}
