//! The arrays themselves: taking and freeing slots, linking them, and the state that children inherit.

use super::attachments::Attachments;
use super::batches::Batches;
use super::bit_set::BitSet;
use super::order::Order;
use super::planar::Planar;
use super::sparse::Sparse;
use super::transforms::{Slant, Transforms};
use super::tree::Tree;
use super::visible::Visible;
use super::{NONE, Slot};
use crate::base::{Aabb, Clock, Color, Transform, WeakHandle};
use crate::mesh::Mesh;
use crate::scene::SceneNode;
use crate::scene::node::NodeCore;
use crate::scene::remarks::Remarks;
use crate::video::Material;

/// Called as a node is destroyed.
type Farewell = Box<dyn FnOnce()>;

const NO_ID: i32 = -1;

#[derive(Default)]
pub(in crate::scene) struct Store {
    pub(in crate::scene) tree: Tree,
    pub(in crate::scene) transforms: Transforms,
    pub(super) order: Order,
    pub(super) batches: Batches,
    pub(super) visible: Visible,
    pub(super) attachments: Sparse<Attachments>,
    /// These override the first so many of the mesh's.
    pub(super) materials: Sparse<Box<[Material]>>,
    /// Alpha is the opacity.
    pub(super) tints: Sparse<Color>,
    pub(super) planars: Sparse<Planar>,
    /// All the time spent paused. The clock is subtracted as a pause begins and added as it ends.
    lags_ms: Sparse<u64>,
    farewells: Sparse<Vec<Farewell>>,
    ids: Sparse<i32>,
    remarks: Sparse<Option<Remarks>>,
    pub(super) nodes: Vec<Option<WeakHandle<NodeCore>>>,
    /// The handle that each node's parent holds.
    pub(super) owned: Vec<Option<SceneNode>>,
    vacant: Vec<Slot>,
    root: Slot,

    /// A node's own switches.
    hidden: BitSet,
    paused: BitSet,
    /// Hidden by an action, so its own animators go on: one of them may be about to show it again.
    veiled: BitSet,
    /// What follows from them and from the ancestors'.
    pub(super) in_scene: BitSet,
    pub(super) shown: BitSet,
    pub(super) frozen: BitSet,
    /// Shown and not frozen.
    pub(super) active: BitSet,
    /// Has an animator that may want events.
    pub(super) hearing: BitSet,

    /// How a node is drawn.
    pub(super) meshes: BitSet,
    pub(super) self_drawn: BitSet,
    pub(super) unbounded: BitSet,
    pub(super) faded: BitSet,
    pub(super) layers: BitSet,
    /// Of a kind that has an updater.
    pub(super) updated: BitSet,
    /// Below a layer, and so left out of the 3D scene.
    pub(super) in_layer: BitSet,

    pub(super) clock: Clock,
    pub(super) pass: u32,
    /// Counts what may change whose turn is next: detaching, moving in the tree, hiding and pausing.
    pub(in crate::scene) upheavals: u64,
}

/// What a node's kind has said about drawing it.
#[derive(Clone, Default)]
pub(in crate::scene) struct Appearance {
    pub(in crate::scene) mesh: Option<WeakHandle<Mesh>>,
    pub(in crate::scene) draws_itself: bool,
    pub(in crate::scene) is_layer: bool,
    pub(in crate::scene) updates: bool,
    pub(in crate::scene) bounds: Option<Aabb>,
}

/// A node's own state but for its animators, for copying it or for moving it to another store.
pub(in crate::scene) struct Snapshot {
    transform: Transform,
    slant: Slant,
    planar: Planar,
    materials: Box<[Material]>,
    tint: Color,
    id: i32,
    remarks: Option<Remarks>,
    visible: bool,
    paused: bool,
}

impl Store {
    pub(super) fn new(clock: Clock) -> Self {
        let mut store = Self { clock, ..Self::default() };
        store.grow();
        store.vacant.retain(|&slot| slot != NONE);
        store
    }

    fn grow(&mut self) {
        let (old, slots) = (self.capacity(), self.capacity() + 4);
        self.tree.grow_to(slots);
        self.transforms.grow_to(slots);
        self.order.grow_to(slots);
        self.batches.grow_to(slots);
        self.nodes.resize(slots, None);
        self.owned.resize_with(slots, || None);
        let states = [&mut self.hidden, &mut self.paused, &mut self.in_scene, &mut self.shown, &mut self.frozen];
        let others = [&mut self.veiled, &mut self.active, &mut self.hearing, &mut self.layers, &mut self.in_layer];
        let drawing = [&mut self.meshes, &mut self.self_drawn, &mut self.unbounded, &mut self.faded, &mut self.updated];
        states.into_iter().chain(drawing).chain(others).for_each(|set| set.grow_to(slots));
        self.vacant.extend((old as Slot..slots as Slot).rev());
    }

    /// How many nodes it holds.
    pub(in crate::scene) fn len(&self) -> usize {
        self.capacity() - self.vacant.len() - 1
    }

    /// How many slots it has.
    pub(in crate::scene) fn capacity(&self) -> usize {
        self.nodes.len()
    }

    /// Gives `node` a slot, as an empty node with no parent.
    pub(in crate::scene) fn occupy(&mut self, node: WeakHandle<NodeCore>) -> Slot {
        if self.vacant.is_empty() {
            self.grow();
        }
        let slot = self.vacant.pop().unwrap_or(NONE);
        self.nodes[slot as usize] = Some(node);
        self.transforms.reset(slot);
        slot
    }

    /// Frees the slot of a node that has no parent, no children and no animators.
    pub(in crate::scene) fn vacate(&mut self, slot: Slot) {
        self.nodes[slot as usize] = None;
        self.batches.assign(slot, None, &[]);
        self.materials.set(slot, Box::default(), Box::default());
        self.set_id(slot, NO_ID);
        self.set_remarks(slot, None);
        self.planars.set(slot, Planar::BLANK, Planar::BLANK);
        self.lags_ms.set(slot, 0, 0);
        self.layers.remove(slot);
        self.updated.remove(slot);
        self.veiled.remove(slot);
        self.set_tint(slot, Color::WHITE);
        if slot == self.root {
            self.root = NONE;
        }
        for state in [&mut self.hidden, &mut self.paused, &mut self.in_scene, &mut self.shown, &mut self.frozen] {
            state.remove(slot);
        }
        self.active.remove(slot);
        self.vacant.push(slot);
    }

    pub(in crate::scene) fn make_root(&mut self, slot: Slot) {
        self.root = slot;
        self.inherit(slot);
    }

    pub(in crate::scene) fn is_root(&self, slot: Slot) -> bool {
        slot == self.root
    }

    /// A new handle to the node in `slot`. It is never the last, so it may be dropped at any time.
    #[inline(never)]
    pub(in crate::scene) fn node(&self, slot: Slot) -> Option<SceneNode> {
        self.nodes[slot as usize].as_ref()?.upgrade().map(SceneNode)
    }

    /// As `node`, and quicker where there is a parent.
    #[inline(always)]
    pub(in crate::scene) fn child(&self, slot: Slot) -> Option<SceneNode> {
        match &self.owned[slot as usize] {
            Some(node) => Some(node.grab()),
            None => self.node(slot),
        }
    }

    /// The handle that the node's parent holds.
    #[inline(always)]
    pub(in crate::scene) fn owned(&self, slot: Slot) -> Option<&SceneNode> {
        self.owned[slot as usize].as_ref()
    }

    pub(in crate::scene) fn all_nodes(&self) -> Vec<SceneNode> {
        (0..self.capacity() as Slot).filter_map(|slot| self.node(slot)).collect()
    }

    /// Makes `child` the last child of `parent`, which grabs it. The caller has ruled out a cycle.
    pub(in crate::scene) fn link(&mut self, parent: Slot, child: &SceneNode) {
        let slot = child.slot();
        self.tree.unlink(slot);
        self.tree.link(parent, slot);
        self.owned[slot as usize].get_or_insert_with(|| child.grab());
        self.settle(slot);
        self.follow_parent(slot);
    }

    /// Returns the handle that the parent held.
    #[must_use]
    pub(in crate::scene) fn unlink(&mut self, slot: Slot) -> Option<SceneNode> {
        let node = self.owned[slot as usize].take()?;
        self.tree.unlink(slot);
        self.settle(slot);
        Some(node)
    }

    fn settle(&mut self, moved: Slot) {
        self.transforms.invalidate(&self.tree, moved);
        self.order.displace(&self.tree, moved);
        self.inherit(moved);
    }

    /// Passes a change of state down from `top`, as far as it makes a difference.
    fn inherit(&mut self, top: Slot) {
        let now_ms = self.clock.get();
        self.upheavals += 1;
        self.tree.walk(top, |slot| {
            let (parent, is_root) = (self.tree.parent(slot), slot == self.root);
            let in_scene = is_root || self.in_scene.contains(parent);
            let shown = (is_root || self.shown.contains(parent)) && !self.hidden.contains(slot);
            let frozen = self.frozen.contains(parent) || self.paused.contains(slot);

            let attachments = self.attachments.get_mut(slot).map_or(&mut [][..], Attachments::as_mut_slice);
            let was_held = self.frozen.contains(slot) || !self.in_scene.contains(slot);
            if was_held != (frozen || !in_scene) {
                attachments.iter_mut().for_each(|attachment| attachment.set_paused(now_ms, !was_held));
            }
            let froze_or_thawed = self.frozen.set(slot, frozen) != frozen;
            if froze_or_thawed {
                let lag_ms = self.lags_ms.reach(slot, || 0);
                *lag_ms = if frozen { lag_ms.wrapping_sub(now_ms) } else { lag_ms.wrapping_add(now_ms) };
            }
            let came_or_went = self.in_scene.set(slot, in_scene) != in_scene;
            if came_or_went && !attachments.is_empty() {
                self.order.set_wanted(slot, in_scene);
            }
            if came_or_went && in_scene {
                attachments.iter_mut().for_each(|attachment| attachment.enter_scene(now_ms, self.pass, frozen));
            }
            let is_awake = shown || (self.veiled.contains(slot) && self.shown.contains(parent));
            self.active.set(slot, is_awake && !frozen);
            let in_layer = self.layers.contains(parent) || self.in_layer.contains(parent);
            (self.in_layer.set(slot, in_layer) != in_layer)
                | (self.shown.set(slot, shown) != shown)
                | froze_or_thawed
                | came_or_went
        });
    }

    pub(in crate::scene) fn id(&self, slot: Slot) -> i32 {
        self.ids.get(slot).copied().unwrap_or(NO_ID)
    }

    pub(in crate::scene) fn set_id(&mut self, slot: Slot, id: i32) {
        self.ids.set(slot, id, NO_ID);
    }

    pub(in crate::scene) fn remarks(&self, slot: Slot) -> Option<Remarks> {
        self.remarks.get(slot)?.clone()
    }

    pub(in crate::scene) fn set_remarks(&mut self, slot: Slot, remarks: Option<Remarks>) {
        if remarks.is_some() || self.remarks.get(slot).is_some() {
            *self.remarks.reach(slot, || None) = remarks;
        }
    }

    pub(in crate::scene) fn is_frozen(&self, slot: Slot) -> bool {
        self.frozen.contains(slot)
    }

    pub(in crate::scene) fn own_time_ms(&self, slot: Slot) -> u64 {
        let now_ms = if self.is_frozen(slot) { 0 } else { self.clock.get() };
        now_ms.saturating_add_signed(self.lags_ms.get(slot).map_or(0, |lag_ms| lag_ms.cast_signed().wrapping_neg()))
    }

    pub(in crate::scene) fn add_farewell(&mut self, slot: Slot, farewell: Farewell) {
        self.farewells.reach(slot, Vec::new).push(farewell);
    }

    pub(in crate::scene) fn take_farewells(&mut self, slot: Slot) -> Vec<Farewell> {
        self.farewells.get_mut(slot).map(std::mem::take).unwrap_or_default()
    }

    pub(in crate::scene) fn has_farewell(&self, slot: Slot) -> bool {
        self.farewells.get(slot).is_some_and(|farewells| !farewells.is_empty())
    }

    /// Whether any node has ever had a listener or a schedule.
    pub(in crate::scene) fn has_farewells(&self) -> bool {
        !self.farewells.as_slice().is_empty()
    }

    pub(in crate::scene) fn is_in_scene(&self, slot: Slot) -> bool {
        self.in_scene.contains(slot)
    }

    pub(in crate::scene) fn is_shown(&self, slot: Slot) -> bool {
        self.shown.contains(slot)
    }

    pub(in crate::scene) fn is_visible(&self, slot: Slot) -> bool {
        !self.hidden.contains(slot)
    }

    pub(in crate::scene) fn set_visible(&mut self, slot: Slot, visible: bool) {
        self.set_veiled(slot, visible, false);
    }

    pub(in crate::scene) fn set_veiled(&mut self, slot: Slot, visible: bool, by_action: bool) {
        self.veiled.set(slot, by_action && !visible);
        self.hidden.set(slot, !visible);
        self.inherit(slot);
    }

    pub(in crate::scene) fn is_paused(&self, slot: Slot) -> bool {
        self.paused.contains(slot)
    }

    pub(in crate::scene) fn set_paused(&mut self, slot: Slot, paused: bool) {
        self.paused.set(slot, paused);
        self.inherit(slot);
    }

    pub(in crate::scene) fn snapshot(&self, slot: Slot) -> Snapshot {
        let (transform, tint) = (self.transforms.relative(slot), self.tint(slot));
        let (visible, paused) = (self.is_visible(slot), self.is_paused(slot));
        Snapshot {
            transform,
            slant: self.transforms.slant(slot),
            planar: Planar { reordered: 0, ..*self.planar(slot) },
            materials: self.own_materials(slot).into(),
            tint,
            id: self.id(slot),
            remarks: self.remarks(slot),
            visible,
            paused,
        }
    }

    pub(in crate::scene) fn restore(&mut self, slot: Slot, snapshot: Snapshot) {
        self.transforms.set_relative(&self.tree, slot, snapshot.transform);
        self.transforms.set_slant(&self.tree, slot, snapshot.slant);
        self.planars.set(slot, snapshot.planar, Planar::BLANK);
        self.set_materials(slot, snapshot.materials);
        self.set_tint(slot, snapshot.tint);
        self.set_id(slot, snapshot.id);
        self.set_remarks(slot, snapshot.remarks);
        self.set_visible(slot, snapshot.visible);
        self.set_paused(slot, snapshot.paused);
    }

    /// Moves a node that has no parent and no children to another store, and returns its slot there.
    pub(in crate::scene) fn transfer(&mut self, node: &SceneNode, to: &mut Self) -> Slot {
        let (from, slot) = (node.slot(), to.occupy(node.0.downgrade()));
        let snapshot = self.snapshot(from);
        // The pause ends on this store's clock, and begins again on the other's.
        self.set_paused(from, false);
        *to.attachments.reach(slot, Attachments::new) = self.detach_all(from);
        self.take_farewells(from).into_iter().for_each(|farewell| to.add_farewell(slot, farewell));
        to.hearing.insert(slot);
        to.set_appearance(slot, self.appearance(from));
        to.restore(slot, snapshot);
        self.vacate(from);
        slot
    }
}
