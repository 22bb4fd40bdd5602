//! MikkTSpace tangents: those that Blender and most other tools bake normal maps against.

use bevy_mikktspace::TangentSpace;
use cgmath::{InnerSpace, Vector4};
use rustc_hash::FxHashMap;

use super::normals::position_key;
use crate::base::{Vec2, Vec3, perpendicular_to, try_normalize};
use crate::video::Vertex;

/// MikkTSpace takes time in the square of the triangles that meet at a vertex. Where more than this many do, they are
/// given to it in batches of this size.
const MAX_TRIANGLES_AT_VERTEX: usize = 128;

/// Sets each vertex's tangent from the normals and the texture coordinates that `uv_of` gives. A vertex whose corners
/// get different tangents is split, and an unused one is dropped. Returns the old index of each new vertex.
pub(super) fn add_tangents(
    vertices: &mut Vec<Vertex>,
    indices: &mut [u32],
    uv_of: impl Fn(&Vertex) -> Vec2,
) -> Vec<u32> {
    let old = std::mem::take(vertices);
    let spaces = tangent_spaces(&old, &old.iter().map(uv_of).collect::<Vec<_>>(), indices.as_chunks().0);
    let mut sources = Vec::new();
    let mut copies = FxHashMap::default();
    for (index, space) in indices.iter_mut().zip(spaces.into_flattened()) {
        let vertex = old[*index as usize];
        let tangent = unit_tangent(&vertex, space);
        let bits: [u32; 4] = tangent.map(|number| (number + 0.0).to_bits()).into();
        *index = *copies.entry((*index, bits)).or_insert_with(|| {
            vertices.push(Vertex { tangent, ..vertex });
            sources.push(*index);
            sources.len() as u32 - 1
        });
    }
    sources
}

/// The tangent space at each corner of each triangle.
fn tangent_spaces(vertices: &[Vertex], uvs: &[Vec2], triangles: &[[u32; 3]]) -> Vec<[Option<TangentSpace>; 3]> {
    let key_of = |index: u32| position_key(&vertices[index as usize]);
    let mut triangles_at: FxHashMap<_, usize> = FxHashMap::default();
    for &index in triangles.as_flattened() {
        *triangles_at.entry(key_of(index)).or_default() += 1;
    }
    let is_crowded = |&index: &u32| triangles_at[&key_of(index)] > MAX_TRIANGLES_AT_VERTEX;
    // MikkTSpace would search all the other triangles for each one that has collapsed.
    let has_not_collapsed = |&triangle: &usize| {
        let [a, b, c] = triangles[triangle].map(key_of);
        a != b && b != c && c != a
    };
    let (crowded, ordinary): (Vec<usize>, Vec<usize>) = (0..triangles.len())
        .filter(has_not_collapsed)
        .partition(|&triangle| triangles[triangle].iter().any(is_crowded));

    let mut spaces = vec![[None; 3]; triangles.len()];
    for faces in crowded.chunks(MAX_TRIANGLES_AT_VERTEX).chain([&ordinary[..]]).filter(|faces| !faces.is_empty()) {
        // A corner that is left without a tangent gets an arbitrary one.
        bevy_mikktspace::generate_tangents(&mut Batch { vertices, uvs, triangles, faces, spaces: &mut spaces }).ok();
    }
    spaces
}

/// The tangent as [`Vertex::tangent`] defines it. Where the texture has no area, any direction along the surface does.
fn unit_tangent(vertex: &Vertex, space: Option<TangentSpace>) -> Vector4<f32> {
    let normal = unit_normal(vertex);
    let space = space.unwrap_or_default();
    let along_surface = normal.cross(space.tangent().into()).cross(normal);
    let tangent = try_normalize(along_surface).unwrap_or_else(|| perpendicular_to(normal));
    // MikkTSpace's own sign would be wrong for a normal that disagrees with the winding order.
    let is_mirrored = normal.cross(tangent).dot(space.bi_tangent().into()) < 0.0;
    tangent.extend(if is_mirrored { -1.0 } else { 1.0 })
}

fn unit_normal(vertex: &Vertex) -> Vec3 {
    try_normalize(vertex.normal).unwrap_or(Vec3::unit_y())
}

/// Some of a mesh's triangles, as MikkTSpace reads them.
struct Batch<'a> {
    vertices: &'a [Vertex],
    uvs: &'a [Vec2],
    triangles: &'a [[u32; 3]],
    /// Indices into `triangles` and `spaces`.
    faces: &'a [usize],
    spaces: &'a mut [[Option<TangentSpace>; 3]],
}

impl Batch<'_> {
    fn index(&self, face: usize, corner: usize) -> usize {
        self.triangles[self.faces[face]][corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Batch<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.vertices[self.index(face, corner)].position.into()
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        unit_normal(&self.vertices[self.index(face, corner)]).into()
    }

    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        self.uvs[self.index(face, corner)].into()
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        self.spaces[self.faces[face]][corner] = space;
    }
}
