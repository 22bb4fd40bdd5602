//! Sets of slots, 64 to a word.

use super::tree::Slot;

/// The number of slots in one word of a set.
pub(in crate::scene) const WORD_SLOTS: usize = u64::BITS as usize;

#[derive(Default)]
pub(super) struct BitSet {
    pub(super) words: Vec<u64>,
}

impl BitSet {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        self.words.resize(capacity.div_ceil(WORD_SLOTS), 0);
    }

    #[inline]
    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.words[slot as usize / WORD_SLOTS] & bit(slot) != 0
    }

    /// Adds `slot`, and returns whether it was absent.
    #[inline]
    pub(super) fn insert(&mut self, slot: Slot) -> bool {
        let word = &mut self.words[slot as usize / WORD_SLOTS];
        let was_absent = *word & bit(slot) == 0;
        if was_absent {
            *word |= bit(slot);
        }
        was_absent
    }

    /// Removes `slot`, and returns whether it was present.
    #[inline]
    pub(super) fn remove(&mut self, slot: Slot) -> bool {
        self.set(slot, false)
    }

    /// Adds or removes `slot`, and returns whether it was present before.
    #[inline]
    pub(super) fn set(&mut self, slot: Slot, present: bool) -> bool {
        let word = &mut self.words[slot as usize / WORD_SLOTS];
        let was_present = *word & bit(slot) != 0;
        *word = if present { *word | bit(slot) } else { *word & !bit(slot) };
        was_present
    }
}

#[inline]
fn bit(slot: Slot) -> u64 {
    1 << (slot % u64::BITS)
}

/// The slots whose bits are set in `word`, in rising order, given that it is the word at `index` of a set.
#[inline]
pub(super) fn slots_in(index: usize, mut word: u64) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let slot = (word != 0).then(|| index as Slot * u64::BITS + word.trailing_zeros());
        word &= word.wrapping_sub(1);
        slot
    })
}
