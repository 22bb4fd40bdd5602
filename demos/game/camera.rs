//! A third-person follow camera, written as an animator.

use marshlight::prelude::*;

/// The camera's lowest z. Further south, a wall would hide the knight.
const SOUTHERN_LIMIT: f32 = -19.5;
/// The time constant of the camera's exponential smoothing: in this time it closes about two thirds of the gap.
const LAG_MS: f32 = 220.0;
/// The camera stops moving once it is this close to where it should be.
const SETTLE_DISTANCE: f32 = 0.02;

/// The camera's position and target, as offsets from the focus point that it follows.
#[derive(Clone, Copy)]
pub struct Framing {
    eye: Vec3,
    target: Vec3,
    /// The dead zone: how far the knight may move from the focus point before it follows. A steady camera is easier to
    /// fight in.
    dead_zone: Vec3,
}

impl Framing {
    pub const PLAY: Self =
        Self { eye: vec3(0.0, 7.7, -12.0), target: vec3(0.0, 1.3, 0.0), dead_zone: vec3(2.0, 0.0, 1.4) };
    /// The framings of the two endings put the knight on the left, and leave room for a menu on the right.
    pub const VICTORY: Self = Self::without_dead_zone(vec3(1.6, 3.2, -8.0), vec3(2.0, 1.9, 0.0));
    pub const DEFEAT: Self = Self::without_dead_zone(vec3(0.0, 5.8, -8.0), vec3(2.2, 0.5, 0.0));

    const fn without_dead_zone(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, dead_zone: vec3(0.0, 0.0, 0.0) }
    }
}

#[derive(Clone)]
pub struct Chase {
    pub framing: Framing,
    knight: WeakNode,
    focus: Vec3,
    last_ms: u64,
}

impl Chase {
    pub fn new(knight: &SceneNode) -> Self {
        Self { framing: Framing::PLAY, knight: knight.downgrade(), focus: knight.position(), last_ms: 0 }
    }
}

impl ISceneNodeAnimator for Chase {
    fn on_attach(&mut self, _: &SceneNode, time_ms: u64) {
        self.last_ms = time_ms;
    }

    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(camera) = node.downcast::<Camera>() else { return };
        let Some(knight) = self.knight.upgrade() else { return };
        let elapsed_ms = time_ms.saturating_sub(self.last_ms);
        self.last_ms = time_ms;
        let Framing { eye, target, dead_zone } = self.framing;
        self.focus +=
            (knight.position() - self.focus).zip(dead_zone, |gap, dead_zone| gap - gap.clamp(-dead_zone, dead_zone));

        let blend = 1.0 - (-(elapsed_ms as f32) / LAG_MS).exp();
        let approach =
            |from: Vec3, to: Vec3| if from.distance(to) < SETTLE_DISTANCE { from } else { from.lerp(to, blend) };
        let eye = self.focus + eye;
        camera.set_position(approach(camera.position(), vec3(eye.x, eye.y, eye.z.max(SOUTHERN_LIMIT))));
        camera.set_target(approach(camera.target(), self.focus + target));
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

pub fn add_camera(stage: &SceneNode, eye: Vec3, target: Vec3) -> CameraNode {
    let camera = stage.add_camera(eye, target);
    camera.set_perspective(44.0);
    camera.set_near_and_far(0.5, 100.0);
    camera
}
