//! Saving and applying overrides: the attributes that say how a node differs from what its factory creates.
//!
//! A changed part is written as an `empty` child, with its index in `ml:Part`. A program that lacks the factory loads
//! that as a plain node, and preserves the attributes like any other unused ones.

use std::collections::HashMap;

use crate::base::Result;
use crate::irr::format::KIND_PREFIX;
use crate::irr::format::attributes::Entry;
use crate::irr::metadata::{NodeBaseline, PartKey, SaveMetadata};
use crate::irr::models;
use crate::irr::{Attributes, LoadContext};
use crate::scene::{SceneNode, TransformParts};

const PART: &str = "ml:Part";

/// The name that a model's part has in the model's file.
const PART_NAME: &str = "ml:PartName";

/// A removed part of a model. The attribute's name ends with the part's index, and its value is the part's name. So one
/// that fits no part of a changed file can be preserved by itself.
const REMOVED_MODEL_PART: &str = "ml:RemovedNode";

/// The parts of a transform that a model's node still has from the model's file, and so takes from that file again. The
/// record has their values too, for when the file is missing.
const UNCHANGED: &str = "ml:Unchanged";

/// The attribute that names the type of an edited kind. That type's attributes have [`KIND_PREFIX`] before their names.
const KIND: &str = "ml:Kind";

/// These two are numbered from 1, as in `ml:RemovedPart1`. Each value is an index among the factory's parts or
/// animators.
const REMOVED_PART: &str = "ml:RemovedPart";
const REMOVED_ANIMATOR: &str = "ml:RemovedAnimator";

/// Numbered from 1. Each value is the name of a user data attribute.
const REMOVED_USER_DATA: &str = "ml:RemovedUserData";

/// The `ml:` attributes of the baseline. A save starts from these, so that a setting which the program has reset to its
/// default is still written, and overrides the factory's value.
pub(crate) fn baseline_extensions(baseline: &NodeBaseline) -> Attributes {
    let extensions = baseline.state.entries.iter().filter(|entry| entry.name.starts_with("ml:"));
    Attributes { entries: extensions.cloned().collect(), ..Attributes::new() }
}

/// Says which of its parent's parts the node with this `baseline` is.
pub(crate) fn save_part_key(baseline: &NodeBaseline, index: usize, attributes: &mut Attributes) {
    attributes.set(PART, index as u64);
    if baseline.part_names.is_some() {
        attributes.set(PART_NAME, baseline.state.text("Name").unwrap_or_default());
    }
}

/// For a model's node, whose transform `attributes` must have already.
pub(crate) fn save_unchanged_transform_parts(baseline: &NodeBaseline, attributes: &mut Attributes) {
    if baseline.part_names.is_none() {
        return;
    }
    let is_same = |name| baseline.state.text(name) == attributes.text(name);
    let parts =
        TransformParts { position: is_same("Position"), rotation: is_same("Rotation"), scale: is_same("Scale") };
    attributes.set_unless_default(UNCHANGED, parts, TransformParts::default());
}

/// The parts of its transform that the node with this `baseline` keeps, whatever values `attributes` have for them.
pub(crate) fn unchanged_transform_parts(
    baseline: Option<&NodeBaseline>,
    attributes: &Attributes,
) -> Result<TransformParts> {
    let is_model_part = baseline.is_some_and(|baseline| baseline.part_names.is_some() && baseline.part_key.is_some());
    if is_model_part { attributes.get_or(UNCHANGED, TransformParts::default()) } else { Ok(TransformParts::default()) }
}

pub(crate) fn save_kind_override(type_name: &str, kind_attributes: Attributes, attributes: &mut Attributes) {
    attributes.set(KIND, type_name);
    let prefixed = |entry: Entry| Entry { name: [KIND_PREFIX, &entry.name].concat().into(), ..entry };
    attributes.entries.extend(kind_attributes.entries.into_iter().map(prefixed));
}

/// Lists the parts, animators and user data that the factory created and the program has removed.
pub(crate) fn save_removals(baseline: &NodeBaseline, node: &SceneNode, attributes: &mut Attributes) {
    let mut removed_parts = baseline.diff_children(node).removed;
    if let Some(names) = &baseline.part_names {
        for index in removed_parts.drain(..) {
            attributes.append(&format!("{REMOVED_MODEL_PART}{index}"), names.name_at(index));
        }
    }
    for (name, indices) in [(REMOVED_PART, removed_parts), (REMOVED_ANIMATOR, baseline.diff_animators(node).removed)] {
        for (index, number) in indices.into_iter().zip(1..) {
            attributes.append(&format!("{name}{number}"), index as u64);
        }
    }
    let user_data = node.user_data();
    for (name, number) in baseline.user_data.names().filter(|name| user_data.find(name).is_none()).zip(1..) {
        attributes.append(&format!("{REMOVED_USER_DATA}{number}"), name);
    }
}

/// The parts that factories have created during a load, and that no record has claimed yet.
#[derive(Default)]
pub(crate) struct PendingParts(pub(crate) HashMap<PartKey, SceneNode>);

impl PendingParts {
    /// Claims the part of `parent` that `attributes` name in `ml:Part`, if they name one.
    pub(crate) fn take(
        &mut self,
        context: &LoadContext<'_>,
        parent: &SceneNode,
        attributes: &Attributes,
    ) -> Result<Option<SceneNode>> {
        let Some(index) = attributes.get::<f64>(PART)? else { return Ok(None) };
        let name = attributes.text(PART_NAME);
        let baseline = SaveMetadata::of_node(parent).baseline.clone();
        let part = baseline.and_then(|baseline| self.claim(&baseline, index as usize, name));
        if part.is_none() {
            context.warn(match name {
                Some(name) => format!("changes to {name:?}, which its model no longer has, are kept in an empty node"),
                None => "changes to a part that no factory has made are kept in an empty node".to_owned(),
            });
            attributes.leave_unused(PART);
            attributes.leave_unused(PART_NAME);
        }
        Ok(part)
    }

    fn claim(&mut self, parent: &NodeBaseline, index: usize, name: Option<&str>) -> Option<SceneNode> {
        let index = match parent.part_names.as_ref().zip(name) {
            Some((names, name)) => names.find(index, name)?,
            None => index,
        };
        self.0.remove(&PartKey { parent_id: parent.id, index })
    }

    fn remove_model_parts(&mut self, context: &LoadContext<'_>, baseline: &NodeBaseline, attributes: &Attributes) {
        for entry in &attributes.entries {
            let Some(Ok(index)) = entry.name.strip_prefix(REMOVED_MODEL_PART).map(str::parse) else { continue };
            if let Some(part) = self.claim(baseline, index, Some(&entry.text)) {
                entry.is_used.set(true);
                part.remove();
            } else {
                context.warn(format!("the removal of {:?}, which its model no longer has, is kept", entry.text));
            }
        }
    }

    /// Applies the removals and the kind override in `attributes` to `node`, which must still match `baseline`.
    pub(crate) fn apply_overrides(
        &mut self,
        context: &LoadContext<'_>,
        baseline: &NodeBaseline,
        node: &SceneNode,
        attributes: &Attributes,
    ) -> Result<()> {
        // Read each list only if the factory created something of that sort. Otherwise, as when the factory is missing,
        // the list stays unused and is preserved.
        if !node.children().is_empty() {
            for index in attributes.numbered::<f64>(REMOVED_PART)? {
                if let Some(part) = self.0.remove(&PartKey { parent_id: baseline.id, index: index as usize }) {
                    part.remove();
                }
            }
        }
        if baseline.part_names.is_some() {
            self.remove_model_parts(context, baseline, attributes);
        }
        let animators = node.animators();
        if !animators.is_empty() {
            let indices = attributes.numbered::<f64>(REMOVED_ANIMATOR)?;
            for animator in indices.iter().filter_map(|&index| animators.get(index as usize)) {
                node.remove_animator(animator);
            }
        }
        if !baseline.user_data.is_empty() {
            let names = attributes.numbered::<String>(REMOVED_USER_DATA)?;
            node.edit_user_data(|user_data| {
                for name in &names {
                    user_data.remove(name);
                }
            });
        }
        if node.kind_type_name().is_some() { apply_kind_override(context, node, attributes) } else { Ok(()) }
    }
}

/// Creates a temporary node from the overriding attributes, and swaps its kind into `node`. The node itself must stay,
/// because its factory may have given out handles to it.
fn apply_kind_override(context: &LoadContext<'_>, node: &SceneNode, attributes: &Attributes) -> Result<()> {
    let Some(type_name) = attributes.text(KIND) else { return Ok(()) };
    let mut kind_attributes = Attributes { line: attributes.line, ..Attributes::new() };
    for entry in &attributes.entries {
        if let Some(name) = entry.name.strip_prefix(KIND_PREFIX) {
            entry.is_used.set(true);
            kind_attributes.push(&entry.tag, name, &entry.text, entry.line);
        }
    }
    if models::load_in_place(context, node, type_name, &kind_attributes)? {
        return Ok(());
    }
    let camera = context.scene().active_camera();
    let replacement = context.create_node(type_name, &kind_attributes)?.object;
    replacement.remove();
    context.scene().replace_camera(camera);
    if !node.swap_kind(&replacement) {
        context.warn(format!("a factory no longer makes the {type_name} whose settings were saved"));
        for entry in attributes.entries.iter().filter(|entry| entry.name.starts_with(KIND)) {
            entry.is_used.set(false);
        }
    }
    Ok(())
}
