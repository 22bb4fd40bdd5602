//! Absolute transforms, recomputed only where something moved.
//!
//! A setter marks its node and all below it stale, and stops at a node that already is. So a fresh node has only
//! fresh ancestors: a getter refreshes the stale ones before it answers, and nobody reads last frame's position.
//! Slots are recomputed in blocks of four; the three others in a block come at no cost.

use super::bit_set::{BitSet, slots_in};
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

/// What four neighbouring slots' absolute transforms are made from.
#[derive(Clone, Copy)]
struct Block {
    /// By `Part`.
    relative: [Vectors; 3],
    /// Rotation and scale as a matrix, kept so that a node whose parent moved needs no sine.
    bases: Bases,
    local_boxes: Boxes,
    bases_are_stale: bool,
}

#[derive(Default)]
pub(in crate::scene) struct Transforms {
    blocks: Vec<Block>,
    absolute: Vec<[Affine; 4]>,
    pub(super) world_boxes: WorldBoxes,
    stale: BitSet,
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
        let (relative, bases) = ([ZEROS, ZEROS, ones], lanes::bases(&ZEROS, &ones));
        self.blocks.resize(blocks, Block { relative, bases, local_boxes: Boxes::POINTS, bases_are_stale: false });
        self.absolute.resize(blocks, [Affine::IDENTITY; 4]);
        self.world_boxes.grow_to(blocks);
        self.stale.grow_to(slots);
    }

    /// Readies a slot for a new node, which has no children.
    pub(super) fn reset(&mut self, slot: Slot) {
        let (block, lane) = block_and_lane(slot);
        let Block { relative: [position, rotation, scale], bases_are_stale, .. } = &mut self.blocks[block];
        let identity = Transform::IDENTITY;
        *bases_are_stale |=
            lanes::get(rotation, lane) != identity.rotation || lanes::get(scale, lane) != identity.scale;
        lanes::set(position, lane, identity.position);
        lanes::set(rotation, lane, identity.rotation);
        lanes::set(scale, lane, identity.scale);
        self.stale.insert(slot);
    }

    #[inline]
    pub(in crate::scene) fn get(&self, slot: Slot, part: Part) -> Vec3 {
        let (block, lane) = block_and_lane(slot);
        lanes::get(&self.blocks[block].relative[part as usize], lane)
    }

    #[inline(always)]
    pub(in crate::scene) fn set(&mut self, tree: &Tree, slot: Slot, part: Part, value: Vec3) {
        let (block, lane) = block_and_lane(slot);
        let Block { relative, bases_are_stale, .. } = &mut self.blocks[block];
        if lanes::get(&relative[part as usize], lane) == value {
            return;
        }
        lanes::set(&mut relative[part as usize], lane, value);
        *bases_are_stale |= part != Part::Position;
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
        let Boxes { center, extent } = &self.blocks[block].local_boxes;
        let (center, extent) = (lanes::get(center, lane), lanes::get(extent, lane));
        Aabb::new(center - extent, center + extent)
    }

    pub(super) fn set_local_box(&mut self, tree: &Tree, slot: Slot, bounds: Aabb) {
        let (block, lane) = block_and_lane(slot);
        let Boxes { center, extent } = &mut self.blocks[block].local_boxes;
        if (lanes::get(center, lane), lanes::get(extent, lane)) != (bounds.center(), bounds.size() / 2.0) {
            lanes::set(center, lane, bounds.center());
            lanes::set(extent, lane, bounds.size() / 2.0);
            self.invalidate(tree, slot);
        }
    }

    #[inline(always)]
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
            let due = self.stale.words[index] & wanted;
            if due == 0 {
                continue;
            }
            count += due.count_ones() as usize;
            // The sines go first, by themselves: no block waits for another then, and the processor overlaps them.
            let first_lanes = (due | due >> 1 | due >> 2 | due >> 3) & 0x1111_1111_1111_1111;
            slots_in(index, first_lanes).for_each(|slot| self.blocks[slot as usize / 4].refresh_bases());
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
            self.blocks[ancestor as usize / 4].refresh_bases();
            self.refresh_block(tree, ancestor as usize / 4);
        }
    }

    /// Recomputes four slots, whose bases are fresh. Those whose parent is stale get nonsense, and stay stale.
    #[inline(always)]
    fn refresh_block(&mut self, tree: &Tree, block: usize) {
        let Block { relative: [position, ..], bases, local_boxes, .. } = &self.blocks[block];
        let (parents, all) = (tree.parents.as_chunks::<4>().0[block], self.absolute.as_flattened());
        let is_fresh = |lane: usize| u64::from(!self.stale.contains(parents[lane]));
        let parent = |lane: usize| &all[parents[lane] as usize];

        // Neighbours are mostly siblings, and often children of the root, which is seldom moved.
        let are_siblings = parents == [parents[0]; 4];
        let fresh = if are_siblings { 0b1111 * is_fresh(0) } else { (0..4).map(|lane| is_fresh(lane) << lane).sum() };
        let rows = match are_siblings {
            true if parent(0).is_identity() => lanes::rows(bases, position),
            true => lanes::compose(lanes::spread(parent(0)), bases, position),
            false => lanes::compose(lanes::interleave(std::array::from_fn(parent)), bases, position),
        };
        self.world_boxes.set(block, lanes::move_boxes(&rows, local_boxes));
        self.absolute[block] = lanes::separate(&rows);
        self.stale.words[block / 16] &= !(fresh << (block % 16 * 4));
    }
}

impl Block {
    #[inline(always)]
    fn refresh_bases(&mut self) {
        if std::mem::take(&mut self.bases_are_stale) {
            self.bases = lanes::bases(&self.relative[Part::Rotation as usize], &self.relative[Part::Scale as usize]);
        }
    }
}
