//! The MD2 parser. A Quake 2 model is one surface with vertex animation, and each of its frames becomes a morph target.

use rustc_hash::FxHashMap;

use super::Omissions;
use super::assembly::track_of_every_frame;
use super::binary::{
    NO_NORMAL, expect_signature, expect_version, read_counts, read_three, read_u16_index, require_finite, z_up_to_y_up,
};
use super::quake_skins::find_image;
use crate::base::{Result, Vec3, try_normalize, vec2, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{Keys, MaterialData, MeshClip, MeshData, MeshPart, MorphTarget, RigData};
use crate::video::Vertex;

const FRAMES_PER_SECOND: f32 = 9.0;
const SKIN_NAME_BYTES: usize = 64;
const FRAME_NAME_BYTES: usize = 16;
const UV_BYTES: usize = 4;
const TRIANGLE_BYTES: usize = 12;
const VERTEX_BYTES: usize = 4;

/// Limits frames × triangle corners, which is the work of loading, by the file's size. A closed surface has about 1.5
/// for each byte.
const MAX_CORNERS_PER_BYTE: usize = 8;

/// Indices into a frame's positions and into the texture coordinates, which the format indexes separately.
struct Triangle {
    position_indices: [usize; 3],
    uvs: [usize; 3],
}

struct Frame {
    name: String,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<MeshData> {
    let whole = file.reader();
    let mut header = whole;
    expect_signature(&mut header, "IDP2", "an MD2 model")?;
    expect_version(&mut header, 8..=8)?;
    let [skin_width, skin_height, frame_bytes] = read_counts(&mut header)?;
    let counts_start = header;
    let [skin_count, position_count, uv_count, triangle_count, _gl_command_count, frame_count] =
        read_counts(&mut header)?;
    let [skins_offset, uvs_offset, triangles_offset, frames_offset, _gl_commands_offset, end] =
        read_counts(&mut header)?;
    whole.skipped(end)?;
    if frame_count == 0 || triangle_count == 0 {
        return Err(
            counts_start.error(format!("a model cannot have {frame_count} frames of {triangle_count} triangles"))
        );
    }

    let uvs = whole.skipped(uvs_offset)?.records(uv_count, UV_BYTES, |mut record| {
        let mut coordinate = |side: usize| record.i16().map(|texel| (f32::from(texel) + 0.5) / side.max(1) as f32);
        Ok(vec2(coordinate(skin_width)?, coordinate(skin_height)?))
    })?;
    let triangles = whole.skipped(triangles_offset)?.records(triangle_count, TRIANGLE_BYTES, |mut record| {
        let position_indices = read_three(|| read_u16_index(&mut record, position_count, "vertex"))?;
        // A model that has no skin may have no texture coordinates either.
        let uvs = if uvs.is_empty() { [0; 3] } else { read_three(|| read_u16_index(&mut record, uv_count, "uv"))? };
        Ok(Triangle { position_indices, uvs })
    })?;
    if frame_count.saturating_mul(3 * triangle_count) / MAX_CORNERS_PER_BYTE > file.bytes().len() {
        let cause = format!("{frame_count} frames of {triangle_count} triangles are too many for a file of this size");
        return Err(counts_start.error(cause));
    }
    let read = |record| read_frame(record, position_count, &triangles);
    let frames = whole.skipped(frames_offset)?.records(frame_count, frame_bytes, read)?;

    // Each distinct pair of position and texture coordinate becomes one vertex.
    let rest = &frames[0];
    let mut part = MeshPart::default();
    let mut position_indices = Vec::new();
    let mut vertex_of = FxHashMap::default();
    for (position_index, uv) in
        triangles.iter().flat_map(|triangle| triangle.position_indices.into_iter().zip(triangle.uvs))
    {
        part.indices.push(*vertex_of.entry((position_index, uv)).or_insert_with(|| {
            let uv = uvs.get(uv).copied().unwrap_or(vec2(0.0, 0.0));
            part.vertices.push(
                Vertex::new(rest.positions[position_index]).with_normal(rest.normals[position_index]).with_uv(uv),
            );
            position_indices.push(position_index);
            position_indices.len() as u32 - 1
        }));
    }
    let offsets = |from: &[Vec3], to: &[Vec3]| {
        position_indices.iter().map(|&position_index| to[position_index] - from[position_index]).collect()
    };
    part.morph_targets.extend(frames.iter().enumerate().map(|(weight, frame)| MorphTarget {
        weight,
        positions: offsets(&rest.positions, &frame.positions),
        normals: offsets(&rest.normals, &frame.normals),
        tangents: Vec::new(),
    }));
    let rig = RigData {
        morph_weights: vec![0.0; frame_count],
        animations: vec![vec![track_of_every_frame(frame_count, Keys::Shapes(0))]],
        clips: clips(&frames),
        frames_per_second: FRAMES_PER_SECOND,
        ..RigData::default()
    };
    let mut materials = Vec::new();
    let skin = whole.skipped(skins_offset).and_then(|mut skins| skins.fixed_text(SKIN_NAME_BYTES)).unwrap_or_default();
    if skin_count > 0 && !skin.is_empty() {
        match find_image(&skin, file.path(), files) {
            Some(path) => {
                part.material = Some(0);
                materials.push(MaterialData { texture: Some(path), ..MaterialData::default() });
            }
            None => omissions.add(&format!("the skin {skin:?}, which is not there as a TGA, JPEG, PNG or BMP file")),
        }
    }
    Ok(MeshData { parts: vec![part], materials, rig, ..MeshData::default() })
}

fn read_frame(mut record: Reader<'_>, position_count: usize, triangles: &[Triangle]) -> Result<Frame> {
    let start = record;
    let scale = record.vec3()?;
    let offset = record.vec3()?;
    let name = record.fixed_text(FRAME_NAME_BYTES)?;
    let positions = record.records(position_count, VERTEX_BYTES, |mut packed| {
        let [x, y, z] = packed.array()?.map(f32::from);
        let position = z_up_to_y_up(vec3(x * scale.x, y * scale.y, z * scale.z) + offset);
        // Twice the position must be finite, so that the difference between two frames is finite too.
        require_finite(start, position * 2.0).map(|_| position)
    })?;
    // Normals are computed from the faces. The stored ones are quantised to 162 directions.
    let mut normals = vec![NO_NORMAL; position_count];
    for triangle in triangles {
        let [a, b, c] = triangle.position_indices.map(|position_index| positions[position_index]);
        let normal = (b - a).cross(c - a);
        for position_index in triangle.position_indices {
            normals[position_index] += normal;
        }
    }
    for normal in &mut normals {
        *normal = try_normalize(*normal).unwrap_or(Vec3::unit_y());
    }
    Ok(Frame { name, positions, normals })
}

/// One clip for each run of frames whose names agree up to the first digit, such as `run1` to `run6`.
fn clips(frames: &[Frame]) -> Vec<MeshClip> {
    let mut clips: Vec<MeshClip> = Vec::new();
    for (index, frame) in frames.iter().enumerate() {
        let name = frame.name.split(|letter: char| letter.is_ascii_digit()).next().unwrap_or_default();
        match clips.last_mut() {
            Some(clip) if clip.name == name => clip.last_frame = index as f32,
            _ => clips.push(MeshClip::new(name.to_owned(), 0, index as f32, index as f32)),
        }
    }
    clips
}
