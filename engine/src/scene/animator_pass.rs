//! One pass over a scene's animators, for a frame or for an event.
//!
//! The store is borrowed only between calls, and everything is checked again after each, since a call may have done
//! anything to the scene.

use std::any::Any;

use super::graph::{Due, Graph, Slot, Store};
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
    pub(super) fn animate(&self, now_ms: u64) -> usize {
        let pass = Pass { graph: self, slots: self.store.borrow_mut().begin_pass() };
        let is_scattered = self.store.borrow().is_scattered(&pass.slots);
        if is_scattered {
            self.animate_all::<true>(&pass.slots, now_ms)
        } else {
            self.animate_all::<false>(&pass.slots, now_ms)
        }
    }

    #[inline(never)]
    fn animate_all<const IS_SCATTERED: bool>(&self, slots: &[Slot], now_ms: u64) -> usize {
        let (mut coming, mut count) = (slots.iter(), 0);
        while let Some(&slot) = coming.next() {
            if IS_SCATTERED {
                self.store.borrow().look_ahead(coming.as_slice());
            }
            count += self.animate_node::<IS_SCATTERED>(slot, now_ms);
        }
        count
    }

    /// The short way, for a node with one or two routine animators that leave the tree alone. Nearly all are such.
    /// It hands over to `animate_rest` as soon as it meets anything else.
    #[inline(always)]
    fn animate_node<const IS_SCATTERED: bool>(&self, slot: Slot, now_ms: u64) -> usize {
        let store = self.store.borrow();
        if !store.is_active(slot) {
            return 0;
        }
        let (Some(attachments @ [first, ..]), Some(node)) = (store.few_attachments(slot), store.owned(slot)) else {
            drop(store);
            return self.animate_whole(slot, now_ms);
        };
        if !attachments.iter().all(|attachment| store.is_routine(attachment)) {
            drop(store);
            return self.animate_whole(slot, now_ms);
        }
        if !IS_SCATTERED {
            store.read_on(slot, first, node);
        }
        let (has_second, rank, upheavals) = (attachments.len() > 1, first.rank, store.upheavals);
        let (animator, node) = GRAB_BOTH(&first.animator, node);
        drop(store);
        advance(&node, animator, now_ms);
        if !has_second {
            return 1;
        }
        let store = self.store.borrow();
        let (true, Some([_, second])) = (store.upheavals == upheavals, store.few_attachments(slot)) else {
            drop(store);
            return 1 + self.animate_rest(&node, slot, rank, now_ms);
        };
        let animator = GRAB(&second.animator);
        drop(store);
        advance(&node, animator, now_ms);
        2
    }

    #[inline(never)]
    fn animate_whole(&self, slot: Slot, now_ms: u64) -> usize {
        let node = self.store.borrow().child(slot);
        node.map_or(0, |node| self.animate_rest(&node, slot, 0, now_ms))
    }

    /// Runs the node's animators after the one that has the rank `done`.
    #[inline(never)]
    fn animate_rest(&self, node: &SceneNode, slot: Slot, done: u64, now_ms: u64) -> usize {
        let mut count = 0;
        for Due { animator, lag_ms, is_running, rank } in self.turns(slot, done) {
            if is_running || start(node, &animator, rank, now_ms) {
                count += 1;
                advance(node, animator, now_ms.saturating_add_signed(lag_ms.wrapping_neg()));
            }
        }
        count
    }

    /// Returns whether an animator consumed it.
    pub(super) fn offer(&self, event: &Event, now_ms: u64) -> bool {
        let slots = self.store.borrow_mut().begin_hearing();
        slots.into_iter().any(|slot| {
            let node = self.store.borrow().child(slot);
            node.is_some_and(|node| self.turns(slot, 0).any(|due| self.offer_to(&node, due, event, now_ms)))
        })
    }

    fn offer_to(
        &self,
        node: &SceneNode,
        Due { animator, is_running, rank, .. }: Due,
        event: &Event,
        now_ms: u64,
    ) -> bool {
        if !is_running && !start(node, &animator, rank, now_ms) {
            return false;
        }
        let answer = animator.call(|held| (held.get().on_event(node, event), (held.get() as &dyn Any).type_id()));
        match (answer, self.deaf_type.take()) {
            (Ok((true, _)), _) => return true,
            (Ok((_, own)), Some(deaf)) if own == deaf => {
                node.with_store(|store, slot| store.mark_deaf(slot, &animator, rank))
            }
            _ => {}
        }
        false
    }

    /// Each is looked up when the last has been let go, since a call, or the animator's `Drop`, may edit the scene.
    fn turns(&self, slot: Slot, mut done: u64) -> impl Iterator<Item = Due> {
        std::iter::from_fn(move || self.store.borrow().next_due(slot, done).inspect(|due| done = due.rank))
    }
}

/// Called through pointers, so that they are inlined late, when the compiler still knows that a count is not a
/// pointer. It then reads each pointer once, and before any count is written.
const GRAB: fn(&Animator) -> Animator = Animator::grab;
const GRAB_BOTH: fn(&Animator, &SceneNode) -> (Animator, SceneNode) = grab_both;

#[inline]
fn grab_both(animator: &Animator, node: &SceneNode) -> (Animator, SceneNode) {
    (animator.grab(), node.grab())
}

#[inline(always)]
fn advance(node: &SceneNode, animator: Animator, time_ms: u64) {
    if let Some(finished) = animator.advance(node, time_ms) {
        finish(node, finished);
    }
}

/// Calls `on_attach`, and says whether the animator is still due after it.
#[cold]
#[inline(never)]
fn start(node: &SceneNode, animator: &Animator, rank: u64, now_ms: u64) -> bool {
    animator.end_steps_on(node);
    let started = animator.call(|held| {
        let start_ms =
            node.with_store(|store, slot| store.start(slot, store.position_at(slot, animator, rank)?, now_ms));
        start_ms.inspect(|&start_ms| held.get().on_attach(node, start_ms));
    });
    started.is_ok()
        && node.with_store(|store, slot| {
            store.is_active(slot) && is_running(store, slot, store.position_at(slot, animator, rank))
        })
}

/// An animator that has added itself anew is not running, and stays.
#[cold]
#[inline(never)]
fn finish(node: &SceneNode, animator: Animator) {
    if node.with_store(|store, slot| is_running(store, slot, store.position_of(slot, &animator))) {
        node.remove_animator(&animator);
    }
}

fn is_running(store: &Store, slot: Slot, index: Option<usize>) -> bool {
    index.is_some_and(|index| store.attachments(slot)[index].is_running())
}
