//! Keeps the geometry of the patches that were drawn lately.

use rustc_hash::FxHashMap;

use super::patch::{Patch, Seams};
use crate::base::Handle;
use crate::video::Geometry;

/// A generation holds this many of the fullest picture, which leaves room for other cameras and shadow maps.
const PICTURES_A_GENERATION: usize = 4;

type Generation = FxHashMap<(Patch, Seams), Handle<Geometry>>;

/// What has not been drawn for a whole generation is let go, so a long journey does not fill the memory.
#[derive(Debug, Default)]
pub(super) struct PatchCache {
    young: Generation,
    old: Generation,
    most_in_a_picture: usize,
}

impl PatchCache {
    pub(super) fn get(&mut self, key: (Patch, Seams), make: impl FnOnce() -> Handle<Geometry>) -> &Handle<Geometry> {
        self.young.entry(key).or_insert_with(|| self.old.remove(&key).unwrap_or_else(make))
    }

    pub(super) fn end_picture(&mut self, patches: usize) {
        self.most_in_a_picture = self.most_in_a_picture.max(patches);
        if self.young.len() > PICTURES_A_GENERATION * self.most_in_a_picture {
            self.old = std::mem::take(&mut self.young);
        }
    }
}
