//! What programs and higher modules attach to a node: its id, its components and its destroy callbacks.
//!
//! Components and callbacks are user code, so nothing here drops one. `destruction.rs` takes them out of the store
//! before the node's slot is vacated.

use super::sparse::Sparse;
use super::{Slot, Store};
use crate::scene::{Components, SceneNode};

/// Called as a node is destroyed.
type DestroyCallback = Box<dyn FnOnce()>;

const NO_ID: i32 = -1;

/// Every column is sparse, so none has to grow with the store.
#[derive(Default)]
pub(super) struct Extras {
    ids: Sparse<i32>,
    components: Sparse<Components>,
    on_destroy: Sparse<Vec<DestroyCallback>>,
}

/// The part of a node's extras that a copy of the node gets as it is.
pub(super) struct ExtrasSnapshot {
    id: i32,
}

impl Extras {
    pub(super) fn grow_to(&mut self, _capacity: usize) {
        let Self { ids: _, components: _, on_destroy: _ } = self;
    }

    #[inline]
    pub(super) fn vacate(&mut self, slot: Slot) {
        // The node's components and destroy callbacks have already been taken out.
        let Self { ids, components: _, on_destroy: _ } = self;
        ids.set(slot, NO_ID, NO_ID);
    }

    pub(super) fn snapshot(&self, slot: Slot) -> ExtrasSnapshot {
        // Cloning a component runs user code, so `duplicate` does that while the store is not borrowed.
        let Self { ids, components: _, on_destroy: _ } = self;
        ExtrasSnapshot { id: ids.get(slot).copied().unwrap_or(NO_ID) }
    }

    pub(super) fn restore(&mut self, slot: Slot, snapshot: ExtrasSnapshot) {
        let ExtrasSnapshot { id } = snapshot;
        self.ids.set(slot, id, NO_ID);
    }

    /// Moves what a snapshot leaves out to the node's slot in another store.
    pub(super) fn transfer(&mut self, slot: Slot, target: &mut Self, target_slot: Slot) {
        let Self { ids: _, components, on_destroy } = self;
        if let Some(components) = components.get_mut(slot)
            && !components.is_empty()
        {
            std::mem::swap(components, target.components.get_or_grow(target_slot, Components::default));
        }
        if let Some(callbacks) = on_destroy.get_mut(slot)
            && !callbacks.is_empty()
        {
            target.on_destroy.get_or_grow(target_slot, Vec::new).append(callbacks);
        }
    }
}

impl Store {
    pub(in crate::scene) fn id(&self, slot: Slot) -> i32 {
        self.extras.ids.get(slot).copied().unwrap_or(NO_ID)
    }

    pub(in crate::scene) fn set_id(&mut self, slot: Slot, id: i32) {
        self.extras.ids.set(slot, id, NO_ID);
    }

    /// `None` for a node that has no components.
    #[inline]
    pub(in crate::scene) fn typed_components(&self, slot: Slot) -> Option<&Components> {
        self.extras.components.get(slot).filter(|components| !components.is_empty())
    }

    pub(in crate::scene) fn nodes_with_components(&self) -> Vec<SceneNode> {
        let slots = 0..self.extras.components.as_slice().len() as Slot;
        slots.filter(|&slot| self.typed_components(slot).is_some()).filter_map(|slot| self.node(slot)).collect()
    }

    pub(in crate::scene) fn typed_components_mut(&mut self, slot: Slot) -> &mut Components {
        self.extras.components.get_or_grow(slot, Components::default)
    }

    pub(in crate::scene) fn add_destroy_callback(&mut self, slot: Slot, callback: DestroyCallback) {
        self.extras.on_destroy.get_or_grow(slot, Vec::new).push(callback);
    }

    pub(in crate::scene) fn take_destroy_callbacks(&mut self, slot: Slot) -> Vec<DestroyCallback> {
        self.extras.on_destroy.get_mut(slot).map(std::mem::take).unwrap_or_default()
    }

    pub(in crate::scene) fn has_destroy_callbacks(&self, slot: Slot) -> bool {
        self.extras.on_destroy.get(slot).is_some_and(|callbacks| !callbacks.is_empty())
    }

    /// Whether any node of this store has ever had a destroy callback, as each node with a listener or a schedule has.
    pub(in crate::scene) fn ever_had_destroy_callbacks(&self) -> bool {
        !self.extras.on_destroy.as_slice().is_empty()
    }
}
