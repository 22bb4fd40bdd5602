//! An animator that has a camera follow the knight.

use marshlight::prelude::*;

/// The camera stays on this side of the wall that would hide the knight.
const SOUTHERN_LIMIT: f32 = -19.5;
/// In this time the camera makes up two thirds of the way that it is behind.
const LAG_MS: f32 = 220.0;

/// Where the camera is and what it looks at, from the point that it follows.
#[derive(Clone, Copy)]
pub struct Framing {
    eye: Vec3,
    target: Vec3,
    /// How far the knight may go from that point before it is dragged along. A still picture is easier to fight in.
    slack: Vec3,
}

impl Framing {
    pub const PLAY: Self = Self { eye: vec3(0.0, 7.7, -12.0), target: vec3(0.0, 1.3, 0.0), slack: vec3(2.0, 0.0, 1.4) };
    /// The endings have the knight on the left, and room for a menu on the right.
    pub const VICTORY: Self = Self::rigid(vec3(1.6, 3.2, -8.0), vec3(2.0, 1.9, 0.0));
    pub const DEFEAT: Self = Self::rigid(vec3(0.0, 5.8, -8.0), vec3(2.2, 0.5, 0.0));

    const fn rigid(eye: Vec3, target: Vec3) -> Self {
        Self { eye, target, slack: vec3(0.0, 0.0, 0.0) }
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
        let (Some(camera), Some(knight)) = (node.downcast::<Camera>(), self.knight.upgrade()) else { return };
        let elapsed_ms = time_ms.saturating_sub(std::mem::replace(&mut self.last_ms, time_ms));
        let Framing { eye, target, slack } = self.framing;
        self.focus += (knight.position() - self.focus).zip(slack, |gap, slack| gap - gap.clamp(-slack, slack));

        let share = 1.0 - (-(elapsed_ms as f32) / LAG_MS).exp();
        let approach = |from: Vec3, to: Vec3| if from.distance(to) < 0.02 { from } else { from.lerp(to, share) };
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
