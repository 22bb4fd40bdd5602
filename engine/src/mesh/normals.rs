//! Flat and smooth vertex normals, computed from triangles.

use rustc_hash::FxHashMap;

use crate::base::{Vec3, try_normalize};
use crate::video::Vertex;

/// The unnormalised normal of a triangle. Its length is twice the triangle's area.
pub(super) fn face_normal(vertices: &[Vertex], corners: [u32; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|index| vertices[index as usize].position);
    (b - a).cross(c - a)
}

/// Flat shading: gives each triangle three unshared vertices that carry its face normal.
pub(in crate::mesh) fn make_flat(vertices: &mut Vec<Vertex>, indices: &mut [u32]) {
    let facets = indices.as_chunks().0.iter().flat_map(|&corners: &[u32; 3]| {
        let normal = try_normalize(face_normal(vertices, corners)).unwrap_or(Vec3::unit_y());
        corners.map(|index| vertices[index as usize].with_normal(normal))
    });
    *vertices = facets.collect();
    for (index, new_index) in indices.iter_mut().zip(0..) {
        *index = new_index;
    }
}

/// Accumulates area-weighted face normals for each vertex position.
///
/// Keying by position instead of by index keeps the shading smooth across texture seams, where vertices are split.
#[derive(Default)]
pub(in crate::mesh) struct SmoothNormals(FxHashMap<[u32; 3], Vec3>);

impl SmoothNormals {
    /// Adds the normal of each triangle to the sums at its three positions.
    pub(in crate::mesh) fn add(&mut self, vertices: &[Vertex], indices: &[u32]) {
        for &corners in indices.as_chunks().0 {
            let normal = face_normal(vertices, corners);
            for index in corners {
                self.0
                    .entry(position_key(&vertices[index as usize]))
                    .and_modify(|sum| *sum += normal)
                    .or_insert(normal);
            }
        }
    }

    /// The unnormalised sum at `vertex`'s position. It is zero if no added triangle has a corner there.
    pub(in crate::mesh) fn sum_at(&self, vertex: &Vertex) -> Vec3 {
        self.0.get(&position_key(vertex)).copied().unwrap_or(Vec3::new(0.0, 0.0, 0.0))
    }

    /// Sets each vertex's normal to the normalised sum at its position, or to +Y where that sum is zero.
    pub(in crate::mesh) fn apply(&self, vertices: &mut [Vertex]) {
        for vertex in vertices {
            vertex.normal = try_normalize(self.sum_at(vertex)).unwrap_or(Vec3::unit_y());
        }
    }
}

pub(super) fn position_key(vertex: &Vertex) -> [u32; 3] {
    // Adding zero turns -0 into 0.
    vertex.position.map(|coordinate| (coordinate + 0.0).to_bits()).into()
}
