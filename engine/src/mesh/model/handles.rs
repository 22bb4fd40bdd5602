//! Turns a [`ModelSource`] into a [`Model`], in the two steps of `mesh/prepared.rs`.

use std::rc::Rc;

use serde_json::Value;

use super::{Layout, Model, ModelSource};
use crate::base::{Handle, Result};
use crate::io::{AssetFile, Location};
use crate::mesh::prepared::{MeshShape, UsedMaterials};
use crate::mesh::{Marker, Origin, Prepared, TexturesByName};

pub(crate) struct PreparedModel {
    layout: Layout,
    skeleton: MeshShape,
    markers: Vec<Marker>,
    /// Each with its name.
    meshes: Vec<(String, MeshShape)>,
    materials: UsedMaterials,
    extras: Vec<Value>,
}

impl ModelSource {
    pub(crate) fn prepare(self) -> Result<Prepared<PreparedModel>> {
        let Self { layout, skeleton, markers, meshes, materials, images, extras } = self;
        let skeleton = MeshShape::new(Vec::new(), skeleton)?;
        let meshes = meshes.into_iter().map(|mesh| Ok((mesh.name, MeshShape::new(mesh.parts, mesh.rig)?)));
        let meshes = meshes.collect::<Result<_>>()?;
        let used = (0..materials.len()).filter(|&material| !layout.material_users[material].is_empty());
        let (materials, textures) = UsedMaterials::new(materials, used, images);
        Ok(Prepared { asset: PreparedModel { layout, skeleton, markers, meshes, materials, extras }, textures })
    }
}

impl PreparedModel {
    pub(crate) fn into_model(self, location: &Location, textures: &TexturesByName) -> Result<Handle<Model>> {
        let Self { layout, skeleton, markers, meshes, materials: used, extras } = self;
        let mut skeleton = skeleton.into_mesh(&used.data, &[], Vec::new());
        skeleton.markers = markers;
        let skeleton = skeleton.into_handle(Origin::File(location.path.clone()));
        let file = AssetFile::found(location);
        skeleton.set_asset_file(file.clone());
        skeleton.set_debug_name(&location.path.to_string_lossy());

        let materials = used.to_materials(textures)?;
        let meshes = meshes.into_iter().enumerate().map(|(index, (name, shape))| {
            let origin = Origin::ModelMesh { file: file.clone(), index, name: name.clone() };
            let mesh = shape.into_mesh(&used.data, &materials, Vec::new()).into_handle(origin);
            mesh.set_debug_name(&name);
            mesh
        });
        let meshes = meshes.collect();
        let extras = extras.into_iter().map(|extras| (!extras.is_null()).then(|| Rc::new(extras))).collect();
        Ok(Handle::new(Model { skeleton, layout, meshes, materials, extras }))
    }
}
