//! Parses JSON atlases: TexturePacker's hash and array formats, its variants for Phaser and PixiJS, and Aseprite's.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::aseprite::{self, Slice, Tag};
use super::data::{Atlas, AtlasFormat, AtlasPage, is_alpha_only, polygon_mesh};
use super::json_values::{JsonRect, UniqueNames, lenient_number};
use crate::base::{Error, ErrorKind, Finite, Place, Rect, Result, vec2};
use crate::io::{Limits, parse_json};
use crate::sprite::FrameShape;

#[derive(Deserialize)]
struct Root {
    frames: Option<Frames>,
    /// The pages of Phaser's multi-atlas format.
    #[serde(default)]
    textures: Vec<Page>,
    #[serde(default)]
    meta: Meta,
    #[serde(default)]
    animations: BTreeMap<String, Vec<String>>,
}

#[derive(Deserialize)]
struct Page {
    frames: Frames,
    #[serde(default)]
    image: String,
    #[serde(default)]
    format: Value,
    #[serde(default)]
    scale: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Meta {
    image: String,
    format: Value,
    scale: Value,
    #[serde(alias = "premultipliedAlpha")]
    premultiply_alpha: Value,
    frame_tags: Vec<Tag>,
    #[serde(deserialize_with = "or_default")]
    slices: Vec<Slice>,
    #[serde(rename = "related_multi_packs", deserialize_with = "or_default")]
    related_multi_packs: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    filename: Option<String>,
    frame: JsonRect,
    #[serde(default)]
    rotated: bool,
    source_size: Option<JsonRect>,
    #[serde(default)]
    sprite_source_size: JsonRect,
    pivot: Option<JsonRect>,
    anchor: Option<JsonRect>,
    duration: Option<f32>,
    #[serde(default)]
    vertices: Option<Coordinates>,
    #[serde(default, rename = "verticesUV")]
    vertices_uv: Option<Coordinates>,
    #[serde(default)]
    triangles: Option<Coordinates>,
    /// Phaser's nine-slice: the centre rectangle.
    #[serde(default, deserialize_with = "or_default")]
    scale9_borders: Option<JsonRect>,
    /// PixiJS's nine-slice: the four borders.
    #[serde(default, deserialize_with = "or_default")]
    borders: Option<Borders>,
}

/// Deserialises a value, or gives the default if it has another shape. Other tools use the same keys for unrelated
/// data.
fn or_default<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(deserializer: D) -> Result<T, D::Error> {
    Ok(serde_json::from_value(Value::deserialize(deserializer)?).unwrap_or_default())
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a list of numbers, or of pairs or triples of them")]
enum Coordinates {
    Grouped(Vec<Vec<f32>>),
    Flat(Vec<f32>),
}

impl Coordinates {
    fn flat(list: Option<&Self>) -> Vec<f32> {
        match list {
            Some(Self::Grouped(groups)) => groups.concat(),
            Some(Self::Flat(numbers)) => numbers.clone(),
            None => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Borders {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

/// The frames of a page in the file's order, which Aseprite's tags and slices index.
struct Frames {
    format: AtlasFormat,
    list: Vec<Frame>,
}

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
        if frames.iter().any(|frame| frame.filename.is_none()) {
            return Err(serde::de::Error::missing_field("filename"));
        }
        Ok(Frames { format: AtlasFormat::JsonArray, list: frames })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Frames, A::Error> {
        let mut list = Vec::new();
        while let Some((filename, frame)) = entries.next_entry()? {
            list.push(Frame { filename: Some(filename), ..frame });
        }
        Ok(Frames { format: AtlasFormat::JsonHash, list })
    }
}

/// Whether `text` is meant as an atlas. Invalid JSON counts if it mentions `"frames"`.
pub(super) fn is_atlas(text: &str) -> bool {
    let has_frames_at_root =
        |root: BTreeMap<String, IgnoredAny>| root.contains_key("frames") || root.contains_key("textures");
    let is_object = text.trim_start().starts_with('{');
    is_object && text.contains("\"frames\"") && serde_json::from_str(text).map_or(true, has_frames_at_root)
}

pub(super) fn parse(text: &str, path: &Path, limits: &Limits) -> Result<Atlas> {
    let Root { frames, textures: mut pages, meta, animations } = parse_json(text)?;
    if let Some(frames) = frames {
        pages.insert(0, Page { frames, image: meta.image, format: meta.format, scale: meta.scale });
    }
    let Some(Page { frames: Frames { format, .. }, .. }) = pages.first() else {
        return Err(Error::malformed(Place::Line(1), "this is not an atlas: it has no `frames` or `textures`"));
    };
    let mut atlas = Atlas { sequences: animations, related_files: meta.related_multi_packs, ..Atlas::new(*format) };
    let mut names = UniqueNames::default();
    for page in &pages {
        names.reserve(page.frames.list.iter().filter_map(|frame| frame.filename.clone()));
    }
    for Page { frames, image, format, scale } in pages {
        let first = atlas.frames.len();
        for frame in frames.list {
            let name = names.make_unique(frame.filename.as_deref().unwrap_or_default());
            atlas.frames.push((name, frame_shape(&frame)?));
        }
        atlas.pages.push(AtlasPage {
            premultiplied: meta.premultiply_alpha == true,
            is_alpha_only: format.as_str().is_some_and(is_alpha_only),
            scale: lenient_number(&scale).filter(|&scale| scale > 0.0).unwrap_or(1.0),
            ..AtlasPage::new(&image, first..atlas.frames.len())
        });
    }
    aseprite::add_tags(&mut atlas, meta.frame_tags, path, limits)?;
    aseprite::add_slices(&mut atlas, meta.slices, &mut names, limits)?;
    Ok(atlas)
}

fn frame_shape(frame: &Frame) -> Result<FrameShape> {
    let frame_error = |cause: &str| {
        let name = frame.filename.as_deref().unwrap_or_default();
        Error::new(ErrorKind::Malformed, format!("the frame {name:?} {cause}"))
    };
    let JsonRect { x, y, w, h } = frame.frame;
    let trimmed = frame.sprite_source_size;
    let source_size = frame.source_size.map_or(vec2(w, h), |size| vec2(size.w, size.h));
    let mut shape = FrameShape {
        rotated: frame.rotated,
        offset: vec2(trimmed.x + (w - source_size.x) / 2.0, (source_size.y - h) / 2.0 - trimmed.y),
        source_size,
        anchor: frame.pivot.or(frame.anchor).map(|pivot| vec2(pivot.x, 1.0 - pivot.y)),
        duration_ms: frame.duration,
        ..FrameShape::new(Rect::new(x, y, w, h))
    };
    if !(shape.rect.max() + shape.offset + source_size).is_all_finite() {
        return Err(frame_error("has a number that is too large"));
    }
    if let Some(center) = frame.scale9_borders {
        shape.borders = center.borders_in(source_size);
    } else if let Some(Borders { left, top, right, bottom }) = frame.borders {
        shape.borders = [left, bottom, right, top];
    }
    let [vertices, texels, indices] =
        [&frame.vertices, &frame.vertices_uv, &frame.triangles].map(|list| Coordinates::flat(list.as_ref()));
    if !vertices.is_empty() && !indices.is_empty() {
        let mesh = polygon_mesh(&vertices, &texels, &indices, source_size.y);
        shape.mesh =
            Some(mesh.ok_or_else(|| frame_error("has vertices, verticesUV and triangles that do not fit together"))?);
    }
    Ok(shape)
}
