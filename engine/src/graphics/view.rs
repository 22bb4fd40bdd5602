//! Views and viewports: from where a scene is seen, and which part of the framebuffer it is drawn into.

use cgmath::{InnerSpace, Matrix, Matrix3, Vector4};

use crate::base::{Aabb, Frustum, IntoVec3, Mat4, Vec2, Vec3, perpendicular_to, try_normalize, vec2};

/// A rectangle of the framebuffer, in pixels from its top left corner.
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

    pub(crate) fn clipped_to(self, (width, height): (u32, u32)) -> Self {
        let x = self.x.min(width);
        let y = self.y.min(height);
        Self::new(x, y, self.width.min(width - x), self.height.min(height - y))
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub(crate) fn aspect(self) -> f32 {
        self.width.max(1) as f32 / self.height.max(1) as f32
    }
}

/// A snapshot of a camera, or of a light that draws a shadow map: its position, axes, projection and viewport.
#[doc(alias = "SViewFrustum")]
#[derive(Clone, Debug)]
pub struct View {
    eye: Vec3,
    /// The columns are right, up and forward.
    axes: Matrix3<f32>,
    projection: Mat4,
    pub(crate) viewport: Viewport,
    pub(crate) frustum: Frustum,
}

impl View {
    /// A view from `eye` towards `target`. If the two are equal, it looks along +Z.
    pub(crate) fn new(eye: Vec3, target: Vec3, up: Vec3, projection: Mat4, viewport: Viewport) -> Self {
        Self::from_direction(eye, try_normalize(target - eye).unwrap_or(Vec3::unit_z()), up, projection, viewport)
    }

    /// A view along the unit vector `forward`. If `up` is parallel to that, any perpendicular serves as up.
    pub(crate) fn from_direction(eye: Vec3, forward: Vec3, up: Vec3, projection: Mat4, viewport: Viewport) -> Self {
        let across = try_normalize(up).map(|up| up.cross(forward)).filter(|across| across.magnitude2() > 1e-12);
        let right = across.map_or_else(|| perpendicular_to(forward), InnerSpace::normalize);
        let axes = Matrix3::from_cols(right, forward.cross(right), forward);
        Self { eye, axes, projection, viewport, frustum: Frustum::new(projection * view_matrix(axes, eye)) }
    }

    /// The camera's absolute position.
    pub fn eye(&self) -> Vec3 {
        self.eye
    }

    /// The unit vector, in world space, that points to the right of the screen.
    pub fn right(&self) -> Vec3 {
        self.axes.x
    }

    /// The unit vector, in world space, that points to the top of the screen.
    pub fn up(&self) -> Vec3 {
        self.axes.y
    }

    /// The unit vector, in world space, that points into the screen.
    pub fn forward(&self) -> Vec3 {
        self.axes.z
    }

    /// The matrix from world space to view space, where X is right, Y up and Z forward.
    pub fn view_matrix(&self) -> Mat4 {
        view_matrix(self.axes, self.eye)
    }

    /// The matrix from view space to OpenGL's clip space.
    pub fn projection_matrix(&self) -> Mat4 {
        self.projection
    }

    /// The part of the framebuffer that the view is drawn into.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Whether a box in world space may intersect the view frustum.
    pub fn sees(&self, bounds: Aabb) -> bool {
        self.frustum.intersects(bounds)
    }

    /// A test like [`sees`](Self::sees) for boxes in a local space, which `to_world` maps to world space. The frustum
    /// is transformed once, so this is cheaper and tighter than transforming each box. Use it to cull the parts of a
    /// node.
    pub fn sees_in_space(&self, to_world: Mat4) -> impl Fn(Aabb) -> bool + use<> {
        let frustum = Frustum::new(self.projection * self.view_matrix() * to_world);
        move |bounds| frustum.intersects(bounds)
    }

    /// The pixel at which a point in world space is drawn, in the mouse's coordinates. `None` behind the camera.
    #[doc(alias = "getScreenCoordinatesFrom3DPosition")]
    pub fn to_screen(&self, point: impl IntoVec3) -> Option<Vec2> {
        let in_view = self.view_matrix() * point.into_vec3().extend(1.0);
        let clip = self.projection * in_view;
        let fraction = vec2(1.0 + clip.x / clip.w, 1.0 - clip.y / clip.w) / 2.0;
        let Viewport { x, y, width, height } = self.viewport;
        let pixel = vec2(x as f32 + fraction.x * width as f32, y as f32 + fraction.y * height as f32);
        if in_view.z > 0.0 { Some(pixel) } else { None }
    }

    /// The homogeneous point that all view rays come from. For an orthographic view it is infinitely far back, with w =
    /// 0.
    pub(crate) fn viewpoint(&self) -> Vector4<f32> {
        if self.is_perspective() { self.eye.extend(1.0) } else { (-self.forward()).extend(0.0) }
    }

    /// A key for sorting that grows with the distance from the viewer. For a perspective view it is the squared
    /// distance.
    pub(crate) fn sort_depth(&self, point: Vec3) -> f32 {
        if self.is_perspective() { (point - self.eye).magnitude2() } else { (point - self.eye).dot(self.forward()) }
    }

    /// The least [`sort_depth`](Self::sort_depth) of any point in `bounds`.
    pub(crate) fn nearest_sort_depth(&self, bounds: Aabb) -> f32 {
        let viewer = if self.is_perspective() { self.eye } else { self.forward() * -f32::MAX };
        self.sort_depth(viewer.zip(bounds.min(), f32::max).zip(bounds.max(), f32::min))
    }

    pub(crate) fn is_perspective(&self) -> bool {
        self.projection.w.w == 0.0
    }
}

fn view_matrix(axes: Matrix3<f32>, eye: Vec3) -> Mat4 {
    Mat4::from(axes.transpose()) * Mat4::from_translation(-eye)
}
