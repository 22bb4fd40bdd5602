//! Who is whose child. Linking and unlinking take constant time.

use crate::base::prefetch_item;

/// A node's place in the arrays.
pub(in crate::scene) type Slot = u32;

/// Slot 0 holds no node. As the parent of those that have none, it spares the hot loops a branch.
pub(in crate::scene) const NONE: Slot = 0;

#[derive(Default)]
pub(in crate::scene) struct Tree {
    pub(super) parents: Vec<Slot>,
    pub(super) first_children: Vec<Slot>,
    next_siblings: Vec<Slot>,
    /// A first child's is its parent's last child.
    previous_siblings: Vec<Slot>,
    /// Rises with each link made, so it orders siblings without a walk.
    arrivals: Vec<u64>,
    pub(in crate::scene) links_made: u64,
}

impl Tree {
    pub(super) fn grow_to(&mut self, slots: usize) {
        for links in [&mut self.parents, &mut self.first_children, &mut self.next_siblings, &mut self.previous_siblings]
        {
            links.resize(slots, NONE);
        }
        self.arrivals.resize(slots, 0);
    }

    #[inline]
    pub(in crate::scene) fn parent(&self, slot: Slot) -> Slot {
        self.parents[slot as usize]
    }

    #[inline]
    pub(in crate::scene) fn first_child(&self, slot: Slot) -> Slot {
        self.first_children[slot as usize]
    }

    pub(super) fn arrival(&self, slot: Slot) -> u64 {
        self.arrivals[slot as usize]
    }

    pub(in crate::scene) fn children(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(&self.next_siblings, self.first_child(slot))
    }

    /// Whether its first two children, if it has two, are close in memory: a guess at how its whole subtree lies.
    pub(super) fn has_children_in_a_row(&self, slot: Slot) -> bool {
        let first = self.first_child(slot);
        let second = self.next_siblings[first as usize];
        second == NONE || second.abs_diff(first) <= 64
    }

    /// `slot` and then its ancestors.
    pub(in crate::scene) fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(&self.parents, slot)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        for links in [&self.parents, &self.first_children, &self.next_siblings, &self.previous_siblings] {
            prefetch_item(links, slot as usize);
        }
        prefetch_item(&self.arrivals, slot as usize);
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
        self.links_made += 1;
        self.arrivals[child as usize] = self.links_made;
    }

    pub(super) fn unlink(&mut self, child: Slot) {
        let parent = std::mem::replace(&mut self.parents[child as usize], NONE);
        if parent == NONE {
            return;
        }
        let (first, previous) = (self.first_child(parent), self.previous_siblings[child as usize]);
        let next = std::mem::replace(&mut self.next_siblings[child as usize], NONE);
        if child == first {
            self.first_children[parent as usize] = next;
        } else {
            self.next_siblings[previous as usize] = next;
        }
        self.previous_siblings[if next == NONE { first } else { next } as usize] = previous;
    }

    /// Visits `top` and its descendants in tree order, and skips those of a node for which `visit` says `false`.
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

    /// Visits the descendants of `top` in no set order, and skips those of a node for which `is_dam` says `true`.
    ///
    /// Where relatives lie far apart this is several times quicker than `walk`, and elsewhere slower. It follows many
    /// links at once and does not branch on them, so their waits for memory overlap.
    #[inline]
    pub(super) fn flood(&self, top: Slot, queue: &mut Vec<Slot>, mut is_dam: impl FnMut(Slot) -> bool) {
        queue.resize(self.parents.len() + 1, NONE);
        let queue = queue.as_mut_slice();
        queue[0] = self.first_child(top);
        let (mut next, mut end) = (0, usize::from(queue[0] != NONE));
        while next < end {
            let slot = queue[next];
            next += 1;
            let (sibling, child) = (self.next_siblings[slot as usize], self.first_child(slot));
            queue[end] = sibling;
            end += usize::from(sibling != NONE);
            queue[end] = child;
            end += usize::from(!is_dam(slot) & (child != NONE));
        }
    }
}

fn chain(links: &[Slot], first: Slot) -> impl Iterator<Item = Slot> {
    std::iter::successors(Some(first), |&slot| Some(links[slot as usize])).take_while(|&slot| slot != NONE)
}
