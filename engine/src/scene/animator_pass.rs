//! One pass over a scene's animators, for a frame or for an event.
//!
//! The store is borrowed only between calls, and everything is checked again after each, since a call may have done
//! anything to the scene.

use std::ops::ControlFlow;

use super::SceneNode;
use super::graph::{Cursor, Due, Graph, Slot};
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
    pub(super) fn animate(&self, now_ms: u64) -> usize {
        let mut count = 0;
        _ = self.for_each_due(|node, due| {
            if due.is_running || start(node, due, now_ms) {
                let time_ms = now_ms.saturating_add_signed(due.lag_ms.wrapping_neg());
                count += 1;
                if due.animator.advance(node, time_ms) {
                    node.remove_animator(&due.animator);
                }
            }
            ControlFlow::Continue(())
        });
        count
    }

    /// Returns whether an animator consumed it.
    pub(super) fn offer(&self, event: &Event) -> bool {
        let offer = |node: &SceneNode, due: &Due| match due.animator.call(|held| held.get().on_event(node, event)) {
            Ok(true) => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        };
        self.for_each_due(offer).is_break()
    }

    #[inline]
    fn for_each_due(&self, mut visit: impl FnMut(&SceneNode, &Due) -> ControlFlow<()>) -> ControlFlow<()> {
        let pass = Pass { graph: self, slots: self.store.borrow_mut().begin_pass() };
        for &slot in &pass.slots {
            let mut cursor = Cursor::default();
            let mut store = self.store.borrow_mut();
            let Some(mut due) = store.next_due(slot, &mut cursor) else { continue };
            let node = store.child(slot);
            drop(store);
            let Some(node) = node else { continue };
            loop {
                visit(&node, &due)?;
                if due.is_last {
                    break;
                }
                // This may be the animator's last handle, and its `Drop` may edit the scene too.
                drop(due);
                let Some(next) = self.store.borrow_mut().next_due(slot, &mut cursor) else { break };
                due = next;
            }
        }
        ControlFlow::Continue(())
    }
}

/// Calls `on_attach`, and says whether the animator is still due after it.
#[inline(never)]
fn start(node: &SceneNode, Due { animator, .. }: &Due, now_ms: u64) -> bool {
    let started = animator.call(|held| {
        let start_ms = node.with_store(|store, slot| store.start(slot, store.position_of(slot, animator)?, now_ms));
        start_ms.inspect(|&start_ms| held.get().on_attach(node, start_ms));
    });
    started.is_ok()
        && node.with_store(|store, slot| {
            let index = store.position_of(slot, animator);
            store.is_active(slot) && index.is_some_and(|index| store.attachments(slot)[index].is_running())
        })
}
