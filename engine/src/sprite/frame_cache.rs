//! The sprite frame cache: the frames of all loaded atlases, by name.
//!
//! Frames are kept by atlas, so that two atlases may use the same name. A lookup by name alone finds the oldest.

use std::cell::{OnceCell, RefCell};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::atlas::Repeat;
use super::content_scale::ContentScale;
use super::frame_table::{CachedAtlas, Definitions, FrameKey, FrameTable};
use super::{Animation, AnimationFrame, Atlas, SpriteFrame};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::FileSystem;
use crate::scene::SceneManager;
use crate::video::{Texture, VideoDriver};

/// How long a frame of a sequence is shown if its atlas gives no duration.
const DEFAULT_FRAME_MS: f32 = 100.0;

/// The sprite frames of a device. The cache is one owner of each frame, and each frame is one owner of its texture.
///
/// A frame that is removed from the cache stays alive while a sprite shows it.
#[derive(Debug)]
pub struct SpriteFrameCache {
    pub(super) driver: Handle<VideoDriver>,
    pub(super) files: Handle<FileSystem>,
    content_scale: Rc<ContentScale>,
    table: RefCell<FrameTable>,
}

impl SceneManager {
    /// The frame cache, which all scenes of the device share.
    #[doc(alias = "SpriteFrameCache::getInstance")]
    pub fn sprite_frames(&self) -> Handle<SpriteFrameCache> {
        let make = || SpriteFrameCache {
            driver: self.video_driver(),
            files: self.file_system(),
            content_scale: self.services.extension(),
            table: RefCell::default(),
        };
        self.services.extension::<OnceCell<Handle<SpriteFrameCache>>>().get_or_init(|| Handle::new(make())).grab()
    }
}

impl SpriteFrameCache {
    /// Adds the frames of a plist or JSON atlas and of its [related files](Atlas::related_files), and loads their
    /// textures. A cached file is not read again, unless some of its frames have been removed.
    ///
    /// A frame name that another atlas already has gives a warning. The name then finds the older frame, and
    /// [`frame_in`](Self::frame_in) finds either.
    ///
    /// # Errors
    /// The atlas or its texture is missing, malformed or past a limit. The caches are then unchanged.
    #[doc(alias = "addSpriteFramesWithFile")]
    pub fn add_file(&self, path: impl AsRef<Path>) -> Result<()> {
        self.add_with_related_files(path.as_ref(), None)
    }

    /// As [`add_file`](Self::add_file), with `texture` in place of the texture of the first page.
    ///
    /// # Errors
    /// The atlas is missing or malformed.
    pub fn add_file_with_texture(&self, path: impl AsRef<Path>, texture: &Handle<Texture>) -> Result<()> {
        self.add_with_related_files(path.as_ref(), Some(texture))
    }

    /// Caches `frame` under `name`, in place of any other frame of that name. The cache becomes an owner of the frame.
    #[doc(alias = "addSpriteFrame")]
    pub fn add_frame(&self, name: &str, frame: &Handle<SpriteFrame>) {
        self.remove(|table| table.keys_named(name));
        let mut table = self.table.borrow_mut();
        let id = table.atlas_id(None);
        table.insert(id, name, frame);
    }

    /// The frame that has this name or, failing that, this alias.
    ///
    /// # Errors
    /// No frame has this name or alias.
    #[doc(alias = "getSpriteFrameByName")]
    pub fn frame(&self, name: &str) -> Result<Handle<SpriteFrame>> {
        self.table.borrow().find(None, name).cloned().ok_or_else(|| no_such_frame(name))
    }

    /// As [`frame`](Self::frame), among the frames of one file.
    ///
    /// # Errors
    /// No frame has this name or alias.
    pub fn frame_in(&self, file: impl AsRef<Path>, name: &str) -> Result<Handle<SpriteFrame>> {
        let identity = Some(self.identity_of(file.as_ref()));
        let frame = self.table.borrow().atlas_of(&identity).and_then(|atlas| atlas.find(name)).cloned();
        frame.ok_or_else(|| no_such_frame(name).in_file(file))
    }

    /// The animation that a JSON atlas defines under `name`, as an Aseprite tag or in `animations`.
    ///
    /// # Errors
    /// No sequence has this name, or one of its frames has been removed.
    pub fn sequence(&self, name: &str) -> Result<Animation> {
        let table = self.table.borrow();
        if table.atlases_with_sequence(name).nth(1).is_some() {
            log::warn!("several atlases have a sequence named {name:?}, and the oldest is taken; use `sequence_in`");
        }
        Self::build_sequence(&table, table.atlases_with_sequence(name).next(), name)
    }

    /// As [`sequence`](Self::sequence), among the sequences of one file.
    ///
    /// # Errors
    /// As for [`sequence`](Self::sequence).
    pub fn sequence_in(&self, file: impl AsRef<Path>, name: &str) -> Result<Animation> {
        let identity = Some(self.identity_of(file.as_ref()));
        let table = self.table.borrow();
        Self::build_sequence(&table, table.atlas_of(&identity), name).map_err(|error| error.in_file(file))
    }

    fn build_sequence(table: &FrameTable, atlas: Option<&CachedAtlas>, name: &str) -> Result<Animation> {
        let found = atlas.and_then(|atlas| Some((atlas, atlas.definitions.sequences.get(name)?)));
        let (atlas, names) =
            found.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no sequence is named {name:?}")))?;
        let frames = names.iter().map(|name| {
            let frame = table.find(Some(atlas), name).ok_or_else(|| no_such_frame(name))?;
            Ok(AnimationFrame::new(frame, frame.shape().duration_ms.unwrap_or(DEFAULT_FRAME_MS)))
        });
        let mut animation = Animation { frames: frames.collect::<Result<_>>()?, ..Animation::new([], 1) };
        match atlas.definitions.repeats.get(name) {
            Some(&Repeat::Loops(loops)) => animation.loops = loops,
            Some(&Repeat::Steps(steps)) => {
                animation.frames = animation.frames.iter().cycle().take(steps).cloned().collect()
            }
            None => {}
        }
        Ok(animation)
    }

    /// Whether all frames of this atlas file are cached.
    #[doc(alias = "isSpriteFramesWithFileLoaded")]
    pub fn has_file(&self, path: impl AsRef<Path>) -> bool {
        let identity = Some(self.identity_of(path.as_ref()));
        self.table.borrow().atlas_of(&identity).is_some_and(|atlas| atlas.is_complete)
    }

    /// The number of cached frames.
    pub fn len(&self) -> usize {
        self.table.borrow().len()
    }

    /// Whether no frame is cached.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes the frame that [`frame`](Self::frame) finds for `name`. Returns whether there was one.
    #[doc(alias = "removeSpriteFrameByName")]
    pub fn remove_frame(&self, name: &str) -> bool {
        self.frame(name).is_ok_and(|target| self.remove(|table| table.keys_of_frame(&target)) > 0)
    }

    /// Removes the frames of one atlas file. Returns how many were removed.
    #[doc(alias = "removeSpriteFramesFromFile")]
    pub fn remove_file(&self, path: impl AsRef<Path>) -> usize {
        let identity = self.identity_of(path.as_ref());
        self.table.borrow_mut().remove_file(&Some(identity))
    }

    /// Removes the frames that lie on `texture`. Returns how many were removed.
    #[doc(alias = "removeSpriteFramesFromTexture")]
    pub fn remove_texture(&self, texture: &Handle<Texture>) -> usize {
        self.remove(|table| table.keys_on_texture(texture))
    }

    /// Removes the frames whose only owner is the cache. Returns how many were removed.
    #[doc(alias = "removeUnusedSpriteFrames")]
    pub fn remove_unused(&self) -> usize {
        self.remove(FrameTable::unused_keys)
    }

    /// Removes every frame. The textures stay in the driver's cache.
    #[doc(alias = "removeSpriteFrames")]
    pub fn clear(&self) {
        self.table.take();
    }

    /// Runs `load`. If it fails, the atlases and textures that it added are removed from the caches again.
    pub(super) fn roll_back_on_error<T>(&self, load: impl FnOnce() -> Result<T>) -> Result<T> {
        let first_new_atlas = self.table.borrow().next_id();
        let textures = self.driver.texture_cache().checkpoint();
        load().inspect_err(|_| {
            self.table.borrow_mut().remove_atlases_from(first_new_atlas);
            self.driver.texture_cache().roll_back(textures);
        })
    }

    fn add_with_related_files(&self, path: &Path, texture: Option<&Handle<Texture>>) -> Result<()> {
        let mut related = self.roll_back_on_error(|| self.add_single_file(path, texture))?;
        let mut tried = HashSet::from([self.identity_of(path)]);
        while let Some(other) = related.pop() {
            if tried.insert(self.identity_of(&other)) {
                match self.roll_back_on_error(|| self.add_single_file(&other, None)) {
                    Ok(more) => related.extend(more),
                    Err(error) => log::warn!("{}: the frames of a related atlas are left out: {error}", path.display()),
                }
            }
        }
        Ok(())
    }

    /// Adds one atlas file. Returns the paths of its related files in reverse order, without adding them.
    fn add_single_file(&self, path: &Path, first_texture: Option<&Handle<Texture>>) -> Result<Vec<PathBuf>> {
        if self.has_file(path) {
            return Ok(Vec::new());
        }
        let file = self.files.read(path)?;
        let atlas = Atlas::parse(&file, &self.files.limits())?;
        let mut frames = Vec::new();
        for (index, page) in atlas.pages.iter().enumerate() {
            let texture = match first_texture {
                Some(given) if index == 0 => given.grab(),
                _ => page.load(&self.driver, &self.files, file.path())?,
            };
            let slices = if index == 0 { &atlas.slices[..] } else { &[] };
            let shapes = atlas.frames[page.frames.clone()].iter().chain(slices);
            frames.extend(shapes.map(|(name, shape)| SpriteFrame::named(name, &texture, shape.clone())));
        }
        let identity = Some(self.identity_of(path));
        let is_taken = |name: &&str| self.table.borrow().is_name_taken(name, &identity);
        let taken: Vec<&str> = frames.iter().map(|frame| frame.name()).filter(is_taken).collect();
        if let Some(first) = taken.first() {
            log::warn!(
                "{}: {} frame names are another atlas's already, the first being {first:?}; use `frame_in`",
                path.display(),
                taken.len()
            );
        }
        let content_scale = self.content_scale.pixels_per_point.get();
        if let Some(page) = atlas.pages.iter().find(|page| page.scale != 1.0 && page.scale != content_scale) {
            log::warn!(
                "{}: its art was scaled by {scale}; for its original size, call set_content_scale_factor({scale:?})",
                path.display(),
                scale = page.scale
            );
        }
        let mut table = self.table.borrow_mut();
        let id = table.atlas_id(identity);
        for frame in &frames {
            table.insert(id, frame.name(), frame);
        }
        table.complete(id, Definitions { aliases: atlas.aliases, sequences: atlas.sequences, repeats: atlas.repeats });
        Ok(atlas.related_files.iter().rev().map(|name| file.path().with_file_name(name)).collect())
    }

    fn identity_of(&self, path: &Path) -> PathBuf {
        self.files.locate(path).map_or_else(|_| path.to_owned(), |location| location.identity())
    }

    /// Removes the frames that `select` lists. Returns how many were removed.
    fn remove(&self, select: impl FnOnce(&FrameTable) -> Vec<FrameKey>) -> usize {
        let keys = select(&self.table.borrow());
        self.table.borrow_mut().remove(keys)
    }
}

fn no_such_frame(name: &str) -> Error {
    Error::new(ErrorKind::NotFound, format!("no sprite frame is named {name:?}"))
}
