//! The `inspect` report on a sprite atlas: its textures and frames.

use std::collections::BTreeMap;
use std::path::Path;

use marshlight::prelude::*;
use marshlight::sprite::{Atlas, AtlasFormat, AtlasPage, FrameShape};
use marshlight::video::TextureFile;
use marshlight::{Error, ErrorKind};
use serde::Serialize;

use super::texture::Header;

#[derive(Serialize)]
#[serde(tag = "kind", rename = "atlas")]
pub struct Report {
    format: String,
    texture: TextureReport,
    /// The pages after the first, in an atlas that has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    other_textures: Vec<TextureReport>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related_files: Vec<String>,
    frame_count: usize,
    aliases: BTreeMap<String, String>,
    frames: BTreeMap<String, Frame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sequences: Option<BTreeMap<String, Vec<String>>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    slices: BTreeMap<String, Frame>,
}

#[derive(Serialize)]
struct TextureReport {
    file: String,
    #[serde(flatten)]
    header: Header,
    #[serde(skip_serializing_if = "Option::is_none")]
    scale: Option<f32>,
}

#[derive(Serialize)]
struct Frame {
    rect: [f32; 4],
    rotated: bool,
    offset: [f32; 2],
    source_size: [f32; 2],
    r#box: [f32; 4],
    corners: [[f32; 2]; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    anchor: Option<[f32; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    duration_ms: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mesh: Option<MeshReport>,
    /// The nine-slice borders: left, bottom, right and top.
    #[serde(skip_serializing_if = "Option::is_none")]
    borders: Option<[f32; 4]>,
}

#[derive(Serialize)]
struct MeshReport {
    vertices: Vec<f32>,
    texels: Vec<f32>,
    triangles: Vec<u32>,
}

/// Describes the atlas at `path`. If `only` names a frame, a slice or an alias, no other frame is listed.
pub fn report(files: &FileSystem, path: &Path, only: Option<&str>) -> marshlight::Result<Report> {
    let Atlas { format, pages, frames, aliases, sequences, slices, related_files, .. } = Atlas::load(files, path)?;
    let describe_page = |page: &AtlasPage| {
        let mut texture_file = TextureFile::load(files, files.read_beside(path, &page.texture)?.path())?;
        texture_file.premultiplied |= page.premultiplied;
        let scale = (page.scale != 1.0).then_some(page.scale);
        Ok(TextureReport { file: page.texture.clone(), header: Header::of(&texture_file), scale })
    };
    let mut other_textures = pages.iter().map(describe_page).collect::<marshlight::Result<Vec<_>>>()?;
    let texture = other_textures.remove(0);
    let mut slices: BTreeMap<_, _> = slices.iter().map(|(name, shape)| (name.clone(), describe(shape))).collect();
    let mut frames: BTreeMap<_, _> = frames.iter().rev().map(|(name, shape)| (name.clone(), describe(shape))).collect();
    let frame_count = frames.len();
    if let Some(name) = only {
        let frame = frames.remove(name).or_else(|| slices.remove(name)).or_else(|| frames.remove(aliases.get(name)?));
        let frame = frame
            .ok_or_else(|| Error::new(ErrorKind::NotFound, format!("no frame is named {name:?}")).in_file(path))?;
        frames = [(name.to_owned(), frame)].into();
    }
    let (format, sequences) = match format {
        AtlasFormat::Plist(number) => (format!("plist{number}"), None),
        AtlasFormat::JsonHash => ("json-hash".to_owned(), Some(sequences)),
        _ => ("json-array".to_owned(), Some(sequences)),
    };
    Ok(Report { format, texture, other_textures, related_files, frame_count, aliases, frames, sequences, slices })
}

fn describe(shape: &FrameShape) -> Frame {
    let flat = |points: &[Vec2]| points.iter().flat_map(|point| [point.x, point.y]).collect();
    Frame {
        rect: shape.rect.into(),
        rotated: shape.rotated,
        offset: shape.offset.into(),
        source_size: shape.source_size.into(),
        r#box: shape.trimmed_box().into(),
        corners: [0, 1, 3, 2].map(|corner| shape.texel_at(shape.trimmed_box().corners()[corner]).into()),
        anchor: shape.anchor.map(Into::into),
        duration_ms: shape.duration_ms,
        borders: (shape.borders != [0.0; 4]).then_some(shape.borders),
        mesh: shape.mesh.as_ref().map(|mesh| MeshReport {
            vertices: flat(&mesh.vertices),
            texels: flat(&mesh.texels),
            triangles: mesh.triangles.clone(),
        }),
    }
}
