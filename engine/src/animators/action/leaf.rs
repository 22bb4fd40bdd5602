//! The trait behind every leaf action. The built-in actions see no more of a [`Moment`] than a user's do.

use std::any::Any;

use super::Action;
use super::time::ActionTime;
use crate::scene::{CloneMap, SceneNode};

/// One kind of action. Wrap yours in [`Action::new`], and it composes with the built-in ones.
#[doc(alias = "ActionInterval")]
#[expect(unused_variables, reason = "the names are for implementers")]
pub trait IAction: Any {
    /// How long the action takes. The duration must not change. It may be 0, or infinite.
    fn duration_ms(&self) -> f64;

    /// Called when playback reaches the action, and again for each iteration of a repeat. Read start values here.
    #[doc(alias = "startWithTarget")]
    fn start(&mut self, node: &SceneNode) {}

    /// Poses the node. The last call of a run has a progress of exactly 1. If the clock is set back, progress falls.
    fn update(&mut self, moment: &Moment<'_>);

    /// Called when the action has ended or is stopped.
    fn stop(&mut self, node: &SceneNode) {}

    /// How many callbacks or events one run of the action fires, if that can be many. After a jump of the clock, a
    /// repeat divides the number of iterations that it catches up on in one frame by this.
    fn events_per_run(&self) -> u32 {
        1
    }

    /// The action that undoes this one, if there is one.
    fn reversed(&self) -> Option<Action> {
        None
    }

    /// An independent copy. Usually `Box::new(self.clone())`.
    fn create_clone(&self) -> Box<dyn IAction>;

    /// Called on a clone during [`SceneNode::duplicate`], once all the copies exist. Pass each node that the action
    /// holds to [`CloneMap::remap`].
    fn remap_nodes(&mut self, map: &CloneMap) {}
}

/// The node and the time for which [`IAction::update`] is called.
#[derive(Clone, Copy, Debug)]
pub struct Moment<'a> {
    node: &'a SceneNode,
    time: ActionTime,
}

impl<'a> Moment<'a> {
    pub(super) fn new(node: &'a SceneNode, time: ActionTime) -> Self {
        Self { node, time }
    }

    /// The node to pose.
    pub fn node(&self) -> &SceneNode {
        self.node
    }

    /// From 0 at the action's start to 1 at its end. Some eases leave that range.
    pub fn progress(&self) -> f32 {
        self.time.progress as f32
    }

    /// The time since the action's start.
    pub fn elapsed_ms(&self) -> f64 {
        self.time.elapsed_ms
    }

    /// Whether this time is being played again, because the clock was set back. Side effects should not recur.
    pub fn is_replay(&self) -> bool {
        self.time.is_replay
    }

    /// Whether the clock has been set back to before the action began, so that the action should undo its change.
    ///
    /// The progress is then 0, even for an action that takes no time and otherwise always has a progress of 1.
    pub fn is_before_start(&self) -> bool {
        self.time.is_before_start
    }
}

/// Implements `create_clone` for an action that derives `Clone`.
macro_rules! cloned_action {
    () => {
        fn create_clone(&self) -> Box<dyn IAction> {
            Box::new(self.clone())
        }
    };
}
pub(crate) use cloned_action;
