//! The saver and the factory of a model's skinned or morphed part. `links.rs` has its bones.

use super::links;
use crate::base::Result;
use crate::irr::built_in::joint_drives::{load_morph_overrides, save_morph_overrides};
use crate::irr::format::values::{format_numbers, parse_numbers};
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::nodes::{DeformedMesh, DeformedMeshNode, MorphOverride};
use crate::scene::SceneNode;

pub(crate) const TYPE_NAME: &str = "ml:deformedMesh";

const WEIGHTS: &str = "ml:Weights";

pub(crate) fn save(context: &SaveContext<'_>, node: &DeformedMeshNode, attributes: &mut Attributes) -> Result<()> {
    context.set_mesh(&node.mesh(), attributes)?;
    let part = node.with(DeformedMesh::clone)?;
    save_morph_overrides(&part.morph_overrides, attributes);
    // A model gives its own parts their weights and bones.
    if !context.model_members.contains_key(&node.object_id()) {
        attributes.set_unless_default(WEIGHTS, format_numbers(&part.animated_weights), String::new());
        links::save_skin(context, &part, attributes)?;
    }
    Ok(())
}

/// `None` if the part's mesh is missing. Its record is then kept like one of an unknown type.
pub(crate) fn create(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Option<SceneNode>> {
    let Some(part) = DeformedMesh::new(&context.mesh_of(attributes)?) else { return Ok(None) };
    let node = context.scene().add_node(part);
    if let Some(text) = attributes.text(WEIGHTS) {
        let weights = parse_numbers(text, 0..=text.len());
        node.set_animated_weights(&weights.ok_or_else(|| attributes.error(format!("{WEIGHTS} is not numbers")))?);
    }
    load_overrides(&node, attributes)?;
    Ok(Some(node.into()))
}

/// Replaces the part's morph overrides with the saved ones.
pub(super) fn load_overrides(node: &DeformedMeshNode, attributes: &Attributes) -> Result<()> {
    for earlier in node.with_mut(|part| part.morph_overrides.clone())? {
        node.set_morph_weight(earlier.index, None);
    }
    for MorphOverride { index, weight } in load_morph_overrides(attributes)? {
        node.set_morph_weight(index, weight);
    }
    Ok(())
}
