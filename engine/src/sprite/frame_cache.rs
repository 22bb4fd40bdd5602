//! Sprite frames by name.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::{Animation, AnimationFrame, Atlas, SpriteFrame};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::FileSystem;
use crate::scene::SceneManager;
use crate::video::{Alpha, Texture, VideoDriver};

/// How long a frame of a sequence is shown if its file does not say.
const DEFAULT_FRAME_MS: f32 = 100.0;

/// A device's sprite frames. The cache is one owner of each, and each frame is one owner of its texture.
///
/// A frame that is removed lives on while a sprite shows it.
#[derive(Debug)]
pub struct SpriteFrameCache {
    pub(super) driver: Handle<VideoDriver>,
    pub(super) files: Handle<FileSystem>,
    /// Oldest first.
    sheets: RefCell<Vec<Sheet>>,
}

/// The frames of one file, or those that were added by hand.
#[derive(Debug, Default)]
struct Sheet {
    file: Option<PathBuf>,
    frames: HashMap<String, Handle<SpriteFrame>>,
    aliases: BTreeMap<String, String>,
    sequences: BTreeMap<String, Vec<String>>,
    is_whole: bool,
}

impl SceneManager {
    /// The frame cache, which all scenes of the device share.
    #[doc(alias = "SpriteFrameCache::getInstance")]
    pub fn sprite_frames(&self) -> Handle<SpriteFrameCache> {
        let make =
            || SpriteFrameCache { driver: self.video_driver(), files: self.file_system(), sheets: RefCell::default() };
        self.services.extension::<OnceCell<Handle<SpriteFrameCache>>>().get_or_init(|| Handle::new(make())).grab()
    }
}

impl SpriteFrameCache {
    /// Adds the frames of a plist or JSON atlas, with the texture that it names. A file that is there already is not
    /// read again, unless some of its frames have been removed.
    ///
    /// If another file has a frame of the same name, that is a warning. The name stays the older frame's, and
    /// [`frame_in`](Self::frame_in) reaches both.
    ///
    /// # Errors
    /// The atlas or its texture is missing, malformed or past a limit. The caches are then as they were.
    #[doc(alias = "addSpriteFramesWithFile")]
    pub fn add_file(&self, path: impl AsRef<Path>) -> Result<()> {
        self.add(path.as_ref(), None)
    }

    /// As [`add_file`](Self::add_file), with this texture instead of the one that the file names.
    ///
    /// # Errors
    /// The atlas is missing or malformed.
    pub fn add_file_with_texture(&self, path: impl AsRef<Path>, texture: &Handle<Texture>) -> Result<()> {
        self.add(path.as_ref(), Some(texture))
    }

    /// Grabs `frame` under `name`, in place of any other frame of that name.
    #[doc(alias = "addSpriteFrame")]
    pub fn add_frame(&self, name: &str, frame: &Handle<SpriteFrame>) {
        self.remove_where(|_, own_name, _| own_name == name);
        self.with_sheet(None, |sheet| _ = sheet.frames.insert(name.to_owned(), frame.grab()));
    }

    /// The frame that has this name or, failing that, this alias.
    ///
    /// # Errors
    /// There is none.
    #[doc(alias = "getSpriteFrameByName")]
    pub fn frame(&self, name: &str) -> Result<Handle<SpriteFrame>> {
        find(self.sheets.borrow().iter(), name)
    }

    /// As [`frame`](Self::frame), among the frames of one file.
    ///
    /// # Errors
    /// There is none.
    pub fn frame_in(&self, file: impl AsRef<Path>, name: &str) -> Result<Handle<SpriteFrame>> {
        let identity = Some(self.identity_of(file.as_ref()));
        find(self.sheets.borrow().iter().filter(|sheet| sheet.file == identity), name)
            .map_err(|error| error.in_file(file))
    }

    /// The animation that a JSON atlas has under this name, as a tag or in `animations`.
    ///
    /// # Errors
    /// There is none, or one of its frames has been removed.
    pub fn sequence(&self, name: &str) -> Result<Animation> {
        self.find_sequence(|_| true, name)
    }

    /// As [`sequence`](Self::sequence), for when several files have one of that name.
    ///
    /// # Errors
    /// As there.
    pub fn sequence_in(&self, file: impl AsRef<Path>, name: &str) -> Result<Animation> {
        let identity = Some(self.identity_of(file.as_ref()));
        self.find_sequence(|sheet| sheet.file == identity, name).map_err(|error| error.in_file(file))
    }

    fn find_sequence(&self, is_wanted: impl Fn(&&Sheet) -> bool, name: &str) -> Result<Animation> {
        let sheets = self.sheets.borrow();
        if sheets.iter().filter(&is_wanted).filter(|sheet| sheet.sequences.contains_key(name)).count() > 1 {
            log::warn!("several atlases have a sequence named {name:?}, and the oldest is taken; use `sequence_in`");
        }
        let found = sheets.iter().filter(is_wanted).find_map(|sheet| Some((sheet, sheet.sequences.get(name)?)));
        let (sheet, names) =
            found.ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no sequence is named {name:?}")))?;
        let frames = names.iter().map(|name| {
            let frame = find([sheet].into_iter().chain(sheets.iter()), name)?;
            Ok(AnimationFrame::new(&frame, frame.shape().duration_ms.unwrap_or(DEFAULT_FRAME_MS)))
        });
        Ok(Animation { frames: frames.collect::<Result<_>>()?, ..Animation::new([], 1) })
    }

    /// Whether all the frames of this file are here.
    #[doc(alias = "isSpriteFramesWithFileLoaded")]
    pub fn has_file(&self, path: impl AsRef<Path>) -> bool {
        let identity = Some(self.identity_of(path.as_ref()));
        self.sheets.borrow().iter().any(|sheet| sheet.file == identity && sheet.is_whole)
    }

    /// How many frames it holds.
    pub fn len(&self) -> usize {
        self.sheets.borrow().iter().map(|sheet| sheet.frames.len()).sum()
    }

    /// Whether it holds none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Lets go of the frame that [`frame`](Self::frame) gives for this name, and says whether there was one.
    #[doc(alias = "removeSpriteFrameByName")]
    pub fn remove_frame(&self, name: &str) -> bool {
        self.frame(name).is_ok_and(|doomed| self.remove_where(|_, _, frame| *frame == doomed) > 0)
    }

    /// Lets go of the frames of one file, and says how many there were.
    #[doc(alias = "removeSpriteFramesFromFile")]
    pub fn remove_file(&self, path: impl AsRef<Path>) -> usize {
        let identity = self.identity_of(path.as_ref());
        self.remove_where(|file, _, _| file == Some(&identity))
    }

    /// Lets go of the frames on one texture, and says how many there were.
    #[doc(alias = "removeSpriteFramesFromTexture")]
    pub fn remove_texture(&self, texture: &Handle<Texture>) -> usize {
        self.remove_where(|_, _, frame| frame.texture() == Some(texture))
    }

    /// Lets go of the frames that have no other owner, and says how many there were.
    #[doc(alias = "removeUnusedSpriteFrames")]
    pub fn remove_unused(&self) -> usize {
        self.remove_where(|_, _, frame| frame.reference_count() == 1)
    }

    /// Lets go of every frame. The textures stay in the driver's cache.
    #[doc(alias = "removeSpriteFrames")]
    pub fn clear(&self) {
        self.sheets.take();
    }

    /// Runs `load`, and if that fails forgets the files and textures that it added.
    pub(super) fn all_or_nothing<T>(&self, load: impl FnOnce() -> Result<T>) -> Result<T> {
        let (sheets, textures) = (self.sheets.borrow().len(), self.driver.texture_cache().checkpoint());
        load().inspect_err(|_| {
            self.sheets.borrow_mut().truncate(sheets);
            self.driver.texture_cache().roll_back(textures);
        })
    }

    fn add(&self, path: &Path, texture: Option<&Handle<Texture>>) -> Result<()> {
        if self.has_file(path) {
            return Ok(());
        }
        let file = self.files.read(path)?;
        let Atlas { texture: texture_name, frames, aliases, sequences, .. } =
            Atlas::parse(&file, &self.files.limits())?;
        let texture = texture
            .cloned()
            .map_or_else(|| texture_beside(&self.driver, &self.files, file.path(), &texture_name), Ok)?;
        let identity = Some(self.identity_of(path));
        let is_taken = |name: &&String| {
            self.sheets.borrow().iter().any(|sheet| sheet.file != identity && sheet.frames.contains_key(*name))
        };
        if let taken @ [first, ..] = &*frames.iter().map(|frame| &frame.0).filter(is_taken).collect::<Vec<_>>() {
            log::warn!(
                "{}: {} frame names are another atlas's already, the first being {first:?}; use `frame_in`",
                path.display(),
                taken.len()
            );
        }
        self.with_sheet(identity, |sheet| {
            for (name, shape) in frames {
                sheet.frames.entry(name).or_insert_with_key(|name| SpriteFrame::named(name, &texture, shape));
            }
            (sheet.aliases, sheet.sequences, sheet.is_whole) = (aliases, sequences, true);
        });
        Ok(())
    }

    fn with_sheet(&self, file: Option<PathBuf>, edit: impl FnOnce(&mut Sheet)) {
        let mut sheets = self.sheets.borrow_mut();
        let index = sheets.iter().position(|sheet| sheet.file == file).unwrap_or(sheets.len());
        if index == sheets.len() {
            sheets.push(Sheet { file, ..Sheet::default() });
        }
        edit(&mut sheets[index]);
    }

    fn identity_of(&self, path: &Path) -> PathBuf {
        self.files.locate(path).map_or_else(|_| path.to_owned(), |location| location.identity())
    }

    fn remove_where(&self, is_doomed: impl Fn(Option<&PathBuf>, &str, &Handle<SpriteFrame>) -> bool) -> usize {
        let before = self.len();
        self.sheets.borrow_mut().retain_mut(|Sheet { file, frames, is_whole, .. }| {
            *is_whole &= frames.extract_if(|name, frame| is_doomed(file.as_ref(), name, frame)).count() == 0;
            !frames.is_empty()
        });
        before - self.len()
    }
}

fn find<'a>(mut sheets: impl Iterator<Item = &'a Sheet> + Clone, name: &str) -> Result<Handle<SpriteFrame>> {
    let by_name = sheets.clone().find_map(|sheet| sheet.frames.get(name));
    let frame = by_name.or_else(|| sheets.find_map(|sheet| sheet.frames.get(sheet.aliases.get(name)?)));
    frame.cloned().ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no sprite frame is named {name:?}")))
}

/// The texture of a 2D file. Without it that file is of no use, so unlike a model's it is an error if it is missing.
pub(super) fn texture_beside(
    driver: &VideoDriver,
    files: &FileSystem,
    referrer: &Path,
    name: &str,
) -> Result<Handle<Texture>> {
    let missing =
        |_| Error::new(ErrorKind::NotFound, format!("its texture {name:?} cannot be found")).in_file(referrer);
    driver.texture_at(&files.locate_beside(referrer, name.as_ref()).map_err(missing)?, Alpha::Premultiply)
}
