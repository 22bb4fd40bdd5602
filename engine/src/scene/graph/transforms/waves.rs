//! Refreshing a hierarchy of transforms on worker threads.
//!
//! Parents are usually made before their children. So the batches of slots are taken in *waves*: runs of batches whose
//! parents lie before the wave, where no thread writes, or in their own batch. A block that turns out to have another
//! parent is left stale, for the scene's own thread.

use std::ops::Range;

use super::parallel::{BATCH_BLOCKS, BATCH_WORDS};
use super::refresh::MIN_PARALLEL_SLOTS;
use super::{BLOCK_SLOTS, Inputs, Transforms};
use crate::base::{Affine, Workers};
use crate::scene::graph::bit_set::{BitSet, WORD_SLOTS};
use crate::scene::graph::culling::{BLOCKS_PER_WORD, WorldBoxesMut};
use crate::scene::graph::lanes;
use crate::scene::graph::tree::{Slot, Tree};

const BATCH_SLOTS: usize = BATCH_WORDS * WORD_SLOTS;

impl Transforms {
    /// Refreshes most of the stale slots of `wanted`, if there are enough to share out.
    pub(super) fn refresh_in_waves(&mut self, tree: &Tree, wanted: &BitSet, workers: Workers<'_>) {
        let word_count = wanted.words.len();
        if self.due_count(wanted, 0..word_count) < MIN_PARALLEL_SLOTS {
            return;
        }
        let batch_count = word_count.div_ceil(BATCH_WORDS);
        let mut start = 0;
        while start < batch_count {
            let joins_wave = |&batch: &usize| self.seems_independent(tree, wanted, batch, start);
            let end = start + 1 + (start + 1..batch_count).take_while(joins_wave).count();
            let words = start * BATCH_WORDS..word_count.min(end * BATCH_WORDS);
            if self.due_count(wanted, words.clone()) >= MIN_PARALLEL_SLOTS {
                self.refresh_wave(tree, wanted, start..end, workers);
            }
            self.refresh_words(tree, wanted, words);
            start = end;
        }
    }

    fn due_count(&self, wanted: &BitSet, words: Range<usize>) -> u32 {
        words.map(|word| (self.stale.words[word] & wanted.words[word]).count_ones()).sum()
    }

    /// Guesses from its last stale slot whether `batch` can be in a wave that starts at the batch `wave_start`.
    fn seems_independent(&self, tree: &Tree, wanted: &BitSet, batch: usize, wave_start: usize) -> bool {
        let words = batch * BATCH_WORDS..wanted.words.len().min((batch + 1) * BATCH_WORDS);
        let last_due = |word: usize| {
            let bit = (self.stale.words[word] & wanted.words[word]).checked_ilog2()?;
            Some(word * WORD_SLOTS + bit as usize)
        };
        words.rev().find_map(last_due).is_none_or(|slot| {
            let parent_batch = tree.parents[slot] as usize / BATCH_SLOTS;
            parent_batch < wave_start || parent_batch == batch
        })
    }

    fn refresh_wave(&mut self, tree: &Tree, wanted: &BitSet, batches: Range<usize>, workers: Workers<'_>) {
        let Self { blocks, quaternions, shears, absolute, world_boxes, stale, .. } = self;
        let (earlier_absolute, absolute) = absolute.split_at_mut(batches.start * BATCH_BLOCKS);
        let (earlier_stale, stale) = stale.words.split_at_mut(batches.start * BATCH_WORDS);
        let wave = Wave {
            inputs: Inputs { blocks, quaternions, shears: shears.as_slice() },
            parents: tree.parents.as_chunks().0,
            wanted: &wanted.words,
            earlier_absolute: earlier_absolute.as_flattened(),
            earlier_stale,
        };
        let boxes = world_boxes.chunks_mut(BATCH_WORDS).skip(batches.start);
        let outputs = absolute.chunks_mut(BATCH_BLOCKS).zip(stale.chunks_mut(BATCH_WORDS)).zip(boxes);
        workers.for_each(batches.zip(outputs), |(index, ((absolute, stale), boxes))| {
            wave.refresh_batch(&mut Batch { index, absolute, stale, boxes });
        });
    }
}

/// What the threads of a wave share. All but the last two arrays cover every slot.
struct Wave<'a> {
    inputs: Inputs<'a>,
    parents: &'a [[Slot; BLOCK_SLOTS]],
    wanted: &'a [u64],
    earlier_absolute: &'a [Affine],
    earlier_stale: &'a [u64],
}

/// One thread's share of the arrays that a wave writes.
struct Batch<'a> {
    index: usize,
    absolute: &'a mut [[Affine; BLOCK_SLOTS]],
    stale: &'a mut [u64],
    boxes: WorldBoxesMut<'a>,
}

impl Wave<'_> {
    fn refresh_batch(&self, batch: &mut Batch<'_>) {
        for word in 0..batch.stale.len() {
            let wanted = self.wanted[batch.index * BATCH_WORDS + word];
            let mut untried = u64::MAX;
            while let due @ 1.. = batch.stale[word] & wanted & untried {
                let shift = due.trailing_zeros() as usize & !(BLOCK_SLOTS - 1);
                let fresh = self.refresh_block(batch, word * BLOCKS_PER_WORD + shift / BLOCK_SLOTS) << shift;
                // A block that holds a parent and its child takes another round.
                if due & fresh == 0 {
                    untried &= !(0b1111 << shift);
                }
                batch.stale[word] &= !fresh;
            }
        }
    }

    /// As `Transforms::refresh_block`, for the batch's block `index`. Returns a bit for each lane that is now fresh.
    #[inline(always)]
    fn refresh_block(&self, batch: &mut Batch<'_>, index: usize) -> u64 {
        let block = batch.index * BATCH_BLOCKS + index;
        let parents = self.parents[block];
        let mut transforms = [&Affine::IDENTITY; BLOCK_SLOTS];
        let mut fresh_lanes = 0;
        for (lane, parent) in parents.map(|parent| parent as usize).into_iter().enumerate() {
            let stale_word = if let Some(transform) = self.earlier_absolute.get(parent) {
                transforms[lane] = transform;
                self.earlier_stale[parent / WORD_SLOTS]
            } else if parent / BATCH_SLOTS == batch.index {
                transforms[lane] = &batch.absolute.as_flattened()[parent % BATCH_SLOTS];
                batch.stale[parent % BATCH_SLOTS / WORD_SLOTS]
            } else {
                // Writing the block would spoil this lane, which may be fresh.
                return 0;
            };
            fresh_lanes |= (!stale_word >> (parent % WORD_SLOTS) & 1) << lane;
        }
        let absolute = self.inputs.absolute(block, parents, |lane| transforms[lane]);
        batch.boxes.set(index, lanes::transform_boxes(&absolute, &self.inputs.blocks[block].local_boxes));
        batch.absolute[index] = lanes::deinterleave(&absolute);
        fresh_lanes
    }
}
