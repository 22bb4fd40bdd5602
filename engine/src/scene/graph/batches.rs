//! Mesh nodes grouped by look, so that a frame sorts them into batches 64 slots at a time.

use rustc_hash::FxHashMap;

use smallvec::SmallVec;

use super::Slot;
use crate::base::{WeakHandle, prefetch_item};
use crate::mesh::Mesh;
use crate::video::{Material, MaterialKey, Members};

/// What nodes must share to be drawn together: the mesh's address, and the materials that override the mesh's.
type Look = (usize, Box<[MaterialKey]>);

#[derive(Default)]
pub(super) struct Batches {
    pub(super) groups: Vec<Group>,
    /// By slot. Group 0 is no group, and stays empty.
    group_of: Vec<u32>,
    /// For each 64 slots: the groups that have nodes there, each with a bit for every one of those.
    shares: Vec<SmallVec<[(u32, u64); 4]>>,
    by_look: FxHashMap<Look, u32>,
    vacant: Vec<u32>,
}

/// It owns nothing: the materials are read from any one of its nodes.
#[derive(Default)]
pub(super) struct Group {
    pub(super) mesh: Option<WeakHandle<Mesh>>,
    look: Look,
    nodes: usize,
    /// The nodes that are in view in this frame, and fully opaque.
    pub(super) members: Vec<Members>,
}

impl Batches {
    pub(super) fn grow_to(&mut self, slots: usize) {
        self.group_of.resize(slots, 0);
        self.shares.resize_with(slots.div_ceil(64), SmallVec::new);
        if self.groups.is_empty() {
            self.groups.push(Group::default());
        }
    }

    pub(super) fn mesh_of(&self, slot: Slot) -> Option<&WeakHandle<Mesh>> {
        self.groups[self.group_of[slot as usize] as usize].mesh.as_ref()
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, slot: Slot) {
        prefetch_item(&self.group_of, slot as usize);
        prefetch_item(&self.shares, slot as usize / 64);
    }

    pub(super) fn assign(&mut self, slot: Slot, mesh: Option<WeakHandle<Mesh>>, materials: &[Material]) {
        let joined = mesh.map_or(0, |mesh| self.join(mesh, materials));
        let left = std::mem::replace(&mut self.group_of[slot as usize], joined);
        if joined != 0 {
            self.toggle_share(joined, slot);
        }
        if left != 0 {
            self.toggle_share(left, slot);
            self.leave(left);
        }
    }

    /// Makes the slots in word number `index` of a set members of their groups, and notes the groups that had none.
    #[inline]
    pub(super) fn enlist(&mut self, index: usize, word: u64, woken: &mut Vec<u32>) {
        for &(group, share) in self.shares[index].iter().filter(|(_, share)| share & word != 0) {
            let members = &mut self.groups[group as usize].members;
            if members.is_empty() {
                woken.push(group);
            }
            members.push(Members::new(index as u32 * 64, share & word));
        }
    }

    fn toggle_share(&mut self, group: u32, slot: Slot) {
        let (shares, bit) = (&mut self.shares[slot as usize / 64], 1 << (slot % 64));
        match shares.iter().position(|share| share.0 == group) {
            Some(index) if shares[index].1 == bit => _ = shares.swap_remove(index),
            Some(index) => shares[index].1 ^= bit,
            None => shares.push((group, bit)),
        }
    }

    fn join(&mut self, mesh: WeakHandle<Mesh>, materials: &[Material]) -> u32 {
        let look = (mesh.address(), materials.iter().map(Material::key).collect());
        let index = *self.by_look.entry(look).or_insert_with_key(|look| {
            let index = self.vacant.pop().unwrap_or_else(|| {
                self.groups.push(Group::default());
                self.groups.len() as u32 - 1
            });
            self.groups[index as usize] = Group { mesh: Some(mesh), look: look.clone(), ..Group::default() };
            index
        });
        self.groups[index as usize].nodes += 1;
        index
    }

    fn leave(&mut self, index: u32) {
        let group = &mut self.groups[index as usize];
        group.nodes -= 1;
        if group.nodes == 0 {
            self.by_look.remove(&std::mem::take(group).look);
            self.vacant.push(index);
        }
    }
}
