//! All the arrays of a graph, in one part for each job, and the operations that touch several parts.
//!
//! To add data to nodes, add a column to the part whose job it is. Each part, and `Store` itself, destructures all its
//! fields in `grow_to`, `vacate` and `snapshot`, so the compiler asks what each of those does with the new column.
//! Never write `..` in those patterns.

use std::cmp::Ordering;

use super::attachment_list::AttachmentList;
use super::attachments::{Attachment, Attachments};
use super::drawables::{DrawableSnapshot, Drawables};
use super::extras::{Extras, ExtrasSnapshot};
use super::node_2d::Node2d;
use super::released::Released;
use super::slots::Slots;
use super::sparse::Sparse;
use super::spatial::SpatialIndex;
use super::states::{StateSnapshot, States, Visibility};
use super::transforms::{BLOCK_SLOTS, TransformSnapshot, Transforms};
use super::tree::{NONE, Slot, Tree};
use super::tree_order::TreeOrder;
use super::updaters::Updaters;
use crate::base::{Clock, WeakHandle};
use crate::scene::node::NodeCore;
use crate::scene::{Animator, SceneNode, UpdateStage};

#[derive(Default)]
pub(in crate::scene) struct Store {
    pub(in crate::scene) slots: Slots,
    pub(in crate::scene) tree: Tree,
    order: TreeOrder,
    pub(in crate::scene) states: States,
    pub(in crate::scene) transforms: Transforms,
    pub(in crate::scene) animators: Attachments,
    pub(in crate::scene) updaters: Updaters,
    pub(super) drawables: Drawables,
    pub(super) nodes_2d: Sparse<Node2d>,
    pub(super) extras: Extras,
    pub(super) spatial: SpatialIndex,
    clock: Clock,
    /// Rises with every change that may alter which animator runs next: a node is linked, unlinked, hidden, shown,
    /// paused or resumed, or an animator is detached.
    pub(in crate::scene) structure_version: u64,
}

/// A node's local state, without its kind and its animators, for copying it or moving it to another store.
pub(in crate::scene) struct Snapshot {
    states: StateSnapshot,
    transforms: TransformSnapshot,
    drawables: DrawableSnapshot,
    node_2d: Node2d,
    extras: ExtrasSnapshot,
}

/// Taking, freeing and copying slots.
impl Store {
    pub(super) fn new(clock: Clock) -> Self {
        let mut store = Self { clock, ..Self::default() };
        store.grow_to(BLOCK_SLOTS);
        store
    }

    fn grow_to(&mut self, capacity: usize) {
        let Self {
            slots,
            tree,
            order,
            states,
            transforms,
            animators,
            updaters,
            drawables,
            nodes_2d: _,
            extras,
            spatial,
            clock: _,
            structure_version: _,
        } = self;
        slots.grow_to(capacity);
        tree.grow_to(capacity);
        order.grow_to(capacity);
        states.grow_to(capacity);
        transforms.grow_to(capacity);
        animators.grow_to(capacity);
        updaters.grow_to(capacity);
        drawables.grow_to(capacity);
        extras.grow_to(capacity);
        spatial.on_demand.grow_to(capacity);
    }

    /// Gives `node` a slot, as an empty node with no parent.
    pub(in crate::scene) fn occupy(&mut self, node: WeakHandle<NodeCore>) -> Slot {
        if self.slots.is_full() {
            self.grow_to(self.capacity() + BLOCK_SLOTS);
        }
        let slot = self.slots.occupy(node);
        self.transforms.reset(slot);
        self.states.occupy(slot);
        slot
    }

    /// Frees the slot of a node that has no parent, no children and no animators.
    pub(in crate::scene) fn vacate(&mut self, slot: Slot, released: &mut Released) {
        // Such a node has left nothing in `tree`, `order` or `animators`, and `occupy` resets the slot's transform.
        let Self {
            slots,
            tree: _,
            order: _,
            states,
            transforms,
            animators: _,
            updaters,
            drawables,
            nodes_2d,
            extras,
            spatial,
            clock: _,
            structure_version: _,
        } = self;
        slots.vacate(slot);
        states.vacate(slot);
        updaters.vacate(slot);
        drawables.vacate(slot, released);
        nodes_2d.set(slot, Node2d::BLANK, Node2d::BLANK);
        extras.vacate(slot);
        spatial.on_demand.set(slot, false);
        if transforms.journal.is_on {
            spatial.solid_boxes.remove(&slot);
            transforms.journal.note(slot);
        }
    }

    pub(in crate::scene) fn snapshot(&self, slot: Slot) -> Snapshot {
        // The caller links the copy, and gives it its animators and its kind, which brings the updater.
        let Self {
            slots: _,
            tree: _,
            order: _,
            states,
            transforms,
            animators: _,
            updaters: _,
            drawables,
            nodes_2d: _,
            extras,
            spatial: _,
            clock: _,
            structure_version: _,
        } = self;
        Snapshot {
            states: states.snapshot(slot),
            transforms: transforms.snapshot(slot),
            drawables: drawables.snapshot(slot),
            node_2d: Node2d { reordered: 0, ..*self.node_2d(slot) },
            extras: extras.snapshot(slot),
        }
    }

    pub(in crate::scene) fn restore(&mut self, slot: Slot, snapshot: Snapshot, released: &mut Released) {
        let Snapshot { states, transforms, drawables, node_2d, extras } = snapshot;
        self.transforms.restore(&self.tree, slot, transforms);
        self.drawables.restore(slot, drawables, released);
        self.nodes_2d.set(slot, node_2d, Node2d::BLANK);
        self.extras.restore(slot, extras);
        self.states.restore(slot, states);
        self.propagate_state(slot);
    }

    /// Moves a node that has no parent and no children to the store `target`, and returns its slot there.
    pub(in crate::scene) fn transfer(&mut self, node: &SceneNode, target: &mut Self, released: &mut Released) -> Slot {
        let slot = node.slot();
        let target_slot = target.occupy(node.0.downgrade());
        let snapshot = self.snapshot(slot);
        // A pause ends on this store's clock, and `restore` begins it again on the target's.
        self.set_paused(slot, false);
        target.animators.adopt(target_slot, self.detach_all(slot));
        self.extras.transfer(slot, &mut target.extras, target_slot);
        target.set_kind_traits(target_slot, self.kind_traits(slot));
        target.restore(target_slot, snapshot, released);
        self.vacate(slot, released);
        target_slot
    }

    /// The number of nodes.
    pub(in crate::scene) fn len(&self) -> usize {
        self.slots.len()
    }

    /// The number of slots, free or not.
    pub(in crate::scene) fn capacity(&self) -> usize {
        self.slots.capacity()
    }

    /// A new handle to the node in `slot`. It is not the last, so it may be dropped during the same borrow.
    #[inline(always)]
    pub(in crate::scene) fn node(&self, slot: Slot) -> Option<SceneNode> {
        self.slots.node(slot)
    }

    pub(in crate::scene) fn all_nodes(&self) -> Vec<SceneNode> {
        (0..self.capacity() as Slot).filter_map(|slot| self.node(slot)).collect()
    }
}

/// The hierarchy.
impl Store {
    pub(in crate::scene) fn make_root(&mut self, slot: Slot) {
        self.states.root = slot;
        self.propagate_state(slot);
    }

    pub(in crate::scene) fn is_root(&self, slot: Slot) -> bool {
        slot == self.states.root
    }

    /// Makes `child` the last child of `parent`, which grabs it. The caller has ruled out a cycle.
    pub(in crate::scene) fn link(&mut self, parent: Slot, child: &SceneNode) {
        let slot = child.slot();
        self.tree.unlink(slot);
        self.tree.link(parent, slot);
        self.slots.grab_for_parent(child);
        self.on_parent_changed(slot);
        self.announce_due_under(slot);
        self.follow_parent(slot);
    }

    /// Takes the node from its parent, and returns the handle that the parent held, which may be the last.
    #[must_use]
    pub(in crate::scene) fn unlink(&mut self, slot: Slot) -> Option<SceneNode> {
        let node = self.slots.take_from_parent(slot)?;
        self.tree.unlink(slot);
        self.on_parent_changed(slot);
        Some(node)
    }

    fn on_parent_changed(&mut self, top: Slot) {
        self.transforms.invalidate(&self.tree, top);
        self.order.invalidate(&self.tree, top, |slot| {
            self.animators.mark_moved(slot);
            self.updaters.nodes.mark_moved(slot);
        });
        self.propagate_state(top);
    }

    /// Whether `slot` is `top` or a descendant of it, in O(log depth).
    #[inline]
    pub(in crate::scene) fn is_in_subtree(&mut self, slot: Slot, top: Slot) -> bool {
        if self.is_root(top) {
            return self.is_in_scene(slot);
        }
        if slot == top || self.tree.parent(slot) == top {
            return true;
        }
        if self.tree.first_child(top) == NONE {
            return false;
        }
        self.order.index(&self.tree, slot);
        self.order.index(&self.tree, top);
        self.order.is_in_subtree(&self.tree, slot, top)
    }

    /// Compares two nodes by tree order, in O(log depth).
    pub(in crate::scene) fn cmp_tree_order(&mut self, a: Slot, b: Slot) -> Ordering {
        self.order.index(&self.tree, a);
        self.order.index(&self.tree, b);
        self.order.compare(&self.tree, a, b)
    }
}

/// The state that children inherit.
impl Store {
    /// Recomputes the inherited state of `top` and its descendants, and stops below any node that did not change.
    fn propagate_state(&mut self, top: Slot) {
        let now_ms = self.clock.get();
        self.structure_version += 1;
        self.tree.walk(top, |slot| {
            let parent = self.tree.parent(slot);
            let change = self.states.inherit(slot, parent, now_ms);
            self.animators.on_state_change(slot, change, now_ms);
            self.transforms.journal.note(slot);
            let layer_changed = self.drawables.inherit_layer(slot, parent);
            let follower_changed = self.updaters.inherit_follower(slot, parent);
            layer_changed || follower_changed || change.before != change.after
        });
    }

    /// Tells the descendants of `slot` that it has become a 2D layer, or has stopped being one.
    #[cold]
    pub(super) fn layer_flag_changed(&mut self, slot: Slot) {
        self.tree.walk(slot, |below| {
            self.transforms.journal.note(below);
            below == slot || self.drawables.inherit_layer(below, self.tree.parent(below))
        });
    }

    pub(in crate::scene) fn is_in_scene(&self, slot: Slot) -> bool {
        self.states.is_in_scene(slot)
    }

    pub(in crate::scene) fn is_visible(&self, slot: Slot) -> bool {
        !self.states.is_hidden(slot)
    }

    pub(in crate::scene) fn is_visible_in_tree(&self, slot: Slot) -> bool {
        self.states.visible_in_tree.contains(slot)
    }

    pub(in crate::scene) fn set_visible(&mut self, slot: Slot, visible: bool) {
        let visibility = if visible {
            Visibility::Visible
        } else if self.animators.is_running_on(slot) && !self.states.is_hidden_from_outside(slot) {
            Visibility::HiddenByAnimator
        } else {
            Visibility::Hidden
        };
        self.set_visibility(slot, visibility);
    }

    pub(in crate::scene) fn set_visibility(&mut self, slot: Slot, visibility: Visibility) {
        self.states.set_visibility(slot, visibility);
        self.propagate_state(slot);
    }

    pub(in crate::scene) fn is_solid_when_hidden(&self, slot: Slot) -> bool {
        self.states.is_solid_when_hidden(slot)
    }

    pub(in crate::scene) fn set_solid_when_hidden(&mut self, slot: Slot, is_solid: bool) {
        self.states.set_solid_when_hidden(slot, is_solid);
        self.propagate_state(slot);
    }

    pub(super) fn now_ms(&self) -> u64 {
        self.clock.get()
    }

    pub(in crate::scene) fn is_paused(&self, slot: Slot) -> bool {
        self.states.is_paused(slot)
    }

    pub(in crate::scene) fn is_paused_in_tree(&self, slot: Slot) -> bool {
        self.states.is_paused_in_tree(slot)
    }

    pub(in crate::scene) fn set_paused(&mut self, slot: Slot, paused: bool) {
        self.states.set_paused(slot, paused);
        self.propagate_state(slot);
    }

    /// The timer's time less the time that the node has spent paused.
    pub(in crate::scene) fn local_time_ms(&self, slot: Slot) -> u64 {
        self.states.local_time_ms(slot, self.clock.get())
    }
}

/// Animators and updaters.
impl Store {
    /// The node's animators, in the order in which they were added.
    pub(in crate::scene) fn attachments(&self, slot: Slot) -> &AttachmentList {
        self.animators.of(slot)
    }

    /// Grabs `animator` for the node, unless the node has it already.
    pub(in crate::scene) fn attach(&mut self, slot: Slot, animator: &Animator) {
        self.animators.attach(slot, animator, self.states.inherited(slot), self.clock.get());
    }

    pub(in crate::scene) fn detach(&mut self, slot: Slot, animator: &Animator) -> Option<Attachment> {
        self.structure_version += 1;
        self.animators.detach(slot, animator)
    }

    pub(in crate::scene) fn detach_all(&mut self, slot: Slot) -> AttachmentList {
        self.structure_version += 1;
        self.animators.detach_all(slot)
    }

    /// Lends out the nodes that have an animator in `stage`, in tree order, until [`Attachments::end_stage`].
    pub(in crate::scene) fn begin_stage(&mut self, stage: UpdateStage) -> Vec<Slot> {
        self.animators.begin_stage(stage, &self.tree, &mut self.order)
    }

    /// The nodes that have an animator in `stage`, and one that may want events, in tree order.
    pub(in crate::scene) fn nodes_wanting_events(&mut self, stage: UpdateStage) -> Vec<Slot> {
        self.animators.nodes_wanting_events(stage, &self.tree, &mut self.order)
    }

    /// Makes every updater due, and lends out their nodes in tree order until [`Updaters::end_pass`].
    pub(in crate::scene) fn begin_updater_pass(&mut self) -> Vec<Slot> {
        self.updaters.begin_pass(&self.tree, &mut self.order)
    }
}
