//! What the camera controls share: headings, frame times, and moving a camera that may have a parent.

use cgmath::InnerSpace;

use crate::base::{Vec3, vec2, vec3};
use crate::nodes::CameraNode;
use crate::scene::SceneNode;

/// The longest frame that is simulated. The rest of a longer hitch is dropped, so that the node is not flung away.
pub(super) const MAX_DELTA_MS: u64 = 250;

/// Just short of straight up and down, where the yaw is undefined.
pub(super) const MAX_PITCH_DEGREES: f32 = 89.0;

/// A view direction, as two angles in degrees.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    /// From +Z towards +X.
    yaw: f32,
    /// Above the horizon.
    pitch: f32,
}

impl Heading {
    pub(super) fn of(direction: Vec3) -> Self {
        let horizontal = vec2(direction.x, direction.z).magnitude();
        Self { yaw: direction.x.atan2(direction.z).to_degrees(), pitch: direction.y.atan2(horizontal).to_degrees() }
    }

    pub(super) fn turned(self, right_degrees: f32, up_degrees: f32) -> Self {
        let pitch = (self.pitch + up_degrees).clamp(-MAX_PITCH_DEGREES, MAX_PITCH_DEGREES);
        Self { yaw: self.yaw + right_degrees, pitch }
    }

    pub(super) fn horizontal(self) -> Self {
        Self { pitch: 0.0, ..self }
    }

    pub(super) fn forward(self) -> Vec3 {
        let (sin_yaw, cos_yaw) = self.yaw.to_radians().sin_cos();
        let (sin_pitch, cos_pitch) = self.pitch.to_radians().sin_cos();
        vec3(sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)
    }

    pub(super) fn right(self) -> Vec3 {
        self.horizontal().turned(90.0, 0.0).forward()
    }
}

/// Measures the time between an animator's frames.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct DeltaTimer {
    last_ms: u64,
}

impl DeltaTimer {
    pub(super) fn starting_at(time_ms: u64) -> Self {
        Self { last_ms: time_ms }
    }

    /// The seconds since the previous call, up to [`MAX_DELTA_MS`], and 0 if the clock went back.
    pub(super) fn tick(&mut self, time_ms: u64) -> f32 {
        let delta_ms = time_ms.saturating_sub(self.last_ms).min(MAX_DELTA_MS);
        self.last_ms = time_ms;
        delta_ms as f32 / 1000.0
    }
}

/// `node` as a camera, if controls should steer it: it is its scene's active camera, or it has no scene.
pub(super) fn steered_camera(node: &SceneNode) -> Option<CameraNode> {
    match node.scene_manager() {
        Some(scene) => scene.active_camera().filter(|active| active == node),
        None => node.downcast(),
    }
}

/// Puts `camera` at `eye` and aims it at `target`, both in world space.
pub(super) fn set_view(camera: &CameraNode, eye: Vec3, target: Vec3) {
    camera.set_absolute_position(eye);
    camera.set_target(target);
}
