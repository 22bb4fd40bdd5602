//! Triangles.

use std::cell::{OnceCell, RefCell};

use super::SkinVertex;
use cgmath::Vector4;

use super::gl::{GpuGeometry, MergeSource};
use super::pool::Resident;
use crate::base::{Aabb, Color, Error, ErrorKind, Finite, Handle, IntoVec2, IntoVec3, Result, Vec2, Vec3, vec2, vec3};

/// A corner of a triangle.
#[doc(alias = "S3DVertex")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// Where it is, in its node's space.
    pub position: Vec3,
    /// The way that the surface faces, for lighting.
    pub normal: Vec3,
    /// Its place on the texture: (0, 0) is the top left corner and (1, 1) the bottom right.
    pub uv: Vec2,
    /// Its place on the second texture, such as a lightmap. If all of a geometry's are (0, 0), `uv` is used.
    pub second_uv: Vec2,
    /// The direction in which u grows, with 1 or -1 in `w`: v grows along normal × tangent · `w`. It is zero unless a
    /// file or [`Mesh::with_tangents`](crate::mesh::Mesh::with_tangents) sets it. It is for users' shaders.
    pub tangent: Vector4<f32>,
    /// Its colour.
    pub color: Color,
}

impl Vertex {
    /// A white vertex that faces up, at the texture's top left corner.
    pub fn new(position: impl IntoVec3) -> Self {
        Self {
            position: position.into_vec3(),
            normal: vec3(0.0, 1.0, 0.0),
            uv: vec2(0.0, 0.0),
            second_uv: vec2(0.0, 0.0),
            tangent: Vector4::new(0.0, 0.0, 0.0, 0.0),
            color: Color::WHITE,
        }
    }

    /// With this normal.
    #[must_use]
    pub fn with_normal(self, normal: impl IntoVec3) -> Self {
        Self { normal: normal.into_vec3(), ..self }
    }

    /// With these texture coordinates.
    #[must_use]
    pub fn with_uv(self, uv: impl IntoVec2) -> Self {
        Self { uv: uv.into_vec2(), ..self }
    }

    /// With these coordinates on the second texture.
    #[must_use]
    pub fn with_second_uv(self, uv: impl IntoVec2) -> Self {
        Self { second_uv: uv.into_vec2(), ..self }
    }

    /// With this colour.
    #[must_use]
    pub fn with_color(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

/// A list of triangles that never changes. It is copied to a GPU when it is first drawn there.
pub struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
    /// One for each vertex, or none.
    skin: Vec<SkinVertex>,
    /// If there is one, it has the indices and the skin, and the vertices are sent anew for each draw.
    pub(super) template: Option<Handle<Geometry>>,
    pub(super) has_second_uv: bool,
    bounds: Aabb,
    /// If all vertices have one colour, a shader need not interpolate it.
    pub(super) only_color: Option<Color>,
    /// One for each device that has drawn it.
    pub(super) uploads: RefCell<Vec<Resident<GpuGeometry>>>,
    pub(super) merge_source: OnceCell<MergeSource>,
}

impl Geometry {
    /// Triangles from three indices each, clockwise as seen from the front.
    ///
    /// # Errors
    /// The indices are not a multiple of three, one is out of range, or a position is not finite.
    pub fn new(vertices: Vec<Vertex>, indices: Vec<u32>) -> Result<Handle<Self>> {
        Self::skinned(vertices, indices, Vec::new())
    }

    pub(crate) fn skinned(vertices: Vec<Vertex>, indices: Vec<u32>, skin: Vec<SkinVertex>) -> Result<Handle<Self>> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::InvalidCall, cause));
        if !indices.len().is_multiple_of(3) {
            return invalid(format!("{} indices are not a whole number of triangles", indices.len()));
        }
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return invalid(format!("a triangle uses vertex {index}, but there are only {}", vertices.len()));
        }
        if let Some(index) = vertices.iter().position(|vertex| !vertex.position.is_all_finite()) {
            return invalid(format!("the position of vertex {index} is not finite"));
        }
        Ok(Handle::new(Self { skin, ..Self::of(vertices, indices) }))
    }

    pub(crate) fn from_valid(vertices: Vec<Vertex>, indices: Vec<u32>) -> Handle<Self> {
        Handle::new(Self::of(vertices, indices))
    }

    fn of(vertices: Vec<Vertex>, indices: Vec<u32>) -> Self {
        let has_second_uv = vertices.iter().any(|vertex| vertex.second_uv != vec2(0.0, 0.0));
        let bounds = Aabb::around(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
        let first_color = vertices.first().map(|vertex| vertex.color);
        let only_color = first_color.filter(|&color| vertices.iter().all(|vertex| vertex.color == color));
        let (uploads, merge_source) = Default::default();
        Self {
            vertices,
            indices,
            skin: Vec::new(),
            template: None,
            has_second_uv,
            bounds,
            only_color,
            uploads,
            merge_source,
        }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three indices into the vertices for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.template.as_deref().unwrap_or(self).indices
    }

    pub(super) fn skin(&self) -> &[SkinVertex] {
        &self.template.as_deref().unwrap_or(self).skin
    }

    /// Whether its vertices have more to them than most do.
    pub(super) fn has_details(&self) -> bool {
        self.has_second_uv || !self.skin().is_empty()
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [&Vertex; 3]> {
        self.indices().as_chunks().0.iter().map(|corners| corners.map(|index| &self.vertices[index as usize]))
    }

    /// The box around the vertices.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }
}

impl Handle<Geometry> {
    /// The same triangles with other vertices, for a shape that changes in each frame: it makes no GPU object.
    ///
    /// # Errors
    /// The vertices are not as many as before, or a position is not finite.
    pub fn with_vertices(&self, vertices: Vec<Vertex>) -> Result<Self> {
        if vertices.len() != self.vertices.len() || !vertices.iter().all(|vertex| vertex.position.is_all_finite()) {
            return Err(Error::new(
                ErrorKind::InvalidCall,
                format!("there must be {} vertices, all finite", self.vertices.len()),
            ));
        }
        Ok(self.reshaped(vertices))
    }

    pub(crate) fn reshaped(&self, vertices: Vec<Vertex>) -> Self {
        Self::new(Geometry {
            template: Some(self.template.as_ref().unwrap_or(self).grab()),
            ..Geometry::of(vertices, Vec::new())
        })
    }
}

impl std::fmt::Debug for Geometry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Geometry({} vertices, {} triangles)", self.vertices.len(), self.triangles().len())
    }
}
