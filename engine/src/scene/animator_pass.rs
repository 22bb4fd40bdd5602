//! One pass over a scene's animators, for a frame or for an event.
//!
//! The store is borrowed only between calls, and everything is checked again after each, since a call may have done
//! anything to the scene.

use std::any::Any;
use std::ops::ControlFlow;

use super::graph::{Cursor, Due, Graph, Slot};
use super::{Animator, SceneNode};
use crate::base::Event;

/// Gives the list of animated nodes back to the store, also if an animator panics.
struct Pass<'a> {
    graph: &'a Graph,
    slots: Vec<Slot>,
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.graph.store.borrow_mut().end_pass(std::mem::take(&mut self.slots));
    }
}

impl Graph {
    /// Returns how many animators ran.
    #[inline(never)]
    pub(super) fn animate(&self, now_ms: u64) -> usize {
        let (pass, mut count) = (Pass { graph: self, slots: self.store.borrow_mut().begin_pass() }, 0);
        _ = self.for_each_due(&pass.slots, |node, Due { animator, lag_ms, is_running, .. }| {
            if is_running || start(node, animator.grab(), now_ms) {
                count += 1;
                if animator.advance(node, if lag_ms == 0 { now_ms } else { lagging(now_ms, lag_ms) }) {
                    finish(node, animator);
                }
            }
            ControlFlow::Continue(())
        });
        count
    }

    /// Returns whether an animator consumed it.
    pub(super) fn offer(&self, event: &Event, now_ms: u64) -> bool {
        let slots = self.store.borrow_mut().begin_hearing();
        let offer = |node: &SceneNode, Due { animator, is_running, .. }| {
            if !is_running && !start(node, animator.grab(), now_ms) {
                return ControlFlow::Continue(());
            }
            let answer = animator.call(|held| (held.get().on_event(node, event), (held.get() as &dyn Any).type_id()));
            match (answer, self.deaf_type.take()) {
                (Ok((true, _)), _) => return ControlFlow::Break(()),
                (Ok((_, own)), Some(deaf)) if own == deaf => {
                    node.with_store(|store, slot| store.mark_deaf(slot, &animator))
                }
                _ => {}
            }
            ControlFlow::Continue(())
        };
        self.for_each_due(&slots, offer).is_break()
    }

    /// `visit` may drop an animator's last handle, and that animator's `Drop` may edit the scene too.
    #[inline(always)]
    fn for_each_due(
        &self,
        slots: &[Slot],
        mut visit: impl FnMut(&SceneNode, Due) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for &slot in slots {
            let mut cursor = Cursor::default();
            let mut store = self.store.borrow_mut();
            let Some(mut due) = store.next_due(slot, &mut cursor) else { continue };
            let node = store.child(slot);
            drop(store);
            let Some(node) = node else { continue };
            loop {
                let is_last = due.is_last;
                visit(&node, due)?;
                let Some(next) = (!is_last).then(|| self.store.borrow_mut().next_due(slot, &mut cursor)).flatten()
                else {
                    break;
                };
                due = next;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Out of line, so that the time of all other animators waits for no arithmetic.
#[cold]
#[inline(never)]
fn lagging(now_ms: u64, lag_ms: i64) -> u64 {
    now_ms.saturating_add_signed(lag_ms.wrapping_neg())
}

/// Calls `on_attach`, and says whether the animator is still due after it.
#[cold]
#[inline(never)]
fn start(node: &SceneNode, animator: Animator, now_ms: u64) -> bool {
    animator.end_steps_on(node);
    let started = animator.call(|held| {
        let start_ms = node.with_store(|store, slot| store.start(slot, store.position_of(slot, &animator)?, now_ms));
        start_ms.inspect(|&start_ms| held.get().on_attach(node, start_ms));
    });
    started.is_ok() && node.with_store(|store, slot| store.is_active(slot)) && is_running_on(node, &animator)
}

/// An animator that has added itself anew is not running, and stays.
#[cold]
#[inline(never)]
fn finish(node: &SceneNode, animator: Animator) {
    if is_running_on(node, &animator) {
        node.remove_animator(&animator);
    }
}

fn is_running_on(node: &SceneNode, animator: &Animator) -> bool {
    node.with_store(|store, slot| {
        store.position_of(slot, animator).is_some_and(|index| store.attachments(slot)[index].is_running())
    })
}
