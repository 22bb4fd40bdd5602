//! Lays a parsed file out as the nodes of a model, and holds it to the limits. It makes no handle, so any thread can.

use std::mem::take;

use cgmath::SquareMatrix;
use serde_json::Value;

use super::{Content, Layout, LayoutMesh, LayoutNode, PartMaterials};
use crate::base::{Mat4, Quat, Result, vec3};
use crate::io::Limits;
use crate::mesh::model_data::{ModelData, ModelMeshData, NodeData, NodeTransform};
use crate::mesh::{Binding, JointData, Marker, MaterialData, MeshClip, MeshPart, RigData};
use crate::video::Image;

/// About what a copy spends on each buffer, bone and morph weight of a part. Many nodes may show one mesh, so these
/// count against [`Limits::unpacked_bytes`].
const BYTES_PER_PART_ITEM: u64 = 128;

/// A half turn about Y. A file's lights and cameras face -Z, and the engine's face +Z.
const HALF_TURN: NodeTransform = NodeTransform::Parts {
    position: vec3(0.0, 0.0, 0.0),
    rotation: Quat::new(0.0, 0.0, 1.0, 0.0),
    scale: vec3(1.0, 1.0, 1.0),
};

/// A model as plain data, ready for [`prepare`](Self::prepare).
#[derive(Debug)]
pub(crate) struct ModelSource {
    pub(super) layout: Layout,
    pub(super) skeleton: RigData,
    pub(super) markers: Vec<Marker>,
    /// One for each of the layout's meshes.
    pub(super) meshes: Vec<MeshSource>,
    pub(super) materials: Vec<MaterialData>,
    pub(super) images: Vec<(String, Image)>,
    pub(super) extras: Vec<Value>,
}

#[derive(Debug)]
pub(super) struct MeshSource {
    pub(super) name: String,
    pub(super) parts: Vec<MeshPart>,
    /// Has the mesh's bindings and weights, so that it can be posed apart from any skeleton.
    pub(super) rig: RigData,
}

impl ModelSource {
    /// `data` must have been [validated](ModelData::validate).
    pub(crate) fn from_model_data(mut data: ModelData, limits: &Limits) -> Result<Self> {
        let added_children = |node: &NodeData| {
            node.instances.len() + usize::from(node.light.is_some()) + usize::from(node.camera.is_some())
        };
        limits.check_nodes(data.nodes.iter().map(|node| 1 + added_children(node)).sum())?;

        let mut layout_meshes: Vec<LayoutMesh> = data.meshes.iter_mut().map(lay_out_mesh).collect();
        let nodes = lay_out_nodes(&data, &layout_meshes);
        let mut morphed_nodes = Vec::new();
        let mut part_items = 0;
        for (index, node) in nodes.iter().enumerate() {
            let (Content::Mesh(mesh) | Content::DeformedMesh { mesh, .. }) = node.content else { continue };
            let mesh = &mut layout_meshes[mesh];
            mesh.nodes.push(index);
            part_items += (mesh.materials.len() + mesh.bindings.len() + mesh.weight_count) as u64;
            if mesh.weight_count > 0 {
                morphed_nodes.push(index);
            }
        }
        limits.check_unpacked_bytes(part_items.saturating_mul(BYTES_PER_PART_ITEM))?;

        let meshes = take(&mut data.meshes).into_iter().zip(&layout_meshes).map(mesh_source).collect();
        let layout = Layout {
            nodes,
            material_users: material_users(&layout_meshes, data.materials.len()),
            meshes: layout_meshes,
            skins: take(&mut data.skins),
            variants: take(&mut data.variants),
            animated_values: take(&mut data.animated_values),
            morphed_nodes,
        };
        Ok(Self {
            layout,
            skeleton: take_skeleton(&mut data),
            markers: Vec::new(),
            meshes,
            materials: data.materials,
            images: data.images,
            extras: data.nodes.into_iter().map(|node| node.extras).collect(),
        })
    }
}

/// Also renumbers the mesh's influences, so that a part follows only the bones that move it.
fn lay_out_mesh(mesh: &mut ModelMeshData) -> LayoutMesh {
    let influences = mesh.parts.iter().flat_map(|part| &part.influences);
    let mut bindings: Vec<usize> = influences.map(|influence| influence.binding as usize).collect();
    bindings.sort_unstable();
    bindings.dedup();
    bindings.shrink_to_fit();
    for influence in mesh.parts.iter_mut().flat_map(|part| &mut part.influences) {
        influence.binding = bindings.partition_point(|&binding| binding < influence.binding as usize) as u32;
    }

    let mut materials: Vec<_> =
        mesh.parts.iter().map(|part| PartMaterials { default: part.material, by_variant: Vec::new() }).collect();
    for listed in &mesh.variant_materials {
        materials[listed.part].by_variant.push((listed.variant, listed.material));
    }
    let targets = mesh.parts.iter().flat_map(|part| &part.morph_targets);
    let weight_count = targets.map(|target| target.weight.saturating_add(1)).max().unwrap_or(0);
    LayoutMesh { nodes: Vec::new(), bindings, weight_count, materials }
}

fn lay_out_nodes(data: &ModelData, meshes: &[LayoutMesh]) -> Vec<LayoutNode> {
    let is_needed = needed_nodes(data);
    let mut nodes: Vec<LayoutNode> = Vec::with_capacity(data.nodes.len());
    let mut children: Vec<LayoutNode> = Vec::new();
    for (index, node) in data.nodes.iter().enumerate() {
        let mut add_child = |transform, content| {
            let (name, parent) = (String::new(), Some(index));
            children.push(LayoutNode { name, parent, transform, is_visible: true, content, light: None, camera: None });
            data.nodes.len() + children.len() - 1
        };
        let mut content = if is_needed[index] { Content::Empty } else { Content::Omitted };
        if let Some(mesh) = node.mesh {
            let skin = node.skin.filter(|_| !meshes[mesh].bindings.is_empty());
            let part = if skin.is_some() || meshes[mesh].weight_count > 0 {
                Content::DeformedMesh { mesh, skin, weights: node.morph_weights.clone() }
            } else {
                Content::Mesh(mesh)
            };
            for &instance in &node.instances {
                add_child(instance, part.clone());
            }
            if node.instances.is_empty() {
                content = part;
            }
        }
        let light = node.light.map(|light| add_child(HALF_TURN, Content::Light(Box::new(light))));
        let camera = node.camera.map(|camera| add_child(HALF_TURN, Content::Camera(camera)));
        let NodeData { parent, transform, is_visible, .. } = *node;
        nodes.push(LayoutNode { name: node.name.clone(), parent, transform, is_visible, content, light, camera });
    }
    nodes.append(&mut children);
    nodes
}

/// For each node, whether it is in the file's scene, is a bone of a skin in use, or is above one of those.
fn needed_nodes(data: &ModelData) -> Vec<bool> {
    let has_content = |node: &NodeData| node.mesh.is_some() || node.light.is_some() || node.camera.is_some();
    let mut is_needed: Vec<bool> = data.nodes.iter().map(|node| node.is_in_scene || has_content(node)).collect();
    let mut is_skin_used = vec![false; data.skins.len()];
    for skin in data.nodes.iter().filter_map(|node| node.skin) {
        is_skin_used[skin] = true;
    }
    for binding in data.skins.iter().zip(is_skin_used).filter(|&(_, is_used)| is_used).flat_map(|(skin, _)| skin) {
        is_needed[binding.joint] = true;
    }
    for (index, node) in data.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            is_needed[parent] |= is_needed[index];
        }
    }
    is_needed
}

/// A mesh that no node shows is left empty.
fn mesh_source((mesh, layout): (ModelMeshData, &LayoutMesh)) -> MeshSource {
    if layout.nodes.is_empty() {
        return MeshSource { name: mesh.name, parts: Vec::new(), rig: RigData::default() };
    }
    let mut rig = RigData { morph_weights: vec![0.0; layout.weight_count], ..RigData::default() };
    if !layout.bindings.is_empty() {
        rig.joints.push(JointData::new(String::new(), None, Mat4::identity()));
        rig.bindings = vec![Binding::new(0, Mat4::identity()); layout.bindings.len()];
    }
    MeshSource { name: mesh.name, parts: mesh.parts, rig }
}

fn material_users(meshes: &[LayoutMesh], material_count: usize) -> Vec<Vec<usize>> {
    let mut users = vec![Vec::new(); material_count];
    for (index, mesh) in meshes.iter().enumerate().filter(|(_, mesh)| !mesh.nodes.is_empty()) {
        for part in &mesh.materials {
            for material in part.default.into_iter().chain(part.by_variant.iter().map(|&(_, material)| material)) {
                if users[material].last() != Some(&index) {
                    users[material].push(index);
                }
            }
        }
    }
    users
}

/// A rig with a joint for each node, which counts its frames in seconds.
fn take_skeleton(data: &mut ModelData) -> RigData {
    let joint = |node: &NodeData| JointData::new(node.name.clone(), node.parent, node.transform.matrix());
    let mut skeleton = RigData {
        joints: data.nodes.iter().map(joint).collect(),
        morph_weights: take(&mut data.weights),
        frames_per_second: 1.0,
        ..RigData::default()
    };
    for (index, animation) in take(&mut data.animations).into_iter().enumerate() {
        skeleton.clips.push(MeshClip::new(animation.name, index, 0.0, animation.duration));
        skeleton.animations.push(animation.tracks);
    }
    skeleton
}
