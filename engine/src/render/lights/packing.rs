//! A light as `lights.glsl` reads it, from uniforms or from a texture.

use std::f32::consts::PI;

use crate::base::Color;
use crate::graphics::LightType;
use crate::graphics::lighting::{WorldLight, linear_light};

/// Eight texels, or two matrices. `ml_unpack_light` in `lights.glsl` has the same layout.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct PackedLight {
    pub(crate) shape: [[f32; 4]; 4],
    pub(crate) colors: [[f32; 4]; 4],
}

impl PackedLight {
    /// `range` is the distance by which the light fades out, and may be infinite.
    pub(crate) fn new(light: &WorldLight, range: f32) -> Self {
        /// In place of the inverse range.
        const DIRECTIONAL: f32 = -1.0;
        const MIN_RANGE: f32 = 1e-12;
        /// Lower than any cosine, so the shader can treat a point light as a spot light with no edge.
        const NO_CUTOFF: f32 = -2.0;
        const HARD_EDGE: f32 = 0.0;
        /// glTF's least difference between the cosines of the two cones.
        const MIN_EDGE_WIDTH: f32 = 0.001;
        const NO_SHADOW: f32 = -1.0;

        let WorldLight { data, position, direction, shadow_map, shadow_bounds: _ } = *light;
        let source = match data.light_type {
            LightType::Directional => (-direction).extend(DIRECTIONAL),
            _ => position.extend(range.max(MIN_RANGE).recip()),
        };
        let is_spot = data.light_type == LightType::Spot;
        let cos_cutoff = if is_spot { data.outer_cone.to_radians().cos() } else { NO_CUTOFF };
        let spot_exponent = if is_spot { data.falloff } else { 0.0 };
        let edge_slope = match data.inner_cone {
            Some(degrees) if is_spot => (degrees.to_radians().cos() - cos_cutoff).max(MIN_EDGE_WIDTH).recip(),
            _ => HARD_EDGE,
        };
        let shape = [
            source.into(),
            data.attenuation.extend(shadow_map.map_or(NO_SHADOW, |index| index as f32)).into(),
            direction.extend(cos_cutoff).into(),
            [spot_exponent, edge_slope, 0.0, 0.0],
        ];
        let [diffuse, specular, ambient] = [data.diffuse, data.specular, data.ambient].map(Color::to_rgb);
        let irradiance = linear_light(data.diffuse).map(|channel| channel * PI);
        let colors = [diffuse, specular, ambient, irradiance]
            .map(|[r, g, b]| [r, g, b, 0.0].map(|channel| channel * data.intensity));
        Self { shape, colors }
    }
}

/// What some light of a set uses. The shader leaves out the arithmetic and the texture reads of the rest.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct LightFeatures {
    pub(crate) spots: bool,
    pub(crate) soft_cones: bool,
    pub(crate) ranges: bool,
    pub(crate) ambient: bool,
}

impl LightFeatures {
    pub(crate) const ALL: Self = Self { spots: true, soft_cones: true, ranges: true, ambient: true };

    pub(crate) fn of(lights: &[WorldLight]) -> Self {
        let mut features = Self::default();
        for WorldLight { data, .. } in lights {
            let is_spot = data.light_type == LightType::Spot;
            features.spots |= is_spot;
            features.soft_cones |= is_spot && data.inner_cone.is_some();
            features.ranges |= data.range.is_some();
            features.ambient |= data.ambient.to_rgb() != [0.0; 3];
        }
        features
    }
}
