//! The store's side of extraction: the visible set of a view, the lights, and the draw list of the visible mesh nodes.
//!
//! A visible set belongs to its view, and the store keeps none, so no view can disturb another.

use std::cell::Ref;

use super::batches::BatchBuckets;
use super::bit_set::slots_in;
use super::culling::WorldBoxesMut;
use super::drawables::Drawables;
use super::{Slot, Store};
use crate::base::{Frustum, Handle, ThreadPool};
use crate::graphics::lighting::WorldLight;
use crate::render::{DrawList, Instance, InstanceLoan, MAX_UNIFORM_LIGHTS};
use crate::scene::WeakNode;
use crate::video::{Geometry, Material, View};

/// With fewer words of 64 slots than this, culling takes about as long as waking the worker threads does. To check the
/// number, run `marshlight bench static --shuffled --nodes 300000` with and without `--threads 1`.
const MIN_PARALLEL_WORDS: usize = 4096;
/// How many words a thread culls at a time.
const BATCH_WORDS: usize = 256;

/// The slots that passed one view's frustum culling: the words of a bit set that are not zero.
#[derive(Default)]
pub(in crate::scene) struct VisibleSet {
    words: Vec<VisibleWord>,
    /// Scratch space for every word of that bit set.
    all_words: Vec<u64>,
}

/// The memory of `extract_lights`, which is kept from frame to frame.
#[derive(Default)]
pub(in crate::scene) struct LightScratch(Vec<Slot>);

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

    /// As `refresh_transforms`, on the threads of `pool` if there are many.
    pub(in crate::scene) fn refresh_transforms_with(&mut self, pool: &ThreadPool) -> usize {
        self.transforms.refresh(&self.tree, &self.states.visible_in_tree, Some(pool))
    }

    /// Overwrites `visible` with the nodes in `frustum`, and appends those that draw themselves to `self_drawn`.
    /// Transforms must be up to date.
    pub(in crate::scene) fn cull(
        &mut self,
        frustum: &Frustum,
        pool: &ThreadPool,
        visible: &mut VisibleSet,
        self_drawn: &mut Vec<WeakNode>,
    ) {
        let VisibleSet { words, all_words } = visible;
        let Drawables { renderable, in_layer, unbounded, .. } = &self.drawables;
        let sets = self.states.visible_in_tree.words.iter().zip(&renderable.words).zip(&in_layer.words);
        all_words.clear();
        all_words.extend(sets.map(|((visible, renderable), in_layer)| visible & renderable & !in_layer));

        let cull_run = |mut boxes: WorldBoxesMut<'_>, words: &mut [u64], unbounded: &[u64]| {
            for (index, (word, unbounded)) in words.iter_mut().zip(unbounded).enumerate() {
                if *word != 0 {
                    *word &= boxes.cull_word(index, frustum) | unbounded;
                }
            }
        };
        let boxes = &mut self.transforms.world_boxes;
        boxes.begin_culling();
        if all_words.len() < MIN_PARALLEL_WORDS {
            cull_run(boxes.all_mut(), all_words, &unbounded.words);
        } else {
            let runs = all_words.chunks_mut(BATCH_WORDS).zip(unbounded.words.chunks(BATCH_WORDS));
            let runs = boxes.chunks_mut(BATCH_WORDS).zip(runs);
            pool.for_each(runs, |(boxes, (words, unbounded))| cull_run(boxes, words, unbounded));
        }

        words.clear();
        for (index, &bits) in all_words.iter().enumerate() {
            if bits != 0 {
                words.push(VisibleWord { index, bits });
                let slots = slots_in(index, bits & self.drawables.self_drawn.words[index]);
                self_drawn.extend(slots.filter_map(|slot| self.node(slot)).map(|node| node.downgrade()));
            }
        }
    }

    /// Appends the lights that may shine on something in `frustum`, or with `None` all of them. Returns how many others the
    /// scene has. Transforms must be up to date.
    pub(in crate::scene) fn extract_lights(
        &mut self,
        frustum: Option<&Frustum>,
        lights: &mut Vec<WorldLight>,
        LightScratch(slots): &mut LightScratch,
    ) -> usize {
        slots.clear();
        let mut unseen_count = 0;
        let Drawables { light_data, lights_without_range, .. } = &self.drawables;
        let mut is_culled = false;
        if let Some(frustum) = frustum
            && light_data.len() > MAX_UNIFORM_LIGHTS.max(lights_without_range.len())
        {
            unseen_count = self.for_each_ranged_light(frustum, |slot| slots.push(slot)) - slots.len();
            slots.extend(self.drawables.lights_without_range.iter().filter(|&&slot| self.is_shining(slot)));
            slots.sort_unstable();
            // A few lights all stay, or each one that came into view would need another shader.
            is_culled = lights.len() + slots.len() + unseen_count > MAX_UNIFORM_LIGHTS;
        }
        if !is_culled {
            slots.clear();
            slots.extend(self.drawables.light_data.keys().filter(|&&slot| self.is_shining(slot)));
            unseen_count = 0;
        }
        let to_world = self.transforms.all_absolute();
        let light_of =
            |slot: &Slot| Some(WorldLight::new(*self.drawables.light_data.get(slot)?, &to_world[*slot as usize]));
        lights.extend(slots.iter().filter_map(light_of));
        unseen_count
    }

    /// Whether a light in `slot` would shine.
    pub(super) fn is_shining(&self, slot: Slot) -> bool {
        self.is_visible_in_tree(slot) && !self.drawables.in_layer.contains(slot)
    }

    pub(super) fn is_drawn_with_bounds(&self, slot: Slot) -> bool {
        self.is_shining(slot) && self.drawables.renderable.contains(slot) && !self.drawables.unbounded.contains(slot)
    }

    /// Whether any mesh node of `visible` has changed since the last `forget_changes_to_casters`.
    pub(in crate::scene) fn has_changed_caster(&self, visible: &VisibleSet) -> bool {
        let changed = &self.spatial.changed_since_shadows;
        let is_changed =
            |word: &VisibleWord| word.bits & self.drawables.meshes.words[word.index] & changed.word(word.index) != 0;
        visible.words.iter().any(is_changed)
    }

    pub(in crate::scene) fn forget_changes_to_casters(&mut self) {
        self.spatial.changed_since_shadows.clear();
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
                    self.for_each_buffer(slot, |_, geometry, material| {
                        list.add(view, geometry, material, self.instance(slot))
                    });
                }
            }
        }
        for masks in buckets.filled() {
            // The nodes of a bucket share their mesh and materials, so any one of them can supply those.
            self.for_each_buffer(masks[0].first(), |buffer, geometry, material| {
                if DrawList::can_batch(material) {
                    list.add_scene_batch(buffer, geometry, material, masks);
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

    fn for_each_buffer(&self, slot: Slot, mut visit: impl FnMut(usize, &Handle<Geometry>, &Material)) {
        let Some(mesh) = self.mesh(slot) else { return };
        for (index, buffer) in mesh.buffers().iter().enumerate() {
            visit(index, buffer.geometry(), self.material_overrides(slot).get(index).unwrap_or(buffer.material()));
        }
    }

    fn instance(&self, slot: Slot) -> Instance {
        let transform = self.transforms.all_absolute()[slot as usize];
        Instance { transform, tint: self.tint(slot), sequence: self.sequence(slot) }
    }
}
