//! glTF 2.0, as JSON or as GLB. The format is right-handed, so x is negated and each triangle reversed.
//!
//! A fault in the document names its path, as `accessors[2].count`.

mod accessors;
mod animations;
mod buffers;
mod materials;
mod nodes;
mod primitives;

use cgmath::{ElementWise, vec4};
use serde_json::Value;

use super::baking::Budget;
use crate::base::{Error, ErrorKind, Mat4, Place, Quat, Result, Vec3, vec3};
use crate::io::{File, FileSystem, Json, Reader, extension_of, json_error, parse_json};
use crate::mesh::MeshData;
use buffers::Buffers;
use materials::Materials;
use nodes::Tree;

const EXTENSIONS: [&str; 5] = [
    "EXT_texture_webp",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

/// A document with the data that it refers to.
struct Document<'a> {
    root: Json<'a>,
    buffers: Buffers<'a>,
    budget: Budget,
    file: &'a File,
    files: &'a FileSystem,
}

impl<'a> Document<'a> {
    /// The item of the top-level list `list` whose number is `reference`.
    fn find(&self, list: &'static str, reference: Json<'_>) -> Result<(usize, Json<'a>)> {
        let index = required(reference)?.count()?;
        let item = self.root.get(list).item(index);
        item.map(|item| (index, item)).ok_or_else(|| reference.error(format!("there is no {list}[{index}]")))
    }

    /// Call it before making `count` values of `T` for `json`.
    fn spend<T>(&self, count: usize, json: Json<'_>) -> Result<()> {
        self.budget.spend::<T>(count).map_err(|error| json.locate(error))
    }
}

pub(super) fn load(file: &File, files: &FileSystem) -> Result<MeshData> {
    if extension_of(file.path()) != "glb" && !file.bytes().starts_with(b"glTF") {
        return convert(&parse_json(&file.text())?, None, file, files);
    }
    let (mut text, binary) = split_glb(file.bytes())?;
    let start = text.offset();
    let text = text.bytes(text.remaining())?;
    // Some exporters pad with zeros instead of spaces.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let root = serde_json::from_slice(text).map_err(|error| {
        let lines = text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
        let offset = start + lines.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
        json_error(&error).at(Place::Offset(offset as u64))
    })?;
    convert(&root, binary, file, files).map_err(|error| error.at(Place::Offset(start as u64)))
}

/// The JSON chunk, and the binary one if there is one.
fn split_glb(bytes: &[u8]) -> Result<(Reader<'_>, Option<&[u8]>)> {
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
    let (mut text, mut binary) = (None, None);
    while !chunks.is_empty() {
        let (length, kind) = (chunks.u32()? as usize, chunks.array()?);
        let mut chunk = chunks.take(length)?;
        match &kind {
            b"JSON" => _ = text.get_or_insert(chunk),
            b"BIN\0" => _ = binary.get_or_insert(chunk.bytes(length)?),
            _ => {}
        }
    }
    Ok((text.ok_or_else(|| chunks.error("there is no JSON chunk"))?, binary))
}

fn convert(root: &Value, binary: Option<&[u8]>, file: &File, files: &FileSystem) -> Result<MeshData> {
    let root = Json::new(root);
    check_support(root)?;
    let buffers = Buffers::load(root, binary, file, files)?;
    let budget = Budget::new(buffers.file_bytes(), files.limits());
    let document = Document { root, buffers, budget, file, files };

    let mut materials = Materials::default();
    let mut tree = Tree::read(&document)?;
    let parts = tree.parts(&document, &mut materials)?;
    let (animations, clips) = animations::read(&document, &tree)?;
    let mut rig = tree.into_rig();
    if parts.is_empty() && rig.joints.is_empty() {
        return Err(root.get("scenes").error("the scene has no triangles and no joints"));
    }
    (rig.animations, rig.clips, rig.frames_per_second) = (animations, clips, 1.0);
    Ok(MeshData { parts, materials: materials.converted, images: materials.images, rig, markers: Vec::new() })
}

fn check_support(root: Json<'_>) -> Result<()> {
    let unsupported = |json: Json<'_>, cause: String| Err(json.locate(Error::new(ErrorKind::Unsupported, cause)));
    let version = root.get("asset").get("version");
    if version.text()?.split('.').next() != Some("2") {
        return unsupported(version, format!("this is glTF {}, and only 2 is read", version.text()?));
    }
    for extension in root.get("extensionsRequired").items()? {
        if !EXTENSIONS.contains(&extension.text()?) {
            return unsupported(extension, format!("the extension {} is needed, but is not read", extension.text()?));
        }
    }
    Ok(())
}

fn required(json: Json<'_>) -> Result<Json<'_>> {
    json.present().ok_or_else(|| json.error("this is missing"))
}

fn name_of(json: Json<'_>) -> Result<&str> {
    json.get("name").optional_text().map(Option::unwrap_or_default)
}

fn numbers_or<const N: usize>(json: Json<'_>, default: [f32; N]) -> Result<[f32; N]> {
    let Some(json) = json.present() else { return Ok(default) };
    json.list(Json::float)?.try_into().map_err(|_| json.error(format!("this should be {N} numbers")))
}

fn mirrored([x, y, z]: [f32; 3]) -> Vec3 {
    vec3(-x, y, z)
}

fn mirrored_rotation([x, y, z, w]: [f32; 4]) -> Quat {
    Quat::new(w, x, -y, -z)
}

fn mirrored_matrix(numbers: [f32; 16]) -> Mat4 {
    let matrix: &Mat4 = (&numbers).into();
    let [x, y, z, w] =
        [-matrix.x, matrix.y, matrix.z, matrix.w].map(|it| it.mul_element_wise(vec4(-1.0, 1.0, 1.0, 1.0)));
    Mat4::from_cols(x, y, z, w)
}
