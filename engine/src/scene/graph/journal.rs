//! A record of which slots have changed, for what is derived from the scene and must not visit all of it to catch up.

use super::bit_set::{WORD_SLOTS, slots_in};
use super::tree::Slot;

/// A set of slots that can be listed and emptied in time proportional to its size.
#[derive(Default)]
pub(super) struct SlotSet {
    /// As long as the last word that was ever used.
    words: Vec<u64>,
    /// The indices of the words that are not zero.
    used_words: Vec<u32>,
}

impl SlotSet {
    #[inline]
    pub(super) fn insert_word(&mut self, index: usize, bits: u64) {
        if self.words.len() <= index {
            self.words.resize(index + 1, 0);
            // Room for every word, so that a steady frame allocates nothing however much moves.
            self.used_words.reserve(index + 1 - self.used_words.len());
        }
        if self.words[index] == 0 && bits != 0 {
            self.used_words.push(index as u32);
        }
        self.words[index] |= bits;
    }

    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.used_words.is_empty()
    }

    pub(super) fn len(&self) -> usize {
        self.used_words.iter().map(|&index| self.words[index as usize].count_ones() as usize).sum()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Slot> {
        self.used_words.iter().flat_map(|&index| slots_in(index as usize, self.words[index as usize]))
    }

    pub(super) fn clear(&mut self) {
        for index in self.used_words.drain(..) {
            self.words[index as usize] = 0;
        }
    }

    pub(super) fn insert_all(&mut self, other: &Self) {
        for &index in &other.used_words {
            self.insert_word(index as usize, other.words[index as usize]);
        }
    }
}

/// The slots whose absolute transform, bounds, kind or inherited state has changed. It records nothing until it is
/// turned on, so a scene with no spatial index pays one predictable branch for a change.
///
/// A slot that is stale already is not noted when it moves again. So a reader must refresh the slots that it cares about.
#[derive(Default)]
pub(super) struct Journal {
    pub(super) is_on: bool,
    pub(super) slots: SlotSet,
}

impl Journal {
    #[inline(always)]
    pub(super) fn note(&mut self, slot: Slot) {
        if self.is_on {
            self.insert(slot);
        }
    }

    #[inline(never)]
    fn insert(&mut self, slot: Slot) {
        self.slots.insert_word(slot as usize / WORD_SLOTS, 1 << (slot % u64::BITS));
    }
}
