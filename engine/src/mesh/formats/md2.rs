//! Quake 2 models: one surface, with a whole shape for each frame.

use rustc_hash::FxHashMap;

use super::assembly::track_of_every_frame;
use super::records::{NO_NORMAL, counts, finite, short_index, signature, three, version, y_up};
use crate::base::{Result, Vec3, unit, vec2, vec3};
use crate::io::{File, FileSystem, Reader};
use crate::mesh::{Keys, MeshClip, MeshData, MeshPart, MorphTarget, RigData};
use crate::video::Vertex;

const FRAMES_PER_SECOND: f32 = 9.0;

/// Each frame is worked out for each corner of a triangle. A closed surface has 1.5 of those to a byte of its file.
const MOST_CORNERS_PER_BYTE: usize = 8;

struct Triangle {
    points: [usize; 3],
    uvs: [usize; 3],
}

struct Frame {
    name: String,
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
}

pub(super) fn load(file: &File, _: &FileSystem) -> Result<MeshData> {
    let whole = Reader::new(file.bytes());
    let mut header = whole;
    signature(&mut header, "IDP2", "an MD2 model")?;
    version(&mut header, 8..=8)?;
    let [width, height, frame_bytes] = counts(&mut header)?;
    let at_counts = header;
    let [_, point_count, uv_count, triangle_count, _, frame_count] = counts(&mut header)?;
    let [_, uvs_at, triangles_at, frames_at, _, end] = counts(&mut header)?;
    whole.skipped(end)?;
    if frame_count == 0 || triangle_count == 0 {
        return Err(at_counts.error(format!("a model cannot have {frame_count} frames of {triangle_count} triangles")));
    }

    let uvs = whole.skipped(uvs_at)?.records(uv_count, 4, |mut record| {
        let mut coordinate = |side: usize| record.i16().map(|texel| (f32::from(texel) + 0.5) / side.max(1) as f32);
        Ok(vec2(coordinate(width)?, coordinate(height)?))
    })?;
    let triangles = whole.skipped(triangles_at)?.records(triangle_count, 12, |mut record| {
        let points = three(|| short_index(&mut record, point_count, "vertex"))?;
        // A model that has no skin may have no texture coordinates either.
        let uvs = if uvs.is_empty() { [0; 3] } else { three(|| short_index(&mut record, uv_count, "uv"))? };
        Ok(Triangle { points, uvs })
    })?;
    if frame_count.saturating_mul(3 * triangle_count) / MOST_CORNERS_PER_BYTE > file.bytes().len() {
        let cause = format!("{frame_count} frames of {triangle_count} triangles are too many for a file of this size");
        return Err(at_counts.error(cause));
    }
    let read = |record| read_frame(record, point_count, &triangles);
    let frames = whole.skipped(frames_at)?.records(frame_count, frame_bytes, read)?;

    let (rest, mut part) = (&frames[0], MeshPart::default());
    let (mut points, mut vertex_of) = (Vec::new(), FxHashMap::default());
    for (point, uv) in triangles.iter().flat_map(|triangle| triangle.points.into_iter().zip(triangle.uvs)) {
        part.indices.push(*vertex_of.entry((point, uv)).or_insert_with(|| {
            let uv = uvs.get(uv).copied().unwrap_or(vec2(0.0, 0.0));
            part.vertices.push(Vertex::new(rest.positions[point]).with_normal(rest.normals[point]).with_uv(uv));
            points.push(point);
            points.len() as u32 - 1
        }));
    }
    let changes = |from: &[Vec3], to: &[Vec3]| points.iter().map(|&point| to[point] - from[point]).collect();
    part.morph_targets.extend(frames.iter().enumerate().map(|(weight, frame)| MorphTarget {
        weight,
        positions: changes(&rest.positions, &frame.positions),
        normals: changes(&rest.normals, &frame.normals),
    }));
    let rig = RigData {
        morph_weights: vec![0.0; frame_count],
        animations: vec![vec![track_of_every_frame(frame_count, Keys::Shapes(0))]],
        clips: clips(&frames),
        frames_per_second: FRAMES_PER_SECOND,
        ..RigData::default()
    };
    Ok(MeshData { parts: vec![part], rig, ..MeshData::default() })
}

fn read_frame(mut record: Reader<'_>, point_count: usize, triangles: &[Triangle]) -> Result<Frame> {
    let (start, scale, offset, name) = (record, record.vec3()?, record.vec3()?, record.fixed_text(16)?);
    let positions = record.records(point_count, 4, |mut point| {
        let [x, y, z] = point.array()?.map(f32::from);
        let position = y_up(vec3(x * scale.x, y * scale.y, z * scale.z) + offset);
        // Doubled, so that the difference between two frames is finite too.
        finite(start, position * 2.0).map(|_| position)
    })?;
    // The faces give finer normals than the 162 directions that the file chooses from.
    let mut normals = vec![NO_NORMAL; point_count];
    for triangle in triangles {
        let [a, b, c] = triangle.points.map(|point| positions[point]);
        let normal = (b - a).cross(c - a);
        triangle.points.iter().for_each(|&point| normals[point] += normal);
    }
    normals.iter_mut().for_each(|normal| *normal = unit(*normal).unwrap_or(Vec3::unit_y()));
    Ok(Frame { name, positions, normals })
}

/// One for each run of frames whose names agree up to the first digit.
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
