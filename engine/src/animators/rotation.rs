//! Steady turning.

use crate::base::{IntoVec3, Vec3, accept, vec3};
use crate::scene::{ISceneNodeAnimator, PerNode, SceneNode};

/// Angles are whole numbers of these steps, which an `f32` below 2,048 degrees adds without rounding. So the changes
/// of a million frames sum to exactly the change of one long frame.
const STEPS_A_DEGREE: i64 = 1 << 13;

/// Turns a node at a steady rate, on top of whatever rotation it has. Several add up.
///
/// Each angle that it adds starts again from 0 after a full turn.
#[doc(alias = "createRotationAnimator")]
#[derive(Clone, Debug)]
pub struct Rotation {
    degrees_per_second: Vec3,
    progress: PerNode<Progress>,
}

#[derive(Debug)]
struct Progress {
    start_ms: u64,
    added_degrees: Vec3,
}

impl Rotation {
    /// Adds this many degrees a second to each Euler angle. Irrlicht's rate is for 10 ms: multiply it by 100.
    pub fn new(degrees_per_second: impl IntoVec3) -> Self {
        let rate = Some(degrees_per_second.into_vec3()).filter(|rate| accept("Rotation::new", rate));
        Self { degrees_per_second: rate.unwrap_or(vec3(0.0, 0.0, 0.0)), progress: PerNode::new() }
    }
}

impl ISceneNodeAnimator for Rotation {
    #[inline]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(progress) = self.progress.get_mut(node) else { return self.animate_unattached(node, time_ms) };
        let seconds = time_ms.saturating_sub(progress.start_ms) as f64 / 1000.0;
        let degrees = self.degrees_per_second.map(|rate| {
            let steps = f64::from(rate) * (seconds * STEPS_A_DEGREE as f64);
            ((steps + 0.5f64.copysign(steps)) as i64 % (360 * STEPS_A_DEGREE)) as f32 / STEPS_A_DEGREE as f32
        });
        node.set_rotation(node.rotation() + (degrees - std::mem::replace(&mut progress.added_degrees, degrees)));
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.progress.insert(node, Progress { start_ms: time_ms, added_degrees: vec3(0.0, 0.0, 0.0) });
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.progress.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

impl Rotation {
    /// An animator that is called by hand, with no `on_attach`, started at 0.
    #[cold]
    fn animate_unattached(&mut self, node: &SceneNode, time_ms: u64) {
        self.on_attach(node, 0);
        self.animate_node(node, time_ms);
    }
}
