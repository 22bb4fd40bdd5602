//! A node's lifecycle: entering and leaving the running scene, its local time, cleanup and destruction.

use super::SceneNode;
use crate::base::{DeferredPanic, ObjectId};

/// What a [lifecycle listener](super::Listener::lifecycle) hears about its node. Parents are notified
/// before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lifecycle {
    /// The node has come into the running scene, or its scene's transition has begun.
    Enter,
    /// Any transition has ended.
    #[doc(alias = "onEnterTransitionDidFinish")]
    Entered,
    /// The node is about to leave, or the transition away from its scene has begun.
    #[doc(alias = "onExitTransitionDidStart")]
    Leaving,
    /// The node has been removed, or its scene has been replaced or covered.
    Exit,
    /// The node's animators and schedules have been removed, by [`SceneNode::cleanup`].
    Cleanup,
}

/// Whether a node is in the running scene, or in a transition into or out of it. The director sets this on the top node
/// of each of its scenes, and descendants inherit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Out,
    Entering,
    In,
    Leaving,
}

impl Presence {
    /// The stages that listeners are notified of when the presence changes from `self` to `next`.
    pub(super) fn stages_to(self, next: Self) -> &'static [Lifecycle] {
        use Lifecycle::{Enter, Entered, Exit, Leaving};
        match (self, next) {
            (Self::Out, Self::In) => &[Enter, Entered],
            (Self::Out, Self::Entering | Self::Leaving) => &[Enter],
            (Self::Entering | Self::Leaving, Self::In) => &[Entered],
            (Self::In | Self::Entering, Self::Leaving) => &[Leaving],
            (Self::In | Self::Entering, Self::Out) => &[Leaving, Exit],
            (Self::Leaving, Self::Out) => &[Exit],
            _ => &[],
        }
    }
}

impl SceneNode {
    /// Removes the animators and schedules of this node and its descendants. `remove` alone keeps them, so that the
    /// node can be added again.
    #[doc(alias = "removeFromParentAndCleanup")]
    pub fn cleanup(&self) {
        let scene = self.scene_manager();
        let mut panic = DeferredPanic::default();
        for node in self.subtree() {
            panic.catch(|| node.remove_animators());
            if let Some(scene) = &scene {
                panic.catch(|| scene.scheduler.unschedule_target(&node));
            }
        }
        if let Some(scene) = &scene {
            panic.catch(|| scene.dispatcher.notify_subtree(scene, self, true));
        }
        panic.resume();
    }

    /// The timer's time less all the time for which this node has been paused. A kind that moves by itself should
    /// follow this clock.
    pub fn own_time_ms(&self) -> u64 {
        self.with_store(|store, slot| store.local_time_ms(slot))
    }

    pub(crate) fn set_presence(&self, presence: Presence) {
        self.edit_node_2d(|node_2d| node_2d.presence = presence);
    }

    /// The presence of the nearest ancestor, or of the node itself, that is not simply `In`.
    pub(super) fn presence(&self) -> Presence {
        self.with_store(|store, slot| {
            if !store.is_in_scene(slot) {
                return Presence::Out;
            }
            let mut marks = store.tree.self_and_ancestors(slot).map(|ancestor| store.node_2d(ancestor).presence);
            marks.find(|&mark| mark != Presence::In).unwrap_or(Presence::In)
        })
    }

    /// Notifies the lifecycle listeners in this subtree of any change in their nodes' presence.
    #[inline]
    pub(crate) fn notify_lifecycle(&self) {
        // A node with a listener has a destroy callback, so a scene without any can skip the search.
        if self.with_store(|store, _| store.ever_had_destroy_callbacks())
            && let Some(scene) = self.scene_manager()
        {
            scene.dispatcher.notify_subtree(&scene, self, false);
        }
    }

    /// Registers `callback` to be called as the node is destroyed. The callback must not own the node.
    pub(crate) fn on_destroy(&self, callback: impl FnOnce() + 'static) {
        self.with_store(|store, slot| store.add_destroy_callback(slot, Box::new(callback)));
    }

    /// An id that differs from that of every other node, alive or destroyed.
    #[inline]
    pub(crate) fn object_id(&self) -> ObjectId {
        self.0.registry_entry().id()
    }
}
