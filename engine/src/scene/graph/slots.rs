//! The slot allocator: which node is in each slot, and which slots are free.

use super::tree::{NONE, Slot};
use crate::base::{WeakHandle, prefetch_item};
use crate::scene::SceneNode;
use crate::scene::node::NodeCore;

#[derive(Default)]
pub(in crate::scene) struct Slots {
    nodes: Vec<Option<WeakHandle<NodeCore>>>,
    /// For each node that has a parent, the handle through which that parent owns it.
    held_by_parent: Vec<Option<SceneNode>>,
    /// A stack, so the slot that was freed last is reused first.
    free: Vec<Slot>,
}

impl Slots {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { nodes, held_by_parent, free } = self;
        let new_slots = nodes.len() as Slot..capacity as Slot;
        free.extend(new_slots.rev().filter(|&slot| slot != NONE));
        nodes.resize(capacity, None);
        held_by_parent.resize_with(capacity, || None);
    }

    /// Gives `node` a free slot, or `NONE` if the store has not grown to make one.
    pub(super) fn occupy(&mut self, node: WeakHandle<NodeCore>) -> Slot {
        let slot = self.free.pop().unwrap_or(NONE);
        self.nodes[slot as usize] = Some(node);
        slot
    }

    pub(super) fn vacate(&mut self, slot: Slot) {
        // A node that still had a parent would not be destroyed.
        let Self { nodes, held_by_parent: _, free } = self;
        nodes[slot as usize] = None;
        free.push(slot);
    }

    pub(super) fn is_full(&self) -> bool {
        self.free.is_empty()
    }

    /// The number of nodes.
    pub(super) fn len(&self) -> usize {
        // `NONE` is neither free nor a node.
        self.capacity() - self.free.len() - 1
    }

    /// The number of slots, free or not.
    pub(super) fn capacity(&self) -> usize {
        self.nodes.len()
    }

    #[inline(always)]
    pub(super) fn node(&self, slot: Slot) -> Option<SceneNode> {
        match self.held_by_parent(slot) {
            Some(node) => Some(node.grab()),
            None => self.upgrade(slot),
        }
    }

    #[inline(never)]
    fn upgrade(&self, slot: Slot) -> Option<SceneNode> {
        self.nodes[slot as usize].as_ref()?.upgrade().map(SceneNode)
    }

    /// The handle through which the node's parent owns it, or `None` if it has no parent.
    #[inline(always)]
    pub(in crate::scene) fn held_by_parent(&self, slot: Slot) -> Option<&SceneNode> {
        self.held_by_parent[slot as usize].as_ref()
    }

    /// Adds a parent's reference to `node`, unless it has one already.
    pub(super) fn grab_for_parent(&mut self, node: &SceneNode) {
        self.held_by_parent[node.slot() as usize].get_or_insert_with(|| node.grab());
    }

    /// Takes the parent's reference out. It may be the last, so it must not be dropped while the store is borrowed.
    #[must_use]
    pub(super) fn take_from_parent(&mut self, slot: Slot) -> Option<SceneNode> {
        self.held_by_parent[slot as usize].take()
    }

    #[inline(always)]
    pub(super) fn prefetch_handle(&self, slot: Slot) {
        prefetch_item(&self.held_by_parent, slot as usize);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        self.prefetch_handle(slot);
        prefetch_item(&self.nodes, slot as usize);
    }
}
