//! Collada 1.4 and 1.5: the visual scene, with common-profile materials, skins, morphs, animations, lights and cameras.
//!
//! Exporters stray far from the schema, so only what is needed is read, and its order is not checked.

mod animations;
mod controllers;
mod curves;
mod document;
mod geometry;
mod lights_and_cameras;
mod materials;
mod nodes;
mod sources;
mod textures;
mod transforms;

use super::Omissions;
use crate::base::Result;
use crate::io::{Element, File, FileSystem};
use crate::mesh::model_data::ModelData;
use document::Document;

pub(super) fn load(file: &File, files: &FileSystem, omissions: &Omissions) -> Result<ModelData> {
    let root = Element::read(file, &files.limits())?;
    if !root.is("COLLADA") {
        return Err(root.error(format!("this is not Collada: its root is <{:.40}>", root.name)));
    }
    let document = Document::new(&root, file, files, omissions)?;
    let mut model = ModelData::default();
    let tree = nodes::read(&document, &mut model)?;
    model.animations = animations::read(&document, &tree)?;
    Ok(model)
}
