//! A mesh: geometry with the materials that it comes in.

use std::rc::Rc;

use super::bvh::LazyBvh;
use super::{Marker, MeshClip, Origin, Rig};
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
///
/// ```
/// # use marshlight::prelude::*;
/// let corners = [[0.0, 0.0, 0.0], [0.0, 2.0, 0.0], [2.0, 0.0, 0.0]].map(Vertex::new);
/// let geometry = Geometry::new(corners.to_vec(), vec![0, 1, 2])?;
/// let sail = Mesh::new([MeshBuffer::new(&geometry, Material::lit())]).with_flat_normals();
/// assert_eq!(sail.bounds().size(), vec3(2.0, 2.0, 0.0));
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "IMesh", alias = "SMesh")]
#[derive(Debug)]
pub struct Mesh {
    buffers: Vec<MeshBuffer>,
    material_names: Vec<String>,
    bounds: Aabb,
    pub(super) bvh: LazyBvh,
    rig: Option<Rc<Rig>>,
    pub(crate) origin: Origin,
    pub(super) markers: Vec<Marker>,
}

impl Mesh {
    /// A mesh of these buffers.
    pub fn new(buffers: impl IntoIterator<Item = MeshBuffer>) -> Handle<Self> {
        Handle::new(Self::of(buffers.into_iter().collect(), Vec::new(), None))
    }

    pub(super) fn of(buffers: Vec<MeshBuffer>, material_names: Vec<String>, rig: Option<Rc<Rig>>) -> Self {
        let filled = buffers.iter().filter(|buffer| !buffer.geometry.indices().is_empty());
        let bounds = filled.map(|buffer| buffer.geometry.bounds()).reduce(Aabb::union).unwrap_or_default();
        Self {
            buffers,
            material_names,
            bounds,
            bvh: LazyBvh::default(),
            rig,
            markers: Vec::new(),
            origin: Origin::Unknown,
        }
    }

    /// A new mesh that shares this one's geometry and animations, and is all in `material`.
    #[must_use]
    pub fn with_material(&self, material: Material) -> Handle<Self> {
        let buffers = self.buffers.iter().map(|buffer| MeshBuffer::new(&buffer.geometry, material.clone()));
        Self::of(buffers.collect(), Vec::new(), self.rig.clone()).coming_from(self.origin.repainted())
    }

    /// The buffers, in the rest pose. A node's material number n is that of buffer n.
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

    /// The stretches of animation that an animated node can play, in the file's order.
    pub fn clips(&self) -> &[MeshClip] {
        self.rig().map_or(&[], |rig| &rig.data.clips)
    }

    /// How fast its file says to play it. glTF counts in seconds, so it has 1.
    pub fn frames_per_second(&self) -> f32 {
        self.rig().map_or(25.0, |rig| rig.data.frames_per_second)
    }

    /// The frame of its first animation's last key; 0 if nothing moves.
    #[doc(alias = "getFrameCount")]
    pub fn last_frame(&self) -> f32 {
        self.rig().map_or(0.0, Rig::last_frame)
    }

    /// The names of its joints and tags, parents first.
    pub fn joint_names(&self) -> impl Iterator<Item = &str> {
        self.rig()
            .into_iter()
            .flat_map(|rig| &rig.data.joints)
            .map(|joint| &*joint.name)
            .filter(|name| !name.is_empty())
    }

    /// The places that its file marks, such as a level's starts and items.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    pub(crate) fn rig(&self) -> Option<&Rig> {
        self.rig.as_deref()
    }

    /// The triangles in all buffers.
    pub fn triangle_count(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.geometry.triangles().len()).sum()
    }
}
