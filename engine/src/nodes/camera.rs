//! Adding cameras, and their settings. The kind itself is in `scene`, which needs it to draw.

use cgmath::MetricSpace;

use crate::base::{IntoVec3, Vec3, check_finite};
use crate::scene::{Camera, Node, Projection, SceneNode, forward_to_root};
use crate::video::Hdr;

/// A handle to a [`Camera`]. Settings that leave nothing to see, such as a far plane before the near one, are no error.
pub type CameraNode = Node<Camera>;

impl SceneNode {
    /// Adds a camera at `position` that looks at `target` in world space, and makes it the active camera. Its reference
    /// count is 3: the handle, its parent and the active-camera slot.
    #[doc(alias = "addCameraSceneNode")]
    pub fn add_camera(&self, position: impl IntoVec3, target: impl IntoVec3) -> CameraNode {
        let camera = self.add_node(Camera::default());
        camera.set_position(position);
        camera.set_target(target);
        if let Some(scene) = self.scene_manager() {
            // This fails only for a camera of another device.
            _ = scene.set_active_camera(&camera);
        }
        camera
    }
}

forward_to_root!(add_camera(position: impl IntoVec3, target: impl IntoVec3) -> CameraNode);

impl CameraNode {
    /// The point in world space that the camera looks at.
    pub fn target(&self) -> Vec3 {
        let camera = self.settings();
        if camera.follows_rotation {
            self.absolute_position() + self.node_forward() * camera.target_distance
        } else {
            camera.target
        }
    }

    /// Keeps the camera looking at this point in world space, wherever the camera moves.
    ///
    /// A camera that [follows its rotation](Self::set_follows_rotation) is turned towards the point once instead, as by
    /// [`point_at`](SceneNode::point_at).
    pub fn set_target(&self, target: impl IntoVec3) {
        let target = target.into_vec3();
        if !check_finite("CameraNode::set_target", &target) {
            return;
        }
        if !self.follows_rotation() {
            return self.set(|camera| camera.target = target);
        }
        self.point_at(target);
        let distance = self.absolute_position().distance(target);
        if distance.is_normal() {
            self.set(|camera| camera.target_distance = distance);
        }
    }

    /// Whether the camera looks where its node points; false unless set.
    pub fn follows_rotation(&self) -> bool {
        self.settings().follows_rotation
    }

    /// Makes the camera look along its node's +Z, with the node's +Y up. Whatever turns the node or an ancestor then
    /// turns the view.
    ///
    /// Switching this off fixes the target at the point that the camera was looking at.
    #[doc(alias = "bindTargetAndRotation")]
    pub fn set_follows_rotation(&self, follows_rotation: bool) {
        let target = self.target();
        if follows_rotation == self.follows_rotation() {
            return;
        }
        let distance = self.absolute_position().distance(target);
        self.set(|camera| {
            camera.follows_rotation = follows_rotation;
            if distance.is_normal() {
                camera.target = target;
                camera.target_distance = distance;
            }
        });
    }

    /// The direction in world space that is up on the screen; +Y unless set.
    pub fn up_vector(&self) -> Vec3 {
        let camera = self.settings();
        if camera.follows_rotation { self.node_up() } else { camera.up }
    }

    /// Sets the direction in world space that is up on the screen. It is not used while the camera
    /// [follows its rotation](Self::set_follows_rotation).
    pub fn set_up_vector(&self, up: impl IntoVec3) {
        let up = up.into_vec3();
        if check_finite("CameraNode::set_up_vector", &up) {
            self.set(|camera| camera.up = up);
        }
    }

    /// The camera's projection; perspective at 72 degrees unless set.
    pub fn projection(&self) -> Projection {
        self.settings().projection
    }

    /// Uses a perspective projection with this vertical field of view.
    #[doc(alias = "setFOV")]
    pub fn set_perspective(&self, fov_degrees: f32) {
        if check_finite("CameraNode::set_perspective", &fov_degrees) {
            self.set(|camera| camera.projection = Projection::Perspective { fov_degrees });
        }
    }

    /// Uses an orthographic projection that shows `height` world units from the bottom of the viewport to its top.
    pub fn set_orthographic(&self, height: f32) {
        if check_finite("CameraNode::set_orthographic", &height) {
            self.set(|camera| camera.projection = Projection::Orthographic { height });
        }
    }

    /// The distances of the near and far clip planes; 1 and 3000 unless set.
    pub fn near_and_far(&self) -> (f32, f32) {
        let Camera { near, far, .. } = self.settings();
        (near, far)
    }

    /// Sets the distances of the near and far clip planes. A greater `near` gives less z-fighting on distant surfaces.
    #[doc(alias = "setNearValue", alias = "setFarValue")]
    pub fn set_near_and_far(&self, near: f32, far: f32) {
        if [near, far].iter().all(|depth| check_finite("CameraNode::set_near_and_far", depth)) {
            self.set(|camera| {
                camera.near = near;
                camera.far = far;
            });
        }
    }

    /// The view's width over its height. `None`, the default, follows the viewport.
    pub fn aspect_ratio(&self) -> Option<f32> {
        self.settings().aspect
    }

    /// Fixes the view's width over its height. `None` follows the viewport again.
    pub fn set_aspect_ratio(&self, aspect: impl Into<Option<f32>>) {
        let aspect = aspect.into();
        if aspect.is_none_or(|aspect| check_finite("CameraNode::set_aspect_ratio", &aspect)) {
            self.set(|camera| camera.aspect = aspect);
        }
    }

    /// The camera's settings for high dynamic range; `None` unless set.
    pub fn hdr(&self) -> Option<Hdr> {
        self.settings().hdr
    }

    /// Has the camera draw its whole 3D scene in linear light, and then expose and tone map that. `None` turns this off.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let device = Device::builder().driver(DriverType::Null).build()?;
    /// # let scene = device.scene_manager();
    /// let camera = scene.add_camera([0.0, 2.0, -5.0], [0.0, 0.0, 0.0]);
    /// camera.set_hdr(Hdr::default().with_exposure(2.0).with_bloom(Bloom::default()));
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn set_hdr(&self, hdr: impl Into<Option<Hdr>>) {
        let hdr = hdr.into();
        if hdr.is_none_or(|hdr| check_finite("CameraNode::set_hdr", &hdr)) {
            self.set(|camera| camera.hdr = hdr);
        }
    }
}
