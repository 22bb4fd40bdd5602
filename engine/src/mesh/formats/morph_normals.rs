//! Normal offsets for morph targets whose file gives only positions.

use cgmath::{InnerSpace, Zero};
use rustc_hash::FxHashMap;

use super::budget::MemoryBudget;
use crate::base::{Finite, Quat, Result, Vec3, try_normalize};
use crate::mesh::MeshPart;
use crate::video::Topology;

/// A target that turns no normal by more than this many radians needs no normal offsets.
const NEGLIGIBLE_TURN: f32 = 1e-4;

/// Gives normal offsets to each of the part's morph targets that has none. A normal turns as the faces round its vertex
/// do, so the artist's normals and hard edges are kept. `control_points` has each vertex's position index in the file.
pub(super) fn add_morph_normals(part: &mut MeshPart, control_points: &[u32], budget: &MemoryBudget) -> Result<()> {
    let MeshPart { topology, vertices, indices, morph_targets, .. } = part;
    if *topology != Topology::Triangles || morph_targets.iter().all(|target| !target.normals.is_empty()) {
        return Ok(());
    }
    // Vertices that only a texture seam parts share their faces, or the seam would show.
    let mut group_indices = FxHashMap::default();
    let mut groups = Vec::with_capacity(vertices.len());
    for (vertex, &point) in vertices.iter().zip(control_points) {
        let normal: [u32; 3] = vertex.normal.map(|number| (number + 0.0).to_bits()).into();
        let next = group_indices.len();
        groups.push(*group_indices.entry((point, normal)).or_insert(next));
    }
    let face_normal_sums = |position_of: &dyn Fn(usize) -> Vec3| {
        let mut sums = vec![Vec3::zero(); group_indices.len()];
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| position_of(index as usize));
            let normal = (b - a).cross(c - a);
            for &index in corners {
                sums[groups[index as usize]] += normal;
            }
        }
        sums
    };

    let at_rest = face_normal_sums(&|index| vertices[index].position);
    for target in morph_targets.iter_mut().filter(|target| target.normals.is_empty()) {
        // The indices are charged for the work of walking them.
        budget.spend::<u8>(vertices.len() * size_of::<Vec3>() + indices.len())?;
        let morphed = face_normal_sums(&|index| vertices[index].position + target.positions[index]);
        let offset_of = |normal: Vec3, group: usize| {
            let turn = Quat::from_arc(try_normalize(at_rest[group])?, try_normalize(morphed[group])?, None);
            Some(turn * normal - normal).filter(|offset| offset.is_all_finite())
        };
        let offsets = vertices.iter().zip(&groups).map(|(vertex, &group)| offset_of(vertex.normal, group));
        let offsets: Vec<Vec3> = offsets.map(|offset| offset.unwrap_or(Vec3::zero())).collect();
        if offsets.iter().any(|offset| offset.magnitude() > NEGLIGIBLE_TURN) {
            target.normals = offsets;
        }
    }
    Ok(())
}
