//! An animator that keeps its node at an offset from another.

use super::TrackingTarget;
use super::damping::Damping;
use super::tracking::{Tracker, TrackingHistory, offset_builders, tracking_animator_methods};
use crate::collision::{DVec3, to_f32, to_f64};
use crate::scene::{CloneMap, ISceneNodeAnimator, PerNode, SceneNode, UpdateStage};

/// Keeps a node at an offset from a target, rigidly or with damping. Unlike a child, the node keeps its own rotation
/// and scale.
///
/// The animator alone decides the node's position, in world space, whatever the node's parent does. If the target is
/// lost, the node settles where the target was last seen. The animator runs in [`UpdateStage::AfterPose`] and never
/// finishes.
#[derive(Clone, Debug)]
pub struct Follow {
    pub(crate) tracker: Tracker,
    pub(crate) damping: Damping,
    states: PerNode<FollowState>,
}

#[derive(Debug)]
struct FollowState {
    history: TrackingHistory,
    /// In world space. `None` makes the node leap to its goal in the next frame.
    position: Option<DVec3>,
}

impl Follow {
    /// Follows a node, or a point in world space, with no offset and no damping.
    pub fn new(target: impl Into<TrackingTarget>) -> Self {
        Self { tracker: Tracker::new(target.into()), damping: Damping::NONE, states: PerNode::new() }
    }

    offset_builders!("Follow");

    /// Makes the node lag: it covers half of the remaining distance in each `half_life_ms`, and never overshoots.
    #[must_use]
    pub fn with_damping(self, half_life_ms: u64) -> Self {
        Self { damping: Damping { half_life_ms }, ..self }
    }

    /// Follows `target` instead. With damping, the nodes glide over to it.
    pub fn set_target(&mut self, target: impl Into<TrackingTarget>) {
        self.tracker.set_target(target.into());
    }

    /// Makes `node` skip the damping in its next frame. Call this after teleporting the target.
    pub fn snap(&mut self, node: &SceneNode) {
        if let Some(state) = self.states.get_mut(node) {
            state.position = None;
        }
    }
}

impl ISceneNodeAnimator for Follow {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let Some(state) = self.states.get_mut(node) else { return };
        let seconds = state.history.tick(time_ms);
        let Some(goal) = self.tracker.sample(node, &mut state.history) else { return };
        let position = state.position.map_or(goal.to, |position| self.damping.advance_point(position, goal, seconds));
        state.position = Some(position);
        node.set_absolute_position(to_f32(position));
    }

    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {
        let position = Some(to_f64(node.absolute_position()));
        self.states.insert(node, FollowState { history: TrackingHistory::starting_at(time_ms), position });
    }

    tracking_animator_methods!();
}
