//! The store's side of extraction: the visible set of a view, the lights, and the draw list of the visible mesh nodes.
//!
//! A visible set belongs to its view, and the store keeps none, so no view can disturb another.

use std::cell::Ref;

use super::batches::BatchBuckets;
use super::bit_set::slots_in;
use super::{Slot, Store};
use crate::base::{Aabb, Frustum, Handle, ThreadPool};
use crate::graphics::lighting::WorldLight;
use crate::render::{DrawList, Instance, InstanceLoan};
use crate::scene::WeakNode;
use crate::video::{Geometry, Material, View};

/// The slots that passed one view's frustum culling: the words of a bit set that are not zero.
#[derive(Default)]
pub(in crate::scene) struct VisibleSet {
    words: Vec<VisibleWord>,
}

#[derive(Clone, Copy)]
struct VisibleWord {
    index: usize,
    bits: u64,
}

impl VisibleSet {
    /// The number of nodes in the set.
    pub(in crate::scene) fn len(&self) -> usize {
        self.words.iter().map(|word| word.bits.count_ones() as usize).sum()
    }
}

impl Store {
    /// Brings the transforms of all visible nodes up to date, and returns how many needed it.
    pub(in crate::scene) fn refresh_transforms(&mut self) -> usize {
        self.transforms.refresh(&self.tree, &self.states.visible_in_tree, None)
    }

    /// As `refresh_transforms`, with the help of any threads that `pool` has started.
    pub(in crate::scene) fn refresh_transforms_with(&mut self, pool: &ThreadPool) -> usize {
        self.transforms.refresh(&self.tree, &self.states.visible_in_tree, Some(pool))
    }

    /// Overwrites `visible` with the nodes in `frustum`, and appends those that draw themselves to `self_drawn`.
    /// Transforms must be up to date.
    pub(in crate::scene) fn cull(
        &mut self,
        frustum: &Frustum,
        visible: &mut VisibleSet,
        self_drawn: &mut Vec<WeakNode>,
    ) {
        visible.words.clear();
        self.transforms.world_boxes.begin_culling();
        for index in 0..self.states.visible_in_tree.words.len() {
            let candidates = self.renderable_word(index);
            if candidates == 0 {
                continue;
            }
            let in_frustum = self.transforms.world_boxes.cull_word(index, frustum);
            let bits = candidates & (in_frustum | self.drawables.unbounded.words[index]);
            if bits != 0 {
                visible.words.push(VisibleWord { index, bits });
                let slots = slots_in(index, bits & self.drawables.self_drawn.words[index]);
                self_drawn.extend(slots.filter_map(|slot| self.node(slot)).map(|node| node.downgrade()));
            }
        }
    }

    /// Appends the lights of all visible nodes outside 2D layers. Transforms must be up to date.
    pub(in crate::scene) fn extract_lights(&self, lights: &mut Vec<WorldLight>) {
        for (&slot, &data) in &self.drawables.light_data {
            if self.is_visible_in_tree(slot) && !self.drawables.in_layer.contains(slot) {
                lights.push(WorldLight::new(data, &self.transforms.all_absolute()[slot as usize]));
            }
        }
    }

    /// The box around every node that is drawn in 3D and has bounds. Transforms must be up to date.
    pub(in crate::scene) fn scene_bounds(&self) -> Option<Aabb> {
        let bounded = |index| slots_in(index, self.renderable_word(index) & !self.drawables.unbounded.words[index]);
        let to_world = self.transforms.all_absolute();
        (0..self.states.visible_in_tree.words.len())
            .flat_map(bounded)
            .map(|slot| self.transforms.local_box(slot).transformed(to_world[slot as usize].into()))
            .reduce(Aabb::union)
    }

    /// Adds the mesh nodes of `visible` to `list`: as batches of slots where possible, and otherwise one by one.
    pub(in crate::scene) fn extract_meshes(
        &self,
        visible: &VisibleSet,
        view: &View,
        list: &mut DrawList,
        buckets: &mut BatchBuckets,
    ) {
        self.drawables.batches.reset_buckets(buckets);
        for &VisibleWord { index, bits } in &visible.words {
            // A `render` call may have hidden or removed nodes since they were culled.
            let meshes = bits & self.states.visible_in_tree.words[index] & self.drawables.meshes.words[index];
            let faded = self.drawables.faded.words[index];
            self.drawables.batches.sort_into_buckets(index, meshes & !faded, buckets);
            for slot in slots_in(index, meshes & faded) {
                if self.tint(slot).a > 0.0 {
                    self.for_each_buffer(slot, |geometry, material| {
                        list.add(view, geometry, material, self.instance(slot))
                    });
                }
            }
        }
        for masks in buckets.filled() {
            // The nodes of a bucket share their mesh and materials, so any one of them can supply those.
            self.for_each_buffer(masks[0].first(), |geometry, material| {
                if DrawList::can_batch(material) {
                    list.add_scene_batch(geometry, material, masks);
                } else {
                    for slot in masks.iter().flat_map(|mask| mask.indices()) {
                        list.add(view, geometry, material, self.instance(slot));
                    }
                }
            });
        }
    }

    /// Lends the arrays that the batches of `extract_meshes` index. The store stays borrowed until the loan is dropped.
    pub(in crate::scene) fn lend_instances(store: Ref<'_, Self>) -> InstanceLoan<'_> {
        let (transforms, tints) =
            Ref::map_split(store, |store| (store.transforms.all_absolute(), store.drawables.tints.as_slice()));
        InstanceLoan { transforms, tints }
    }

    /// The nodes of word `index` that take part in the 3D scene.
    #[inline(always)]
    fn renderable_word(&self, index: usize) -> u64 {
        self.states.visible_in_tree.words[index]
            & self.drawables.renderable.words[index]
            & !self.drawables.in_layer.words[index]
    }

    fn for_each_buffer(&self, slot: Slot, mut visit: impl FnMut(&Handle<Geometry>, &Material)) {
        let Some(mesh) = self.mesh(slot) else { return };
        for (index, buffer) in mesh.buffers().iter().enumerate() {
            visit(buffer.geometry(), self.material_overrides(slot).get(index).unwrap_or(buffer.material()));
        }
    }

    fn instance(&self, slot: Slot) -> Instance {
        let transform = self.transforms.all_absolute()[slot as usize];
        Instance { transform, tint: self.tint(slot), sequence: self.sequence(slot) }
    }
}
