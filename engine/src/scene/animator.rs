//! The trait that animators implement.

use std::any::{Any, TypeId};

use super::SceneNode;
use crate::base::Event;

/// Something that changes a node as time passes.
///
/// Write it as a function of the time, not as a sum of steps, and it gives the same pose at any frame rate. It may
/// edit the scene in any way while it runs: what it removes is not called again, and what it adds first runs in the
/// next frame. One animator may serve many nodes; [`PerNode`](super::PerNode) keeps their state apart.
///
/// ```
/// # use marshlight::prelude::*;
/// #[derive(Clone)]
/// struct Bob;
///
/// impl ISceneNodeAnimator for Bob {
///     fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
///         // Reduce first: past 4.7 hours an f32 no longer holds every millisecond.
///         let turns = (time_ms % 2000) as f32 / 2000.0;
///         node.set_position([0.0, (turns * std::f32::consts::TAU).sin(), 0.0]);
///     }
///
///     fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
///         Box::new(self.clone())
///     }
/// }
///
/// let node = SceneNode::new();
/// Animator::new(Bob).step(&node, 500)?;
/// assert_eq!(node.position().y, 1.0);
/// # Ok::<(), marshlight::Error>(())
/// ```
#[expect(unused_variables, reason = "the names are for implementers")]
pub trait ISceneNodeAnimator: Any {
    /// Poses `node` for `time_ms`: the timer's absolute time in this frame, less any time spent paused or removed.
    ///
    /// Called once a frame for each node that holds the animator, unless that node is hidden, paused or outside the
    /// scene. The time may stand still, jump, or be earlier than the start.
    #[doc(alias = "animateNode")]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64);

    /// An independent copy, for [`SceneNode::duplicate`]. Usually `Box::new(self.clone())`.
    #[doc(alias = "createClone")]
    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator>;

    /// Called just before the first `animate_node` on `node`, with the time at which the animator started there.
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {}

    /// Called once for each `on_attach`: when the animator has finished or is removed, or the node is destroyed.
    fn on_detach(&mut self, node: &SceneNode) {}

    /// Asked after each `animate_node`. On `true` the animator is detached from `node`.
    #[doc(alias = "hasFinished")]
    fn has_finished(&self, node: &SceneNode) -> bool {
        false
    }

    /// Is offered the events that the receiver did not consume, in tree order, unless its node is hidden or paused.
    /// Returns `true` to consume one.
    #[doc(alias = "OnEvent")]
    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        // So that a mouse move does not cost a call of every animator in the scene.
        node.graph().deaf_type.set(Some(TypeId::of::<Self>()));
        false
    }
}

#[derive(Clone)]
pub(super) struct FromFn<F>(pub(super) F);

impl<F: FnMut(&SceneNode, u64) + Clone + 'static> ISceneNodeAnimator for FromFn<F> {
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        (self.0)(node, time_ms);
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}
