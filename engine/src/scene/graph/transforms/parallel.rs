//! Editing and refreshing transforms on worker threads.
//!
//! The arrays are cut into batches of whole words of slots, so no two threads share a block or a word of a bit set.
//! Whatever crosses batches, such as reading a parent or marking descendants, is done before or after on one thread.

use std::ops::Range;

use super::refresh::{MIN_PARALLEL_SLOTS, SiblingWords};
use super::{Block, ChangedParts, Transforms, block_and_lane};
use crate::base::{Transform, Workers};
use crate::scene::graph::bit_set::{BitSet, WORD_SLOTS, slots_in};
use crate::scene::graph::culling::BLOCKS_PER_WORD;
use crate::scene::graph::lanes::WideQuat;
use crate::scene::graph::tree::{NONE, Slot, Tree};

/// The words of 64 slots in one batch: enough that taking a batch costs nothing beside the work, and few enough that
/// the threads finish together.
pub(super) const BATCH_WORDS: usize = 16;
pub(super) const BATCH_BLOCKS: usize = BATCH_WORDS * BLOCKS_PER_WORD;

/// The relative transforms of a range of slots, which one thread may edit.
pub(in crate::scene) struct TransformBatch<'a> {
    first_word: usize,
    blocks: &'a mut [Block],
    stale: &'a mut [u64],
    moved_parents: &'a mut [u64],
    // These two are the whole arrays, and not the batch's share.
    quaternions: &'a [WideQuat],
    first_children: &'a [Slot],
}

impl TransformBatch<'_> {
    /// The indices of the batch's words of slots. The other methods take only slots of those words.
    pub(in crate::scene) fn words(&self) -> Range<usize> {
        self.first_word..self.first_word + self.stale.len()
    }

    #[inline(always)]
    pub(in crate::scene) fn relative(&self, slot: Slot) -> Transform {
        let (block, lane) = block_and_lane(slot);
        self.blocks[block % BATCH_BLOCKS].transform(lane, || &self.quaternions[block])
    }

    /// As [`Transforms::set_parts`].
    #[inline(always)]
    pub(in crate::scene) fn set_parts(&mut self, slot: Slot, transform: &Transform, changed: ChangedParts) {
        if changed == ChangedParts::NONE {
            return;
        }
        let (block, lane) = block_and_lane(slot);
        self.blocks[block % BATCH_BLOCKS].set_parts(lane, transform, changed);
        let has_children = self.first_children[slot as usize] != NONE;
        let marks = if has_children { &mut *self.moved_parents } else { &mut *self.stale };
        marks[slot as usize / WORD_SLOTS % BATCH_WORDS] |= 1 << (slot % u64::BITS);
    }
}

impl Transforms {
    /// Calls `edit` on worker threads with batches that cover all the slots.
    pub(in crate::scene) fn edit_on_workers(
        &mut self,
        tree: &Tree,
        workers: Workers<'_>,
        edit: impl Fn(&mut TransformBatch<'_>) + Sync,
    ) {
        // The guard marks the descendants even if `edit` panics.
        let mut transforms = scopeguard::guard(self, |transforms| transforms.finish_edits(tree));
        let Transforms { blocks, quaternions, stale, moved_parents, .. } = &mut **transforms;
        let quaternions = quaternions.as_slice();
        let first_children = tree.first_children.as_slice();
        let marks = stale.words.chunks_mut(BATCH_WORDS).zip(moved_parents.words.chunks_mut(BATCH_WORDS));
        let batches = blocks.chunks_mut(BATCH_BLOCKS).zip(marks).enumerate();
        workers.for_each(batches, |(index, (blocks, (stale, moved_parents)))| {
            let first_word = index * BATCH_WORDS;
            edit(&mut TransformBatch { first_word, blocks, stale, moved_parents, quaternions, first_children });
        });
    }

    /// Does the part of `invalidate` that a batch cannot.
    fn finish_edits(&mut self, tree: &Tree) {
        self.edit_count = self.edit_count.wrapping_add(1);
        if self.journal.is_on {
            for (index, &stale) in self.stale.words.iter().enumerate() {
                self.journal.slots.insert_word(index, stale);
            }
        }
        for word in 0..self.moved_parents.words.len() {
            for slot in slots_in(word, std::mem::take(&mut self.moved_parents.words[word])) {
                self.invalidate(tree, slot);
            }
        }
    }

    /// Refreshes, on worker threads, each word of `wanted` whose 64 slots are all stale siblings with no shear.
    pub(super) fn refresh_siblings_on_workers(&mut self, tree: &Tree, wanted: &BitSet, workers: Workers<'_>) {
        self.word_parents.clear();
        for (word, wanted) in wanted.words.iter().enumerate() {
            let parent =
                if self.stale.words[word] & wanted == u64::MAX { self.common_parent(tree, word) } else { None };
            let parent_transform = parent.map(|parent| self.absolute(tree, parent));
            self.word_parents.push(parent_transform);
        }
        if self.word_parents.iter().flatten().count() * WORD_SLOTS < MIN_PARALLEL_SLOTS as usize {
            return;
        }

        let Self { blocks, quaternions, absolute, world_boxes, stale, word_parents, .. } = self;
        let quaternions = quaternions.as_slice();
        let inputs = blocks.chunks(BATCH_BLOCKS).zip(word_parents.chunks(BATCH_WORDS));
        let outputs = absolute.chunks_mut(BATCH_BLOCKS).zip(world_boxes.chunks_mut(BATCH_WORDS));
        workers.for_each(inputs.zip(outputs).enumerate(), |(index, ((blocks, parents), (absolute, boxes)))| {
            let quaternions = quaternions.get(index * BATCH_BLOCKS..).unwrap_or_default();
            let mut words = SiblingWords { blocks, quaternions, absolute, boxes };
            for (word, parent) in parents.iter().enumerate() {
                if let Some(parent) = parent {
                    words.refresh_word(word, parent);
                }
            }
        });
        for (stale, parent) in stale.words.iter_mut().zip(word_parents) {
            if parent.is_some() {
                *stale = 0;
            }
        }
    }
}
