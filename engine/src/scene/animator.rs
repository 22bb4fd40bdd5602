//! The trait that animators implement.

use std::any::{Any, TypeId};

use super::{CloneMap, SceneNode, UpdateStage};
use crate::base::Event;

/// Something that changes a node as time passes.
///
/// Write an animator as a function of the time, not as a sum of steps, and it gives the same pose at any frame rate.
/// It may edit the scene in any way while it runs. An animator that it removes is not called again, and one that it
/// adds first runs in the next frame. One animator may serve many nodes; [`PerNode`](super::PerNode) keeps their state
/// apart.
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

    /// When in a frame the animator runs. Asked once, when the value becomes an [`Animator`](super::Animator). An
    /// animator that wraps another should return [that one's stage](super::Animator::stage).
    fn stage(&self) -> UpdateStage {
        UpdateStage::Main
    }

    /// Called on a clone during [`SceneNode::duplicate`], once all the copies exist. Pass each node that
    /// the animator holds to [`CloneMap::remap`].
    fn remap_nodes(&mut self, map: &CloneMap) {}

    /// Called just before the first `animate_node` on `node`, with the time at which the animator started there.
    fn on_attach(&mut self, node: &SceneNode, time_ms: u64) {}

    /// Called once for each `on_attach`: when the animator has finished or is removed, or the node is destroyed.
    fn on_detach(&mut self, node: &SceneNode) {}

    /// Called after each `animate_node`. On `true` the animator is detached from `node`.
    #[doc(alias = "hasFinished")]
    fn has_finished(&self, node: &SceneNode) -> bool {
        false
    }

    /// Called with each event that nothing earlier has consumed, unless the node is hidden or paused. Animators get
    /// events in tree order. Return `true` to consume the event.
    #[doc(alias = "OnEvent")]
    fn on_event(&mut self, node: &SceneNode, event: &Event) -> bool {
        // An animator that keeps this default is left out of later events, so a mouse move does not call them all.
        node.graph().type_ignoring_events.set(Some(TypeId::of::<Self>()));
        false
    }
}

/// The animator behind `Animator::from_fn`.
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
