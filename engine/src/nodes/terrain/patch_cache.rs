//! A two-generation cache of the geometry of recently drawn terrain patches.

use rustc_hash::FxHashMap;

use super::morph::Morph;
use super::patch::{LodSelector, Patch, Seams};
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

#[derive(Debug)]
struct CachedPatch {
    unmorphed: Handle<Geometry>,
    /// The latest morph is kept, so that a camera which stands still, and each shadow map, get the same geometry.
    morphed: Handle<Geometry>,
    morph: Morph,
    detail: f32,
}

/// Evicts the patches that were not drawn for a whole generation, so that a long journey does not fill the memory.
#[derive(Debug, Default)]
pub(super) struct PatchCache {
    young: FxHashMap<PatchKey, CachedPatch>,
    old: FxHashMap<PatchKey, CachedPatch>,
    max_patches_per_view: usize,
}

impl PatchCache {
    /// The geometry of a patch as `selector` sees it. `build` makes it with no morphing.
    pub(super) fn get(
        &mut self,
        key: PatchKey,
        selector: &LodSelector<'_>,
        build: impl FnOnce() -> Handle<Geometry>,
    ) -> &Handle<Geometry> {
        let detail = selector.detail;
        let cached = self.young.entry(key).or_insert_with(|| {
            self.old.remove(&key).unwrap_or_else(|| {
                let unmorphed = build();
                CachedPatch { morphed: unmorphed.grab(), unmorphed, morph: Morph::NotAtAll, detail }
            })
        });
        let morph = selector.morph_of(key.patch);
        if morph != cached.morph || detail != cached.detail {
            cached.morphed = match morph {
                Morph::NotAtAll => cached.unmorphed.grab(),
                Morph::SeenFrom(_) => {
                    cached.unmorphed.reshaped(selector.morphed(key.patch, cached.unmorphed.vertices()))
                }
            };
            cached.morph = morph;
            cached.detail = detail;
        }
        &cached.morphed
    }

    /// Starts a new generation if the young one is full. Called after each view that draws the terrain.
    pub(super) fn end_view(&mut self, patches_drawn: usize) {
        self.max_patches_per_view = self.max_patches_per_view.max(patches_drawn);
        if self.young.len() > VIEWS_PER_GENERATION * self.max_patches_per_view {
            self.old = std::mem::take(&mut self.young);
        }
    }
}
