//! cocos2d's animations plist, formats 1 and 2.
//!
//! The parser gives plain data that refers to frames by name. The frame cache then loads the atlases and looks those up.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::animation::{Animation, AnimationFrame, NoteValue};
use super::{SpriteFrameCache, assert_send};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{Plist, PlistValue};

/// A shorter delay unit counts as 0. Otherwise a repeat would run a huge number of rounds in each frame.
const MIN_UNIT_MS: f64 = 0.1;

/// The animations of an animations plist, with their frames loaded.
#[doc(alias = "AnimationCache")]
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnimationFile {
    /// The file's format number: 1 or 2.
    pub format: u8,
    /// The atlases that the file names. They have been added to the frame cache.
    pub spritesheets: Vec<String>,
    /// The animations, by name.
    pub animations: BTreeMap<String, Animation>,
}

/// A parsed animations plist.
struct FileDocument {
    format: u8,
    spritesheets: Vec<String>,
    /// In the file's order.
    animations: Vec<AnimationDocument>,
}

const _: () = assert_send::<FileDocument>();

/// An [`Animation`] whose frames have not been looked up.
struct AnimationDocument {
    name: String,
    frames: Vec<FrameDocument>,
    unit_ms: f64,
    loops: u32,
    restores: bool,
}

struct FrameDocument {
    name: String,
    units: f32,
    notification: Option<BTreeMap<String, NoteValue>>,
}

impl SpriteFrameCache {
    /// Reads an animations plist, and adds the atlases that it names. A frame that no atlas has is left out with a
    /// warning. An animation with no frames left is left out too.
    ///
    /// # Errors
    /// The file or one of its atlases is missing or malformed. The caches are then unchanged.
    #[doc(alias = "addAnimationsWithFile")]
    pub fn load_animations(&self, path: impl AsRef<Path>) -> Result<AnimationFile> {
        let file = self.files.read(path)?;
        Plist::parse(&file, &self.files.limits())
            .and_then(|root| parse_file(&root))
            .and_then(|document| self.roll_back_on_error(|| self.resolve_animations(document, file.path())))
            .map_err(|error| error.in_file(file.path()))
    }

    /// Adds the atlases of `document`, which was parsed from `path`, and looks up its frames.
    fn resolve_animations(&self, document: FileDocument, path: &Path) -> Result<AnimationFile> {
        for sheet in &document.spritesheets {
            self.add_file(self.files.locate_beside(path, sheet.as_ref())?.path)?;
        }
        let mut animations = BTreeMap::new();
        let mut missing = BTreeSet::new();
        for AnimationDocument { name, frames: frame_documents, unit_ms, loops, restores } in document.animations {
            let mut frames = Vec::new();
            for FrameDocument { name, units, notification } in frame_documents {
                if let Ok(frame) = self.frame(&name) {
                    frames.push(AnimationFrame { frame, units, notification });
                } else {
                    missing.insert(name);
                }
            }
            if !frames.is_empty() {
                animations.insert(name, Animation { frames, unit_ms, loops, restores });
            }
        }
        if let Some(first) = missing.first() {
            let count = missing.len();
            log::warn!("{}: {count} frames that no atlas has are left out, the first being {first:?}", path.display());
        }
        Ok(AnimationFile { format: document.format, spritesheets: document.spritesheets, animations })
    }
}

fn parse_file(root: &Plist) -> Result<FileDocument> {
    let animations = root.get("animations").present().ok_or_else(|| root.error("this has no `animations`"))?;
    let properties = root.get("properties");
    let format = match properties.get("format").present().map_or(1, |format| format.number() as i64) {
        known @ (1 | 2) => known as u8,
        other => {
            let cause = format!("animation format {other} is not read; 1 and 2 are");
            return Err(properties.get("format").locate(Error::new(ErrorKind::Unsupported, cause)));
        }
    };
    Ok(FileDocument {
        format,
        spritesheets: properties.get("spritesheets").items().iter().map(|sheet| sheet.text().to_owned()).collect(),
        animations: animations.entries().iter().map(|(name, plist)| parse_animation(name, plist, format)).collect(),
    })
}

fn parse_animation(name: &str, plist: &Plist, format: u8) -> AnimationDocument {
    let unit_key = if format == 1 { "delay" } else { "delayPerUnit" };
    let unit_ms = plist.get(unit_key).number() * 1000.0;
    let loops = match plist.get("loops").present() {
        // cocos2d-x stores the count unsigned, so -1 loops practically for ever.
        Some(loops) if format == 2 => u32::try_from(loops.number() as i64).unwrap_or(u32::MAX),
        _ => 1,
    };
    AnimationDocument {
        name: name.to_owned(),
        frames: plist.get("frames").items().iter().map(|item| parse_frame(item, format)).collect(),
        unit_ms: if unit_ms >= MIN_UNIT_MS { unit_ms } else { 0.0 },
        loops,
        restores: format == 2 && plist.get("restoreOriginalFrame").is_true(),
    }
}

/// In format 1 a frame is only a name. In format 2 it is a dictionary.
fn parse_frame(item: &Plist, format: u8) -> FrameDocument {
    let name = if format == 1 { item } else { item.get("spriteframe") };
    let entries = item.get("notification").entries().iter();
    let notification: BTreeMap<_, _> = entries.map(|(key, value)| (key.clone(), note_value(value))).collect();
    FrameDocument {
        name: name.text().to_owned(),
        units: if format == 1 { 1.0 } else { item.get("delayUnits").float() },
        notification: if notification.is_empty() { None } else { Some(notification) },
    }
}

fn note_value(plist: &Plist) -> NoteValue {
    match plist.value {
        PlistValue::Bool(flag) => NoteValue::Flag(flag),
        PlistValue::Number(number) => NoteValue::Number(number),
        _ => NoteValue::Text(plist.text().to_owned()),
    }
}
