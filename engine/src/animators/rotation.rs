//! An animator that spins its node.

use crate::base::{IntoVec3, STEPS_PER_DEGREE, Vec3, check_finite, phase_of, steps_in, turns_of};
use crate::scene::{ISceneNodeAnimator, PerNode, SceneNode};

/// Rotates a node at a constant rate, on top of whatever rotation it has. Several of these on one node add up.
///
/// The amount added to an angle stays from 0 up to 360 degrees, so a quarter turn backwards adds 270.
#[doc(alias = "createRotationAnimator")]
#[derive(Clone, Debug)]
pub struct Rotation {
    /// The rate about each axis, as a fixed-point angle: see `base/phase.rs`.
    phases_per_ms: [u64; 3],
    states: PerNode<RotationState>,
}

#[derive(Debug, Default)]
struct RotationState {
    start_ms: u64,
    /// The amount that has been added to each of the node's Euler angles so far.
    steps: [i32; 3],
}

impl Rotation {
    /// Adds this many degrees a second to each Euler angle. Irrlicht's rate is for 10 ms: multiply it by 100.
    pub fn new(degrees_per_second: impl IntoVec3) -> Self {
        let rates = degrees_per_second.into_vec3();
        check_finite("Rotation::new", &rates);
        let phases_per_ms = rates.map(|rate| phase_of(f64::from(rate) / (360.0 * 1000.0))).into();
        Self { phases_per_ms, states: PerNode::new() }
    }

    pub(crate) fn degrees_per_second(&self) -> Vec3 {
        self.phases_per_ms.map(|phase| (turns_of(phase) * (360.0 * 1000.0)) as f32).into()
    }
}

impl ISceneNodeAnimator for Rotation {
    #[inline(always)]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        // An animator that is called by hand, with no `on_attach`, started at 0.
        let state = self.states.get_or_default(node);
        let elapsed_ms = time_ms.saturating_sub(state.start_ms);
        let mut change = |axis: usize| {
            let steps = steps_in(self.phases_per_ms[axis].wrapping_mul(elapsed_ms));
            (steps - std::mem::replace(&mut state.steps[axis], steps)) as f32 / STEPS_PER_DEGREE as f32
        };
        node.rotate(Vec3::new(change(0), change(1), change(2)));
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.states.insert(node, RotationState { start_ms: time_ms, steps: [0; 3] });
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.states.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}
