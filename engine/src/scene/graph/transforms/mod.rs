//! Absolute transforms, recomputed only where something moved.
//!
//! A setter marks its node and all below it stale, and stops at a node that already is. So a fresh node has only
//! fresh ancestors: a getter refreshes the stale ones before it answers, and nobody reads last frame's position.
//! Slots are recomputed in blocks of four; the three others in a block come at no cost.

mod refresh;

use wide::f32x4;

use super::bit_set::BitSet;
use super::culling::WorldBoxes;
use super::lanes::{self, Bases, Boxes, Vectors, ZEROS};
use super::sparse::Sparse;
use super::tree::Tree;
use super::{NONE, Slot};
use crate::base::{Aabb, Affine, Transform, Vec2, Vec3, prefetch, prefetch_item, vec2};

/// A part of a node's relative transform.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum Part {
    Position,
    Rotation,
    Scale,
}

/// What four neighbouring slots' absolute transforms are made from. No matrix is kept here: reading one from memory
/// takes as long as working out its sines.
#[derive(Clone, Copy)]
struct Block {
    /// By `Part`.
    relative: [Vectors; 3],
    local_boxes: Boxes,
}

/// The shears of a 2D node, in degrees.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::scene) struct Slant {
    pub(in crate::scene) skew: Vec2,
    pub(in crate::scene) axis_angles: Vec2,
}

impl Slant {
    const NONE: Self = Self { skew: vec2(0.0, 0.0), axis_angles: vec2(0.0, 0.0) };
}

#[derive(Default)]
pub(in crate::scene) struct Transforms {
    slants: Sparse<Slant>,
    blocks: Vec<Block>,
    absolute: Vec<[Affine; 4]>,
    pub(super) world_boxes: WorldBoxes,
    stale: BitSet,
    /// Room for the stale ancestors of one node.
    lineage: Vec<Slot>,
    /// Room for its descendants.
    flooded: Vec<Slot>,
}

#[inline]
fn block_and_lane(slot: Slot) -> (usize, usize) {
    (slot as usize / 4, slot as usize % 4)
}

impl Transforms {
    pub(super) fn grow_to(&mut self, slots: usize) {
        let (blocks, ones) = (slots / 4, [f32x4::ONE; 3]);
        self.blocks.resize(blocks, Block { relative: [ZEROS, ZEROS, ones], local_boxes: Boxes::POINTS });
        self.absolute.resize(blocks, [Affine::IDENTITY; 4]);
        self.world_boxes.grow_to(blocks);
        self.stale.grow_to(slots);
    }

    /// Readies a slot for a new node, which has no children.
    pub(super) fn reset(&mut self, slot: Slot) {
        let (block, lane) = block_and_lane(slot);
        let ([position, rotation, scale], identity) = (&mut self.blocks[block].relative, Transform::IDENTITY);
        lanes::set(position, lane, identity.position);
        lanes::set(rotation, lane, identity.rotation);
        lanes::set(scale, lane, identity.scale);
        self.slants.set(slot, Slant::NONE, Slant::NONE);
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
        let vectors = &mut self.blocks[block].relative[part as usize];
        if self.stale.contains(slot) {
            lanes::set(vectors, lane, value);
        } else if lanes::get(vectors, lane) != value {
            lanes::set(vectors, lane, value);
            self.invalidate(tree, slot);
        }
    }

    /// Asks for what setting a position or a rotation will read.
    #[inline(always)]
    pub(super) fn prefetch(&self, tree: &Tree, slot: Slot) {
        prefetch(&raw const self.blocks[slot as usize / 4].relative, 3);
        prefetch_item(&tree.first_children, slot as usize);
    }

    /// Asks for what the next node in this slot will write.
    #[inline(always)]
    pub(super) fn prefetch_whole(&self, slot: Slot) {
        prefetch(&raw const self.blocks[slot as usize / 4], 5);
    }

    /// Asks for a quarter of a block that lies further on, so that four neighbours ask for all of it.
    #[inline(always)]
    pub(super) fn read_on(&self, slot: Slot) {
        prefetch(self.blocks.as_ptr().wrapping_byte_add((slot as usize + 32) * (size_of::<Block>() / 4)), 1);
    }

    pub(in crate::scene) fn relative(&self, slot: Slot) -> Transform {
        Transform::new(self.get(slot, Part::Position), self.get(slot, Part::Rotation), self.get(slot, Part::Scale))
    }

    pub(in crate::scene) fn set_relative(&mut self, tree: &Tree, slot: Slot, transform: Transform) {
        self.set(tree, slot, Part::Position, transform.position);
        self.set(tree, slot, Part::Rotation, transform.rotation);
        self.set(tree, slot, Part::Scale, transform.scale);
    }

    pub(in crate::scene) fn slant(&self, slot: Slot) -> Slant {
        self.slants.get(slot).copied().unwrap_or(Slant::NONE)
    }

    pub(in crate::scene) fn set_slant(&mut self, tree: &Tree, slot: Slot, slant: Slant) {
        self.slants.set(slot, slant, Slant::NONE);
        self.invalidate(tree, slot);
    }

    /// From its own space to its parent's.
    pub(in crate::scene) fn relative_affine(&self, slot: Slot) -> Affine {
        let (block, lane) = block_and_lane(slot);
        lanes::separate(&lanes::rows(&self.bases(block), &self.blocks[block].relative[Part::Position as usize]))[lane]
    }

    #[inline(always)]
    fn bases(&self, block: usize) -> Bases {
        let [_, rotation, scale] = &self.blocks[block].relative;
        match self.slants.as_slice().get(block * 4..) {
            Some(slants) if slants.iter().take(4).any(|slant| *slant != Slant::NONE) => {
                let slants: [_; 4] = std::array::from_fn(|lane| self.slant((block * 4 + lane) as Slot));
                lanes::slanted_bases(
                    rotation,
                    scale,
                    slants.map(|slant| slant.skew),
                    slants.map(|slant| slant.axis_angles),
                )
            }
            _ => lanes::bases(rotation, scale),
        }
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
        if tree.has_children_in_a_row(top) {
            tree.walk(top, |slot| self.stale.insert(slot) || slot == top);
        } else {
            tree.flood(top, &mut self.flooded, |slot| self.stale.set(slot, true));
        }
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
}
