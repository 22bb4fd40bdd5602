//! The two steps from a loader's [`MeshData`] to a [`Mesh`].
//!
//! Preparing validates the data and does all the work on vertices and keys. It makes no handle, so any thread can do it.
//! The device's thread then loads the textures, and only wraps the rest in handles.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::deformation::DeformationData;
use super::rig::{PreparedRig, require};
use super::{Marker, MaterialData, Mesh, MeshBuffer, MeshData, MeshPart, Origin, RigData};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::video::{ColorSpace, GeometryData, Image, Material, Texture, VideoDriver};

/// A valid mesh or model as plain data, and the textures that it waits for.
pub(crate) struct Prepared<T> {
    pub(crate) asset: T,
    /// Each name once.
    pub(crate) textures: Vec<MaterialTexture>,
}

/// A texture that a material names.
pub(crate) struct MaterialTexture {
    pub(crate) name: String,
    pub(crate) space: ColorSpace,
    /// `None` if the name is that of a file, beside the mesh's.
    pub(crate) embedded: Option<Image>,
}

/// The loaded texture of each [`MaterialTexture`].
pub(crate) type TexturesByName = HashMap<String, Handle<Texture>>;

/// Loads `textures` at once, for the mesh in `file`.
pub(crate) fn load_textures(
    textures: Vec<MaterialTexture>,
    file: &Path,
    driver: &VideoDriver,
) -> Result<TexturesByName> {
    let load = |MaterialTexture { name, space, embedded }| {
        let texture = match embedded {
            Some(image) => driver.create_texture_in(&name, &image, space)?,
            None => driver.texture_beside_in(file, &name, space)?,
        };
        Ok((name, texture))
    };
    textures.into_iter().map(load).collect()
}

pub(crate) struct PreparedMesh {
    shape: MeshShape,
    materials: UsedMaterials,
    markers: Vec<Marker>,
}

impl MeshData {
    pub(crate) fn prepare(self) -> Result<Prepared<PreparedMesh>> {
        let Self { parts, materials, images, rig, markers } = self;
        require(
            parts.iter().all(|part| part.material < Some(materials.len())),
            "a part uses a material that is not there",
        )?;
        let shape = MeshShape::new(parts, rig)?;
        let (materials, textures) =
            UsedMaterials::new(materials, shape.material_indices.iter().flatten().copied(), images);
        Ok(Prepared { asset: PreparedMesh { shape, materials, markers }, textures })
    }
}

impl PreparedMesh {
    /// `file` is the mesh's path.
    pub(crate) fn into_mesh(self, file: &Path, textures: &TexturesByName) -> Result<Handle<Mesh>> {
        let Self { shape, materials, markers } = self;
        let material_names = materials.data.iter().filter_map(|material| material.name.clone()).collect();
        let mut mesh = shape.into_mesh(&materials.data, &materials.to_materials(textures)?, material_names);
        mesh.markers = markers;
        Ok(mesh.into_handle(Origin::File(file.to_owned())))
    }
}

/// A mesh's validated geometry and rig, which wait for its materials.
pub(super) struct MeshShape {
    rig: PreparedRig,
    /// `None` where a part's rest pose is its bind pose.
    rest_geometries: Vec<Option<GeometryData>>,
    part_names: Vec<String>,
    material_indices: Vec<Option<usize>>,
}

impl MeshShape {
    pub(super) fn new(mut parts: Vec<MeshPart>, rig: RigData) -> Result<Self> {
        let part_names = parts.iter_mut().map(|part| std::mem::take(&mut part.name)).collect();
        let material_indices = parts.iter().map(|part| part.material).collect();
        let parts = parts.into_iter().map(|part| DeformationData::new(part, &rig)).collect::<Result<_>>();
        let rig = PreparedRig::new(rig, parts.map_err(|error| Error::new(ErrorKind::Malformed, error.cause()))?)?;
        Ok(Self { rest_geometries: rig.rest_geometries(), rig, part_names, material_indices })
    }

    /// `materials` has been made of `data`. The parts' indices must be in range.
    pub(super) fn into_mesh(self, data: &[MaterialData], materials: &[Material], material_names: Vec<String>) -> Mesh {
        let Self { rig, rest_geometries, part_names, material_indices } = self;
        let rig = rig.into_rig();
        let geometries = rig.parts.iter().zip(rest_geometries);
        let geometries =
            geometries.map(|(part, rest)| rest.map_or_else(|| part.bind_geometry.grab(), GeometryData::into_handle));
        let mut buffers = Vec::with_capacity(rig.parts.len());
        for ((geometry, name), index) in geometries.zip(part_names).zip(material_indices) {
            let material = index.map(|index| materials[index].clone()).unwrap_or_default();
            let material_name = index.and_then(|index| data[index].name.clone());
            buffers.push(MeshBuffer::new(&geometry, material).with_names(name, material_name));
        }
        let is_static =
            rig.data.joints.is_empty() && rig.data.morph_weights.is_empty() && rig.data.animations.is_empty();
        Mesh::from_parts(buffers, material_names, if is_static { None } else { Some(Rc::new(rig)) })
    }
}

/// A file's materials. Only those in use load their textures.
pub(super) struct UsedMaterials {
    pub(super) data: Vec<MaterialData>,
    is_used: Vec<bool>,
}

impl UsedMaterials {
    /// Also lists the textures of the materials whose indices are in `used`. Those in `images` are embedded.
    pub(super) fn new(
        data: Vec<MaterialData>,
        used: impl Iterator<Item = usize>,
        images: Vec<(String, Image)>,
    ) -> (Self, Vec<MaterialTexture>) {
        let mut images: HashMap<String, Image> = images.into_iter().collect();
        let srgb_textures: HashSet<&str> = data.iter().flat_map(MaterialData::srgb_textures).collect();
        let mut is_used = vec![false; data.len()];
        let mut listed = HashSet::new();
        let mut textures = Vec::new();
        for index in used {
            is_used[index] = true;
            for name in data[index].textures().filter(|&name| listed.insert(name)) {
                let space = if srgb_textures.contains(name) { ColorSpace::Srgb } else { ColorSpace::Stored };
                textures.push(MaterialTexture { name: name.to_owned(), space, embedded: images.remove(name) });
            }
        }
        (Self { data, is_used }, textures)
    }

    /// One for each of `data`. An unused one is the default material.
    pub(super) fn to_materials(&self, textures: &TexturesByName) -> Result<Vec<Material>> {
        let texture_of = |name: &str| {
            let missing = || Error::new(ErrorKind::InvalidCall, format!("the texture {name:?} has not been loaded"));
            textures.get(name).map(Handle::grab).ok_or_else(missing)
        };
        let materials = self.data.iter().zip(&self.is_used);
        materials
            .map(|(data, &is_used)| if is_used { data.to_material(texture_of) } else { Ok(Material::default()) })
            .collect()
    }
}
