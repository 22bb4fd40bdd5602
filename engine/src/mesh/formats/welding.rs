//! Builds a part from faces whose corners index each attribute separately, as in FBX and Collada.

use rustc_hash::FxHashMap;

use super::assembly::fill_in_normals;
use super::binary::NO_NORMAL;
use super::budget::MemoryBudget;
use super::triangulation::Triangulator;
use crate::base::{Result, Vec3};
use crate::mesh::MeshPart;
use crate::video::{Topology, Vertex};

/// A corner of a face, already mirrored into the engine's space.
#[derive(Clone, Copy)]
pub(super) struct Corner {
    /// The index of the corner's position in the file. Skin weights and morph targets refer to it.
    pub(super) control_point: u32,
    /// Its position must be finite. Its normal may be `NO_NORMAL`.
    pub(super) vertex: Vertex,
}

/// Collects faces into a part, in which equal corners share a vertex.
pub(super) struct Welder {
    part: MeshPart,
    control_points: Vec<u32>,
    by_bits: FxHashMap<[u32; 12], u32>,
}

/// A part, and the control point of each of its vertices.
pub(super) struct WeldedPart {
    pub(super) part: MeshPart,
    pub(super) control_points: Vec<u32>,
}

impl Welder {
    pub(super) fn new(name: &str, topology: Topology) -> Self {
        let part = MeshPart { name: name.to_owned(), topology, ..MeshPart::default() };
        Self { part, control_points: Vec::new(), by_bits: FxHashMap::default() }
    }

    /// Adds a polygon, a line or a point, as the part's topology says. Mirroring has reversed a polygon's winding
    /// order, which is restored here.
    pub(super) fn add_face(
        &mut self,
        corners: &[Corner],
        triangulator: &mut Triangulator<'_>,
        budget: &MemoryBudget,
    ) -> Result<()> {
        budget.spend::<[u32; 3]>(corners.len())?;
        if self.part.topology != Topology::Triangles {
            return corners.iter().try_for_each(|corner| self.add_corner(corner, budget));
        }
        for triangle in triangulator.triangulate(corners.iter().map(|corner| corner.vertex.position)) {
            for &corner in triangle.iter().rev() {
                self.add_corner(&corners[corner], budget)?;
            }
        }
        Ok(())
    }

    fn add_corner(&mut self, &Corner { control_point, vertex }: &Corner, budget: &MemoryBudget) -> Result<()> {
        let Vertex { normal, uv, second_uv, color, .. } = vertex;
        let [r, g, b, a] = color.to_array();
        let mut bits =
            [0.0, normal.x, normal.y, normal.z, uv.x, uv.y, second_uv.x, second_uv.y, r, g, b, a].map(f32::to_bits);
        bits[0] = control_point;
        let next = self.part.vertices.len() as u32;
        let index = *self.by_bits.entry(bits).or_insert(next);
        if index == next {
            budget.spend::<Vertex>(1)?;
            self.part.vertices.push(vertex);
            self.control_points.push(control_point);
        }
        self.part.indices.push(index);
        Ok(())
    }

    pub(super) fn finish(self) -> WeldedPart {
        let Self { mut part, control_points, by_bits: _ } = self;
        if part.topology == Topology::Triangles {
            fill_in_normals(&mut part);
        } else {
            for vertex in part.vertices.iter_mut().filter(|vertex| vertex.normal == NO_NORMAL) {
                vertex.normal = Vec3::unit_y();
            }
        }
        WeldedPart { part, control_points }
    }
}
