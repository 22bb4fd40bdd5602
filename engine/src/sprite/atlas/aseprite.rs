//! Aseprite's additions to a JSON atlas: tags and slices. Both refer to frames by their index in the file.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::data::{Atlas, Repeat};
use super::json_values::{JsonRect, UniqueNames, lenient_number};
use crate::base::{Rect, Result, vec2};
use crate::io::Limits;
use crate::sprite::FrameShape;

/// An entry of `frameTags`: a named animation over the frames `from` to `to`, inclusive.
#[derive(Deserialize)]
pub(super) struct Tag {
    name: String,
    from: i64,
    to: i64,
    #[serde(default)]
    direction: Direction,
    #[serde(default)]
    repeat: Value,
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
pub(super) struct Slice {
    name: String,
    #[serde(default)]
    keys: Vec<SliceKey>,
}

/// The position of a slice, from the frame `frame` on.
#[derive(Deserialize)]
struct SliceKey {
    #[serde(default)]
    frame: i64,
    /// The slice's rectangle in the untrimmed frame.
    bounds: JsonRect,
    /// The nine-slice centre, relative to `bounds`.
    center: Option<JsonRect>,
    /// The pivot in pixels, relative to `bounds`.
    pivot: Option<JsonRect>,
}

/// Adds each tag to `atlas` as a sequence. A tag that reaches past the frames is clamped, with a warning.
pub(super) fn add_tags(atlas: &mut Atlas, tags: Vec<Tag>, path: &Path, limits: &Limits) -> Result<()> {
    let mut tag_names = UniqueNames::default();
    tag_names.reserve(tags.iter().map(|tag| tag.name.clone()));
    let mut out_of_range_tags = Vec::new();
    let mut unpacked_bytes = 0;
    for tag in tags {
        // An export of a single tag still lists every tag, with the frame numbers of the whole sprite.
        let count = atlas.frames.len() as i64;
        let spans_whole_export = tag.to.checked_sub(tag.from) == Some(count - 1);
        let [from, to] = if spans_whole_export { [0, count - 1] } else { [tag.from.max(0), tag.to.min(count - 1)] };
        if [from, to] != [tag.from, tag.to] || from > to {
            out_of_range_tags.push(tag.name.clone());
        }
        if from > to {
            continue;
        }
        let tagged = &atlas.frames[from as usize..=to as usize];
        let repeats = lenient_number(&tag.repeat).map_or(0, |repeats| repeats as u16);
        let is_ping_pong =
            matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse) && tagged.len() > 1;
        // A tag of a few bytes copies the name of every frame in its range, so the copies count against the limit.
        let name_bytes: u64 = tagged.iter().map(|(name, _)| (name.len() + size_of::<String>()) as u64).sum();
        unpacked_bytes += name_bytes * if is_ping_pong { u64::from(repeats.max(1)) } else { 1 };
        limits.check_unpacked_bytes(unpacked_bytes)?;

        let mut names: Vec<String> = tagged.iter().map(|(name, _)| name.clone()).collect();
        if matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse) {
            names.reverse();
        }
        let mut repeat = Repeat::Loops(repeats.into());
        if is_ping_pong {
            repeat = Repeat::Steps(usize::from(repeats) * (names.len() - 1) + 1);
            let way_back: Vec<String> = names[1..names.len() - 1].iter().rev().cloned().collect();
            names.extend(way_back);
        }
        let name = tag_names.make_unique(&tag.name);
        if repeats > 0 {
            atlas.repeats.insert(name.clone(), repeat);
        }
        atlas.sequences.insert(name, names);
    }
    if let Some(first) = out_of_range_tags.first() {
        log::warn!(
            "{}: {} tags do not fit its {} frames, the first being {first:?}; missing frames are left out",
            path.display(),
            out_of_range_tags.len(),
            atlas.frames.len()
        );
    }
    Ok(())
}

/// Adds each key of each slice to `atlas` as a frame. `names` already holds the names of the atlas's frames.
pub(super) fn add_slices(
    atlas: &mut Atlas,
    slices: Vec<Slice>,
    names: &mut UniqueNames,
    limits: &Limits,
) -> Result<()> {
    names.reserve(slices.iter().map(|slice| slice.name.clone()));
    let first_page = atlas.pages.first().map_or(0..0, |page| page.frames.clone());
    let mut unpacked_bytes = 0;
    for Slice { name, keys } in slices {
        // Each key has a copy of the name.
        unpacked_bytes += name.len() as u64 * keys.len() as u64;
        limits.check_unpacked_bytes(unpacked_bytes)?;
        for key in keys {
            // A key from before the first exported frame still applies at that frame.
            let frame = atlas.frames[first_page.clone()].get(key.frame.max(0) as usize);
            if let Some(shape) = frame.and_then(|(_, frame)| slice_shape(frame, &key)) {
                atlas.slices.push((names.make_unique(&name), shape));
            }
        }
    }
    Ok(())
}

/// The part of `frame` that `key` selects. `None` if the key is empty, which hides the slice.
fn slice_shape(frame: &FrameShape, key: &SliceKey) -> Option<FrameShape> {
    let JsonRect { x, y, w, h } = key.bounds;
    if w <= 0.0 || h <= 0.0 {
        return None;
    }
    let bounds = Rect::new(x, frame.source_size.y - y - h, w, h);
    let trimmed = bounds.intersection(frame.trimmed_box()).unwrap_or(Rect::at(bounds.min(), [0.0; 2]));
    let region = Rect::around([trimmed.min(), trimmed.max()].map(|corner| frame.texel_at(corner)))?;
    Some(FrameShape {
        rotated: frame.rotated,
        offset: trimmed.center() - bounds.center(),
        source_size: bounds.size(),
        anchor: key.pivot.map(|pivot| vec2(pivot.x / w, 1.0 - pivot.y / h)),
        borders: key.center.map_or([0.0; 4], |center| center.borders_in(bounds.size())),
        ..FrameShape::new(Rect::at(region.min(), trimmed.size()))
    })
}
