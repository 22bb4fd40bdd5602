//! What a light's shadow map takes in.

use cgmath::SquareMatrix;

use super::lighting::PlacedLight;
use super::{LightType, View, Viewport};
use crate::base::{Aabb, Finite, Mat4, Vec3, perpendicular_to, vec3};

/// How many lights cast shadows in one picture.
pub(super) const MOST_SHADOWS: usize = 4;

/// How a spot or a directional light casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shadows {
    /// Texels along a side of its shadow map: 2048 unless set.
    pub resolution: u32,
    /// For a directional light, how far from the camera they reach. Less is sharper. `None`, the default, is as far as
    /// the scene and the camera do.
    pub distance: Option<f32>,
}

impl Shadows {
    /// Reaching this far from the camera.
    #[must_use]
    pub fn with_distance(self, distance: f32) -> Self {
        Self { distance: Some(distance), ..self }
    }

    /// With this many texels along a side.
    #[must_use]
    pub fn with_resolution(self, resolution: u32) -> Self {
        Self { resolution, ..self }
    }
}

impl Default for Shadows {
    fn default() -> Self {
        Self { resolution: 2048, distance: None }
    }
}

impl Finite for Shadows {
    fn is_all_finite(&self) -> bool {
        self.distance.is_none_or(f32::is_finite)
    }
}

impl PlacedLight {
    /// `None` if it casts none, or none would be seen. `scene` holds all that can cast or catch one.
    pub(super) fn shadow_view(&self, camera: &View, scene: Aabb) -> Option<View> {
        let Shadows { resolution, distance } = self.data.shadows?;
        let (side, up) = (resolution.clamp(16, 16_384), perpendicular_to(self.direction));
        let view =
            |eye: Vec3, projection| View::looking(eye, self.direction, up, projection, Viewport::new(0, 0, side, side));
        let projection = match self.data.light_type {
            LightType::Spot => {
                let seen = scene.transformed(view(self.position, Mat4::identity()).view_matrix());
                let far = Some(seen.max().z * 1.01).filter(|&far| far > 0.0)?;
                let (near, zoom) = (
                    (seen.min().z * 0.99).max(far / 2000.0),
                    self.data.outer_cone.clamp(1.0, 80.0).to_radians().tan().recip(),
                );
                let (stretch, shift) = ((far + near) / (far - near), -2.0 * far * near / (far - near));
                return Some(view(
                    self.position,
                    [[zoom, 0.0, 0.0, 0.0], [0.0, zoom, 0.0, 0.0], [0.0, 0.0, stretch, 1.0], [0.0, 0.0, shift, 0.0]]
                        .into(),
                ));
            }
            LightType::Directional => {
                let to_light = view(vec3(0.0, 0.0, 0.0), Mat4::identity()).view_matrix();
                let (all, seen) = (scene.transformed(to_light), camera.slice(distance, scene, to_light)?);
                let (min, max) = (all.min().zip(seen.min(), f32::max), all.max().zip(seen.max(), f32::min));
                // Sizes in steps, and places on whole texels, keep edges from crawling as the camera moves.
                let width = Some((max.x - min.x).max(max.y - min.y) * 1.02).filter(|&width| width > 0.0)?;
                let width = 1.25f32.powf(width.log(1.25).ceil());
                let center =
                    ((min + max) / 2.0).map(|along| (along / width * side as f32).round() * width / side as f32);
                let depth = all.size().z * 1.02 + width / 100.0;
                Mat4::from_nonuniform_scale(2.0 / width, 2.0 / width, 2.0 / depth)
                    * Mat4::from_translation(-vec3(center.x, center.y, all.center().z))
            }
            _ => return None,
        };
        Some(view(vec3(0.0, 0.0, 0.0), projection))
    }
}

impl View {
    /// The box, in another space, around what it sees of `scene` up to `distance`.
    fn slice(&self, distance: Option<f32>, scene: Aabb, to_other: Mat4) -> Option<Aabb> {
        let depths = scene.transformed(self.view_matrix());
        let (unproject, to_world) = (self.projection_matrix().invert()?, self.view_matrix().invert()?);
        let in_view = |clip: Vec3| {
            let point = unproject * clip.extend(1.0);
            point.truncate() / point.w
        };
        // A very remote far plane is lost in the matrix's rounding, so the edges are found from nearer points.
        let far = in_view(Vec3::unit_z()).z;
        let far = if far > in_view(-Vec3::unit_z()).z { far } else { f32::MAX };
        let corners = Aabb::new([-1.0; 3], [1.0, 1.0, 0.0]).corners().map(in_view);
        let ends = (0..4).flat_map(|edge| {
            let (near, way) = (corners[edge], corners[edge + 4] - corners[edge]);
            let at_depth = move |z: f32| near + way * ((z.min(far) - near.z) / way.z).max(0.0);
            [depths.min().z, depths.max().z.min(distance.unwrap_or(f32::MAX))].map(at_depth)
        });
        Aabb::around(ends.map(|end| (to_other * to_world * end.extend(1.0)).truncate()))
    }
}
