//! A dynamic bounding volume hierarchy (BVH) with four children to a node, and one slot's box in each leaf.
//!
//! A leaf that moves only refits the boxes above it. Two rules keep the tree good without rebuilding all of it:
//!
//! - A child that has stretched its node to `MAX_STRETCH` times its area is taken out and inserted again.
//! - A subtree that insertions have made lopsided is built again, as in a scapegoat tree. That bounds the depth.

use std::ops::Range;

use smallvec::SmallVec;

use crate::base::{Aabb, FourBoxes, Probe, SearchStack, prefetch};
use crate::scene::graph::Slot;
use crate::scene::graph::sparse::Sparse;

/// How many times its area at rest a node may have. With less, things that only sway are inserted again and again.
/// With more, rays meet more boxes. `marshlight bench pick` measures it.
const MAX_STRETCH: f32 = 2.5;

/// A subtree with fewer leaves than this is never lopsided.
const MIN_LOPSIDED_LEAVES: u32 = 16;

/// `refit_all` builds the tree again if more than one node in this many is stretched.
const NODES_PER_STRETCHED_NODE: usize = 8;

/// A search of a large tree mostly waits for memory. A build puts each node just before those below it, so a subtree of up
/// to this many leaves is fetched at once. To check its worth, set it to 0 and run `marshlight bench pick`.
const MAX_PREFETCHED_LEAVES: u32 = 16;
const NODE_LINES: usize = 2;
const PREFETCHED_SUBTREE_LINES: usize = 5 * NODE_LINES;

const ROOT: u32 = 0;

/// A leaf's slot with `LEAF` set, or the index of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Child(u32);

impl Child {
    const LEAF: u32 = 1 << 31;

    fn leaf(slot: Slot) -> Self {
        Self(slot | Self::LEAF)
    }

    #[inline]
    fn slot(self) -> Option<Slot> {
        if self.0 & Self::LEAF == 0 { None } else { Some(self.0 & !Self::LEAF) }
    }
}

/// A lane of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place(u32);

impl Place {
    const NOWHERE: Self = Self(u32::MAX);

    fn new(node: u32, lane: usize) -> Self {
        Self(node * 4 + lane as u32)
    }

    fn node(self) -> u32 {
        self.0 / 4
    }

    fn lane(self) -> usize {
        self.0 as usize % 4
    }
}

/// It fills two cache lines. Only the root has fewer than two children.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Node {
    boxes: FourBoxes,
    /// The first `len` are in use.
    children: [Child; 4],
    len: u32,
    place: Place,
    leaf_count: u32,
    /// The area of the node's box when it was built, plus what insertions have added.
    rest_area: f32,
}

impl Node {
    const EMPTY: Self = Self {
        boxes: FourBoxes::EMPTY,
        children: [Child(0); 4],
        len: 0,
        place: Place::NOWHERE,
        leaf_count: 0,
        rest_area: 0.0,
    };

    fn lanes(&self) -> Range<usize> {
        0..self.len as usize
    }
}

/// A slot with its box.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    pub(super) slot: Slot,
    pub(super) bounds: Aabb,
}

#[derive(Clone)]
pub(in crate::scene) struct BoxTree {
    nodes: Vec<Node>,
    free_nodes: Vec<u32>,
    places: Sparse<Place>,
    /// Scratch space for the leaves of a subtree that is built again.
    leaves: Vec<Leaf>,
    /// Scratch space for a list of nodes.
    queue: Vec<u32>,
}

/// Half the surface area, which is proportional to the chance that a ray hits the box.
#[inline]
fn area(bounds: Aabb) -> f32 {
    /// Keeps the products finite.
    const MAX_SIDE: f32 = 1e18;
    let size = bounds.size().map(|side| if side < MAX_SIDE { side } else { MAX_SIDE });
    size.x * size.y + size.y * size.z + size.z * size.x
}

/// Building.
impl BoxTree {
    pub(super) fn new(mut leaves: Vec<Leaf>) -> Self {
        let mut nodes = Vec::with_capacity(leaves.len() / 3 + 8);
        nodes.push(Node::EMPTY);
        let places = Sparse::default();
        let mut tree = Self { nodes, free_nodes: Vec::new(), places, leaves: Vec::new(), queue: Vec::new() };
        tree.build(ROOT, &mut leaves);
        tree
    }

    /// Fills the childless `node` with `leaves`. Each level has a quarter of the leaves, so this recursion is shallow.
    fn build(&mut self, node: u32, leaves: &mut [Leaf]) {
        let leaf_count = leaves.len();
        // Every child but the last gets a whole power of four, so that nearly all nodes are full.
        let mut share = 1;
        while share * 4 < leaf_count {
            share *= 4;
        }
        let (low, high) = split(leaves, share * leaf_count.div_ceil(share).div_ceil(2));
        let ((a, b), (c, d)) = (split(low, share), split(high, share));
        for part in [a, b, c, d] {
            match part {
                [] => {}
                &mut [Leaf { slot, bounds }] => self.push_child(node, Child::leaf(slot), bounds),
                _ => {
                    let child = self.allocate();
                    self.build(child, part);
                    self.push_child(node, Child(child), self.node(child).boxes.union());
                }
            }
        }
        let node = self.node_mut(node);
        node.leaf_count = leaf_count as u32;
        node.rest_area = if leaf_count == 0 { 0.0 } else { area(node.boxes.union()) };
    }

    fn rebuild(&mut self, top: u32) {
        let mut leaves = std::mem::take(&mut self.leaves);
        self.list_subtree(top);
        for &index in &self.queue {
            let node = &self.nodes[index as usize];
            let leaf = |lane: usize| Some(Leaf { slot: node.children[lane].slot()?, bounds: node.boxes.get(lane) });
            leaves.extend(node.lanes().filter_map(leaf));
        }
        self.free_nodes.extend(self.queue[1..].iter().rev());
        *self.node_mut(top) = Node { place: self.node(top).place, ..Node::EMPTY };
        self.build(top, &mut leaves);
        leaves.clear();
        self.leaves = leaves;
    }

    /// Fills `queue` with `top` and the nodes below it, each before its children.
    fn list_subtree(&mut self, top: u32) {
        self.queue.clear();
        self.queue.push(top);
        let mut next = 0;
        while let Some(&index) = self.queue.get(next) {
            let node = &self.nodes[index as usize];
            let inner = node.children[node.lanes()].iter().filter(|child| child.slot().is_none());
            self.queue.extend(inner.map(|child| child.0));
            next += 1;
        }
    }

    fn allocate(&mut self) -> u32 {
        let Some(index) = self.free_nodes.pop() else {
            self.nodes.push(Node::EMPTY);
            return self.nodes.len() as u32 - 1;
        };
        *self.node_mut(index) = Node::EMPTY;
        index
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    fn node_mut(&mut self, index: u32) -> &mut Node {
        &mut self.nodes[index as usize]
    }

    fn push_child(&mut self, node: u32, child: Child, bounds: Aabb) {
        self.node_mut(node).len += 1;
        self.put(Place::new(node, self.node(node).len as usize - 1), child, bounds);
    }

    fn put(&mut self, place: Place, child: Child, bounds: Aabb) {
        let node = self.node_mut(place.node());
        node.children[place.lane()] = child;
        node.boxes.set(place.lane(), bounds);
        match child.slot() {
            Some(slot) => self.places.set(slot, place, Place::NOWHERE),
            None => self.node_mut(child.0).place = place,
        }
    }

    fn leaves_under(&self, child: Child) -> u32 {
        if child.slot().is_some() { 1 } else { self.node(child.0).leaf_count }
    }
}

/// Parts `leaves` along the axis on which their centres spread most, with at most `count` in the first part.
fn split(leaves: &mut [Leaf], count: usize) -> (&mut [Leaf], &mut [Leaf]) {
    if count < leaves.len() {
        let size = Aabb::around(leaves.iter().map(|leaf| leaf.bounds.center())).unwrap_or_default().size();
        let axis = (0..3).max_by(|&a, &b| size[a].total_cmp(&size[b])).unwrap_or(0);
        let key = |leaf: &Leaf| leaf.bounds.min()[axis] + leaf.bounds.max()[axis];
        leaves.select_nth_unstable_by(count, |a, b| key(a).total_cmp(&key(b)));
    }
    leaves.split_at_mut(count.min(leaves.len()))
}

/// Editing.
impl BoxTree {
    pub(super) fn len(&self) -> usize {
        self.node(ROOT).leaf_count as usize
    }

    fn place_of(&self, slot: Slot) -> Option<Place> {
        self.places.get(slot).copied().filter(|&place| place != Place::NOWHERE)
    }

    pub(super) fn contains(&self, slot: Slot) -> bool {
        self.place_of(slot).is_some()
    }

    /// Prefetches the node that holds the leaf of `slot`, or with `is_near` the node above that one.
    #[inline]
    pub(super) fn prefetch_for_move(&self, slot: Slot, is_near: bool) {
        if let Some(place) = self.place_of(slot) {
            let index = if is_near { self.node(place.node()).place.node() } else { place.node() };
            prefetch(self.nodes.as_ptr().wrapping_add(index as usize), NODE_LINES);
        }
    }

    /// Adds or moves the leaf of `slot`, or with `None` removes it.
    pub(super) fn set(&mut self, slot: Slot, bounds: Option<Aabb>) {
        match (self.place_of(slot), bounds) {
            (Some(place), Some(bounds)) => self.move_child(place, bounds),
            (None, Some(bounds)) => self.insert(Child::leaf(slot), bounds),
            (Some(place), None) => {
                self.places.set(slot, Place::NOWHERE, Place::NOWHERE);
                self.remove(place);
            }
            (None, None) => {}
        }
    }

    /// Moves the leaf of `slot`, if it has one, and leaves the boxes above it to [`refit_all`](Self::refit_all).
    pub(super) fn set_without_refit(&mut self, slot: Slot, bounds: Aabb) -> bool {
        let Some(place) = self.place_of(slot) else { return false };
        self.node_mut(place.node()).boxes.set(place.lane(), bounds);
        true
    }

    /// Refits every node once, which is cheaper than refitting above each leaf when many have moved.
    pub(super) fn refit_all(&mut self) {
        self.list_subtree(ROOT);
        let mut stretched_count = 0;
        for &index in self.queue[1..].iter().rev() {
            let node = &self.nodes[index as usize];
            let (place, bounds) = (node.place, node.boxes.union());
            stretched_count += usize::from(area(bounds) > MAX_STRETCH * node.rest_area);
            self.nodes[place.node() as usize].boxes.set(place.lane(), bounds);
        }
        if stretched_count * NODES_PER_STRETCHED_NODE > self.queue.len() {
            self.rebuild(ROOT);
        }
    }

    fn move_child(&mut self, mut place: Place, mut bounds: Aabb) {
        loop {
            let node = self.node_mut(place.node());
            if node.boxes.get(place.lane()) == bounds {
                return;
            }
            let before = node.boxes.union();
            node.boxes.set(place.lane(), bounds);
            let after = node.boxes.union();
            if node.place == Place::NOWHERE || after == before {
                return;
            }
            if area(after) > area(before) && area(after) > MAX_STRETCH * node.rest_area {
                let child = node.children[place.lane()];
                self.remove(place);
                return self.insert(child, bounds);
            }
            (place, bounds) = (node.place, after);
        }
    }

    /// Takes the child at `place` out, with all that is below it.
    fn remove(&mut self, place: Place) {
        let index = place.node();
        let removed_leaves = self.leaves_under(self.node(index).children[place.lane()]);
        let node = self.node_mut(index);
        node.len -= 1;
        let last = node.len as usize;
        let (last_child, last_bounds) = (node.children[last], node.boxes.get(last));
        node.boxes.clear(last);
        if last != place.lane() {
            self.put(place, last_child, last_bounds);
        }

        let mut above = index;
        loop {
            let node = self.node_mut(above);
            node.leaf_count -= removed_leaves;
            if node.place == Place::NOWHERE {
                break;
            }
            let (place, bounds) = (node.place, node.boxes.union());
            above = place.node();
            self.node_mut(above).boxes.set(place.lane(), bounds);
        }
        let node = *self.node(index);
        if node.len == 1 && index != ROOT {
            self.put(node.place, node.children[0], node.boxes.get(0));
            self.free_nodes.push(index);
        }
    }

    /// Puts `child` where it adds the least area.
    fn insert(&mut self, child: Child, bounds: Aabb) {
        let added_leaves = self.leaves_under(child);
        let mut lopsided = None;
        let mut index = ROOT;
        loop {
            self.node_mut(index).leaf_count += added_leaves;
            let node = self.node(index);
            let choices = node.lanes().map(|lane| {
                let joined_area = area(node.boxes.get(lane).union(bounds));
                let growth = joined_area - area(node.boxes.get(lane));
                let goes_inside = self.leaves_under(node.children[lane]) > added_leaves;
                let cost = if goes_inside { growth } else { joined_area };
                Choice { lane, cost, growth, goes_inside }
            });
            let best = choices.min_by(|a, b| a.cost.total_cmp(&b.cost));
            // A free lane costs a search nothing, but the small things that fit inside a child should not use it up.
            let fits = |choice: &Choice| choice.goes_inside && choice.growth <= area(bounds);
            let Some(Choice { lane, growth, goes_inside, .. }) = best.filter(|best| node.len == 4 || fits(best)) else {
                self.push_child(index, child, bounds);
                break;
            };

            let (sibling, sibling_bounds) = (node.children[lane], node.boxes.get(lane));
            let joined_leaves = self.leaves_under(sibling) + added_leaves;
            if node.leaf_count >= MIN_LOPSIDED_LEAVES && joined_leaves > node.leaf_count - node.leaf_count / 8 {
                lopsided = lopsided.or(Some(index));
            }
            let joined = sibling_bounds.union(bounds);
            if goes_inside {
                self.node_mut(index).boxes.set(lane, joined);
                index = sibling.0;
                self.node_mut(index).rest_area += growth;
                continue;
            }
            let pair = self.allocate();
            *self.node_mut(pair) = Node { leaf_count: joined_leaves, rest_area: area(joined), ..Node::EMPTY };
            self.push_child(pair, sibling, sibling_bounds);
            self.push_child(pair, child, bounds);
            self.put(Place::new(index, lane), Child(pair), joined);
            break;
        }
        if let Some(top) = lopsided {
            self.rebuild(top);
        }
    }
}

/// One way to insert a child into a node: inside the child in `lane`, or as a pair with it.
struct Choice {
    lane: usize,
    cost: f32,
    /// The area that the lane's box gains.
    growth: f32,
    goes_inside: bool,
}

/// Searching.
impl BoxTree {
    /// Calls `visit` with each slot whose key for `probe` is within `limit`, roughly from the least key up. `visit`
    /// returns the new limit.
    #[inline]
    pub(in crate::scene) fn search(&self, probe: &Probe, mut limit: f32, mut visit: impl FnMut(Slot) -> f32) {
        let mut stack = SearchStack::new();
        let mut next = Some(Child(ROOT));
        while let Some(child) = next {
            if let Some(slot) = child.slot() {
                limit = visit(slot);
                next = stack.pop(limit);
            } else {
                let node = self.node(child.0);
                let probed = probe.test(&node.boxes, node.len as usize, limit);
                for child in probed.lanes().map(|lane| node.children[lane]).filter(|child| child.slot().is_none()) {
                    let address = self.nodes.as_ptr().wrapping_add(child.0 as usize);
                    if (MAX_PREFETCHED_LEAVES + 1..=4 * MAX_PREFETCHED_LEAVES).contains(&node.leaf_count) {
                        prefetch(address, PREFETCHED_SUBTREE_LINES);
                    } else {
                        prefetch(address, NODE_LINES);
                    }
                }
                next = stack.descend(probed, &node.children, limit);
            }
        }
    }

    /// Calls `visit` with the box of each child, and with its slot if it is a leaf. If `visit` returns `false`, what is
    /// below that child is skipped.
    #[inline]
    pub(super) fn walk(&self, mut visit: impl FnMut(Aabb, Option<Slot>) -> bool) {
        let mut stack = SmallVec::<[Place; 64]>::new();
        stack.extend(self.node(ROOT).lanes().map(|lane| Place::new(ROOT, lane)));
        while let Some(place) = stack.pop() {
            let node = self.node(place.node());
            let child = node.children[place.lane()];
            if visit(node.boxes.get(place.lane()), child.slot()) && child.slot().is_none() {
                stack.extend(self.node(child.0).lanes().map(|lane| Place::new(child.0, lane)));
            }
        }
    }

    /// The box around all the leaves.
    pub(super) fn bounds(&self) -> Option<Aabb> {
        if self.len() == 0 { None } else { Some(self.node(ROOT).boxes.union()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::{Randomizer, Vec3, vec3};

    fn cube(center: Vec3) -> Aabb {
        Aabb::around_sphere(center, 0.5)
    }

    /// Checks the links, counts and boxes below `index`, and returns the height of that subtree.
    fn check(tree: &BoxTree, index: u32) -> usize {
        let node = tree.node(index);
        assert!(index == ROOT || node.len >= 2);
        assert_eq!(node.leaf_count, node.lanes().map(|lane| tree.leaves_under(node.children[lane])).sum::<u32>());
        let heights = node.lanes().map(|lane| {
            let (child, place) = (node.children[lane], Place::new(index, lane));
            if let Some(slot) = child.slot() {
                assert!(tree.place_of(slot) == Some(place));
                return 1;
            }
            assert!(tree.node(child.0).place == place);
            assert_eq!(node.boxes.get(lane), tree.node(child.0).boxes.union());
            1 + check(tree, child.0)
        });
        heights.max().unwrap_or(0)
    }

    fn boxes_visited(tree: &BoxTree, region: Aabb) -> usize {
        let mut count = 0;
        tree.walk(|bounds, _| {
            count += 1;
            bounds.intersects(region)
        });
        count
    }

    #[test]
    fn random_edits_keep_the_tree_whole() {
        let random = Randomizer::new(1);
        let mut tree = BoxTree::new(Vec::new());
        let mut boxes = vec![None; 300];
        for edit in 0..6000 {
            let slot = random.index(boxes.len());
            let nudged = boxes[slot].map(|old: Aabb| cube(old.center() + random.direction()));
            boxes[slot] = [None, Some(cube(random.direction() * 50.0)), nudged, nudged][random.index(4)];
            tree.set(slot as Slot, boxes[slot]);
            if edit % 100 == 0 {
                check(&tree, ROOT);
                let mut found = vec![None; boxes.len()];
                tree.walk(|bounds, slot| {
                    if let Some(slot) = slot {
                        found[slot as usize] = Some(bounds);
                    }
                    true
                });
                assert_eq!(found, boxes);
            }
        }
    }

    #[test]
    fn leaves_added_in_a_row_or_at_one_point_leave_the_tree_shallow() {
        for spacing in [2.0, 0.0] {
            let mut tree = BoxTree::new(Vec::new());
            for slot in 0..4000 {
                tree.set(slot, Some(cube(vec3(slot as f32 * spacing, 0.0, 0.0))));
            }
            assert!(check(&tree, ROOT) < 30, "{}", check(&tree, ROOT));
        }
    }

    #[test]
    fn groups_that_wander_through_a_still_world_do_not_spoil_the_tree() {
        let random = Randomizer::new(2);
        let cell = |slot: Slot| vec3((slot % 64) as f32, 0.0, (slot / 64) as f32) * 3.0;
        let mut tree = BoxTree::new((0..4096).map(|slot| Leaf { slot, bounds: cube(cell(slot)) }).collect());
        let cost =
            |tree: &BoxTree| (0..4096).step_by(41).map(|slot| boxes_visited(tree, cube(cell(slot)))).sum::<usize>();
        let fresh_cost = cost(&tree);
        let trips: Vec<_> = (0..40).map(|_| [0, 1].map(|_| cell(random.index(4096) as Slot))).collect();
        for step in 0..200 {
            for (group, [from, to]) in (0..).zip(&trips) {
                for part in 0..4 {
                    let center = from + (to - from) * (step as f32 / 200.0) + vec3(0.0, part as f32, 0.0);
                    tree.set(4096 + 4 * group + part, Some(cube(center)));
                }
            }
        }
        check(&tree, ROOT);
        assert!(cost(&tree) < 2 * fresh_cost, "{} after {fresh_cost}", cost(&tree));
    }
}
