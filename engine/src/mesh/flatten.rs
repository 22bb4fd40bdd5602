//! Flattens a model's tree of nodes into one mesh.
//!
//! A node that a skin lists or an animation moves becomes a joint, and so do its ancestors. The transforms of all other
//! nodes are baked into their vertices. Stored scenes refer to a mesh's buffers by number, so the order of the parts
//! must not change.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;

use cgmath::One;

use super::flat_materials::FlatMaterials;
use super::formats::baking::{Anchor, bake_transform, bind_rigidly};
use super::formats::budget::MemoryBudget;
use super::model_data::{AnimationData, ModelData, NodeData, NodeTransform, ValueTarget};
use super::{
    Binding, Influence, Interpolation, JointData, Keys, MeshClip, MeshData, MeshPart, MorphTarget, RigData, Track,
};
use crate::base::{Affine, Error, ErrorKind, Mat4, Result, Vec3};
use crate::io::Limits;
use crate::video::{Topology, Vertex};

impl ModelData {
    /// The model as one mesh, with a part for each part of each visible node. The data must be
    /// [valid](Self::validate).
    pub(crate) fn flatten(mut self, limits: Limits) -> Result<MeshData> {
        let animations = std::mem::take(&mut self.animations);
        let images = std::mem::take(&mut self.images);
        let mut flattener = Flattener::new(&self, limits);
        flattener.make_joints(&animations);
        let parts = flattener.make_parts().map_err(|error| self.site.place_error(error))?;
        for animation in animations {
            flattener.add_animation(animation);
        }
        let Flattener { rig, materials, .. } = flattener;
        if parts.is_empty() && rig.joints.is_empty() {
            let mut cause = "the scene has no triangles and no joints".to_owned();
            if self.nodes.iter().any(|node| node.light.is_some() || node.camera.is_some() || node.mesh.is_some()) {
                cause += ". Load it as a model to get its lights, cameras and hidden nodes";
            }
            return Err(self.site.locate(Error::new(ErrorKind::Malformed, cause)));
        }
        let images = materials.used_images(images);
        Ok(MeshData { parts, materials: materials.into_list(), images, rig, markers: Vec::new() })
    }

    /// What `flatten` drops that changes how the mesh looks, as phrases for `Omissions`.
    pub(super) fn lost_by_flattening(&self) -> impl Iterator<Item = &'static str> {
        self.animated_values.iter().filter_map(|value| match value.target {
            ValueTarget::Material { .. } => Some("animated materials, which only a model plays"),
            ValueTarget::Visibility { .. } => Some("animated visibility, which only a model plays"),
            ValueTarget::Light { .. } | ValueTarget::Camera { .. } => None,
        })
    }
}

struct Flattener<'a> {
    model: &'a ModelData,
    budget: MemoryBudget,
    rig: RigData,
    materials: FlatMaterials<'a>,
    /// The joint of each node that is one.
    joints: Vec<Option<usize>>,
    /// The anchor of each node.
    anchors: Vec<Anchor>,
    /// Each joint's global matrix at rest.
    globals: Vec<Mat4>,
    /// For each of the model's scalar channels, the mesh's morph weight, if it is one.
    weights: Vec<Option<usize>>,
    /// The first binding of each skin that is in use, by the skin's index.
    skins: HashMap<usize, usize>,
    /// For each joint that unskinned parts are bound to, the binding that they share.
    rigid_bindings: HashMap<usize, usize>,
}

impl<'a> Flattener<'a> {
    fn new(model: &'a ModelData, limits: Limits) -> Self {
        Self {
            model,
            budget: MemoryBudget::new(model.file_bytes, limits),
            // Key times stay in seconds, so a frame is one second.
            rig: RigData { frames_per_second: 1.0, ..RigData::default() },
            materials: FlatMaterials::new(&model.materials),
            joints: Vec::new(),
            anchors: Vec::new(),
            globals: Vec::new(),
            weights: vec![None; model.weights.len()],
            skins: HashMap::new(),
            rigid_bindings: HashMap::new(),
        }
    }

    /// Makes a joint of each animated node and each ancestor of one, and computes every node's anchor.
    fn make_joints(&mut self, animations: &[AnimationData]) {
        let nodes = &self.model.nodes;
        let mut is_animated: Vec<bool> = nodes.iter().map(|node| node.is_joint).collect();
        let moved = animations.iter().flat_map(|animation| &animation.tracks).filter_map(moved_node);
        for node in self.model.skins.iter().flatten().map(|binding| binding.joint).chain(moved) {
            is_animated[node] = true;
        }
        let mut is_joint = is_animated.clone();
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                is_joint[parent] |= is_joint[index];
            }
        }
        for (index, node) in nodes.iter().enumerate() {
            let local = node.transform.matrix();
            let joint = is_joint[index].then_some(self.rig.joints.len());
            if joint.is_some() {
                let parent = node.parent.and_then(|parent| self.joints[parent]);
                let name = if is_animated[index] { node.name.clone() } else { String::new() };
                self.rig.joints.push(JointData::new(name, parent, local));
                self.globals.push(parent.map_or(local, |parent| self.globals[parent] * local));
            }
            self.joints.push(joint);
            self.anchors.push(match joint {
                Some(joint) if is_animated[index] => Anchor::at_joint(joint),
                _ => node.parent.map_or(Anchor::mesh_space(), |parent| self.anchors[parent]).child(local),
            });
        }
    }

    fn make_parts(&mut self) -> Result<Vec<MeshPart>> {
        let model = self.model;
        let mut parts = Vec::new();
        let mut is_visible = Vec::with_capacity(model.nodes.len());
        for (index, node) in model.nodes.iter().enumerate() {
            is_visible.push(node.is_visible && node.parent.is_none_or(|parent| is_visible[parent]));
            let Some(mesh) = node.mesh.filter(|_| is_visible[index]).map(|mesh| &model.meshes[mesh]) else { continue };
            let name = if node.name.is_empty() { &mesh.name } else { &node.name };
            let locate = |error| node.site.locate(error);
            let first_weight = self.add_weights(node.morph_weights.clone()).map_err(locate)?;
            for source in &mesh.parts {
                self.budget.spend::<u8>(name.len()).map_err(locate)?;
                let mut part = self.place(source, node, self.anchors[index]).map_err(locate)?;
                part.name.clone_from(name);
                for target in &mut part.morph_targets {
                    target.weight += first_weight;
                }
                self.materials.adopt(&mut part);
                parts.push(part);
            }
        }
        Ok(parts)
    }

    /// Gives the mesh a morph weight for each of a node's `channels`, and returns the first.
    fn add_weights(&mut self, channels: Range<usize>) -> Result<usize> {
        self.budget.spend::<f32>(channels.len())?;
        let first = self.rig.morph_weights.len();
        for channel in channels {
            self.weights[channel] = Some(self.rig.morph_weights.len());
            self.rig.morph_weights.push(self.model.weights[channel]);
        }
        Ok(first)
    }

    /// A copy of `source` as `node` shows it. It is skinned, or else has the node's static transform baked in and is
    /// bound rigidly to the node's anchor. A node's instances are merged into the one part.
    fn place(&mut self, source: &MeshPart, node: &NodeData, anchor: Anchor) -> Result<MeshPart> {
        if let (Some(skin), Some(influence)) = (node.skin, source.influences.first()) {
            self.budget.spend::<u8>(size_in_bytes(source))?;
            let first = self.first_binding_of(skin);
            let mut part = source.clone();
            for influence in &mut part.influences {
                influence.binding += first as u32;
            }
            let binding = self.rig.bindings[first + influence.binding as usize];
            keep_front_faces(&mut part, self.globals[binding.joint] * binding.inverse_bind);
            return Ok(part);
        }

        let rigid_bytes = anchor.joint.map_or(0, |_| source.vertices.len() * size_of::<Influence>());
        self.budget.spend::<u8>((size_in_bytes(source) + rigid_bytes).saturating_mul(node.instances.len().max(1)))?;
        let baked = |offset: Mat4| -> Result<MeshPart> {
            let mut part = MeshPart { influences: Vec::new(), ..source.clone() };
            bake_transform(&mut part, offset)?;
            keep_front_faces(&mut part, anchor.joint.map_or(offset, |joint| self.globals[joint] * offset));
            Ok(part)
        };
        let mut offsets = node.instances.iter().map(|instance| anchor.offset * instance.matrix());
        let mut part = baked(offsets.next().unwrap_or(anchor.offset))?;
        for offset in offsets {
            append(&mut part, baked(offset)?);
        }
        if let Some(joint) = anchor.joint {
            let binding = self.rigid_bindings.entry(joint).or_insert_with(|| {
                self.rig.bindings.push(Binding::new(joint, Mat4::one()));
                self.rig.bindings.len() - 1
            });
            bind_rigidly(&mut part, *binding);
        }
        Ok(part)
    }

    /// Where a skin's bindings start among the rig's. They are added at the skin's first use.
    fn first_binding_of(&mut self, skin: usize) -> usize {
        *self.skins.entry(skin).or_insert_with(|| {
            let first = self.rig.bindings.len();
            let bindings = self.model.skins[skin].iter();
            self.rig.bindings.extend(
                bindings.filter_map(|binding| Some(Binding::new(self.joints[binding.joint]?, binding.inverse_bind))),
            );
            first
        })
    }

    fn add_animation(&mut self, AnimationData { name, mut tracks, duration }: AnimationData) {
        key_ambiguous_rests(&self.model.nodes, &mut tracks);
        tracks.retain_mut(|track| {
            let (target, renumbered) = match &mut track.keys {
                Keys::Position(node, _) | Keys::Rotation(node, _) | Keys::Scale(node, _) => (node, &self.joints),
                Keys::Weight(channel, _) | Keys::Shapes(channel) => (channel, &self.weights),
            };
            let Some(&Some(index)) = renumbered.get(*target) else { return false };
            *target = index;
            true
        });
        self.rig.clips.push(MeshClip::new(name, self.rig.animations.len(), 0.0, duration));
        self.rig.animations.push(tracks);
    }
}

fn moved_node(track: &Track) -> Option<usize> {
    match track.keys {
        Keys::Position(node, _) | Keys::Rotation(node, _) | Keys::Scale(node, _) => Some(node),
        Keys::Weight(..) | Keys::Shapes(_) => None,
    }
}

/// Adds constant tracks for the rest rotation and scale of each moved node whose scale is zero or negative on some
/// axis, unless `tracks` animate them. Such a node's rest matrix cannot be decomposed into the same values again.
fn key_ambiguous_rests(nodes: &[NodeData], tracks: &mut Vec<Track>) {
    let mut ambiguous = BTreeMap::new();
    let mut rotated = BTreeSet::new();
    let mut scaled = BTreeSet::new();
    for track in &*tracks {
        if let Some(node) = moved_node(track)
            && let NodeTransform::Parts { rotation, scale, .. } = nodes[node].transform
            && scale.x.min(scale.y).min(scale.z) <= 0.0
        {
            ambiguous.insert(node, (rotation, scale));
            match track.keys {
                Keys::Rotation(..) => rotated.insert(node),
                Keys::Scale(..) => scaled.insert(node),
                _ => false,
            };
        }
    }
    let constant = |keys| Track::new(vec![0.0], keys, Interpolation::Step);
    for (node, (rotation, scale)) in ambiguous {
        if !rotated.contains(&node) {
            tracks.push(constant(Keys::Rotation(node, vec![rotation])));
        }
        if !scaled.contains(&node) {
            tracks.push(constant(Keys::Scale(node, vec![scale])));
        }
    }
}

/// Reverses the winding order if `transform` mirrors, which would otherwise turn the part inside out.
fn keep_front_faces(part: &mut MeshPart, transform: Mat4) {
    if part.topology == Topology::Triangles && Affine::from(transform).mirrors() {
        for triangle in part.indices.chunks_exact_mut(3) {
            triangle.reverse();
        }
    }
}

/// Appends `copy`, which is another unskinned instance of the same part.
fn append(part: &mut MeshPart, copy: MeshPart) {
    let first = part.vertices.len() as u32;
    part.indices.extend(copy.indices.iter().map(|index| index.wrapping_add(first)));
    part.vertices.extend(copy.vertices);
    for (target, copy) in part.morph_targets.iter_mut().zip(copy.morph_targets) {
        target.positions.extend(copy.positions);
        target.normals.extend(copy.normals);
        target.tangents.extend(copy.tangents);
    }
}

fn size_in_bytes(part: &MeshPart) -> usize {
    size_of::<MeshPart>()
        + part.vertices.len() * size_of::<Vertex>()
        + part.indices.len() * size_of::<u32>()
        + part.influences.len() * size_of::<Influence>()
        + part.morph_targets.len() * (size_of::<MorphTarget>() + part.vertices.len() * size_of::<[Vec3; 2]>())
        + part.morph_targets.iter().map(|target| size_of_val(&*target.tangents)).sum::<usize>()
}
