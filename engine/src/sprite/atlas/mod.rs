//! Atlas files, as plain data.

mod json;
mod plist;

use std::collections::BTreeMap;
use std::path::Path;

use super::FrameShape;
use crate::base::Result;
use crate::io::{File, FileSystem, Limits, Plist};

/// The dialect of an atlas file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AtlasFormat {
    /// cocos2d's property list, in its format 0 to 3.
    Plist(u8),
    /// TexturePacker's or Aseprite's JSON, with the frames in an object.
    JsonHash,
    /// The same, with the frames in an array.
    JsonArray,
}

/// What an atlas file says. To draw from one, see [`SpriteFrameCache::add_file`](super::SpriteFrameCache::add_file).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Atlas {
    /// Its dialect.
    pub format: AtlasFormat,
    /// The texture as the file names it, or else the file's own name with `.png`.
    pub texture: String,
    /// The names and the frames, in the file's order.
    pub frames: Vec<(String, FrameShape)>,
    /// The frame's name for each of its other names.
    pub aliases: BTreeMap<String, String>,
    /// The frames' names for each tag or animation.
    pub sequences: BTreeMap<String, Vec<String>>,
}

impl Atlas {
    /// Reads a plist or JSON atlas, but not its texture.
    ///
    /// # Errors
    /// The file is missing, malformed, or of an unknown format.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files.read(path)?, &files.limits())
    }

    pub(crate) fn parse(file: &File, limits: &Limits) -> Result<Self> {
        let is_json = crate::io::extension_of(file.path()) == "json";
        let parsed = if is_json {
            json::parse(&file.text(), limits)
        } else {
            Plist::parse(file, limits).and_then(|root| plist::parse(&root))
        };
        let mut atlas = parsed.map_err(|error| error.in_file(file.path()))?;
        if atlas.texture.is_empty() {
            atlas.texture = file.path().with_extension("png").file_name().unwrap_or_default().to_string_lossy().into();
        }
        Ok(atlas)
    }

    fn new(format: AtlasFormat, texture: &str) -> Self {
        Self {
            format,
            texture: texture.to_owned(),
            frames: Vec::new(),
            aliases: BTreeMap::new(),
            sequences: BTreeMap::new(),
        }
    }
}

/// What a `.plist` file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum PlistKind {
    Atlas,
    Animations,
    Particles,
}

impl PlistKind {
    /// Tells by the file's keys.
    ///
    /// # Errors
    /// The file is missing or malformed, or is of none of these kinds.
    pub fn of(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        let file = files.read(path)?;
        let kind = Plist::parse(&file, &files.limits()).and_then(|root| {
            let kinds = [("frames", Self::Atlas), ("animations", Self::Animations), ("maxParticles", Self::Particles)];
            let kind = kinds.into_iter().find(|kind| root.get(kind.0).present().is_some()).map(|kind| kind.1);
            kind.ok_or_else(|| root.error("this has no `frames`, `animations` or `maxParticles`"))
        });
        kind.map_err(|error| error.in_file(file.path()))
    }
}
