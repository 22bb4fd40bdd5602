//! A camera's settings, and the view that follows from them.

use super::{ISceneNode, Node};
use crate::base::{Mat4, Vec3, vec3};
use crate::video::{View, Viewport};

/// How a camera flattens the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Projection {
    /// Far things look smaller.
    #[non_exhaustive]
    Perspective {
        /// The angle from the bottom of the picture to its top. Irrlicht's default is 72.
        fov_degrees: f32,
    },
    /// Things look as large at any distance.
    #[non_exhaustive]
    Orthographic {
        /// How many units of the world fit from the bottom of the picture to its top.
        height: f32,
    },
}

/// The node kind that a scene is seen through. Its settings are on [`CameraNode`](crate::nodes::CameraNode).
///
/// The eye is the node's absolute position. The target and the up vector are in the world's space, and as in
/// Irrlicht the node's rotation does not steer the view.
#[doc(alias = "ICameraSceneNode")]
#[derive(Clone, Debug)]
pub struct Camera {
    pub(crate) target: Vec3,
    pub(crate) up: Vec3,
    pub(crate) projection: Projection,
    pub(crate) near: f32,
    pub(crate) far: f32,
    pub(crate) aspect: Option<f32>,
}

impl Default for Camera {
    fn default() -> Self {
        let (target, projection) = (vec3(0.0, 0.0, 100.0), Projection::Perspective { fov_degrees: 72.0 });
        Self { target, up: Vec3::unit_y(), projection, near: 1.0, far: 3000.0, aspect: None }
    }
}

impl ISceneNode for Camera {
    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

impl Camera {
    /// Left-handed, unlike cgmath's, and finite whatever the settings, where cgmath's panics.
    fn projection_matrix(&self, viewport: Viewport) -> Mat4 {
        const LEAST: f32 = 1e-6;
        let aspect = self.aspect.unwrap_or(viewport.aspect()).max(LEAST);
        let depth_from = |near: f32| (self.far - near).max(near.abs() * 1e-4).max(LEAST);
        let mut matrix = Mat4::from_scale(1.0);
        match self.projection {
            Projection::Perspective { fov_degrees } => {
                let near = self.near.max(LEAST);
                let stretch = 2.0 * near / depth_from(near);
                matrix.y.y = (fov_degrees.clamp(0.001, 179.9) / 2.0).to_radians().tan().recip();
                (matrix.z.z, matrix.z.w, matrix.w.z, matrix.w.w) = (1.0 + stretch, 1.0, -near * (2.0 + stretch), 0.0);
            }
            Projection::Orthographic { height } => {
                matrix.y.y = 2.0 / height.max(LEAST);
                matrix.z.z = 2.0 / depth_from(self.near);
                matrix.w.z = -1.0 - self.near * matrix.z.z;
            }
        }
        matrix.x.x = matrix.y.y / aspect;
        matrix
    }
}

impl Node<Camera> {
    /// What it sees now, in its driver's viewport.
    #[doc(alias = "getViewFrustum")]
    pub fn view(&self) -> View {
        let viewport = self.viewport();
        let camera = self.settings();
        View::new(self.absolute_position(), camera.target, camera.up, camera.projection_matrix(viewport), viewport)
    }

    pub(crate) fn settings(&self) -> Camera {
        self.get_or(Camera::default(), Camera::clone)
    }
}
