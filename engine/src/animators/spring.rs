//! An animator that hangs its node on a damped spring.

use cgmath::Zero;

use super::TrackingTarget;
use super::damping::{Oscillator, PointMass};
use super::tracking::{Tracker, TrackingHistory, offset_builders, tracking_animator_methods};
use crate::base::{IntoVec3, Vec3, check_finite};
use crate::collision::{to_f32, to_f64};
use crate::scene::{CloneMap, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage};

/// A slower spring would not move visibly, and one of 0 Hz has no solution of the same form.
const MIN_HERTZ: f32 = 0.001;

/// Pulls a node towards a point or another node with a damped spring, which may overshoot.
///
/// The node starts at rest where it is. From then on the spring alone decides the node's position, in world space,
/// whatever the node's parent does. If the target is lost, the node settles where the target was last seen. The
/// animator runs in [`UpdateStage::AfterPose`] and never finishes.
#[doc(alias = "SmoothDamp")]
#[derive(Clone, Debug)]
pub struct Spring {
    pub(crate) tracker: Tracker,
    pub(crate) oscillator: Oscillator,
    states: PerNode<SpringState>,
}

#[derive(Debug)]
struct SpringState {
    history: TrackingHistory,
    mass: PointMass,
}

impl Spring {
    /// A spring of 2 Hz with a damping ratio of 0.5, towards a point in world space or a node.
    pub fn new(target: impl Into<TrackingTarget>) -> Self {
        let oscillator = Oscillator { hertz: 2.0, damping_ratio: 0.5 };
        Self { tracker: Tracker::new(target.into()), oscillator, states: PerNode::new() }
    }

    /// Sets how many times a second the spring would swing with no damping. A higher frequency is a stiffer spring.
    #[doc(alias = "stiffness")]
    #[must_use]
    pub fn with_frequency(mut self, hertz: f32) -> Self {
        if check_finite("Spring::with_frequency", &hertz) {
            self.oscillator.hertz = hertz.max(MIN_HERTZ).into();
        }
        self
    }

    /// Sets how soon the swings die down. At 0 they never do. At 1 the node arrives as fast as it can without
    /// overshooting, and above 1 it creeps.
    #[must_use]
    pub fn with_damping_ratio(mut self, ratio: f32) -> Self {
        if check_finite("Spring::with_damping_ratio", &ratio) {
            self.oscillator.damping_ratio = ratio.max(0.0).into();
        }
        self
    }

    offset_builders!("Spring");

    /// Pulls towards `target` instead. The nodes keep their velocities.
    pub fn set_target(&mut self, target: impl Into<TrackingTarget>) {
        self.tracker.set_target(target.into());
    }

    /// The velocity of `node` in world units a second. It is zero before the node's first frame.
    pub fn velocity(&self, node: &SceneNode) -> Vec3 {
        self.states.get(node).map_or(Vec3::zero(), |state| to_f32(state.mass.velocity))
    }

    /// Kicks `node` by adding to its velocity. This does nothing before the node's first frame.
    #[doc(alias = "impulse")]
    pub fn add_velocity(&mut self, node: &SceneNode, units_per_second: impl IntoVec3) {
        let velocity = units_per_second.into_vec3();
        if check_finite("Spring::add_velocity", &velocity)
            && let Some(state) = self.states.get_mut(node)
        {
            state.mass.velocity += to_f64(velocity);
        }
    }

    /// Puts `node` at rest at `position` in world space.
    pub fn teleport(&mut self, node: &SceneNode, position: impl IntoVec3) {
        let position = position.into_vec3();
        if check_finite("Spring::teleport", &position) {
            node.set_absolute_position(position);
            if let Some(state) = self.states.get_mut(node) {
                state.mass = PointMass::at_rest(to_f64(position));
                state.history.forget_movement();
            }
        }
    }
}

impl ISceneNodeAnimator for Spring {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(state) = self.states.get_mut(node) else { return };
        let seconds = state.history.tick(time_ms);
        if let Some(goal) = self.tracker.sample(node, &mut state.history) {
            state.mass = self.oscillator.advance(state.mass, goal, seconds);
            node.set_absolute_position(to_f32(state.mass.position));
        }
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let mass = PointMass::at_rest(to_f64(node.absolute_position()));
        self.states.insert(node, SpringState { history: TrackingHistory::starting_at(time_ms), mass });
    }

    tracking_animator_methods!();
}
