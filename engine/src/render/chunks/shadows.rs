//! The variant, the textures and the uniforms of the chunk `<shadows>`. `lights.rs` calls all three.

use super::{TextureBindings, defines};
use crate::gpu::UniformValue::{Mat4, Vec4};
use crate::gpu::{AddressMode, CompareFunction, FilterMode, SamplerDesc, SetUniform, TextureBinding};
use crate::graphics::shadows::MAX_SHADOWED_LIGHTS;
use crate::render::batch::PassContext;
use crate::render::shadows::{LightShadow, ShadowLookup};
use crate::render::submit::Submitter;

/// The names of the members of one element of `ml_shadows`.
struct ShadowNames {
    from_world: &'static str,
    block: &'static str,
    cascades: &'static str,
    parameters: &'static str,
}

macro_rules! shadow_names {
    ($($index:literal)*) => {
        [$(ShadowNames {
            from_world: concat!("ml_shadows[", $index, "].from_world"),
            block: concat!("ml_shadows[", $index, "].block"),
            cascades: concat!("ml_shadows[", $index, "].cascades"),
            parameters: concat!("ml_shadows[", $index, "].parameters"),
        }),*]
    };
}

const SHADOW_NAMES: [ShadowNames; MAX_SHADOWED_LIGHTS] = shadow_names!(0 1 2 3 4 5 6 7);

/// Each read of the atlas compares four texels and filters the results. No read reaches the atlas's edge, and repeating
/// is the cheapest address mode for a software renderer.
const SAMPLER: SamplerDesc = SamplerDesc {
    filter: FilterMode::Linear,
    address_u: AddressMode::Repeat,
    address_v: AddressMode::Repeat,
    compare: Some(CompareFunction::LessEqual),
    ..SamplerDesc::NEAREST
};

/// How many lights have each sort of shadow. The default has none.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShadowsVariant {
    single_maps: u8,
    cascades: u8,
    cubes: u8,
}

impl ShadowsVariant {
    pub(crate) fn new(context: &PassContext<'_>) -> Self {
        let mut variant = Self::default();
        for shadow in context.shadows() {
            match shadow.lookup {
                ShadowLookup::Single { .. } => variant.single_maps += 1,
                ShadowLookup::Cascades { .. } => variant.cascades += 1,
                ShadowLookup::Cube { .. } => variant.cubes += 1,
            }
        }
        variant
    }

    pub(crate) fn is_on(self) -> bool {
        self != Self::default()
    }

    pub(crate) fn defines(self) -> String {
        defines([
            ("ML_SHADOW_SINGLE_MAPS", self.single_maps),
            ("ML_SHADOW_CASCADES", self.cascades),
            ("ML_SHADOW_CUBES", self.cubes),
        ])
    }
}

impl Submitter {
    pub(super) fn bind_shadow_textures(&self, context: &PassContext<'_>, bindings: &mut TextureBindings<'_>) {
        if !context.shadows().is_empty()
            && let Some(texture) = self.targets.shadow_atlas()
        {
            bindings.push(TextureBinding { name: "ml_shadow_atlas", texture, sampler: SAMPLER });
        }
    }
}

pub(super) fn set_uniforms(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    for (LightShadow { block, lookup }, names) in context.shadows().iter().zip(&SHADOW_NAMES) {
        set(names.block, Vec4([block.x, block.y, block.resolution, block.map_count].map(|number| number as f32)));
        match *lookup {
            ShadowLookup::Single { world_to_clip } => set(names.from_world, Mat4(world_to_clip.into())),
            ShadowLookup::Cascades { world_to_light, cascades } => {
                let columns = cascades.map(|cascade| [cascade.offset.x, cascade.offset.y, cascade.scale, cascade.end]);
                set(names.from_world, Mat4(world_to_light.into()));
                set(names.cascades, Mat4(columns));
                set(names.parameters, Vec4(cascades.map(|cascade| cascade.blend_start)));
                let to_view = context.view.view_matrix();
                set("ml_shadow_depth_plane", Vec4([to_view.x.z, to_view.y.z, to_view.z.z, to_view.w.z]));
            }
            ShadowLookup::Cube { world_to_light, projection, far } => {
                set(names.from_world, Mat4(world_to_light.into()));
                set(names.parameters, Vec4([projection.x.x, projection.z.z, projection.w.z, far]));
            }
        }
    }
}
