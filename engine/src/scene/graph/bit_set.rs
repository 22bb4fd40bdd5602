//! Sets of slots, 64 to a word.

use super::Slot;

#[derive(Default)]
pub(super) struct BitSet {
    pub(super) words: Vec<u64>,
}

impl BitSet {
    pub(super) fn grow_to(&mut self, slots: usize) {
        self.words.resize(slots.div_ceil(64), 0);
    }

    #[inline]
    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.words[slot as usize / 64] & bit(slot) != 0
    }

    /// Whether it was absent.
    #[inline]
    pub(super) fn insert(&mut self, slot: Slot) -> bool {
        let word = &mut self.words[slot as usize / 64];
        let was_absent = *word & bit(slot) == 0;
        if was_absent {
            *word |= bit(slot);
        }
        was_absent
    }

    /// Whether it was present.
    #[inline]
    pub(super) fn remove(&mut self, slot: Slot) -> bool {
        self.set(slot, false)
    }

    /// Whether it was present.
    #[inline]
    pub(super) fn set(&mut self, slot: Slot, present: bool) -> bool {
        let word = &mut self.words[slot as usize / 64];
        let was_present = *word & bit(slot) != 0;
        *word = if present { *word | bit(slot) } else { *word & !bit(slot) };
        was_present
    }
}

#[inline]
fn bit(slot: Slot) -> u64 {
    1 << (slot % 64)
}

/// The slots in word number `index` of a set, in rising order.
#[inline]
pub(super) fn slots_in(index: usize, mut word: u64) -> impl Iterator<Item = Slot> {
    std::iter::from_fn(move || {
        let slot = (word != 0).then(|| index as Slot * 64 + word.trailing_zeros());
        word &= word.wrapping_sub(1);
        slot
    })
}
