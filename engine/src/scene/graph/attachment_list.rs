//! The animators of one node, in the order in which they were added.
//!
//! One or two are stored inline. More go to the heap, and a long list also has an index, so that adding, finding or
//! removing one animator does not visit the others. `marshlight bench growth` shows that.

use std::cell::RefCell;
use std::collections::{BTreeSet, VecDeque};

use rustc_hash::FxHashMap;

use super::attachments::Attachment;
use crate::scene::animator_handle::tag_version;
use crate::scene::{Animator, UpdateStage};

/// Up to this length, searching a list is about as fast as keeping an index of it.
const MAX_UNINDEXED: usize = 16;

#[derive(Default)]
pub(in crate::scene) enum AttachmentList {
    #[default]
    Empty,
    One([Attachment; 1]),
    Two([Attachment; 2]),
    /// Never empty.
    Heap(Box<HeapList>),
}

#[derive(Default)]
pub(in crate::scene) struct HeapList {
    /// Sorted by sequence number. Neither end is vacant.
    places: VecDeque<Place>,
    vacant_count: usize,
    index: Option<Box<Index>>,
}

enum Place {
    Held(Attachment),
    /// Left by a removal, so that the later attachments need not move.
    Vacant {
        sequence: u64,
    },
}

/// Finds the attachments of a long list, as their sequence numbers.
#[derive(Default)]
struct Index {
    by_address: FxHashMap<usize, u64>,
    /// Pairs of a tag and a sequence number. Right only while `tag_version` is the present one.
    by_tag: BTreeSet<(i32, u64)>,
    tag_version: u64,
    count_by_stage: [usize; UpdateStage::ALL.len()],
    /// How many attachments are not known to ignore events.
    listener_count: usize,
    /// The attachments that were called for this node, and may not have returned.
    called: RefCell<Vec<u64>>,
}

impl AttachmentList {
    #[inline(always)]
    pub(in crate::scene) fn is_empty(&self) -> bool {
        matches!(self, Self::Empty)
    }

    /// The attachments, if they are stored inline. Otherwise none.
    #[inline(always)]
    pub(in crate::scene) fn inline(&self) -> &[Attachment] {
        match self {
            Self::One(list) => list,
            Self::Two(list) => list,
            Self::Empty | Self::Heap(_) => &[],
        }
    }

    #[inline]
    fn heap(&self) -> Option<&HeapList> {
        if let Self::Heap(heap) = self { Some(heap) } else { None }
    }

    #[inline]
    fn index(&self) -> Option<&Index> {
        self.heap()?.index.as_deref()
    }

    /// Whether the list is so long that it should not be walked for each change.
    pub(super) fn is_long(&self) -> bool {
        self.index().is_some()
    }

    pub(in crate::scene) fn iter(&self) -> impl Iterator<Item = &Attachment> {
        let on_heap = self.heap().map(|heap| heap.places.iter()).unwrap_or_default();
        self.inline().iter().chain(on_heap.filter_map(Place::held))
    }

    #[inline]
    pub(super) fn for_each_mut(&mut self, edit: impl FnMut(&mut Attachment)) {
        match self {
            Self::Empty => {}
            Self::One(list) => list.iter_mut().for_each(edit),
            Self::Two(list) => list.iter_mut().for_each(edit),
            Self::Heap(heap) => heap.places.iter_mut().filter_map(Place::held_mut).for_each(edit),
        }
    }

    #[inline]
    pub(super) fn last_sequence(&self) -> Option<u64> {
        match self {
            Self::Empty => None,
            Self::One([last]) | Self::Two([_, last]) => Some(last.sequence),
            Self::Heap(heap) => heap.places.back().map(Place::sequence),
        }
    }

    /// The first attachment that has a sequence number above `sequence`, and that `is_wanted` accepts.
    #[inline]
    pub(super) fn find_after(&self, sequence: u64, is_wanted: impl Fn(&&Attachment) -> bool) -> Option<&Attachment> {
        match self {
            Self::Heap(heap) => {
                heap.places.range(heap.position(sequence + 1)..).filter_map(Place::held).find(is_wanted)
            }
            _ => self.inline().iter().find(|attachment| attachment.sequence > sequence && is_wanted(attachment)),
        }
    }

    pub(in crate::scene) fn find(&self, animator: &Animator) -> Option<&Attachment> {
        match self {
            Self::Heap(heap) => heap.places[heap.position_of(animator)?].held(),
            _ => self.inline().iter().find(|attachment| attachment.animator == *animator),
        }
    }

    pub(super) fn find_mut(&mut self, animator: &Animator) -> Option<&mut Attachment> {
        let inline: &mut [Attachment] = match self {
            Self::Empty => return None,
            Self::One(list) => list,
            Self::Two(list) => list,
            Self::Heap(heap) => {
                return heap.position_of(animator).and_then(|position| heap.places[position].held_mut());
            }
        };
        inline.iter_mut().find(|attachment| attachment.animator == *animator)
    }

    /// The attachment that has `index` others before it.
    pub(super) fn nth(&mut self, index: usize) -> Option<&Attachment> {
        match self {
            Self::Heap(heap) => {
                if index > 0 {
                    heap.compact();
                }
                heap.places.get(index)?.held()
            }
            _ => self.inline().get(index),
        }
    }

    /// The first `limit` animators that have this tag.
    pub(super) fn tagged(&mut self, tag: i32, limit: usize) -> Vec<Animator> {
        let grab = |attachment: &Attachment| attachment.animator.grab();
        if let Self::Heap(heap) = self {
            heap.refresh_tags();
            if let Some(index) = &heap.index {
                let tagged = index.by_tag.range((tag, 0)..=(tag, u64::MAX)).take(limit);
                return tagged.filter_map(|&(_, sequence)| heap.get(sequence)).map(grab).collect();
            }
        }
        self.iter().filter(|attachment| attachment.animator.tag() == Some(tag)).take(limit).map(grab).collect()
    }

    pub(super) fn has_stage(&self, stage: UpdateStage) -> bool {
        match self.index() {
            Some(index) => index.count_by_stage[stage as usize] > 0,
            None => self.iter().any(|attachment| attachment.stage == Some(stage)),
        }
    }

    /// Whether an animator is not known to ignore events.
    pub(super) fn has_listener(&self) -> bool {
        match self.index() {
            Some(index) => index.listener_count > 0,
            None => self.iter().any(|attachment| !attachment.ignores_events),
        }
    }

    pub(super) fn mark_ignores_events(&mut self, animator: &Animator) {
        let Some(attachment) = self.find_mut(animator) else { return };
        if !std::mem::replace(&mut attachment.ignores_events, true)
            && let Self::Heap(heap) = self
            && let Some(index) = &mut heap.index
        {
            index.listener_count -= 1;
        }
    }

    /// Notes that an attachment is being called for the node. [`any_running`](Self::any_running) relies on this.
    #[inline]
    pub(super) fn note_call(&self, sequence: u64) {
        if let Some(heap) = self.heap()
            && let Some(index) = &heap.index
        {
            let mut called = index.called.borrow_mut();
            called.retain(|&other| other != sequence && heap.get(other).is_some_and(Attachment::is_running));
            called.push(sequence);
        }
    }

    /// Whether `is_wanted` accepts an attachment that is in the middle of a callback. A long list looks only at those
    /// that were called for its own node.
    pub(in crate::scene) fn any_running(&self, is_wanted: impl Fn(&Attachment) -> bool) -> bool {
        let is_match = |attachment: &Attachment| is_wanted(attachment) && attachment.is_running();
        match self.heap().zip(self.index()) {
            Some((heap, index)) => index.called.borrow().iter().filter_map(|&called| heap.get(called)).any(is_match),
            None => self.iter().any(is_match),
        }
    }

    /// Adds an attachment whose sequence number is above all the others.
    #[inline]
    pub(super) fn push(&mut self, attachment: Attachment) {
        *self = match std::mem::take(self) {
            Self::Empty => Self::One([attachment]),
            Self::One([first]) => Self::Two([first, attachment]),
            Self::Two([first, second]) => {
                let places = [first, second, attachment].map(Place::Held).into();
                Self::Heap(Box::new(HeapList { places, ..HeapList::default() }))
            }
            Self::Heap(mut heap) => {
                heap.push(attachment);
                Self::Heap(heap)
            }
        };
    }

    pub(super) fn remove(&mut self, animator: &Animator) -> Option<Attachment> {
        let (rest, removed) = match std::mem::take(self) {
            Self::One([only]) if only.animator == *animator => (Self::Empty, Some(only)),
            Self::Two([first, second]) if first.animator == *animator => (Self::One([second]), Some(first)),
            Self::Two([first, second]) if second.animator == *animator => (Self::One([first]), Some(second)),
            Self::Heap(mut heap) => {
                let removed = heap.remove(animator);
                (if heap.places.is_empty() { Self::Empty } else { Self::Heap(heap) }, removed)
            }
            unchanged => (unchanged, None),
        };
        *self = rest;
        removed
    }

    /// Gives up the attachments, first to last.
    #[inline]
    pub(in crate::scene) fn into_attachments(mut self) -> impl Iterator<Item = Attachment> {
        std::iter::from_fn(move || {
            let (rest, first) = match std::mem::take(&mut self) {
                Self::Empty => return None,
                Self::One([only]) => (Self::Empty, only),
                Self::Two([first, second]) => (Self::One([second]), first),
                Self::Heap(mut heap) => {
                    let first = std::iter::from_fn(|| heap.places.pop_front()).find_map(Place::into_held)?;
                    (Self::Heap(heap), first)
                }
            };
            self = rest;
            Some(first)
        })
    }
}

impl HeapList {
    /// The position of the first place whose sequence number is at least `sequence`.
    fn position(&self, sequence: u64) -> usize {
        self.places.partition_point(|place| place.sequence() < sequence)
    }

    fn position_of(&self, animator: &Animator) -> Option<usize> {
        match &self.index {
            Some(index) => Some(self.position(*index.by_address.get(&animator.address().addr())?)),
            None => self.places.iter().position(|place| place.held().is_some_and(|held| held.animator == *animator)),
        }
    }

    fn get(&self, sequence: u64) -> Option<&Attachment> {
        self.places.get(self.position(sequence))?.held().filter(|attachment| attachment.sequence == sequence)
    }

    fn push(&mut self, attachment: Attachment) {
        if self.index.is_none() && self.places.len() >= MAX_UNINDEXED {
            let mut index = Index { tag_version: tag_version(), ..Index::default() };
            for earlier in self.places.iter().filter_map(Place::held) {
                index.insert(earlier);
            }
            self.index = Some(Box::new(index));
        }
        if let Some(index) = &mut self.index {
            index.insert(&attachment);
        }
        self.places.push_back(Place::Held(attachment));
    }

    fn remove(&mut self, animator: &Animator) -> Option<Attachment> {
        let position = self.position_of(animator)?;
        let vacant = Place::Vacant { sequence: self.places[position].sequence() };
        let attachment = std::mem::replace(&mut self.places[position], vacant).into_held()?;
        if let Some(index) = &mut self.index {
            index.remove(&attachment);
        }
        self.vacant_count += 1;
        while let Some(Place::Vacant { .. }) = self.places.front() {
            self.places.pop_front();
            self.vacant_count -= 1;
        }
        while let Some(Place::Vacant { .. }) = self.places.back() {
            self.places.pop_back();
            self.vacant_count -= 1;
        }
        if self.vacant_count > self.places.len() / 2 {
            self.compact();
        }
        Some(attachment)
    }

    fn compact(&mut self) {
        if std::mem::take(&mut self.vacant_count) > 0 {
            self.places.retain(|place| place.held().is_some());
        }
    }

    fn refresh_tags(&mut self) {
        if let Some(index) = &mut self.index
            && index.tag_version != tag_version()
        {
            index.by_tag = self.places.iter().filter_map(Place::held).filter_map(tag_key).collect();
            index.tag_version = tag_version();
        }
    }
}

impl Index {
    fn insert(&mut self, attachment: &Attachment) {
        let Self { by_address, by_tag, tag_version: _, count_by_stage, listener_count, called } = self;
        by_address.insert(attachment.animator.address().addr(), attachment.sequence);
        by_tag.extend(tag_key(attachment));
        if let Some(stage) = attachment.stage {
            count_by_stage[stage as usize] += 1;
        }
        *listener_count += usize::from(!attachment.ignores_events);
        if attachment.is_running() {
            called.get_mut().push(attachment.sequence);
        }
    }

    fn remove(&mut self, attachment: &Attachment) {
        let Self { by_address, by_tag, tag_version, count_by_stage, listener_count, called: _ } = self;
        by_address.remove(&attachment.animator.address().addr());
        if *tag_version != self::tag_version() {
            by_tag.clear();
        } else if let Some(key) = tag_key(attachment) {
            by_tag.remove(&key);
        }
        if let Some(stage) = attachment.stage {
            count_by_stage[stage as usize] -= 1;
        }
        *listener_count -= usize::from(!attachment.ignores_events);
    }
}

fn tag_key(attachment: &Attachment) -> Option<(i32, u64)> {
    Some((attachment.animator.tag()?, attachment.sequence))
}

impl Place {
    fn sequence(&self) -> u64 {
        match *self {
            Self::Held(Attachment { sequence, .. }) | Self::Vacant { sequence } => sequence,
        }
    }

    fn held(&self) -> Option<&Attachment> {
        if let Self::Held(attachment) = self { Some(attachment) } else { None }
    }

    fn held_mut(&mut self) -> Option<&mut Attachment> {
        if let Self::Held(attachment) = self { Some(attachment) } else { None }
    }

    fn into_held(self) -> Option<Attachment> {
        if let Self::Held(attachment) = self { Some(attachment) } else { None }
    }
}

// Every node has a list in a dense column, which each frame reads.
const _: () = assert!(size_of::<AttachmentList>() <= 2 * size_of::<Attachment>() + size_of::<usize>());
