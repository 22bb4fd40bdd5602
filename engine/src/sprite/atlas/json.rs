//! TexturePacker's and Aseprite's JSON atlases.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Atlas, AtlasFormat};
use crate::base::{Error, ErrorKind, Rect, Result, Vec2, vec2};
use crate::io::{Limits, parse_json};
use crate::sprite::FrameShape;

#[derive(Deserialize)]
struct Root {
    frames: Frames,
    #[serde(default)]
    meta: Meta,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: usize,
    to: usize,
    #[serde(default)]
    direction: Direction,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    #[serde(default)]
    filename: String,
    frame: Numbers,
    #[serde(default)]
    rotated: bool,
    source_size: Option<Numbers>,
    #[serde(default)]
    sprite_source_size: Numbers,
    pivot: Option<Numbers>,
    anchor: Option<Numbers>,
    duration: Option<f32>,
}

/// A point, a size, or both.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Numbers {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

/// In the file's order, which tags count by.
struct Frames(AtlasFormat, Vec<Frame>);

impl<'de> Deserialize<'de> for Frames {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(FramesVisitor)
    }
}

struct FramesVisitor;

impl<'de> Visitor<'de> for FramesVisitor {
    type Value = Frames;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object or an array of frames")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut frames: A) -> Result<Frames, A::Error> {
        let frames: Vec<Frame> = std::iter::from_fn(|| frames.next_element().transpose()).collect::<Result<_, _>>()?;
        if frames.iter().any(|frame| frame.filename.is_empty()) {
            return Err(serde::de::Error::missing_field("filename"));
        }
        Ok(Frames(AtlasFormat::JsonArray, frames))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut frames: A) -> Result<Frames, A::Error> {
        let entries = std::iter::from_fn(|| frames.next_entry().transpose());
        let named = entries.map(|entry| entry.map(|(filename, frame)| Frame { filename, ..frame }));
        Ok(Frames(AtlasFormat::JsonHash, named.collect::<Result<_, _>>()?))
    }
}

pub(super) fn parse(text: &str, limits: &Limits) -> Result<Atlas> {
    let Root { frames: Frames(format, frames), meta, animations } = parse_json(text)?;
    let (mut atlas, mut name_bytes) = (Atlas { sequences: animations, ..Atlas::new(format, &meta.image) }, 0);
    for Tag { name, from, to, direction } in meta.frame_tags {
        let cause = || format!("the tag {name:?} goes from frame {from} to {to}, but there are {}", frames.len());
        let tagged = frames.get(from..to.saturating_add(1)).ok_or_else(|| Error::new(ErrorKind::Malformed, cause()))?;
        // A few bytes of tag stand for any number of names.
        name_bytes += tagged.iter().map(|frame| (frame.filename.len() + size_of::<String>()) as u64).sum::<u64>();
        limits.check_unpacked_bytes(name_bytes)?;
        let mut names: Vec<String> = tagged.iter().map(|frame| frame.filename.clone()).collect();
        if matches!(direction, Direction::Reverse | Direction::PingpongReverse) {
            names.reverse();
        }
        if matches!(direction, Direction::Pingpong | Direction::PingpongReverse) {
            names.extend(names.iter().skip(1).rev().skip(1).cloned().collect::<Vec<_>>());
        }
        atlas.sequences.insert(name, names);
    }
    atlas.frames = frames.into_iter().map(|frame| (frame.filename.clone(), shape(&frame))).collect();
    Ok(atlas)
}

fn shape(frame: &Frame) -> FrameShape {
    let (Numbers { x, y, w, h }, corner) = (frame.frame, frame.sprite_source_size);
    let source_size: Vec2 = frame.source_size.map_or(vec2(w, h), |size| vec2(size.w, size.h));
    FrameShape {
        rotated: frame.rotated,
        offset: vec2(corner.x + (w - source_size.x) / 2.0, (source_size.y - h) / 2.0 - corner.y),
        source_size,
        anchor: frame.pivot.or(frame.anchor).map(|pivot| vec2(pivot.x, 1.0 - pivot.y)),
        duration_ms: frame.duration,
        ..FrameShape::new(Rect::new(x, y, w, h))
    }
}
