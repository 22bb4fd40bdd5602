//! The tree of nodes: which of them become joints, and where their meshes go.

use std::collections::HashMap;
use std::ops::Range;

use cgmath::{InnerSpace, One};

use super::materials::Materials;
use super::primitives::Primitive;
use super::{Document, mirrored, mirrored_matrix, mirrored_rotation, name_of, numbers_or};
use crate::base::{Affine, Mat4, Quat, Result, Vec3};
use crate::io::Json;
use crate::mesh::formats::baking::{attach, bake};
use crate::mesh::{Binding, JointData, MeshPart, RigData};

pub(super) struct Node<'a> {
    pub(super) json: Json<'a>,
    pub(super) joint: Option<usize>,
    /// Its own among the mesh's morph weights.
    pub(super) weights: Range<usize>,
    parent: Option<usize>,
    /// Whether it is in a skin, or an animation moves it.
    is_driven: bool,
    /// The nearest driven joint from here upwards, and the way from this node's space to that joint's, or else to the
    /// mesh's.
    anchor: (Option<usize>, Mat4),
}

pub(super) struct Tree<'a> {
    pub(super) nodes: Vec<Node<'a>>,
    /// Depth first, parents before children.
    order: Vec<usize>,
    rig: RigData,
    /// Each joint's global matrix at rest.
    globals: Vec<Mat4>,
    /// The bindings of each skin that is in use.
    skins: HashMap<usize, Range<usize>>,
    /// The binding of each joint that has rigid pieces.
    rigid_bindings: HashMap<usize, usize>,
}

/// A node's position, rotation and scale.
pub(super) fn placement(node: Json<'_>) -> Result<(Vec3, Quat, Vec3)> {
    let rotation = mirrored_rotation(numbers_or(node.get("rotation"), [0.0, 0.0, 0.0, 1.0])?);
    Ok((
        mirrored(numbers_or(node.get("translation"), [0.0; 3])?),
        if rotation.magnitude2().is_normal() { rotation.normalize() } else { Quat::one() },
        numbers_or(node.get("scale"), [1.0; 3])?.into(),
    ))
}

fn local_matrix(node: Json<'_>) -> Result<Mat4> {
    if let Some(matrix) = node.get("matrix").present() {
        return numbers_or(matrix, [0.0; 16]).map(mirrored_matrix);
    }
    let (position, rotation, scale) = placement(node)?;
    Ok(Mat4::from_translation(position) * Mat4::from(rotation) * Mat4::from_nonuniform_scale(scale.x, scale.y, scale.z))
}

impl<'a> Tree<'a> {
    pub(super) fn read(document: &Document<'a>) -> Result<Self> {
        let nodes = document.root.get("nodes").items()?.map(|json| Node {
            json,
            joint: None,
            weights: 0..0,
            parent: None,
            is_driven: false,
            anchor: (None, Mat4::one()),
        });
        let (order, rig, globals, skins, rigid_bindings) = Default::default();
        let mut tree = Self { nodes: nodes.collect(), order, rig, globals, skins, rigid_bindings };
        tree.link(document)?;
        tree.mark_driven(document)?;
        tree.make_joints()?;
        Ok(tree)
    }

    pub(super) fn into_rig(self) -> RigData {
        self.rig
    }

    fn link(&mut self, document: &Document<'_>) -> Result<()> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (parent, children) in children.iter_mut().enumerate() {
            for reference in self.nodes[parent].json.get("children").items()? {
                let child = document.find("nodes", reference)?.0;
                if self.nodes[child].parent.replace(parent).is_some() {
                    return Err(reference.error(format!("node {child} has a parent already")));
                }
                children.push(child);
            }
        }
        let mut waiting: Vec<usize> =
            (0..self.nodes.len()).rev().filter(|&it| self.nodes[it].parent.is_none()).collect();
        while let Some(node) = waiting.pop() {
            self.order.push(node);
            waiting.extend(children[node].drain(..).rev());
        }
        let unreached = children.iter().position(|children| !children.is_empty());
        unreached.map_or(Ok(()), |node| Err(self.nodes[node].json.error("its ancestors form a circle")))
    }

    fn mark_driven(&mut self, document: &Document<'_>) -> Result<()> {
        for skin in document.root.get("skins").items()? {
            for joint in skin.get("joints").items()? {
                self.nodes[document.find("nodes", joint)?.0].is_driven = true;
            }
        }
        for animation in document.root.get("animations").items()? {
            for target in animation.get("channels").items()?.map(|channel| channel.get("target")) {
                if let Some(node) = target.get("node").present()
                    && matches!(target.get("path").text()?, "translation" | "rotation" | "scale")
                {
                    self.nodes[document.find("nodes", node)?.0].is_driven = true;
                }
            }
        }
        Ok(())
    }

    /// The joints are the driven nodes and all that are above one.
    fn make_joints(&mut self) -> Result<()> {
        let mut is_joint: Vec<bool> = self.nodes.iter().map(|node| node.is_driven).collect();
        for &index in self.order.iter().rev() {
            if let Some(parent) = self.nodes[index].parent {
                is_joint[parent] |= is_joint[index];
            }
        }
        for &index in &self.order {
            let above = self.nodes[index].parent.map(|parent| (self.nodes[parent].joint, self.nodes[parent].anchor));
            let (parent, (anchor, offset)) = above.unwrap_or((None, (None, Mat4::one())));
            let node = &mut self.nodes[index];
            let local = local_matrix(node.json)?;
            if is_joint[index] {
                node.joint = Some(self.rig.joints.len());
                let name = if node.is_driven { name_of(node.json)? } else { "" };
                self.rig.joints.push(JointData::new(name.to_owned(), parent, local));
                self.globals.push(parent.map_or(local, |parent| self.globals[parent] * local));
            }
            node.anchor = if node.is_driven { (node.joint, Mat4::one()) } else { (anchor, offset * local) };
        }
        Ok(())
    }

    /// The parts of the default scene, or with no scenes of all nodes.
    pub(super) fn parts(&mut self, document: &Document<'_>, materials: &mut Materials) -> Result<Vec<MeshPart>> {
        let scene = match document.root.get("scene").present() {
            Some(reference) => Some(document.find("scenes", reference)?.1),
            None => document.root.get("scenes").item(0),
        };
        let mut is_shown = vec![scene.is_none(); self.nodes.len()];
        if let Some(scene) = scene {
            for reference in scene.get("nodes").items()? {
                is_shown[document.find("nodes", reference)?.0] = true;
            }
        }
        let mut parts = Vec::new();
        for index in std::mem::take(&mut self.order) {
            let Node { json, parent, .. } = self.nodes[index];
            is_shown[index] |= parent.is_some_and(|parent| is_shown[parent]);
            let Some(mesh) = json.get("mesh").present().filter(|_| is_shown[index]) else { continue };
            let mesh = document.find("meshes", mesh)?.1;
            self.nodes[index].weights = self.add_weights(document, json, mesh)?;
            let name = Some(name_of(json)?).filter(|name| !name.is_empty()).unwrap_or(name_of(mesh)?);
            for json in mesh.get("primitives").items()? {
                if let Some(primitive) = Primitive::read(document, json, materials)? {
                    document.spend::<u8>(name.len(), json)?;
                    parts.push(MeshPart { name: name.to_owned(), ..self.place(document, index, primitive)? });
                }
            }
        }
        Ok(parts)
    }

    fn add_weights(&mut self, document: &Document<'_>, node: Json<'_>, mesh: Json<'_>) -> Result<Range<usize>> {
        let counts = mesh.get("primitives").list(|primitive| Ok(primitive.get("targets").items()?.len()))?;
        let (first, count) = (self.rig.morph_weights.len(), counts.into_iter().max().unwrap_or(0));
        document.spend::<f32>(count, node)?;
        let given = node.get("weights").present().unwrap_or(mesh.get("weights"));
        for index in 0..count {
            self.rig.morph_weights.push(given.item(index).map_or(Ok(0.0), Json::float)?);
        }
        Ok(first..first + count)
    }

    fn place(&mut self, document: &Document<'_>, node: usize, mut primitive: Primitive<'_>) -> Result<MeshPart> {
        let Node { json, anchor: (anchor, offset), ref weights, .. } = self.nodes[node];
        primitive.read_targets(weights.clone())?;
        if let Some(skin) = json.get("skin").present() {
            primitive.read_influences(self.skin_bindings(document, skin)?)?;
        }
        let mut part = primitive.part;
        let at_rest = if let Some(influence) = part.influences.first() {
            let binding = self.rig.bindings[influence.binding as usize];
            self.globals[binding.joint] * binding.inverse_bind
        } else {
            bake(&mut part, offset).map_err(|error| json.locate(error))?;
            if let Some(joint) = anchor {
                let binding = self.rigid_bindings.entry(joint).or_insert_with(|| {
                    self.rig.bindings.push(Binding::new(joint, Mat4::one()));
                    self.rig.bindings.len() - 1
                });
                attach(&mut part, *binding);
            }
            anchor.map_or(offset, |joint| self.globals[joint] * offset)
        };
        if Affine::from(at_rest).mirrors() {
            part.indices.chunks_exact_mut(3).for_each(<[u32]>::reverse);
        }
        Ok(part)
    }

    fn skin_bindings(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<Range<usize>> {
        let (number, skin) = document.find("skins", reference)?;
        if let Some(bindings) = self.skins.get(&number) {
            return Ok(bindings.clone());
        }
        let (first, given) = (self.rig.bindings.len(), skin.get("inverseBindMatrices"));
        let matrices = given.present().map(|given| document.floats(given)).transpose()?;
        for (index, reference) in skin.get("joints").items()?.enumerate() {
            let matrix =
                matrices.as_ref().map_or(Some(Mat4::one()), |all| all.get(index).copied().map(mirrored_matrix));
            let matrix = matrix.ok_or_else(|| given.error(format!("there is no matrix for joint {index}")))?;
            let joint = self.nodes[document.find("nodes", reference)?.0].joint;
            self.rig.bindings.extend(joint.map(|joint| Binding::new(joint, matrix)));
        }
        self.skins.insert(number, first..self.rig.bindings.len());
        Ok(first..self.rig.bindings.len())
    }
}
