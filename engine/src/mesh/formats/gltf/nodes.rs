//! The glTF node hierarchy, flattened into one mesh.
//!
//! A node that a skin lists or an animation moves becomes a joint, and so do its ancestors. The transforms of all other
//! nodes are baked into their vertices.

use std::collections::HashMap;
use std::ops::Range;

use cgmath::{InnerSpace, One};

use super::document::{Document, Element};
use super::json::{mirrored, mirrored_matrix, mirrored_rotation, name_of, numbers_or};
use super::materials::Materials;
use super::primitives::Primitive;
use crate::base::{Affine, Mat4, Quat, Result, Vec3};
use crate::io::Json;
use crate::mesh::formats::baking::{Anchor, bake_transform, bind_rigidly};
use crate::mesh::{Binding, JointData, MeshPart, RigData};

pub(super) struct Node<'a> {
    pub(super) json: Json<'a>,
    pub(super) joint: Option<usize>,
    /// The node's range of [`RigData::morph_weights`].
    pub(super) weights: Range<usize>,
    parent: Option<usize>,
    /// Whether a skin lists the node, or an animation moves it.
    is_animated: bool,
    anchor: Anchor,
}

pub(super) struct Tree<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// The indices of `nodes` in depth-first order, parents before children.
    order: Vec<usize>,
    pub(super) rig: RigData,
    /// Each joint's global matrix at rest.
    globals: Vec<Mat4>,
    /// The range of bindings of each skin that is in use, by the skin's index.
    skins: HashMap<usize, Range<usize>>,
    /// For each joint that unskinned primitives are bound to, the binding that they share.
    rigid_bindings: HashMap<usize, usize>,
}

/// A node's translation, rotation and scale, in the engine's space.
pub(super) struct Trs {
    pub(super) translation: Vec3,
    pub(super) rotation: Quat,
    pub(super) scale: Vec3,
}

impl Trs {
    pub(super) fn read(node: Json<'_>) -> Result<Self> {
        let rotation = mirrored_rotation(numbers_or(node.get("rotation"), [0.0, 0.0, 0.0, 1.0])?);
        Ok(Self {
            translation: mirrored(numbers_or(node.get("translation"), [0.0; 3])?),
            rotation: if rotation.magnitude2().is_normal() { rotation.normalize() } else { Quat::one() },
            scale: numbers_or(node.get("scale"), [1.0; 3])?.into(),
        })
    }
}

fn local_matrix(node: Json<'_>) -> Result<Mat4> {
    if let Some(matrix) = node.get("matrix").present() {
        return numbers_or(matrix, [0.0; 16]).map(mirrored_matrix);
    }
    let Trs { translation, rotation, scale } = Trs::read(node)?;
    let scaling = Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z);
    Ok(Mat4::from_translation(translation) * Mat4::from(rotation) * scaling)
}

impl<'a> Tree<'a> {
    pub(super) fn read(document: &Document<'a>) -> Result<Self> {
        let nodes = document.root.get("nodes").items()?.map(|json| Node {
            json,
            joint: None,
            weights: 0..0,
            parent: None,
            is_animated: false,
            anchor: Anchor::mesh_space(),
        });
        let mut tree = Self {
            nodes: nodes.collect(),
            order: Vec::new(),
            rig: RigData::default(),
            globals: Vec::new(),
            skins: HashMap::new(),
            rigid_bindings: HashMap::new(),
        };
        tree.link(document)?;
        tree.mark_animated(document)?;
        tree.make_joints()?;
        Ok(tree)
    }

    /// Sets each node's parent, and the depth-first order. A node with two parents, or in a cycle, is an error.
    fn link(&mut self, document: &Document<'_>) -> Result<()> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (parent, children) in children.iter_mut().enumerate() {
            for reference in self.nodes[parent].json.get("children").items()? {
                let child = document.find("nodes", reference)?.index;
                if self.nodes[child].parent.replace(parent).is_some() {
                    return Err(reference.error(format!("node {child} has a parent already")));
                }
                children.push(child);
            }
        }
        let mut stack: Vec<usize> =
            (0..self.nodes.len()).rev().filter(|&node| self.nodes[node].parent.is_none()).collect();
        while let Some(node) = stack.pop() {
            self.order.push(node);
            stack.extend(children[node].drain(..).rev());
        }
        if let Some(unreached) = children.iter().position(|children| !children.is_empty()) {
            return Err(self.nodes[unreached].json.error("its ancestors form a circle"));
        }
        Ok(())
    }

    fn mark_animated(&mut self, document: &Document<'_>) -> Result<()> {
        for skin in document.root.get("skins").items()? {
            for joint in skin.get("joints").items()? {
                self.nodes[document.find("nodes", joint)?.index].is_animated = true;
            }
        }
        for animation in document.root.get("animations").items()? {
            for target in animation.get("channels").items()?.map(|channel| channel.get("target")) {
                if let Some(node) = target.get("node").present()
                    && matches!(target.get("path").text()?, "translation" | "rotation" | "scale")
                {
                    self.nodes[document.find("nodes", node)?.index].is_animated = true;
                }
            }
        }
        Ok(())
    }

    /// Makes a joint of each animated node and each ancestor of one, and computes every node's anchor.
    fn make_joints(&mut self) -> Result<()> {
        let mut is_joint: Vec<bool> = self.nodes.iter().map(|node| node.is_animated).collect();
        for &index in self.order.iter().rev() {
            if let Some(parent) = self.nodes[index].parent {
                is_joint[parent] |= is_joint[index];
            }
        }
        for &index in &self.order {
            let parent_node = self.nodes[index].parent.map(|parent| &self.nodes[parent]);
            let parent = parent_node.and_then(|parent| parent.joint);
            let parent_anchor = parent_node.map_or(Anchor::mesh_space(), |parent| parent.anchor);
            let node = &mut self.nodes[index];
            let local = local_matrix(node.json)?;
            if is_joint[index] {
                node.joint = Some(self.rig.joints.len());
                let name = if node.is_animated { name_of(node.json)? } else { "" };
                self.rig.joints.push(JointData::new(name.to_owned(), parent, local));
                self.globals.push(parent.map_or(local, |parent| self.globals[parent] * local));
            }
            node.anchor = match node.joint {
                Some(joint) if node.is_animated => Anchor::at_joint(joint),
                _ => parent_anchor.child(local),
            };
        }
        Ok(())
    }

    /// One part for each primitive in the default scene. If the document has no scenes, every node counts.
    pub(super) fn parts(&mut self, document: &Document<'_>, materials: &mut Materials) -> Result<Vec<MeshPart>> {
        let scene = match document.root.get("scene").present() {
            Some(reference) => Some(document.find("scenes", reference)?.json),
            None => document.root.get("scenes").item(0),
        };
        let mut is_in_scene = vec![scene.is_none(); self.nodes.len()];
        if let Some(scene) = scene {
            for reference in scene.get("nodes").items()? {
                is_in_scene[document.find("nodes", reference)?.index] = true;
            }
        }
        let mut parts = Vec::new();
        for index in std::mem::take(&mut self.order) {
            let Node { json, parent, .. } = self.nodes[index];
            is_in_scene[index] |= parent.is_some_and(|parent| is_in_scene[parent]);
            if !is_in_scene[index] {
                continue;
            }
            let Some(mesh) = json.get("mesh").present() else { continue };
            let mesh = document.find("meshes", mesh)?.json;
            self.nodes[index].weights = self.add_weights(document, json, mesh)?;
            let name = Some(name_of(json)?).filter(|name| !name.is_empty()).unwrap_or(name_of(mesh)?);
            for json in mesh.get("primitives").items()? {
                if let Some(primitive) = Primitive::read(document, json, materials)? {
                    document.spend::<u8>(name.len(), json)?;
                    parts.push(MeshPart { name: name.to_owned(), ..self.instantiate(document, index, primitive)? });
                }
            }
        }
        Ok(parts)
    }

    /// Adds a morph weight for each morph target of the `mesh` that `node` instantiates, and returns their range.
    fn add_weights(&mut self, document: &Document<'_>, node: Json<'_>, mesh: Json<'_>) -> Result<Range<usize>> {
        let counts = mesh.get("primitives").list(|primitive| Ok(primitive.get("targets").items()?.len()))?;
        let first = self.rig.morph_weights.len();
        let count = counts.into_iter().max().unwrap_or(0);
        document.spend::<f32>(count, node)?;
        let given = node.get("weights").present().unwrap_or(mesh.get("weights"));
        for index in 0..count {
            self.rig.morph_weights.push(given.item(index).map_or(Ok(0.0), Json::float)?);
        }
        Ok(first..first + count)
    }

    /// Makes the part for one instance of `primitive` on `node`. The part is skinned, or else has the node's static
    /// transform baked in and is bound rigidly to the node's anchor.
    fn instantiate(&mut self, document: &Document<'_>, node: usize, mut primitive: Primitive<'_>) -> Result<MeshPart> {
        let Node { json, anchor: Anchor { joint: anchor_joint, offset }, ref weights, .. } = self.nodes[node];
        primitive.read_targets(weights.clone())?;
        if let Some(skin) = json.get("skin").present() {
            primitive.read_influences(self.skin_bindings(document, skin)?)?;
        }
        let mut part = primitive.part;
        let rest_transform = if let Some(influence) = part.influences.first() {
            let binding = self.rig.bindings[influence.binding as usize];
            self.globals[binding.joint] * binding.inverse_bind
        } else {
            bake_transform(&mut part, offset).map_err(|error| json.locate(error))?;
            if let Some(joint) = anchor_joint {
                let binding = self.rigid_bindings.entry(joint).or_insert_with(|| {
                    self.rig.bindings.push(Binding::new(joint, Mat4::one()));
                    self.rig.bindings.len() - 1
                });
                bind_rigidly(&mut part, *binding);
            }
            anchor_joint.map_or(offset, |joint| self.globals[joint] * offset)
        };
        // In glTF a mirroring transform reverses the winding order of the front faces.
        if Affine::from(rest_transform).mirrors() {
            for triangle in part.indices.chunks_exact_mut(3) {
                triangle.reverse();
            }
        }
        Ok(part)
    }

    /// The range of bindings of the skin whose index is the value of `reference`. They are added at the skin's first
    /// use.
    fn skin_bindings(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<Range<usize>> {
        let Element { index: skin_index, json: skin } = document.find("skins", reference)?;
        if let Some(bindings) = self.skins.get(&skin_index) {
            return Ok(bindings.clone());
        }
        let first = self.rig.bindings.len();
        let given = skin.get("inverseBindMatrices");
        let matrices = given.present().map(|given| document.floats(given)).transpose()?;
        for (index, reference) in skin.get("joints").items()?.enumerate() {
            let matrix = match &matrices {
                Some(matrices) => matrices.get(index).copied().map(mirrored_matrix),
                None => Some(Mat4::one()),
            };
            let matrix = matrix.ok_or_else(|| given.error(format!("there is no matrix for joint {index}")))?;
            if let Some(joint) = self.nodes[document.find("nodes", reference)?.index].joint {
                self.rig.bindings.push(Binding::new(joint, matrix));
            }
        }
        self.skins.insert(skin_index, first..self.rig.bindings.len());
        Ok(first..self.rig.bindings.len())
    }
}
