//! Turns a [`ModelSource`] into a [`Model`], on the device's thread. Textures come last, once nothing else can be wrong.

use std::rc::Rc;

use super::{Model, ModelSource};
use crate::base::{Handle, Result};
use crate::io::{AssetFile, Location};
use crate::mesh::Origin;
use crate::mesh::loader::{MeshShape, make_materials};
use crate::video::VideoDriver;

impl ModelSource {
    pub(crate) fn into_model(self, location: &Location, driver: &VideoDriver) -> Result<Handle<Model>> {
        let Self { layout, skeleton, markers, meshes, materials: material_data, images, extras } = self;
        let mut skeleton = MeshShape::new(Vec::new(), skeleton)?.into_mesh(&material_data, &[], Vec::new());
        skeleton.markers = markers;
        let skeleton = skeleton.into_handle(Origin::File(location.path.clone()));
        let file = AssetFile::found(location);
        skeleton.set_asset_file(file.clone());
        skeleton.set_debug_name(&location.path.to_string_lossy());

        let shapes = meshes.into_iter().map(|mesh| Ok((mesh.name, MeshShape::new(mesh.parts, mesh.rig)?)));
        let shapes: Vec<_> = shapes.collect::<Result<_>>()?;
        let used = (0..material_data.len()).filter(|&material| !layout.material_users[material].is_empty());
        let materials = make_materials(&material_data, used, images, &location.path, driver)?;
        let meshes = shapes.into_iter().enumerate().map(|(index, (name, shape))| {
            let origin = Origin::ModelMesh { file: file.clone(), index, name: name.clone() };
            let mesh = shape.into_mesh(&material_data, &materials, Vec::new()).into_handle(origin);
            mesh.set_debug_name(&name);
            mesh
        });
        let meshes = meshes.collect();
        let extras = extras.into_iter().map(|extras| (!extras.is_null()).then(|| Rc::new(extras))).collect();
        Ok(Handle::new(Model { skeleton, layout, meshes, materials, extras }))
    }
}
