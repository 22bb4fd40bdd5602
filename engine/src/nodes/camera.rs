//! Adding and setting up cameras.

use crate::base::{IntoVec3, Vec3, accept};
use crate::scene::{Camera, Node, Projection, SceneNode, on_the_scene_too};

/// A handle to a [`Camera`]. Settings that leave nothing to see, such as a far plane before the near one, are no error.
pub type CameraNode = Node<Camera>;

impl SceneNode {
    /// Adds a camera at `position` that looks at `target` in the world, and makes it the active one. Its count is 3: the handle,
    /// its parent and the active-camera slot.
    #[doc(alias = "addCameraSceneNode")]
    pub fn add_camera(&self, position: impl IntoVec3, target: impl IntoVec3) -> CameraNode {
        let camera = self.add_node(Camera::default());
        camera.set_position(position);
        camera.set_target(target);
        self.scene_manager().inspect(|scene| scene.replace_camera(Some(camera.grab())));
        camera
    }
}

on_the_scene_too!(add_camera(position: impl IntoVec3, target: impl IntoVec3) -> CameraNode);

impl CameraNode {
    /// The point of the world that it looks at.
    pub fn target(&self) -> Vec3 {
        self.settings().target
    }

    /// Looks at this point of the world from now on, wherever the camera moves.
    pub fn set_target(&self, target: impl IntoVec3) {
        let target = target.into_vec3();
        if accept("CameraNode::set_target", &target) {
            self.set(|camera| camera.target = target);
        }
    }

    /// The direction of the world that is up in the picture; +Y unless set.
    pub fn up_vector(&self) -> Vec3 {
        self.settings().up
    }

    /// Sets the direction of the world that is up in the picture.
    pub fn set_up_vector(&self, up: impl IntoVec3) {
        let up = up.into_vec3();
        if accept("CameraNode::set_up_vector", &up) {
            self.set(|camera| camera.up = up);
        }
    }

    /// How it flattens the world; in perspective, at 72 degrees, unless set.
    pub fn projection(&self) -> Projection {
        self.settings().projection
    }

    /// Sees in perspective, with this angle from the bottom of the picture to its top.
    #[doc(alias = "setFOV")]
    pub fn set_perspective(&self, fov_degrees: f32) {
        if accept("CameraNode::set_perspective", &fov_degrees) {
            self.set(|camera| camera.projection = Projection::Perspective { fov_degrees });
        }
    }

    /// Sees without perspective, with `height` units of the world from the bottom of the picture to its top.
    pub fn set_orthographic(&self, height: f32) {
        if accept("CameraNode::set_orthographic", &height) {
            self.set(|camera| camera.projection = Projection::Orthographic { height });
        }
    }

    /// The least and the greatest depth that it sees; 1 and 3000 unless set.
    pub fn near_and_far(&self) -> (f32, f32) {
        let Camera { near, far, .. } = self.settings();
        (near, far)
    }

    /// Sets the least and the greatest depth that it sees. The greater `near` is, the less distant surfaces flicker.
    #[doc(alias = "setNearValue", alias = "setFarValue")]
    pub fn set_near_and_far(&self, near: f32, far: f32) {
        if [near, far].iter().all(|depth| accept("CameraNode::set_near_and_far", depth)) {
            self.set(|camera| (camera.near, camera.far) = (near, far));
        }
    }

    /// The view's width over its height, or `None` if that follows the viewport, as it does unless set.
    pub fn aspect_ratio(&self) -> Option<f32> {
        self.settings().aspect
    }

    /// Fixes the view's width over its height, or with `None` lets that follow the viewport.
    pub fn set_aspect_ratio(&self, aspect: impl Into<Option<f32>>) {
        let aspect = aspect.into();
        if aspect.is_none_or(|aspect| accept("CameraNode::set_aspect_ratio", &aspect)) {
            self.set(|camera| camera.aspect = aspect);
        }
    }
}
