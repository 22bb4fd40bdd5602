//! When a timer fires, and the target that it belongs to.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::ObjectId;
use crate::scene::{Node, SceneNode, WeakNode};

/// When a timer fires. Times count from the moment at which the timer is scheduled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timing {
    pub(super) interval_ms: u64,
    pub(super) delay_ms: Option<u64>,
    pub(super) times: Option<u64>,
    pub(super) paused: bool,
}

impl Timing {
    /// Fires every `interval_ms`, without end. A long frame fires it several times. An interval of 0 fires once a frame.
    pub fn every(interval_ms: u64) -> Self {
        Self { interval_ms, delay_ms: None, times: None, paused: false }
    }

    /// Fires once, after `delay_ms`.
    #[doc(alias = "scheduleOnce")]
    pub fn once(delay_ms: u64) -> Self {
        Self::every(0).after(delay_ms).times(1)
    }

    /// Makes the first firing come after `delay_ms`, instead of after one interval.
    #[must_use]
    pub fn after(self, delay_ms: u64) -> Self {
        Self { delay_ms: Some(delay_ms), ..self }
    }

    /// Limits the timer to `times` firings in all. cocos2d-x's `repeat` is one less than this.
    #[doc(alias = "repeat")]
    #[must_use]
    pub fn times(self, times: u64) -> Self {
        Self { times: Some(times), ..self }
    }

    /// Pauses the timer's target as the timer is scheduled, until [`Scheduler::resume`](super::Scheduler::resume).
    #[must_use]
    pub fn paused(self) -> Self {
        Self { paused: true, ..self }
    }
}

/// The owner of a schedule: a node, given as `&node`, or any other object that keeps a `Target::new()`.
#[derive(Clone, Debug)]
pub struct Target {
    pub(super) id: TargetId,
    pub(super) node: Option<WeakNode>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum TargetId {
    Node(ObjectId),
    Other(u64),
}

impl Target {
    /// A target that is not a node, and differs from every other. Its schedules last until they are unscheduled.
    pub fn new() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: TargetId::Other(NEXT.fetch_add(1, Ordering::Relaxed)), node: None }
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
        Self { id: TargetId::Node(node.object_id()), node: Some(node.downgrade()) }
    }
}

impl<K> From<&Node<K>> for Target {
    fn from(node: &Node<K>) -> Self {
        Self::from(&**node)
    }
}
