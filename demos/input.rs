//! What `view` and `inspect` need to know of a file before they open it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use marshlight::prelude::*;
use marshlight::sprite::PlistKind;

use crate::script::SkeletonOptions;

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    Model,
    Scene,
    Texture,
    Atlas,
    Animations,
    Particles,
    Font,
    OutlineFont,
    Map,
    Skeleton,
}

impl FileKind {
    pub fn of(file: &Path) -> marshlight::Result<Self> {
        Ok(match &*format_of(file) {
            "irr" => Self::Scene,
            "png" | "jpg" | "jpeg" | "bmp" | "tga" | "gif" | "tif" | "tiff" | "pvr" | "ccz" | "gz" | "pkm" => {
                Self::Texture
            }
            "atlas" => return Err(not_alone(file, "give its skeleton instead")),
            "fire" | "prefab" | "anim" => {
                return Err(not_alone(file, "give its project's folder, and --scene, --prefab or --clip"));
            }
            "skel" | "bytes" => Self::Skeleton,
            "json" if has_bones(&FileSystem::new().read(file)?.text()) => Self::Skeleton,
            "json" => Self::Atlas,
            "plist" => match PlistKind::of(&FileSystem::new(), file)? {
                PlistKind::Animations => Self::Animations,
                PlistKind::Particles => Self::Particles,
                _ => Self::Atlas,
            },
            "fnt" | "xml" => Self::Font,
            "ttf" | "otf" | "ttc" => Self::OutlineFont,
            "tmx" => Self::Map,
            _ => Self::Model,
        })
    }
}

fn not_alone(file: &Path, advice: &str) -> marshlight::Error {
    marshlight::Error::new(marshlight::ErrorKind::Unsupported, format!("this is not opened by itself; {advice}"))
        .in_file(file)
}

/// A damaged skeleton should fail as a skeleton.
fn has_bones(json: &str) -> bool {
    let keys = serde_json::from_str::<HashMap<String, serde::de::IgnoredAny>>(json);
    keys.map_or_else(|_| json.contains("\"bones\""), |keys| keys.contains_key("bones"))
}

/// What `view` and `inspect` both take.
#[derive(Args)]
#[command(next_help_heading = "Parts of files")]
pub struct SpriteOptions {
    /// Of an atlas, only this frame or alias
    #[arg(long, value_name = "NAME")]
    pub frame: Option<String>,
    /// Of a model, a skeleton or a file of animations, this one
    #[arg(long, value_name = "NAME")]
    pub animation: Option<String>,
    /// A skeleton's atlas, or one to load before a file of animations; may be repeated
    #[arg(long, value_name = "FILE")]
    atlas: Vec<PathBuf>,
    /// A zip or pk3 to look for files in; may be repeated
    #[arg(long, value_name = "FILE")]
    archive: Vec<PathBuf>,
    /// The key of encrypted .ccz textures: 32 hexadecimal digits
    #[arg(long, value_name = "HEX", value_parser = |text: &str| u128::from_str_radix(text, 16))]
    key: Option<u128>,
    /// Text to lay out in a font
    #[arg(long, allow_hyphen_values = true)]
    pub text: Option<String>,
    /// Where its lines lie
    #[arg(long, value_enum, default_value_t)]
    align: Alignment,
    /// The width at which its lines are broken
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
    pub fn prepare(&self, scene: &SceneManager, kind: FileKind) -> marshlight::Result<()> {
        self.archive.iter().try_for_each(|archive| scene.file_system().add_archive(archive))?;
        self.key.inspect(|&key| scene.file_system().set_texture_key(key));
        self.atlas
            .iter()
            .filter(|_| kind != FileKind::Skeleton)
            .try_for_each(|atlas| scene.sprite_frames().add_file(atlas))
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

/// Numbers between commas.
pub fn parse_numbers<T: std::str::FromStr, const COUNT: usize>(text: &str) -> Result<[T; COUNT], String> {
    let number = |word: &str| word.trim().parse().ok().filter(|_| word.trim().parse().is_ok_and(f32::is_finite));
    let numbers = text.split(',').map(number).collect::<Option<Vec<T>>>();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("give {COUNT} numbers, with commas between them"))
}

/// The extension in lower case.
pub fn format_of(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Without its folders.
pub fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
