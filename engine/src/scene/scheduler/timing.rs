//! When a timer fires, and on whose behalf.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::scene::{Node, SceneNode, WeakNode};

/// When a timer fires. It counts from the moment at which it is scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub(super) interval_ms: u64,
    pub(super) delay_ms: Option<u64>,
    pub(super) times: Option<u64>,
    pub(super) paused: bool,
}

impl Timing {
    /// Every `interval_ms`, for ever. A long frame fires it several times; an interval of 0 fires it once a frame.
    pub fn every(interval_ms: u64) -> Self {
        Self { interval_ms, delay_ms: None, times: None, paused: false }
    }

    /// Once, after `delay_ms`.
    #[doc(alias = "scheduleOnce")]
    pub fn once(delay_ms: u64) -> Self {
        Self::every(0).after(delay_ms).times(1)
    }

    /// With its first firing after `delay_ms`, instead of after one interval.
    #[must_use]
    pub fn after(self, delay_ms: u64) -> Self {
        Self { delay_ms: Some(delay_ms), ..self }
    }

    /// Firing this many times in all. cocos2d-x's `repeat` is one less.
    #[doc(alias = "repeat")]
    #[must_use]
    pub fn times(self, times: u64) -> Self {
        Self { times: Some(times), ..self }
    }

    /// With its target paused, until [`Scheduler::resume`](super::Scheduler::resume).
    #[must_use]
    pub fn paused(self) -> Self {
        Self { paused: true, ..self }
    }
}

/// Whose a schedule is: a node's, given as `&node`, or anything else's that keeps a `Target::new()`.
#[derive(Clone, Debug)]
pub struct Target {
    pub(super) id: u64,
    pub(super) node: Option<WeakNode>,
}

impl Target {
    /// A target that is no node, and differs from every other. Its schedules last until they are unscheduled.
    pub fn new() -> Self {
        // Above the serials of all nodes.
        static NEXT: AtomicU64 = AtomicU64::new(1 << 32);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), node: None }
    }
}

impl Default for Target {
    fn default() -> Self {
        Self::new()
    }
}

impl From<&Target> for Target {
    fn from(target: &Target) -> Self {
        target.clone()
    }
}

impl From<&SceneNode> for Target {
    fn from(node: &SceneNode) -> Self {
        Self { id: node.serial().into(), node: Some(node.downgrade()) }
    }
}

impl<K> From<&Node<K>> for Target {
    fn from(node: &Node<K>) -> Self {
        Self::from(&**node)
    }
}
