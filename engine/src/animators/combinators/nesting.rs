//! How deeply combinators are nested, and the limit that keeps their calls from overflowing the stack.

use std::any::Any;

use super::blend::Blend;
use super::time_warp::TimeWarp;
use crate::animators::Action;
use crate::scene::{Animator, ISceneNodeAnimator};

/// The most combinators that may lie around one animator. `Action::from_animator` counts as one.
pub(crate) const MAX_DEPTH: u32 = 32;

/// The depth that a new combinator around `inner` has. Warns and returns `None` if that is too deep.
pub(in crate::animators) fn depth_around(inner: &Animator) -> Option<u32> {
    let depth = inner.with_dyn(|inner| depth_of(inner)).unwrap_or(0) + 1;
    if depth > MAX_DEPTH {
        log::warn!("combinators nest at most {MAX_DEPTH} deep, so one more around {inner:?} was refused");
        return None;
    }
    Some(depth)
}

fn depth_of(animator: &dyn ISceneNodeAnimator) -> u32 {
    let animator: &dyn Any = animator;
    if let Some(blend) = animator.downcast_ref::<Blend>() {
        blend.depth
    } else if let Some(warp) = animator.downcast_ref::<TimeWarp>() {
        warp.depth
    } else {
        animator.downcast_ref::<Action>().map_or(0, Action::combinator_depth)
    }
}

/// The animator inside `wrapper`, if `wrapper` is a combinator that is not running.
pub(super) fn wrapped_by(wrapper: &Animator) -> Option<Animator> {
    let inner = wrapper.with_dyn(|wrapper| {
        let wrapper: &dyn Any = wrapper;
        match wrapper.downcast_ref::<Blend>() {
            Some(blend) => Some(blend.inner.grab()),
            None => wrapper.downcast_ref::<TimeWarp>().map(|warp| warp.inner.grab()),
        }
    });
    inner.ok().flatten()
}

/// A clone of `inner`, for the clone of its wrapper. An animator that is running cannot be cloned, and is shared.
pub(in crate::animators) fn clone_or_share(inner: &Animator) -> Animator {
    inner.create_clone().unwrap_or_else(|_| {
        log::warn!("{inner:?} is running and cannot be cloned, so the copy of its wrapper shares it");
        inner.grab()
    })
}
