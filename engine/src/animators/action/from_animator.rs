//! The leaf that plays any animator as an action.
//!
//! An action can be rewound after it was stopped, but an animator forgets its node in `on_detach`. So a leaf that is
//! rewound attaches its animator again, and first brings it back to where it was.

use super::{Action, IAction, Moment};
use crate::animators::combinators::{clone_or_share, depth_around};
use crate::base::{Event, Transform, try_finally};
use crate::scene::{Animator, CloneMap, SceneNode, UpdateStage, WeakNode};

impl Action {
    /// Any animator as an action that lasts `duration_ms`.
    ///
    /// The animator's clock starts at 0. It gets one `on_attach(node, 0)`, times from 0 to the duration, and one
    /// `on_detach`. That happens again for each iteration of a repeat, and if the action is rewound after its end. An
    /// animator that finishes early is detached then, unless the action is playing backwards.
    ///
    /// Each node that runs the action gets its own clone of the animator, which receives events while it plays. The
    /// whole action runs in the latest stage of the animators in it.
    ///
    /// Combinators nest up to 32 deep. One more warns, and gives an action that only waits.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// let spin = Action::from_animator(Rotation::new([0.0, 90.0, 0.0]), 1500);
    /// SceneNode::new().add_animator(spin.eased(Ease::InOut(Curve::Sine)).then(Action::fade_out(300)));
    /// ```
    pub fn from_animator(animator: impl Into<Animator>, duration_ms: u64) -> Self {
        let animator = animator.into();
        match depth_around(&animator) {
            Some(depth) => Self::new(AnimatorLeaf::new(animator, depth, duration_ms)),
            None => Self::delay(duration_ms),
        }
    }

    /// How many combinators are nested in this action.
    pub(in crate::animators) fn combinator_depth(&self) -> u32 {
        self.tree.animator_leaves().map(|leaf| leaf.depth).max().unwrap_or(0)
    }
}

pub(super) struct AnimatorLeaf {
    animator: Animator,
    /// How many combinators are nested here, including this one.
    depth: u32,
    duration_ms: u64,
    /// The node to which the animator is attached.
    node: Option<WeakNode>,
    start_transform: Transform,
    /// The time of the latest `animate_node`, or `None` at the start.
    last_time_ms: Option<u64>,
    /// Whether the animator had finished at `last_time_ms`.
    has_finished: bool,
}

impl AnimatorLeaf {
    fn new(animator: Animator, depth: u32, duration_ms: u64) -> Self {
        let start_transform = Transform::IDENTITY;
        Self { animator, depth, duration_ms, node: None, start_transform, last_time_ms: None, has_finished: false }
    }

    pub(super) fn stage(&self) -> UpdateStage {
        self.animator.stage()
    }

    /// Returns whether the animator is playing and consumes `event`.
    pub(super) fn offer_event(&self, event: &Event) -> bool {
        let Some(node) = self.node.as_ref().and_then(WeakNode::upgrade) else { return false };
        !self.has_finished && self.animator.call_on_event(&node, event)
    }

    fn attach(&mut self, node: &SceneNode) {
        self.node = Some(node.downgrade());
        self.has_finished = false;
        _ = self.animator.with_dyn(|animator| animator.on_attach(node, 0));
    }

    fn animate(&mut self, node: &SceneNode, time_ms: u64) {
        self.last_time_ms = Some(time_ms);
        let has_finished = self.animator.with_dyn(|animator| {
            animator.animate_node(node, time_ms);
            animator.has_finished(node)
        });
        self.has_finished = has_finished.unwrap_or(false);
    }

    /// Replays the animator from its start to where it was stopped, and leaves the node's transform as it is.
    fn attach_again(&mut self, node: &SceneNode) {
        let transform = node.transform();
        let replay = |leaf: &mut Self| {
            if leaf.last_time_ms.is_some() {
                node.set_transform(leaf.start_transform);
            }
            leaf.attach(node);
            if let Some(time_ms) = leaf.last_time_ms {
                leaf.animate(node, time_ms);
            }
        };
        try_finally(self, replay, |_| node.set_transform(transform));
    }
}

impl IAction for AnimatorLeaf {
    fn duration_ms(&self) -> f64 {
        self.duration_ms as f64
    }

    fn start(&mut self, node: &SceneNode) {
        self.stop(node);
        self.start_transform = node.transform();
        self.last_time_ms = None;
        self.attach(node);
    }

    fn update(&mut self, moment: &Moment<'_>) {
        let node = moment.node();
        // An ease may overshoot either end. The cast turns a negative time into 0.
        let time_ms = (moment.elapsed_ms().round() as u64).min(self.duration_ms);
        if self.node.is_none() {
            let is_still_before_start = moment.is_before_start() && self.last_time_ms.is_none();
            let is_still_finished = self.has_finished && self.last_time_ms.is_some_and(|last_ms| time_ms >= last_ms);
            if is_still_before_start || is_still_finished {
                return;
            }
            self.attach_again(node);
        }
        self.animate(node, time_ms);
        let has_finished_early = self.has_finished && time_ms < self.duration_ms && !moment.is_replay();
        if moment.is_before_start() || has_finished_early {
            // The player's own probe would come too late, when the animator has been detached.
            node.find_overridden_axes(|| self.animate(node, time_ms));
            // No `stop` follows for a part that has been rewound to before its start.
            if moment.is_before_start() {
                self.last_time_ms = None;
            }
            self.stop(node);
        }
    }

    fn stop(&mut self, node: &SceneNode) {
        if self.node.take().is_some() {
            self.animator.call_on_detach(node);
        }
    }

    fn create_clone(&self) -> Box<dyn IAction> {
        Box::new(Self::new(clone_or_share(&self.animator), self.depth, self.duration_ms))
    }

    fn remap_nodes(&mut self, map: &CloneMap) {
        _ = self.animator.remap_nodes(map);
    }
}
