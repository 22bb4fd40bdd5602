//! Cascaded shadow maps: splits the camera's frustum by depth, and fits one of a directional light's maps to each slice.
//!
//! A cascade covers a sphere, so its width does not change as the camera turns, and it moves by whole texels. So the
//! edges of shadows stand still.

use cgmath::{InnerSpace, SquareMatrix, Zero};

use super::atlas_layout::Block;
use super::camera_slice::CameraFrustum;
use super::planning::{FittedMaps, ShadowLookup};
use super::single_map::{PADDING, round_up_to_step, view_along};
use crate::base::{Aabb, Mat4, Vec2, Vec3, vec2, vec3};
use crate::graphics::View;
use crate::graphics::shadows::MAX_CASCADES;

/// The practical split scheme mixes logarithmic splits, with this weight, and even ones. Logarithmic splits give every
/// pixel as many texels, but alone they spend most maps on the first steps beyond the near plane.
const LOGARITHMIC_WEIGHT: f32 = 0.75;

/// The share of a cascade's depths, at its far end, in which it blends into the next cascade or fades out.
const BLEND_SHARE: f32 = 0.1;

/// The texels at each side of a map that lie outside its sphere: room for the normal offset, the filter and snapping.
const MARGIN_TEXELS: f32 = 4.0;

/// A depth that nothing reaches, and that can still be doubled.
const UNREACHED_DEPTH: f32 = 1e30;

/// How a shader finds a point in one cascade.
#[derive(Clone, Copy)]
pub(crate) struct Cascade {
    /// With `offset`, maps X and Y of the light's space to the map's clip space.
    pub(crate) scale: f32,
    pub(crate) offset: Vec2,
    /// The depth along the camera's view at which the next cascade, or no shadow, starts to take over.
    pub(crate) blend_start: f32,
    /// The depth at which it has taken over.
    pub(crate) end: f32,
}

/// Fits `block.map_count` cascades of a light that shines along `direction`. `None` if the camera sees no depth that
/// could have a shadow.
pub(super) fn fit(
    direction: Vec3,
    max_distance: Option<f32>,
    block: Block,
    camera: &View,
    scene_bounds: Aabb,
) -> Option<FittedMaps> {
    let camera = CameraFrustum::new(camera);
    let (near, far) = depth_range(&camera, max_distance, scene_bounds)?;
    let view_with = |projection| view_along(direction, Vec3::zero(), projection, block.resolution);
    let world_to_light = view_with(Mat4::identity()).view_matrix();
    let scene = scene_bounds.transformed(world_to_light);
    let scene_width = Some(scene.size().x.max(scene.size().y)).filter(|&width| width > 0.0)?;
    // Every cascade is as deep as the scene, so that casters outside the camera's view still count. The second term
    // gives a flat scene some depth.
    let depth = scene.size().z * PADDING + scene_width / 100.0;
    let depth_to_clip =
        Mat4::from_nonuniform_scale(1.0, 1.0, 2.0 / depth) * Mat4::from_translation(vec3(0.0, 0.0, -scene.center().z));

    let texels = block.resolution as f32;
    let unused = Cascade { scale: 1.0, offset: Vec2::zero(), blend_start: UNREACHED_DEPTH, end: 2.0 * UNREACHED_DEPTH };
    let mut cascades = [unused; MAX_CASCADES as usize];
    let mut views = FittedMaps::NO_VIEWS;
    let split =
        |index: u32| split_depth(near, far, index as f32 / block.map_count as f32, camera.view.is_perspective());
    let mut slice_start = near;
    for index in 0..block.map_count {
        let end = split(index + 1);
        let sphere = camera.sphere_around(slice_start, end);
        let (center, width) = if 2.0 * sphere.radius < scene_width {
            ((world_to_light * sphere.center.extend(1.0)).truncate(), 2.0 * sphere.radius)
        } else {
            (scene.center(), scene_width)
        };
        let width = round_up_to_step(width * texels / (texels - 2.0 * MARGIN_TEXELS));
        let scale = 2.0 / width;
        let offset = vec2(center.x, center.y).map(|coord| -(coord / width * texels).round() * 2.0 / texels);

        let cascade = &mut cascades[index as usize];
        *cascade = Cascade { scale, offset, ..unused };
        // Shadows fade where the light's distance cuts them short, but not at the end of the scene or of the view.
        if index + 1 < block.map_count || max_distance.is_some_and(|distance| distance <= far) {
            cascade.blend_start = end - (end - split(index)) * BLEND_SHARE;
            cascade.end = end;
        }
        let slice_corners = [slice_start, end].into_iter().flat_map(|depth| camera.corners_at(depth));
        if Aabb::around(slice_corners).is_some_and(|slice| slice.intersects(scene_bounds)) {
            let to_map = Mat4::from_translation(offset.extend(0.0)) * Mat4::from_nonuniform_scale(scale, scale, 1.0);
            views[index as usize] = Some(view_with(to_map * depth_to_clip));
        }
        slice_start = cascade.blend_start;
    }
    let lookup = ShadowLookup::Cascades { world_to_light: depth_to_clip * world_to_light, cascades };
    Some(FittedMaps { views, lookup })
}

/// The nearest and the farthest depth that the cascades share out.
fn depth_range(camera: &CameraFrustum<'_>, max_distance: Option<f32>, scene_bounds: Aabb) -> Option<(f32, f32)> {
    let (near, far) = if camera.view.is_perspective() {
        // The distance to the scene's farthest corner, unlike its depth, stays the same as the camera turns.
        let distances = scene_bounds.corners().map(|corner| (corner - camera.view.eye()).magnitude());
        (camera.near, max_distance.unwrap_or_else(|| round_up_to_step(distances.into_iter().fold(0.0, f32::max))))
    } else {
        // An orthographic camera may stand any way back, so its cascades start where the scene does.
        let scene = scene_bounds.transformed(camera.view.view_matrix());
        let thickness = round_up_to_step(scene_bounds.size().magnitude());
        let near = camera.near.max(scene.min().z);
        (near, (near + thickness).min(max_distance.unwrap_or(f32::MAX)))
    };
    let far = far.min(camera.far);
    if near < far { Some((near, far)) } else { None }
}

/// The depth at which `share` of the cascades have ended. An orthographic camera's pixels are all one size, so its
/// splits are even.
fn split_depth(near: f32, far: f32, share: f32, is_perspective: bool) -> f32 {
    let even = near + (far - near) * share;
    if !is_perspective {
        return even;
    }
    let logarithmic = near.powf(1.0 - share) * far.powf(share);
    even + (logarithmic - even) * LOGARITHMIC_WEIGHT
}
