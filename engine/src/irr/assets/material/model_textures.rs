//! References to a texture that is embedded in a model's file, for a part whose own mesh lacks it, as in a variant.
//!
//! A reference is the number of one of the model's materials and the name of a map, such as "3 Normal".

use super::pbr::name_of;
use crate::base::Handle;
use crate::io::AssetFile;
use crate::irr::{LoadContext, SaveContext};
use crate::mesh::{Mesh, Origin};
use crate::video::{Material, Texture, TextureOrigin};

/// `None` unless the node that is being saved shows `mesh` as a part of a model, and that model embeds `texture`.
pub(super) fn reference_to(context: &SaveContext<'_>, mesh: &Mesh, texture: &Handle<Texture>) -> Option<String> {
    let Origin::ModelMesh { index, .. } = mesh.origin else { return None };
    let model = context.current_model()?;
    let is_models_mesh = model.meshes.get(index).is_some_and(|own| std::ptr::eq(&**own, mesh));
    if !is_models_mesh || !matches!(texture.origin, TextureOrigin::Pixels) {
        return None;
    }
    model.materials.iter().enumerate().find_map(|(number, material)| {
        let (name, _) = named_textures(material).find(|&(_, own)| own == texture)?;
        Some(format!("{number} {name}"))
    })
}

/// The texture that `reference` names in the model that `mesh` is from, if it is still there.
pub(super) fn resolve(context: &LoadContext<'_>, mesh: &Mesh, reference: &str) -> Option<Handle<Texture>> {
    let Origin::ModelMesh { file: AssetFile::Found(location), .. } = &mesh.origin else { return None };
    let model = context.scene().model_at(location).ok()?;
    let (number, map_name) = reference.split_once(' ')?;
    let material = model.materials.get(number.parse::<usize>().ok()?)?;
    named_textures(material).find(|&(name, _)| name == map_name).map(|(_, texture)| texture.grab())
}

fn named_textures(material: &Material) -> impl Iterator<Item = (&'static str, &Handle<Texture>)> {
    let first = material.texture.iter().map(|texture| ("Texture1", texture));
    let second = material.second_texture.iter().map(|texture| ("Texture2", texture));
    let maps = material.pbr.iter().flat_map(|pbr| pbr.maps()).map(|(kind, map)| (name_of(kind), &map.texture));
    first.chain(second).chain(maps)
}
