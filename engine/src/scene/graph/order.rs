//! The animated nodes in tree order, kept up without walking the tree.
//!
//! A node that comes, goes or moves is struck off the list or put in by binary search. Two nodes are compared by
//! climbing to where their lines meet. So that this is quick at any depth, each node on the way has a rank: its depth,
//! and a shortcut up. A ranked node has only ranked ancestors, and a subtree without animators is never ranked.

use std::cmp::Ordering;

use super::bit_set::{BitSet, slots_in};
use super::tree::Tree;
use super::{NONE, Slot};

#[derive(Default)]
pub(super) struct Order {
    /// May hold slots that are no longer `listed`, until the next `update`.
    pub(super) slots: Vec<Slot>,
    listed: BitSet,
    wanted: BitSet,
    is_outdated: bool,
    ranks: Vec<Rank>,
    ranked: BitSet,
    newcomers: Vec<Slot>,
    lineage: Vec<Slot>,
}

#[derive(Clone, Copy, Default)]
struct Rank {
    depth: u32,
    /// An ancestor, spaced as in a skew-binary list: any other is a logarithmic number of steps away.
    shortcut: Slot,
}

impl Order {
    pub(super) fn grow_to(&mut self, slots: usize) {
        self.ranks.resize(slots, Rank::default());
        [&mut self.listed, &mut self.wanted, &mut self.ranked].into_iter().for_each(|set| set.grow_to(slots));
    }

    /// Says whether `slot` belongs on the list: whether it is in the scene and has an animator.
    pub(super) fn set_wanted(&mut self, slot: Slot, wanted: bool) {
        if self.wanted.set(slot, wanted) != wanted {
            self.listed.remove(slot);
            self.is_outdated = true;
        }
    }

    /// `top` has a new place in the tree.
    pub(super) fn displace(&mut self, tree: &Tree, top: Slot) {
        tree.walk(top, |slot| {
            self.is_outdated |= self.listed.remove(slot);
            self.ranked.remove(slot)
        });
    }

    pub(super) fn update(&mut self, tree: &Tree) {
        if !std::mem::take(&mut self.is_outdated) {
            return;
        }
        self.slots.retain(|&slot| self.listed.contains(slot));
        let mut newcomers = std::mem::take(&mut self.newcomers);
        for (index, (listed, wanted)) in self.listed.words.iter_mut().zip(&self.wanted.words).enumerate() {
            newcomers.extend(slots_in(index, wanted & !std::mem::replace(listed, *wanted)));
        }
        newcomers.iter().for_each(|&slot| self.rank(tree, slot));
        newcomers.sort_unstable_by(|&a, &b| self.compare(tree, a, b));

        // Merging from the back moves each old entry at most once.
        let mut end = self.slots.len();
        self.slots.resize(end + newcomers.len(), NONE);
        while let Some(slot) = newcomers.pop() {
            let (others, is_before) = (&self.slots[..end], |&other: &Slot| self.compare(tree, other, slot).is_lt());
            // A new node is a last child, so it often comes after all the others.
            let at = if others.last().is_none_or(is_before) { end } else { others.partition_point(is_before) };
            self.slots.copy_within(at..end, at + newcomers.len() + 1);
            self.slots[at + newcomers.len()] = slot;
            end = at;
        }
        self.newcomers = newcomers;
    }

    /// The listed slots that are in `set`, in order. The time does not depend on how many others are listed.
    pub(super) fn among(&mut self, tree: &Tree, set: &BitSet) -> Vec<Slot> {
        self.update(tree);
        let words = self.listed.words.iter().zip(&set.words).enumerate();
        let mut slots: Vec<Slot> = words.flat_map(|(index, (listed, set))| slots_in(index, listed & set)).collect();
        slots.sort_unstable_by(|&a, &b| self.compare(tree, a, b));
        slots
    }

    fn rank(&mut self, tree: &Tree, slot: Slot) {
        self.lineage.extend(tree.lineage(slot).take_while(|&ancestor| self.ranked.insert(ancestor)));
        while let Some(slot) = self.lineage.pop() {
            let parent = self.rank_of(tree.parent(slot));
            let near = self.rank_of(parent.shortcut);
            let equal_strides = parent.depth - near.depth == near.depth - self.rank_of(near.shortcut).depth;
            let shortcut = if equal_strides { near.shortcut } else { tree.parent(slot) };
            self.ranks[slot as usize] = Rank { depth: parent.depth + 1, shortcut };
        }
    }

    fn rank_of(&self, slot: Slot) -> Rank {
        self.ranks[slot as usize]
    }

    fn compare(&self, tree: &Tree, a: Slot, b: Slot) -> Ordering {
        let (depth_a, depth_b) = (self.rank_of(a).depth, self.rank_of(b).depth);
        let (mut a, mut b) = (self.ancestor_at(tree, a, depth_b), self.ancestor_at(tree, b, depth_a));
        if a == b {
            return depth_a.cmp(&depth_b);
        }
        while tree.parent(a) != tree.parent(b) {
            let shortcuts = (self.rank_of(a).shortcut, self.rank_of(b).shortcut);
            (a, b) = if shortcuts.0 == shortcuts.1 { (tree.parent(a), tree.parent(b)) } else { shortcuts };
        }
        tree.arrival(a).cmp(&tree.arrival(b))
    }

    fn ancestor_at(&self, tree: &Tree, mut slot: Slot, depth: u32) -> Slot {
        while self.rank_of(slot).depth > depth {
            let shortcut = self.rank_of(slot).shortcut;
            slot = if self.rank_of(shortcut).depth >= depth { shortcut } else { tree.parent(slot) };
        }
        slot
    }
}
