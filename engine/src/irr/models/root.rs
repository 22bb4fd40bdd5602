//! The saver and the factory of a model's root: its file, its variant and its mixer.

use std::rc::Rc;

use crate::base::Result;
use crate::io::AssetFile;
use crate::irr::built_in::node_factories::extension_motion;
use crate::irr::built_in::node_savers::save_clip;
use crate::irr::built_in::{joint_drives, mixer};
use crate::irr::metadata::SaveMetadata;
use crate::irr::overrides::baseline::{Maker, record_baseline};
use crate::irr::overrides::part_names::PartNames;
use crate::irr::{Attributes, LoadContext, SaveContext};
use crate::mesh::Model;
use crate::nodes::{ClipOverride, ModelNode};
use crate::scene::SceneNode;

pub(crate) const TYPE_NAME: &str = "ml:model";

/// A checksum of the model's tree, by which a load can tell that the file has changed.
const OUTLINE: &str = "ml:Outline";
const VARIANT: &str = "ml:Variant";

/// Numbered sections. Each names a node that the program has moved although a clip holds it.
const CLIP_OVERRIDE: &str = "ml:ClipOverride";

/// What [`save`] writes about the clip of layer 0.
const CLIP_ATTRIBUTES: [&str; 6] = ["ml:Clip", "ml:ClipNumber", "ml:FirstFrame", "ml:LastFrame", "ml:Frame", "Looping"];

pub(crate) fn save(context: &SaveContext<'_>, node: &ModelNode, attributes: &mut Attributes) -> Result<()> {
    let playback = node.stored_playback()?;
    let Some(model) = node.model() else { return Ok(()) };
    context.charge(|budget| budget.add_model_nodes(model.layout.nodes.len()))?;
    if let Some(file @ AssetFile::Found(location)) = model.skeleton().asset_file() {
        let path = context.path_of(file).unwrap_or_else(|| {
            context.warn(format!("the model's file {:?} is gone, and is needed to load the model", location.path));
            context.paths.last_known_path(location)
        });
        attributes.set("Mesh", path);
    }
    attributes.set(OUTLINE, outline_of(&model));
    if let Some(variant) = node.variant() {
        attributes.set(VARIANT, variant);
    }
    if playback.animation.is_some() {
        save_clip(model.skeleton(), &playback, attributes);
        attributes.set("Looping", playback.is_looping);
        attributes.set("ml:Frame", node.frame());
    }
    attributes.set_unless_default("ml:Speed", playback.speed, 1.0);
    mixer::save(context, node, attributes)?;
    attributes.append_sections(CLIP_OVERRIDE, node.clip_overrides(), |ClipOverride { joint, parts }, section| {
        section.set("Index", joint as u64);
        section.set("Name", &*model.layout.nodes[joint].name);
        section.set("Parts", parts);
        Ok(())
    })?;
    joint_drives::save(node, attributes)
}

/// `None` if the model's file is missing. Its record is then kept like one of an unknown type.
pub(crate) fn create(context: &LoadContext<'_>, attributes: &Attributes) -> Result<Option<SceneNode>> {
    let path: String = attributes.require("Mesh")?;
    context.record_path(&path);
    let Some(model) = context.model(&path)? else { return Ok(None) };
    context.budget.add_model_nodes(model.layout.nodes.len())?;
    if attributes.text(OUTLINE).is_some_and(|outline| outline != outline_of(&model)) {
        context.warn(format!("the nodes of {path:?} have changed since the scene was saved, and are matched by name"));
    }
    let node = context.scene().add_model(&model);
    load_state(context, &node, attributes)?;
    Ok(Some(node.into()))
}

/// Gives a new copy its variant and its mixer. What the model no longer has is preserved, with a warning.
pub(super) fn load_state(context: &LoadContext<'_>, node: &ModelNode, attributes: &Attributes) -> Result<()> {
    if let Some(variant) = attributes.text(VARIANT)
        && let Err(error) = node.set_variant(variant)
    {
        context.warn(format!("a model has its default materials: {error}"));
        attributes.leave_unused(VARIANT);
    }
    attributes.apply("ml:Speed", |speed| node.set_speed(speed))?;
    if let Some(motion) = extension_motion(attributes)? {
        match node.play(if attributes.get_or("Looping", true)? { motion } else { motion.once() }) {
            Ok(()) => attributes.apply("ml:Frame", |frame| node.set_frame(frame))?,
            Err(error) => {
                context.warn(format!("a model plays no clip: {error}"));
                for name in CLIP_ATTRIBUTES {
                    attributes.leave_unused(name);
                }
            }
        }
    }
    mixer::load(context, node, attributes)?;
    load_clip_overrides(node, attributes)?;
    // The drives are one numbered list, so they are applied or preserved together. Reading a copy leaves them unused.
    let driven_joints = attributes.clone().numbered::<String>("ml:DrivenJoint")?;
    match driven_joints.iter().find_map(|joint| node.require_joint(joint).err()) {
        Some(error) => context.warn(format!("a model's joints are not driven: {error}")),
        None => joint_drives::load(context, node, attributes)?,
    }
    Ok(())
}

/// An override of a node that the model no longer has is dropped, since no clip holds that node.
fn load_clip_overrides(node: &ModelNode, attributes: &Attributes) -> Result<()> {
    let sections = attributes.sections(CLIP_OVERRIDE, attributes.entries.len())?;
    let Some(model) = node.model().filter(|_| !sections.is_empty()) else { return Ok(()) };
    let names = PartNames::of_model(&model);
    let mut overrides = Vec::new();
    for section in &sections {
        let parts = section.require("Parts")?;
        let joint = names.find(section.index("Index")?.unwrap_or(0), section.text("Name").unwrap_or_default());
        overrides.extend(joint.map(|joint| ClipOverride { joint, parts }));
    }
    node.set_loaded_overrides(overrides);
    Ok(())
}

/// Gives the nodes of a model that the program has added the baselines that loading it would have given them.
pub(crate) fn ensure_baselines(root: &ModelNode) {
    let metadata = SaveMetadata::of_node(root);
    let has_baselines = metadata.baseline.as_ref().is_some_and(|baseline| baseline.part_names.is_some());
    let Some(model) = root.model().filter(|_| !has_baselines && metadata.factory_attributes.is_none()) else { return };
    let new_copy = SceneNode::new().add_model(&model);
    record_baseline(&new_copy, Maker::ModelFile);
    let baseline_of = |node: &SceneNode| SaveMetadata::of_node(node).baseline.clone();
    for (node, new_node) in root.linked_nodes().into_iter().zip(new_copy.linked_nodes()) {
        let (Some(node), Some(new_node)) = (node, new_node) else { continue };
        let earlier = Rc::unwrap_or_clone(SaveMetadata::of_node(&node));
        if earlier.baseline.is_some() {
            // The model has left the factory that made it, and that factory's edits were not noted.
            let has_kind = node.kind_type_name().is_some();
            let has_materials = node.has_material_overrides();
            node.edit_flags(|edits| {
                edits.kind |= has_kind;
                edits.materials |= has_materials;
            });
        }
        SaveMetadata { baseline: baseline_of(&new_node), ..earlier }.attach_to(&node);
    }
    let type_name = TYPE_NAME.to_owned();
    SaveMetadata { baseline: baseline_of(&new_copy), type_name, ..Rc::unwrap_or_clone(metadata) }.attach_to(root);
}

fn outline_of(model: &Model) -> String {
    let mut checksum = flate2::Crc::new();
    for node in &model.layout.nodes {
        checksum.update(&node.parent.map_or(0, |parent| parent as u64 + 1).to_le_bytes());
        checksum.update(node.name.as_bytes());
    }
    format!("{:08x}", checksum.sum())
}
