//! A node's comings and goings, its own time, and its end.

use super::SceneNode;

/// What a [lifecycle listener](super::Listener::lifecycle) hears of its node. Parents hear before their children.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lifecycle {
    /// It has come into the running scene, or its scene's transition has begun.
    Enter,
    /// Any transition has ended.
    #[doc(alias = "onEnterTransitionDidFinish")]
    Entered,
    /// It is about to go, or the transition away has begun.
    #[doc(alias = "onExitTransitionDidStart")]
    Leaving,
    /// It has been removed, or its scene has been replaced or covered.
    Exit,
    /// Its animators and schedules have been ended, by [`SceneNode::cleanup`].
    Cleanup,
}

/// How far a node has come. The director marks the top nodes of its scenes, and the rest follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    Out,
    Entering,
    In,
    Leaving,
}

impl Presence {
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
    /// Ends the animators and schedules of this node and its descendants. `remove` alone keeps them, so that the node
    /// can be added again.
    #[doc(alias = "removeFromParentAndCleanup")]
    pub fn cleanup(&self) {
        let scene = self.scene_manager();
        for node in self.subtree() {
            node.remove_animators();
            scene.iter().for_each(|scene| scene.scheduler.unschedule_target(&node));
        }
        scene.inspect(|scene| scene.dispatcher.notify_subtree(scene, self, true));
    }

    /// The timer's time less all the time for which this node has been paused. For kinds that simulate as they draw.
    pub fn own_time_ms(&self) -> u64 {
        self.with_store(|store, slot| store.own_time_ms(slot))
    }

    /// Whether it or an ancestor is paused.
    pub(crate) fn is_frozen(&self) -> bool {
        self.with_store(|store, slot| store.is_frozen(slot))
    }

    pub(crate) fn set_presence(&self, presence: Presence) {
        self.edit_planar(|planar| planar.presence = presence);
    }

    pub(super) fn presence(&self) -> Presence {
        self.with_store(|store, slot| {
            let mark =
                store.tree.lineage(slot).map(|above| store.planar(above).presence).find(|&mark| mark != Presence::In);
            if store.is_in_scene(slot) { mark.unwrap_or(Presence::In) } else { Presence::Out }
        })
    }

    /// Tells the lifecycle listeners in this subtree of any change.
    #[inline]
    pub(crate) fn announce_presence(&self) {
        if self.with_store(|store, _| store.has_farewells())
            && let Some(scene) = self.scene_manager()
        {
            scene.dispatcher.notify_subtree(&scene, self, false);
        }
    }

    /// Has `farewell` called as the node is destroyed. It must not own the node.
    pub(crate) fn on_destroy(&self, farewell: impl FnOnce() + 'static) {
        self.with_store(|store, slot| store.add_farewell(slot, Box::new(farewell)));
    }

    /// Differs from every other node's, alive or not.
    pub(crate) fn serial(&self) -> u32 {
        self.0.ticket().serial()
    }
}
