//! The visual scene's node tree. Each `<instance_node>` is expanded into a copy of the nodes that it names.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use cgmath::One;
use serde_json::{Map, Value};

use super::controllers::Meshes;
use super::document::{Document, Identity, at_path, name_of, own_size};
use super::lights_and_cameras;
use super::transforms::{FileMatrix, Step, node_transform};
use crate::base::{Mat4, Place, Result};
use crate::io::Element;
use crate::mesh::model_data::{ModelData, NodeData, Site};

/// One of the model's nodes as the file has it.
pub(super) struct FileNode<'a> {
    pub(super) element: &'a Element,
    /// What comes before the steps: for a root node, the turn to Y up.
    pub(super) base: FileMatrix,
    pub(super) steps: Vec<Step<'a>>,
    /// From the node's space to the model's, in the rest pose.
    pub(super) global: Mat4,
    /// The index after the last node below this one.
    end: usize,
}

/// How the file's names lead to the model's nodes and weights.
#[derive(Default)]
pub(super) struct Tree<'a> {
    /// In the order of the model's nodes.
    pub(super) nodes: Vec<FileNode<'a>>,
    /// Keyed by an attribute, `id`, `sid` or `name`, and its value. The indices increase.
    by_attribute: HashMap<(&'static str, &'a str), Vec<usize>>,
    /// For the id of each morph and of its source of weights, those weights on each node that shows the morph.
    pub(super) morph_weights: HashMap<&'a str, Vec<Range<usize>>>,
}

impl Tree<'_> {
    pub(super) fn nodes_with<'b>(&'b self, attribute: &'static str, value: &'b str) -> &'b [usize] {
        let by_attribute: &HashMap<(&str, &str), Vec<usize>> = &self.by_attribute;
        by_attribute.get(&(attribute, value)).map_or(&[], Vec::as_slice)
    }

    /// The node that a skin calls `name`. One at or below any of `roots` is preferred, because two skeletons may have
    /// the same names.
    pub(super) fn joint(&self, name: &str, roots: &[usize]) -> Option<usize> {
        let candidates = ["sid", "id", "name"].map(|attribute| self.nodes_with(attribute, name));
        let below = |nodes: &[usize], root: usize| {
            nodes.get(nodes.partition_point(|&node| node < root)).copied().filter(|&node| node < self.nodes[root].end)
        };
        let in_skeleton = candidates.iter().find_map(|nodes| roots.iter().find_map(|&root| below(nodes, root)));
        in_skeleton.or_else(|| candidates.iter().find_map(|nodes| nodes.first().copied()))
    }
}

enum Visit<'a> {
    Enter { element: &'a Element, parent: Option<usize> },
    Leave { node: usize },
}

struct Walk<'a, 'b> {
    document: &'a Document<'a>,
    model: &'b mut ModelData,
    tree: Tree<'a>,
    /// Each `<instance_geometry>` and `<instance_controller>`, and its node.
    mesh_instances: Vec<(&'a Element, usize)>,
    camera_indices: HashMap<Identity, usize>,
}

pub(super) fn read<'a>(document: &'a Document<'a>, model: &mut ModelData) -> Result<Tree<'a>> {
    let root = document.root;
    let chosen = at_path(root, &["scene", "instance_visual_scene"]).and_then(|instance| instance.attribute("url"));
    let scene = chosen.and_then(|url| document.find("visual_scene", url));
    let scene = scene.or_else(|| at_path(root, &["library_visual_scenes", "visual_scene"]));
    let scene = scene.ok_or_else(|| root.error("the file has no <visual_scene>"))?;
    model.site = Site::at(Place::Line(scene.line));

    let cameras = root.all("library_cameras").flat_map(|library| library.all("camera"));
    let camera_indices = cameras.map(std::ptr::from_ref).zip(0..).collect();
    let mut walk = Walk { document, model, tree: Tree::default(), mesh_instances: Vec::new(), camera_indices };
    walk.add_scene(scene)?;

    // A skin may name joints that come after it, so meshes wait for the whole tree.
    let Walk { mut tree, mesh_instances, .. } = walk;
    let mut meshes = Meshes::new(document);
    for (instance, node) in mesh_instances {
        meshes.instantiate(instance, node, &mut tree, model)?;
    }
    meshes.finish(model);
    Ok(tree)
}

impl<'a> Walk<'a, '_> {
    fn add_scene(&mut self, scene: &'a Element) -> Result<()> {
        let mut pending = Vec::new();
        let mut ancestors = HashSet::<Identity>::new();
        self.push_children(scene, None, &mut pending);
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter { element, parent } => {
                    if !ancestors.insert(element) {
                        return Err(element.error(format!("the node \"{:.60}\" contains itself", name_of(element))));
                    }
                    let node = self.add_node(element, parent)?;
                    pending.push(Visit::Leave { node });
                    self.push_children(element, Some(node), &mut pending);
                }
                Visit::Leave { node } => {
                    self.tree.nodes[node].end = self.tree.nodes.len();
                    ancestors.remove(&std::ptr::from_ref(self.tree.nodes[node].element));
                }
            }
        }
        Ok(())
    }

    fn push_children(&self, element: &'a Element, parent: Option<usize>, pending: &mut Vec<Visit<'a>>) {
        for child in element.children.iter().rev() {
            if child.is("node") {
                pending.push(Visit::Enter { element: child, parent });
            } else if child.is("instance_node")
                && let Some(element) = self.document.instantiated(child, "node")
            {
                pending.push(Visit::Enter { element, parent });
            }
        }
    }

    fn add_node(&mut self, element: &'a Element, parent: Option<usize>) -> Result<usize> {
        let document = self.document;
        document.spend::<u8>(own_size(element), element)?;
        let mut steps = Vec::new();
        for child in &element.children {
            document.spend::<u8>(own_size(child) + size_of::<Step<'_>>(), child)?;
            if !child.is("node") {
                document.spend_on_reading(child)?;
            }
            steps.extend(Step::read(child)?);
        }
        let index = self.push_node(element, name_of(element), parent, steps)?;
        for attribute in ["id", "sid", "name"] {
            if let Some(value) = element.attribute(attribute) {
                self.tree.by_attribute.entry((attribute, value)).or_default().push(index);
            }
        }
        let node = &mut self.model.nodes[index];
        node.is_joint = element.attribute("type").is_some_and(|kind| kind.eq_ignore_ascii_case("JOINT"));
        read_extras(element, node);

        // A node of the model has one of each thing, so any more go on nameless children.
        let meshes = element.all("instance_geometry").chain(element.all("instance_controller"));
        for (count, instance) in meshes.enumerate() {
            let holder = self.holder(instance, index, count)?;
            self.mesh_instances.push((instance, holder));
        }
        for (count, instance) in element.all("instance_light").enumerate() {
            let Some(light) = document.instantiated(instance, "light") else { continue };
            let holder = self.holder(instance, index, count)?;
            self.model.nodes[holder].light = lights_and_cameras::light(document, light)?;
        }
        for (count, instance) in element.all("instance_camera").enumerate() {
            let Some(camera) = document.instantiated(instance, "camera") else { continue };
            let holder = self.holder(instance, index, count)?;
            let number = self.camera_indices.get(&std::ptr::from_ref(camera)).copied().unwrap_or_default();
            self.model.nodes[holder].camera = lights_and_cameras::camera(document, camera, number)?;
        }
        Ok(index)
    }

    /// The node for an `instance` that `count` of its kind come before on `node`.
    fn holder(&mut self, instance: &'a Element, node: usize, count: usize) -> Result<usize> {
        if count == 0 { Ok(node) } else { self.push_node(instance, "", Some(node), Vec::new()) }
    }

    fn push_node(
        &mut self,
        element: &'a Element,
        name: &str,
        parent: Option<usize>,
        steps: Vec<Step<'a>>,
    ) -> Result<usize> {
        let Document { files, space, .. } = self.document;
        let index = self.model.nodes.len();
        files.limits().check_nodes(index + 1).map_err(|error| error.at(Place::Line(element.line)))?;
        self.document.spend::<(NodeData, FileNode<'_>)>(1, element)?;
        let base = if parent.is_some() { FileMatrix::one() } else { space.upright };
        let local = space.matrix(steps.iter().fold(base, |product, step| product * step.matrix()), element)?;
        let global = parent.map_or(local, |parent| self.tree.nodes[parent].global * local);
        let site = Site::at(Place::Line(element.line));
        self.model.nodes.push(NodeData { site, ..NodeData::new(name.to_owned(), parent, node_transform(local)) });
        self.tree.nodes.push(FileNode { element, base, steps, global, end: index + 1 });
        Ok(index)
    }
}

/// Reads the visibility and the user's properties, which tools keep among a node's `<extra>` elements.
fn read_extras(element: &Element, node: &mut NodeData) {
    let mut extras = Map::new();
    for setting in element.all("extra").flat_map(|extra| extra.all("technique")).flat_map(|it| &it.children) {
        let text = setting.text.trim();
        if setting.is("visibility") {
            node.is_visible = text != "false" && text.parse() != Ok(0.0);
        } else if setting.is("user_properties") && !text.is_empty() {
            extras.insert("user_properties".to_owned(), text.into());
        }
    }
    if !extras.is_empty() {
        node.extras = Value::Object(extras);
    }
}
