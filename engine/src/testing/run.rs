//! The fixture behind [`AnimatorCheck`](super::AnimatorCheck): one animator stepped on one node.

use crate::base::{Event, NON_FINITE_REJECTIONS, Result, Transform};
use crate::scene::{Animator, SceneNode};

/// One animator on one node, stepped with no device.
pub(super) struct Run {
    pub(super) animator: Animator,
    pub(super) node: SceneNode,
    /// How far the clock of this run is ahead of the others in its trial.
    pub(super) lead_ms: u64,
    has_finished: bool,
}

impl Run {
    pub(super) fn new(animator: Animator, node: SceneNode) -> Self {
        Self { animator, node, lead_ms: 0, has_finished: false }
    }

    /// A run on a node that starts with an unusual transform. If the animator wrongly shares state between its nodes,
    /// that transform shows up in the other run.
    pub(super) fn displaced(animator: Animator, node: SceneNode) -> Self {
        node.set_transform(Transform::new([7.0, -3.0, 5.0], [10.0, 20.0, 30.0], [2.0; 3]));
        Self::new(animator, node)
    }

    /// Steps the animator to `time_ms`, unless it has finished.
    #[track_caller]
    pub(super) fn step(&mut self, time_ms: u64) {
        let time_ms = time_ms.saturating_add(self.lead_ms);
        if !self.has_finished {
            let outcome = expect_finite(time_ms, || self.animator.step(&self.node, time_ms));
            self.has_finished = expect_not_running(outcome);
        }
    }

    /// Gives `event` to the animator, unless it has finished. `time_ms` is for the failure message.
    #[track_caller]
    pub(super) fn offer_event(&self, event: &Event, time_ms: u64) {
        if !self.has_finished {
            expect_finite(time_ms, || self.node.without_blends(|| self.animator.call_on_event(&self.node, event)));
        }
    }
}

/// Removes the node from its scene, which would otherwise keep it alive.
impl Drop for Run {
    fn drop(&mut self) {
        if let Some(scene) = self.node.scene_manager()
            && scene.active_camera().is_some_and(|camera| camera == self.node)
        {
            scene.replace_camera(None);
        }
        self.node.remove();
    }
}

/// Runs `call`, and panics if it passed a setter a value that is not finite.
#[track_caller]
fn expect_finite<R>(time_ms: u64, call: impl FnOnce() -> R) -> R {
    let rejections = NON_FINITE_REJECTIONS.get();
    let result = call();
    assert!(NON_FINITE_REJECTIONS.get() == rejections, "at {time_ms} ms a setter was given a value that is not finite");
    result
}

/// Unwraps the result of an animator call, which fails only if that animator is already running.
#[track_caller]
pub(super) fn expect_not_running<T>(result: Result<T>) -> T {
    result.unwrap_or_else(|error| panic!("an animator cannot be checked from inside itself: {error}"))
}
