//! Turning a parsed scene file into nodes: all of them, or none.

use std::path::Path;
use std::rc::Rc;

use super::document::{Document, Record};
use super::kept::Kept;
use super::material_saving::read_extras;
use super::materials::{fog, material};
use super::{Attributes, FORMAT_VERSION, LoadContext};
use crate::animators::CollisionResponse;
use crate::base::{Place, Result, Transform};
use crate::nodes::AnimatedMesh;
use crate::scene::{Animator, SceneManager, SceneNode};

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

/// A node, with what its file said of it.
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

    /// Its `<userData>`, which is the application's own. The node [keeps a copy](SceneNode::user_data).
    #[doc(alias = "ISceneUserDataSerializer")]
    pub fn user_data(&self) -> &Attributes {
        &self.user_data
    }
}

impl SceneManager {
    /// Adds the nodes of an Irrlicht `.irr` file under the root, and takes over its ambient light and fog. The camera
    /// that was saved as active, or else the last, becomes the active one, and its animators start now.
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
    if own.attributes.get_or("ml:Version", FORMAT_VERSION)? > FORMAT_VERSION {
        context.warn("a later version of marshlight saved this, so some of it may be misread".to_owned());
    }
    let ambient_light = own.attributes.get_or("AmbientLight", scene.ambient_light())?;
    let fog = fog(&own.attributes, scene.fog())?;

    let mut builder = Builder { context, file: context.file().into(), bodies: Vec::new() };
    let mut nodes: Vec<LoadedNode> = Vec::with_capacity(records.len());
    let node_number = |nodes: &[LoadedNode], number: usize| {
        number.checked_sub(1).map_or(Some(scene.root().grab()), |index| Some(nodes.get(index)?.node.grab()))
    };
    for record in records {
        let (line, parent) = (record.line, node_number(&nodes, record.parent).unwrap_or_default());
        nodes.push(builder.node(record, &parent).map_err(|error| error.at(Place::Line(line)))?);
    }
    for (body, number) in builder.bodies {
        match node_number(&nodes, number) {
            Some(world) => _ = body.if_of_type(|body: &mut CollisionResponse| body.set_world(&world))?,
            None => context.warn(format!("a body collides with node {number}, which is not in the file")),
        }
    }
    scene.set_ambient_light(ambient_light);
    scene.set_fog(fog);
    let mut user_data = scene.root().user_data();
    user_data.update(&own.user_data);
    let unused = own.attributes.into_unused();
    scene.root().set_remarks(Rc::new(Kept { file: Some(builder.file), unused, user_data, ..Kept::default() }));
    Ok(LoadedScene { nodes, user_data: own.user_data })
}

struct Builder<'a> {
    context: &'a LoadContext<'a>,
    file: Rc<Path>,
    /// Collision responses, each with the number of its world, which may come later in the file.
    bodies: Vec<(Animator, usize)>,
}

impl Builder<'_> {
    fn node(&mut self, record: Record, parent: &SceneNode) -> Result<LoadedNode> {
        let Record { type_name, attributes, mut materials, animators, user_data, .. } = record;
        let (node, is_built_in) = match self.joint_follower(&attributes, parent) {
            Some(follower) => (follower, true),
            None => self.context.create_node(&type_name, &attributes)?,
        };
        let recipe = (!is_built_in).then(|| attributes.used());
        mark_implied_parts(&node);
        parent.add_child(&node)?;
        set_common(&node, &attributes)?;

        let taken = if attributes.get_or("ReadOnlyMaterials", false)? { 0 } else { self.materials(&node, &materials)? };
        let spare_materials = materials.split_off(taken);
        for attributes in animators {
            let line = attributes.line;
            node.add_animator(self.animator(attributes).map_err(|error| error.at(Place::Line(line)))?);
        }
        // Its factory may have given it some.
        let mut all_user_data = node.user_data();
        all_user_data.update(&user_data);
        node.set_remarks(Rc::new(Kept {
            file: Some(Rc::clone(&self.file)),
            type_name: type_name.clone(),
            recipe,
            is_implied: false,
            unused: attributes.into_unused(),
            materials: materials.into_iter().map(Attributes::into_unused).collect(),
            spare_materials,
            user_data: all_user_data,
        }));
        Ok(LoadedNode { node, type_name, user_data })
    }

    fn joint_follower(&self, attributes: &Attributes, parent: &SceneNode) -> Option<SceneNode> {
        let joint = attributes.text("ml:Joint")?;
        let follower = parent.downcast::<AnimatedMesh>().and_then(|parent| parent.add_joint_follower(joint).ok());
        if follower.is_none() {
            self.context.warn(format!("there is no joint {joint:?} to follow"));
            attributes.leave_unused("ml:Joint");
        }
        follower.map(Into::into)
    }

    /// Returns how many of `listed` the node took.
    fn materials(&self, node: &SceneNode, listed: &[Attributes]) -> Result<usize> {
        if listed.is_empty() {
            return Ok(0);
        }
        let mesh = node.kinds_mesh();
        let read = listed.iter().take(node.materials().len()).map(|attributes| {
            let mut read = material(self.context, attributes)?;
            read_extras(attributes, mesh.as_deref(), &mut read).map(|()| read)
        });
        let read = read.collect::<Result<Vec<_>>>()?;
        let count = read.len();
        node.edit_materials(|materials| materials.iter_mut().zip(read).for_each(|(own, read)| *own = read));
        Ok(count)
    }

    fn animator(&mut self, attributes: Attributes) -> Result<Animator> {
        let (animator, is_built_in) = self.context.create_animator(&attributes)?;
        let recipe = (!is_built_in).then(|| attributes.used());
        attributes.get("ml:Tag")?.inspect(|&tag| animator.set_tag(tag));
        self.bodies.extend(attributes.get::<f64>("ml:World")?.map(|number| (animator.grab(), number as usize)));
        let type_name = attributes.text("Type").unwrap_or_default().to_owned();
        let unused = attributes.into_unused();
        // One with no remarks runs a little faster.
        if recipe.is_some() || !unused.is_empty() {
            let file = Some(Rc::clone(&self.file));
            animator.set_remarks(Rc::new(Kept { file, type_name, recipe, unused, ..Kept::default() }));
        }
        Ok(animator)
    }
}

fn set_common(node: &SceneNode, attributes: &Attributes) -> Result<()> {
    let default = Transform::IDENTITY;
    node.set_name(attributes.text("Name").unwrap_or_default());
    node.set_id(attributes.get_or("Id", -1)?);
    node.set_visible(attributes.get_or("Visible", true)?);
    node.set_position(attributes.get_or("Position", default.position)?);
    node.set_rotation(attributes.get_or("Rotation", default.rotation)?);
    node.set_scale(attributes.get_or("Scale", default.scale)?);
    attributes.get("ml:Tint")?.inspect(|&tint| node.set_tint(tint));
    attributes.get("ml:Opacity")?.inspect(|&opacity| node.set_opacity(opacity));
    attributes.get("ml:Paused")?.inspect(|&paused| node.set_paused(paused));
    Ok(())
}

/// The children and animators that a node comes with are not saved, or each load would add them once more.
fn mark_implied_parts(node: &SceneNode) {
    let implied = |kept| Rc::new(Kept { is_implied: true, ..Rc::unwrap_or_clone(kept) });
    node.descendants().iter().for_each(|part| part.set_remarks(implied(Kept::of_node(part))));
    node.animators().iter().for_each(|animator| animator.set_remarks(implied(Kept::of_animator(animator))));
}
