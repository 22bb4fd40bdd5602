//! The bones in depth-first order, in which each bone's subtree is one range.

use std::ops::Range;

use super::data::BoneData;

pub(super) struct Subtrees {
    /// For each bone, the positions of it and of its descendants. The bone's own is the first.
    spans: Vec<Range<usize>>,
    /// The bone at each position.
    bones: Vec<usize>,
}

impl Subtrees {
    /// Parents must come before their children.
    pub(super) fn of(bones: &[BoneData]) -> Self {
        let mut sizes = vec![1; bones.len()];
        for (index, bone) in bones.iter().enumerate().rev() {
            if let Some(parent) = bone.parent {
                sizes[parent] += sizes[index];
            }
        }
        let mut subtrees = Self { spans: Vec::with_capacity(bones.len()), bones: vec![0; bones.len()] };
        let mut next_root = 0;
        for (index, bone) in bones.iter().enumerate() {
            // A span grows as each child is placed at its end.
            let end = bone.parent.map_or(&mut next_root, |parent| &mut subtrees.spans[parent].end);
            let position = *end;
            *end += sizes[index];
            subtrees.spans.push(position..position + 1);
            subtrees.bones[position] = index;
        }
        subtrees
    }

    pub(super) fn span(&self, bone: usize) -> Range<usize> {
        self.spans[bone].clone()
    }

    pub(super) fn position(&self, bone: usize) -> usize {
        self.spans[bone].start
    }

    /// `roots` and their descendants, each once, by ascending index.
    pub(super) fn bones_under(&self, roots: &[usize]) -> Vec<usize> {
        let mut spans: Vec<_> = roots.iter().map(|&root| self.span(root)).collect();
        spans.sort_unstable_by_key(|span| span.start);
        spans.dedup_by(|span, outer| outer.contains(&span.start));
        let mut bones: Vec<_> = spans.into_iter().flat_map(|span| &self.bones[span]).copied().collect();
        bones.sort_unstable();
        bones
    }
}
