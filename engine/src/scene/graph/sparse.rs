//! An array for what most nodes lack.

use super::Slot;

/// A value for each slot, which takes memory only as far as the last slot that was ever given one.
pub(super) struct Sparse<T>(Vec<T>);

impl<T> Sparse<T> {
    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<&T> {
        self.0.get(slot as usize)
    }

    #[inline]
    pub(super) fn get_mut(&mut self, slot: Slot) -> Option<&mut T> {
        self.0.get_mut(slot as usize)
    }

    /// Makes room as far as `slot`, and fills it with `blank`.
    pub(super) fn reach(&mut self, slot: Slot, blank: impl FnMut() -> T) -> &mut T {
        if self.0.len() <= slot as usize {
            self.0.resize_with(slot as usize + 1, blank);
        }
        &mut self.0[slot as usize]
    }

    /// Storing `blank` never makes room.
    #[inline]
    pub(super) fn set(&mut self, slot: Slot, value: T, blank: T)
    where
        T: Clone + PartialEq,
    {
        if (slot as usize) < self.0.len() || value != blank {
            *self.reach(slot, || blank.clone()) = value;
        }
    }

    pub(super) fn as_slice(&self) -> &[T] {
        &self.0
    }
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
