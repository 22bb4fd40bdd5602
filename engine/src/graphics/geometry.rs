//! Immutable lists of triangles, lines or points.

use std::cell::{OnceCell, RefCell};

use super::geometry_data::GeometryData;
use super::packed::{GeometryBuffers, MergeSource};
use super::skinning::SkinVertex;
use super::vertex::Vertex;
use crate::base::{Aabb, Color, Error, ErrorKind, Finite, Handle, Result};

/// What a geometry's indices make of its vertices.
#[doc(alias = "E_PRIMITIVE_TYPE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices for each triangle.
    #[default]
    Triangles,
    /// Two indices for each line, which is one pixel wide.
    Lines,
    /// One index for each point, which is one pixel wide.
    Points,
}

impl Topology {
    pub(super) fn indices_per_primitive(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }

    /// What errors call one primitive.
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Triangles => "triangle",
            Self::Lines => "line",
            Self::Points => "point",
        }
    }
}

/// An indexed list of triangles, lines or points that never changes. It is uploaded to a device when it is first drawn
/// there.
///
/// Lines and points have no area, so they cast no shadow and nothing collides with them.
pub struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    topology: Topology,
    /// The joints and weights of each vertex. It is empty for a geometry that is not skinned.
    skin: Vec<SkinVertex>,
    /// The most joints that move any one vertex of `skin`.
    max_influences: u8,
    /// Set by `with_vertices`. The template holds the indices, the skin and the buffers, and this geometry's vertices
    /// are streamed for each draw.
    pub(crate) template: Option<Handle<Geometry>>,
    pub(crate) has_second_uv: bool,
    /// Whether any vertex has a normal, or a tangent, other than zero.
    pub(crate) has_normals: bool,
    pub(crate) has_tangents: bool,
    bounds: Aabb,
    /// The colour of the vertices, if all have the same one. Then a shader need not interpolate it.
    pub(crate) uniform_color: Option<Color>,
    /// One entry for each device that has drawn the geometry.
    pub(crate) buffers: RefCell<Vec<GeometryBuffers>>,
    /// Made when instances of the geometry are first merged.
    pub(crate) merge_source: OnceCell<MergeSource>,
}

impl Geometry {
    /// Triangles from three indices each, clockwise as seen from the front.
    ///
    /// A normal, tangent, colour or texture coordinate that is not finite becomes that of [`Vertex::new`].
    ///
    /// # Errors
    /// The indices are not a multiple of three, one is out of range, or a position is not finite.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Result<Handle<Self>> {
        Self::with_topology(Topology::Triangles, vertices, indices)
    }

    /// Lines from two indices each, one pixel wide.
    ///
    /// # Errors
    /// As for [`with_topology`](Self::with_topology).
    pub fn lines(vertices: Vec<Vertex>, indices: Vec<u32>) -> Result<Handle<Self>> {
        Self::with_topology(Topology::Lines, vertices, indices)
    }

    /// A point of one pixel at each vertex.
    ///
    /// # Errors
    /// A position is not finite.
    pub fn points(vertices: Vec<Vertex>) -> Result<Handle<Self>> {
        let indices = (0..vertices.len() as u32).collect();
        Self::with_topology(Topology::Points, vertices, indices)
    }

    /// As [`new`](Self::new), for any kind of primitive.
    ///
    /// # Errors
    /// The indices are not a whole number of primitives, one is out of range, or a position is not finite.
    pub fn with_topology(topology: Topology, vertices: Vec<Vertex>, indices: Vec<u32>) -> Result<Handle<Self>> {
        GeometryData::new(topology, vertices, indices, Vec::new()).map(GeometryData::into_handle)
    }

    /// As [`new`](Self::new), without its checks: for triangles that the engine has generated.
    pub(crate) fn from_valid(vertices: Vec<Vertex>, indices: Vec<u32>) -> Handle<Self> {
        Self::from_valid_primitives(Topology::Triangles, vertices, indices)
    }

    /// As [`with_topology`](Self::with_topology), without its checks.
    pub(crate) fn from_valid_primitives(topology: Topology, vertices: Vec<Vertex>, indices: Vec<u32>) -> Handle<Self> {
        GeometryData::from_valid(topology, vertices, indices).into_handle()
    }

    pub(super) fn from_data(data: GeometryData) -> Self {
        let GeometryData {
            vertices,
            indices,
            topology,
            skin,
            max_influences,
            has_second_uv,
            has_normals,
            has_tangents,
            bounds,
            uniform_color,
        } = data;
        Self {
            vertices,
            indices,
            topology,
            skin,
            max_influences,
            template: None,
            has_second_uv,
            has_normals,
            has_tangents,
            bounds,
            uniform_color,
            buffers: RefCell::default(),
            merge_source: OnceCell::new(),
        }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Whether the geometry is made of triangles, lines or points.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// Three indices into the vertices for each triangle. It is empty for lines and points.
    pub fn indices(&self) -> &[u32] {
        if self.topology == Topology::Triangles { self.primitive_indices() } else { &[] }
    }

    /// Indices into the vertices: three for each triangle, two for each line, or one for each point.
    pub fn primitive_indices(&self) -> &[u32] {
        &self.template.as_deref().unwrap_or(self).indices
    }

    pub(crate) fn skin(&self) -> &[SkinVertex] {
        &self.template.as_deref().unwrap_or(self).skin
    }

    /// The most joints that move any one vertex.
    pub(crate) fn max_influences(&self) -> u8 {
        self.template.as_deref().unwrap_or(self).max_influences
    }

    /// Whether the engine's shaders need the second vertex buffer, which has second uvs, joints and weights.
    pub(crate) fn has_extra_attributes(&self) -> bool {
        self.has_second_uv || !self.skin().is_empty()
    }

    /// The three vertices of each triangle. Lines and points have none.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [&Vertex; 3]> {
        self.indices().as_chunks().0.iter().map(|triangle| triangle.map(|index| &self.vertices[index as usize]))
    }

    /// The bounding box of the vertices.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}

impl Handle<Geometry> {
    /// The same primitives with other vertices, for a shape that changes in each frame. The result shares this
    /// geometry's GPU buffers, and creates none.
    ///
    /// # Errors
    /// The vertices are not as many as before, or a position is not finite.
    pub fn with_vertices(&self, mut vertices: Vec<Vertex>) -> Result<Self> {
        if vertices.len() != self.vertices.len() || !vertices.iter().all(|vertex| vertex.position.is_all_finite()) {
            return Err(Error::new(
                ErrorKind::InvalidCall,
                format!("there must be {} vertices, all finite", self.vertices.len()),
            ));
        }
        for vertex in &mut vertices {
            vertex.reset_non_finite();
        }
        Ok(self.reshaped(vertices))
    }

    /// As [`with_vertices`](Self::with_vertices), without its checks.
    pub(crate) fn reshaped(&self, vertices: Vec<Vertex>) -> Self {
        Self::new(Geometry {
            template: Some(self.template.as_ref().unwrap_or(self).grab()),
            ..Geometry::from_data(GeometryData::from_valid(self.topology, vertices, Vec::new()))
        })
    }
}

impl std::fmt::Debug for Geometry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let count = self.primitive_indices().len() / self.topology.indices_per_primitive();
        write!(f, "Geometry({} vertices, {count} {}s)", self.vertices.len(), self.topology.noun())
    }
}
