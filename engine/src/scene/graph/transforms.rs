//! Absolute transforms, recomputed only where something moved.
//!
//! A setter marks its node and all below it stale, and stops at a node that already is. So a fresh node has only
//! fresh ancestors: a getter refreshes the stale ones before it answers, and nobody reads last frame's position.
//! Slots are recomputed in blocks of four; the three others in a block come at no cost.

use super::bit_set::BitSet;
use super::culling::WorldBoxes;
use super::lanes::{self, Bases, Boxes, Vectors, ZEROS};
use super::tree::Tree;
use super::{NONE, Slot};
use crate::base::{Aabb, Affine, Transform, Vec3};

/// A part of a node's relative transform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum Part {
    Position,
    Rotation,
    Scale,
}

#[derive(Default)]
pub(in crate::scene) struct Transforms {
    /// By block, and then by `Part`.
    relative: Vec<[Vectors; 3]>,
    /// Rotation and scale as a matrix, kept so that a node whose parent moved needs no sine.
    bases: Vec<Bases>,
    local_boxes: Vec<Boxes>,
    absolute: Vec<[Affine; 4]>,
    pub(super) world_boxes: WorldBoxes,
    stale: BitSet,
    stale_bases: BitSet,
    /// Room for the stale ancestors of one node.
    lineage: Vec<Slot>,
}

#[inline]
fn block_and_lane(slot: Slot) -> (usize, usize) {
    (slot as usize / 4, slot as usize % 4)
}

impl Transforms {
    pub(super) fn grow_to(&mut self, slots: usize) {
        let (blocks, ones) = (slots / 4, [wide::f32x4::ONE; 3]);
        self.relative.resize(blocks, [ZEROS, ZEROS, ones]);
        self.bases.resize(blocks, lanes::bases(&ZEROS, &ones));
        self.local_boxes.resize(blocks, Boxes::POINTS);
        self.absolute.resize(blocks, [Affine::IDENTITY; 4]);
        self.world_boxes.grow_to(blocks);
        self.stale.grow_to(slots);
        self.stale_bases.grow_to(slots);
    }

    #[inline]
    pub(in crate::scene) fn get(&self, slot: Slot, part: Part) -> Vec3 {
        let (block, lane) = block_and_lane(slot);
        lanes::get(&self.relative[block][part as usize], lane)
    }

    #[inline]
    pub(in crate::scene) fn set(&mut self, tree: &Tree, slot: Slot, part: Part, value: Vec3) {
        let (block, lane) = block_and_lane(slot);
        let vectors = &mut self.relative[block][part as usize];
        if lanes::get(vectors, lane) == value {
            return;
        }
        lanes::set(vectors, lane, value);
        if part != Part::Position {
            self.stale_bases.insert(slot);
        }
        self.invalidate(tree, slot);
    }

    pub(in crate::scene) fn relative(&self, slot: Slot) -> Transform {
        Transform::new(self.get(slot, Part::Position), self.get(slot, Part::Rotation), self.get(slot, Part::Scale))
    }

    pub(in crate::scene) fn set_relative(&mut self, tree: &Tree, slot: Slot, transform: Transform) {
        self.set(tree, slot, Part::Position, transform.position);
        self.set(tree, slot, Part::Rotation, transform.rotation);
        self.set(tree, slot, Part::Scale, transform.scale);
    }

    pub(in crate::scene) fn local_box(&self, slot: Slot) -> Aabb {
        let (block, lane) = block_and_lane(slot);
        let Boxes { center, extent } = &self.local_boxes[block];
        let (center, extent) = (lanes::get(center, lane), lanes::get(extent, lane));
        Aabb::new(center - extent, center + extent)
    }

    pub(super) fn set_local_box(&mut self, tree: &Tree, slot: Slot, bounds: Aabb) {
        let (block, lane) = block_and_lane(slot);
        let Boxes { center, extent } = &mut self.local_boxes[block];
        if (lanes::get(center, lane), lanes::get(extent, lane)) != (bounds.center(), bounds.size() / 2.0) {
            lanes::set(center, lane, bounds.center());
            lanes::set(extent, lane, bounds.size() / 2.0);
            self.invalidate(tree, slot);
        }
    }

    #[inline]
    pub(super) fn invalidate(&mut self, tree: &Tree, slot: Slot) {
        if self.stale.insert(slot) && tree.first_child(slot) != NONE {
            self.invalidate_descendants(tree, slot);
        }
    }

    #[inline(never)]
    fn invalidate_descendants(&mut self, tree: &Tree, top: Slot) {
        tree.walk(top, |slot| self.stale.insert(slot) || slot == top);
    }

    #[inline]
    pub(in crate::scene) fn absolute(&mut self, tree: &Tree, slot: Slot) -> Affine {
        if self.stale.contains(slot) {
            self.refresh_lineage(tree, slot);
        }
        self.all_absolute()[slot as usize]
    }

    /// By slot. Only the fresh ones are right.
    #[inline]
    pub(super) fn all_absolute(&self) -> &[Affine] {
        self.absolute.as_flattened()
    }

    /// Makes all of `wanted` fresh, and returns how many of them were not.
    pub(super) fn refresh(&mut self, tree: &Tree, wanted: &BitSet) -> usize {
        let mut count = 0;
        for (index, wanted) in wanted.words.iter().enumerate() {
            count += (self.stale.words[index] & wanted).count_ones() as usize;
            while let due @ 1.. = self.stale.words[index] & wanted {
                let slot = index as Slot * 64 + due.trailing_zeros();
                // Parents are usually made first, so their slots have been passed already.
                if self.stale.contains(tree.parent(slot)) {
                    self.refresh_lineage(tree, tree.parent(slot));
                }
                self.refresh_block(tree, slot as usize / 4);
            }
        }
        count
    }

    #[inline(never)]
    fn refresh_lineage(&mut self, tree: &Tree, slot: Slot) {
        self.lineage.extend(tree.lineage(slot).take_while(|&ancestor| self.stale.contains(ancestor)));
        while let Some(ancestor) = self.lineage.pop() {
            self.refresh_block(tree, ancestor as usize / 4);
        }
    }

    /// Recomputes four slots. Those whose parent is stale get nonsense, and stay stale.
    #[inline(always)]
    fn refresh_block(&mut self, tree: &Tree, block: usize) {
        let (word, shift) = (block / 16, block % 16 * 4);
        let [position, rotation, scale] = &self.relative[block];
        if self.stale_bases.words[word] >> shift & 0b1111 != 0 {
            self.stale_bases.words[word] &= !(0b1111 << shift);
            self.bases[block] = lanes::bases(rotation, scale);
        }
        let parents = tree.parents.as_chunks::<4>().0[block];
        let has_fresh_parent = |lane: usize| u64::from(!self.stale.contains(parents[lane])) << lane;
        let fresh = has_fresh_parent(0) | has_fresh_parent(1) | has_fresh_parent(2) | has_fresh_parent(3);

        let all = self.absolute.as_flattened();
        let parents = std::array::from_fn(|lane| &all[parents[lane] as usize]);
        let (absolute, boxes) = lanes::compose(parents, &self.bases[block], position, &self.local_boxes[block]);
        self.absolute[block] = absolute;
        self.world_boxes.set(block, boxes);
        self.stale.words[word] &= !(fresh << shift);
    }
}
