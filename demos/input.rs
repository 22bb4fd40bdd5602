//! What `view` and `inspect` need to know of a file before they open it.

use std::path::{Path, PathBuf};

use clap::Args;
pub use marshlight::formats::FileKind;
use marshlight::prelude::*;
use marshlight::{Error, ErrorKind};

use crate::script::SkeletonOptions;

/// The kind of a file that `view` or `inspect` was given, unless it cannot be opened by itself.
fn openable_kind(scene: &SceneManager, file: &Path) -> marshlight::Result<FileKind> {
    let advice = match scene.file_kind(file)? {
        FileKind::Archive => "give it to --archive, and name a file inside it",
        FileKind::MaterialLibrary => "give its model instead",
        FileKind::MapPart => "give its map instead",
        FileKind::SkeletonAtlas => "give its skeleton instead",
        FileKind::CreatorAsset => "give its project's folder, and --scene, --prefab or --clip",
        kind => return Ok(kind),
    };
    Err(Error::new(ErrorKind::Unsupported, format!("this is not opened by itself; {advice}")).in_file(file))
}

/// The error for a kind of file that the engine reads but this command does not show.
pub fn not_shown(file: &Path, kind: FileKind) -> Error {
    Error::new(ErrorKind::Unsupported, format!("this command does not show a file of the kind {kind:?}")).in_file(file)
}

/// The option of every command that reads files.
#[derive(Args)]
pub struct EncodingOption {
    /// The code page of text that does not declare its encoding, such as gbk or windows-1252
    #[arg(long, value_name = "LABEL")]
    encoding: Option<String>,
}

impl EncodingOption {
    pub fn set_up(&self, files: &FileSystem) -> marshlight::Result<()> {
        match &self.encoding {
            Some(label) => files.set_encoding(label),
            None => Ok(()),
        }
    }
}

/// The options that `view` and `inspect` share.
#[derive(Args)]
#[command(next_help_heading = "Parts of files")]
pub struct SpriteOptions {
    /// Show only this frame or alias of an atlas
    #[arg(long, value_name = "NAME")]
    pub frame: Option<String>,
    /// Play this animation of a model, a skeleton or a file of animations
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    /// A skeleton's atlas, or one to load before a file of animations; may be repeated
    #[arg(long, value_name = "FILE")]
    atlas: Vec<PathBuf>,
    /// A zip or pk3 to look for files in; may be repeated
    #[arg(long, value_name = "FILE")]
    archive: Vec<PathBuf>,
    #[command(flatten)]
    encoding: EncodingOption,
    /// The key of encrypted .ccz textures: 32 hexadecimal digits
    #[arg(long, value_name = "HEX", value_parser = |text: &str| u128::from_str_radix(text, 16))]
    key: Option<u128>,
    /// Text to lay out in a font
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// The alignment of the text's lines
    #[arg(long, value_enum, default_value_t)]
    align: Alignment,
    /// The width at which the text wraps
    #[arg(long, value_name = "N")]
    pub max_width: Option<f32>,
    #[command(flatten)]
    pub skeleton: SkeletonOptions,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Alignment {
    #[default]
    Left,
    Center,
    Right,
}

impl SpriteOptions {
    /// Sets the file system up, loads the atlases, and says what `file` is.
    pub fn prepare(&self, scene: &SceneManager, file: &Path) -> marshlight::Result<FileKind> {
        let kind = self.kind_of(scene, file)?;
        if kind != FileKind::Skeleton {
            for atlas in &self.atlas {
                scene.sprite_frames().add_file(atlas)?;
            }
        }
        Ok(kind)
    }

    /// Sets the file system up, and says what `file` is.
    pub fn kind_of(&self, scene: &SceneManager, file: &Path) -> marshlight::Result<FileKind> {
        self.set_up(&scene.file_system())?;
        openable_kind(scene, file)
    }

    /// A file system with these options, for a folder that is opened before there is a device.
    pub fn file_system(&self) -> marshlight::Result<FileSystem> {
        let files = FileSystem::new();
        self.set_up(&files)?;
        Ok(files)
    }

    fn set_up(&self, files: &FileSystem) -> marshlight::Result<()> {
        self.encoding.set_up(files)?;
        if let Some(key) = self.key {
            files.set_texture_key(key);
        }
        self.archive.iter().try_for_each(|archive| files.add_archive(archive))
    }

    pub fn skeleton_atlas(&self) -> Option<&Path> {
        self.atlas.last().map(PathBuf::as_path)
    }

    pub fn align(&self) -> Align {
        match self.align {
            Alignment::Left => Align::Left,
            Alignment::Center => Align::Center,
            Alignment::Right => Align::Right,
        }
    }
}

/// Parses `COUNT` finite numbers that are separated by commas.
pub fn parse_numbers<T: std::str::FromStr, const COUNT: usize>(text: &str) -> Result<[T; COUNT], String> {
    let number = |word: &str| {
        let word = word.trim();
        if word.parse().is_ok_and(f32::is_finite) { word.parse().ok() } else { None }
    };
    let numbers = text.split(',').map(number).collect::<Option<Vec<T>>>();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("give {COUNT} numbers, with commas between them"))
}

/// The extension in lower case.
pub fn format_of(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// A path's last component.
pub fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
