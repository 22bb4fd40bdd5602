//! A node's animators: adding, removing and pausing.

use super::graph::{Attachment, Visibility};
use super::{Animator, SceneNode};
use crate::base::for_each_despite_panics;

/// Whether a node's animators can go on running, as [`SceneNode::run_state`] reports it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RunState {
    /// Whether the node is in the scene.
    pub in_scene: bool,
    /// Whether the node holds an animator that is in the middle of a callback. Inside an animator of that node, this
    /// turns false when the animator is removed, and stays false even if it is added again.
    pub attached: bool,
}

impl RunState {
    /// Whether the node has left the scene, or has lost the running animator, since the state was `earlier`.
    pub fn has_stopped_since(self, earlier: Self) -> bool {
        let left_scene = earlier.in_scene && !self.in_scene;
        let was_detached = earlier.attached && !self.attached;
        left_scene || was_detached
    }
}

impl SceneNode {
    /// Adds an animator, given as a value or as an `&Animator`, which the node grabs.
    ///
    /// The animator starts at the timer's present time or, on a node outside the scene, when the node enters it.
    /// It runs after the node's earlier animators of the same [stage](super::UpdateStage).
    /// Adding an animator that the node already has does nothing.
    #[doc(alias = "runAction")]
    pub fn add_animator(&self, animator: impl Into<Animator>) {
        let animator = animator.into();
        self.with_store(|store, slot| store.attach(slot, &animator));
    }

    /// Detaches and drops `animator`, and returns whether the node had it.
    pub fn remove_animator(&self, animator: &Animator) -> bool {
        let attachment = self.with_store(|store, slot| store.detach(slot, animator));
        let Some(attachment) = attachment else { return false };
        self.release(attachment);
        true
    }

    /// Detaches and drops all the node's animators.
    #[doc(alias = "stopAllActions")]
    pub fn remove_animators(&self) {
        let attachments = self.with_store(|store, slot| store.detach_all(slot));
        // This assumes that the animators are about to be destroyed, and that their entries in the registry of live
        // objects are not in the cache. Without it, `marshlight bench animated-churn` takes about 5% longer.
        for attachment in attachments.inline() {
            attachment.animator.prefetch_entry();
        }
        for_each_despite_panics(attachments.into_attachments(), |attachment| self.release(attachment));
    }

    /// Detaches and drops all the node's animators that have this tag.
    #[doc(alias = "stopActionByTag", alias = "stopAllActionsByTag")]
    pub fn remove_animators_by_tag(&self, tag: i32) {
        let tagged = self.with_store(|store, slot| store.animators.tagged(slot, tag, usize::MAX));
        for_each_despite_panics(tagged, |animator| _ = self.remove_animator(&animator));
    }

    /// The first of the node's animators that has this tag.
    #[doc(alias = "getActionByTag")]
    pub fn animator_by_tag(&self, tag: i32) -> Option<Animator> {
        self.with_store(|store, slot| store.animators.tagged(slot, tag, 1)).pop()
    }

    /// The state by which an animator can tell that user code has stopped it in the middle of a call.
    ///
    /// An animator that fires several callbacks in one `animate_node` should fire no more once one of them has removed
    /// the animator or its node. [`Action`](crate::animators::Action) does this.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let callbacks: [fn(&SceneNode); 2] = [SceneNode::remove_animators, |_| unreachable!()];
    /// # let node = SceneNode::new();
    /// node.add_animator(Animator::from_fn(move |node, _| {
    ///     let before = node.run_state();
    ///     for callback in callbacks {
    ///         callback(node);
    ///         if node.run_state().has_stopped_since(before) {
    ///             break;
    ///         }
    ///     }
    /// }));
    /// # node.animators()[0].step(&node, 0)?;
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn run_state(&self) -> RunState {
        self.with_store(|store, slot| RunState {
            in_scene: store.is_in_scene(slot),
            attached: store.attachments(slot).any_running(Attachment::has_started),
        })
    }

    /// As [`set_visible`](Self::set_visible) does inside one of the node's own animators, whoever calls this: the hidden
    /// node's animators keep running, so that one of them can show it again. Those of its descendants stop either way.
    ///
    /// [`Action::hide`](crate::animators::Action::hide) and [`Action::blink`](crate::animators::Action::blink) use this.
    pub fn set_visible_by_animator(&self, visible: bool) {
        let visibility = if visible { Visibility::Visible } else { Visibility::HiddenByAnimator };
        self.with_store(|store, slot| store.set_visibility(slot, visibility));
    }

    /// The node's animators, in the order in which they were added.
    pub fn animators(&self) -> Vec<Animator> {
        self.with_store(|store, slot| {
            store.attachments(slot).iter().map(|attachment| attachment.animator.grab()).collect()
        })
    }

    /// The animator at `index` in [`animators`](Self::animators), without allocating that list.
    pub fn animator_at(&self, index: usize) -> Option<Animator> {
        self.with_store(|store, slot| store.animators.nth(slot, index))
    }

    /// Whether the node itself is paused, whatever its ancestors are.
    pub fn is_paused(&self) -> bool {
        self.with_store(|store, slot| store.is_paused(slot))
    }

    /// Whether the node or one of its ancestors is paused.
    pub fn is_paused_in_tree(&self) -> bool {
        self.with_store(|store, slot| store.is_paused_in_tree(slot))
    }

    /// Stops time for the animators of this node and its descendants. The nodes are still drawn. After the pause, the
    /// animators are given the timer's time less the length of the pause, so nothing jumps.
    pub fn set_paused(&self, paused: bool) {
        self.with_store(|store, slot| store.set_paused(slot, paused));
    }

    /// Calls `on_detach` for a detached animator that had started, and drops the node's handle to it.
    fn release(&self, attachment: Attachment) {
        if attachment.has_started() {
            self.run_callbacks(|| attachment.animator.notify_detached(self));
        } else if self.has_blend_layers() {
            // A new duplicate still shows the original's blends, which this animator may have been due to take over.
            self.without_blends(|| {});
        }
    }

    /// Runs user code, and holds the device's events back until that code has returned.
    pub(super) fn run_callbacks<R>(&self, callbacks: impl FnOnce() -> R) -> R {
        match self.graph().services() {
            Some(services) => services.run_callbacks(callbacks),
            None => callbacks(),
        }
    }
}
