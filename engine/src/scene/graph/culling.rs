//! Every node's box in the world, and a coarse box over each 64 slots that lets most be judged unseen.
//!
//! A coarse box only grows as its nodes move. It is made tight again now and then while the view cuts through it,
//! since its nodes' own boxes must be read then anyway.

use std::array::from_fn;

use wide::f32x4;

use super::bit_set::slots_in;
use super::lanes::{Boxes, Vectors};
use crate::base::{Frustum, Overlap, prefetch};

pub(super) const BLOCKS_A_WORD: usize = 16;
/// A prime, so that each of a frame's views gets round to every box.
const TIGHTENING_PERIOD: usize = 7;

#[derive(Default)]
pub(super) struct WorldBoxes {
    blocks: Vec<Boxes>,
    coarse: Vec<Span>,
    /// Which of the coarse boxes may be made tight in this culling.
    turn: usize,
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
    fn around(blocks: &[Boxes]) -> Self {
        let mut span = Self::nothing();
        blocks.iter().for_each(|boxes| span.include(boxes));
        span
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
        // One node that is very far off would otherwise round the near side of the box away.
        let rounding = |axis: usize| self.max[axis].abs().fast_max(self.min[axis].abs()) * (8.0 * f32::EPSILON);
        frustum.overlap_of_four(&center, &from_fn(|axis| (self.max[axis] - self.min[axis]) * 0.5 + rounding(axis)))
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

    #[inline(always)]
    pub(super) fn prefetch(&self, block: usize) {
        prefetch(self.blocks.as_ptr().wrapping_add(block), 2);
        prefetch(self.coarse.as_ptr().wrapping_add(block / BLOCKS_A_WORD), 2);
    }

    /// Sets all the blocks of word number `index`, each by its place in the word.
    #[inline(always)]
    pub(super) fn set_word(&mut self, index: usize, mut boxes_of: impl FnMut(usize) -> Boxes) {
        let blocks = &mut self.blocks[index * BLOCKS_A_WORD..][..BLOCKS_A_WORD];
        for (block, boxes) in blocks.iter_mut().enumerate() {
            prefetch(std::ptr::from_ref(boxes).wrapping_add(BLOCKS_A_WORD), 2);
            *boxes = boxes_of(block);
        }
        self.coarse[index] = Span::around(blocks);
    }

    /// Which of the 64 slots in word number `index` may be in view.
    #[inline]
    pub(super) fn seen(&mut self, index: usize, frustum: &Frustum) -> u64 {
        match self.coarse[index].overlap(frustum) {
            Overlap::Outside => 0,
            Overlap::Inside => u64::MAX,
            Overlap::CutBy(planes) => {
                let blocks = &self.blocks[index * BLOCKS_A_WORD..self.blocks.len().min((index + 1) * BLOCKS_A_WORD)];
                let mut unseen = 0;
                if planes.count_ones() > 2 {
                    let clear = |boxes: &Boxes| {
                        prefetch(std::ptr::from_ref(boxes).wrapping_add(BLOCKS_A_WORD), 2);
                        frustum.clear_of_hull(&boxes.center, &boxes.extent)
                    };
                    unseen = blocks.iter().rfold(0, |bits, boxes| bits << 4 | clear(boxes));
                }
                // The lowest bit of each block that has a node left.
                let left = !(unseen & unseen >> 1 & unseen >> 2 & unseen >> 3) & 0x1111_1111_1111_1111;
                for lane in slots_in(0, left) {
                    let Some(Boxes { center, extent }) = blocks.get(lane as usize / 4) else { break };
                    unseen |= frustum.beyond(planes, center, extent) << lane;
                }
                if index % TIGHTENING_PERIOD == self.turn {
                    self.coarse[index] = Span::around(blocks);
                }
                !unseen
            }
        }
    }

    pub(super) fn begin_culling(&mut self) {
        self.turn = (self.turn + 1) % TIGHTENING_PERIOD;
    }
}
