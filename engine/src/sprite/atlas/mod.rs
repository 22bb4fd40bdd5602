//! Sprite atlases (sprite sheets): cocos2d's property lists, and the JSON of TexturePacker and Aseprite.
//!
//! The parsers give an [`Atlas`], which is plain data. Only `textures` loads textures, when the frame cache adds an
//! atlas.

mod aseprite;
mod data;
mod json;
mod json_values;
mod plist;
mod textures;

use std::path::Path;

pub(super) use data::Repeat;
pub use data::{Atlas, AtlasFormat, AtlasPage};
pub(super) use textures::locate_texture;

use crate::base::Result;
use crate::io::{File, FileSystem, Limits, Plist, extension_of};

impl Atlas {
    /// Reads a plist or JSON atlas, but not its textures.
    ///
    /// # Errors
    /// The file is missing, malformed, or of an unknown format.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&files.read(path)?, &files.limits())
    }

    /// Whether `file` is meant as an atlas. A damaged atlas counts, so that it fails with an atlas's error.
    pub(crate) fn is_atlas(file: &File) -> bool {
        match &*extension_of(file.path()) {
            "json" => json::is_atlas(&file.unicode_text()),
            "plist" => {
                Plist::parse(file, &Limits::default()).map_or(true, |root| root.get("frames").present().is_some())
            }
            _ => false,
        }
    }

    pub(crate) fn parse(file: &File, limits: &Limits) -> Result<Self> {
        let is_json = extension_of(file.path()) == "json";
        let parsed = if is_json {
            json::parse(&file.unicode_text(), file.path(), limits)
        } else {
            Plist::parse(file, limits).and_then(|root| plist::parse(&root))
        };
        let mut atlas = parsed.map_err(|error| error.in_file(file.path()))?;
        for page in atlas.pages.iter_mut().filter(|page| page.texture.is_empty()) {
            page.texture = file.path().with_extension("png").file_name().unwrap_or_default().to_string_lossy().into();
        }
        atlas.texture = atlas.pages.first().map(|page| page.texture.clone()).unwrap_or_default();
        Ok(atlas)
    }
}

/// The type of content in a `.plist` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum PlistKind {
    Atlas,
    Animations,
    Particles,
}

impl PlistKind {
    /// Detects the content from the keys at the file's root.
    ///
    /// # Errors
    /// The file is missing or malformed, or is of none of these kinds.
    pub fn of(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        let file = files.read(path)?;
        let kind = Plist::parse(&file, &files.limits()).and_then(|root| {
            let kinds = [("frames", Self::Atlas), ("animations", Self::Animations), ("maxParticles", Self::Particles)];
            let kind = kinds.into_iter().find(|(key, _)| root.get(key).present().is_some()).map(|(_, kind)| kind);
            kind.ok_or_else(|| root.error("this has no `frames`, `animations` or `maxParticles`"))
        });
        kind.map_err(|error| error.in_file(file.path()))
    }
}
