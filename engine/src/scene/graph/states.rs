//! Whether each node is in the scene, visible, solid and paused: its local flags, and what it inherits from its ancestors.
//!
//! The inherited state is never out of date. After a local flag or a parent changes, the store calls `inherit` down the
//! subtree before it does anything else.

use super::bit_set::BitSet;
use super::sparse::Sparse;
use super::tree::{NONE, Slot};
use crate::base::prefetch_item;

#[derive(Default)]
pub(in crate::scene) struct States {
    /// The scene's root, or `NONE` in a graph that has no scene manager.
    pub(super) root: Slot,

    /// By slot. These flags are only read one node at a time, so they share a byte. With a bit set for each, linking a
    /// node takes five more lookups, which `marshlight bench churn` shows.
    flags: Vec<Flags>,
    /// The nodes that are in the scene, with neither the node nor an ancestor hidden.
    pub(super) visible_in_tree: BitSet,
    /// The nodes whose animators and updaters run.
    pub(super) active: BitSet,
    /// The total time that each node has spent paused. The clock is subtracted as a pause begins and added as it ends.
    paused_ms: Sparse<u64>,
}

#[derive(Clone, Copy, Default)]
struct Flags(u8);

impl Flags {
    const HIDDEN: u8 = 1;
    /// Set with `HIDDEN` if the node's own animators keep running, because one of those may show the node again.
    const HIDDEN_BY_ANIMATOR: u8 = 1 << 1;
    const PAUSED: u8 = 1 << 2;
    /// Inherited.
    const IN_SCENE: u8 = 1 << 3;
    /// Inherited: the node or an ancestor is paused.
    const PAUSED_IN_TREE: u8 = 1 << 4;
    const SOLID_WHEN_HIDDEN: u8 = 1 << 5;
    /// Inherited: the node or an ancestor is hidden without `SOLID_WHEN_HIDDEN`, so collision queries pass through it.
    const PASSABLE_IN_TREE: u8 = 1 << 6;
    /// Not set for a free slot, nor for `NONE`.
    const OCCUPIED: u8 = 1 << 7;

    #[inline]
    fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    /// Sets or clears `flag`, and returns whether it was set before.
    #[inline]
    fn set(&mut self, flag: u8, is_set: bool) -> bool {
        let was_set = self.has(flag);
        self.0 = if is_set { self.0 | flag } else { self.0 & !flag };
        was_set
    }
}

/// A node's local flags, for copying it.
#[derive(Clone, Copy)]
pub(super) struct StateSnapshot {
    visibility: Visibility,
    paused: bool,
    solid_when_hidden: bool,
}

/// A node's local visibility.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum Visibility {
    Visible,
    Hidden,
    /// Hidden, but the node's own animators keep running.
    HiddenByAnimator,
}

/// The inherited state of one node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct InheritedState {
    pub(super) in_scene: bool,
    pub(super) visible: bool,
    pub(super) paused: bool,
    passable: bool,
}

impl InheritedState {
    /// Whether time stands still for the node's animators.
    #[inline]
    pub(super) fn stops_animator_time(self) -> bool {
        self.paused || !self.in_scene
    }
}

/// The result of [`States::inherit`].
#[derive(Clone, Copy)]
pub(super) struct StateChange {
    pub(super) before: InheritedState,
    pub(super) after: InheritedState,
}

impl States {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self { root: _, flags, visible_in_tree, active, paused_ms: _ } = self;
        flags.resize(capacity, Flags::default());
        visible_in_tree.grow_to(capacity);
        active.grow_to(capacity);
    }

    #[inline]
    pub(super) fn occupy(&mut self, slot: Slot) {
        self.flags[slot as usize].set(Flags::OCCUPIED, true);
    }

    #[inline]
    pub(super) fn vacate(&mut self, slot: Slot) {
        let Self { root, flags, visible_in_tree, active, paused_ms } = self;
        if *root == slot {
            *root = NONE;
        }
        flags[slot as usize] = Flags::default();
        visible_in_tree.remove(slot);
        active.remove(slot);
        paused_ms.set(slot, 0, 0);
    }

    pub(super) fn snapshot(&self, slot: Slot) -> StateSnapshot {
        // A copy inherits from its own parent, and has not been paused for any time yet.
        let Self { root: _, flags, visible_in_tree: _, active: _, paused_ms: _ } = self;
        let flags = flags[slot as usize];
        let visibility = if flags.has(Flags::HIDDEN_BY_ANIMATOR) {
            Visibility::HiddenByAnimator
        } else if flags.has(Flags::HIDDEN) {
            Visibility::Hidden
        } else {
            Visibility::Visible
        };
        StateSnapshot {
            visibility,
            paused: flags.has(Flags::PAUSED),
            solid_when_hidden: flags.has(Flags::SOLID_WHEN_HIDDEN),
        }
    }

    pub(super) fn restore(&mut self, slot: Slot, snapshot: StateSnapshot) {
        let StateSnapshot { visibility, paused, solid_when_hidden } = snapshot;
        self.set_solid_when_hidden(slot, solid_when_hidden);
        self.set_visibility(slot, visibility);
        self.set_paused(slot, paused);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        prefetch_item(&self.flags, slot as usize);
    }

    pub(super) fn is_hidden(&self, slot: Slot) -> bool {
        self.flags[slot as usize].has(Flags::HIDDEN)
    }

    /// Whether the node was hidden by something other than its own animators.
    pub(super) fn is_hidden_from_outside(&self, slot: Slot) -> bool {
        self.is_hidden(slot) && !self.flags[slot as usize].has(Flags::HIDDEN_BY_ANIMATOR)
    }

    pub(super) fn set_visibility(&mut self, slot: Slot, visibility: Visibility) {
        let flags = &mut self.flags[slot as usize];
        flags.set(Flags::HIDDEN, visibility != Visibility::Visible);
        flags.set(Flags::HIDDEN_BY_ANIMATOR, visibility == Visibility::HiddenByAnimator);
    }

    pub(super) fn is_solid_when_hidden(&self, slot: Slot) -> bool {
        self.flags[slot as usize].has(Flags::SOLID_WHEN_HIDDEN)
    }

    pub(super) fn set_solid_when_hidden(&mut self, slot: Slot, is_solid: bool) {
        self.flags[slot as usize].set(Flags::SOLID_WHEN_HIDDEN, is_solid);
    }

    /// Whether collision queries pass through the node, as they do through a free slot.
    #[inline]
    pub(super) fn is_passable_in_tree(&self, slot: Slot) -> bool {
        let flags = self.flags[slot as usize];
        flags.has(Flags::PASSABLE_IN_TREE) || !flags.has(Flags::OCCUPIED)
    }

    pub(super) fn is_paused(&self, slot: Slot) -> bool {
        self.flags[slot as usize].has(Flags::PAUSED)
    }

    pub(super) fn set_paused(&mut self, slot: Slot, paused: bool) {
        self.flags[slot as usize].set(Flags::PAUSED, paused);
    }

    pub(super) fn is_in_scene(&self, slot: Slot) -> bool {
        self.flags[slot as usize].has(Flags::IN_SCENE)
    }

    pub(super) fn is_paused_in_tree(&self, slot: Slot) -> bool {
        self.flags[slot as usize].has(Flags::PAUSED_IN_TREE)
    }

    /// Whether the node's animators and updater run: it is in the scene, and neither hidden nor paused.
    #[inline]
    pub(in crate::scene) fn is_active(&self, slot: Slot) -> bool {
        self.active.contains(slot)
    }

    #[inline]
    pub(super) fn inherited(&self, slot: Slot) -> InheritedState {
        InheritedState {
            in_scene: self.is_in_scene(slot),
            visible: self.visible_in_tree.contains(slot),
            paused: self.is_paused_in_tree(slot),
            passable: self.flags[slot as usize].has(Flags::PASSABLE_IN_TREE),
        }
    }

    /// Recomputes the inherited state of `slot` from that of `parent`, which must be up to date.
    #[inline]
    pub(super) fn inherit(&mut self, slot: Slot, parent: Slot, now_ms: u64) -> StateChange {
        let is_root = slot == self.root;
        let parent = self.inherited(parent);
        let flags = &mut self.flags[slot as usize];
        let after = InheritedState {
            in_scene: is_root || parent.in_scene,
            visible: (is_root || parent.visible) && !flags.has(Flags::HIDDEN),
            paused: parent.paused || flags.has(Flags::PAUSED),
            passable: parent.passable || (flags.has(Flags::HIDDEN) && !flags.has(Flags::SOLID_WHEN_HIDDEN)),
        };
        let before = InheritedState {
            in_scene: flags.set(Flags::IN_SCENE, after.in_scene),
            visible: self.visible_in_tree.set(slot, after.visible),
            paused: flags.set(Flags::PAUSED_IN_TREE, after.paused),
            passable: flags.set(Flags::PASSABLE_IN_TREE, after.passable),
        };
        if before.paused != after.paused {
            let paused_ms = self.paused_ms.get_or_grow(slot, || 0);
            *paused_ms = if after.paused { paused_ms.wrapping_sub(now_ms) } else { paused_ms.wrapping_add(now_ms) };
        }
        let runs_unless_paused = after.visible || (parent.visible && flags.has(Flags::HIDDEN_BY_ANIMATOR));
        self.active.set(slot, runs_unless_paused && !after.paused);
        StateChange { before, after }
    }

    /// `now_ms` less the time that the node has spent paused.
    pub(super) fn local_time_ms(&self, slot: Slot, now_ms: u64) -> u64 {
        // During a pause, `paused_ms` is short by the present time, which cancels out.
        let now_ms = if self.is_paused_in_tree(slot) { 0 } else { now_ms };
        let paused_ms = self.paused_ms.get(slot).map_or(0, |paused_ms| paused_ms.cast_signed());
        now_ms.saturating_add_signed(paused_ms.wrapping_neg())
    }
}
