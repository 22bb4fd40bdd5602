//! [`Mesh`] and [`MeshBuffer`]: immutable geometry with its default materials.

use std::cell::OnceCell;
use std::rc::Rc;

use super::bvh::LazyBvh;
use super::rig_data::DEFAULT_FRAMES_PER_SECOND;
use super::{Marker, MeshClip, Origin, Rig};
use crate::base::{Aabb, Handle};
use crate::io::AssetFile;
use crate::video::{Geometry, Material};

/// A submesh: one geometry and its material.
#[doc(alias = "IMeshBuffer")]
#[derive(Clone, Debug)]
pub struct MeshBuffer {
    geometry: Handle<Geometry>,
    material: Material,
    pub(super) name: String,
    pub(super) material_name: Option<String>,
}

impl MeshBuffer {
    /// A buffer that shares ownership of `geometry`.
    pub fn new(geometry: &Handle<Geometry>, material: Material) -> Self {
        Self { geometry: geometry.grab(), material, name: String::new(), material_name: None }
    }

    pub(crate) fn with_names(self, name: String, material_name: Option<String>) -> Self {
        Self { name, material_name, ..self }
    }

    /// The buffer's vertices and indices.
    pub fn geometry(&self) -> &Handle<Geometry> {
        &self.geometry
    }

    /// The default material, which a node uses until it overrides it.
    pub fn material(&self) -> &Material {
        &self.material
    }

    /// The buffer's name in the mesh's file, or "".
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The material's name in the mesh's file, if it has one there.
    pub fn material_name(&self) -> Option<&str> {
        self.material_name.as_deref()
    }
}

/// A model that any number of nodes can share. A mesh is immutable; a node can override its materials for itself.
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
    /// Where the mesh's file was found, if it came from one.
    pub(super) asset_file: OnceCell<AssetFile>,
    pub(super) markers: Vec<Marker>,
}

impl Mesh {
    /// A mesh of these buffers.
    pub fn new(buffers: impl IntoIterator<Item = MeshBuffer>) -> Handle<Self> {
        Handle::new(Self::from_parts(buffers.into_iter().collect(), Vec::new(), None))
    }

    pub(super) fn from_parts(buffers: Vec<MeshBuffer>, material_names: Vec<String>, rig: Option<Rc<Rig>>) -> Self {
        let non_empty = buffers.iter().filter(|buffer| !buffer.geometry.primitive_indices().is_empty());
        let bounds = non_empty.map(|buffer| buffer.geometry.bounds()).reduce(Aabb::union).unwrap_or_default();
        Self {
            buffers,
            material_names,
            bounds,
            bvh: LazyBvh::default(),
            rig,
            markers: Vec::new(),
            origin: Origin::Unknown,
            asset_file: OnceCell::new(),
        }
    }

    /// A new mesh that shares this one's geometry and animations, with `material` on every buffer.
    #[must_use]
    pub fn with_material(&self, material: Material) -> Handle<Self> {
        self.with_buffer_materials(std::iter::repeat(material))
    }

    /// As [`with_material`](Self::with_material), with one of `materials` for each buffer.
    pub(crate) fn with_buffer_materials(&self, materials: impl IntoIterator<Item = Material>) -> Handle<Self> {
        let buffers = self.buffers.iter().zip(materials);
        let buffers = buffers.map(|(buffer, material)| MeshBuffer::new(&buffer.geometry, material));
        let mesh = Self::from_parts(buffers.collect(), Vec::new(), self.rig.clone());
        Self { asset_file: self.asset_file.clone(), ..mesh }.into_handle(self.origin.with_replaced_materials())
    }

    /// Rebuilds a mesh that was stored in a scene file. For an animated mesh, `rigged` is a mesh with the same
    /// geometry, whose rig the result shares.
    pub(crate) fn from_stored(
        buffers: Vec<MeshBuffer>,
        material_names: Vec<String>,
        markers: Vec<Marker>,
        rigged: Option<&Self>,
    ) -> Handle<Self> {
        Handle::new(Self {
            markers,
            ..Self::from_parts(buffers, material_names, rigged.and_then(|mesh| mesh.rig.clone()))
        })
    }

    /// The mesh's buffers, in the rest pose. A node's material n belongs to buffer n.
    pub fn buffers(&self) -> &[MeshBuffer] {
        &self.buffers
    }

    /// The names of the materials that the mesh's file defines, in the file's order.
    pub fn material_names(&self) -> &[String] {
        &self.material_names
    }

    /// The axis-aligned bounding box of all buffers, in the rest pose.
    #[doc(alias = "getBoundingBox")]
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The animation clips that an animated node can play, in the file's order.
    pub fn clips(&self) -> &[MeshClip] {
        self.rig().map_or(&[], |rig| &rig.data.clips)
    }

    /// The index of the first clip with this name.
    pub(crate) fn clip_index(&self, name: &str) -> Option<usize> {
        self.rig()?.clip_named(name)
    }

    /// The frame rate that the mesh's file gives for its animations. glTF counts in seconds, so its rate is 1.
    pub fn frames_per_second(&self) -> f32 {
        self.rig().map_or(DEFAULT_FRAMES_PER_SECOND, |rig| rig.data.frames_per_second)
    }

    /// The frame of the last key in the mesh's first animation, or 0 if it has no animation.
    #[doc(alias = "getFrameCount")]
    pub fn last_frame(&self) -> f32 {
        self.rig().map_or(0.0, Rig::last_frame)
    }

    /// The names of the mesh's joints and MD3 tags, parents first. Unnamed joints are skipped.
    pub fn joint_names(&self) -> impl Iterator<Item = &str> {
        self.rig()
            .into_iter()
            .flat_map(|rig| &rig.data.joints)
            .map(|joint| &*joint.name)
            .filter(|name| !name.is_empty())
    }

    /// The entities that the mesh's file defines, such as a level's spawn points and items.
    pub fn markers(&self) -> &[Marker] {
        &self.markers
    }

    /// The joints, morph targets and animations. `None` for a static mesh.
    pub(crate) fn rig(&self) -> Option<&Rig> {
        self.rig.as_deref()
    }

    /// The geometry that a node which plays the mesh draws for buffer `index`. It has the skin, if there is one.
    pub(crate) fn bind_geometry(&self, index: usize) -> &Handle<Geometry> {
        self.rig().map_or(&self.buffers[index].geometry, |rig| &rig.parts[index].bind_geometry)
    }

    pub(super) fn shared_rig(&self) -> Option<Rc<Rig>> {
        self.rig.clone()
    }

    /// The number of triangles in all buffers.
    pub fn triangle_count(&self) -> usize {
        self.buffers.iter().map(|buffer| buffer.geometry.triangles().len()).sum()
    }
}
