//! Who is whose child. Linking and unlinking take constant time.

/// A node's place in the arrays.
pub(in crate::scene) type Slot = u32;

/// Slot 0 holds no node. As the parent of those that have none, it spares the hot loops a branch.
pub(in crate::scene) const NONE: Slot = 0;

#[derive(Default)]
pub(in crate::scene) struct Tree {
    pub(super) parents: Vec<Slot>,
    first_children: Vec<Slot>,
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

    /// `slot` and then its ancestors.
    pub(in crate::scene) fn lineage(&self, slot: Slot) -> impl Iterator<Item = Slot> {
        chain(&self.parents, slot)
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
}

fn chain(links: &[Slot], first: Slot) -> impl Iterator<Item = Slot> {
    std::iter::successors(Some(first), |&slot| Some(links[slot as usize])).take_while(|&slot| slot != NONE)
}
