//! A B3D `MESH` chunk: its vertices, their bone weights, and its triangles grouped by brush.

use cgmath::InnerSpace;
use rustc_hash::FxHashMap;

use crate::base::{Color, Mat4, Result, try_normalize};
use crate::io::Reader;
use crate::mesh::formats::assembly::fill_in_normals;
use crate::mesh::formats::binary::{NO_NORMAL, read_counts, read_normal, read_rgba, read_uv, require_finite};
use crate::mesh::{Influence, MaterialData, MeshPart};
use crate::video::Vertex;

// The bits of a `VRTS` chunk's flags.
const HAS_NORMALS: usize = 1;
const HAS_COLORS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct JointWeight {
    pub(super) joint: u32,
    pub(super) weight: f32,
}

/// A `TRIS` chunk: triangles that share a brush.
pub(super) struct Surface {
    pub(super) brush: Option<usize>,
    /// Three indices into the mesh's vertices for each triangle.
    pub(super) indices: Vec<usize>,
}

#[derive(Default)]
pub(super) struct NodeMesh {
    /// The joint of the node that holds the mesh.
    pub(super) node: usize,
    /// The mesh's offset in the file, for errors.
    pub(super) offset: usize,
    pub(super) vertices: Vec<Vertex>,
    pub(super) has_colors: bool,
    /// The bone weights of each vertex.
    pub(super) weights: Vec<Vec<JointWeight>>,
    pub(super) surfaces: Vec<Surface>,
}

impl NodeMesh {
    /// Reads a `VRTS` chunk, and transforms its vertices by `global`, the node's rest transform.
    pub(super) fn read_vertices(&mut self, mut data: Reader<'_>, global: Mat4) -> Result<()> {
        let [flags, uv_sets, numbers_per_set] = read_counts(&mut data)?;
        self.has_colors = flags & HAS_COLORS != 0;
        // The cofactor matrix keeps normals perpendicular to their surface under non-uniform scale.
        let [x, y, z] = [global.x, global.y, global.z].map(|axis| axis.truncate());
        let normal_matrix = cgmath::Matrix3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * x.cross(y).dot(z).signum();
        let set_bytes = numbers_per_set.saturating_mul(4);
        while !data.is_empty() {
            let mut vertex = Vertex::new(require_finite(data, (global * data.vec3()?.extend(1.0)).truncate())?);
            let stored = if flags & HAS_NORMALS != 0 { read_normal(&mut data)? } else { NO_NORMAL };
            vertex.normal = try_normalize(normal_matrix * stored).unwrap_or(NO_NORMAL);
            if self.has_colors {
                vertex.color = read_rgba(&mut data)?;
            }
            let mut sets = data.take(uv_sets.saturating_mul(set_bytes))?;
            if numbers_per_set >= 2 {
                for set in [&mut vertex.uv, &mut vertex.second_uv].into_iter().take(uv_sets) {
                    *set = read_uv(&mut sets.take(set_bytes)?)?;
                }
            }
            self.vertices.push(vertex);
        }
        Ok(())
    }

    /// The part for `surface`, with only the vertices that its triangles use.
    pub(super) fn part(&self, surface: &Surface, materials: &[MaterialData]) -> MeshPart {
        let material = surface.brush;
        let diffuse = material.map_or(Color::WHITE, |index| materials[index].diffuse);
        let tint = if self.has_colors { Color::WHITE.with_alpha(diffuse.a) } else { diffuse };
        let mut part = MeshPart { material, ..MeshPart::default() };
        let mut vertex_of = FxHashMap::default();
        for &source_index in &surface.indices {
            part.indices.push(*vertex_of.entry(source_index).or_insert_with(|| {
                let index = part.vertices.len() as u32;
                let vertex = self.vertices[source_index];
                part.vertices.push(vertex.with_color(vertex.color * tint));
                let weights = self.weights[source_index].iter();
                part.influences
                    .extend(weights.map(|&JointWeight { joint, weight }| Influence::new(index, joint, weight)));
                index
            }));
        }
        fill_in_normals(&mut part);
        part
    }
}
