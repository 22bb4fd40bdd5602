//! Every node's box in the world, and a coarse box over each 64 slots that lets most be judged unseen.
//!
//! A coarse box only grows as its nodes move. It is made tight again whenever the view cuts through it, since its
//! nodes' own boxes must be read then anyway.

use std::array::from_fn;

use wide::f32x4;

use super::lanes::{Boxes, Vectors};
use crate::base::{Frustum, Overlap};

const BLOCKS_A_WORD: usize = 16;

#[derive(Default)]
pub(super) struct WorldBoxes {
    blocks: Vec<Boxes>,
    coarse: Vec<Span>,
}

/// The union of the four lanes is the box. Keeping them apart spares each update a shuffle.
#[derive(Clone, Copy)]
struct Span {
    min: Vectors,
    max: Vectors,
}

impl Span {
    fn nothing() -> Self {
        Self { min: [f32x4::splat(f32::MAX); 3], max: [f32x4::splat(f32::MIN); 3] }
    }

    #[inline(always)]
    fn include(&mut self, boxes: &Boxes) {
        for axis in 0..3 {
            self.min[axis] = (boxes.center[axis] - boxes.extent[axis]).fast_min(self.min[axis]);
            self.max[axis] = (boxes.center[axis] + boxes.extent[axis]).fast_max(self.max[axis]);
        }
    }

    #[inline(always)]
    fn overlap(&self, frustum: &Frustum) -> Overlap {
        let center = from_fn(|axis| (self.max[axis] + self.min[axis]) * 0.5);
        frustum.overlap_of_four(&center, &from_fn(|axis| (self.max[axis] - self.min[axis]) * 0.5))
    }
}

impl WorldBoxes {
    pub(super) fn grow_to(&mut self, blocks: usize) {
        self.blocks.resize(blocks, Boxes::POINTS);
        self.coarse.resize(blocks.div_ceil(BLOCKS_A_WORD), Span::nothing());
    }

    #[inline(always)]
    pub(super) fn set(&mut self, block: usize, boxes: Boxes) {
        self.blocks[block] = boxes;
        self.coarse[block / BLOCKS_A_WORD].include(&boxes);
    }

    /// Which of the 64 slots in word number `index` may be in view.
    #[inline]
    pub(super) fn seen(&mut self, index: usize, frustum: &Frustum) -> u64 {
        match self.coarse[index].overlap(frustum) {
            Overlap::Outside => 0,
            Overlap::Inside => u64::MAX,
            Overlap::CutBy(planes) => {
                let (mut seen, mut tight) = (0, Span::nothing());
                for (offset, boxes) in self.blocks[index * BLOCKS_A_WORD..].iter().take(BLOCKS_A_WORD).enumerate() {
                    seen |= frustum.sees_four(planes, &boxes.center, &boxes.extent) << (offset * 4);
                    tight.include(boxes);
                }
                self.coarse[index] = tight;
                seen
            }
        }
    }
}
