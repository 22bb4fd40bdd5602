//! File type detection: which of the engine's readers takes a file.
//!
//! Each reader owns the test for its own format. This module only asks the readers in turn.

use std::path::Path;

use crate::base::{Error, ErrorKind, Result};
use crate::io::{Element, File, FileSystem, extension_of, parse_json};
use crate::scene::SceneManager;
use crate::video::is_texture_extension;

/// What a file holds, and so which call loads it. From [`SceneManager::file_kind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileKind {
    /// A model or a level, for [`SceneManager::mesh`].
    Model,
    /// An Irrlicht scene, for [`SceneManager::load_scene`].
    Scene,
    /// An image or a GPU texture container, for [`VideoDriver::texture`](crate::video::VideoDriver::texture).
    Texture,
    /// An audio file, for [`SceneManager::sound`].
    Sound,
    /// A zip archive, for [`FileSystem::add_archive`].
    Archive,
    /// Sprite frames, for the frame cache's `add_file`.
    Atlas,
    /// Frame animations, for the frame cache's `load_animations`.
    Animations,
    /// The settings of a 2D emitter, for `ParticleSettings::load`.
    Particles,
    /// A BMFont, for `SceneManager::font`.
    Font,
    /// A TrueType or OpenType font, for `SceneManager::font`.
    OutlineFont,
    /// A Tiled map, for `add_tile_map`.
    Map,
    /// A Spine export, for `SceneManager::skeleton_data`.
    Skeleton,
    /// An MTL file, which is loaded with the OBJ model that refers to it.
    MaterialLibrary,
    /// A Tiled tile set or template, which is loaded with its map.
    MapPart,
    /// A Spine atlas, which is loaded with its skeleton.
    SkeletonAtlas,
    /// A Cocos Creator scene, prefab, clip or meta file, which is loaded through its project.
    CreatorAsset,
}

impl SceneManager {
    /// Detects what a file holds, and so which of the engine's readers or your [mesh loaders](Self::add_mesh_loader)
    /// takes it.
    ///
    /// The extension decides. Where several formats share an extension, such as `.json`, the content decides. A damaged
    /// file still has its kind, so that loading it gives an error about that format.
    ///
    /// # Errors
    /// The file is missing, or is of a format that nothing reads with the cargo features that are on.
    pub fn file_kind(&self, path: impl AsRef<Path>) -> Result<FileKind> {
        let files = &self.services.files;
        let location = files.locate(path.as_ref())?;
        let kind = match &*extension_of(&location.path) {
            extension if self.reads_mesh_extension(extension) => FileKind::Model,
            extension if is_texture_extension(extension) => FileKind::Texture,
            "irr" => FileKind::Scene,
            "wav" | "mp3" | "ogg" | "flac" => FileKind::Sound,
            "zip" | "pk3" => FileKind::Archive,
            "mtl" => FileKind::MaterialLibrary,
            "tsx" | "tsj" | "tx" | "tj" if cfg!(feature = "2d") => FileKind::MapPart,
            "atlas" if cfg!(feature = "spine") => FileKind::SkeletonAtlas,
            "txt" | "bytes"
                if cfg!(feature = "spine") && extension_of(&location.path.with_extension("")) == "atlas" =>
            {
                FileKind::SkeletonAtlas
            }
            "fire" | "prefab" | "anim" | "meta" | "pac" if cfg!(feature = "creator") => FileKind::CreatorAsset,
            _ => {
                let file = location.read(&files.limits())?;
                return kind_by_content(&file, files).map_err(|error| error.in_file(file.path()));
            }
        };
        Ok(kind)
    }
}

/// Recognises one kind of file by its content.
struct Detector {
    kind: FileKind,
    matches: fn(&File) -> bool,
}

/// Detects the kind of a file whose extension does not decide it. The first detector that matches wins.
fn kind_by_content(file: &File, files: &FileSystem) -> Result<FileKind> {
    let detectors: &[Detector] = &[
        #[cfg(feature = "2d")]
        Detector { kind: FileKind::Map, matches: crate::sprite::is_tile_map },
        #[cfg(feature = "spine")]
        Detector { kind: FileKind::Skeleton, matches: crate::spine::is_skeleton },
        #[cfg(feature = "2d")]
        Detector { kind: FileKind::Atlas, matches: crate::sprite::Atlas::is_atlas },
        #[cfg(feature = "2d")]
        Detector { kind: FileKind::Font, matches: crate::text::is_bitmap_font },
        #[cfg(feature = "2d")]
        Detector { kind: FileKind::OutlineFont, matches: crate::text::is_outline_font },
    ];
    if let Some(detector) = detectors.iter().find(|detector| (detector.matches)(file)) {
        return Ok(detector.kind);
    }
    let cause = match &*extension_of(file.path()) {
        #[cfg(feature = "2d")]
        "plist" => {
            use crate::sprite::PlistKind;
            return Ok(match PlistKind::of(files, file.path())? {
                PlistKind::Atlas => FileKind::Atlas,
                PlistKind::Animations => FileKind::Animations,
                PlistKind::Particles => FileKind::Particles,
            });
        }
        "json" => {
            parse_json::<serde::de::IgnoredAny>(&file.unicode_text())?;
            "this JSON is not an atlas, a Spine skeleton or a Tiled map".to_owned()
        }
        "xml" => format!("XML whose root is <{:.40}> is not read", Element::read(file, &files.limits())?.name),
        "txt" | "bytes" | "bin" => "this extension names no format, and the content is of none that is read".to_owned(),
        "" => "this has no extension to tell its format by".to_owned(),
        extension => format!("files with the extension {extension:?} are not read"),
    };
    Err(Error::new(ErrorKind::Unsupported, cause))
}
