//! A node's animators: adding, removing and pausing.

use super::graph::Attachment;
use super::{Animator, SceneNode};

impl SceneNode {
    /// Adds an animator, given as a value or as an `&Animator`, which the node grabs.
    ///
    /// It starts at the timer's present time or, on a node outside the scene, when the node enters it. It runs after
    /// the node's earlier animators. Adding one that the node already has does nothing.
    #[doc(alias = "runAction")]
    pub fn add_animator(&self, animator: impl Into<Animator>) {
        let animator = animator.into();
        self.with_store(|store, slot| store.attach(slot, &animator));
    }

    /// Detaches and drops `animator`, and says whether the node had it.
    pub fn remove_animator(&self, animator: &Animator) -> bool {
        let attachment = self.with_store(|store, slot| store.detach(slot, animator));
        attachment.map(|attachment| self.release(attachment)).is_some()
    }

    /// Detaches and drops all its animators.
    #[doc(alias = "stopAllActions")]
    pub fn remove_animators(&self) {
        let attachments = self.with_store(|store, slot| store.detach_all(slot));
        attachments.iter().for_each(|attachment| attachment.animator.prefetch_entry());
        attachments.into_iter().for_each(|attachment| self.release(attachment));
    }

    /// Detaches and drops all its animators that have this tag.
    #[doc(alias = "stopActionByTag", alias = "stopAllActionsByTag")]
    pub fn remove_animators_by_tag(&self, tag: i32) {
        self.animators()
            .iter()
            .filter(|animator| animator.tag() == Some(tag))
            .for_each(|animator| _ = self.remove_animator(animator));
    }

    /// The first of its animators that has this tag.
    #[doc(alias = "getActionByTag")]
    pub fn animator_by_tag(&self, tag: i32) -> Option<Animator> {
        self.animators().into_iter().find(|animator| animator.tag() == Some(tag))
    }

    /// Whether it is in the scene, and whether it holds an animator that is in the middle of a call. An animator that
    /// compares this with what it was can tell that it has been stopped.
    pub(crate) fn footing(&self) -> (bool, bool) {
        self.with_store(|store, slot| {
            (
                store.is_in_scene(slot),
                store.attachments(slot).iter().any(|held| held.is_running() && held.animator.is_running()),
            )
        })
    }

    /// Its animators, in the order in which they run.
    pub fn animators(&self) -> Vec<Animator> {
        self.with_store(|store, slot| store.attachments(slot).iter().map(|held| held.animator.grab()).collect())
    }

    /// Its own switch, whatever its ancestors' are.
    pub fn is_paused(&self) -> bool {
        self.with_store(|store, slot| store.is_paused(slot))
    }

    /// Stops time for the animators of this node and its descendants, which are still drawn. When they go on, the
    /// time that they are given is the timer's less the pause, so nothing jumps.
    pub fn set_paused(&self, paused: bool) {
        self.with_store(|store, slot| store.set_paused(slot, paused));
    }

    fn release(&self, attachment: Attachment) {
        if attachment.is_running() {
            self.run_callbacks(|| attachment.animator.notify_detached(self));
        }
    }

    /// Runs user code with the device's events held back until it has returned.
    pub(super) fn run_callbacks<R>(&self, callbacks: impl FnOnce() -> R) -> R {
        match self.graph().services() {
            Some(services) => services.run_callbacks(callbacks),
            None => callbacks(),
        }
    }
}
