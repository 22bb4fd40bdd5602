//! What the animators that track a point or a node share: the target, and its path during a frame.
//!
//! A target is held weakly. Once it is lost, the goal stays where the target was last seen.

use cgmath::Zero;

use super::damping::GoalPath;
use crate::base::{Finite, IntoVec3, Vec3, check_finite};
use crate::collision::{DVec3, to_f64};
use crate::scene::{CloneMap, Node, SceneNode, WeakNode};

/// What a [`Spring`](super::Spring), a [`Follow`](super::Follow), a [`LookAt`](super::LookAt) or a
/// [`FollowCamera`](super::FollowCamera) tracks. Pass those a point or a reference to a node, and it is converted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum TrackingTarget {
    /// A point in world space.
    Point(Vec3),
    /// The origin of a node. The target counts as lost while the node is destroyed or removed from the scene.
    Node(WeakNode),
}

impl From<Vec3> for TrackingTarget {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<[f32; 3]> for TrackingTarget {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point.into_vec3())
    }
}

impl From<[f32; 2]> for TrackingTarget {
    fn from(point: [f32; 2]) -> Self {
        Self::Point(point.into_vec3())
    }
}

impl From<&SceneNode> for TrackingTarget {
    fn from(node: &SceneNode) -> Self {
        Self::Node(node.downgrade())
    }
}

impl<K> From<&Node<K>> for TrackingTarget {
    fn from(node: &Node<K>) -> Self {
        Self::Node(SceneNode::downgrade(node))
    }
}

/// A target and the offsets from it, which together give the goal.
#[derive(Clone, Debug)]
pub(crate) struct Tracker {
    /// `None` if the only target given was a point that is not finite.
    pub(crate) target: Option<TrackingTarget>,
    /// Counts the changes of target, so that the leap from one target to the next is not taken for a movement.
    target_version: u64,
    /// In world space.
    pub(crate) offset: Vec3,
    /// In the target node's space.
    pub(crate) local_offset: Vec3,
}

/// What a [`Tracker`] saw in the previous frame of one animated node.
#[derive(Debug, Default)]
pub(super) struct TrackingHistory {
    time_ms: u64,
    goal: Option<DVec3>,
    /// The version of the target that gave `goal`. `None` if the target was lost in that frame.
    target_version: Option<u64>,
}

impl TrackingHistory {
    pub(super) fn starting_at(time_ms: u64) -> Self {
        Self { time_ms, goal: None, target_version: None }
    }

    /// Makes the next frame take the goal as standing still, wherever it is found.
    pub(super) fn forget_movement(&mut self) {
        self.target_version = None;
    }

    /// The seconds since the previous call, and 0 if the clock went back.
    pub(super) fn tick(&mut self, time_ms: u64) -> f64 {
        let previous_ms = std::mem::replace(&mut self.time_ms, time_ms);
        time_ms.saturating_sub(previous_ms) as f64 / 1000.0
    }
}

impl Tracker {
    pub(super) fn new(target: TrackingTarget) -> Self {
        let mut tracker = Self { target: None, target_version: 0, offset: Vec3::zero(), local_offset: Vec3::zero() };
        tracker.set_target(target);
        tracker
    }

    pub(super) fn set_target(&mut self, target: TrackingTarget) {
        if let TrackingTarget::Point(point) = &target
            && !check_finite("TrackingTarget::Point", point)
        {
            return;
        }
        self.target = Some(target);
        self.target_version += 1;
    }

    /// The target, if it is a node and is not lost to `follower`.
    pub(super) fn target_node(&self, follower: &SceneNode) -> Option<SceneNode> {
        let Some(TrackingTarget::Node(target)) = &self.target else { return None };
        target.upgrade().filter(|target| target.is_in_scene() || !follower.is_in_scene())
    }

    fn goal(&self, follower: &SceneNode) -> Option<DVec3> {
        let origin = match self.target.as_ref()? {
            TrackingTarget::Point(point) => point + self.local_offset,
            TrackingTarget::Node(_) => {
                (self.target_node(follower)?.absolute_transform() * self.local_offset.extend(1.0)).truncate()
            }
        };
        Some(origin + self.offset).filter(Finite::is_all_finite).map(to_f64)
    }

    /// Whether the latest goal in `history` came from the present target.
    pub(super) fn gave_last_goal(&self, history: &TrackingHistory) -> bool {
        history.target_version == Some(self.target_version)
    }

    /// The goal's path in world space since the previous call. `None` until the target has been seen once.
    pub(super) fn sample(&self, follower: &SceneNode, history: &mut TrackingHistory) -> Option<GoalPath> {
        let Some(to) = self.goal(follower) else {
            history.target_version = None;
            return history.goal.map(|last_seen| GoalPath { from: last_seen, to: last_seen });
        };
        let from = match history.goal {
            Some(previous) if self.gave_last_goal(history) => previous,
            _ => to,
        };
        history.goal = Some(to);
        history.target_version = Some(self.target_version);
        Some(GoalPath { from, to })
    }

    pub(super) fn remap_nodes(&mut self, map: &CloneMap) {
        if let Some(TrackingTarget::Node(target)) = &mut self.target {
            map.remap(target);
        }
    }
}

/// Stores `value` in `setting` if it is finite, and otherwise warns in the name of `setter`.
pub(super) fn set_if_finite<T: Finite + Clone>(setter: &str, setting: &mut T, value: T) {
    if check_finite(setter, &value) {
        *setting = value;
    }
}

/// Implements `with_offset` and `with_local_offset` for the animator `$name`, which has a field `tracker: Tracker` and
/// moves its node to the goal.
macro_rules! offset_builders {
    ($name:literal) => {
        /// Sets the offset in world space from the target to the point where the node comes to rest.
        #[must_use]
        pub fn with_offset(mut self, offset: impl $crate::base::IntoVec3) -> Self {
            let setter = concat!($name, "::with_offset");
            $crate::animators::tracking::set_if_finite(setter, &mut self.tracker.offset, offset.into_vec3());
            self
        }

        /// Sets an offset in the target node's space, which turns and scales with that node. The two offsets add up.
        #[must_use]
        pub fn with_local_offset(mut self, offset: impl $crate::base::IntoVec3) -> Self {
            let setter = concat!($name, "::with_local_offset");
            $crate::animators::tracking::set_if_finite(setter, &mut self.tracker.local_offset, offset.into_vec3());
            self
        }
    };
}
pub(super) use offset_builders;

/// Implements `stage`, `on_detach`, `create_clone` and `remap_nodes` for an animator that has the fields
/// `tracker: Tracker` and `states: PerNode<_>`.
macro_rules! tracking_animator_methods {
    () => {
        fn stage(&self) -> UpdateStage {
            UpdateStage::AfterPose
        }

        fn on_detach(&mut self, node: &SceneNode) {
            self.states.remove(node);
        }

        fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
            Box::new(self.clone())
        }

        fn remap_nodes(&mut self, map: &CloneMap) {
            self.tracker.remap_nodes(map);
        }
    };
}
pub(super) use tracking_animator_methods;
