//! Removal after a while.

use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Removes a node, with its descendants, once more than a given time has passed. It is not drawn in that frame.
#[doc(alias = "createDeleteAnimator")]
#[derive(Clone, Debug)]
pub struct Deletion {
    pub(crate) delay_ms: u64,
    stopwatches: Stopwatches,
}

impl Deletion {
    /// Lets the node stay for `delay_ms`.
    pub fn new(delay_ms: u64) -> Self {
        Self { delay_ms, stopwatches: Stopwatches::default() }
    }
}

impl ISceneNodeAnimator for Deletion {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        if self.stopwatches.advance(node, time_ms) > self.delay_ms {
            node.remove();
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.stopwatches.elapsed_ms(node) > self.delay_ms
    }

    timed_animator_methods!();
}
