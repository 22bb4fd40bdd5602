//! Which animators each node holds, and what time it is for each.
//!
//! A pass is one run over all animators, for all the stages of a frame or for an event. Passes are numbered, and an attachment that is
//! added during one carries its number, so that it waits for the next.

use std::cell::Cell;

use super::attachment_list::AttachmentList;
use super::bit_set::BitSet;
use super::ordered_set::OrderedSet;
use super::pure_animators::{PureAnimators, PureEntry, PureList};
use super::sparse::Sparse;
use super::states::{InheritedState, StateChange};
use super::tree::{NONE, Slot, Tree};
use super::tree_order::TreeOrder;
use crate::scene::{Animator, UpdateStage};

/// Lower than the sequence number of any attachment.
pub(in crate::scene) const BEFORE_FIRST: u64 = 0;

/// One animator on one node.
pub(in crate::scene) struct Attachment {
    pub(in crate::scene) animator: Animator,
    start_ms: u64,
    /// The total time that the node has spent paused or outside the scene since `start_ms`. The clock is subtracted as
    /// such a stretch begins and added as it ends.
    paused_ms: i64,
    /// The pass in which the animator was added, or in which its node entered the scene. It is not due in that pass.
    added_in_pass: u32,
    /// Rises along a node's list. Unlike an index, it stays valid when an earlier attachment is removed.
    pub(in crate::scene) sequence: u64,
    status: Status,
    /// `None` for a pure animator, which runs from `Attachments::pure` and is in no stage's list.
    pub(super) stage: Option<UpdateStage>,
    /// Whether the animator is known to use the default `on_event`.
    pub(super) ignores_events: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    /// The node has not been in the scene since the animator was added.
    Waiting,
    /// The animator has a start time, but `on_attach` has not been called.
    Scheduled,
    /// `on_attach` has been called.
    Started,
}

/// A copy of what a pass needs from an attachment, for use after the store's borrow has ended.
pub(in crate::scene) struct DueAnimator {
    pub(in crate::scene) animator: Animator,
    pub(in crate::scene) paused_ms: i64,
    pub(in crate::scene) has_started: bool,
    pub(in crate::scene) sequence: u64,
}

impl Attachment {
    /// Whether `on_attach` has been called.
    pub(in crate::scene) fn has_started(&self) -> bool {
        self.status == Status::Started
    }

    /// Whether the animator is in the middle of a callback.
    pub(super) fn is_running(&self) -> bool {
        self.animator.is_running()
    }

    fn is_pure(&self) -> bool {
        self.stage.is_none()
    }

    /// Puts the attachment's node on the list of the attachment's stage, or takes it off.
    #[inline]
    fn set_listed(&self, animated: &mut [OrderedSet], slot: Slot, is_listed: bool) {
        if let Some(stage) = self.stage {
            animated[stage as usize].set(slot, is_listed);
        }
    }

    fn enter_scene(&mut self, now_ms: u64, pass: u32, paused: bool) {
        self.added_in_pass = pass;
        if self.status == Status::Waiting {
            self.status = Status::Scheduled;
            self.start_ms = now_ms;
            self.paused_ms = 0;
            if paused {
                self.set_paused(now_ms, true);
            }
        }
    }

    fn set_paused(&mut self, now_ms: u64, paused: bool) {
        let now_ms = now_ms.cast_signed();
        self.paused_ms = if paused { self.paused_ms.wrapping_sub(now_ms) } else { self.paused_ms.wrapping_add(now_ms) };
    }
}

/// The animators of all nodes.
#[derive(Default)]
pub(in crate::scene) struct Attachments {
    pub(super) lists: Sparse<AttachmentList>,
    /// For each stage, the nodes that are in the scene and have an animator in that stage.
    animated: [OrderedSet; UpdateStage::ALL.len()],
    pub(in crate::scene) pure: PureAnimators,
    /// The node for which an animator was last called. One animator may serve many nodes, so that it is running does
    /// not tell for which.
    pub(in crate::scene) running_slot: Cell<Slot>,
    /// The nodes that have an animator which is not known to ignore events.
    wants_events: BitSet,
    /// The number of the latest pass.
    pass: u32,
}

impl Attachments {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { lists: _, animated, pure, running_slot: _, wants_events, pass: _ } = self;
        for nodes in animated {
            nodes.grow_to(capacity);
        }
        pure.grow_to(capacity);
        wants_events.grow_to(capacity);
    }

    #[inline(always)]
    pub(in crate::scene) fn of(&self, slot: Slot) -> &AttachmentList {
        self.lists.get(slot).unwrap_or(const { &AttachmentList::Empty })
    }

    pub(in crate::scene) fn nth(&mut self, slot: Slot, index: usize) -> Option<Animator> {
        Some(self.lists.get_mut(slot)?.nth(index)?.animator.grab())
    }

    /// The node's first `limit` animators that have this tag.
    pub(in crate::scene) fn tagged(&mut self, slot: Slot, tag: i32, limit: usize) -> Vec<Animator> {
        self.lists.get_mut(slot).map(|list| list.tagged(tag, limit)).unwrap_or_default()
    }

    pub(super) fn attach(&mut self, slot: Slot, animator: &Animator, state: InheritedState, now_ms: u64) {
        // An animator whose only owner is the caller is on no node, which saves the search.
        if animator.reference_count() > 1 && self.of(slot).find(animator).is_some() {
            return;
        }
        let stage = animator.stage();
        let is_pure = stage == UpdateStage::Main && animator.pure_function().is_some();
        let mut attachment = Attachment {
            animator: animator.grab(),
            start_ms: 0,
            paused_ms: 0,
            added_in_pass: self.pass,
            sequence: self.of(slot).last_sequence().unwrap_or(BEFORE_FIRST) + 1,
            status: Status::Waiting,
            stage: if is_pure { None } else { Some(stage) },
            ignores_events: is_pure,
        };
        if state.in_scene {
            attachment.enter_scene(now_ms, self.pass, state.paused);
            attachment.set_listed(&mut self.animated, slot, true);
        }
        self.lists.get_or_grow(slot, AttachmentList::default).push(attachment);
        if is_pure {
            self.pure.mark_outdated(slot);
        } else {
            self.wants_events.insert(slot);
        }
    }

    pub(super) fn detach(&mut self, slot: Slot, animator: &Animator) -> Option<Attachment> {
        let list = self.lists.get_mut(slot)?;
        let attachment = list.remove(animator)?;
        match attachment.stage {
            Some(stage) if list.has_stage(stage) => {}
            Some(_) => attachment.set_listed(&mut self.animated, slot, false),
            None if list.is_long() => self.pure.withdraw(slot),
            None => self.derive_pure_list(slot),
        }
        Some(attachment)
    }

    pub(super) fn detach_all(&mut self, slot: Slot) -> AttachmentList {
        let Self { lists, animated, pure, running_slot: _, wants_events, pass: _ } = self;
        let list = lists.get_mut(slot).map(std::mem::take).unwrap_or_default();
        for attachment in list.iter() {
            attachment.set_listed(animated, slot, false);
        }
        if pure.contains(slot) {
            pure.set_list(slot, PureList::new());
        }
        wants_events.remove(slot);
        list
    }

    /// Notes that the node has a new position in tree order.
    #[inline]
    pub(super) fn mark_moved(&mut self, slot: Slot) {
        if self.of(slot).is_empty() {
            return;
        }
        for nodes in &mut self.animated {
            nodes.mark_moved(slot);
        }
    }

    /// Whether one of the node's animators is in the middle of a callback for that node.
    pub(super) fn is_running_on(&self, slot: Slot) -> bool {
        self.running_slot.get() == slot && self.of(slot).any_running(|_| true)
    }

    /// Gives a new node, which is outside the scene, the animators that it had in another store.
    pub(super) fn adopt(&mut self, slot: Slot, list: AttachmentList) {
        if list.iter().any(Attachment::is_pure) {
            self.pure.mark_outdated(slot);
        }
        *self.lists.get_or_grow(slot, AttachmentList::default) = list;
        self.wants_events.insert(slot);
    }

    /// Stops or restarts time for the node's animators, and schedules them as the node enters the scene.
    #[inline]
    pub(super) fn on_state_change(&mut self, slot: Slot, StateChange { before, after }: StateChange, now_ms: u64) {
        let Some(list) = self.lists.get_mut(slot).filter(|list| !list.is_empty()) else { return };
        if before.stops_animator_time() != after.stops_animator_time() {
            list.for_each_mut(|attachment| attachment.set_paused(now_ms, after.stops_animator_time()));
        }
        if before.in_scene != after.in_scene {
            list.for_each_mut(|attachment| {
                attachment.set_listed(&mut self.animated, slot, after.in_scene);
                if after.in_scene {
                    attachment.enter_scene(now_ms, self.pass, after.paused);
                }
            });
        }
        if before != after && self.pure.contains(slot) {
            self.derive_pure_list(slot);
        }
    }

    /// Copies the node's pure animators that are due into `pure`. Those that are not yet due follow in the next frame.
    #[inline(never)]
    fn derive_pure_list(&mut self, slot: Slot) {
        let mut list = PureList::new();
        let mut is_complete = true;
        for attachment in self.of(slot).iter().filter(|attachment| attachment.is_pure()) {
            match attachment.animator.pure_function() {
                Some(function) if attachment.added_in_pass != self.pass => {
                    list.push(PureEntry { function, paused_ms: attachment.paused_ms });
                }
                _ => is_complete = false,
            }
        }
        self.pure.set_list(slot, list);
        if !is_complete {
            self.pure.mark_outdated(slot);
        }
    }

    /// Marks `animator` as started on the node, and as called for it. Returns the time to pass to `on_attach`, or `None`
    /// if it had started before or the node does not have it.
    ///
    /// That time is `default_start_ms` if the node has never been in the scene with this animator.
    pub(in crate::scene) fn start(&mut self, slot: Slot, animator: &Animator, default_start_ms: u64) -> Option<u64> {
        let list = self.lists.get_mut(slot)?;
        let attachment = list.find_mut(animator)?;
        let start_ms = match std::mem::replace(&mut attachment.status, Status::Started) {
            Status::Waiting => Some(default_start_ms),
            Status::Scheduled => Some(attachment.start_ms),
            Status::Started => None,
        };
        let sequence = attachment.sequence;
        list.note_call(sequence);
        start_ms
    }

    /// Notes that `animator` ignores all events. Event passes skip a node once all its animators do.
    pub(in crate::scene) fn mark_ignores_events(&mut self, slot: Slot, animator: &Animator) {
        let Some(list) = self.lists.get_mut(slot) else { return };
        list.mark_ignores_events(animator);
        self.wants_events.set(slot, list.has_listener());
    }

    pub(super) fn begin_stage(&mut self, stage: UpdateStage, tree: &Tree, order: &mut TreeOrder) -> Vec<Slot> {
        self.animated[stage as usize].lend_list(tree, order)
    }

    pub(in crate::scene) fn end_stage(&mut self, stage: UpdateStage, slots: Vec<Slot>) {
        self.animated[stage as usize].return_list(slots);
        self.running_slot.set(NONE);
    }

    pub(super) fn nodes_wanting_events(&mut self, stage: UpdateStage, tree: &Tree, order: &mut TreeOrder) -> Vec<Slot> {
        self.animated[stage as usize].intersection(tree, order, &self.wants_events)
    }

    /// Makes every animator due, the pure ones too.
    pub(in crate::scene) fn begin_frame(&mut self) {
        self.begin_pass();
        self.derive_outdated_pure_lists();
    }

    /// Brings back the pure animators of the nodes that have lost one from a long list since the frame began.
    pub(in crate::scene) fn begin_pure_pass(&mut self) {
        if self.pure.has_withdrawn_lists {
            self.derive_outdated_pure_lists();
        }
    }

    fn derive_outdated_pure_lists(&mut self) {
        self.pure.has_withdrawn_lists = false;
        for word in 0..self.pure.word_count() {
            for slot in self.pure.take_outdated(word) {
                self.derive_pure_list(slot);
            }
        }
    }

    /// Makes every animator due, except for the pure ones, which get no events.
    pub(in crate::scene) fn begin_pass(&mut self) {
        // When the number wraps, old attachments must not seem to have been added in the new pass.
        if self.pass == u32::MAX {
            self.pass = 0;
            for list in self.lists.as_mut_slice() {
                list.for_each_mut(|attachment| attachment.added_in_pass = 0);
            }
        }
        self.pass += 1;
    }

    /// The node's first animator in `stage` that is due in this pass and has a sequence number above `after_sequence`.
    pub(in crate::scene) fn next_due(
        &self,
        slot: Slot,
        stage: UpdateStage,
        after_sequence: u64,
    ) -> Option<DueAnimator> {
        let list = self.of(slot);
        let due = list.find_after(after_sequence, |attachment| {
            attachment.stage == Some(stage) && attachment.added_in_pass != self.pass
        })?;
        list.note_call(due.sequence);
        Some(DueAnimator {
            animator: due.animator.grab(),
            paused_ms: due.paused_ms,
            has_started: due.has_started(),
            sequence: due.sequence,
        })
    }

    /// The node's animators, if there are at most two and they are stored inline. Otherwise none.
    #[inline(always)]
    pub(in crate::scene) fn inline_list(&self, slot: Slot) -> Option<&[Attachment]> {
        self.lists.get(slot).map(AttachmentList::inline)
    }

    /// Whether `attachment` is due in `stage`, and needs nothing but `animate_node` with the timer's own time.
    #[inline(always)]
    pub(in crate::scene) fn suits_fast_path(&self, attachment: &Attachment, stage: UpdateStage) -> bool {
        attachment.has_started()
            && attachment.stage == Some(stage)
            && attachment.paused_ms == 0
            && attachment.added_in_pass != self.pass
    }
}
