//! Remembers what each tile of the shadow atlas shows, so that a map which would come out the same is not drawn again.
//!
//! A record holds all that decides a map's texels, but for the transforms in the scene's arrays. The scene says whether
//! one of those has changed.

use crate::base::{Affine, Handle, WeakHandle};
use crate::gpu::Region;
use crate::graphics::{Geometry, Material, MaterialKey, Texture, View};
use crate::render::DrawList;
use crate::render::draw_list::Placement;

/// The shadow maps that one scene last drew.
#[derive(Default)]
pub(crate) struct ShadowCache {
    /// The atlas's revision when they were finished. Anything else that draws into the atlas changes that.
    pub(crate) atlas_revision: Option<u64>,
    pub(crate) previous: Vec<MapRecord>,
    pub(crate) current: Vec<MapRecord>,
    /// Kept for their memory.
    spare: Vec<MapRecord>,
}

pub(crate) struct MapRecord {
    pub(crate) tile: Region,
    /// Whether the tile's texels stay as they are from the previous drawing to the current one.
    pub(crate) is_kept: bool,
    contents: Contents,
}

/// The weak handles keep the addresses in `words` from being given to other objects.
#[derive(Default)]
struct Contents {
    words: Vec<u32>,
    materials: Vec<MaterialKey>,
    geometries: Vec<WeakHandle<Geometry>>,
    textures: Vec<WeakHandle<Texture>>,
}

impl ShadowCache {
    /// Makes the current maps the previous ones. Unless `is_atlas_intact`, they are forgotten.
    pub(crate) fn begin(&mut self, is_atlas_intact: bool) {
        self.spare.append(&mut self.previous);
        if is_atlas_intact { &mut self.previous } else { &mut self.spare }.append(&mut self.current);
        for record in &mut self.previous {
            record.is_kept = false;
        }
    }

    /// Adds a map to `current`.
    pub(crate) fn add(&mut self, tile: Region, view: &View, list: &DrawList, has_changed_caster: bool) {
        let mut contents = self.spare.pop().map(|record| record.contents).unwrap_or_default();
        contents.record(view, list);
        let is_same = |old: &&mut MapRecord| {
            !has_changed_caster
                && old.tile == tile
                && old.contents.words == contents.words
                && old.contents.materials == contents.materials
        };
        let is_kept = self.previous.iter_mut().find(is_same).map(|old| old.is_kept = true).is_some();
        self.current.push(MapRecord { tile, is_kept, contents });
    }
}

impl Contents {
    fn record(&mut self, view: &View, list: &DrawList) {
        let Self { words, materials, geometries, textures } = self;
        words.clear();
        materials.clear();
        geometries.clear();
        textures.clear();
        let matrices: [[[f32; 4]; 4]; 2] = [view.projection_matrix().into(), view.view_matrix().into()];
        words.extend(bytemuck::cast_slice::<_, u32>(&matrices));

        list.for_each_caster(|geometry, material, placement| {
            self.record_primitive(geometry, material);
            match placement {
                Placement::Slots(masks) => {
                    self.words.extend([0, masks.len() as u32]);
                    self.words.extend(masks.iter().flat_map(|mask| mask.to_words()));
                }
                Placement::Item { transform, joint_matrices } => {
                    self.words.extend([1, joint_matrices.len() as u32]);
                    for Affine { rows } in joint_matrices.iter().chain([transform]) {
                        self.words.extend(bytemuck::cast_slice::<_, u32>(rows));
                    }
                }
            }
        });
    }

    fn record_primitive(&mut self, geometry: &Handle<Geometry>, material: &Material) {
        let address_words = |address: usize| [address as u32, (address as u64 >> u32::BITS) as u32];
        let geometry = geometry.downgrade();
        self.words.extend(address_words(geometry.address()));
        self.geometries.push(geometry);

        let has_holes = material.cuts_by_alpha() || material.is_transmissive();
        self.words.extend([material.culling as u32, material.wireframe.into(), has_holes.into()]);
        if has_holes {
            self.materials.push(material.key(&mut self.words));
            for texture in material.textures() {
                self.words.extend(address_words(texture.downgrade().address()));
                self.words.push(texture.revision.get());
                self.textures.push(texture.downgrade());
            }
        }
    }
}
