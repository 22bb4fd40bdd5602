//! The shape of a camera's frustum, and of slices of it between two depths.

use cgmath::InnerSpace;

use crate::base::{Vec2, Vec3, vec2};
use crate::graphics::View;

/// A camera's frustum, as read from its projection matrix. Depths are measured along the camera's view.
pub(super) struct CameraFrustum<'a> {
    pub(super) view: &'a View,
    pub(super) near: f32,
    /// `f32::MAX` if the far plane is so distant that the matrix's rounding has lost it.
    pub(super) far: f32,
    /// Half the width and height of the picture: at depth 1 in perspective, and otherwise at any depth.
    half_size: Vec2,
}

pub(super) struct Sphere {
    pub(super) center: Vec3,
    pub(super) radius: f32,
}

impl<'a> CameraFrustum<'a> {
    pub(super) fn new(view: &'a View) -> Self {
        let projection = view.projection_matrix();
        let (scale, offset) = (projection.z.z, projection.w.z);
        let depth_at =
            |clip_z: f32| if view.is_perspective() { offset / (clip_z - scale) } else { (clip_z - offset) / scale };
        let (near, far) = (depth_at(-1.0), depth_at(1.0));
        let far = if far > near { far.min(f32::MAX) } else { f32::MAX };
        Self { view, near, far, half_size: vec2(projection.x.x.recip(), projection.y.y.recip()) }
    }

    /// The four corners of the picture at `depth`, in world space.
    pub(super) fn corners_at(&self, depth: f32) -> [Vec3; 4] {
        let half_size = self.half_size_at(depth);
        let (right, up) = (self.view.right() * half_size.x, self.view.up() * half_size.y);
        [-right - up, right - up, up - right, right + up].map(|offset| self.point_at(depth) + offset)
    }

    /// The smallest sphere around the slice between two depths. Its radius is the same however the camera is turned.
    pub(super) fn sphere_around(&self, start: f32, end: f32) -> Sphere {
        let middle = (start + end) / 2.0;
        // In perspective, this is the depth that is as far from the near corners as from the far ones.
        let depth =
            if self.view.is_perspective() { (middle * (1.0 + self.half_size.magnitude2())).min(end) } else { middle };
        Sphere { center: self.point_at(depth), radius: self.half_size_at(end).extend(end - depth).magnitude() }
    }

    fn point_at(&self, depth: f32) -> Vec3 {
        self.view.eye() + self.view.forward() * depth
    }

    fn half_size_at(&self, depth: f32) -> Vec2 {
        if self.view.is_perspective() { self.half_size * depth } else { self.half_size }
    }
}
