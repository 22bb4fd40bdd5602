//! The glTF 2.0 parser, for JSON and GLB files. The format is right-handed, so x is negated and the winding order
//! reversed.
//!
//! An error in the document names its JSON path, as in `accessors[2].count`.

mod accessors;
mod animations;
mod buffers;
mod cameras;
mod document;
mod draco;
mod extensions;
mod json;
mod lights;
mod material_properties;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod pointers;
mod primitives;
mod specular_glossiness;
mod textures;

use serde_json::Value;

use super::Omissions;
use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::{File, FileSystem, Json, Reader, extension_of, json_error, parse_json};
use crate::mesh::model_data::{ModelData, Site};
use buffers::Buffers;
use document::Document;
use materials::Materials;
use nodes::Tree;
use pointers::Targets;

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<ModelData> {
    if extension_of(file.path()) != "glb" && !file.bytes().starts_with(b"glTF") {
        return convert(&parse_json(&file.unicode_text())?, None, file, files, omissions);
    }
    let GlbChunks { json: mut text, binary } = split_glb(file.bytes())?;
    let start = text.offset();
    let text = text.bytes(text.remaining())?;
    // Some exporters pad with zeros instead of spaces.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let root = serde_json::from_slice(text).map_err(|error| {
        let lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let offset = start + lines.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
        json_error(&error).at(Place::Offset(offset as u64))
    })?;
    let place = Place::Offset(start as u64);
    let mut model = convert(&root, binary, file, files, omissions).map_err(|error| error.at(place))?;
    model.site.place = Some(place);
    Ok(model)
}

/// The chunks of a GLB container. Of several chunks of one type, the first counts.
struct GlbChunks<'a> {
    json: Reader<'a>,
    binary: Option<&'a [u8]>,
}

fn split_glb(bytes: &[u8]) -> Result<GlbChunks<'_>> {
    let start = Reader::new(bytes);
    let mut header = start;
    if header.array()? != *b"glTF" {
        return Err(start.error("a GLB file starts with `glTF`, and this does not"));
    }
    let version = header.u32()?;
    if version != 2 {
        let cause = format!("this is GLB version {version}, and only 2 is read");
        return Err(Error::new(ErrorKind::Unsupported, cause).at(Place::Offset(4)));
    }
    let length = header.u32()? as usize;
    let mut chunks = header.take(length.saturating_sub(header.offset()))?;
    let mut json = None;
    let mut binary = None;
    while !chunks.is_empty() {
        let length = chunks.u32()? as usize;
        let chunk_type = chunks.array()?;
        let mut chunk = chunks.take(length)?;
        match &chunk_type {
            b"JSON" if json.is_none() => json = Some(chunk),
            b"BIN\0" if binary.is_none() => binary = Some(chunk.bytes(length)?),
            _ => {}
        }
    }
    Ok(GlbChunks { json: json.ok_or_else(|| chunks.error("there is no JSON chunk"))?, binary })
}

/// Converts a parsed document. `binary` is the binary chunk of a GLB file.
fn convert(
    root: &Value,
    binary: Option<&[u8]>,
    file: &File,
    files: &FileSystem,
    omissions: &Omissions,
) -> Result<ModelData> {
    let root = Json::new(root);
    extensions::check(root, omissions)?;
    let document = Document::new(root, Buffers::load(root, binary, file, files)?, file, files, omissions)?;
    let site = Site::labelled("scenes".to_owned());
    let mut model = ModelData { variants: meshes::variant_names(root)?, site, ..ModelData::default() };
    let mut materials = Materials::default();
    let tree = Tree::read(&document, &mut materials, &mut model)?;
    model.animations = animations::read(&document, Targets::new(&document, &tree, &materials, &mut model))?;
    model.materials = materials.converted;
    model.images = materials.textures.images;
    model.file_bytes = document.buffers.file_bytes();
    Ok(model)
}
