//! Turning a parsed scene file into nodes: all of them, or none.

use std::path::Path;

use super::document::{Document, Record};
use super::materials::{fog, material};
use super::{Attributes, LoadContext};
use crate::base::{Place, Result, Transform};
use crate::scene::{SceneManager, SceneNode};

/// What [`SceneManager::load_scene`] added. It is one of each node's owners, so let it go when you have looked.
#[derive(Debug)]
pub struct LoadedScene {
    nodes: Vec<LoadedNode>,
    user_data: Attributes,
}

impl LoadedScene {
    /// The nodes in the file's order, which has each parent before its children.
    pub fn nodes(&self) -> &[LoadedNode] {
        &self.nodes
    }

    /// The `<userData>` of the scene itself.
    pub fn user_data(&self) -> &Attributes {
        &self.user_data
    }
}

/// A node, with what its file said of it that the node does not keep.
#[derive(Debug)]
pub struct LoadedNode {
    node: SceneNode,
    type_name: String,
    user_data: Attributes,
}

impl LoadedNode {
    /// The node.
    pub fn node(&self) -> &SceneNode {
        &self.node
    }

    /// Its `type`, as the file spells it.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Its `<userData>`, which is the application's own.
    #[doc(alias = "ISceneUserDataSerializer")]
    pub fn user_data(&self) -> &Attributes {
        &self.user_data
    }
}

impl SceneManager {
    /// Adds the nodes of an Irrlicht `.irr` file under the root, and takes over its ambient light and fog. Its last
    /// camera becomes the active one, and its animators start now.
    ///
    /// A missing mesh or texture is a logged warning, and its node stays. So does a node of a type that has no
    /// [factory](Self::add_node_factory), as an empty one.
    ///
    /// # Errors
    /// The file is missing or malformed, a mesh that it names is malformed, a factory failed, or the device is
    /// closed. The scene and the caches are then as they were.
    #[doc(alias = "loadScene")]
    pub fn load_scene(&self, path: impl AsRef<Path>) -> Result<LoadedScene> {
        let (driver, file) = (&self.services.driver, self.services.files.read(path)?);
        driver.ensure_open()?;
        let document = Document::parse(file.bytes()).map_err(|error| error.in_file(file.path()))?;

        let (camera, mark) = (self.active_camera(), self.root().arrival_mark());
        let (meshes, textures) = (self.mesh_cache().checkpoint(), driver.texture_cache().checkpoint());
        build(&LoadContext::new(self, file.path()), document).map_err(|error| {
            self.root().remove_children_since(mark);
            self.replace_camera(camera);
            self.mesh_cache().roll_back(meshes);
            driver.texture_cache().roll_back(textures);
            error.in_file(file.path())
        })
    }
}

fn build(context: &LoadContext<'_>, document: Document) -> Result<LoadedScene> {
    let (scene, mut records) = (context.scene(), document.records.into_iter());
    let own = records.next().unwrap_or_default();
    let ambient_light = own.attributes.get_or("AmbientLight", scene.ambient_light())?;
    let fog = fog(&own.attributes, scene.fog())?;

    let mut nodes: Vec<LoadedNode> = Vec::with_capacity(records.len());
    for record in records {
        let parent = record.parent.checked_sub(1).map_or(scene.root(), |index| &nodes[index].node);
        let node = build_node(context, &record, parent).map_err(|error| error.at(Place::Line(record.line)))?;
        nodes.push(LoadedNode { node, type_name: record.type_name, user_data: record.user_data });
    }
    scene.set_ambient_light(ambient_light);
    scene.set_fog(fog);
    Ok(LoadedScene { nodes, user_data: own.user_data })
}

fn build_node(context: &LoadContext<'_>, record: &Record, parent: &SceneNode) -> Result<SceneNode> {
    let (attributes, default) = (&record.attributes, Transform::IDENTITY);
    let node = context.create_node(&record.type_name, attributes)?;
    parent.add_child(&node)?;
    node.set_name(attributes.text("Name").unwrap_or_default());
    node.set_id(attributes.get_or("Id", -1)?);
    node.set_visible(attributes.get_or("Visible", true)?);
    node.set_position(attributes.get_or("Position", default.position)?);
    node.set_rotation(attributes.get_or("Rotation", default.rotation)?);
    node.set_scale(attributes.get_or("Scale", default.scale)?);

    if !record.materials.is_empty() && !attributes.get_or("ReadOnlyMaterials", false)? {
        let read = record.materials.iter().take(node.materials().len()).map(|attributes| material(context, attributes));
        let read = read.collect::<Result<Vec<_>>>()?;
        node.edit_materials(|materials| materials.iter_mut().zip(read).for_each(|(own, read)| *own = read));
    }
    for attributes in &record.animators {
        let animator = context.create_animator(attributes).map_err(|error| error.at(Place::Line(attributes.line)))?;
        animator.into_iter().for_each(|animator| node.add_animator(animator));
    }
    Ok(node)
}
