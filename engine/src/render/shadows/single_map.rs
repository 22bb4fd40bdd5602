//! Fits the one shadow map of a spot light to the scene, and that of a directional light to the camera's frustum too.

use cgmath::{SquareMatrix, Zero};

use crate::base::{Aabb, Mat4, Vec3, perpendicular_to, vec3};
use crate::graphics::lighting::WorldLight;
use crate::graphics::{View, Viewport};

/// A spot's shadow covers a half angle in this range of degrees. A perspective projection degenerates towards 90.
const MIN_CONE_DEGREES: f32 = 1.0;
const MAX_CONE_DEGREES: f32 = 80.0;

/// The greatest ratio of a spot's far plane to its near plane, which bounds the loss of depth precision.
const MAX_DEPTH_RATIO: f32 = 2000.0;

/// Pads a directional light's volume, so that nothing lies exactly on its sides.
pub(super) const PADDING: f32 = 1.02;

/// The width of a directional light's volume is a power of this, so that it seldom changes as the camera moves.
const WIDTH_STEP: f32 = 1.25;

/// The view of a spot light's map. `None` if the scene is behind the light.
pub(super) fn spot_view(light: &WorldLight, resolution: u32, scene_bounds: Aabb) -> Option<View> {
    let view_with = |projection| view_along(light.direction, light.position, projection, resolution);
    let scene = scene_bounds.transformed(view_with(Mat4::identity()).view_matrix());
    Some(view_with(spot_projection(scene, light.data.outer_cone)?))
}

/// The view of the one map of a light that shines along `direction`. `None` if the camera could see no shadow.
pub(super) fn directional_view(
    direction: Vec3,
    max_distance: Option<f32>,
    resolution: u32,
    camera: &View,
    scene_bounds: Aabb,
) -> Option<View> {
    let view_with = |projection| view_along(direction, Vec3::zero(), projection, resolution);
    let to_light = view_with(Mat4::identity()).view_matrix();
    let receivers = frustum_slice_bounds(camera, max_distance, scene_bounds, to_light)?;
    Some(view_with(directional_projection(scene_bounds.transformed(to_light), receivers, resolution)?))
}

/// The view of a map of a light that shines along `direction`.
pub(super) fn view_along(direction: Vec3, eye: Vec3, projection: Mat4, resolution: u32) -> View {
    let viewport = Viewport::new(0, 0, resolution, resolution);
    View::from_direction(eye, direction, perpendicular_to(direction), projection, viewport)
}

/// The least power of `WIDTH_STEP` that is not less than `length`.
pub(super) fn round_up_to_step(length: f32) -> f32 {
    WIDTH_STEP.powf(length.log(WIDTH_STEP).ceil())
}

/// A perspective projection of the cone, with its near and far planes fitted to `scene`, which is in the light's space.
fn spot_projection(scene: Aabb, cone_degrees: f32) -> Option<Mat4> {
    // Both planes stand off from the scene by 1%, so that they clip nothing.
    let far = Some(scene.max().z * 1.01).filter(|&far| far > 0.0)?;
    let near = (scene.min().z * 0.99).max(far / MAX_DEPTH_RATIO);
    let focal_length = cone_degrees.clamp(MIN_CONE_DEGREES, MAX_CONE_DEGREES).to_radians().tan().recip();
    Some(perspective(focal_length, near, far))
}

/// A square perspective projection.
pub(super) fn perspective(focal_length: f32, near: f32, far: f32) -> Mat4 {
    let depth_scale = (far + near) / (far - near);
    let depth_offset = -2.0 * far * near / (far - near);
    Mat4::from([
        [focal_length, 0.0, 0.0, 0.0],
        [0.0, focal_length, 0.0, 0.0],
        [0.0, 0.0, depth_scale, 1.0],
        [0.0, 0.0, depth_offset, 0.0],
    ])
}

/// An orthographic projection that is as wide as the overlap of `scene` and `receivers`, and as deep as `scene`, so that
/// casters outside the camera's view still count. Both boxes are in the light's space.
fn directional_projection(scene: Aabb, receivers: Aabb, resolution: u32) -> Option<Mat4> {
    let min = scene.min().zip(receivers.min(), f32::max);
    let max = scene.max().zip(receivers.max(), f32::min);
    let width = Some((max.x - min.x).max(max.y - min.y) * PADDING).filter(|&width| width > 0.0)?;
    // A width in steps, and a centre snapped to whole texels, keep shadow edges from shimmering as the camera moves.
    let width = round_up_to_step(width);
    let texels = resolution as f32;
    let center = ((min + max) / 2.0).map(|coord| (coord / width * texels).round() * width / texels);
    // The second term gives a flat scene some depth.
    let depth = scene.size().z * PADDING + width / 100.0;
    let scale = Mat4::from_nonuniform_scale(2.0 / width, 2.0 / width, 2.0 / depth);
    Some(scale * Mat4::from_translation(-vec3(center.x, center.y, scene.center().z)))
}

/// The box, in the light's space, around the slice of the camera's frustum that spans the depths of `scene_bounds`, up to
/// `max_distance`.
fn frustum_slice_bounds(
    camera: &View,
    max_distance: Option<f32>,
    scene_bounds: Aabb,
    world_to_light: Mat4,
) -> Option<Aabb> {
    let clip_to_view = camera.projection_matrix().invert()?;
    let view_to_light = world_to_light * camera.view_matrix().invert()?;
    let unproject = |clip: Vec3| {
        let point = clip_to_view * clip.extend(1.0);
        point.truncate() / point.w
    };
    let scene = scene_bounds.transformed(camera.view_matrix());
    let depths = [scene.min().z, scene.max().z.min(max_distance.unwrap_or(f32::MAX))];

    // A very distant far plane is lost in the matrix's rounding. So the frustum's four edges are found from the near
    // plane and the middle of clip space, and a far plane that comes out wrong counts as infinite.
    let far = unproject(Vec3::unit_z()).z;
    let far = if far > unproject(-Vec3::unit_z()).z { far } else { f32::MAX };
    let corners = Aabb::new([-1.0; 3], [1.0, 1.0, 0.0]).corners().map(unproject);
    let slice_corners = (0..4).flat_map(|edge| {
        let start = corners[edge];
        let direction = corners[edge + 4] - start;
        depths.map(|depth| start + direction * ((depth.min(far) - start.z) / direction.z).max(0.0))
    });
    Aabb::around(slice_corners.map(|corner| (view_to_light * corner.extend(1.0)).truncate()))
}
