//! Mesh processing: normals, tangents, transforms, welding and planar texture mapping. Each method returns a new mesh.

use cgmath::{Matrix3, MetricSpace, SquareMatrix};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::normals::{SmoothNormals, face_normal, make_flat};
use super::tangents::add_tangents;
use super::{Mesh, MeshBuffer};
use crate::base::{Finite, Handle, Mat4, Vec3, check_finite, try_normalize, vec2};
use crate::video::{Geometry, Topology, Vertex};

/// Each of these methods leaves this mesh unchanged, and returns a new one with the same buffers, materials and names.
/// The result is static: an animated mesh gives its rest pose. A level's markers are not copied.
impl Mesh {
    /// A copy with smooth normals. Each is the area-weighted mean over all triangles that meet at the vertex's
    /// position, across texture seams and across buffers.
    #[doc(alias = "recalculateNormals", alias = "IMeshManipulator")]
    #[must_use]
    pub fn with_smooth_normals(&self) -> Handle<Self> {
        let mut normals = SmoothNormals::default();
        for geometry in self.buffers().iter().map(MeshBuffer::geometry) {
            normals.add(geometry.vertices(), geometry.indices());
        }
        self.map_buffers(|vertices, _| normals.apply(vertices))
    }

    /// A copy with flat shading: each triangle gets three unshared vertices that carry its face normal.
    #[doc(alias = "createMeshUniquePrimitives")]
    #[must_use]
    pub fn with_flat_normals(&self) -> Handle<Self> {
        self.map_buffers(|vertices, indices| make_flat(vertices, indices))
    }

    /// A copy in which each [`Vertex::tangent`] is computed from the normals and the first texture coordinates, with
    /// MikkTSpace. A vertex on a seam where the texture is mirrored is split in two.
    #[doc(alias = "createMeshWithTangents", alias = "recalculateTangents")]
    #[must_use]
    pub fn with_tangents(&self) -> Handle<Self> {
        self.map_buffers(|vertices, indices| _ = add_tangents(vertices, indices, |vertex| vertex.uv))
    }

    /// A copy with `matrix` applied to the positions, normals and tangents. If `matrix` mirrors, the winding order is
    /// reversed, so that the mesh still faces outwards.
    ///
    /// If a transformed position would not be finite, this warns and returns an unchanged copy.
    #[doc(alias = "transformMesh", alias = "scaleMesh")]
    #[must_use]
    pub fn transformed(&self, matrix: Mat4) -> Handle<Self> {
        let transform_point = |position: Vec3| (matrix * position.extend(1.0)).truncate();
        let vertices = self.buffers().iter().flat_map(|buffer| buffer.geometry().vertices());
        let overflowed =
            vertices.map(|vertex| transform_point(vertex.position)).find(|position| !position.is_all_finite());
        if overflowed.is_some_and(|position| !check_finite("Mesh::transformed", &position)) {
            return self.map_buffers(|_, _| {});
        }
        let [x, y, z] = [matrix.x, matrix.y, matrix.z].map(|column| column.truncate());
        let linear = Matrix3::from_cols(x, y, z);
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        // The cofactor matrix is the inverse transpose up to scale, and exists even when `matrix` is singular.
        let normal_matrix = Matrix3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        self.map_primitives(|topology, vertices, indices| {
            for Vertex { position, normal, tangent, .. } in vertices {
                *position = transform_point(*position);
                *normal = try_normalize(normal_matrix * *normal).unwrap_or(*normal);
                *tangent = try_normalize(linear * tangent.truncate())
                    .map_or(*tangent, |xyz| xyz.extend(tangent.w * handedness));
            }
            if handedness < 0.0 && topology == Topology::Triangles {
                reverse_winding(indices);
            }
        })
    }

    /// A copy turned inside out: the winding order is reversed and the normals are negated.
    #[doc(alias = "flipSurfaces")]
    #[must_use]
    pub fn flipped(&self) -> Handle<Self> {
        self.map_buffers(|vertices, indices| {
            reverse_winding(indices);
            for vertex in vertices {
                vertex.normal = -vertex.normal;
                vertex.tangent.w = -vertex.tangent.w;
            }
        })
    }

    /// A copy with duplicate vertices merged.
    ///
    /// A vertex is replaced by an earlier one of the same buffer that is at most `tolerance` away and has the same
    /// other attributes, so creases and texture seams stay. Degenerate triangles and unused vertices are removed.
    #[doc(alias = "createMeshWelded")]
    #[must_use]
    pub fn welded(&self, tolerance: f32) -> Handle<Self> {
        let tolerance = if check_finite("Mesh::welded", &tolerance) { tolerance.max(0.0) } else { 0.0 };
        self.map_buffers(|vertices, indices| weld(vertices, indices, tolerance.into()))
    }

    /// A copy with planar texture mapping: the texture is projected onto each triangle along the dominant axis of its
    /// normal. (u, v) then follows (y, z), (x, z) or (x, y), and repeats `repeats_per_unit` times in each unit of
    /// length.
    #[doc(alias = "makePlanarTextureMapping")]
    #[must_use]
    pub fn with_planar_mapping(&self, repeats_per_unit: f32) -> Handle<Self> {
        if !check_finite("Mesh::with_planar_mapping", &repeats_per_unit) {
            return self.map_buffers(|_, _| {});
        }
        self.map_buffers(|vertices, indices| {
            let axes = split_vertices(vertices, indices, |vertices, corners| {
                let facing = face_normal(vertices, corners).map(f32::abs);
                if facing.x > facing.y.max(facing.z) {
                    [1, 2]
                } else if facing.y > facing.z {
                    [0, 2]
                } else {
                    [0, 1]
                }
            });
            for (vertex, [u, v]) in vertices.iter_mut().zip::<Vec<[usize; 2]>>(axes) {
                vertex.uv = vec2(vertex.position[u], vertex.position[v]) * repeats_per_unit;
            }
        })
    }

    /// As `map_primitives`, for an `edit` that needs triangles. Lines and points stay as they are.
    fn map_buffers(&self, mut edit: impl FnMut(&mut Vec<Vertex>, &mut Vec<u32>)) -> Handle<Self> {
        self.map_primitives(|topology, vertices, indices| {
            if topology == Topology::Triangles {
                edit(vertices, indices);
            }
        })
    }

    /// A static copy in which `edit` has changed each buffer's vertices and indices. `edit` must leave the positions
    /// finite and the indices in range.
    fn map_primitives(&self, mut edit: impl FnMut(Topology, &mut Vec<Vertex>, &mut Vec<u32>)) -> Handle<Self> {
        let buffers = self.buffers().iter().map(|old| {
            let topology = old.geometry().topology();
            let mut vertices = old.geometry().vertices().to_vec();
            let mut indices = old.geometry().primitive_indices().to_vec();
            edit(topology, &mut vertices, &mut indices);
            for vertex in &mut vertices {
                vertex.reset_non_finite();
            }
            MeshBuffer::new(&Geometry::from_valid_primitives(topology, vertices, indices), old.material().clone())
                .with_names(old.name.clone(), old.material_name.clone())
        });
        Handle::new(Self::from_parts(buffers.collect(), self.material_names().to_vec(), None))
    }
}

/// Reverses the winding order of each triangle.
fn reverse_winding(indices: &mut [u32]) {
    for corners in indices.chunks_exact_mut(3) {
        corners.swap(1, 2);
    }
}

/// Splits vertices so that only triangles of the same group share one, and drops unused vertices. `group_of` gives a
/// triangle's group. Returns the group of each new vertex.
fn split_vertices<Group: Copy + Eq + std::hash::Hash>(
    vertices: &mut Vec<Vertex>,
    indices: &mut [u32],
    group_of: impl Fn(&[Vertex], [u32; 3]) -> Group,
) -> Vec<Group> {
    let old = std::mem::take(vertices);
    let mut groups = Vec::new();
    let mut copies = FxHashMap::default();
    for corners in indices.as_chunks_mut().0 {
        let group = group_of(&old, *corners);
        *corners = corners.map(|index| {
            *copies.entry((index, group)).or_insert_with(|| {
                vertices.push(old[index as usize]);
                groups.push(group);
                groups.len() as u32 - 1
            })
        });
    }
    groups
}

/// Every attribute of a vertex except its position, quantised so that nearly equal values compare equal.
fn quantized_attributes(vertex: &Vertex) -> [i64; 15] {
    const STEPS_PER_UNIT: f32 = 4096.0;
    let Vertex { position: _, normal, uv, second_uv, tangent, color } = *vertex;
    let [r, g, b, a] = color.to_array();
    let [x, y, z, w]: [f32; 4] = tangent.into();
    [normal.x, normal.y, normal.z, uv.x, uv.y, second_uv.x, second_uv.y, x, y, z, w, r, g, b, a]
        .map(|number| (number * STEPS_PER_UNIT).round() as i64)
}

/// A cell of the spatial hash that `weld` searches. Vertices with different attributes never share a cell.
#[derive(PartialEq, Eq, Hash)]
struct WeldCell {
    /// Identifies one value of `quantized_attributes`.
    attributes_id: usize,
    /// The bits of the cell's coordinates, which are whole `f64`s.
    coordinates: [u64; 3],
}

fn weld(vertices: &mut Vec<Vertex>, indices: &mut Vec<u32>, tolerance: f64) {
    // With cells of twice the tolerance, every vertex that is near enough lies in the 2 × 2 × 2 nearest cells.
    let cell_side = (2.0 * tolerance).max(f32::MIN_POSITIVE.into());
    let position_of = |index: u32| vertices[index as usize].position.map(f64::from);
    let mut attribute_ids = FxHashMap::default();
    let mut kept_by_cell: FxHashMap<WeldCell, SmallVec<[u32; 2]>> = FxHashMap::default();
    let mut remap = Vec::with_capacity(vertices.len());
    for (index, vertex) in (0..).zip(&*vertices) {
        let next_id = attribute_ids.len();
        let attributes_id = *attribute_ids.entry(quantized_attributes(vertex)).or_insert(next_id);
        let position = position_of(index);
        let cell_at = |shift: [f64; 3]| {
            // Adding zero turns -0 into 0.
            let coordinate = |axis: usize| ((position[axis] / cell_side + shift[axis]).floor() + 0.0).to_bits();
            WeldCell { attributes_id, coordinates: [0, 1, 2].map(coordinate) }
        };
        let shifts = (0..8).map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 }));
        let candidates = shifts.filter_map(|shift| kept_by_cell.get(&cell_at(shift))).flatten().copied();
        let duplicate = candidates.filter(|&kept| position_of(kept).distance(position) <= tolerance).min();
        if duplicate.is_none() {
            kept_by_cell.entry(cell_at([0.0; 3])).or_default().push(index);
        }
        remap.push(duplicate.unwrap_or(index));
    }
    let triangles = indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|index| remap[index as usize]));
    *indices = triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect();
    // With every triangle in one group, this only drops the unused vertices.
    split_vertices(vertices, indices, |_, _| ());
}
