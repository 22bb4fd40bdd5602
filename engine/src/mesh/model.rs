//! A mesh: geometry with the materials that it comes in.

use crate::base::{Aabb, Handle};
use crate::video::{Geometry, Material};

/// One geometry of a mesh, and its material.
#[doc(alias = "IMeshBuffer")]
#[derive(Clone, Debug)]
pub struct MeshBuffer {
    geometry: Handle<Geometry>,
    material: Material,
    pub(super) name: String,
    pub(super) material_name: Option<String>,
}

impl MeshBuffer {
    /// A buffer that grabs `geometry`.
    pub fn new(geometry: &Handle<Geometry>, material: Material) -> Self {
        Self { geometry: geometry.grab(), material, name: String::new(), material_name: None }
    }

    /// The triangles.
    pub fn geometry(&self) -> &Handle<Geometry> {
        &self.geometry
    }

    /// The material that a node starts with.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// What its file calls this part, or "".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its file calls the material, if the file gave it one.
    pub fn material_name(&self) -> Option<&str> {
        self.material_name.as_deref()
    }
}

/// A model that any number of nodes can show. It never changes; a node overrides materials for itself.
#[doc(alias = "IMesh", alias = "SMesh")]
#[derive(Debug)]
pub struct Mesh {
    buffers: Vec<MeshBuffer>,
    material_names: Vec<String>,
    bounds: Aabb,
}

impl Mesh {
    /// A mesh of these buffers.
    pub fn new(buffers: impl IntoIterator<Item = MeshBuffer>) -> Handle<Self> {
        Self::with_names(buffers.into_iter().collect(), Vec::new())
    }

    pub(super) fn with_names(buffers: Vec<MeshBuffer>, material_names: Vec<String>) -> Handle<Self> {
        let filled = buffers.iter().filter(|buffer| !buffer.geometry.indices().is_empty());
        let bounds = filled.map(|buffer| buffer.geometry.bounds()).reduce(Aabb::union).unwrap_or_default();
        Handle::new(Self { buffers, material_names, bounds })
    }

    /// A new mesh that shares this one's geometry and is all in `material`.
    #[must_use]
    pub fn with_material(&self, material: Material) -> Handle<Self> {
        Self::new(self.buffers.iter().map(|buffer| MeshBuffer::new(&buffer.geometry, material.clone())))
    }

    /// The buffers. A node's material number n is that of buffer n.
    pub fn buffers(&self) -> &[MeshBuffer] {
        &self.buffers
    }

    /// The names of the materials that its file defines, in the file's order.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// The box around all buffers.
    #[doc(alias = "getBoundingBox")]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The triangles in all buffers.
    pub fn triangle_count(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.geometry.triangles().len()).sum()
    }
}
