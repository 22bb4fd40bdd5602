//! The node tree, with each node's transform, visibility, user properties, mesh and skin.

use std::collections::HashMap;

use cgmath::One;
use serde_json::{Map, Value, json};
use ufbx::{ElementType, PropFlags, PropType};

use super::blend_shapes::ShapeWeights;
use super::meshes::Meshes;
use super::{Document, lights_and_cameras, space};
use crate::base::{Mat4, Result};
use crate::mesh::Binding;
use crate::mesh::model_data::{ModelData, NodeData, NodeTransform, Site};

/// Where the things that an animation can change have gone in the model. The keys are ufbx's element ids.
#[derive(Default)]
pub(super) struct Tree {
    pub(super) nodes: HashMap<u32, usize>,
    /// For each blend channel, its weights on each node that shows its mesh.
    pub(super) blend_channels: HashMap<u32, Vec<ShapeWeights>>,
}

pub(super) fn read(document: &Document<'_>, model: &mut ModelData) -> Result<Tree> {
    document.files.limits().check_nodes(document.scene.nodes.len().saturating_sub(1))?;
    let mut tree = Tree::default();
    let mut sources = Vec::new();
    // The root has no transform, because ufbx has put the change of axes and units into its children.
    let mut pending: Vec<(&ufbx::Node, Option<usize>)> =
        document.scene.root_node.children.iter().rev().map(|child| (&**child, None)).collect();
    while let Some((source, parent)) = pending.pop() {
        let index = model.nodes.len();
        if tree.nodes.insert(source.element.element_id, index).is_none() {
            model.nodes.push(convert(document, source, parent)?);
            sources.push(source);
            pending.extend(source.children.iter().rev().map(|child| (&**child, Some(index))));
        }
    }
    for layer in document.scene.display_layers.iter().filter(|layer| !layer.visible) {
        for &index in layer.nodes.iter().filter_map(|node| tree.nodes.get(&node.element.element_id)) {
            model.nodes[index].is_visible = false;
        }
    }

    let mut meshes = Meshes::new(document);
    for (index, source) in sources.into_iter().enumerate() {
        let Some(mesh) = &source.mesh else { continue };
        model.nodes[index].mesh = meshes.find(source, mesh)?;
        if model.nodes[index].mesh.is_none() {
            continue;
        }
        if let Some(skin) = mesh.skin_deformers.first() {
            model.nodes[index].skin = Some(model.skins.len());
            model.skins.push(bindings(document, skin, index, &tree)?);
        }
        let first_weight = model.weights.len();
        for channel in mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels) {
            document.budget.spend::<ShapeWeights>(1 + channel.keyframes.len())?;
            let weights = ShapeWeights::new(channel, model.weights.len());
            let rest = space::finite_or(channel.weight, 0.0);
            model.weights.extend((0..weights.count()).map(|shape| weights.weight_of(shape, rest)));
            tree.blend_channels.entry(channel.element.element_id).or_default().push(weights);
        }
        model.nodes[index].morph_weights = first_weight..model.weights.len();
    }
    meshes.finish(model);
    Ok(tree)
}

fn convert(document: &Document<'_>, source: &ufbx::Node, parent: Option<usize>) -> Result<NodeData> {
    let local = &source.local_transform;
    let transform = NodeTransform::Parts {
        position: space::mirrored(local.translation),
        rotation: space::rotation(local.rotation),
        scale: space::scale(local.scale),
    };
    space::require_finite(AsRef::<[f32; 16]>::as_ref(&transform.matrix()), "the transform", &source.element)?;
    let mut node = NodeData::new(source.element.name.to_string(), parent, transform);
    node.site = Site::labelled(format!("the mesh of \"{:.60}\"", node.name));
    // Before version 6000 only the takes hold a node's visibility, and ufbx gives 0 for its value at rest.
    let has_visibility = document.scene.metadata.version >= 6000;
    node.is_visible = (source.visible || !has_visibility) && !is_lesser_level_of_detail(source);
    node.is_joint = source.bone.is_some();
    node.extras = user_properties(&source.element.props);
    node.light = source.light.as_ref().and_then(|light| lights_and_cameras::light(document, light));
    node.camera = source.camera.as_ref().map(|camera| lights_and_cameras::camera(document, camera));
    Ok(node)
}

/// The children of a LOD group are versions of one object, and the first is the finest.
fn is_lesser_level_of_detail(node: &ufbx::Node) -> bool {
    let group = node.parent.as_ref().filter(|parent| parent.attrib_type == ElementType::LodGroup);
    let finest = group.and_then(|group| group.children.first());
    finest.is_some_and(|finest| finest.element.element_id != node.element.element_id)
}

/// A binding for each cluster, and a last one that keeps the vertices without weights on the mesh's own `node`.
fn bindings(document: &Document<'_>, skin: &ufbx::SkinDeformer, node: usize, tree: &Tree) -> Result<Vec<Binding>> {
    document.budget.spend::<Binding>(skin.clusters.len() + 1)?;
    let unweighted = Binding::new(node, Mat4::one());
    let mut bindings = Vec::new();
    for cluster in &skin.clusters {
        let inverse_bind = space::matrix(&cluster.geometry_to_bone);
        space::require_finite(AsRef::<[f32; 16]>::as_ref(&inverse_bind), "the bind pose", &cluster.element)?;
        let joint = cluster.bone_node.as_ref().and_then(|bone| tree.nodes.get(&bone.element.element_id));
        bindings.push(joint.map_or(unweighted, |&joint| Binding::new(joint, inverse_bind)));
    }
    bindings.push(unweighted);
    Ok(bindings)
}

fn user_properties(properties: &ufbx::Props) -> Value {
    let mut extras = Map::new();
    for property in properties.props.iter().filter(|property| property.flags.has_any(PropFlags::USER_DEFINED)) {
        let ufbx::Vec4 { x, y, z, w } = property.value_vec4;
        let value = match property.type_ {
            PropType::Boolean => json!(property.value_int != 0),
            PropType::Integer => json!(property.value_int),
            PropType::Number | PropType::Distance => json!(x),
            PropType::Vector | PropType::Color | PropType::Translation | PropType::Rotation | PropType::Scaling => {
                json!([x, y, z])
            }
            PropType::ColorWithAlpha => json!([x, y, z, w]),
            PropType::String | PropType::DateTime => json!(&*property.value_str),
            PropType::Unknown if property.value_str.is_empty() => json!(x),
            PropType::Unknown => json!(&*property.value_str),
            PropType::Compound | PropType::Blob | PropType::Reference => continue,
        };
        extras.insert(property.name.to_string(), value);
    }
    if extras.is_empty() { Value::Null } else { Value::Object(extras) }
}
