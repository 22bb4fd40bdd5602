//! Frustum culling: every node's bounding box in world space, and a coarse box over each word of 64 slots, which lets
//! most words be accepted or rejected whole.
//!
//! A coarse box only grows as its nodes move. It is refitted now and then while a frustum intersects it, since its
//! nodes' own boxes must be read then anyway.

use std::array::from_fn;

use wide::f32x4;

use super::bit_set::slots_in;
use super::lanes::{WideAabb, WideVec3};
use crate::base::{Frustum, Overlap, prefetch};

/// A block is the four slots of one SIMD vector, and a word is the 64 slots of one `u64` of a bit set.
pub(super) const BLOCKS_PER_WORD: usize = 16;
/// A coarse box may be refitted in one of this many cullings. It is a prime, so that each of a frame's views gets round
/// to every box.
const REFIT_PERIOD: usize = 7;

/// The world-space bounding boxes of all slots.
#[derive(Default)]
pub(super) struct WorldBoxes {
    blocks: Vec<WideAabb>,
    coarse: Vec<CoarseBox>,
    /// In this culling, the coarse boxes are refitted whose index leaves this remainder by `REFIT_PERIOD`.
    refit_phase: usize,
}

/// The box around one word's nodes, kept as the union of four SIMD lanes. Not merging the lanes spares each update a
/// shuffle.
#[derive(Clone, Copy)]
struct CoarseBox {
    min: WideVec3,
    max: WideVec3,
}

impl CoarseBox {
    fn empty() -> Self {
        Self { min: [f32x4::splat(f32::MAX); 3], max: [f32x4::splat(f32::MIN); 3] }
    }

    #[inline(always)]
    fn around(blocks: &[WideAabb]) -> Self {
        let mut coarse = Self::empty();
        for boxes in blocks {
            coarse.include(boxes);
        }
        coarse
    }

    #[inline(always)]
    fn include(&mut self, boxes: &WideAabb) {
        for axis in 0..3 {
            self.min[axis] = (boxes.center[axis] - boxes.extent[axis]).fast_min(self.min[axis]);
            self.max[axis] = (boxes.center[axis] + boxes.extent[axis]).fast_max(self.max[axis]);
        }
    }

    #[inline(always)]
    fn overlap(&self, frustum: &Frustum) -> Overlap {
        let center = from_fn(|axis| (self.max[axis] + self.min[axis]) * 0.5);
        // Without this padding, one very distant node would round the near side of the box away.
        let rounding = |axis: usize| self.max[axis].abs().fast_max(self.min[axis].abs()) * (8.0 * f32::EPSILON);
        frustum.overlap_of_four(&center, &from_fn(|axis| (self.max[axis] - self.min[axis]) * 0.5 + rounding(axis)))
    }
}

/// The boxes of a run of whole words of slots, for writing.
pub(super) struct WorldBoxesMut<'a> {
    blocks: &'a mut [WideAabb],
    coarse: &'a mut [CoarseBox],
    /// The index, within the run, of the first coarse box that this culling may refit.
    refit_phase: usize,
}

impl WorldBoxesMut<'_> {
    /// Sets all the blocks of the run's word `index`, and refits its coarse box. `boxes_of` is given each block's index
    /// within the word.
    #[inline(always)]
    pub(super) fn set_word(&mut self, index: usize, mut boxes_of: impl FnMut(usize) -> WideAabb) {
        let blocks = &mut self.blocks[index * BLOCKS_PER_WORD..][..BLOCKS_PER_WORD];
        for (block, boxes) in blocks.iter_mut().enumerate() {
            *boxes = boxes_of(block);
        }
        self.coarse[index] = CoarseBox::around(blocks);
    }

    /// Sets the run's block `index`.
    #[inline(always)]
    pub(super) fn set(&mut self, index: usize, boxes: WideAabb) {
        self.blocks[index] = boxes;
        self.coarse[index / BLOCKS_PER_WORD].include(&boxes);
    }

    /// A bit for each of the 64 slots of the run's word `index` whose box may intersect `frustum`.
    #[inline]
    pub(super) fn cull_word(&mut self, index: usize, frustum: &Frustum) -> u64 {
        match self.coarse[index].overlap(frustum) {
            Overlap::Outside => 0,
            Overlap::Inside => u64::MAX,
            Overlap::Intersecting(planes) => {
                let blocks =
                    &self.blocks[index * BLOCKS_PER_WORD..self.blocks.len().min((index + 1) * BLOCKS_PER_WORD)];
                let mut culled = 0;
                // With more than two planes to test, one test against the frustum's bounding box is the cheaper first step.
                if planes.count_ones() > 2 {
                    let is_outside = |boxes: &WideAabb| frustum.outside_bounds(&boxes.center, &boxes.extent);
                    culled = blocks.iter().rfold(0, |bits, boxes| bits << 4 | is_outside(boxes));
                }
                // The lowest bit of each block that still has a node which is not culled.
                let undecided = !(culled & culled >> 1 & culled >> 2 & culled >> 3) & 0x1111_1111_1111_1111;
                for lane in slots_in(0, undecided) {
                    let Some(WideAabb { center, extent }) = blocks.get(lane as usize / 4) else { break };
                    culled |= frustum.outside_planes(planes, center, extent) << lane;
                }
                if index % REFIT_PERIOD == self.refit_phase {
                    self.coarse[index] = CoarseBox::around(blocks);
                }
                !culled
            }
        }
    }
}

impl WorldBoxes {
    pub(super) fn grow_to(&mut self, blocks: usize) {
        self.blocks.resize(blocks, WideAabb::POINTS);
        self.coarse.resize(blocks.div_ceil(BLOCKS_PER_WORD), CoarseBox::empty());
    }

    #[inline(always)]
    pub(super) fn set(&mut self, block: usize, boxes: WideAabb) {
        self.all_mut().set(block, boxes);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, block: usize) {
        prefetch(self.blocks.as_ptr().wrapping_add(block), 2);
        prefetch(self.coarse.as_ptr().wrapping_add(block / BLOCKS_PER_WORD), 2);
    }

    #[inline]
    pub(super) fn all_mut(&mut self) -> WorldBoxesMut<'_> {
        WorldBoxesMut { blocks: &mut self.blocks, coarse: &mut self.coarse, refit_phase: self.refit_phase }
    }

    /// The boxes in runs of `words` words of slots, which different threads may write.
    pub(super) fn chunks_mut(&mut self, words: usize) -> impl Iterator<Item = WorldBoxesMut<'_>> + Send {
        let refit_phase = self.refit_phase;
        let chunks = self.blocks.chunks_mut(words * BLOCKS_PER_WORD).zip(self.coarse.chunks_mut(words));
        chunks.map(move |(blocks, coarse)| WorldBoxesMut { blocks, coarse, refit_phase })
    }

    /// Moves on to the next share of coarse boxes to refit. Call this once for each view.
    pub(super) fn begin_culling(&mut self) {
        self.refit_phase = (self.refit_phase + 1) % REFIT_PERIOD;
    }
}
