//! The storage of the sprite frame cache: its atlases, and indices with which adding, finding or removing a frame does
//! not visit the others.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use smallvec::SmallVec;

use super::SpriteFrame;
use super::atlas::Repeat;
use crate::base::Handle;
use crate::video::Texture;

/// Rises in the order in which atlases are added.
pub(super) type AtlasId = u64;

/// An atlas file's identity. `None` stands for the frames that were added one by one.
pub(super) type AtlasFile = Option<PathBuf>;

/// An atlas, and the name of one of its frames.
pub(super) type FrameKey = (AtlasId, String);

/// What a frame is listed under in [`FrameTable::by_texture`] if it had no texture as it was added.
const PENDING_TEXTURE: usize = 0;

#[derive(Debug, Default)]
pub(super) struct FrameTable {
    atlases: BTreeMap<AtlasId, CachedAtlas>,
    next_id: AtlasId,
    by_file: HashMap<AtlasFile, AtlasId>,
    by_name: NameIndex,
    by_alias: NameIndex,
    by_sequence: NameIndex,
    by_frame: AddressIndex,
    by_texture: AddressIndex,
}

#[derive(Debug, Default)]
pub(super) struct CachedAtlas {
    file: AtlasFile,
    frames: HashMap<String, Handle<SpriteFrame>>,
    pub(super) definitions: Definitions,
    /// Whether the file was loaded and none of its frames has been removed since.
    pub(super) is_complete: bool,
}

/// What an atlas file defines in terms of its frames' names.
#[derive(Debug, Default)]
pub(super) struct Definitions {
    pub(super) aliases: BTreeMap<String, String>,
    pub(super) sequences: BTreeMap<String, Vec<String>>,
    pub(super) repeats: BTreeMap<String, Repeat>,
}

impl CachedAtlas {
    /// The frame that has this name or, failing that, this alias.
    pub(super) fn find(&self, name: &str) -> Option<&Handle<SpriteFrame>> {
        self.frames.get(name).or_else(|| self.aliased(name))
    }

    fn aliased(&self, alias: &str) -> Option<&Handle<SpriteFrame>> {
        self.frames.get(self.definitions.aliases.get(alias)?)
    }
}

impl FrameTable {
    /// The number of frames.
    pub(super) fn len(&self) -> usize {
        self.by_frame.0.len()
    }

    pub(super) fn atlas_of(&self, file: &AtlasFile) -> Option<&CachedAtlas> {
        self.atlases.get(self.by_file.get(file)?)
    }

    /// Searches `first`, and then every atlas from the oldest. A real name in any atlas wins over an alias.
    pub(super) fn find<'a>(&'a self, first: Option<&'a CachedAtlas>, name: &str) -> Option<&'a Handle<SpriteFrame>> {
        let candidates = |index| first.into_iter().chain(self.atlases_in(index, name));
        let by_name = candidates(&self.by_name).find_map(|atlas| atlas.frames.get(name));
        by_name.or_else(|| candidates(&self.by_alias).find_map(|atlas| atlas.aliased(name)))
    }

    /// The atlases that define the sequence `name`, oldest first.
    pub(super) fn atlases_with_sequence(&self, name: &str) -> impl Iterator<Item = &CachedAtlas> + use<'_> {
        self.atlases_in(&self.by_sequence, name)
    }

    /// Whether an atlas other than that of `file` has a frame of this name.
    pub(super) fn is_name_taken(&self, name: &str, file: &AtlasFile) -> bool {
        self.atlases_in(&self.by_name, name).any(|atlas| atlas.file != *file)
    }

    fn atlases_in<'a>(&'a self, index: &'a NameIndex, name: &str) -> impl Iterator<Item = &'a CachedAtlas> + use<'a> {
        index.get(name).iter().filter_map(|id| self.atlases.get(id))
    }

    pub(super) fn keys_named(&self, name: &str) -> Vec<FrameKey> {
        self.by_name.get(name).iter().map(|&id| (id, name.to_owned())).collect()
    }

    pub(super) fn keys_of_frame(&self, frame: &Handle<SpriteFrame>) -> Vec<FrameKey> {
        self.by_frame.get(frame.address().addr()).cloned().collect()
    }

    pub(super) fn keys_on_texture(&self, texture: &Handle<Texture>) -> Vec<FrameKey> {
        let has_loaded_it = |(id, name): &&FrameKey| self.atlases[id].frames[name].texture() == Some(texture);
        let once_pending = self.by_texture.get(PENDING_TEXTURE).filter(has_loaded_it);
        self.by_texture.get(texture.address().addr()).chain(once_pending).cloned().collect()
    }

    /// The frames whose only owner is the table.
    pub(super) fn unused_keys(&self) -> Vec<FrameKey> {
        let frames = self.atlases.iter().flat_map(|(&id, atlas)| atlas.frames.iter().map(move |frame| (id, frame)));
        frames
            .filter(|(_, (_, frame))| frame.reference_count() == 1)
            .map(|(id, (name, _))| (id, name.clone()))
            .collect()
    }

    /// The id of the atlas of `file`, which is created if there is none.
    pub(super) fn atlas_id(&mut self, file: AtlasFile) -> AtlasId {
        *self.by_file.entry(file).or_insert_with_key(|file| {
            let id = self.next_id;
            self.next_id += 1;
            self.atlases.insert(id, CachedAtlas { file: file.clone(), ..CachedAtlas::default() });
            id
        })
    }

    /// Adds `frame`, unless the atlas has one of this name.
    pub(super) fn insert(&mut self, id: AtlasId, name: &str, frame: &Handle<SpriteFrame>) {
        let Some(atlas) = self.atlases.get_mut(&id).filter(|atlas| !atlas.frames.contains_key(name)) else { return };
        atlas.frames.insert(name.to_owned(), frame.grab());
        self.by_name.insert(name, id);
        self.by_frame.0.insert((frame.address().addr(), (id, name.to_owned())));
        self.by_texture.0.insert((texture_address(frame), (id, name.to_owned())));
    }

    /// Notes that an atlas has all the frames of its file, and replaces its definitions.
    pub(super) fn complete(&mut self, id: AtlasId, definitions: Definitions) {
        self.define(id, definitions);
        if let Some(atlas) = self.atlases.get_mut(&id) {
            atlas.is_complete = true;
        }
    }

    fn define(&mut self, id: AtlasId, definitions: Definitions) {
        let Some(atlas) = self.atlases.get_mut(&id) else { return };
        let old = std::mem::replace(&mut atlas.definitions, definitions);
        self.by_alias.replace(id, old.aliases.keys(), atlas.definitions.aliases.keys());
        self.by_sequence.replace(id, old.sequences.keys(), atlas.definitions.sequences.keys());
    }

    /// Removes frames, and each atlas that this leaves empty. Returns how many frames were removed.
    pub(super) fn remove(&mut self, keys: Vec<FrameKey>) -> usize {
        let count = self.len();
        for (id, name) in keys {
            let Some(atlas) = self.atlases.get_mut(&id) else { continue };
            let Some(frame) = atlas.frames.remove(&name) else { continue };
            atlas.is_complete = false;
            if atlas.frames.is_empty() {
                self.remove_atlas(id);
            }
            self.unindex((id, name), &frame);
        }
        count - self.len()
    }

    /// Returns how many frames were removed.
    pub(super) fn remove_file(&mut self, file: &AtlasFile) -> usize {
        self.by_file.get(file).copied().map_or(0, |id| self.remove_atlas(id))
    }

    /// The id that the next new atlas will get.
    pub(super) fn next_id(&self) -> AtlasId {
        self.next_id
    }

    /// Removes the atlases whose id is `first` or higher.
    pub(super) fn remove_atlases_from(&mut self, first: AtlasId) {
        while let Some((&id, _)) = self.atlases.range(first..).next_back() {
            self.remove_atlas(id);
        }
    }

    fn remove_atlas(&mut self, id: AtlasId) -> usize {
        self.define(id, Definitions::default());
        let Some(CachedAtlas { file, frames, .. }) = self.atlases.remove(&id) else { return 0 };
        self.by_file.remove(&file);
        let count = frames.len();
        for (name, frame) in frames {
            self.unindex((id, name), &frame);
        }
        count
    }

    fn unindex(&mut self, key: FrameKey, frame: &Handle<SpriteFrame>) {
        let (id, name) = &key;
        self.by_name.remove(name, *id);
        if !self.by_texture.0.remove(&(texture_address(frame), key.clone())) {
            self.by_texture.0.remove(&(PENDING_TEXTURE, key.clone()));
        }
        self.by_frame.0.remove(&(frame.address().addr(), key));
    }
}

fn texture_address(frame: &SpriteFrame) -> usize {
    frame.texture().map_or(PENDING_TEXTURE, |texture| texture.address().addr())
}

/// The atlases that have each name, oldest first.
#[derive(Debug, Default)]
struct NameIndex(HashMap<String, SmallVec<[AtlasId; 2]>>);

impl NameIndex {
    fn get(&self, name: &str) -> &[AtlasId] {
        self.0.get(name).map_or(&[], SmallVec::as_slice)
    }

    fn insert(&mut self, name: &str, id: AtlasId) {
        let ids = self.0.entry(name.to_owned()).or_default();
        ids.insert(ids.partition_point(|&other| other < id), id);
    }

    fn remove(&mut self, name: &str, id: AtlasId) {
        let Some(ids) = self.0.get_mut(name) else { return };
        if let Ok(position) = ids.binary_search(&id) {
            ids.remove(position);
        }
        if ids.is_empty() {
            self.0.remove(name);
        }
    }

    fn replace<'a>(
        &mut self,
        id: AtlasId,
        old: impl Iterator<Item = &'a String>,
        new: impl Iterator<Item = &'a String>,
    ) {
        for name in old {
            self.remove(name, id);
        }
        for name in new {
            self.insert(name, id);
        }
    }
}

/// Pairs of an object's address and a frame that belongs to it.
#[derive(Debug, Default)]
struct AddressIndex(BTreeSet<(usize, FrameKey)>);

impl AddressIndex {
    fn get(&self, address: usize) -> impl Iterator<Item = &FrameKey> {
        self.0.range((address, FrameKey::default())..(address + 1, FrameKey::default())).map(|(_, key)| key)
    }
}
