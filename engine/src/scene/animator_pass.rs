//! One pass over a scene's animators, stage by stage and in tree order, for a frame or for an event.
//!
//! An animator may edit the scene in any way. So the store is borrowed only between calls, and whatever was read from
//! it before a call is checked again afterwards.

use std::any::Any;

use super::graph::{Attachment, BEFORE_FIRST, DueAnimator, Graph, NONE, Slot, Store};
use super::{Animator, SceneNode, UpdateStage};
use crate::base::Event;

/// One stage of one pass.
#[derive(Clone, Copy)]
struct StageRun {
    stage: UpdateStage,
    /// The timer's time.
    now_ms: u64,
}

impl Graph {
    /// Calls `animate_node` on every animator of `stage` that is due, and returns how many ran.
    pub(super) fn run_animators(&self, stage: UpdateStage, now_ms: u64) -> usize {
        let slots = self.store.borrow_mut().begin_stage(stage);
        // The guard gives the list back even if an animator panics.
        let slots = scopeguard::guard(slots, |slots| self.store.borrow_mut().animators.end_stage(stage, slots));
        let is_scattered = self.store.borrow().is_scattered(&slots);
        let run = StageRun { stage, now_ms };
        if is_scattered { self.animate_all::<true>(&slots, run) } else { self.animate_all::<false>(&slots, run) }
    }

    /// Compiled once for each way of prefetching: see `graph/prefetching.rs`.
    #[inline(never)]
    fn animate_all<const IS_SCATTERED: bool>(&self, slots: &[Slot], run: StageRun) -> usize {
        let mut remaining = slots.iter();
        let mut count = 0;
        while let Some(&slot) = remaining.next() {
            if IS_SCATTERED {
                self.store.borrow().prefetch_scattered(remaining.as_slice());
            }
            count += self.animate_node_fast::<IS_SCATTERED>(slot, run);
        }
        count
    }

    /// The fast path, for a node with one or two animators that have started, were never paused, and leave the tree
    /// alone. It falls back to `animate_remaining` as soon as it meets anything else.
    ///
    /// This assumes that nearly all nodes are like that. With `animate_remaining` alone, `marshlight bench animate`
    /// takes about 25% longer.
    #[inline(always)]
    fn animate_node_fast<const IS_SCATTERED: bool>(&self, slot: Slot, run: StageRun) -> usize {
        let store = self.store.borrow();
        if !store.states.is_active(slot) {
            return 0;
        }
        let (Some(attachments @ [first, ..]), Some(node)) =
            (store.animators.inline_list(slot), store.slots.held_by_parent(slot))
        else {
            drop(store);
            return self.animate_node_general(slot, run);
        };
        if node.has_blend_layers()
            || !attachments.iter().all(|attachment| store.animators.suits_fast_path(attachment, run.stage))
        {
            drop(store);
            return self.animate_node_general(slot, run);
        }
        if !IS_SCATTERED {
            store.prefetch_sequential(slot, first);
        }
        store.animators.running_slot.set(slot);
        let has_second = attachments.len() > 1;
        let first_sequence = first.sequence;
        let structure_version = store.structure_version;
        let animator = first.animator.grab();
        let node = node.grab();
        drop(store);
        advance(&node, animator, run.now_ms);
        if !has_second {
            return 1;
        }

        let store = self.store.borrow();
        if store.structure_version == structure_version
            && !node.has_blend_layers()
            && let Some([_, second]) = store.animators.inline_list(slot)
        {
            let animator = second.animator.grab();
            drop(store);
            advance(&node, animator, run.now_ms);
            return 2;
        }
        drop(store);
        1 + self.animate_remaining(&node, slot, first_sequence, run)
    }

    #[inline(never)]
    fn animate_node_general(&self, slot: Slot, run: StageRun) -> usize {
        let Some(node) = self.store.borrow().node(slot) else { return 0 };
        self.animate_remaining(&node, slot, BEFORE_FIRST, run)
    }

    /// Runs the node's animators whose sequence numbers are above `after_sequence`, and returns how many ran.
    #[inline(never)]
    fn animate_remaining(&self, node: &SceneNode, slot: Slot, after_sequence: u64, run: StageRun) -> usize {
        let StageRun { stage, now_ms } = run;
        node.without_blends(|| {
            let mut count = 0;
            for due in self.due_animators(slot, stage, after_sequence) {
                let DueAnimator { animator, paused_ms, has_started, sequence: _ } = due;
                if has_started || start(node, &animator, now_ms) {
                    count += 1;
                    advance(node, animator, now_ms.saturating_add_signed(paused_ms.wrapping_neg()));
                }
            }
            count
        })
    }

    /// Offers `event` to the animators until one consumes it, and returns whether one did.
    pub(super) fn offer_to_animators(&self, event: &Event, now_ms: u64) -> bool {
        self.store.borrow_mut().animators.begin_pass();
        scopeguard::defer!(self.store.borrow().animators.running_slot.set(NONE));
        UpdateStage::ALL.into_iter().any(|stage| self.offer_to_stage(stage, event, now_ms))
    }

    fn offer_to_stage(&self, stage: UpdateStage, event: &Event, now_ms: u64) -> bool {
        let slots = self.store.borrow_mut().nodes_wanting_events(stage);
        for slot in slots {
            let Some(node) = self.store.borrow().node(slot) else { continue };
            for due in self.due_animators(slot, stage, BEFORE_FIRST) {
                if node.without_blends(|| self.offer_to_animator(&node, due, event, now_ms)) {
                    return true;
                }
            }
        }
        false
    }

    fn offer_to_animator(&self, node: &SceneNode, due: DueAnimator, event: &Event, now_ms: u64) -> bool {
        let DueAnimator { animator, paused_ms: _, has_started, sequence: _ } = due;
        if !has_started && !start(node, &animator, now_ms) {
            return false;
        }
        let answer = animator.call(|value| (value.get().on_event(node, event), (value.get() as &dyn Any).type_id()));
        let type_ignoring_events = self.type_ignoring_events.take();
        let Ok((is_consumed, animator_type)) = answer else { return false };
        // The types differ if the animator only passed the event on to another that ignores events.
        if !is_consumed && type_ignoring_events == Some(animator_type) {
            node.with_store(|store, slot| store.animators.mark_ignores_events(slot, &animator));
        }
        is_consumed
    }

    /// The node's due animators. Each is looked up only after the previous one has been dropped, because a call, or an
    /// animator's `Drop`, may edit the scene.
    fn due_animators(
        &self,
        slot: Slot,
        stage: UpdateStage,
        mut after_sequence: u64,
    ) -> impl Iterator<Item = DueAnimator> {
        std::iter::from_fn(move || {
            let store = self.store.borrow();
            if !store.states.is_active(slot) {
                return None;
            }
            let due = store.animators.next_due(slot, stage, after_sequence)?;
            store.animators.running_slot.set(slot);
            after_sequence = due.sequence;
            Some(due)
        })
    }
}

/// Calls `animate_node`, and detaches the animator if it has finished.
#[inline(always)]
fn advance(node: &SceneNode, animator: Animator, time_ms: u64) {
    if let Some(finished) = animator.advance(node, time_ms) {
        detach_finished(node, finished);
    }
}

/// Calls `on_attach`, and returns whether the animator is still due afterwards.
#[cold]
#[inline(never)]
fn start(node: &SceneNode, animator: &Animator, now_ms: u64) -> bool {
    animator.end_steps_on(node);
    let call = animator.call(|value| {
        let start_ms = node.with_store(|store, slot| store.animators.start(slot, animator, now_ms));
        if let Some(start_ms) = start_ms {
            value.get().on_attach(node, start_ms);
        }
    });
    call.is_ok() && node.with_store(|store, slot| store.states.is_active(slot) && has_started(store, slot, animator))
}

/// An animator that removed itself and added itself again in its last call has not started yet, and stays.
#[cold]
#[inline(never)]
fn detach_finished(node: &SceneNode, animator: Animator) {
    if node.with_store(|store, slot| has_started(store, slot, &animator)) {
        node.remove_animator(&animator);
    }
}

fn has_started(store: &Store, slot: Slot, animator: &Animator) -> bool {
    store.attachments(slot).find(animator).is_some_and(Attachment::has_started)
}
