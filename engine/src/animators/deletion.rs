//! An animator that removes its node after a delay.

use super::elapsed::{ElapsedTimes, timed_animator_methods};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Removes a node, with its descendants, once more than a given time has passed. The node is not drawn in the frame
/// in which that happens.
#[doc(alias = "createDeleteAnimator")]
#[derive(Clone, Debug)]
pub struct Deletion {
    pub(crate) delay_ms: u64,
    elapsed: ElapsedTimes,
}

impl Deletion {
    /// Removes the node after `delay_ms`.
    pub fn new(delay_ms: u64) -> Self {
        Self { delay_ms, elapsed: ElapsedTimes::default() }
    }
}

impl ISceneNodeAnimator for Deletion {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        if self.elapsed.advance(node, time_ms) > self.delay_ms {
            node.remove();
        }
    }

    fn has_finished(&self, node: &SceneNode) -> bool {
        self.elapsed.get_ms(node) > self.delay_ms
    }

    timed_animator_methods!();
}
