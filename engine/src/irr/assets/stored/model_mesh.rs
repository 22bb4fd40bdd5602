//! One mesh of a model, stored as a reference: the model's file, and the mesh's number and name there.

use super::{AssetType, Sharing};
use crate::base::{Handle, Result};
use crate::io::AssetFile;
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::mesh::{Mesh, Origin};

/// The asset's name, or `None` if the mesh is not a model's, or no path leads to that model any more.
pub(super) fn save_reference(context: &SaveContext<'_>, mesh: &Mesh) -> Option<String> {
    let Origin::ModelMesh { file, index, name } = &mesh.origin else { return None };
    let mut attributes = Attributes::new();
    attributes.set("Mesh", context.path_of(file)?);
    attributes.set("Index", *index as u64);
    attributes.set("Name", &**name);
    Some(context.stored.add(AssetType::Mesh, Sharing::Merge, attributes).name)
}

/// `None` if `asset` is no such reference. A mesh that is no longer there gives a warning and an empty placeholder.
pub(super) fn load_reference(context: &LoadContext<'_>, asset: &Attributes) -> Result<Option<Handle<Mesh>>> {
    let Some(path) = asset.text("Mesh") else { return Ok(None) };
    let index = asset.index("Index")?.unwrap_or(0);
    let name = asset.text("Name").unwrap_or_default();
    if let Some(model) = context.model(path)? {
        let has_name =
            |mesh: &&Handle<Mesh>| matches!(&mesh.origin, Origin::ModelMesh { name: found, .. } if found == name);
        let by_name = || model.meshes.iter().find(has_name).filter(|_| !name.is_empty());
        if let Some(mesh) = model.meshes.get(index).filter(has_name).or_else(by_name) {
            return Ok(Some(mesh.grab()));
        }
        context.warn(format!("the mesh {name:?} is left out, because {path:?} no longer has it"));
    }
    let file =
        context.find(path).map_or_else(|_| AssetFile::Missing(path.to_owned()), |found| AssetFile::found(&found));
    Ok(Some(Mesh::model_placeholder(file, index, name.to_owned())))
}
