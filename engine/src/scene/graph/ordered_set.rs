//! A set of nodes that is kept sorted in tree order, for the update steps to loop over.
//!
//! Adding, removing or moving a node only flips bits. The next `sort` merges those nodes into the list by binary
//! search, so a frame in which the set did not change sorts nothing and walks no tree.

use super::bit_set::{BitSet, slots_in};
use super::tree::{NONE, Slot, Tree};
use super::tree_order::TreeOrder;

#[derive(Default)]
pub(super) struct OrderedSet {
    members: BitSet,
    /// The members in tree order, as of the last `sort`. Empty while it is lent out.
    list: Vec<Slot>,
    /// The members whose position in `list` is still right.
    sorted: BitSet,
    needs_sort: bool,
    /// Scratch space for the members that `sort` has yet to insert.
    unsorted: Vec<Slot>,
}

impl OrderedSet {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { members, list: _, sorted, needs_sort: _, unsorted: _ } = self;
        members.grow_to(capacity);
        sorted.grow_to(capacity);
    }

    pub(super) fn members(&self) -> &BitSet {
        &self.members
    }

    /// Adds or removes `slot`, and returns whether that changed the set.
    #[inline]
    pub(super) fn set(&mut self, slot: Slot, is_member: bool) -> bool {
        if self.members.contains(slot) == is_member {
            return false;
        }
        self.members.set(slot, is_member);
        self.sorted.remove(slot);
        self.needs_sort = true;
        true
    }

    /// Notes that `slot`, which need not be a member, has a new position in tree order.
    #[inline]
    pub(super) fn mark_moved(&mut self, slot: Slot) {
        self.needs_sort |= self.sorted.remove(slot);
    }

    /// Lends out the members in tree order, so that the caller can loop over them without borrowing the store. The
    /// list must go back through `return_list` before the set is sorted again.
    pub(super) fn lend_list(&mut self, tree: &Tree, order: &mut TreeOrder) -> Vec<Slot> {
        self.sort(tree, order);
        std::mem::take(&mut self.list)
    }

    pub(super) fn return_list(&mut self, list: Vec<Slot>) {
        self.list = list;
    }

    /// The members that are also in `filter`, in tree order. The other members are not visited.
    pub(super) fn intersection(&mut self, tree: &Tree, order: &mut TreeOrder, filter: &BitSet) -> Vec<Slot> {
        self.sort(tree, order);
        let words = self.members.words.iter().zip(&filter.words).enumerate();
        let mut slots: Vec<Slot> =
            words.flat_map(|(index, (members, filter))| slots_in(index, members & filter)).collect();
        slots.sort_unstable_by(|&a, &b| order.compare(tree, a, b));
        slots
    }

    fn sort(&mut self, tree: &Tree, order: &mut TreeOrder) {
        let Self { members, list, sorted, needs_sort, unsorted } = self;
        if !std::mem::take(needs_sort) {
            return;
        }
        list.retain(|&slot| sorted.contains(slot));
        for (index, (sorted, &members)) in sorted.words.iter_mut().zip(&members.words).enumerate() {
            unsorted.extend(slots_in(index, members & !*sorted));
            *sorted = members;
        }
        for &slot in unsorted.iter() {
            order.index(tree, slot);
        }
        unsorted.sort_unstable_by(|&a, &b| order.compare(tree, a, b));

        // Merging from the back moves each old entry at most once.
        let mut end = list.len();
        list.resize(end + unsorted.len(), NONE);
        while let Some(slot) = unsorted.pop() {
            let unmoved = &list[..end];
            let is_before = |&other: &Slot| order.compare(tree, other, slot).is_lt();
            // A new node is a last child, so it often comes after all the others and needs no search.
            let at = if unmoved.last().is_none_or(is_before) { end } else { unmoved.partition_point(is_before) };
            list.copy_within(at..end, at + unsorted.len() + 1);
            list[at + unsorted.len()] = slot;
            end = at;
        }
    }
}
