//! From where, and into which part of the picture, a scene is drawn.

use cgmath::{InnerSpace, Matrix, Matrix3, Vector4};

use crate::base::{Aabb, Frustum, IntoVec3, Mat4, Vec2, Vec3, perpendicular_to, unit, vec2};

/// A rectangle of the picture, in pixels from its top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names explain themselves")]
#[expect(clippy::exhaustive_structs, reason = "it can have no other parts")]
pub struct Viewport {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    /// The rectangle whose top left corner is at `x`, `y`.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    pub(super) fn clipped_to(self, (width, height): (u32, u32)) -> Self {
        let (x, y) = (self.x.min(width), self.y.min(height));
        Self::new(x, y, self.width.min(width - x), self.height.min(height - y))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub(crate) fn aspect(self) -> f32 {
        self.width.max(1) as f32 / self.height.max(1) as f32
    }
}

/// What a camera sees at one moment.
#[doc(alias = "SViewFrustum")]
#[derive(Clone, Debug)]
pub struct View {
    eye: Vec3,
    /// Right, up and forward.
    axes: Matrix3<f32>,
    projection: Mat4,
    pub(super) viewport: Viewport,
    pub(crate) frustum: Frustum,
}

impl View {
    /// A camera at its own target looks along +Z, and one that looks along `up` takes any other way up.
    pub(crate) fn new(eye: Vec3, target: Vec3, up: Vec3, projection: Mat4, viewport: Viewport) -> Self {
        Self::looking(eye, unit(target - eye).unwrap_or(Vec3::unit_z()), up, projection, viewport)
    }

    pub(super) fn looking(eye: Vec3, forward: Vec3, up: Vec3, projection: Mat4, viewport: Viewport) -> Self {
        let across = unit(up).map(|up| up.cross(forward)).filter(|across| across.magnitude2() > 1e-12);
        let right = across.map_or_else(|| perpendicular_to(forward), InnerSpace::normalize);
        let axes = Matrix3::from_cols(right, forward.cross(right), forward);
        Self { eye, axes, projection, viewport, frustum: Frustum::new(projection * view_matrix(axes, eye)) }
    }

    /// The camera's absolute position.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The unit vector that points to the right of the picture.
    pub fn right(&self) -> Vec3 {
        self.axes.x
    }

    /// The unit vector that points to the top of the picture.
    pub fn up(&self) -> Vec3 {
        self.axes.y
    }

    /// The unit vector that points into the picture.
    pub fn forward(&self) -> Vec3 {
        self.axes.z
    }

    /// From the world to the camera's space, where X is right, Y up and Z forward.
    pub fn view_matrix(&self) -> Mat4 {
        view_matrix(self.axes, self.eye)
    }

    /// From the camera's space to OpenGL's clip space.
    pub fn projection_matrix(&self) -> Mat4 {
        self.projection
    }

    /// The part of the picture that it is drawn in.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Whether a box in the world may be in the picture.
    pub fn sees(&self, bounds: Aabb) -> bool {
        self.frustum.sees(bounds)
    }

    /// What it sees, in the space that `to_world` leads from.
    pub(crate) fn frustum_in(&self, to_world: Mat4) -> Frustum {
        Frustum::new(self.projection * self.view_matrix() * to_world)
    }

    /// The pixel at which a point of the world is drawn, in the mouse's coordinates. `None` behind the camera.
    #[doc(alias = "getScreenCoordinatesFrom3DPosition")]
    pub fn to_screen(&self, point: impl IntoVec3) -> Option<Vec2> {
        let seen = self.view_matrix() * point.into_vec3().extend(1.0);
        let (clip, Viewport { x, y, width, height }) = (self.projection * seen, self.viewport);
        let across = vec2(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w) / 2.0;
        (seen.z > 0.0).then(|| vec2(x as f32 + across.x * width as f32, y as f32 + across.y * height as f32))
    }

    /// The point that all lines of sight come from. For an orthographic view it is infinitely far back, with w = 0.
    pub(super) fn viewpoint(&self) -> Vector4<f32> {
        if self.projection.w.w == 0.0 { self.eye.extend(1.0) } else { (-self.forward()).extend(0.0) }
    }

    /// Grows with the distance from the viewer.
    pub(crate) fn remoteness(&self, point: Vec3) -> f32 {
        if self.viewpoint().w == 0.0 { (point - self.eye).dot(self.forward()) } else { (point - self.eye).magnitude2() }
    }
}

fn view_matrix(axes: Matrix3<f32>, eye: Vec3) -> Mat4 {
    Mat4::from(axes.transpose()) * Mat4::from_translation(-eye)
}
