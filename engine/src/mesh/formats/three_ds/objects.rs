//! 3DS mesh objects. The format stores no normals, so they are computed from the smoothing groups.

use std::collections::HashMap;

use cgmath::{InnerSpace, One};

use super::chunks::Chunks;
use super::id;
use crate::base::{Mat4, Result, Vec3, try_normalize, vec2};
use crate::io::Reader;
use crate::mesh::MeshPart;
use crate::mesh::formats::binary::{read_f32_or_zero, read_list, read_three, read_u16_index, read_uv, z_up_to_y_up};
use crate::mesh::normals::{SmoothNormals, make_flat};
use crate::video::Vertex;

const POSITION_BYTES: usize = 12;
const UV_BYTES: usize = 8;
const FACE_BYTES: usize = 8;
const FACE_INDEX_BYTES: usize = 2;
const SMOOTHING_MASK_BYTES: usize = 4;

pub(super) struct Object<'a> {
    pub(super) name: String,
    /// Where the mesh starts in the file, for errors.
    pub(super) start: Reader<'a>,
    /// The mesh matrix: from the object's local space to the space of its stored vertices, in the file's axes.
    pub(super) matrix: Mat4,
    /// The stored geometry, in the engine's axes. It is unindexed: each face has three vertices of its own, in order.
    pub(super) geometry: MeshPart,
    /// The material index of each face.
    pub(super) materials: Vec<Option<usize>>,
}

impl<'a> Object<'a> {
    /// Reads a mesh chunk. `by_name` gives each material's index. `None` if the mesh has no face list.
    pub(super) fn read(name: &str, start: Reader<'a>, by_name: &HashMap<&str, usize>) -> Result<Option<Self>> {
        let mesh = Chunks::read(start)?;
        let Some(mut data) = mesh.first(id::FACES) else { return Ok(None) };
        let positions = mesh.list(id::POSITIONS, POSITION_BYTES, |mut record| record.vec3().map(z_up_to_y_up))?;
        let uvs = mesh.list(id::UVS, UV_BYTES, |mut record| read_uv(&mut record).map(|uv| vec2(uv.x, 1.0 - uv.y)))?;
        let vertex =
            |index: usize| Vertex::new(positions[index]).with_uv(uvs.get(index).copied().unwrap_or(vec2(0.0, 0.0)));
        let faces = read_list(&mut data, FACE_BYTES, |mut record| {
            let [a, b, c] = read_three(|| read_u16_index(&mut record, positions.len(), "vertex"))?;
            Ok([c, b, a].map(vertex))
        })?;

        let face_chunks = Chunks::read(data)?;
        let mut materials = vec![None; faces.len()];
        for mut group in face_chunks.all(id::FACE_MATERIAL) {
            let material = by_name.get(group.text()?.as_str()).copied();
            for face in
                read_list(&mut group, FACE_INDEX_BYTES, |mut record| read_u16_index(&mut record, faces.len(), "face"))?
            {
                materials[face] = material;
            }
        }
        let mut geometry = MeshPart::new(faces.into_flattened(), (0..3 * materials.len() as u32).collect());
        make_flat(&mut geometry.vertices, &mut geometry.indices);
        if let Some(mut data) = face_chunks.first(id::SMOOTHING_GROUPS) {
            let count = materials.len().min(data.remaining() / SMOOTHING_MASK_BYTES);
            let groups = data.records(count, SMOOTHING_MASK_BYTES, |mut record| record.u32())?;
            apply_smoothing_groups(&mut geometry.vertices, &groups);
        }
        let matrix = mesh.first(id::MESH_MATRIX).map_or(Ok(Mat4::one()), read_matrix)?;
        Ok(Some(Self { name: name.to_owned(), start, matrix, geometry, materials }))
    }
}

fn read_matrix(mut data: Reader<'_>) -> Result<Mat4> {
    let mut column = |w: f32| read_three(|| read_f32_or_zero(&mut data)).map(|axis| Vec3::from(axis).extend(w));
    Ok(Mat4::from_cols(column(0.0)?, column(0.0)?, column(0.0)?, column(1.0)?))
}

/// Averages the normals of faces that meet at a position and share a smoothing group. `groups` has a mask for each
/// face, with a bit for each of its groups.
fn apply_smoothing_groups(vertices: &mut [Vertex], groups: &[u32]) {
    let groups_in = |bits: u32| (0..u32::BITS as usize).filter(move |&group| bits & (1 << group) != 0);
    let mut sums: [SmoothNormals; u32::BITS as usize] = Default::default();
    for (face, &bits) in vertices.chunks(3).zip(groups) {
        for group in groups_in(bits) {
            sums[group].add(face, &[0, 1, 2]);
        }
    }
    for (face, &bits) in vertices.chunks_mut(3).zip(groups) {
        for vertex in face {
            let sum = groups_in(bits).map(|group| sums[group].sum_at(vertex)).sum();
            // The two sides of a thin sheet may be in one group. Their normals then cancel out, and the flat normal is
            // kept.
            if let Some(normal) = try_normalize(sum).filter(|normal| normal.dot(vertex.normal) > 0.0) {
                vertex.normal = normal;
            }
        }
    }
}
