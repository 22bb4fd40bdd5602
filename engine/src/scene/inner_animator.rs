//! What an animator needs in order to drive another one that it wraps.

use std::any::TypeId;

use super::{Animator, ISceneNodeAnimator, SceneNode};
use crate::base::{Event, Result};

impl Animator {
    /// Lets `access` call the animator's trait methods, whatever its type. An animator that wraps another uses this to
    /// pass calls on, except for [`call_on_detach`](Self::call_on_detach) and [`call_on_event`](Self::call_on_event).
    ///
    /// # Errors
    /// [`Busy`](crate::ErrorKind::Busy) while the animator is running.
    pub fn with_dyn<R>(&self, access: impl FnOnce(&mut dyn ISceneNodeAnimator) -> R) -> Result<R> {
        self.call(|value| access(value.get()))
    }

    /// Calls the animator's `on_detach`: at once or, if the animator is running, when it has returned.
    pub fn call_on_detach(&self, node: &SceneNode) {
        self.notify_detached(node);
    }

    /// Calls the animator's `on_event`, and returns whether that consumed the event. A running animator is skipped.
    pub fn call_on_event(&self, node: &SceneNode, event: &Event) -> bool {
        let is_consumed = self.with_dyn(|animator| animator.on_event(node, event)).unwrap_or(false);
        // That this animator ignores events says nothing about its wrapper, which may be of the same type.
        node.graph().type_ignoring_events.set(None);
        is_consumed
    }
}

impl SceneNode {
    /// Does what the default `on_event` does: leaves the animator of type `A` that is handling an event on this node
    /// out of later events.
    pub(crate) fn skip_later_events<A: ISceneNodeAnimator>(&self) {
        self.graph().type_ignoring_events.set(Some(TypeId::of::<A>()));
    }
}
