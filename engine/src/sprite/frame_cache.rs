//! The sprite frame cache: the frames of all loaded atlases, by name.
//!
//! Frames are kept by atlas, so that two atlases may use the same name. A lookup by name alone finds the oldest.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::atlas::Repeat;
use super::content_scale::ContentScale;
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
    /// In the order in which they were added.
    atlases: RefCell<Vec<CachedAtlas>>,
}

/// The frames of one atlas file, or the frames that were added with `add_frame`.
#[derive(Debug, Default)]
struct CachedAtlas {
    /// The file's identity. `None` for the frames that were added with `add_frame`.
    file: Option<PathBuf>,
    frames: HashMap<String, Handle<SpriteFrame>>,
    aliases: BTreeMap<String, String>,
    sequences: BTreeMap<String, Vec<String>>,
    repeats: BTreeMap<String, Repeat>,
    /// Whether the file was loaded and none of its frames has been removed since.
    is_complete: bool,
}

impl SceneManager {
    /// The frame cache, which all scenes of the device share.
    #[doc(alias = "SpriteFrameCache::getInstance")]
    pub fn sprite_frames(&self) -> Handle<SpriteFrameCache> {
        let make = || SpriteFrameCache {
            driver: self.video_driver(),
            files: self.file_system(),
            content_scale: self.services.extension(),
            atlases: RefCell::default(),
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
        self.remove_where(|_, frame_name, _| frame_name == name);
        self.edit_atlas(None, |atlas| {
            atlas.frames.insert(name.to_owned(), frame.grab());
        });
    }

    /// The frame that has this name or, failing that, this alias.
    ///
    /// # Errors
    /// No frame has this name or alias.
    #[doc(alias = "getSpriteFrameByName")]
    pub fn frame(&self, name: &str) -> Result<Handle<SpriteFrame>> {
        find_frame(self.atlases.borrow().iter(), name)
    }

    /// As [`frame`](Self::frame), among the frames of one file.
    ///
    /// # Errors
    /// No frame has this name or alias.
    pub fn frame_in(&self, file: impl AsRef<Path>, name: &str) -> Result<Handle<SpriteFrame>> {
        let identity = Some(self.identity_of(file.as_ref()));
        find_frame(self.atlases.borrow().iter().filter(|atlas| atlas.file == identity), name)
            .map_err(|error| error.in_file(file))
    }

    /// The animation that a JSON atlas defines under `name`, as an Aseprite tag or in `animations`.
    ///
    /// # Errors
    /// No sequence has this name, or one of its frames has been removed.
    pub fn sequence(&self, name: &str) -> Result<Animation> {
        self.find_sequence(|_| true, name)
    }

    /// As [`sequence`](Self::sequence), among the sequences of one file.
    ///
    /// # Errors
    /// As for [`sequence`](Self::sequence).
    pub fn sequence_in(&self, file: impl AsRef<Path>, name: &str) -> Result<Animation> {
        let identity = Some(self.identity_of(file.as_ref()));
        self.find_sequence(|atlas| atlas.file == identity, name).map_err(|error| error.in_file(file))
    }

    fn find_sequence(&self, is_wanted: impl Fn(&&CachedAtlas) -> bool, name: &str) -> Result<Animation> {
        let atlases = self.atlases.borrow();
        if atlases.iter().filter(&is_wanted).filter(|atlas| atlas.sequences.contains_key(name)).count() > 1 {
            log::warn!("several atlases have a sequence named {name:?}, and the oldest is taken; use `sequence_in`");
        }
        let found = atlases.iter().filter(is_wanted).find_map(|atlas| Some((atlas, atlas.sequences.get(name)?)));
        let (atlas, names) =
            found.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no sequence is named {name:?}")))?;
        let frames = names.iter().map(|name| {
            let frame = find_frame([atlas].into_iter().chain(atlases.iter()), name)?;
            Ok(AnimationFrame::new(&frame, frame.shape().duration_ms.unwrap_or(DEFAULT_FRAME_MS)))
        });
        let mut animation = Animation { frames: frames.collect::<Result<_>>()?, ..Animation::new([], 1) };
        match atlas.repeats.get(name) {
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
        self.atlases.borrow().iter().any(|atlas| atlas.file == identity && atlas.is_complete)
    }

    /// The number of cached frames.
    pub fn len(&self) -> usize {
        self.atlases.borrow().iter().map(|atlas| atlas.frames.len()).sum()
    }

    /// Whether no frame is cached.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Removes the frame that [`frame`](Self::frame) finds for `name`. Returns whether there was one.
    #[doc(alias = "removeSpriteFrameByName")]
    pub fn remove_frame(&self, name: &str) -> bool {
        self.frame(name).is_ok_and(|target| self.remove_where(|_, _, frame| *frame == target) > 0)
    }

    /// Removes the frames of one atlas file. Returns how many were removed.
    #[doc(alias = "removeSpriteFramesFromFile")]
    pub fn remove_file(&self, path: impl AsRef<Path>) -> usize {
        let identity = self.identity_of(path.as_ref());
        self.remove_where(|file, _, _| file == Some(&identity))
    }

    /// Removes the frames that lie on `texture`. Returns how many were removed.
    #[doc(alias = "removeSpriteFramesFromTexture")]
    pub fn remove_texture(&self, texture: &Handle<Texture>) -> usize {
        self.remove_where(|_, _, frame| frame.texture() == Some(texture))
    }

    /// Removes the frames whose only owner is the cache. Returns how many were removed.
    #[doc(alias = "removeUnusedSpriteFrames")]
    pub fn remove_unused(&self) -> usize {
        self.remove_where(|_, _, frame| frame.reference_count() == 1)
    }

    /// Removes every frame. The textures stay in the driver's cache.
    #[doc(alias = "removeSpriteFrames")]
    pub fn clear(&self) {
        self.atlases.take();
    }

    /// Runs `load`. If it fails, the atlases and textures that it added are removed from the caches again.
    pub(super) fn roll_back_on_error<T>(&self, load: impl FnOnce() -> Result<T>) -> Result<T> {
        let atlas_count = self.atlases.borrow().len();
        let textures = self.driver.texture_cache().checkpoint();
        load().inspect_err(|_| {
            self.atlases.borrow_mut().truncate(atlas_count);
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
        let is_taken = |name: &&str| {
            self.atlases.borrow().iter().any(|atlas| atlas.file != identity && atlas.frames.contains_key(*name))
        };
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
        self.edit_atlas(identity, |cached| {
            for frame in frames {
                cached.frames.entry(frame.name().to_owned()).or_insert(frame);
            }
            cached.aliases = atlas.aliases;
            cached.sequences = atlas.sequences;
            cached.repeats = atlas.repeats;
            cached.is_complete = true;
        });
        Ok(atlas.related_files.iter().rev().map(|name| file.path().with_file_name(name)).collect())
    }

    /// Calls `edit` with the cached atlas of `file`, which is created if there is none.
    fn edit_atlas(&self, file: Option<PathBuf>, edit: impl FnOnce(&mut CachedAtlas)) {
        let mut atlases = self.atlases.borrow_mut();
        let index = atlases.iter().position(|atlas| atlas.file == file).unwrap_or(atlases.len());
        if index == atlases.len() {
            atlases.push(CachedAtlas { file, ..CachedAtlas::default() });
        }
        edit(&mut atlases[index]);
    }

    fn identity_of(&self, path: &Path) -> PathBuf {
        self.files.locate(path).map_or_else(|_| path.to_owned(), |location| location.identity())
    }

    /// Removes the frames for which `should_remove(file, name, frame)` is true. Returns how many were removed.
    fn remove_where(&self, should_remove: impl Fn(Option<&PathBuf>, &str, &Handle<SpriteFrame>) -> bool) -> usize {
        let before = self.len();
        self.atlases.borrow_mut().retain_mut(|CachedAtlas { file, frames, is_complete, .. }| {
            let removed = frames.extract_if(|name, frame| should_remove(file.as_ref(), name, frame)).count();
            if removed > 0 {
                *is_complete = false;
            }
            !frames.is_empty()
        });
        before - self.len()
    }
}

/// Searches `atlases` for the frame `name`. A real name in any atlas wins over an alias.
fn find_frame<'a>(
    mut atlases: impl Iterator<Item = &'a CachedAtlas> + Clone,
    name: &str,
) -> Result<Handle<SpriteFrame>> {
    let by_name = atlases.clone().find_map(|atlas| atlas.frames.get(name));
    let frame = by_name.or_else(|| atlases.find_map(|atlas| atlas.frames.get(atlas.aliases.get(name)?)));
    frame.cloned().ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no sprite frame is named {name:?}")))
}
