//! A [`Geometry`] before it has a handle: validated and measured, on any thread.

use cgmath::Zero;

use super::geometry::{Geometry, Topology};
use super::skinning::SkinVertex;
use super::vertex::Vertex;
use crate::base::{Aabb, Color, Error, ErrorKind, Finite, Handle, Result, vec2};

/// The fields are those of [`Geometry`].
pub(crate) struct GeometryData {
    pub(crate) vertices: Vec<Vertex>,
    pub(crate) indices: Vec<u32>,
    pub(crate) topology: Topology,
    pub(super) skin: Vec<SkinVertex>,
    pub(super) max_influences: u8,
    pub(super) has_second_uv: bool,
    pub(super) has_normals: bool,
    pub(crate) has_tangents: bool,
    pub(crate) bounds: Aabb,
    pub(super) uniform_color: Option<Color>,
}

impl GeometryData {
    /// Makes the checks of [`Geometry::with_topology`]. `skin` is empty, or has the joints and weights of each vertex.
    pub(crate) fn new(
        topology: Topology,
        mut vertices: Vec<Vertex>,
        indices: Vec<u32>,
        skin: Vec<SkinVertex>,
    ) -> Result<Self> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::InvalidCall, cause));
        let noun = topology.noun();
        if !indices.len().is_multiple_of(topology.indices_per_primitive()) {
            return invalid(format!("{} indices are not a whole number of {noun}s", indices.len()));
        }
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return invalid(format!("a {noun} uses vertex {index}, but there are only {}", vertices.len()));
        }
        if let Some(index) = vertices.iter().position(|vertex| !vertex.position.is_all_finite()) {
            return invalid(format!("the position of vertex {index} is not finite"));
        }
        for vertex in &mut vertices {
            vertex.reset_non_finite();
        }
        let max_influences = skin.iter().map(SkinVertex::influence_count).max().unwrap_or(0);
        Ok(Self { skin, max_influences, ..Self::from_valid(topology, vertices, indices) })
    }

    /// As [`new`](Self::new), with no skin and no checks.
    pub(crate) fn from_valid(topology: Topology, vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let first_color = vertices.first().map(|vertex| vertex.color);
        Self {
            has_second_uv: vertices.iter().any(|vertex| vertex.second_uv != vec2(0.0, 0.0)),
            has_normals: vertices.iter().any(|vertex| !vertex.normal.is_zero()),
            has_tangents: vertices.iter().any(|vertex| !vertex.tangent.truncate().is_zero()),
            bounds: Aabb::around(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default(),
            uniform_color: first_color.filter(|&color| vertices.iter().all(|vertex| vertex.color == color)),
            vertices,
            indices,
            topology,
            skin: Vec::new(),
            max_influences: 0,
        }
    }

    pub(crate) fn into_handle(self) -> Handle<Geometry> {
        Handle::new(Geometry::from_data(self))
    }
}
