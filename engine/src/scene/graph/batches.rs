//! Mesh nodes grouped by mesh and materials, so that a view sorts its visible set into batches 64 slots at a time.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Slot;
use crate::base::{WeakHandle, prefetch_item};
use crate::mesh::Mesh;
use crate::render::InstanceMask;
use crate::video::{Material, MaterialKey};

/// The group of the nodes that have no mesh. It stays empty.
const NO_GROUP: u32 = 0;

/// A node whose material changes leaves one group and makes another, and each group's key is stored twice.
const MAX_SPARE_KEYS: usize = 4;

/// What nodes must share to be drawn together.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct GroupKey {
    mesh_address: usize,
    material_overrides: Vec<MaterialKey>,
    /// The rest of the keys of the overrides that are physically based.
    pbr_words: Vec<u32>,
}

/// The nodes that have one key. A group owns nothing: the materials are read from any one of its nodes.
#[derive(Default)]
struct Group {
    mesh: Option<WeakHandle<Mesh>>,
    key: GroupKey,
    node_count: usize,
}

/// The slots of one group within one word of 64 slots.
#[derive(Clone, Copy)]
struct GroupBits {
    group: u32,
    bits: u64,
}

#[derive(Default)]
pub(super) struct Batches {
    groups: Vec<Group>,
    group_by_slot: Vec<u32>,
    /// For each word of 64 slots, the groups that have nodes there.
    groups_by_word: Vec<SmallVec<[GroupBits; 4]>>,
    group_by_key: FxHashMap<GroupKey, u32>,
    free_groups: Vec<u32>,
    /// Old keys, emptied, so that a material which changes in each frame allocates nothing.
    spare_keys: Vec<GroupKey>,
}

/// One view's visible nodes, sorted by group. Reused from view to view.
#[derive(Default)]
pub(in crate::scene) struct BatchBuckets {
    masks_by_group: Vec<Vec<InstanceMask>>,
    /// The groups whose buckets are not empty, in the order of their first slots.
    filled: Vec<u32>,
}

impl BatchBuckets {
    /// The slots in each bucket that is not empty.
    pub(super) fn filled(&self) -> impl Iterator<Item = &[InstanceMask]> {
        self.filled.iter().map(|&group| &self.masks_by_group[group as usize][..])
    }
}

impl Batches {
    pub(super) fn grow_to(&mut self, slots: usize) {
        self.group_by_slot.resize(slots, NO_GROUP);
        self.groups_by_word.resize_with(slots.div_ceil(64), SmallVec::new);
        if self.groups.is_empty() {
            self.groups.push(Group::default());
        }
    }

    pub(super) fn mesh_of(&self, slot: Slot) -> Option<&WeakHandle<Mesh>> {
        self.groups[self.group_by_slot[slot as usize] as usize].mesh.as_ref()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        prefetch_item(&self.group_by_slot, slot as usize);
        prefetch_item(&self.groups_by_word, slot as usize / 64);
    }

    /// Moves `slot` to the group for this mesh and these material overrides.
    pub(super) fn assign(&mut self, slot: Slot, mesh: Option<WeakHandle<Mesh>>, materials: &[Material]) {
        let new_group = mesh.map_or(NO_GROUP, |mesh| self.acquire_group(mesh, materials));
        let old_group = std::mem::replace(&mut self.group_by_slot[slot as usize], new_group);
        if new_group != NO_GROUP {
            self.toggle_bit(new_group, slot);
        }
        if old_group != NO_GROUP {
            self.toggle_bit(old_group, slot);
            self.release_group(old_group);
        }
    }

    /// Empties `buckets`, and makes sure that there is one for each group.
    pub(super) fn reset_buckets(&self, buckets: &mut BatchBuckets) {
        for group in buckets.filled.drain(..) {
            buckets.masks_by_group[group as usize].clear();
        }
        buckets.masks_by_group.resize_with(self.groups.len(), Vec::new);
    }

    /// Adds each slot in `word`, which is word `index` of a bit set, to the bucket of its group.
    #[inline]
    pub(super) fn sort_into_buckets(&self, index: usize, word: u64, buckets: &mut BatchBuckets) {
        for &GroupBits { group, bits } in &self.groups_by_word[index] {
            if bits & word != 0 {
                let masks = &mut buckets.masks_by_group[group as usize];
                if masks.is_empty() {
                    buckets.filled.push(group);
                }
                masks.push(InstanceMask::new(index as u32 * 64, bits & word));
            }
        }
    }

    fn toggle_bit(&mut self, group: u32, slot: Slot) {
        let entries = &mut self.groups_by_word[slot as usize / 64];
        let bit = 1 << (slot % 64);
        match entries.iter().position(|entry| entry.group == group) {
            Some(index) if entries[index].bits == bit => _ = entries.swap_remove(index),
            Some(index) => entries[index].bits ^= bit,
            None => entries.push(GroupBits { group, bits: bit }),
        }
    }

    /// Counts one more node in the group with this key, which is made if there is none.
    fn acquire_group(&mut self, mesh: WeakHandle<Mesh>, materials: &[Material]) -> u32 {
        let key = self.new_key(mesh.address(), materials);
        if let Some(&index) = self.group_by_key.get(&key) {
            self.recycle(key);
            self.groups[index as usize].node_count += 1;
            return index;
        }
        let index = self.free_groups.pop().unwrap_or_else(|| {
            self.groups.push(Group::default());
            self.groups.len() as u32 - 1
        });
        let own_key = self.new_key(mesh.address(), materials);
        self.groups[index as usize] = Group { mesh: Some(mesh), key: own_key, node_count: 1 };
        self.group_by_key.insert(key, index);
        index
    }

    fn release_group(&mut self, index: u32) {
        let group = &mut self.groups[index as usize];
        group.node_count -= 1;
        if group.node_count == 0 {
            let own_key = std::mem::take(group).key;
            if let Some((key, _)) = self.group_by_key.remove_entry(&own_key) {
                self.recycle(key);
            }
            self.recycle(own_key);
            self.free_groups.push(index);
        }
    }

    fn new_key(&mut self, mesh_address: usize, materials: &[Material]) -> GroupKey {
        let spare = if materials.is_empty() { None } else { self.spare_keys.pop() };
        let GroupKey { mut material_overrides, mut pbr_words, .. } = spare.unwrap_or_default();
        material_overrides.reserve_exact(materials.len());
        material_overrides.extend(materials.iter().map(|material| material.key(&mut pbr_words)));
        GroupKey { mesh_address, material_overrides, pbr_words }
    }

    fn recycle(&mut self, mut key: GroupKey) {
        if !key.material_overrides.is_empty() && self.spare_keys.len() < MAX_SPARE_KEYS {
            key.material_overrides.clear();
            key.pbr_words.clear();
            self.spare_keys.push(key);
        }
    }
}
