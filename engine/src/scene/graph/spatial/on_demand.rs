//! Which nodes a query must bring up to date before it can trust the spatial index.
//!
//! The box of an animated mesh, or of what hangs on its joints, is right only once it has been posed. Such a node becomes
//! *due* when the timer moves, when it is edited, and when a node that its bounds depend on moves. A query updates the
//! due nodes of the subtree that it searches, and no others.
//!
//! Due nodes are appended to a log, and each subtree remembers how far it has read that log. So a thousand bodies that
//! query one level read it once between them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::scene::graph::bit_set::{BitSet, slots_in};
use crate::scene::graph::journal::SlotSet;
use crate::scene::graph::{Slot, Store};

/// How many of a node's dependents are checked for a repeat. One that is missed only costs an entry.
const RECENT_DEPENDENTS: usize = 32;

/// A subtree that gets a new parent is searched for due nodes only up to this size, so that a link takes bounded time.
const MAX_SEARCHED_ON_LINK: usize = 256;

#[derive(Default)]
pub(in crate::scene::graph) struct OnDemand {
    /// The nodes that can become due.
    members: BitSet,
    due: BitSet,
    /// The members that have been among `dependents`.
    has_sources: BitSet,
    /// The timer's time when all the members were last made due. `None` until the first query.
    time_ms: Option<u64>,
    /// Holds each due node at least once.
    log: Vec<Slot>,
    /// The log is begun afresh when it is this long, so that it cannot grow for ever while the timer stands still.
    max_log_len: usize,
    /// By the top of a subtree: how much of `log` has been dealt with there.
    read_lens: FxHashMap<Slot, usize>,
    /// The nodes that become due when the key moves. An entry that is out of date only causes a needless update.
    dependents: FxHashMap<Slot, SmallVec<[Slot; 2]>>,
}

impl OnDemand {
    pub(in crate::scene::graph) fn grow_to(&mut self, capacity: usize) {
        self.members.grow_to(capacity);
        self.due.grow_to(capacity);
        self.has_sources.grow_to(capacity);
    }

    pub(in crate::scene::graph) fn contains(&self, slot: Slot) -> bool {
        self.members.contains(slot)
    }

    /// Adds a node and makes it due, or removes it.
    #[inline]
    pub(in crate::scene::graph) fn set(&mut self, slot: Slot, is_member: bool) {
        let was_member = self.members.set(slot, is_member);
        if is_member {
            self.make_due(slot);
        } else if was_member {
            self.has_sources.remove(slot);
            self.due.remove(slot);
        }
    }

    pub(in crate::scene::graph) fn make_due(&mut self, slot: Slot) {
        if self.time_ms.is_some() && self.members.contains(slot) && self.due.insert(slot) {
            self.append(slot);
        }
    }

    fn append(&mut self, slot: Slot) {
        if self.log.len() < self.max_log_len {
            self.log.push(slot);
        } else {
            self.time_ms = None;
        }
    }

    pub(super) fn note_changes(&mut self, changed: &SlotSet) {
        if self.time_ms.is_none() {
            return;
        }
        for slot in changed.iter() {
            if self.due.contains(slot) {
                // It may have been shown, or moved into a subtree that has read the log.
                self.append(slot);
            } else if self.has_sources.contains(slot) {
                // A skin's box is in its own space, so it changes when the skin moves and its bones do not.
                self.make_due(slot);
            }
            if !self.dependents.is_empty()
                && let Some(mut dependents) = self.dependents.remove(&slot)
            {
                for dependent in dependents.drain(..) {
                    self.make_due(dependent);
                }
                // The list is kept for its memory.
                self.dependents.insert(slot, dependents);
            }
        }
    }

    #[inline(never)]
    fn restart(&mut self, time_ms: u64, in_layer: &BitSet) {
        self.time_ms = Some(time_ms);
        self.log.clear();
        self.read_lens.clear();
        self.dependents.values_mut().for_each(SmallVec::clear);
        self.due.words.copy_from_slice(&self.members.words);
        for (index, (due, in_layer)) in self.due.words.iter().zip(&in_layer.words).enumerate() {
            self.log.extend(slots_in(index, due & !in_layer));
        }
        self.max_log_len = 4 * self.log.len() + self.due.words.len() + 1024;
    }
}

impl Store {
    /// Takes in the changes since the last query, and returns how many entries of the log the subtree of `top` has yet to
    /// read.
    #[inline]
    pub(in crate::scene) fn unread_due_count(&mut self, top: Slot) -> usize {
        self.transforms.journal.is_on = true;
        self.read_journal();
        let now_ms = self.now_ms();
        let on_demand = &mut self.spatial.on_demand;
        if on_demand.time_ms != Some(now_ms) {
            on_demand.restart(now_ms, &self.drawables.in_layer);
        }
        on_demand.log.len() - on_demand.read_lens.get(&top).copied().unwrap_or(0)
    }

    /// Appends the solid nodes that are due in the subtree of `top` to `list`, and counts the log as read there. This
    /// follows `unread_due_count`, whose result is `unread`.
    pub(in crate::scene) fn take_due_under(&mut self, top: Slot, unread: usize, list: &mut Vec<Slot>) {
        let log_len = self.spatial.on_demand.log.len();
        self.spatial.on_demand.read_lens.insert(top, log_len);
        let is_wanted = |store: &Self, slot| store.spatial.on_demand.due.contains(slot) && store.is_solid(slot);

        // Walking the subtree is cheaper if it is shorter than the log.
        let start = list.len();
        let is_whole = self.tree.walk_at_most(top, unread, |slot| {
            if is_wanted(self, slot) {
                list.push(slot);
            }
        });
        if !is_whole {
            list.truncate(start);
            for index in log_len - unread..log_len {
                let slot = self.spatial.on_demand.log[index];
                if is_wanted(self, slot) && self.is_in_subtree(slot, top) {
                    list.push(slot);
                }
            }
        }
    }

    /// Has the new ancestors of `top` learn of the due nodes below it, though they may have read the log past those. The
    /// journal does not tell them of a descendant that was stale already.
    #[inline]
    pub(in crate::scene::graph) fn announce_due_under(&mut self, top: Slot) {
        let OnDemand { due, read_lens, .. } = &mut self.spatial.on_demand;
        if read_lens.is_empty() {
            return;
        }
        let journal = &mut self.transforms.journal;
        let is_whole = self.tree.walk_at_most(top, MAX_SEARCHED_ON_LINK, |slot| {
            if due.contains(slot) {
                journal.note(slot);
            }
        });
        if !is_whole {
            read_lens.clear();
        }
    }

    pub(in crate::scene) fn is_due(&self, slot: Slot) -> bool {
        self.spatial.on_demand.due.contains(slot)
    }

    pub(in crate::scene) fn make_due(&mut self, slot: Slot) {
        self.spatial.on_demand.make_due(slot);
    }

    pub(in crate::scene) fn make_all_due(&mut self) {
        self.spatial.on_demand.time_ms = None;
    }

    /// Notes that a due node is up to date, or else that the next query has to try again.
    pub(in crate::scene) fn finish_due(&mut self, slot: Slot, is_up_to_date: bool) {
        // What the update itself has moved must not make the node due again.
        self.read_journal();
        self.spatial.on_demand.due.remove(slot);
        if !is_up_to_date {
            self.make_due(slot);
        }
    }

    /// Makes `dependent` due when `source` next moves.
    pub(in crate::scene) fn add_dependent(&mut self, source: Slot, dependent: Slot) {
        // A slot that is stale would not be noted in the journal.
        self.transforms.absolute(&self.tree, source);
        // What has moved until now has been taken into account.
        self.read_journal();
        self.spatial.on_demand.has_sources.insert(dependent);
        let dependents = self.spatial.on_demand.dependents.entry(source).or_default();
        if !dependents.iter().rev().take(RECENT_DEPENDENTS).any(|&other| other == dependent) {
            dependents.push(dependent);
        }
    }
}
