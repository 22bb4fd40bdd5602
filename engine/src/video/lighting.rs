//! Lights and fog, as plain data.

use super::Shadows;
use crate::base::{Color, Finite, Vec3, vec3};

/// The shape of a light.
#[doc(alias = "E_LIGHT_TYPE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightType {
    /// Shines all round from its node's position.
    #[default]
    Point,
    /// Shines in a cone along its node's +Z.
    Spot,
    /// Shines along its node's +Z everywhere, and does not fade.
    Directional,
}

/// A light's settings. The default is a white point light that is at full strength 100 units away.
#[doc(alias = "SLight")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightData {
    /// Its shape.
    pub light_type: LightType,
    /// What it gives to surfaces that face it.
    pub diffuse: Color,
    /// The colour of its highlights.
    pub specular: Color,
    /// What it gives to surfaces whichever way they face.
    pub ambient: Color,
    /// At distance d its strength is 1 / (x + y d + z d²).
    pub attenuation: Vec3,
    /// A spot's angle from its axis to its edge, in degrees.
    pub outer_cone: f32,
    /// A spot's strength is the cosine of the angle from its axis, to this power.
    pub falloff: f32,
    /// Whether and how it casts shadows. A point light cannot.
    pub shadows: Option<Shadows>,
}

impl Default for LightData {
    fn default() -> Self {
        Self {
            light_type: LightType::Point,
            diffuse: Color::WHITE,
            specular: Color::WHITE,
            ambient: Color::BLACK,
            attenuation: vec3(0.0, 0.01, 0.0),
            outer_cone: 45.0,
            falloff: 2.0,
            shadows: None,
        }
    }
}

impl Finite for LightData {
    fn is_all_finite(&self) -> bool {
        [self.diffuse, self.specular, self.ambient].iter().all(Color::is_all_finite)
            && self.attenuation.is_all_finite()
            && self.shadows.as_ref().is_none_or(Shadows::is_all_finite)
            && (self.outer_cone + self.falloff).is_finite()
    }
}

/// A light at its place in the world.
#[derive(Clone, Copy)]
pub(super) struct PlacedLight {
    pub(super) data: LightData,
    pub(super) position: Vec3,
    pub(super) direction: Vec3,
    /// The index of its shadow map.
    pub(super) shadow: Option<usize>,
}

/// How many lights shine on one object.
pub(super) const MAX_LIGHTS: usize = 8;

/// How fog thickens with the distance z. The formulas give the share of a surface's own colour that is left.
#[doc(alias = "E_FOG_TYPE")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FogType {
    /// (end − z) / (end − start)
    Linear,
    /// exp(−density · z)
    Exp,
    /// exp(−(density · z)²)
    Exp2,
}

/// Fog, which covers the materials that [ask for it](super::Material::fog) and never the background.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// How it thickens.
    pub fog_type: FogType,
    /// What far surfaces turn into.
    pub color: Color,
    /// Where linear fog begins.
    pub start: f32,
    /// Where linear fog hides everything.
    pub end: f32,
    /// How thick exponential fog is.
    pub density: f32,
    /// Whether z is the distance from the eye, rather than the depth along the view.
    pub by_range: bool,
}

impl Fog {
    /// Fog that thickens evenly from `start` to `end`.
    pub fn linear(color: Color, start: f32, end: f32) -> Self {
        Self { color, start, end, ..Self::default() }
    }

    /// Fog of type [`FogType::Exp`].
    pub fn exp(color: Color, density: f32) -> Self {
        Self { fog_type: FogType::Exp, color, density, ..Self::default() }
    }

    /// Fog of type [`FogType::Exp2`].
    pub fn exp2(color: Color, density: f32) -> Self {
        Self { fog_type: FogType::Exp2, ..Self::exp(color, density) }
    }
}

/// Irrlicht's: white, and linear from 50 to 100.
impl Default for Fog {
    fn default() -> Self {
        Self { fog_type: FogType::Linear, color: Color::WHITE, start: 50.0, end: 100.0, density: 0.01, by_range: false }
    }
}

impl Finite for Fog {
    fn is_all_finite(&self) -> bool {
        self.color.is_all_finite() && vec3(self.start, self.end, self.density).is_all_finite()
    }
}
