//! A camera's settings, and the view that follows from them.

use super::{ISceneNode, Node};
use crate::base::{Mat4, Vec3, try_normalize, vec3};
use crate::video::{Hdr, View, Viewport};

/// How a camera projects the world onto the screen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    #[non_exhaustive]
    Perspective {
        /// The vertical field of view, in degrees. Irrlicht's default is 72.
        fov_degrees: f32,
    },
    /// Things look as large at any distance.
    #[non_exhaustive]
    Orthographic {
        /// How many world units fit from the bottom of the viewport to its top.
        height: f32,
    },
}

/// The node kind that a scene is seen through. Its settings are on [`CameraNode`](crate::nodes::CameraNode).
///
/// The eye is the node's absolute position. The target and the up vector are in the world's space, and as in
/// Irrlicht the node's rotation does not steer the view, unless
/// [`set_follows_rotation`](crate::nodes::CameraNode::set_follows_rotation) is on.
#[doc(alias = "ICameraSceneNode")]
#[derive(Clone, Debug)]
pub struct Camera {
    pub(crate) target: Vec3,
    pub(crate) up: Vec3,
    /// Whether the view is along the node's +Z with its +Y up. `target` and `up` are then unused.
    pub(crate) follows_rotation: bool,
    /// How far ahead the target is while `follows_rotation` is on. Orbit controls circle that point.
    pub(crate) target_distance: f32,
    pub(crate) projection: Projection,
    pub(crate) near: f32,
    pub(crate) far: f32,
    pub(crate) aspect: Option<f32>,
    pub(crate) hdr: Option<Hdr>,
}

impl Default for Camera {
    fn default() -> Self {
        let target = vec3(0.0, 0.0, 100.0);
        let projection = Projection::Perspective { fov_degrees: 72.0 };
        Self {
            target,
            up: Vec3::unit_y(),
            follows_rotation: false,
            target_distance: target.z,
            projection,
            near: 1.0,
            far: 3000.0,
            aspect: None,
            hdr: None,
        }
    }
}

impl ISceneNode for Camera {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl Camera {
    /// The projection matrix. Unlike cgmath's it is left-handed, and is finite for any settings, where cgmath's would
    /// panic.
    fn projection_matrix(&self, viewport: Viewport) -> Mat4 {
        const EPSILON: f32 = 1e-6;
        let aspect = self.aspect.unwrap_or(viewport.aspect()).max(EPSILON);
        // The far plane is kept beyond the near one by more than the rounding error.
        let depth_range_from = |near: f32| (self.far - near).max(near.abs() * 1e-4).max(EPSILON);
        let mut matrix = Mat4::from_scale(1.0);
        match self.projection {
            Projection::Perspective { fov_degrees } => {
                let near = self.near.max(EPSILON);
                let near_term = 2.0 * near / depth_range_from(near);
                matrix.y.y = (fov_degrees.clamp(0.001, 179.9) / 2.0).to_radians().tan().recip();
                matrix.z.z = 1.0 + near_term;
                matrix.z.w = 1.0;
                matrix.w.z = -near * (2.0 + near_term);
                matrix.w.w = 0.0;
            }
            Projection::Orthographic { height } => {
                matrix.y.y = 2.0 / height.max(EPSILON);
                matrix.z.z = 2.0 / depth_range_from(self.near);
                matrix.w.z = -1.0 - self.near * matrix.z.z;
            }
        }
        matrix.x.x = matrix.y.y / aspect;
        matrix
    }
}

impl Node<Camera> {
    /// A snapshot of what the camera sees now, in its driver's viewport.
    #[doc(alias = "getViewFrustum")]
    pub fn view(&self) -> View {
        let viewport = self.viewport();
        let camera = self.settings();
        let projection = camera.projection_matrix(viewport);
        if camera.follows_rotation {
            View::from_direction(self.absolute_position(), self.node_forward(), self.node_up(), projection, viewport)
        } else {
            View::new(self.absolute_position(), camera.target, camera.up, projection, viewport)
        }
    }

    /// The node's +Z as a unit vector in world space.
    pub(crate) fn node_forward(&self) -> Vec3 {
        try_normalize(self.absolute_transform().z.truncate()).unwrap_or(Vec3::unit_z())
    }

    /// The node's +Y as a unit vector in world space.
    pub(crate) fn node_up(&self) -> Vec3 {
        try_normalize(self.absolute_transform().y.truncate()).unwrap_or(Vec3::unit_y())
    }

    pub(crate) fn settings(&self) -> Camera {
        self.get_or(Camera::default(), Camera::clone)
    }
}
