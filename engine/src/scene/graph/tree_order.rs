//! Compares two nodes by tree order (depth first, parents before children) without walking the tree.
//!
//! Two nodes are compared by climbing to their lowest common ancestor. To make that O(log depth), a node is first
//! indexed: it gets its depth and a jump pointer to an ancestor. Indexing is lazy, so a subtree that is never compared
//! costs nothing. Every ancestor of an indexed node must be indexed too, which is why moving a node unindexes its
//! whole subtree.

use std::cmp::Ordering;

use super::bit_set::BitSet;
use super::tree::{Slot, Tree};

#[derive(Default)]
pub(super) struct TreeOrder {
    /// Valid only for the slots in `indexed`.
    entries: Vec<Entry>,
    indexed: BitSet,
    /// Scratch space for the ancestors that `index` has yet to do.
    pending: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    depth: u32,
    /// An ancestor, spaced as in a skew-binary random-access list, so that any ancestor is O(log depth) steps away.
    jump: Slot,
}

impl TreeOrder {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { entries, indexed, pending: _ } = self;
        entries.resize(capacity, Entry::default());
        indexed.grow_to(capacity);
    }

    /// Unindexes the subtree of `top`, which has moved, and calls `on_unindexed` for each node that was indexed.
    #[inline]
    pub(super) fn invalidate(&mut self, tree: &Tree, top: Slot, mut on_unindexed: impl FnMut(Slot)) {
        tree.walk(top, |slot| {
            let was_indexed = self.indexed.remove(slot);
            if was_indexed {
                on_unindexed(slot);
            }
            was_indexed
        });
    }

    /// Indexes `slot` and its ancestors, so that it can be compared.
    pub(super) fn index(&mut self, tree: &Tree, slot: Slot) {
        self.pending.extend(tree.self_and_ancestors(slot).take_while(|&ancestor| self.indexed.insert(ancestor)));
        while let Some(slot) = self.pending.pop() {
            let parent = self.entry(tree.parent(slot));
            let first_jump = self.entry(parent.jump);
            let second_jump = self.entry(first_jump.jump);
            let jumps_are_equal = parent.depth - first_jump.depth == first_jump.depth - second_jump.depth;
            let jump = if jumps_are_equal { first_jump.jump } else { tree.parent(slot) };
            self.entries[slot as usize] = Entry { depth: parent.depth + 1, jump };
        }
    }

    /// Compares two indexed nodes. The order is total: nodes of separate trees go by their top nodes.
    pub(super) fn compare(&self, tree: &Tree, a: Slot, b: Slot) -> Ordering {
        let depth_a = self.entry(a).depth;
        let depth_b = self.entry(b).depth;
        let mut a = self.ancestor_at(tree, a, depth_b);
        let mut b = self.ancestor_at(tree, b, depth_a);
        if a == b {
            return depth_a.cmp(&depth_b);
        }
        while tree.parent(a) != tree.parent(b) {
            let jump_a = self.entry(a).jump;
            let jump_b = self.entry(b).jump;
            (a, b) = if jump_a == jump_b { (tree.parent(a), tree.parent(b)) } else { (jump_a, jump_b) };
        }
        // Only nodes that have never had a parent can share a sequence number.
        tree.sequence(a).cmp(&tree.sequence(b)).then(a.cmp(&b))
    }

    /// Whether the indexed `slot` is the indexed `top` or a descendant of it.
    pub(super) fn is_in_subtree(&self, tree: &Tree, slot: Slot, top: Slot) -> bool {
        self.ancestor_at(tree, slot, self.entry(top).depth) == top
    }

    fn entry(&self, slot: Slot) -> Entry {
        self.entries[slot as usize]
    }

    /// The ancestor of `slot` at `depth`, or `slot` itself if it is no deeper than that.
    fn ancestor_at(&self, tree: &Tree, mut slot: Slot, depth: u32) -> Slot {
        while self.entry(slot).depth > depth {
            let jump = self.entry(slot).jump;
            slot = if self.entry(jump).depth >= depth { jump } else { tree.parent(slot) };
        }
        slot
    }
}
