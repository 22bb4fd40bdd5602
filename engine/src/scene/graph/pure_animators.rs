//! The closures of each node's pure animators, in a column that worker threads can read.
//!
//! The column is derived from the node's attachments, which own the animators. So dropping an entry never drops a
//! closure, provided that the attachment outlives the store's borrow.

use std::rc::Rc;
use std::sync::Arc;

use smallvec::SmallVec;

use super::bit_set::{BitSet, WORD_SLOTS, slots_in};
use super::states::States;
use super::store::Store;
use super::transforms::ChangedParts;
use super::tree::Slot;
use crate::base::{Transform, prefetch};
use crate::scene::pure_animator::PureFunction;

/// How many slots ahead the closures' captured values are prefetched, since each is an allocation of its own. To check
/// its worth, delete the prefetch and run `marshlight bench animate --pure`.
const CLOSURE_PREFETCH_SLOTS: usize = 16;

/// One pure animator on one node.
#[derive(Clone)]
pub(in crate::scene) struct PureEntry {
    pub(super) function: Arc<dyn PureFunction>,
    /// A copy of the attachment's `paused_ms`.
    pub(super) paused_ms: i64,
}

/// The pure animators of one node that are due, in the order in which they run.
pub(super) type PureList = SmallVec<[PureEntry; 2]>;

#[derive(Default)]
pub(in crate::scene) struct PureAnimators {
    /// By slot, as far as the last slot that ever had a pure animator. Copied on write, so that the scene can be edited
    /// while a closure from here is running.
    lists: Rc<Vec<PureList>>,
    /// The nodes whose list is not empty, or has been withdrawn.
    nodes: BitSet,
    /// The nodes whose list must be derived again before the next frame.
    outdated: BitSet,
    /// Whether a list has been [withdrawn](Self::withdraw), and not yet derived again.
    pub(super) has_withdrawn_lists: bool,
}

impl PureAnimators {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { lists: _, nodes, outdated, has_withdrawn_lists: _ } = self;
        nodes.grow_to(capacity);
        outdated.grow_to(capacity);
    }

    #[inline]
    pub(in crate::scene) fn contains(&self, slot: Slot) -> bool {
        self.nodes.contains(slot)
    }

    pub(in crate::scene) fn lists(&self) -> &[PureList] {
        &self.lists
    }

    /// The lists as they are at this moment, for use after the store's borrow has ended.
    #[inline]
    pub(in crate::scene) fn share_lists(&self) -> Rc<Vec<PureList>> {
        Rc::clone(&self.lists)
    }

    /// The number of words of slots in which a node may have a pure animator.
    pub(in crate::scene) fn word_count(&self) -> usize {
        self.lists.len().div_ceil(WORD_SLOTS)
    }

    pub(super) fn mark_outdated(&mut self, slot: Slot) {
        if self.lists.len() <= slot as usize {
            Rc::make_mut(&mut self.lists).resize_with(slot as usize + 1, PureList::new);
        }
        self.outdated.insert(slot);
    }

    /// Empties a node's list until the next pure pass, so that it is derived only once after many removals.
    pub(super) fn withdraw(&mut self, slot: Slot) {
        self.mark_outdated(slot);
        Rc::make_mut(&mut self.lists)[slot as usize].clear();
        self.has_withdrawn_lists = true;
    }

    /// Removes the outdated nodes of one word of slots from that set, and returns them.
    pub(super) fn take_outdated(&mut self, word: usize) -> impl Iterator<Item = Slot> + use<> {
        slots_in(word, std::mem::take(&mut self.outdated.words[word]))
    }

    /// Replaces the list of a node that has been marked as outdated at some time.
    pub(super) fn set_list(&mut self, slot: Slot, list: PureList) {
        self.nodes.set(slot, !list.is_empty());
        Rc::make_mut(&mut self.lists)[slot as usize] = list;
    }

    pub(in crate::scene) fn due<'a>(&'a self, states: &'a States) -> DueNodes<'a> {
        DueNodes { with_pure_animators: &self.nodes, active: &states.active }
    }
}

/// The nodes that have pure animators, and are neither hidden, paused nor outside the scene.
#[derive(Clone, Copy)]
pub(in crate::scene) struct DueNodes<'a> {
    with_pure_animators: &'a BitSet,
    active: &'a BitSet,
}

impl DueNodes<'_> {
    #[inline]
    fn word(self, word: usize) -> u64 {
        self.with_pure_animators.words[word] & self.active.words[word]
    }

    #[inline]
    pub(in crate::scene) fn slots_in_word(self, word: usize) -> impl Iterator<Item = Slot> + use<> {
        slots_in(word, self.word(word))
    }
}

impl Store {
    /// The number of nodes whose pure animators are due.
    pub(in crate::scene) fn pure_node_count(&self) -> usize {
        let due = self.animators.pure.due(&self.states);
        (0..self.animators.pure.word_count()).map(|word| due.word(word).count_ones() as usize).sum()
    }
}

/// Runs the pure animators of `slot` on `transform`, one after another. Results that are not finite go to `refused`.
#[inline(always)]
pub(in crate::scene) fn run_pure_list(
    lists: &[PureList],
    slot: Slot,
    now_ms: u64,
    transform: &mut Transform,
    refused: &mut Vec<Transform>,
) -> ChangedParts {
    if let Some(list_ahead) = lists.get(slot as usize + CLOSURE_PREFETCH_SLOTS) {
        for entry in list_ahead {
            prefetch(Arc::as_ptr(&entry.function).cast::<u8>(), 1);
        }
    }
    let mut changed = ChangedParts::NONE;
    for PureEntry { function, paused_ms } in &lists[slot as usize] {
        let time_ms = now_ms.saturating_add_signed(paused_ms.wrapping_neg());
        changed = changed | function.apply(time_ms, transform, refused);
    }
    changed
}
