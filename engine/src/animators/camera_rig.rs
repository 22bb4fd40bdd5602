//! What the camera controls share: headings, frame times, and moving a camera that may have a parent.

use cgmath::{InnerSpace, SquareMatrix};

use crate::base::{Vec3, vec2, vec3};
use crate::nodes::CameraNode;
use crate::scene::SceneNode;

/// After a longer hitch the rest of the time is dropped, so that the camera is not flung away.
pub(super) const MOST_CATCH_UP_MS: u64 = 250;

/// Short of straight up and down, where left and right have no meaning.
const MOST_PITCH: f32 = 89.0;

/// A direction as a compass bearing from +Z towards +X, and an angle above the horizon, in degrees.
#[derive(Clone, Copy)]
pub(super) struct Heading {
    yaw: f32,
    pitch: f32,
}

impl Heading {
    pub(super) fn of(direction: Vec3) -> Self {
        let level = vec2(direction.x, direction.z).magnitude();
        Self { yaw: direction.x.atan2(direction.z).to_degrees(), pitch: direction.y.atan2(level).to_degrees() }
    }

    pub(super) fn turned(self, right_degrees: f32, up_degrees: f32) -> Self {
        Self { yaw: self.yaw + right_degrees, pitch: (self.pitch + up_degrees).clamp(-MOST_PITCH, MOST_PITCH) }
    }

    pub(super) fn level(self) -> Self {
        Self { pitch: 0.0, ..self }
    }

    pub(super) fn forward(self) -> Vec3 {
        let ((sin_yaw, cos_yaw), (sin, cos)) = (self.yaw.to_radians().sin_cos(), self.pitch.to_radians().sin_cos());
        vec3(sin_yaw * cos, sin, cos_yaw * cos)
    }

    pub(super) fn right(self) -> Vec3 {
        self.level().turned(90.0, 0.0).forward()
    }
}

/// The time between an animator's frames.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FrameClock {
    pub(super) last_ms: u64,
}

impl FrameClock {
    pub(super) fn seconds_until(&mut self, time_ms: u64) -> f32 {
        time_ms.saturating_sub(std::mem::replace(&mut self.last_ms, time_ms)).min(MOST_CATCH_UP_MS) as f32 / 1000.0
    }
}

/// `node` as a camera, unless its scene is seen through another: only the active camera is steered.
pub(super) fn steered_camera(node: &SceneNode) -> Option<CameraNode> {
    match node.scene_manager() {
        Some(scene) => scene.active_camera().filter(|active| active == node),
        None => node.downcast(),
    }
}

/// Both points are in the world.
pub(super) fn place(camera: &CameraNode, eye: Vec3, target: Vec3) {
    move_to(camera, eye);
    camera.set_target(target);
}

/// `position` is in the world.
pub(super) fn move_to(node: &SceneNode, position: Vec3) {
    let to_parent = node.parent().and_then(|parent| parent.absolute_transform().invert());
    node.set_position(to_parent.map_or(position, |matrix| (matrix * position.extend(1.0)).truncate()));
}
