//! References between a model and the nodes that are saved apart from it: a node that was moved out of its place, and a
//! duplicated skin with its bones. They are connected once all the nodes of a file exist.
//!
//! These references are preserved while a model's file is missing, and may have gone stale by the time that it is back.
//! So one that leads to no fitting node is ignored, and is no error.

use std::collections::{BTreeMap, HashMap};

use crate::base::{Mat4, ObjectId, Result};
use crate::irr::format::values::{format_numbers, parse_numbers};
use crate::irr::overrides::part_names::PartNames;
use crate::irr::{Attributes, SaveContext};
use crate::nodes::{Bone, DeformedMesh, DeformedMeshNode, ModelNode};
use crate::scene::{SceneNode, WeakNode};

/// The section of a moved node that says which of a model's nodes it is.
const FROM_MODEL: &str = "ml:FromModel";
/// The model whose clips move a skin's bones.
const SKIN_ROOT: &str = "ml:SkinRoot";
const BONE: &str = "ml:Bone";

/// A node's place in a model that is being saved.
#[derive(Debug)]
pub(crate) struct ModelMember {
    pub(crate) root: ModelNode,
    /// An index into the model's layout.
    index: usize,
}

/// The nodes of the models whose roots are among `nodes`.
pub(crate) fn members_of<'a>(nodes: impl Iterator<Item = &'a SceneNode>) -> HashMap<ObjectId, ModelMember> {
    let mut members = HashMap::new();
    for root in nodes.filter_map(SceneNode::as_model) {
        for (index, node) in root.linked_nodes().into_iter().enumerate() {
            members.extend(node.map(|node| (node.object_id(), ModelMember { root: root.grab(), index })));
        }
    }
    members
}

/// For a node that is saved whole: says which model's node it is, if it is one.
pub(crate) fn save_membership(context: &SaveContext<'_>, node: &SceneNode, attributes: &mut Attributes) -> Result<()> {
    let Some(ModelMember { root, index }) = context.model_members.get(&node.object_id()) else { return Ok(()) };
    let Some(model) = root.model() else { return Ok(()) };
    let mut section = Attributes::new();
    context.set_node_reference(&mut section, "Root", &SceneNode::downgrade(root))?;
    section.set("Index", *index as u64);
    section.set("Name", &*model.layout.nodes[*index].name);
    attributes.append_section(FROM_MODEL, section);
    Ok(())
}

pub(super) fn save_skin(context: &SaveContext<'_>, part: &DeformedMesh, attributes: &mut Attributes) -> Result<()> {
    let refer_to = |node: &Option<WeakNode>, name: &str, attributes: &mut Attributes| match node {
        Some(node) if node.upgrade().is_some_and(|node| node.is_in_scene()) => {
            context.set_node_reference(attributes, name, node)
        }
        _ => Ok(()),
    };
    refer_to(&part.root, SKIN_ROOT, attributes)?;
    attributes.append_sections(BONE, &part.bones, |bone, section| {
        let columns: [[f32; 4]; 4] = Mat4::from(bone.inverse_bind).into();
        section.set("InverseBind", format_numbers(columns.as_flattened()));
        refer_to(&bone.node, "Node", section)
    })
}

/// The references that a load has read so far. Each is the index of a record.
#[derive(Default)]
pub(crate) struct PendingLinks {
    roots: Vec<ModelNode>,
    /// By the record of their model's root.
    moved_nodes: BTreeMap<usize, Vec<MovedNode>>,
    skins: Vec<PendingSkin>,
}

struct MovedNode {
    node: SceneNode,
    index: usize,
    name: String,
}

struct PendingSkin {
    part: DeformedMeshNode,
    root: Option<usize>,
    bones: Vec<PendingBone>,
}

struct PendingBone {
    node: Option<usize>,
    inverse_bind: Mat4,
}

impl PendingLinks {
    /// Notes the references in the `attributes` of the record that `node` was made from.
    pub(crate) fn read(&mut self, node: &SceneNode, attributes: &Attributes) -> Result<()> {
        self.roots.extend(node.as_model());
        if let Some(section) = attributes.section(FROM_MODEL) {
            // The next save replaces the section if the node has found its model, and otherwise keeps it.
            attributes.leave_section_unused(FROM_MODEL);
            if let (Some(root), Some(index)) = (section.index("Root")?, section.index("Index")?) {
                let name = section.require("Name")?;
                self.moved_nodes.entry(root).or_default().push(MovedNode { node: node.grab(), index, name });
            }
        }
        if let Some(part) = node.downcast::<DeformedMesh>() {
            let bones = attributes.sections(BONE, attributes.entries.len())?;
            let bones: Vec<_> = bones.iter().map(read_bone).collect::<Result<_>>()?;
            let root = attributes.index(SKIN_ROOT)?;
            if root.is_some() || !bones.is_empty() {
                self.skins.push(PendingSkin { part, root, bones });
            }
        }
        Ok(())
    }

    /// `node_at` gives the node of a record.
    pub(crate) fn connect(&self, node_at: impl Fn(usize) -> Option<SceneNode>) {
        for (&record, moved_nodes) in &self.moved_nodes {
            if let Some(root) = node_at(record).and_then(|node| node.as_model()) {
                give_back(&root, moved_nodes);
            }
        }
        for PendingSkin { part, root, bones } in &self.skins {
            let bones = bones.iter().map(|bone| Bone::new(bone.node.and_then(&node_at).as_ref(), bone.inverse_bind));
            part.set_bones(root.and_then(&node_at).as_ref(), bones.collect());
        }
        for root in &self.roots {
            root.resample_clips();
        }
    }
}

fn read_bone(section: &Attributes) -> Result<PendingBone> {
    let numbers = parse_numbers(&section.require::<String>("InverseBind")?, 16..=16);
    let numbers = numbers.ok_or_else(|| section.error("the InverseBind of a bone is not 16 numbers"))?;
    let columns: [[f32; 4]; 4] = std::array::from_fn(|column| std::array::from_fn(|row| numbers[4 * column + row]));
    Ok(PendingBone { node: section.index("Node")?, inverse_bind: columns.into() })
}

/// Puts each of `moved_nodes` in place of the node that the new copy had, which the load has removed.
fn give_back(root: &ModelNode, moved_nodes: &[MovedNode]) {
    let Some(model) = root.model() else { return };
    let names = PartNames::of_model(&model);
    let mut nodes = root.linked_nodes();
    for MovedNode { node, index, name } in moved_nodes {
        if let Some(index) = names.find(*index, name)
            && !nodes[index].as_ref().is_some_and(SceneNode::is_in_scene)
        {
            nodes[index] = Some(node.grab());
        }
    }
    root.relink_nodes(&nodes);
}
