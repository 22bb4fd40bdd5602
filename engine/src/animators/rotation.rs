//! Steady turning.

use crate::base::{IntoVec3, Vec3, accept, phase_of, turns_of};
use crate::scene::{ISceneNodeAnimator, PerNode, SceneNode};

/// Angles are whole numbers of these steps, which an `f32` below 2,048 degrees adds without rounding. So the changes
/// of a million frames sum to exactly the change of one long frame.
const STEPS_A_DEGREE: u64 = 1 << 13;
const STEPS_A_TURN: u64 = 360 * STEPS_A_DEGREE;

/// Turns a node at a steady rate, on top of whatever rotation it has. Several add up.
///
/// What it adds to an angle stays from 0 up to 360 degrees, so a quarter turn backwards adds 270.
#[doc(alias = "createRotationAnimator")]
#[derive(Clone, Debug)]
pub struct Rotation {
    phases_per_ms: [u64; 3],
    turns: PerNode<Turn>,
}

#[derive(Debug, Default)]
struct Turn {
    start_ms: u64,
    /// What has been added to the node's angles so far.
    steps: [i32; 3],
}

impl Rotation {
    /// Adds this many degrees a second to each Euler angle. Irrlicht's rate is for 10 ms: multiply it by 100.
    pub fn new(degrees_per_second: impl IntoVec3) -> Self {
        let rates = degrees_per_second.into_vec3();
        accept("Rotation::new", &rates);
        let phases_per_ms = rates.map(|rate| phase_of(f64::from(rate) / 360_000.0)).into();
        Self { phases_per_ms, turns: PerNode::new() }
    }

    pub(crate) fn degrees_per_second(&self) -> Vec3 {
        self.phases_per_ms.map(|phase| (turns_of(phase) * 360_000.0) as f32).into()
    }
}

impl ISceneNodeAnimator for Rotation {
    #[inline(always)]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        // An animator that is called by hand, with no `on_attach`, started at 0.
        let turn = self.turns.get_or_default(node);
        let elapsed_ms = time_ms.saturating_sub(turn.start_ms);
        let mut change = |axis: usize| {
            let steps = steps_in(self.phases_per_ms[axis].wrapping_mul(elapsed_ms));
            (steps - std::mem::replace(&mut turn.steps[axis], steps)) as f32 / STEPS_A_DEGREE as f32
        };
        node.rotate(Vec3::new(change(0), change(1), change(2)));
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        self.turns.insert(node, Turn { start_ms: time_ms, steps: [0; 3] });
    }

    fn on_detach(&mut self, node: &SceneNode) {
        self.turns.remove(node);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

/// To the nearest step, so that a full turn is 0 and never 360.
#[inline]
fn steps_in(phase: u64) -> i32 {
    ((u128::from(phase.wrapping_add(u64::MAX / STEPS_A_TURN / 2)) * u128::from(STEPS_A_TURN)) >> 64) as i32
}
