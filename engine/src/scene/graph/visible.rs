//! What each node looks like, which nodes are in view, and how those reach the draw list.

use super::bit_set::slots_in;
use super::{Appearance, Slot, Store};
use crate::base::{Aabb, Color, Frustum, Handle};
use crate::mesh::Mesh;
use crate::scene::{SceneNode, WeakNode};
use crate::video::{Batch, DrawList, Geometry, Material, Members, Placements, View};

/// The findings of one frame. Kept for their memory.
#[derive(Default)]
pub(super) struct Visible {
    /// The words of a bit set that are not zero, with their indices.
    words: Vec<(usize, u64)>,
    groups: Vec<u32>,
}

impl Store {
    pub(super) fn appearance(&self, slot: Slot) -> Appearance {
        let bounds = (!self.unbounded.contains(slot)).then(|| self.transforms.local_box(slot));
        Appearance {
            mesh: self.batches.mesh_of(slot).cloned(),
            draws_itself: self.self_drawn.contains(slot),
            is_layer: self.layers.contains(slot),
            updates: self.updated.contains(slot),
            bounds,
        }
    }

    pub(in crate::scene) fn set_appearance(&mut self, slot: Slot, appearance: Appearance) {
        self.meshes.set(slot, appearance.mesh.is_some() && !appearance.draws_itself);
        self.self_drawn.set(slot, appearance.draws_itself);
        self.layers.set(slot, appearance.is_layer);
        self.updated.set(slot, appearance.updates);
        self.unbounded.set(slot, appearance.bounds.is_none());
        self.transforms.set_local_box(&self.tree, slot, appearance.bounds.unwrap_or_default());
        self.batches.assign(slot, appearance.mesh, self.materials.get(slot).map_or(&[], |own| own));
    }

    /// The first node from this slot on whose kind is due an update.
    pub(in crate::scene) fn next_to_update(&self, first: Slot) -> Option<(Slot, SceneNode)> {
        let words = self.updated.words.iter().zip(&self.active.words).enumerate().skip(first as usize / 64);
        let mut slots = words.flat_map(|(index, (updated, active))| slots_in(index, updated & active));
        slots.find_map(|slot| (slot >= first).then(|| self.node(slot))?.map(|node| (slot, node)))
    }

    pub(in crate::scene) fn tint(&self, slot: Slot) -> Color {
        self.tints.get(slot).copied().unwrap_or(Color::WHITE)
    }

    pub(in crate::scene) fn set_tint(&mut self, slot: Slot, tint: Color) {
        self.tints.set(slot, tint, Color::WHITE);
        self.faded.set(slot, tint.a < 1.0);
    }

    pub(in crate::scene) fn mesh(&self, slot: Slot) -> Option<Handle<Mesh>> {
        self.batches.mesh_of(slot)?.upgrade()
    }

    pub(in crate::scene) fn own_materials(&self, slot: Slot) -> &[Material] {
        self.materials.get(slot).map_or(&[], |own| own)
    }

    pub(in crate::scene) fn set_materials(&mut self, slot: Slot, materials: Box<[Material]>) {
        self.batches.assign(slot, self.batches.mesh_of(slot).cloned(), &materials);
        self.materials.set(slot, materials, Box::default());
    }

    pub(in crate::scene) fn arrival(&self, slot: Slot) -> u64 {
        self.tree.arrival(slot)
    }

    /// Brings the transforms of all shown nodes up to date, and returns how many needed it.
    pub(in crate::scene) fn refresh_transforms(&mut self) -> usize {
        self.transforms.refresh(&self.tree, &self.shown)
    }

    /// Finds the nodes in view and returns their number. Those that draw themselves are added to `self_drawn`.
    pub(in crate::scene) fn cull(&mut self, frustum: &Frustum, self_drawn: &mut Vec<WeakNode>) -> usize {
        self.visible.words.clear();
        self.transforms.world_boxes.begin_culling();
        for (index, shown) in self.shown.words.iter().enumerate() {
            let drawable =
                shown & !self.in_layer.words[index] & (self.meshes.words[index] | self.self_drawn.words[index]);
            if drawable == 0 {
                continue;
            }
            let seen = drawable & (self.transforms.world_boxes.seen(index, frustum) | self.unbounded.words[index]);
            if seen != 0 {
                self.visible.words.push((index, seen));
                let nodes = slots_in(index, seen & self.self_drawn.words[index]).filter_map(|slot| self.child(slot));
                self_drawn.extend(nodes.map(|node| node.downgrade()));
            }
        }
        self.visible.words.iter().map(|(_, seen)| seen.count_ones() as usize).sum()
    }

    /// Around all that is drawn in 3D and has bounds. Transforms must be up to date.
    pub(in crate::scene) fn bounds_of_all(&self) -> Option<Aabb> {
        let slots = self.shown.words.iter().enumerate().flat_map(|(index, shown)| {
            let drawn = self.meshes.words[index] | self.self_drawn.words[index];
            slots_in(index, shown & drawn & !self.in_layer.words[index] & !self.unbounded.words[index])
        });
        slots
            .map(|slot| {
                self.transforms.local_box(slot).transformed(self.transforms.all_absolute()[slot as usize].into())
            })
            .reduce(Aabb::union)
    }

    /// Sorts the mesh nodes that `cull` found into their groups. Whatever must be blended goes into `list`.
    pub(in crate::scene) fn gather(&mut self, view: &View, list: &mut DrawList) {
        for group in self.visible.groups.drain(..) {
            self.batches.groups[group as usize].members.clear();
        }
        for &(index, seen) in &self.visible.words {
            // A node that draws itself may have removed others since.
            let seen = seen & self.shown.words[index] & self.meshes.words[index];
            let faded = self.faded.words[index];
            self.batches.enlist(index, seen & !faded, &mut self.visible.groups);
            for slot in slots_in(index, seen & faded).filter(|&slot| self.tint(slot).a > 0.0) {
                self.for_each_buffer(slot, |look| self.add_to(list, view, look, slot));
            }
        }
        self.for_each_gathered(|look, members| {
            if needs_list(look.1) {
                members.iter().flat_map(|run| run.indices()).for_each(|slot| self.add_to(list, view, look, slot));
            }
        });
    }

    /// Hands over what `gather` found to be opaque.
    pub(in crate::scene) fn for_each_opaque_batch(&self, draw: &mut dyn FnMut(Batch<'_>)) {
        let placements = Placements { transforms: self.transforms.all_absolute(), tints: self.tints.as_slice() };
        self.for_each_gathered(|(geometry, material), members| {
            if !needs_list(material) {
                draw(Batch { geometry, material, placements, members, blended: false, palette: &[] });
            }
        });
    }

    fn for_each_gathered(&self, mut visit: impl FnMut((&Handle<Geometry>, &Material), &[Members])) {
        for &group in &self.visible.groups {
            let members = &self.batches.groups[group as usize].members;
            self.for_each_buffer(members[0].first(), |look| visit(look, members));
        }
    }

    fn for_each_buffer(&self, slot: Slot, mut visit: impl FnMut((&Handle<Geometry>, &Material))) {
        let Some(mesh) = self.mesh(slot) else { return };
        for (index, buffer) in mesh.buffers().iter().enumerate() {
            visit((buffer.geometry(), self.own_materials(slot).get(index).unwrap_or(buffer.material())));
        }
    }

    fn add_to(&self, list: &mut DrawList, view: &View, look: (&Handle<Geometry>, &Material), slot: Slot) {
        list.add(view, look, (self.transforms.all_absolute()[slot as usize], self.tint(slot)), self.arrival(slot));
    }
}

/// What is blended is sorted there, and a user's shader may call back, which it must not while the store is borrowed.
fn needs_list(material: &Material) -> bool {
    material.is_blended() || material.shader.is_some()
}
