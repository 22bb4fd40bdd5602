//! The scene's spatial index: trees of world-space boxes, which collision queries, lights and shadows search.
//!
//! A tree is built when it is first asked for. From then on the journal notes what changes, and the tree catches up
//! before each use. Its shape depends on its history, so no result may depend on the order of a search.

mod box_tree;
mod on_demand;

use std::rc::Rc;

use cgmath::Zero;
use rustc_hash::FxHashMap;

pub(in crate::scene) use box_tree::BoxTree;
use box_tree::Leaf;
use on_demand::OnDemand;

use super::journal::SlotSet;
use super::{Slot, Store};
use crate::base::{Aabb, Finite, Frustum, Vec3};

/// Pads a leaf's box, relative to the numbers that it is computed from. It covers the rounding of the transform, and
/// that a pose's bounds and its vertices are rounded separately.
const RELATIVE_PADDING: f32 = 2e-6;

/// If more than one leaf in this many has changed, the whole tree is refitted in one pass.
const LEAVES_PER_SINGLE_CHANGE: usize = 8;

/// How many changed slots ahead the nodes of a tree are prefetched. `marshlight bench static --shadows` measures it.
const PREFETCH_SLOTS: usize = 4;

/// Which nodes a tree holds. Nodes that no search would accept are kept out, or a pool of hidden nodes would slow every
/// search that passes by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::scene) enum Partition {
    /// The nodes in the scene that are visible or solid, and have a size.
    InScene,
    /// The same outside the scene, for a query on a subtree there.
    OutsideScene,
    /// The visible lights that have a range, each with the box around that range.
    Lights,
}

#[derive(Default)]
pub(super) struct SpatialIndex {
    /// By `Partition`. A search holds a clone while user code runs, and an edit from that code then copies the tree.
    trees: [Option<IndexedTree>; 3],
    /// The boxes, in their own space, of the solid meshes of nodes whose kind gives no bounds.
    pub(super) solid_boxes: FxHashMap<Slot, Aabb>,
    pub(super) on_demand: OnDemand,
    /// What has changed since the scene's shadow maps were last drawn.
    pub(super) changed_since_shadows: SlotSet,
}

struct IndexedTree {
    tree: Rc<BoxTree>,
    /// The slots whose leaves are out of date.
    changed: SlotSet,
}

impl Store {
    /// Hands what the journal has noted to each of its readers.
    #[inline]
    pub(in crate::scene) fn read_journal(&mut self) {
        if !self.transforms.journal.slots.is_empty() {
            self.distribute_changes();
        }
    }

    fn distribute_changes(&mut self) {
        let changed = &mut self.transforms.journal.slots;
        for indexed in self.spatial.trees.iter_mut().flatten() {
            indexed.changed.insert_all(changed);
        }
        self.spatial.changed_since_shadows.insert_all(changed);
        self.spatial.on_demand.note_changes(changed);
        changed.clear();
    }

    /// The tree of `partition`, up to date.
    #[inline]
    pub(in crate::scene) fn spatial_tree(&mut self, partition: Partition) -> Rc<BoxTree> {
        self.read_journal();
        match &self.spatial.trees[partition as usize] {
            Some(indexed) if indexed.changed.is_empty() => Rc::clone(&indexed.tree),
            _ => self.update_tree(partition),
        }
    }

    #[inline(never)]
    fn update_tree(&mut self, partition: Partition) -> Rc<BoxTree> {
        self.transforms.journal.is_on = true;
        let Some(mut indexed) = self.spatial.trees[partition as usize].take() else {
            let slots = 0..self.slots.capacity() as Slot;
            let leaf = |slot| Some(Leaf { slot, bounds: self.leaf_box(partition, slot)? });
            let tree = Rc::new(BoxTree::new(slots.filter_map(leaf).collect()));
            let indexed = IndexedTree { tree: Rc::clone(&tree), changed: SlotSet::default() };
            self.spatial.trees[partition as usize] = Some(indexed);
            return tree;
        };
        let IndexedTree { tree, changed } = &mut indexed;
        let edited = Rc::make_mut(tree);
        let is_bulk = partition != Partition::Lights && changed.len() > 64 + edited.len() / LEAVES_PER_SINGLE_CHANGE;
        if is_bulk {
            self.refresh_transforms();
            let mut needs_single_edits = false;
            for slot in changed.iter() {
                let bounds = self.leaf_box(partition, slot);
                let has_moved = bounds.is_some_and(|bounds| edited.set_without_refit(slot, bounds));
                needs_single_edits |= !has_moved && (bounds.is_some() || edited.contains(slot));
            }
            edited.refit_all();
            if !needs_single_edits {
                changed.clear();
            }
        }
        let (mut far, mut near) = (changed.iter().skip(2 * PREFETCH_SLOTS), changed.iter().skip(PREFETCH_SLOTS));
        for slot in changed.iter() {
            for (upcoming, is_near) in [(far.next(), false), (near.next(), true)] {
                if let Some(upcoming) = upcoming {
                    edited.prefetch_for_move(upcoming, is_near);
                }
            }
            edited.set(slot, self.leaf_box(partition, slot));
        }
        drop((far, near));
        changed.clear();
        let tree = Rc::clone(tree);
        self.spatial.trees[partition as usize] = Some(indexed);
        tree
    }

    /// The box that `slot` should have in the tree of `partition`. `None` if it does not belong there.
    #[inline]
    fn leaf_box(&mut self, partition: Partition, slot: Slot) -> Option<Aabb> {
        if partition == Partition::Lights {
            let range = self.light_range(slot).filter(|_| self.is_shining(slot))?;
            let position = self.transforms.absolute(&self.tree, slot).position();
            return position.is_all_finite().then(|| clamped(position, Vec3::from([range; 3])));
        }
        if !self.is_solid(slot) || self.is_in_scene(slot) != (partition == Partition::InScene) {
            return None;
        }
        self.solid_world_box(slot)
    }

    /// The box in world space around all that a query can hit of the node. `None` if that is nothing.
    #[inline]
    pub(in crate::scene) fn solid_world_box(&mut self, slot: Slot) -> Option<Aabb> {
        let mut local = self.transforms.local_box(slot);
        if local.size().is_zero() {
            local = *self.spatial.solid_boxes.get(&slot)?;
        }
        let to_world = self.transforms.absolute(&self.tree, slot);
        let extent = local.max() / 2.0 - local.min() / 2.0;
        let padding = (local.center().map(f32::abs) + extent) * RELATIVE_PADDING;
        let world_extent =
            to_world.transform_extent(extent + padding) + to_world.position().map(f32::abs) * RELATIVE_PADDING / 8.0;
        let center = to_world.apply(local.center());
        center.is_all_finite().then(|| clamped(center, world_extent))
    }

    /// Whether queries may hit the node: it is not hidden from them, and is no part of a 2D layer.
    #[inline]
    pub(in crate::scene) fn is_solid(&self, slot: Slot) -> bool {
        !self.states.is_passable_in_tree(slot) && !self.drawables.in_layer.contains(slot) && !self.is_layer(slot)
    }

    /// Notes the box of the solid mesh of a node whose kind gives no bounds.
    pub(in crate::scene) fn set_solid_box(&mut self, slot: Slot, bounds: Option<Aabb>) {
        let boxes = &mut self.spatial.solid_boxes;
        let before = match bounds {
            Some(bounds) => boxes.insert(slot, bounds),
            None if boxes.is_empty() => None,
            None => boxes.remove(&slot),
        };
        if before != bounds {
            self.transforms.journal.note(slot);
        }
    }

    /// The range of the node's light, if it has one that counts.
    pub(super) fn light_range(&self, slot: Slot) -> Option<f32> {
        if !self.drawables.lights.contains(slot) {
            return None;
        }
        self.drawables.light_data.get(&slot)?.effective_range()
    }

    /// Calls `visit` with each visible light whose range may reach into `frustum`, in no set order. Returns the
    /// number of visible lights that have a range, wherever they are.
    pub(super) fn for_each_ranged_light(&mut self, frustum: &Frustum, mut visit: impl FnMut(Slot)) -> usize {
        let tree = self.spatial_tree(Partition::Lights);
        tree.walk(|bounds, slot| {
            let is_in_view = frustum.intersects(bounds);
            if is_in_view && let Some(slot) = slot {
                visit(slot);
            }
            is_in_view
        });
        tree.len()
    }

    /// The box around the nodes that are drawn in 3D and have bounds, as far as they are inside `region`.
    pub(in crate::scene) fn drawn_bounds(&mut self, region: Option<Aabb>) -> Option<Aabb> {
        let tree = self.spatial_tree(Partition::InScene);
        let whole = tree.bounds()?;
        let region = region.map_or(Some(whole), |region| region.intersection(whole))?;
        // Each side is a branch and bound of its own, which ends as soon as some node reaches the tree's own side.
        let mut found: Option<Aabb> = None;
        for (axis, sign) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0), (2, -1.0), (2, 1.0)] {
            let side_of = |bounds: Aabb| if sign < 0.0 { -bounds.min()[axis] } else { bounds.max()[axis] };
            for must_reach_side in [true, false] {
                tree.walk(|bounds, slot| {
                    let Some(inside) = bounds.intersection(region) else { return false };
                    let is_further = found.is_none_or(|found| side_of(inside) > side_of(found));
                    if !is_further || (must_reach_side && side_of(inside) < side_of(region)) {
                        return false;
                    }
                    if slot.is_some_and(|slot| self.is_drawn_with_bounds(slot)) {
                        found = Some(found.map_or(inside, |found| found.union(inside)));
                    }
                    true
                });
            }
            found?;
        }
        found
    }
}

/// The box of this centre and extent, with finite sides.
#[inline]
fn clamped(center: Vec3, extent: Vec3) -> Aabb {
    // The comparisons are false for NaN too, which an overflow gives.
    let min = (center - extent).map(|side| if side > f32::MIN { side } else { f32::MIN });
    let max = (center + extent).map(|side| if side < f32::MAX { side } else { f32::MAX });
    Aabb::from_min_max(min, max)
}
