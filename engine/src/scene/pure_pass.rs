//! Runs a scene's pure animators, in memory order: none can see another node, so tree order would make no difference.
//!
//! A closure is user code, and through a thread-local it can reach any node of the thread that it runs on. So worker
//! threads, which hold none of the scene's nodes, write straight into the borrowed arrays, but the scene's own thread
//! ends its borrow before each call.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::graph::{Graph, Slot, Store, WORD_SLOTS, run_pure_list};
use super::pure_animator::warn_of_refused;
use crate::base::{ThreadPool, Transform, Workers};

/// With fewer nodes than this, simple closures take about as long as waking the worker threads does.
const MIN_PARALLEL_NODES: usize = 4096;

impl Graph {
    /// Runs every pure animator that is due, and returns how many ran.
    pub(super) fn run_pure_animators(&self, pool: &ThreadPool, now_ms: u64) -> usize {
        self.store.borrow_mut().animators.begin_pure_pass();
        let node_count = self.store.borrow().pure_node_count();
        if node_count == 0 {
            return 0;
        }
        let mut refused = Vec::new();
        let workers = if node_count >= MIN_PARALLEL_NODES { pool.workers() } else { None };
        let count = match workers {
            Some(workers) => self.run_pure_on_workers(workers, now_ms, &mut refused),
            None => self.run_pure_on_this_thread(now_ms, &mut refused),
        };
        warn_of_refused(&refused);
        count
    }

    fn run_pure_on_workers(&self, workers: Workers<'_>, now_ms: u64, all_refused: &mut Vec<Transform>) -> usize {
        let mut store = self.store.borrow_mut();
        let Store { animators, states, transforms, tree, .. } = &mut *store;
        let lists = animators.pure.lists();
        let count = AtomicUsize::new(0);
        let all_refused = Mutex::new(all_refused);
        let due = animators.pure.due(states);
        transforms.edit_on_workers(tree, workers, |batch| {
            let mut refused = Vec::new();
            let mut batch_count = 0;
            let mut word_transforms = [Transform::IDENTITY; WORD_SLOTS];
            for word in batch.words() {
                // A whole word is read first. A closure loads two floats at a time, which stalls the processor if they
                // have only just been stored one by one.
                for (slot, transform) in due.slots_in_word(word).zip(&mut word_transforms) {
                    *transform = batch.relative(slot);
                }
                for (slot, transform) in due.slots_in_word(word).zip(&mut word_transforms) {
                    let changed = run_pure_list(lists, slot, now_ms, transform, &mut refused);
                    batch.set_parts(slot, transform, changed);
                    batch_count += lists[slot as usize].len();
                }
            }
            count.fetch_add(batch_count, Ordering::Relaxed);
            if !refused.is_empty()
                && let Ok(mut all_refused) = all_refused.lock()
            {
                all_refused.append(&mut refused);
            }
        });
        count.into_inner()
    }

    fn run_pure_on_this_thread(&self, now_ms: u64, refused: &mut Vec<Transform>) -> usize {
        let word_count = self.store.borrow().animators.pure.word_count();
        let mut count = 0;
        for word in 0..word_count {
            let store = self.store.borrow();
            let slots = store.animators.pure.due(&store.states).slots_in_word(word);
            drop(store);
            for slot in slots {
                count += self.run_pure_on_node(slot, now_ms, refused);
            }
        }
        count
    }

    #[inline(always)]
    fn run_pure_on_node(&self, slot: Slot, now_ms: u64, refused: &mut Vec<Transform>) -> usize {
        let store = self.store.borrow();
        if !store.states.is_active(slot) {
            return 0;
        }
        // The shared lists may become the last owner of a closure, so they are dropped after both borrows.
        let lists = store.animators.pure.share_lists();
        let mut transform = store.transforms.relative(slot);
        drop(store);
        let changed = run_pure_list(&lists, slot, now_ms, &mut transform, refused);

        let mut store = self.store.borrow_mut();
        // A closure may have destroyed the node, and another node may have its slot.
        if store.animators.pure.contains(slot) {
            let Store { transforms, tree, .. } = &mut *store;
            transforms.set_parts(tree, slot, &transform, changed);
        }
        drop(store);
        lists[slot as usize].len()
    }
}
