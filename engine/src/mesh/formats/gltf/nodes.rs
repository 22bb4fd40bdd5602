//! The glTF node hierarchy, and what is on its nodes: meshes, skins, morph weights and instances.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use cgmath::{InnerSpace, One};

use super::document::{Document, Element};
use super::json::{extension, mirrored, mirrored_matrix, mirrored_rotation, name_of, numbers_or};
use super::materials::Materials;
use super::{cameras, lights, meshes};
use crate::base::{Mat4, Quat, Result};
use crate::io::Json;
use crate::mesh::Binding;
use crate::mesh::model_data::{ModelData, NodeData, NodeTransform, Site};

/// How the document's nodes and lights are numbered in the model.
pub(super) struct Tree<'a> {
    /// For each of the document's nodes, its index in [`ModelData::nodes`].
    pub(super) indices: Vec<usize>,
    /// The model's nodes that have each of the document's lights.
    pub(super) light_nodes: HashMap<usize, Vec<usize>>,
    /// The model's nodes that have each of the document's cameras.
    pub(super) camera_nodes: HashMap<usize, Vec<usize>>,
    /// The source of each of [`ModelData::nodes`].
    sources: Vec<Json<'a>>,
}

impl<'a> Tree<'a> {
    /// Adds the document's nodes to `model`, with all that they show.
    pub(super) fn read(document: &Document<'a>, materials: &mut Materials, model: &mut ModelData) -> Result<Self> {
        let sources: Vec<Json<'a>> = document.root.get("nodes").items()?.collect();
        let mut tree = Self {
            indices: vec![0; sources.len()],
            light_nodes: HashMap::new(),
            camera_nodes: HashMap::new(),
            sources: Vec::new(),
        };
        for (index, parent) in depth_first(document, &sources)? {
            let json = sources[index];
            let parent = parent.map(|parent| tree.indices[parent]);
            tree.indices[index] = model.nodes.len();
            tree.sources.push(json);
            model.nodes.push(NodeData {
                is_visible: extension(json, "KHR_node_visibility").get("visible").flag_or(true)?,
                extras: json.get("extras").value().clone(),
                site: Site::labelled(format!("nodes[{index}]")),
                ..NodeData::new(name_of(json)?.to_owned(), parent, transform(json)?)
            });
        }
        tree.mark_scene(document, &mut model.nodes)?;
        tree.read_lights_and_cameras(document, &mut model.nodes)?;
        tree.read_skins(document, model)?;
        tree.read_meshes(document, materials, model)?;
        Ok(tree)
    }

    /// The index in [`ModelData::nodes`] of the node whose index in the document is the value of `reference`.
    pub(super) fn find(&self, document: &Document<'_>, reference: Json<'_>) -> Result<usize> {
        Ok(self.indices[document.find("nodes", reference)?.index])
    }

    /// Marks the nodes of the default scene. If the document has no scenes, every node counts.
    fn mark_scene(&self, document: &Document<'_>, nodes: &mut [NodeData]) -> Result<()> {
        let scene = match document.root.get("scene").present() {
            Some(reference) => Some(document.find("scenes", reference)?.json),
            None => document.root.get("scenes").item(0),
        };
        let Some(scene) = scene else { return Ok(()) };
        let mut is_listed = vec![false; nodes.len()];
        for reference in scene.get("nodes").items()? {
            is_listed[self.find(document, reference)?] = true;
        }
        for (index, is_listed) in is_listed.into_iter().enumerate() {
            nodes[index].is_in_scene = is_listed || nodes[index].parent.is_some_and(|parent| nodes[parent].is_in_scene);
        }
        Ok(())
    }

    fn read_lights_and_cameras(&mut self, document: &Document<'_>, nodes: &mut [NodeData]) -> Result<()> {
        for (index, node) in nodes.iter_mut().enumerate().filter(|(_, node)| node.is_in_scene) {
            let json = self.sources[index];
            if let Some(reference) = extension(json, lights::EXTENSION).get("light").present()
                && let Some((number, light)) = document.unless_damaged("a light", lights::read(document, reference))?
            {
                node.light = Some(light);
                self.light_nodes.entry(number).or_default().push(index);
            }
            if let Some(reference) = json.get("camera").present()
                && let Some(camera) = document.unless_damaged("a camera", cameras::read(document, reference))?
            {
                node.camera = Some(camera);
                self.camera_nodes.entry(camera.index).or_default().push(index);
            }
        }
        Ok(())
    }

    /// Marks the joints of every skin, and reads the skins that the scene uses.
    fn read_skins(&self, document: &Document<'_>, model: &mut ModelData) -> Result<()> {
        for skin in document.root.get("skins").items()? {
            for joint in skin.get("joints").items()? {
                model.nodes[self.find(document, joint)?].is_joint = true;
            }
        }
        let mut skins = HashMap::new();
        for (node, json) in model.nodes.iter_mut().zip(&self.sources).filter(|(node, _)| node.is_in_scene) {
            let Some(reference) = json.get("mesh").present().and(json.get("skin").present()) else { continue };
            let Element { index, json: skin } = document.find("skins", reference)?;
            node.skin = Some(match skins.entry(index) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    model.skins.push(self.bindings(document, skin)?);
                    *entry.insert(model.skins.len() - 1)
                }
            });
        }
        Ok(())
    }

    fn bindings(&self, document: &Document<'_>, skin: Json<'_>) -> Result<Vec<Binding>> {
        let given = skin.get("inverseBindMatrices");
        let matrices = given.present().map(|given| document.floats(given)).transpose()?;
        let bindings = skin.get("joints").items()?.enumerate().map(|(index, reference)| {
            let matrix = match &matrices {
                Some(matrices) => matrices.get(index).copied().map(mirrored_matrix),
                None => Some(Mat4::one()),
            };
            let matrix = matrix.ok_or_else(|| given.error(format!("there is no matrix for joint {index}")))?;
            Ok(Binding::new(self.find(document, reference)?, matrix))
        });
        bindings.collect()
    }

    /// Reads each mesh of the scene once, and gives the nodes that show it their morph weights and instances.
    fn read_meshes(&self, document: &Document<'_>, materials: &mut Materials, model: &mut ModelData) -> Result<()> {
        let mut uses: Vec<MeshUse<'_>> = Vec::new();
        let mut use_indices = HashMap::new();
        for (node, &json) in model.nodes.iter_mut().zip(&self.sources).filter(|(node, _)| node.is_in_scene) {
            let Some(reference) = json.get("mesh").present() else { continue };
            let Element { index, json: mesh } = document.find("meshes", reference)?;
            let index = match use_indices.entry(index) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    uses.push(MeshUse { json: mesh, targets: meshes::target_count(mesh)?, joints: None });
                    *entry.insert(uses.len() - 1)
                }
            };
            let mesh_use = &mut uses[index];
            let joints = node.skin.map(|skin| model.skins[skin].len());
            mesh_use.joints = mesh_use.joints.into_iter().chain(joints).min();

            document.spend::<f32>(mesh_use.targets, json)?;
            let given = json.get("weights").present().unwrap_or(mesh.get("weights"));
            node.morph_weights = model.weights.len()..model.weights.len() + mesh_use.targets;
            for target in 0..mesh_use.targets {
                model.weights.push(given.item(target).map_or(Ok(0.0), Json::float)?);
            }
            let instances = instances(document, json)?;
            node.mesh = instances.as_ref().is_none_or(|instances| !instances.is_empty()).then_some(index);
            node.instances = instances.unwrap_or_default();
        }
        for MeshUse { json, joints, .. } in uses {
            model.meshes.push(meshes::read(document, json, joints, model.variants.len(), materials)?);
        }
        Ok(())
    }
}

/// A mesh that the scene shows.
struct MeshUse<'a> {
    json: Json<'a>,
    /// How many morph targets the mesh has.
    targets: usize,
    /// How many joints the smallest skin has that the mesh is shown with.
    joints: Option<usize>,
}

/// Each node's index and its parent's, in depth-first order. A node with two parents, or in a cycle, is an error.
fn depth_first(document: &Document<'_>, nodes: &[Json<'_>]) -> Result<Vec<(usize, Option<usize>)>> {
    let mut parents = vec![None; nodes.len()];
    let mut children = vec![Vec::new(); nodes.len()];
    for (parent, children) in children.iter_mut().enumerate() {
        for reference in nodes[parent].get("children").items()? {
            let child = document.find("nodes", reference)?.index;
            if parents[child].replace(parent).is_some() {
                return Err(reference.error(format!("node {child} has a parent already")));
            }
            children.push(child);
        }
    }
    let mut order = Vec::with_capacity(nodes.len());
    let mut stack: Vec<usize> = (0..nodes.len()).rev().filter(|&node| parents[node].is_none()).collect();
    while let Some(node) = stack.pop() {
        order.push((node, parents[node]));
        stack.extend(children[node].drain(..).rev());
    }
    match children.iter().position(|children| !children.is_empty()) {
        Some(unreached) => Err(nodes[unreached].error("its ancestors form a circle")),
        None => Ok(order),
    }
}

const NO_TRANSLATION: [f32; 3] = [0.0; 3];
const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];
const NO_SCALE: [f32; 3] = [1.0; 3];

fn transform(node: Json<'_>) -> Result<NodeTransform> {
    if let Some(matrix) = node.get("matrix").present() {
        return Ok(NodeTransform::Matrix(mirrored_matrix(numbers_or(matrix, [0.0; 16])?)));
    }
    Ok(transform_of(
        numbers_or(node.get("translation"), NO_TRANSLATION)?,
        numbers_or(node.get("rotation"), NO_ROTATION)?,
        numbers_or(node.get("scale"), NO_SCALE)?,
    ))
}

fn transform_of(translation: [f32; 3], rotation: [f32; 4], scale: [f32; 3]) -> NodeTransform {
    let rotation = mirrored_rotation(rotation);
    let rotation = if rotation.magnitude2().is_normal() { rotation.normalize() } else { Quat::one() };
    NodeTransform::Parts { position: mirrored(translation), rotation, scale: scale.into() }
}

/// The transforms of `EXT_mesh_gpu_instancing`, or `None` if the node is not instanced.
fn instances(document: &Document<'_>, node: Json<'_>) -> Result<Option<Vec<NodeTransform>>> {
    fn read<const N: usize>(document: &Document<'_>, reference: Json<'_>) -> Result<Option<Vec<[f32; N]>>> {
        reference.present().map(|reference| document.floats(reference)).transpose()
    }

    let attributes = extension(node, "EXT_mesh_gpu_instancing").get("attributes");
    // Exporters write the colours of instances under this name, though the extension does not define it.
    if attributes.get("_COLOR_0").present().is_some() {
        document.omissions.add("the colours of instances");
    }
    let translations = read(document, attributes.get("TRANSLATION"))?;
    let rotations = read(document, attributes.get("ROTATION"))?;
    let scales = read(document, attributes.get("SCALE"))?;
    let counts = [translations.as_ref().map(Vec::len), rotations.as_ref().map(Vec::len), scales.as_ref().map(Vec::len)];
    let Some(count) = counts.into_iter().flatten().next() else { return Ok(None) };
    if counts.into_iter().flatten().any(|other| other != count) {
        return Err(attributes.error("these differ in their number of instances"));
    }
    document.spend::<NodeTransform>(count, attributes)?;
    let instances = (0..count).map(|index| {
        transform_of(
            translations.as_ref().map_or(NO_TRANSLATION, |all| all[index]),
            rotations.as_ref().map_or(NO_ROTATION, |all| all[index]),
            scales.as_ref().map_or(NO_SCALE, |all| all[index]),
        )
    });
    Ok(Some(instances.collect()))
}
