//! Which animators each node holds, and what time it is for each.

use smallvec::SmallVec;

use super::{Slot, Store};
use crate::scene::Animator;

pub(super) type Attachments = SmallVec<[Attachment; 2]>;

/// One animator on one node.
pub(in crate::scene) struct Attachment {
    pub(in crate::scene) animator: Animator,
    start_ms: u64,
    /// All the time spent paused or outside the scene. The clock is subtracted as a pause begins and added as it ends.
    lag_ms: i64,
    /// The pass in which it was added, or in which its node entered the scene. It is not due in that one.
    pass: u32,
    /// Greater than that of each before it on its node.
    pub(in crate::scene) rank: u64,
    phase: Phase,
    /// Whether it is known to ignore every event.
    is_deaf: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Its node has not been in the scene since it was added.
    Waiting,
    /// It has a start time, but has not been told.
    Scheduled,
    /// `on_attach` has been called.
    Running,
}

/// An attachment whose turn has come.
pub(in crate::scene) struct Due {
    pub(in crate::scene) animator: Animator,
    pub(in crate::scene) lag_ms: i64,
    pub(in crate::scene) is_running: bool,
    pub(in crate::scene) rank: u64,
}

impl Attachment {
    pub(in crate::scene) fn is_running(&self) -> bool {
        self.phase == Phase::Running
    }

    pub(super) fn enter_scene(&mut self, now_ms: u64, pass: u32, paused: bool) {
        self.pass = pass;
        if self.phase == Phase::Waiting {
            (self.phase, self.start_ms, self.lag_ms) = (Phase::Scheduled, now_ms, 0);
            if paused {
                self.set_paused(now_ms, true);
            }
        }
    }

    pub(super) fn set_paused(&mut self, now_ms: u64, paused: bool) {
        let now_ms = now_ms.cast_signed();
        self.lag_ms = if paused { self.lag_ms.wrapping_sub(now_ms) } else { self.lag_ms.wrapping_add(now_ms) };
    }
}

impl Store {
    pub(in crate::scene) fn attachments(&self, slot: Slot) -> &[Attachment] {
        self.attachments.get(slot).map_or(&[], Attachments::as_slice)
    }

    pub(in crate::scene) fn position_of(&self, slot: Slot, animator: &Animator) -> Option<usize> {
        self.attachments(slot).iter().position(|attachment| attachment.animator == *animator)
    }

    /// As `position_of`, and with no search through all of them if it still has this rank.
    pub(in crate::scene) fn position_at(&self, slot: Slot, animator: &Animator, rank: u64) -> Option<usize> {
        let attachments = self.attachments(slot);
        let index = attachments.binary_search_by_key(&rank, |attachment| attachment.rank).ok();
        index.filter(|&index| attachments[index].animator == *animator).or_else(|| self.position_of(slot, animator))
    }

    /// Grabs `animator`, unless the node has it already.
    pub(in crate::scene) fn attach(&mut self, slot: Slot, animator: &Animator) {
        if animator.reference_count() > 1 && self.position_of(slot, animator).is_some() {
            return;
        }
        let (now_ms, paused) = (self.clock.get(), self.frozen.contains(slot));
        let mut attachment = Attachment {
            animator: animator.grab(),
            start_ms: 0,
            lag_ms: 0,
            pass: self.pass,
            rank: self.attachments(slot).last().map_or(1, |last| last.rank + 1),
            phase: Phase::Waiting,
            is_deaf: false,
        };
        if self.in_scene.contains(slot) {
            attachment.enter_scene(now_ms, self.pass, paused);
            self.order.set_wanted(slot, true);
        }
        self.attachments.reach(slot, Attachments::new).push(attachment);
        self.hearing.insert(slot);
    }

    pub(in crate::scene) fn mark_deaf(&mut self, slot: Slot, animator: &Animator, rank: u64) {
        let index = self.position_at(slot, animator, rank);
        let Some((index, attachments)) = index.zip(self.attachments.get_mut(slot)) else { return };
        attachments[index].is_deaf = true;
        self.hearing.set(slot, attachments.iter().rev().any(|attachment| !attachment.is_deaf));
    }

    /// As `begin_pass`, for an event: gives the nodes that have an animator which may hear it.
    pub(in crate::scene) fn begin_hearing(&mut self) -> Vec<Slot> {
        self.pass = self.pass.wrapping_add(1);
        self.order.among(&self.tree, &self.hearing)
    }

    pub(in crate::scene) fn detach(&mut self, slot: Slot, animator: &Animator) -> Option<Attachment> {
        let index = self.position_of(slot, animator)?;
        let attachment = self.attachments.get_mut(slot)?.remove(index);
        self.upheavals += 1;
        if self.attachments(slot).is_empty() {
            self.order.set_wanted(slot, false);
        }
        Some(attachment)
    }

    pub(in crate::scene) fn detach_all(&mut self, slot: Slot) -> Attachments {
        self.order.set_wanted(slot, false);
        self.hearing.remove(slot);
        self.upheavals += 1;
        self.attachments.get_mut(slot).map(std::mem::take).unwrap_or_default()
    }

    /// Marks the attachment as running. Returns its start time if it was not, which is `or_ms` if it had none yet.
    pub(in crate::scene) fn start(&mut self, slot: Slot, index: usize, or_ms: u64) -> Option<u64> {
        let attachment = self.attachments.get_mut(slot)?.get_mut(index)?;
        match std::mem::replace(&mut attachment.phase, Phase::Running) {
            Phase::Waiting => Some(or_ms),
            Phase::Scheduled => Some(attachment.start_ms),
            Phase::Running => None,
        }
    }

    /// Makes every attachment due, and lends out the animated nodes in tree order.
    pub(in crate::scene) fn begin_pass(&mut self) -> Vec<Slot> {
        self.pass = self.pass.wrapping_add(1);
        self.order.update(&self.tree);
        std::mem::take(&mut self.order.slots)
    }

    pub(in crate::scene) fn end_pass(&mut self, slots: Vec<Slot>) {
        self.order.slots = slots;
    }

    /// Whether the node is in the scene, and neither hidden nor paused.
    #[inline]
    pub(in crate::scene) fn is_active(&self, slot: Slot) -> bool {
        self.active.contains(slot)
    }

    /// The node's next turn in this pass after the attachment that has the rank `done`, or for 0 its first.
    pub(in crate::scene) fn next_due(&self, slot: Slot, done: u64) -> Option<Due> {
        let attachments = self.is_active(slot).then(|| self.attachments(slot))?;
        let left = &attachments[attachments.partition_point(|attachment| attachment.rank <= done)..];
        let due = left.iter().find(|attachment| attachment.pass != self.pass)?;
        Some(Due { animator: due.animator.grab(), lag_ms: due.lag_ms, is_running: due.is_running(), rank: due.rank })
    }

    /// The node's animators, if it has no more than fit in the array itself.
    #[inline(always)]
    pub(in crate::scene) fn few_attachments(&self, slot: Slot) -> Option<&[Attachment]> {
        self.attachments.get(slot).filter(|attachments| !attachments.spilled()).map(Attachments::as_slice)
    }

    /// Whether it is due, and needs nothing but a call with the timer's time.
    #[inline(always)]
    pub(in crate::scene) fn is_routine(&self, attachment: &Attachment) -> bool {
        attachment.is_running() && attachment.lag_ms == 0 && attachment.pass != self.pass
    }
}
