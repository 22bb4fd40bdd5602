//! The variant, the textures and the uniforms of the chunk `<lights>`, with those of `<shadows>`, which it includes.

use super::shadows::{self, ShadowsVariant};
use super::{TextureBindings, defines};
use crate::base::Result;
use crate::gpu::SetUniform;
use crate::gpu::UniformValue::Mat4;
use crate::graphics::LightType;
use crate::render::batch::PassContext;
use crate::render::lights::{LightFeatures, MAX_UNIFORM_LIGHTS, PackedLight};
use crate::render::submit::Submitter;

/// The names of the members of one element of `ml_lights`.
struct LightNames {
    shape: &'static str,
    colors: &'static str,
}

macro_rules! light_names {
    ($($index:literal)*) => {
        [$(LightNames {
            shape: concat!("ml_lights[", $index, "].shape"),
            colors: concat!("ml_lights[", $index, "].colors"),
        }),*]
    };
}

const LIGHT_NAMES: [LightNames; MAX_UNIFORM_LIGHTS] = light_names!(0 1 2 3 4 5 6 7);

/// The default has no lights.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightsVariant {
    /// How many lights are uniforms.
    lights: u8,
    /// The directional lights are the first of `lights`.
    directional_lights: u8,
    /// Whether the lights are in a texture instead.
    clustered: bool,
    /// Whether any of the lights in the texture is not global.
    lists: bool,
    features: LightFeatures,
    shadows: ShadowsVariant,
}

impl LightsVariant {
    pub(crate) fn new(context: &PassContext<'_>) -> Self {
        let lights = context.lights;
        if lights.is_empty() {
            return Self::default();
        }
        let shadows = ShadowsVariant::new(context);
        if let Some(clusters) = context.clusters {
            let lists = !clusters.lists.is_empty();
            return Self { clustered: true, lists, features: clusters.features, shadows, ..Self::default() };
        }
        let directional = lights.iter().filter(|light| light.data.light_type == LightType::Directional);
        Self {
            lights: lights.len() as u8,
            directional_lights: directional.count() as u8,
            clustered: false,
            lists: false,
            features: LightFeatures::of(lights),
            shadows,
        }
    }

    /// A variant in which no value of a light is a constant, so a compiler removes none of the code that uses them.
    pub(crate) fn general() -> Self {
        Self { clustered: true, lists: true, features: LightFeatures::ALL, ..Self::default() }
    }

    pub(crate) fn has_lights(self) -> bool {
        self.lights > 0 || self.clustered
    }

    /// Whether the chunk's functions read the position that they are given.
    pub(crate) fn needs_position(self) -> bool {
        self.shadows.is_on() || self.clustered || self.lights > self.directional_lights
    }

    pub(crate) fn defines(self) -> String {
        let Self { lights, directional_lights, clustered, lists, features, shadows } = self;
        let LightFeatures { spots, soft_cones, ranges, ambient } = features;
        let own = defines([
            ("ML_LIGHTS", lights),
            ("ML_DIRECTIONAL_LIGHTS", directional_lights),
            ("ML_CLUSTERED", clustered.into()),
            ("ML_LIGHT_LISTS", lists.into()),
            ("ML_SPOT_LIGHTS", spots.into()),
            ("ML_SOFT_CONES", soft_cones.into()),
            ("ML_LIGHT_RANGES", ranges.into()),
            ("ML_LIGHTS_HAVE_AMBIENT", ambient.into()),
        ]);
        own + &shadows.defines()
    }
}

impl Submitter {
    pub(crate) fn bind_light_textures(
        &mut self,
        context: &PassContext<'_>,
        bindings: &mut TextureBindings<'_>,
    ) -> Result<()> {
        self.bind_shadow_textures(context, bindings);
        match context.clusters {
            Some(clusters) => self.light_textures.bind(&self.gpu, clusters, bindings),
            None => Ok(()),
        }
    }
}

pub(crate) fn set_uniforms(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    if let Some(clusters) = context.clusters {
        clusters.set_uniforms(set);
    } else {
        for (light, names) in context.lights.iter().zip(&LIGHT_NAMES) {
            let PackedLight { shape, colors } = PackedLight::new(light, light.data.range.unwrap_or(f32::INFINITY));
            set(names.shape, Mat4(shape));
            set(names.colors, Mat4(colors));
        }
    }
    shadows::set_uniforms(set, context);
}
