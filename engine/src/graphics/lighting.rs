//! Lights and fog, as plain data.

use super::Shadows;
use crate::base::{Aabb, Affine, Color, Finite, Vec3, try_normalize, vec3};

/// The shape of a light.
#[doc(alias = "E_LIGHT_TYPE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum LightType {
    /// Shines in all directions from its node's position.
    #[default]
    Point,
    /// Shines in a cone along its node's +Z.
    Spot,
    /// Shines along its node's +Z everywhere, with no attenuation.
    Directional,
}

/// A light's settings. The default is a white point light that is at full strength 100 units away.
#[doc(alias = "SLight")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LightData {
    /// Whether this is a point, a spot or a directional light.
    pub light_type: LightType,
    /// The colour of the diffuse light, which surfaces get as far as they face the light.
    pub diffuse: Color,
    /// The colour of the specular highlights.
    pub specular: Color,
    /// The colour of the ambient light, which surfaces get whichever way they face.
    pub ambient: Color,
    /// The constant, linear and quadratic attenuation: at distance d the strength is 1 / (x + y d + z d²).
    pub attenuation: Vec3,
    /// Multiplies all three colours. The default is 1, with which a white light fully lights a white face.
    pub intensity: f32,
    /// The distance by which a point or a spot light has faded smoothly to nothing. `None`, the default, is no limit.
    pub range: Option<f32>,
    /// The angle from a spot's axis, in degrees, at which it starts to fade towards its edge. `None`, the default,
    /// gives a hard edge.
    pub inner_cone: Option<f32>,
    /// A spot's angle from its axis to its edge, in degrees.
    pub outer_cone: f32,
    /// A spot's strength is the cosine of the angle from its axis, to this power.
    pub falloff: f32,
    /// The shadow settings, or `None` for no shadows.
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
            intensity: 1.0,
            range: None,
            inner_cone: None,
            outer_cone: 45.0,
            falloff: 2.0,
            shadows: None,
        }
    }
}

impl LightData {
    /// The distance beyond which the light shines on nothing, if there is one.
    pub(crate) fn effective_range(&self) -> Option<f32> {
        self.range.filter(|_| self.light_type != LightType::Directional).map(|range| range.max(0.0))
    }
}

impl Finite for LightData {
    fn is_all_finite(&self) -> bool {
        [self.diffuse, self.specular, self.ambient].iter().all(Color::is_all_finite)
            && self.attenuation.is_all_finite()
            && self.shadows.as_ref().is_none_or(Shadows::is_all_finite)
            && [self.intensity, self.outer_cone, self.falloff]
                .into_iter()
                .chain(self.range)
                .chain(self.inner_cone)
                .all(f32::is_finite)
    }
}

/// A light with its position and unit direction in world space.
#[derive(Clone, Copy)]
pub(crate) struct WorldLight {
    pub(crate) data: LightData,
    pub(crate) position: Vec3,
    pub(crate) direction: Vec3,
    /// The index of the light's shadow maps in this frame's `ShadowPlan`, if it has any.
    pub(crate) shadow_map: Option<usize>,
    /// The box around all that can cast or receive the light's shadows. With `None` it gets no shadow maps.
    pub(crate) shadow_bounds: Option<Aabb>,
}

impl WorldLight {
    /// The light of a node whose absolute transform is `to_world`. It points along the node's +Z.
    pub(crate) fn new(data: LightData, to_world: &Affine) -> Self {
        let direction = try_normalize(to_world.column(2)).unwrap_or(Vec3::unit_z());
        Self { data, position: to_world.position(), direction, shadow_map: None, shadow_bounds: None }
    }

    /// The box around the light's range, if it has one.
    pub(crate) fn range_bounds(&self) -> Option<Aabb> {
        Some(Aabb::around_sphere(self.position, self.data.effective_range()?))
    }
}

/// The linear colour of a light. What is brighter than 1 scales the result, so twice white is twice as bright.
pub(crate) fn linear_light(color: Color) -> [f32; 3] {
    let scale = color.to_rgb().into_iter().fold(1.0, f32::max);
    let [r, g, b, _] = Color { r: color.r / scale, g: color.g / scale, b: color.b / scale, a: 1.0 }.to_linear();
    [r * scale, g * scale, b * scale]
}

/// How fog thickens with the distance z. Each formula gives the fog factor: the fraction of a surface's own colour that
/// is left.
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

/// Fog, which covers the materials that [ask for it](crate::video::Material::fog) and never the background.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fog {
    /// How the fog thickens with distance.
    pub fog_type: FogType,
    /// The colour that distant surfaces fade to.
    pub color: Color,
    /// The distance at which linear fog begins.
    pub start: f32,
    /// The distance at which linear fog hides everything.
    pub end: f32,
    /// The density of exponential fog.
    pub density: f32,
    /// Whether z is the distance from the eye, rather than the depth along the view.
    pub by_range: bool,
}

impl Fog {
    /// Fog that thickens linearly from `start` to `end`.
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

/// Irrlicht's default: white, and linear from 50 to 100.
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
