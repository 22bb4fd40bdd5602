//! A two-generation cache of the geometry of recently drawn terrain patches.

use rustc_hash::FxHashMap;

use super::patch::{Patch, Seams};
use crate::base::Handle;
use crate::video::Geometry;

/// A generation holds this many times the patches of the fullest view, which leaves room for other cameras and for
/// shadow maps.
const VIEWS_PER_GENERATION: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct PatchKey {
    pub(super) patch: Patch,
    pub(super) seams: Seams,
}

/// Evicts the patches that were not drawn for a whole generation, so that a long journey does not fill the memory.
#[derive(Debug, Default)]
pub(super) struct PatchCache {
    young: FxHashMap<PatchKey, Handle<Geometry>>,
    old: FxHashMap<PatchKey, Handle<Geometry>>,
    max_patches_per_view: usize,
}

impl PatchCache {
    pub(super) fn get(&mut self, key: PatchKey, build: impl FnOnce() -> Handle<Geometry>) -> &Handle<Geometry> {
        self.young.entry(key).or_insert_with(|| self.old.remove(&key).unwrap_or_else(build))
    }

    /// Starts a new generation if the young one is full. Called after each view that draws the terrain.
    pub(super) fn end_view(&mut self, patches_drawn: usize) {
        self.max_patches_per_view = self.max_patches_per_view.max(patches_drawn);
        if self.young.len() > VIEWS_PER_GENERATION * self.max_patches_per_view {
            self.old = std::mem::take(&mut self.young);
        }
    }
}
