//! Keeps users' destructors from running while the [`Store`](super::Store) is borrowed.
//!
//! Dropping a material may drop a shader, its callback, and a node that the callback held, which borrows the store.
//! So such values live in a [`Releasing`] column, which cannot be written without a [`Released`] to take the old value.
//! Only [`Graph::edit`] makes one, and it drops the contents after the borrow has ended.

use smallvec::SmallVec;

use super::sparse::Sparse;
use super::{Graph, Slot, Store};
use crate::base::for_each_despite_panics;
use crate::video::Material;

/// The values that the store gave up during one borrow, which are dropped when that borrow has ended.
pub(in crate::scene) struct Released(SmallVec<[Value; 2]>);

/// Each type that a [`Releasing`] column can hold.
#[expect(dead_code, reason = "the values are held only to be dropped")]
pub(super) enum Value {
    Materials(Box<[Material]>),
}

impl From<Box<[Material]>> for Value {
    fn from(materials: Box<[Material]>) -> Self {
        Self::Materials(materials)
    }
}

/// An optional value for each slot, whose destructor may run user code.
pub(super) struct Releasing<T>(Sparse<Option<T>>);

impl<T: Into<Value>> Releasing<T> {
    #[inline]
    pub(super) fn get(&self, slot: Slot) -> Option<&T> {
        self.0.get(slot)?.as_ref()
    }

    #[inline]
    pub(super) fn set(&mut self, slot: Slot, value: Option<T>, released: &mut Released) {
        let old = match value {
            Some(value) => self.0.get_or_grow(slot, || None).replace(value),
            None => self.0.get_mut(slot).and_then(Option::take),
        };
        if let Some(old) = old {
            released.0.push(old.into());
        }
    }
}

impl<T> Releasing<Box<[T]>> {
    /// Exchanges the slot's items with `items`, and returns the slot's new ones. Does nothing unless they are equally
    /// many. The caller must drop `items` after the borrow has ended.
    pub(super) fn swap_slice(&mut self, slot: Slot, items: &mut [T]) -> Option<&[T]> {
        let stored = self.0.get_mut(slot)?.as_deref_mut()?;
        if stored.len() != items.len() {
            return None;
        }
        stored.swap_with_slice(items);
        Some(stored)
    }
}

impl<T> Default for Releasing<T> {
    fn default() -> Self {
        Self(Sparse::default())
    }
}

impl Graph {
    /// Borrows the store for a change that may release something, and drops what was released afterwards.
    #[inline]
    pub(in crate::scene) fn edit<R>(&self, change: impl FnOnce(&mut Store, &mut Released) -> R) -> R {
        let mut released = Released(SmallVec::new());
        let result = change(&mut self.store.borrow_mut(), &mut released);
        if !released.0.is_empty() {
            for_each_despite_panics(released.0, drop);
        }
        result
    }
}
