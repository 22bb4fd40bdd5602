//! The hierarchy, as first-child and sibling links. Linking and unlinking take constant time, and no walk recurses.

use crate::base::prefetch_item;

/// A node's index in the store's arrays.
pub(in crate::scene) type Slot = u32;

/// Slot 0, which holds no node. It is the parent of every node that has none, which spares the hot loops a branch.
pub(in crate::scene) const NONE: Slot = 0;

/// Two siblings count as adjacent in memory if their slots differ by no more than this.
const MAX_ADJACENT_SLOTS: Slot = 64;

#[derive(Default)]
pub(in crate::scene) struct Tree {
    pub(super) parents: Vec<Slot>,
    pub(super) first_children: Vec<Slot>,
    next_siblings: Vec<Slot>,
    /// For a first child, this holds the parent's last child.
    previous_siblings: Vec<Slot>,
    /// When each node was linked to its parent. The number rises with each link, so it orders siblings without a walk.
    sequences: Vec<u64>,
    pub(in crate::scene) last_sequence: u64,
}

impl Tree {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { parents, first_children, next_siblings, previous_siblings, sequences, last_sequence: _ } = self;
        for links in [parents, first_children, next_siblings, previous_siblings] {
            links.resize(capacity, NONE);
        }
        sequences.resize(capacity, 0);
    }

    #[inline]
    pub(in crate::scene) fn parent(&self, slot: Slot) -> Slot {
        self.parents[slot as usize]
    }

    #[inline]
    pub(in crate::scene) fn first_child(&self, slot: Slot) -> Slot {
        self.first_children[slot as usize]
    }

    pub(super) fn sequence(&self, slot: Slot) -> u64 {
        self.sequences[slot as usize]
    }

    pub(in crate::scene) fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(&self.next_siblings, self.first_child(slot))
    }

    /// Whether the node's first two children, if it has two, are close in memory. That is a guess at the layout of its
    /// whole subtree.
    pub(super) fn has_adjacent_children(&self, slot: Slot) -> bool {
        let first = self.first_child(slot);
        let second = self.next_siblings[first as usize];
        second == NONE || second.abs_diff(first) <= MAX_ADJACENT_SLOTS
    }

    /// `slot` and then its ancestors.
    pub(in crate::scene) fn self_and_ancestors(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(&self.parents, slot)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        for links in [&self.parents, &self.first_children, &self.next_siblings, &self.previous_siblings] {
            prefetch_item(links, slot as usize);
        }
        self.prefetch_sequence(slot);
    }

    #[inline(always)]
    pub(super) fn prefetch_sequence(&self, slot: Slot) {
        prefetch_item(&self.sequences, slot as usize);
    }

    /// Makes `child`, which has no parent, the last child of `parent`.
    pub(super) fn link(&mut self, parent: Slot, child: Slot) {
        let first = self.first_child(parent);
        if first == NONE {
            self.first_children[parent as usize] = child;
            self.previous_siblings[child as usize] = child;
        } else {
            let last = std::mem::replace(&mut self.previous_siblings[first as usize], child);
            self.next_siblings[last as usize] = child;
            self.previous_siblings[child as usize] = last;
        }
        self.parents[child as usize] = parent;
        self.last_sequence += 1;
        self.sequences[child as usize] = self.last_sequence;
    }

    pub(super) fn unlink(&mut self, child: Slot) {
        let parent = std::mem::replace(&mut self.parents[child as usize], NONE);
        if parent == NONE {
            return;
        }
        let first = self.first_child(parent);
        let previous = self.previous_siblings[child as usize];
        let next = std::mem::replace(&mut self.next_siblings[child as usize], NONE);
        if child == first {
            self.first_children[parent as usize] = next;
        } else {
            self.next_siblings[previous as usize] = next;
        }
        self.previous_siblings[if next == NONE { first } else { next } as usize] = previous;
    }

    /// Visits `top` and its descendants in tree order. If `visit` returns `false`, that node's descendants are skipped.
    #[inline]
    pub(in crate::scene) fn walk(&self, top: Slot, mut visit: impl FnMut(Slot) -> bool) {
        let mut slot = top;
        loop {
            if visit(slot) && self.first_child(slot) != NONE {
                slot = self.first_child(slot);
                continue;
            }
            while slot != top && self.next_siblings[slot as usize] == NONE {
                slot = self.parent(slot);
            }
            if slot == top {
                return;
            }
            slot = self.next_siblings[slot as usize];
        }
    }

    /// Visits the first `max_count` of `top` and its descendants, in tree order. Returns whether those were all.
    #[inline]
    pub(in crate::scene) fn walk_at_most(&self, top: Slot, max_count: usize, mut visit: impl FnMut(Slot)) -> bool {
        let mut slot = top;
        for _ in 0..max_count {
            visit(slot);
            if self.first_child(slot) != NONE {
                slot = self.first_child(slot);
                continue;
            }
            while slot != top && self.next_siblings[slot as usize] == NONE {
                slot = self.parent(slot);
            }
            if slot == top {
                return true;
            }
            slot = self.next_siblings[slot as usize];
        }
        false
    }

    /// Visits the descendants of `top` in no set order. If `skips_children` returns `true`, that node's descendants are
    /// skipped. `queue` is scratch space.
    ///
    /// Where relatives lie far apart in memory this is faster than `walk`, and elsewhere slower. It follows many links at
    /// once and does not branch on them, so their cache misses overlap.
    #[inline]
    pub(super) fn walk_unordered(
        &self,
        top: Slot,
        queue: &mut Vec<Slot>,
        mut skips_children: impl FnMut(Slot) -> bool,
    ) {
        queue.resize(self.parents.len() + 1, NONE);
        let queue = queue.as_mut_slice();
        queue[0] = self.first_child(top);
        let mut next = 0;
        let mut end = usize::from(queue[0] != NONE);
        while next < end {
            let slot = queue[next];
            next += 1;
            let sibling = self.next_siblings[slot as usize];
            let child = self.first_child(slot);
            // Each link is always written, and only counted if it is wanted.
            queue[end] = sibling;
            end += usize::from(sibling != NONE);
            queue[end] = child;
            end += usize::from(!skips_children(slot) & (child != NONE));
        }
    }
}

/// Follows `links` from `first` until `NONE`.
fn chain(links: &[Slot], first: Slot) -> impl Iterator<Item = Slot> {
    std::iter::successors(Some(first), |&slot| Some(links[slot as usize])).take_while(|&slot| slot != NONE)
}
