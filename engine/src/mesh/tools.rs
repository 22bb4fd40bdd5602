//! New meshes from old ones: other normals, tangents, another place, fewer vertices, other texture coordinates.

use cgmath::{InnerSpace, Matrix3, MetricSpace, SquareMatrix, Zero};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::normals::{SmoothNormals, face_normal, make_flat};
use super::{Mesh, MeshBuffer};
use crate::base::{Finite, Handle, Mat4, Vec3, accept, perpendicular_to, unit, vec2};
use crate::video::{Geometry, Vertex};

/// Each tool leaves this mesh as it is, and gives a new one with the same buffers, materials and names. Of an
/// animated mesh, that is the rest pose, which does not move. A level's markers stay with the original.
impl Mesh {
    /// With normals that are the mean, by area, of all triangles that meet at a position, across texture seams and
    /// buffers too.
    #[doc(alias = "recalculateNormals", alias = "IMeshManipulator")]
    #[must_use]
    pub fn with_smooth_normals(&self) -> Handle<Self> {
        let mut normals = SmoothNormals::default();
        for geometry in self.buffers().iter().map(MeshBuffer::geometry) {
            normals.add(geometry.vertices(), geometry.indices());
        }
        self.reshaped(|vertices, _| normals.apply(vertices))
    }

    /// With three vertices for each triangle, which face its way.
    #[doc(alias = "createMeshUniquePrimitives")]
    #[must_use]
    pub fn with_flat_normals(&self) -> Handle<Self> {
        self.reshaped(|vertices, indices| make_flat(vertices, indices))
    }

    /// With each [`Vertex::tangent`] worked out from the normals and the first texture coordinates. A vertex on the
    /// line where a texture is mirrored becomes two.
    #[doc(alias = "createMeshWithTangents", alias = "recalculateTangents")]
    #[must_use]
    pub fn with_tangents(&self) -> Handle<Self> {
        self.reshaped(|vertices, indices| add_tangents(vertices, indices))
    }

    /// With `matrix` applied to its positions, normals and tangents. A mirrored mesh still faces outwards.
    ///
    /// If that would leave a position that is not finite, it warns and gives a plain copy.
    #[doc(alias = "transformMesh", alias = "scaleMesh")]
    #[must_use]
    pub fn transformed(&self, matrix: Mat4) -> Handle<Self> {
        let moved = |position: Vec3| (matrix * position.extend(1.0)).truncate();
        let positions = self.buffers().iter().flat_map(|buffer| buffer.geometry().vertices()).map(|it| it.position);
        if positions.map(moved).find(|it| !it.is_all_finite()).is_some_and(|it| !accept("Mesh::transformed", &it)) {
            return self.reshaped(|_, _| {});
        }
        let [x, y, z] = [matrix.x, matrix.y, matrix.z].map(|column| column.truncate());
        let linear = Matrix3::from_cols(x, y, z);
        let handedness = if linear.determinant() < 0.0 { -1.0 } else { 1.0 };
        // The inverse transpose but for its length, which a matrix that flattens has too.
        let for_normals = Matrix3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * handedness;
        self.reshaped(|vertices, indices| {
            for Vertex { position, normal, tangent, .. } in vertices {
                *position = moved(*position);
                *normal = unit(for_normals * *normal).unwrap_or(*normal);
                *tangent = unit(linear * tangent.truncate()).map_or(*tangent, |it| it.extend(tangent.w * handedness));
            }
            if handedness < 0.0 {
                reverse(indices);
            }
        })
    }

    /// Inside out: each triangle and each normal faces the other way.
    #[doc(alias = "flipSurfaces")]
    #[must_use]
    pub fn flipped(&self) -> Handle<Self> {
        self.reshaped(|vertices, indices| {
            reverse(indices);
            for vertex in vertices {
                (vertex.normal, vertex.tangent.w) = (-vertex.normal, -vertex.tangent.w);
            }
        })
    }

    /// With each vertex replaced by an earlier one of its buffer that is at most `tolerance` away and otherwise alike,
    /// so that creases and texture seams stay. Triangles that collapse and vertices that nothing uses are left out.
    #[doc(alias = "createMeshWelded")]
    #[must_use]
    pub fn welded(&self, tolerance: f32) -> Handle<Self> {
        let tolerance = if accept("Mesh::welded", &tolerance) { tolerance.max(0.0) } else { 0.0 };
        self.reshaped(|vertices, indices| weld(vertices, indices, tolerance.into()))
    }

    /// With the texture projected onto each triangle along the axis that it faces most, and repeated
    /// `repeats_per_unit` times in each unit of length: (u, v) follows (y, z), (x, z) or (x, y).
    #[doc(alias = "makePlanarTextureMapping")]
    #[must_use]
    pub fn with_planar_mapping(&self, repeats_per_unit: f32) -> Handle<Self> {
        if !accept("Mesh::with_planar_mapping", &repeats_per_unit) {
            return self.reshaped(|_, _| {});
        }
        self.reshaped(|vertices, indices| {
            let axes = split_by(vertices, indices, |vertices, corners| {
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

    /// `edit` must leave positions finite and indices in range.
    fn reshaped(&self, mut edit: impl FnMut(&mut Vec<Vertex>, &mut Vec<u32>)) -> Handle<Self> {
        let buffers = self.buffers().iter().map(|old| {
            let (mut vertices, mut indices) = (old.geometry().vertices().to_vec(), old.geometry().indices().to_vec());
            edit(&mut vertices, &mut indices);
            let mut buffer = MeshBuffer::new(&Geometry::from_valid(vertices, indices), old.material().clone());
            (buffer.name, buffer.material_name) = (old.name.clone(), old.material_name.clone());
            buffer
        });
        Handle::new(Self::of(buffers.collect(), self.material_names().to_vec(), None))
    }
}

fn reverse(indices: &mut [u32]) {
    indices.chunks_exact_mut(3).for_each(|corners| corners.swap(1, 2));
}

/// Has only triangles of one kind share a vertex, and drops unused ones. Returns the kind of each new vertex.
fn split_by<Kind: Copy + Eq + std::hash::Hash>(
    vertices: &mut Vec<Vertex>,
    indices: &mut [u32],
    kind_of: impl Fn(&[Vertex], [u32; 3]) -> Kind,
) -> Vec<Kind> {
    let (old, mut kinds, mut copies) = (std::mem::take(vertices), Vec::new(), FxHashMap::default());
    for corners in indices.as_chunks_mut().0 {
        let kind = kind_of(&old, *corners);
        *corners = corners.map(|index| {
            *copies.entry((index, kind)).or_insert_with(|| {
                vertices.push(old[index as usize]);
                kinds.push(kind);
                kinds.len() as u32 - 1
            })
        });
    }
    kinds
}

/// The directions in which u and v grow on a triangle; zero if its texture has no area.
fn texture_axes(vertices: &[Vertex], corners: [u32; 3]) -> [Vec3; 2] {
    let [a, b, c] = corners.map(|index| &vertices[index as usize]);
    let (to_b, to_c, uv_b, uv_c) = (b.position - a.position, c.position - a.position, b.uv - a.uv, c.uv - a.uv);
    [to_b * uv_c.y - to_c * uv_b.y, to_c * uv_b.x - to_b * uv_c.x]
        .map(|axis| unit(axis / uv_b.perp_dot(uv_c)).unwrap_or(Vec3::zero()))
}

fn add_tangents(vertices: &mut Vec<Vertex>, indices: &mut [u32]) {
    let mirrored = split_by(vertices, indices, |vertices, corners| {
        let [along_u, along_v] = texture_axes(vertices, corners);
        let normal: Vec3 = corners.iter().map(|&index| vertices[index as usize].normal).sum();
        normal.cross(along_u).dot(along_v) < 0.0
    });
    let mut sums = vec![Vec3::zero(); vertices.len()];
    for &corners in indices.as_chunks().0 {
        let by_area = texture_axes(vertices, corners)[0] * face_normal(vertices, corners).magnitude();
        corners.into_iter().for_each(|index| sums[index as usize] += by_area);
    }
    for ((vertex, sum), is_mirrored) in vertices.iter_mut().zip(sums).zip(mirrored) {
        let normal = unit(vertex.normal).unwrap_or(Vec3::unit_y());
        let tangent = unit(normal.cross(sum).cross(normal)).unwrap_or_else(|| perpendicular_to(normal));
        vertex.tangent = tangent.extend(if is_mirrored { -1.0 } else { 1.0 });
    }
}

/// All but the position, rounded to steps of 1/4096.
fn appearance(vertex: &Vertex) -> [i64; 15] {
    let Vertex { normal, uv, second_uv, tangent, color, .. } = *vertex;
    let [r, g, b, a] = color.to_array();
    let [x, y, z, w]: [f32; 4] = tangent.into();
    [normal.x, normal.y, normal.z, uv.x, uv.y, second_uv.x, second_uv.y, x, y, z, w, r, g, b, a]
        .map(|number| (number * 4096.0).round() as i64)
}

fn weld(vertices: &mut Vec<Vertex>, indices: &mut Vec<u32>, tolerance: f64) {
    // In cells of twice the tolerance, all that is near enough lies in the two by two by two nearest.
    let cell_side = (2.0 * tolerance).max(f32::MIN_POSITIVE.into());
    let place = |index: u32| vertices[index as usize].position.map(f64::from);
    let mut appearances = FxHashMap::default();
    let mut cells: FxHashMap<(usize, [u64; 3]), SmallVec<[u32; 2]>> = FxHashMap::default();
    let mut replacement = |(index, vertex): (u32, &Vertex)| {
        let next_number = appearances.len();
        let (look, position) = (*appearances.entry(appearance(vertex)).or_insert(next_number), place(index));
        // Adding zero turns -0 into 0.
        let cell = |shift: [f64; 3]| {
            [0, 1, 2].map(|axis| ((position[axis] / cell_side + shift[axis]).floor() + 0.0).to_bits())
        };
        let around = (0..8).map(|corner| cell([1, 2, 4].map(|bit| if corner & bit == 0 { -0.5 } else { 0.5 })));
        let kept = around.filter_map(|cell| cells.get(&(look, cell))).flatten().copied();
        let earlier = kept.filter(|&kept| place(kept).distance(position) <= tolerance).min();
        earlier.unwrap_or_else(|| {
            cells.entry((look, cell([0.0; 3]))).or_default().push(index);
            index
        })
    };
    let replacements: Vec<u32> = (0..).zip(&*vertices).map(&mut replacement).collect();
    let triangles = indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.map(|it| replacements[it as usize]));
    *indices = triangles.filter(|[a, b, c]| a != b && b != c && c != a).flatten().collect();
    split_by(vertices, indices, |_, _| ());
}
