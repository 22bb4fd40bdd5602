//! Builds nodes from parsed records. The caller rolls back if this fails, but changes to the root and to the scene's
//! settings cannot be rolled back, so they come last.

use std::rc::Rc;

use super::animators::{AnimatorBuilder, with_source};
use super::loaded_scene::{LoadedNode, LoadedScene};
use crate::base::{Place, Result};
use crate::irr::assets::material::reading::read_material;
use crate::irr::built_in::environment::{apply_scene_environment, read_scene_environment};
use crate::irr::built_in::fog::read_fog;
use crate::irr::built_in::node_state;
use crate::irr::factories::Created;
use crate::irr::format::FORMAT_VERSION;
use crate::irr::format::document::Record;
use crate::irr::format::markup::merge_scene_markup;
use crate::irr::format::source_file::SourceFile;
use crate::irr::metadata::{SaveMetadata, is_code};
use crate::irr::models::links::PendingLinks;
use crate::irr::overrides::baseline::{Maker, record_baseline};
use crate::irr::overrides::changes::{PendingParts, unchanged_transform_parts};
use crate::irr::{Attributes, LoadContext};
use crate::nodes::AnimatedMesh;
use crate::scene::{Animator, Camera, Node, SceneNode};

pub(super) struct SceneBuilder<'a> {
    context: LoadContext<'a>,
    file: Rc<SourceFile>,
    animators: AnimatorBuilder,
    cameras: Vec<SavedCamera>,
    parts: PendingParts,
    model_links: PendingLinks,
}

struct NewNode {
    node: SceneNode,
    /// See [`SaveMetadata::factory_attributes`].
    factory_attributes: Option<Attributes>,
}

/// A camera whose record has an `ml:Active` attribute.
struct SavedCamera {
    camera: Node<Camera>,
    is_active: bool,
}

impl<'a> SceneBuilder<'a> {
    pub(super) fn new(context: LoadContext<'a>, file: SourceFile) -> Self {
        let file = Rc::new(file);
        Self {
            context,
            animators: AnimatorBuilder::new(Rc::clone(&file)),
            file,
            cameras: Vec::new(),
            parts: PendingParts::default(),
            model_links: PendingLinks::default(),
        }
    }

    pub(super) fn build(mut self, records: Vec<Record>) -> Result<LoadedScene> {
        let root = self.context.scene().root().grab();
        let earlier_camera = self.context.scene().active_camera();
        let mut records = records.into_iter();
        let mut scene_record = records.next().unwrap_or_default();
        if scene_record.attributes.get_or("ml:Version", FORMAT_VERSION)? > FORMAT_VERSION {
            self.context.warn("a later version of marshlight saved this, so some of it may be misread".to_owned());
        }
        let ambient_light = scene_record.attributes.get_or("AmbientLight", self.context.scene().ambient_light())?;
        let fog = read_fog(&self.context, &scene_record.attributes)?;
        let environment = read_scene_environment(&self.context, &scene_record.attributes)?;
        // A dry run on a scratch node, so that the real root is changed only when nothing can fail any more.
        node_state::load_root(&SceneNode::new(), &scene_record.attributes)?;
        let root_animators = self.animators.build_all(&self.context, std::mem::take(&mut scene_record.animators))?;
        let original_paths = self.context.original_paths.take();
        let has_earlier_file = root.has_child_where(|child| SaveMetadata::of_node(child).file.is_some());

        let mut nodes: Vec<LoadedNode> = Vec::with_capacity(records.len());
        // Record 0 is the scene's own, which stands for the root.
        let node_at = |nodes: &[LoadedNode], record: usize| match record.checked_sub(1) {
            Some(index) => nodes.get(index).map(|loaded| loaded.node.grab()),
            None => Some(root.grab()),
        };
        for record in records {
            let line = record.line;
            let parent = node_at(&nodes, record.parent).unwrap_or_default();
            nodes.push(self.build_node(record, &parent).map_err(|error| error.at(Place::Line(line)))?);
        }
        self.animators.connect(&self.context, |record| node_at(&nodes, record))?;
        self.model_links.connect(|record| node_at(&nodes, record));

        node_state::load_root(&root, &scene_record.attributes)?;
        apply_scene_environment(self.context.scene(), &environment)?;
        self.context.scene().set_ambient_light(ambient_light);
        self.context.scene().set_fog(fog);
        self.choose_camera(earlier_camera);
        replace_root_animators(&root, root_animators);
        let user_data = scene_record.user_data.clone();
        SaveMetadata { original_paths, ..self.scene_metadata(scene_record, has_earlier_file) }.attach_to(&root);
        Ok(LoadedScene { nodes, user_data })
    }

    /// The root's metadata after this load. What an earlier file preserved stays for as long as some of that file's
    /// nodes do. User data always stays.
    fn scene_metadata(&self, scene_record: Record, has_earlier_file: bool) -> SaveMetadata {
        let earlier = SaveMetadata::of_node(self.context.scene().root());
        let mut metadata = if has_earlier_file { SaveMetadata::clone(&earlier) } else { SaveMetadata::default() };
        metadata.file = Some(Rc::clone(&self.file));
        metadata.unused.update(&scene_record.attributes.into_unused());
        metadata.unassigned_materials = scene_record.materials;
        metadata.user_data = earlier.user_data.clone();
        metadata.user_data.update(&scene_record.user_data);
        metadata.markup = merge_scene_markup(&metadata.markup, scene_record.markup);
        let stored_assets = self.context.stored.referenced_by(metadata.attributes());
        metadata.stored_assets.extend(stored_assets);
        metadata
    }

    fn build_node(&mut self, record: Record, parent: &SceneNode) -> Result<LoadedNode> {
        let Record { type_name, sequence, attributes, mut materials, animators, user_data, markup, line: _, parent: _ } =
            record;
        let NewNode { node, factory_attributes } = match self.parts.take(&self.context, parent, &attributes)? {
            Some(part) => NewNode { node: part, factory_attributes: None },
            None => self.new_node(&type_name, &attributes, parent)?,
        };
        let baseline = SaveMetadata::of_node(&node).baseline.clone();
        if let Some(baseline) = &baseline {
            self.parts.apply_overrides(&self.context, baseline, &node, &attributes)?;
        }
        if let Some(camera) = node.downcast::<Camera>()
            && let Some(is_active) = attributes.get("ml:Active")?
        {
            self.cameras.push(SavedCamera { camera, is_active });
        }
        self.model_links.read(&node, &attributes)?;
        node_state::load_node(&node, &attributes, unchanged_transform_parts(baseline.as_deref(), &attributes)?)?;
        if attributes.peek("DebugDataVisible") == Some(true) {
            self.context.warn("DebugDataVisible is kept, but no boxes, normals or skeletons are drawn".to_owned());
        }

        let assigned =
            if attributes.get_or("ReadOnlyMaterials", false)? { 0 } else { self.assign_materials(&node, &materials)? };
        let unassigned_materials = materials.split_off(assigned);
        for animator in self.animators.build_all(&self.context, animators)? {
            node.add_animator(animator);
        }
        // The node's factory may have set user data too.
        let mut all_user_data = node.user_data();
        all_user_data.update(&user_data);
        let metadata = with_source(
            &self.context,
            &self.file,
            SaveMetadata {
                sequence,
                type_name: type_name.clone(),
                factory_attributes,
                baseline,
                is_transient: node.is_transient(),
                unused: attributes.into_unused(),
                materials: materials.into_iter().map(Attributes::into_unused).collect(),
                unassigned_materials,
                user_data: all_user_data,
                markup,
                original_paths: self.context.original_paths.take(),
                ..SaveMetadata::default()
            },
        );
        metadata.attach_to(&node);
        Ok(LoadedNode { node, type_name, user_data })
    }

    /// Creates a node with its factory, and attaches it to `parent`.
    fn new_node(&mut self, type_name: &str, attributes: &Attributes, parent: &SceneNode) -> Result<NewNode> {
        let Created { object: node, is_built_in } = match self.joint_follower(attributes, parent) {
            Some(follower) => Created { object: follower, is_built_in: true },
            None => self.context.create_node(type_name, attributes)?,
        };
        // The built-in `cameraFPS` and `cameraMaya` come with an animator, which must not be saved a second time.
        if is_built_in && node.as_model().is_some() {
            self.parts.0.extend(record_baseline(&node, Maker::ModelFile));
        } else if !is_built_in || !node.animators().is_empty() {
            self.parts.0.extend(record_baseline(&node, Maker::Factory));
        }
        parent.add_child(&node)?;
        let factory_attributes = if is_built_in { None } else { Some(attributes.used()) };
        Ok(NewNode { node, factory_attributes })
    }

    /// Activates the camera that the file marks as active. If a camera is active only because creating it made it so,
    /// and the file marks it as inactive, restores the `earlier` camera.
    fn choose_camera(&self, earlier: Option<Node<Camera>>) {
        let scene = self.context.scene();
        let active = scene.active_camera();
        if let Some(saved) = self.cameras.iter().rfind(|saved| saved.is_active) {
            scene.replace_camera(Some(saved.camera.grab()));
        } else if self.cameras.iter().any(|saved| Some(&saved.camera) == active.as_ref()) {
            scene.replace_camera(earlier);
        }
    }

    /// Creates a joint follower under `parent`, if `attributes` name a joint in `ml:Joint` and `parent` has that joint.
    fn joint_follower(&self, attributes: &Attributes, parent: &SceneNode) -> Option<SceneNode> {
        let joint = attributes.text("ml:Joint")?;
        let follower = parent.downcast::<AnimatedMesh>().and_then(|parent| parent.add_joint_follower(joint).ok());
        if follower.is_none() {
            self.context.warn(format!("there is no joint {joint:?} to follow"));
            attributes.leave_unused("ml:Joint");
        }
        follower.map(Into::into)
    }

    /// Assigns the materials in `list` to the node's material slots, and returns how many were assigned.
    fn assign_materials(&self, node: &SceneNode, list: &[Attributes]) -> Result<usize> {
        if list.is_empty() {
            return Ok(0);
        }
        let mesh = node.kind_mesh();
        let mut materials = Vec::new();
        for attributes in list.iter().take(node.materials().len()) {
            materials.push(read_material(&self.context, attributes, mesh.as_deref())?);
        }
        let count = materials.len();
        node.edit_materials(|slots| {
            for (slot, material) in slots.iter_mut().zip(materials) {
                *slot = material;
            }
        });
        Ok(count)
    }
}

/// Replaces the root's saveable animators with the `loaded` ones. Clearing a scene does not remove the root's
/// animators, so adding to them would double them when the same file is loaded again.
fn replace_root_animators(root: &SceneNode, loaded: Vec<Animator>) {
    if loaded.is_empty() {
        return;
    }
    for old in root.animators().iter().filter(|old| !old.is_transient() && !is_code(old)) {
        root.remove_animator(old);
    }
    for animator in loaded {
        root.add_animator(animator);
    }
}
