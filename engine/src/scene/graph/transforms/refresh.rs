//! Recomputing stale absolute transforms and world boxes, parents first and a block of four slots at a time.
//!
//! The fast paths and prefetches here change no result. To measure one again, delete it and time the workload that its
//! comment names.

use std::ops::Range;

use super::{BLOCK_SLOTS, Block, Transforms, block_and_lane};
use crate::base::{Affine, ThreadPool, prefetch, prefetch_item};
use crate::scene::graph::bit_set::{BitSet, WORD_SLOTS};
use crate::scene::graph::culling::{BLOCKS_PER_WORD, WorldBoxesMut};
use crate::scene::graph::lanes::{self, WideQuat};
use crate::scene::graph::tree::{Slot, Tree};

/// How many blocks ahead the transforms of parents are prefetched. This assumes that a block whose slots have parents
/// far apart will miss the cache on each. Without it, `marshlight bench hierarchy --shuffled` takes 20 to 25% longer.
const PARENT_PREFETCH_BLOCKS: usize = 8;
/// The parents of a block are far apart if the first and the last differ by more than this.
const MAX_NEAR_PARENT_SLOTS: Slot = 4;

/// How many blocks ahead a run of siblings is prefetched, because the processor's own prefetcher stops at each page.
/// Without it, `marshlight bench animate` takes about 6% longer.
const SIBLING_PREFETCH_BLOCKS: usize = 16;

/// With fewer stale slots than this, refreshing takes about as long as waking the worker threads does.
pub(super) const MIN_PARALLEL_SLOTS: u32 = 16_384;

// The sizes of what is prefetched, in cache lines.
const BLOCK_LINES: usize = 4;
const FOUR_AFFINES_LINES: usize = 3;
const AFFINE_LINES: usize = 2;

impl Transforms {
    /// Refreshes all the slots in `wanted`, and returns how many of them were stale.
    ///
    /// A large refresh uses the threads of `pool`.
    pub(in crate::scene::graph) fn refresh(
        &mut self,
        tree: &Tree,
        wanted: &BitSet,
        pool: Option<&ThreadPool>,
    ) -> usize {
        let words = self.stale.words.iter().zip(&wanted.words);
        let count: u32 = words.map(|(stale, wanted)| (stale & wanted).count_ones()).sum();
        if count >= MIN_PARALLEL_SLOTS
            && let Some(pool) = pool
            && let Some(workers) = pool.workers()
        {
            self.refresh_siblings_on_workers(tree, wanted, workers);
            self.refresh_in_waves(tree, wanted, workers);
        }
        if count > 0 {
            self.refresh_words(tree, wanted, 0..wanted.words.len());
        }
        count as usize
    }

    /// Refreshes the slots of `wanted` in a range of its words, on this thread.
    pub(super) fn refresh_words(&mut self, tree: &Tree, wanted: &BitSet, words: Range<usize>) {
        for (word, wanted) in words.clone().zip(&wanted.words[words]) {
            if self.stale.words[word] & wanted == u64::MAX {
                self.refresh_word_if_siblings(tree, word);
            }
            while let due @ 1.. = self.stale.words[word] & wanted {
                let slot = (word * WORD_SLOTS) as Slot + due.trailing_zeros();
                let (block, _) = block_and_lane(slot);
                // This is rare: parents are usually made first, so their slots have been passed already.
                if self.stale.contains(tree.parent(slot)) {
                    self.refresh_parents(tree, block);
                }
                self.prefetch_far_parents(tree, block + PARENT_PREFETCH_BLOCKS);
                self.refresh_block(tree, block);
            }
        }
    }

    /// The fast path for 64 stale slots that have one fresh parent and no shear. Otherwise it does nothing.
    ///
    /// This assumes that a crowd under one parent is the commonest large scene. Without it, `marshlight bench animate`
    /// takes 4 to 11% longer.
    #[inline(never)]
    fn refresh_word_if_siblings(&mut self, tree: &Tree, word: usize) {
        let Some(parent) = self.common_parent(tree, word) else { return };
        if self.stale.contains(parent) {
            return;
        }
        let parent = self.all_absolute()[parent as usize];
        let Self { blocks, quaternions, absolute, world_boxes, .. } = self;
        SiblingWords { blocks, quaternions, absolute, boxes: world_boxes.all_mut() }.refresh_word(word, &parent);
        self.stale.words[word] = 0;
    }

    /// The parent of all 64 slots of `word`, if they have one parent and no shear.
    #[inline]
    pub(super) fn common_parent(&self, tree: &Tree, word: usize) -> Option<Slot> {
        let first_slot = word * WORD_SLOTS;
        let parents = &tree.parents[first_slot..][..WORD_SLOTS];
        // Unlike `all`, a fold has no early exit, and so compiles to SIMD.
        let are_siblings = parents.iter().fold(true, |all, &parent| all & (parent == parents[0]));
        let may_have_shear = self.shears.as_slice().len() > first_slot;
        if are_siblings && !may_have_shear { Some(parents[0]) } else { None }
    }

    /// Prefetches the transforms of the parents of `block`, which need not exist, unless they lie close together.
    #[inline(always)]
    fn prefetch_far_parents(&self, tree: &Tree, block: usize) {
        let Some(parents) = tree.parents.as_chunks::<BLOCK_SLOTS>().0.get(block) else { return };
        if parents[0].abs_diff(parents[BLOCK_SLOTS - 1]) <= MAX_NEAR_PARENT_SLOTS {
            return;
        }
        for &parent in parents {
            prefetch(self.all_absolute().as_ptr().wrapping_add(parent as usize), AFFINE_LINES);
            if self.stale.contains(parent) {
                let (block, _) = block_and_lane(parent);
                prefetch(self.blocks.as_ptr().wrapping_add(block), BLOCK_LINES);
                prefetch(self.absolute.as_ptr().wrapping_add(block), BLOCK_LINES);
                self.world_boxes.prefetch(block);
                prefetch_item(&tree.parents, parent as usize);
            }
        }
    }

    #[inline(never)]
    fn refresh_parents(&mut self, tree: &Tree, block: usize) {
        for parent in tree.parents.as_chunks::<BLOCK_SLOTS>().0[block] {
            if self.stale.contains(parent) {
                self.refresh_with_ancestors(tree, parent);
            }
        }
    }

    /// Refreshes the stale ancestors of `slot` from the top down, and then `slot`.
    #[inline(never)]
    pub(super) fn refresh_with_ancestors(&mut self, tree: &Tree, slot: Slot) {
        self.ancestor_stack.extend(tree.self_and_ancestors(slot).take_while(|&ancestor| self.stale.contains(ancestor)));
        while let Some(ancestor) = self.ancestor_stack.pop() {
            let (block, _) = block_and_lane(ancestor);
            self.refresh_block(tree, block);
        }
    }

    /// Recomputes the four slots of `block`. A slot whose parent is stale gets a meaningless value, and stays stale.
    #[inline(always)]
    fn refresh_block(&mut self, tree: &Tree, block: usize) {
        let parents = tree.parents.as_chunks::<BLOCK_SLOTS>().0[block];
        let has_fresh_parent = |lane: usize| u64::from(!self.stale.contains(parents[lane]));
        let fresh_lanes = if parents == [parents[0]; BLOCK_SLOTS] {
            0b1111 * has_fresh_parent(0)
        } else {
            (0..BLOCK_SLOTS).map(|lane| has_fresh_parent(lane) << lane).sum()
        };
        let transforms = self.inputs().absolute(block, parents, |lane| &self.all_absolute()[parents[lane] as usize]);
        self.world_boxes.set(block, lanes::transform_boxes(&transforms, &self.blocks[block].local_boxes));
        self.absolute[block] = lanes::deinterleave(&transforms);
        self.stale.words[block / BLOCKS_PER_WORD] &= !(fresh_lanes << (block % BLOCKS_PER_WORD * BLOCK_SLOTS));
    }
}

/// The arrays that the fast path for siblings reads and writes. All start at the same word of slots.
pub(super) struct SiblingWords<'a> {
    pub(super) blocks: &'a [Block],
    pub(super) quaternions: &'a [WideQuat],
    pub(super) absolute: &'a mut [[Affine; BLOCK_SLOTS]],
    pub(super) boxes: WorldBoxesMut<'a>,
}

impl SiblingWords<'_> {
    /// Recomputes the 64 slots of `word`, whose parent has the absolute transform `parent`.
    #[inline(always)]
    pub(super) fn refresh_word(&mut self, word: usize, parent: &Affine) {
        let parent = if parent.is_identity() { None } else { Some(lanes::splat(parent)) };
        let first_block = word * BLOCKS_PER_WORD;
        let blocks = &self.blocks[first_block..][..BLOCKS_PER_WORD];
        let absolute = &mut self.absolute[first_block..][..BLOCKS_PER_WORD];
        let quaternions = self.quaternions;
        self.boxes.set_word(
            word,
            #[inline(always)]
            |index| {
                prefetch(blocks.as_ptr().wrapping_add(index + SIBLING_PREFETCH_BLOCKS), BLOCK_LINES);
                prefetch(absolute.as_ptr().wrapping_add(index + SIBLING_PREFETCH_BLOCKS), FOUR_AFFINES_LINES);
                let Block { relative: [position, _, scale], local_boxes } = &blocks[index];
                let linear = &blocks[index].rotation_scale(scale, || &quaternions[first_block + index]);
                let transforms = match parent {
                    Some(parent) => lanes::compose(parent, linear, position),
                    None => lanes::affine(linear, position),
                };
                absolute[index] = lanes::deinterleave(&transforms);
                lanes::transform_boxes(&transforms, local_boxes)
            },
        );
    }
}
