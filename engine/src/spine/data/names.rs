//! Finding the parts of a skeleton by name.

use rustc_hash::FxHashMap;

use super::{PlaceholderId, SkeletonContent, SlotData, not_found};
use crate::base::Result;

/// The index of the first part of each name.
#[derive(Default)]
pub(super) struct NameIndex {
    bones: FxHashMap<Box<str>, usize>,
    slots: FxHashMap<Box<str>, usize>,
    skins: FxHashMap<Box<str>, usize>,
    animations: FxHashMap<Box<str>, usize>,
}

impl NameIndex {
    pub(super) fn of(content: &SkeletonContent) -> Self {
        Self {
            bones: index_by(&content.bones, |bone| &bone.name),
            slots: index_by(&content.slots, |slot| &slot.name),
            skins: index_by(&content.skins, |skin| &skin.name),
            animations: index_by(&content.animations, |animation| &animation.name),
        }
    }
}

fn index_by<T>(parts: &[T], name_of: fn(&T) -> &str) -> FxHashMap<Box<str>, usize> {
    parts.iter().enumerate().rev().map(|(index, part)| (name_of(part).into(), index)).collect()
}

impl SkeletonContent {
    pub(in crate::spine) fn bone_index(&self, name: &str) -> Option<usize> {
        self.names.bones.get(name).copied()
    }

    pub(in crate::spine) fn slot_index(&self, name: &str) -> Option<usize> {
        self.names.slots.get(name).copied()
    }

    pub(in crate::spine) fn find_bone(&self, name: &str) -> Result<usize> {
        self.find("bone", &self.names.bones, name)
    }

    pub(in crate::spine) fn find_slot(&self, name: &str) -> Result<usize> {
        self.find("slot", &self.names.slots, name)
    }

    pub(in crate::spine) fn find_skin(&self, name: &str) -> Result<usize> {
        self.find("skin", &self.names.skins, name)
    }

    pub(in crate::spine) fn find_animation(&self, name: &str) -> Result<usize> {
        self.find("animation", &self.names.animations, name)
    }

    pub(in crate::spine) fn find_placeholder(&self, slot: usize, name: &str) -> Result<PlaceholderId> {
        let SlotData { name: slot, placeholders, .. } = &self.slots[slot];
        placeholders
            .get(name)
            .copied()
            .ok_or_else(|| not_found(&format!("attachment of the slot {slot:?}"), name).in_file(&self.file))
    }

    fn find(&self, what: &str, indices: &FxHashMap<Box<str>, usize>, name: &str) -> Result<usize> {
        indices.get(name).copied().ok_or_else(|| not_found(what, name).in_file(&self.file))
    }
}
