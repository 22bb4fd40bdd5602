//! The nodes whose kind has an [`updater`](crate::scene::ISceneNode::updater), in tree order, and the followers,
//! whose kind has a [`transform_updater`](crate::scene::ISceneNode::transform_updater).

use std::collections::BTreeSet;

use super::bit_set::BitSet;
use super::ordered_set::OrderedSet;
use super::sparse::Sparse;
use super::tree::{NONE, Slot, Tree};
use super::tree_order::TreeOrder;

#[derive(Default)]
pub(in crate::scene) struct Updaters {
    /// Includes the nodes that are hidden, paused or outside the scene, which the pass skips.
    pub(super) nodes: OrderedSet,
    /// The nodes that have been in `nodes` ever since the pass began. A slot that is freed and reused during the pass is
    /// still on the pass's list, but not in this set.
    due: BitSet,
    /// The nearest follower among each node and its ancestors, or `NONE`. A follower's entry is its own slot.
    nearest_followers: Sparse<Slot>,
    /// The nodes whose kind has a [`draw_updater`](crate::scene::ISceneNode::draw_updater).
    before_draw: BTreeSet<Slot>,
}

impl Updaters {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { nodes, due, nearest_followers: _, before_draw: _ } = self;
        nodes.grow_to(capacity);
        due.grow_to(capacity);
    }

    #[inline]
    pub(super) fn vacate(&mut self, slot: Slot) {
        self.set(slot, false);
        self.set_before_draw(slot, false);
        self.nearest_followers.set(slot, NONE, NONE);
    }

    /// The nearest follower among `slot` and its ancestors. `NONE` if there is none, or if `slot` is `NONE`.
    #[inline(always)]
    pub(in crate::scene) fn nearest_follower(&self, slot: Slot) -> Slot {
        self.nearest_followers.get(slot).copied().unwrap_or(NONE)
    }

    #[inline]
    pub(super) fn set_follower(&mut self, tree: &Tree, slot: Slot, is_follower: bool) {
        if is_follower != (self.nearest_follower(slot) == slot) {
            let nearest = if is_follower { slot } else { self.nearest_follower(tree.parent(slot)) };
            self.nearest_followers.set(slot, nearest, NONE);
            tree.walk(slot, |below| below == slot || self.inherit_follower(below, tree.parent(below)));
        }
    }

    /// Gives `slot` its parent's nearest follower, unless it is a follower itself. Returns whether that was a change.
    #[inline]
    pub(super) fn inherit_follower(&mut self, slot: Slot, parent: Slot) -> bool {
        let before = self.nearest_follower(slot);
        let inherited = self.nearest_follower(parent);
        let has_changed = before != slot && before != inherited;
        if has_changed {
            self.nearest_followers.set(slot, inherited, NONE);
        }
        has_changed
    }

    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.nodes.members().contains(slot)
    }

    #[inline]
    pub(super) fn set(&mut self, slot: Slot, has_updater: bool) {
        let Self { nodes, due, nearest_followers: _, before_draw: _ } = self;
        if nodes.set(slot, has_updater) {
            due.remove(slot);
        }
    }

    pub(super) fn updates_before_draw(&self, slot: Slot) -> bool {
        self.before_draw.contains(&slot)
    }

    #[inline]
    pub(super) fn set_before_draw(&mut self, slot: Slot, has_draw_updater: bool) {
        if has_draw_updater {
            self.before_draw.insert(slot);
        } else if !self.before_draw.is_empty() {
            self.before_draw.remove(&slot);
        }
    }

    /// The first slot, from `first` on, that has a draw updater.
    pub(in crate::scene) fn next_before_draw(&self, first: Slot) -> Option<Slot> {
        self.before_draw.range(first..).next().copied()
    }

    /// Makes every updater due, and lends out their nodes in tree order until `end_pass`.
    pub(super) fn begin_pass(&mut self, tree: &Tree, order: &mut TreeOrder) -> Vec<Slot> {
        let slots = self.nodes.lend_list(tree, order);
        if !slots.is_empty() {
            self.due.words.copy_from_slice(&self.nodes.members().words);
        }
        slots
    }

    pub(in crate::scene) fn end_pass(&mut self, slots: Vec<Slot>) {
        self.nodes.return_list(slots);
    }

    pub(in crate::scene) fn is_due(&self, slot: Slot) -> bool {
        self.due.contains(slot)
    }
}
