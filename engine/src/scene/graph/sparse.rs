//! A column for a property that most nodes leave at its default.

use super::tree::Slot;

/// A value for each slot, which takes memory only as far as the last slot that was ever given one.
#[derive(Clone)]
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

    /// The value for `slot`. If the column is too short, it first grows, filled with `default`.
    pub(super) fn get_or_grow(&mut self, slot: Slot, default: impl FnMut() -> T) -> &mut T {
        if self.0.len() <= slot as usize {
            self.0.resize_with(slot as usize + 1, default);
        }
        &mut self.0[slot as usize]
    }

    /// Stores `value`. The column does not grow just to store `default`.
    ///
    /// Inlined, so that resetting a slot compiles to one bounds check. `marshlight bench churn` shows the cost.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: Slot, value: T, default: T)
    where
        T: Clone + PartialEq,
    {
        if let Some(stored) = self.get_mut(slot) {
            *stored = value;
        } else if value != default {
            *self.get_or_grow(slot, || default.clone()) = value;
        }
    }

    pub(super) fn as_slice(&self) -> &[T] {
        &self.0
    }

    pub(super) fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
