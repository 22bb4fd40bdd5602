//! What each node contributes to a frame: its mesh, materials, tint and light.

use std::collections::{BTreeMap, BTreeSet};

use super::Store;
use super::batches::Batches;
use super::bit_set::BitSet;
use super::released::{Released, Releasing};
use super::sparse::Sparse;
use super::tree::Slot;
use crate::base::{Aabb, Color, Handle, WeakHandle};
use crate::mesh::Mesh;
use crate::video::{LightData, Material};

#[derive(Default)]
pub(super) struct Drawables {
    /// The union of `meshes`, `self_drawn` and `lights`, so that culling reads one set.
    pub(super) renderable: BitSet,
    /// The nodes whose mesh the engine draws.
    pub(super) meshes: BitSet,
    /// The nodes that draw in their kind's `render`.
    pub(super) self_drawn: BitSet,
    /// The nodes that have no bounds, and so are never culled.
    pub(super) unbounded: BitSet,
    /// The nodes whose opacity is below 1.
    pub(super) faded: BitSet,
    /// The 2D layers.
    pub(super) layers: BitSet,
    /// The nodes below a 2D layer, which are left out of the 3D scene.
    pub(super) in_layer: BitSet,
    /// Overrides for the first materials of the node's mesh.
    pub(super) materials: Releasing<Box<[Material]>>,
    /// Empty, and kept for its memory, in which materials are edited.
    material_scratch: Vec<Material>,
    /// A tint's alpha is the node's opacity.
    pub(super) tints: Sparse<Color>,
    pub(super) batches: Batches,
    /// The keys of `light_data`, so that other nodes never search the map.
    pub(super) lights: BitSet,
    /// Ordered, so that lights of equal rank keep their order from frame to frame.
    pub(super) light_data: BTreeMap<Slot, LightData>,
    /// The keys of the lights that reach everywhere, which the spatial index does not hold.
    pub(super) lights_without_range: BTreeSet<Slot>,
}

/// What a node's kind has said about drawing and updating it.
#[derive(Clone, Default)]
pub(in crate::scene) struct KindTraits {
    pub(in crate::scene) mesh: Option<WeakHandle<Mesh>>,
    pub(in crate::scene) renders_itself: bool,
    pub(in crate::scene) is_layer: bool,
    pub(in crate::scene) updates: bool,
    pub(in crate::scene) updates_before_draw: bool,
    pub(in crate::scene) is_follower: bool,
    /// Whether a collision query has to ask the kind before it can trust the node's box.
    pub(in crate::scene) is_updated_for_queries: bool,
    pub(in crate::scene) bounds: Option<Aabb>,
    pub(in crate::scene) light: Option<LightData>,
}

/// The drawing properties that a copy of a node gets. The rest follows from its kind's [`KindTraits`].
pub(super) struct DrawableSnapshot {
    materials: Box<[Material]>,
    tint: Color,
}

impl Drawables {
    pub(super) fn grow_to(&mut self, capacity: usize) {
        let Self {
            renderable,
            meshes,
            self_drawn,
            unbounded,
            faded,
            layers,
            in_layer,
            materials: _,
            material_scratch: _,
            tints: _,
            batches,
            lights,
            light_data: _,
            lights_without_range: _,
        } = self;
        for set in [renderable, lights, meshes, self_drawn, unbounded, faded, layers, in_layer] {
            set.grow_to(capacity);
        }
        batches.grow_to(capacity);
    }

    #[inline]
    pub(super) fn vacate(&mut self, slot: Slot, released: &mut Released) {
        // A free slot is not visible, so it is never drawn. The next node's `KindTraits` overwrites the first four
        // sets, and `in_layer` was cleared when this node lost its parent.
        let Self {
            renderable: _,
            meshes: _,
            self_drawn: _,
            unbounded: _,
            faded,
            layers,
            in_layer: _,
            materials,
            material_scratch: _,
            tints,
            batches,
            lights,
            light_data,
            lights_without_range,
        } = self;
        if lights.remove(slot) {
            light_data.remove(&slot);
            lights_without_range.remove(&slot);
        }
        faded.remove(slot);
        layers.remove(slot);
        materials.set(slot, None, released);
        tints.set(slot, Color::WHITE, Color::WHITE);
        batches.assign(slot, None, &[]);
    }

    pub(super) fn snapshot(&self, slot: Slot) -> DrawableSnapshot {
        let Self {
            renderable: _,
            meshes: _,
            self_drawn: _,
            unbounded: _,
            faded: _,
            layers: _,
            in_layer: _,
            materials,
            material_scratch: _,
            tints,
            batches: _,
            lights: _,
            light_data: _,
            lights_without_range: _,
        } = self;
        DrawableSnapshot {
            materials: materials.get(slot).cloned().unwrap_or_default(),
            tint: tints.get(slot).copied().unwrap_or(Color::WHITE),
        }
    }

    pub(super) fn restore(&mut self, slot: Slot, snapshot: DrawableSnapshot, released: &mut Released) {
        let DrawableSnapshot { materials, tint } = snapshot;
        self.set_materials(slot, materials, released);
        self.set_tint(slot, tint);
    }

    pub(super) fn set_tint(&mut self, slot: Slot, tint: Color) {
        self.tints.set(slot, tint, Color::WHITE);
        self.faded.set(slot, tint.a < 1.0);
    }

    pub(super) fn set_materials(&mut self, slot: Slot, materials: Box<[Material]>, released: &mut Released) {
        self.batches.assign(slot, self.batches.mesh_of(slot).cloned(), &materials);
        self.materials.set(slot, (!materials.is_empty()).then_some(materials), released);
    }

    fn set_light(&mut self, slot: Slot, light: Option<&LightData>) {
        if let Some(&light) = light {
            self.lights.insert(slot);
            self.light_data.insert(slot, light);
            if light.effective_range().is_none() {
                self.lights_without_range.insert(slot);
            } else {
                self.lights_without_range.remove(&slot);
            }
        } else if self.lights.remove(slot) {
            self.light_data.remove(&slot);
            self.lights_without_range.remove(&slot);
        }
    }

    /// Recomputes whether `slot` is below a 2D layer, and returns whether that changed.
    #[inline]
    pub(super) fn inherit_layer(&mut self, slot: Slot, parent: Slot) -> bool {
        let in_layer = self.layers.contains(parent) || self.in_layer.contains(parent);
        self.in_layer.set(slot, in_layer) != in_layer
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        self.batches.prefetch(slot);
    }
}

impl Store {
    pub(super) fn kind_traits(&self, slot: Slot) -> KindTraits {
        let drawables = &self.drawables;
        KindTraits {
            mesh: drawables.batches.mesh_of(slot).cloned(),
            renders_itself: drawables.self_drawn.contains(slot),
            is_layer: drawables.layers.contains(slot),
            updates: self.updaters.contains(slot),
            updates_before_draw: self.updaters.updates_before_draw(slot),
            is_follower: self.updaters.nearest_follower(slot) == slot,
            is_updated_for_queries: self.spatial.on_demand.contains(slot),
            bounds: if drawables.unbounded.contains(slot) { None } else { Some(self.transforms.local_box(slot)) },
            light: drawables.light_data.get(&slot).copied(),
        }
    }

    pub(in crate::scene) fn set_kind_traits(&mut self, slot: Slot, traits: KindTraits) {
        let KindTraits {
            mesh,
            renders_itself,
            is_layer,
            updates,
            updates_before_draw,
            is_follower,
            is_updated_for_queries,
            bounds,
            ref light,
        } = traits;
        self.updaters.set(slot, updates);
        self.updaters.set_before_draw(slot, updates_before_draw);
        self.updaters.set_follower(&self.tree, slot, is_follower);
        self.transforms.set_local_box(&self.tree, slot, bounds.unwrap_or_default());
        self.spatial.on_demand.set(slot, is_updated_for_queries);
        if self.transforms.journal.is_on {
            self.note_change_of_kind(slot, is_updated_for_queries, light.as_ref());
        }

        let drawables = &mut self.drawables;
        drawables.renderable.set(slot, mesh.is_some() || renders_itself || light.is_some());
        drawables.meshes.set(slot, mesh.is_some() && !renders_itself);
        drawables.self_drawn.set(slot, renders_itself);
        drawables.unbounded.set(slot, bounds.is_none());
        drawables.set_light(slot, light.as_ref());
        drawables.batches.assign(slot, mesh, drawables.materials.get(slot).map_or(&[], |overrides| overrides));
        let was_layer = drawables.layers.set(slot, is_layer);
        if was_layer != is_layer {
            self.layer_flag_changed(slot);
        }
    }

    /// Tells the spatial index of the changes that move no transform.
    #[inline(never)]
    fn note_change_of_kind(&mut self, slot: Slot, is_updated_for_queries: bool, light: Option<&LightData>) {
        if !is_updated_for_queries {
            self.set_solid_box(slot, None);
        }
        if light.and_then(LightData::effective_range) != self.light_range(slot) {
            self.transforms.journal.note(slot);
        }
    }

    pub(in crate::scene) fn is_layer(&self, slot: Slot) -> bool {
        self.drawables.layers.contains(slot)
    }

    pub(in crate::scene) fn tint(&self, slot: Slot) -> Color {
        self.drawables.tints.get(slot).copied().unwrap_or(Color::WHITE)
    }

    pub(in crate::scene) fn set_tint(&mut self, slot: Slot, tint: Color) {
        self.drawables.set_tint(slot, tint);
    }

    pub(in crate::scene) fn mesh(&self, slot: Slot) -> Option<Handle<Mesh>> {
        self.drawables.batches.mesh_of(slot)?.upgrade()
    }

    pub(in crate::scene) fn material_overrides(&self, slot: Slot) -> &[Material] {
        self.drawables.materials.get(slot).map_or(&[], |overrides| overrides)
    }

    pub(in crate::scene) fn set_materials(&mut self, slot: Slot, materials: Box<[Material]>, released: &mut Released) {
        self.drawables.set_materials(slot, materials, released);
    }

    /// Gives `slot` the `materials` as its overrides. Its old overrides end up in `materials` or in `released`, and must
    /// be dropped after the borrow. Nothing is allocated if their number stays the same.
    pub(in crate::scene) fn swap_materials(
        &mut self,
        slot: Slot,
        materials: &mut Vec<Material>,
        released: &mut Released,
    ) {
        let drawables = &mut self.drawables;
        match drawables.materials.swap_slice(slot, materials) {
            Some(overrides) => drawables.batches.assign(slot, drawables.batches.mesh_of(slot).cloned(), overrides),
            None => drawables.set_materials(slot, materials.drain(..).collect(), released),
        }
    }

    /// A list that is kept for its memory. Leave it empty.
    pub(in crate::scene) fn material_scratch(&mut self) -> &mut Vec<Material> {
        &mut self.drawables.material_scratch
    }

    /// Rises with the order in which nodes were linked to their parents. It breaks ties in draw order.
    pub(in crate::scene) fn sequence(&self, slot: Slot) -> u64 {
        self.tree.sequence(slot)
    }
}
