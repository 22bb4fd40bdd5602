//! Normals for triangles that came without.

use rustc_hash::FxHashMap;

use crate::base::{Vec3, unit};
use crate::video::Vertex;

/// Its length is twice the triangle's area.
pub(super) fn face_normal(vertices: &[Vertex], corners: [u32; 3]) -> Vec3 {
    let [a, b, c] = corners.map(|index| vertices[index as usize].position);
    (b - a).cross(c - a)
}

/// Gives each triangle three vertices of its own, which face its way.
pub(in crate::mesh) fn make_flat(vertices: &mut Vec<Vertex>, indices: &mut [u32]) {
    let facets = indices.as_chunks().0.iter().flat_map(|&corners: &[u32; 3]| {
        let normal = unit(face_normal(vertices, corners)).unwrap_or(Vec3::unit_y());
        corners.map(|index| vertices[index as usize].with_normal(normal))
    });
    *vertices = facets.collect();
    indices.iter_mut().zip(0..).for_each(|(index, position)| *index = position);
}

/// The normals of triangles that meet at one position, summed by area. Going by position hides texture seams.
#[derive(Default)]
pub(in crate::mesh) struct SmoothNormals(FxHashMap<[u32; 3], Vec3>);

impl SmoothNormals {
    pub(in crate::mesh) fn add(&mut self, vertices: &[Vertex], indices: &[u32]) {
        for &corners in indices.as_chunks().0 {
            let normal = face_normal(vertices, corners);
            for index in corners {
                self.0.entry(key(&vertices[index as usize])).and_modify(|sum| *sum += normal).or_insert(normal);
            }
        }
    }

    pub(in crate::mesh) fn apply(&self, vertices: &mut [Vertex]) {
        for vertex in vertices {
            vertex.normal = self.0.get(&key(vertex)).and_then(|&sum| unit(sum)).unwrap_or(Vec3::unit_y());
        }
    }
}

fn key(vertex: &Vertex) -> [u32; 3] {
    // Adding zero turns -0 into 0.
    vertex.position.map(|coordinate| (coordinate + 0.0).to_bits()).into()
}
