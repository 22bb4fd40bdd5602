//! Making stale transforms fresh, parents first and four at a time.

use wide::f32x4;

use super::{Block, Part, Transforms};
use crate::base::{prefetch, prefetch_item, sin_cos_degrees};
use crate::scene::graph::bit_set::BitSet;
use crate::scene::graph::culling::BLOCKS_A_WORD;
use crate::scene::graph::tree::Tree;
use crate::scene::graph::{Slot, lanes};

/// How far ahead memory is asked for.
const WORDS_LEAD: usize = 6;
const BLOCKS_LEAD: usize = 8;

impl Transforms {
    /// Makes all of `wanted` fresh, and returns how many of them were not.
    pub(in crate::scene::graph) fn refresh(&mut self, tree: &Tree, wanted: &BitSet) -> usize {
        let count = self
            .stale
            .words
            .iter()
            .zip(&wanted.words)
            .map(|(stale, wanted)| (stale & wanted).count_ones())
            .sum::<u32>();
        for (index, wanted) in wanted.words.iter().enumerate() {
            if let Some(&coming @ 1..) = self.stale.words.get(index + WORDS_LEAD) {
                self.prefetch_block((index + WORDS_LEAD) * BLOCKS_A_WORD + coming.trailing_zeros() as usize / 4);
            }
            if self.stale.words[index] & wanted == u64::MAX {
                self.refresh_if_siblings(tree, index);
            }
            while let due @ 1.. = self.stale.words[index] & wanted {
                let slot = index as Slot * 64 + due.trailing_zeros();
                // Parents are usually made first, so their slots have been passed already.
                if self.stale.contains(tree.parent(slot)) {
                    self.refresh_parents(tree, slot as usize / 4);
                }
                self.prefetch_far_parents(tree, slot as usize / 4 + BLOCKS_LEAD);
                self.refresh_block(tree, slot as usize / 4);
            }
        }
        count as usize
    }

    /// A crowd under one parent is the commonest large scene, and needs no question asked for each block.
    #[inline(never)]
    fn refresh_if_siblings(&mut self, tree: &Tree, word: usize) {
        let (parents, first) = (&tree.parents[word * 64..][..64], word * BLOCKS_A_WORD);
        let are_siblings = parents.iter().fold(true, |all, &parent| all & (parent == parents[0]));
        if !are_siblings || self.stale.contains(parents[0]) || self.slants.as_slice().len() > word * 64 {
            return;
        }
        let parent = Some(&self.all_absolute()[parents[0] as usize]).filter(|it| !it.is_identity()).map(lanes::spread);
        let (blocks, absolute) = (&self.blocks[first..][..BLOCKS_A_WORD], &mut self.absolute[first..][..BLOCKS_A_WORD]);

        // The sines get a loop of their own, which is short enough for the processor to overlap its rounds.
        let is_turned = !blocks.iter().all(|block| lanes::are_zero(&block.relative[Part::Rotation as usize]));
        let mut turns = [[(f32x4::ZERO, f32x4::ONE); 3]; BLOCKS_A_WORD];
        for (turns, Block { relative: [_, degrees, _], .. }) in turns.iter_mut().zip(blocks).filter(|_| is_turned) {
            turns.iter_mut().zip(degrees).for_each(|(turn, &degrees)| *turn = sin_cos_degrees(degrees));
        }
        self.world_boxes.set_word(word, |index| {
            let Block { relative: [position, _, scale], local_boxes } = &blocks[index];
            prefetch(blocks.as_ptr().wrapping_add(index + BLOCKS_A_WORD), 4);
            prefetch(absolute.as_ptr().wrapping_add(index + BLOCKS_A_WORD), 3);
            let bases =
                &if is_turned { lanes::turned_bases(turns[index], scale) } else { lanes::unturned_bases(scale) };
            let rows = match parent {
                Some(parent) => lanes::compose(parent, bases, position),
                None => lanes::rows(bases, position),
            };
            absolute[index] = lanes::separate(&rows);
            lanes::move_boxes(&rows, local_boxes)
        });
        self.stale.words[word] = 0;
    }

    #[inline(always)]
    fn prefetch_block(&self, block: usize) {
        prefetch(self.blocks.as_ptr().wrapping_add(block), 4);
        prefetch(self.absolute.as_ptr().wrapping_add(block), 4);
        self.world_boxes.prefetch(block);
    }

    /// Only for a block of strangers, since the parents of siblings lie in a row too.
    #[inline(always)]
    fn prefetch_far_parents(&self, tree: &Tree, block: usize) {
        let Some(parents) = tree.parents.as_chunks::<4>().0.get(block) else { return };
        for &parent in parents.iter().take(if parents[0].abs_diff(parents[3]) > 4 { 4 } else { 0 }) {
            prefetch(self.all_absolute().as_ptr().wrapping_add(parent as usize), 2);
            if self.stale.contains(parent) {
                self.prefetch_block(parent as usize / 4);
                prefetch_item(&tree.parents, parent as usize);
            }
        }
    }

    #[inline(never)]
    fn refresh_parents(&mut self, tree: &Tree, block: usize) {
        for parent in tree.parents.as_chunks::<4>().0[block] {
            if self.stale.contains(parent) {
                self.refresh_lineage(tree, parent);
            }
        }
    }

    #[inline(never)]
    pub(super) fn refresh_lineage(&mut self, tree: &Tree, slot: Slot) {
        self.lineage.extend(tree.lineage(slot).take_while(|&ancestor| self.stale.contains(ancestor)));
        while let Some(ancestor) = self.lineage.pop() {
            self.refresh_block(tree, ancestor as usize / 4);
        }
    }

    /// Recomputes four slots. Those whose parent is stale get nonsense, and stay stale.
    #[inline(always)]
    fn refresh_block(&mut self, tree: &Tree, block: usize) {
        let (Block { relative: [position, ..], local_boxes }, bases) = (&self.blocks[block], &self.bases(block));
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
