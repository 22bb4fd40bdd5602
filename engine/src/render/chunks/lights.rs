//! The variant, the textures and the uniforms of the chunk `<lights>`, with those of `<shadows>`, which it includes.

use super::shadows::{self, ShadowsVariant};
use super::{TextureBindings, defines};
use crate::base::{Color, Result};
use crate::gpu::SetUniform;
use crate::gpu::UniformValue::{Mat3, Mat4, Vec3};
use crate::graphics::LightType;
use crate::graphics::lighting::{MAX_LIGHTS, WorldLight, linear_light};
use crate::render::batch::PassContext;
use crate::render::submit::Submitter;

/// The names of the members of one element of `ml_lights`.
struct LightNames {
    vectors: &'static str,
    colors: &'static str,
    scalars: &'static str,
}

macro_rules! light_names {
    ($($index:literal)*) => {
        [$(LightNames {
            vectors: concat!("ml_lights[", $index, "].vectors"),
            colors: concat!("ml_lights[", $index, "].colors"),
            scalars: concat!("ml_lights[", $index, "].scalars"),
        }),*]
    };
}

const LIGHT_NAMES: [LightNames; MAX_LIGHTS] = light_names!(0 1 2 3 4 5 6 7);

/// The default has no lights.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightsVariant {
    lights: u8,
    /// The directional lights are the first of `lights`.
    directional_lights: u8,
    spot_lights: bool,
    shadows: ShadowsVariant,
}

impl LightsVariant {
    pub(crate) fn new(context: &PassContext<'_>) -> Self {
        let lights = context.shader_lights();
        let count = |light_type| lights.iter().filter(|light| light.data.light_type == light_type).count() as u8;
        Self {
            lights: lights.len() as u8,
            directional_lights: count(LightType::Directional),
            spot_lights: count(LightType::Spot) > 0,
            shadows: if lights.is_empty() { ShadowsVariant::default() } else { ShadowsVariant::new(context) },
        }
    }

    pub(crate) fn has_lights(self) -> bool {
        self.lights > 0
    }

    /// Whether the chunk's functions read the position that they are given.
    pub(crate) fn needs_position(self) -> bool {
        self.shadows.is_on() || self.lights > self.directional_lights
    }

    pub(crate) fn defines(self) -> String {
        let own = defines([
            ("ML_LIGHTS", self.lights),
            ("ML_DIRECTIONAL_LIGHTS", self.directional_lights),
            ("ML_SPOT_LIGHTS", self.spot_lights.into()),
        ]);
        own + &self.shadows.defines()
    }
}

impl Submitter {
    pub(crate) fn bind_light_textures(
        &mut self,
        context: &PassContext<'_>,
        bindings: &mut TextureBindings<'_>,
    ) -> Result<()> {
        self.bind_shadow_textures(context, bindings);
        Ok(())
    }
}

pub(crate) fn set_uniforms(set: &mut SetUniform<'_>, context: &PassContext<'_>) {
    /// Lower than any cosine, so the shader can treat a point light as a spot light with no edge.
    const NO_CUTOFF: f32 = -2.0;
    const NO_SHADOW_MAP: f32 = -1.0;

    for (light, names) in context.shader_lights().iter().zip(&LIGHT_NAMES) {
        let WorldLight { data, position, direction, shadow_map } = *light;
        let is_spot = data.light_type == LightType::Spot;
        let cos_cutoff = if is_spot { data.outer_cone.to_radians().cos() } else { NO_CUTOFF };
        let spot_exponent = if is_spot { data.falloff } else { 0.0 };
        let [diffuse, specular, ambient] = [data.diffuse, data.specular, data.ambient].map(Color::to_rgb);
        let irradiance = linear_light(data.diffuse).map(|channel| channel * std::f32::consts::PI);
        let colors = [diffuse, specular, ambient, irradiance];
        set(names.vectors, Mat3([position, direction, data.attenuation].map(Into::into)));
        set(names.colors, Mat4(colors.map(|[r, g, b]| [r, g, b, 0.0].map(|channel| channel * data.intensity))));
        set(names.scalars, Vec3([cos_cutoff, spot_exponent, shadow_map.map_or(NO_SHADOW_MAP, |index| index as f32)]));
    }
    shadows::set_uniforms(set, context);
}
