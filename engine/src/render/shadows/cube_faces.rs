//! A point light's shadow maps: one for each face of a cube around the light.
//!
//! Each face sees a little more than its quarter turn, so the filter finds all its texels in one map and leaves no seam.

use cgmath::{InnerSpace, Vector4};

use super::camera_slice::CameraFrustum;
use super::planning::{FittedMaps, ShadowLookup};
use super::single_map::perspective;
use crate::base::{Aabb, Mat4, Vec3, vec3};
use crate::graphics::lighting::WorldLight;
use crate::graphics::{View, Viewport};

/// The direction of each face, in the order of the maps. `ml_shadow_of_cube` in `shadows.glsl` has the same order.
const FACES: [Vec3; 6] = [
    vec3(1.0, 0.0, 0.0),
    vec3(-1.0, 0.0, 0.0),
    vec3(0.0, 1.0, 0.0),
    vec3(0.0, -1.0, 0.0),
    vec3(0.0, 0.0, 1.0),
    vec3(0.0, 0.0, -1.0),
];

pub(super) const FACE_COUNT: u32 = FACES.len() as u32;

/// The texels at each side of a map that overlap the next face: room for the filter, and for the normal offset, which
/// may move a point into a face that it is not in.
const MARGIN_TEXELS: f32 = 3.0;

/// The ratio of the far plane to the near one, with which a step of depth is far less than a texel at any distance.
const USUAL_DEPTH_RATIO: f32 = 2000.0;

/// A lamp in a large world needs shadows close by more than precision far away. So its near plane stays this close,
/// until the ratio reaches `MAX_DEPTH_RATIO`.
const LARGE_WORLD_NEAR: f32 = 0.05;
const MAX_DEPTH_RATIO: f32 = 100_000.0;

/// Fits the faces to the light's range and to the scene. A face gets no view if the camera sees nothing in it.
pub(super) fn fit(light: &WorldLight, resolution: u32, camera: &View, scene_bounds: Aabb) -> Option<FittedMaps> {
    let (min, max) = (scene_bounds.min() - light.position, scene_bounds.max() - light.position);
    // How far the scene reaches in the direction of each face. Both planes stand off from it by 1%.
    let extents = FACES.map(|face| face.dot(min).max(face.dot(max)));
    let reaches = extents.map(|extent| extent.min(light.data.range.unwrap_or(f32::MAX)) * 1.01);
    let far = reaches.into_iter().fold(0.0, f32::max);
    let gap_to_scene = -extents.into_iter().fold(0.0, f32::min);
    let near = (far / USUAL_DEPTH_RATIO).min(LARGE_WORLD_NEAR).max(far / MAX_DEPTH_RATIO).max(gap_to_scene * 0.99);
    if near >= far {
        return None;
    }

    let focal_length = 1.0 - 2.0 * MARGIN_TEXELS / resolution as f32;
    let projection = perspective(focal_length, near, far);
    let viewport = Viewport::new(0, 0, resolution, resolution);
    let camera = CameraFrustum::new(camera);
    let views = std::array::from_fn(|index| {
        let up = if FACES[index].y == 0.0 { Vec3::unit_y() } else { Vec3::unit_z() };
        let face = View::from_direction(light.position, FACES[index], up, projection, viewport);
        let is_needed = face.sees(scene_bounds) && camera_sees_into(&camera, &face, reaches[index], scene_bounds);
        is_needed.then_some(face)
    });
    let lookup = ShadowLookup::Cube { world_to_light: Mat4::from_translation(-light.position), projection, far };
    Some(FittedMaps { views, lookup })
}

/// Whether the camera's frustum may meet the pyramid that `face` sees, up to the depth `reach`.
fn camera_sees_into(camera: &CameraFrustum<'_>, face: &View, reach: f32, scene_bounds: Aabb) -> bool {
    let scene = scene_bounds.transformed(camera.view.view_matrix());
    let depths = [scene.min().z, scene.max().z].map(|depth| depth.max(camera.near).min(camera.far));
    let [near_corners, far_corners] = depths.map(|depth| camera.corners_at(depth));
    let [a, b, c, d] = CameraFrustum::new(face).corners_at(reach);
    !is_beside(camera.view, &[face.eye(), a, b, c, d]) && !is_beside(face, [near_corners, far_corners].as_flattened())
}

/// Whether all `points` are beyond one side of `view`, or before its near plane.
fn is_beside(view: &View, points: &[Vec3]) -> bool {
    const CLIP_PLANES: [Vector4<f32>; 5] = [
        Vector4::new(1.0, 0.0, 0.0, 1.0),
        Vector4::new(-1.0, 0.0, 0.0, 1.0),
        Vector4::new(0.0, 1.0, 0.0, 1.0),
        Vector4::new(0.0, -1.0, 0.0, 1.0),
        Vector4::new(0.0, 0.0, 1.0, 1.0),
    ];
    let to_clip = view.projection_matrix() * view.view_matrix();
    CLIP_PLANES.iter().any(|plane| points.iter().all(|point| plane.dot(to_clip * point.extend(1.0)) < 0.0))
}
