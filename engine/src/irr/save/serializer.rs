//! Serializes each node, with its materials and animators, to a [`Record`].
//!
//! The order in which attributes are set is their order in the file.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use super::node_list::ListedNode;
use crate::base::Result;
use crate::irr::assets::material::writing::{write_all_materials, write_node_materials, write_unassigned_materials};
use crate::irr::built_in::environment::write_scene_environment;
use crate::irr::built_in::fog::write_fog;
use crate::irr::built_in::particles::affectors_start;
use crate::irr::built_in::{animator_savers, blends, node_savers, node_state};
use crate::irr::format::FORMAT_VERSION;
use crate::irr::format::document::Record;
use crate::irr::format::source_file::SourceFile;
use crate::irr::metadata::{SaveMetadata, code_description, is_code, is_in_transient_subtree};
use crate::irr::models::{links, root};
use crate::irr::overrides::baseline::has_edited_materials;
use crate::irr::overrides::changes;
use crate::irr::savers::{Saver, Savers};
use crate::irr::{Attributes, SaveContext};
use crate::scene::{Animator, Camera, SceneNode};

pub(super) struct Serializer<'a> {
    context: &'a SaveContext<'a>,
    nodes: Savers<SceneNode>,
    animators: Savers<Animator>,
    /// The `ml:Shared` key of each animator that is attached or wrapped more than once, by the animator's identity.
    shared_animators: HashMap<usize, usize>,
    /// The files of the saved nodes that had bytes which could not be decoded.
    pub(super) undecoded_files: RefCell<Vec<Rc<SourceFile>>>,
}

impl<'a> Serializer<'a> {
    pub(super) fn new(context: &'a SaveContext<'a>, listed: &[ListedNode]) -> Self {
        let mut counts = HashMap::<usize, usize>::new();
        let mut shared_animators = HashMap::new();
        let attached = listed.iter().flat_map(|listed| listed.node.animators());
        for animator in attached.flat_map(|animator| animator.with_wrapped()) {
            let count = counts.entry(animator.identity()).or_default();
            *count += 1;
            if *count == 2 && !is_code(&animator) && !animator.is_transient() {
                shared_animators.insert(animator.identity(), shared_animators.len());
            }
        }
        Self {
            context,
            nodes: Savers { custom: Saver::registered(context.scene()), built_in: node_savers::built_in() },
            animators: Savers { custom: Saver::registered(context.scene()), built_in: animator_savers::built_in() },
            shared_animators,
            undecoded_files: RefCell::default(),
        }
    }

    pub(super) fn scene_record(&self, root: &SceneNode) -> Result<Record> {
        let context = self.context;
        let scene = context.scene();
        let metadata = SaveMetadata::of_node(root);
        let mut attributes = Attributes::new();
        attributes.set("ml:Version", FORMAT_VERSION);
        attributes.set_for_irrlicht("Name", "");
        attributes.set_for_irrlicht("Id", -1);
        attributes.set("AmbientLight", scene.ambient_light());
        write_fog(scene.fog(), &mut attributes);
        write_scene_environment(context, &mut attributes)?;
        node_state::save_root(root, &mut attributes);
        context.restore(&metadata, &metadata.unused, &mut attributes);

        if let Some(camera) = scene.active_camera()
            && !camera.is_in_scene()
            && !is_in_transient_subtree(&camera)
        {
            return Err(context
                .cannot_save("its active camera is not in it. Add the camera, or call set_transient(true) on it"));
        }
        let materials = write_unassigned_materials(context, &metadata, 0);
        self.finish_record(root, &metadata, root.animators(), Record { attributes, materials, ..Record::default() })
    }

    pub(super) fn node_record(&self, node: &SceneNode) -> Result<Record> {
        let context = self.context;
        let metadata = SaveMetadata::of_node(node);
        // A part that has been moved out of its factory's subtree is saved as a plain node.
        let baseline = metadata.baseline.as_deref().filter(|baseline| baseline.part_key.is_none());
        let mut attributes = baseline.map(changes::baseline_extensions).unwrap_or_default();
        node_state::save_node(node, &mut attributes);
        let type_name = self.save_kind(node, &metadata, &mut attributes)?.to_owned();
        // A particle system's affectors must come last, because any attribute after them would be read as the last
        // affector's.
        let end = if type_name == "particleSystem" { affectors_start(&attributes) } else { attributes.entries.len() };
        let affectors = attributes.entries.edit(|entries| entries.split_off(end));
        let is_culled = matches!(&*type_name, "cube" | "sphere" | "mesh" | "octree" | "animatedMesh" | "billBoard");
        attributes.set_for_irrlicht("AutomaticCulling", i32::from(is_culled));
        let materials =
            if metadata.factory_attributes.is_some() && !node.has_material_overrides() && node.edits().materials {
                write_all_materials(context, node, &metadata)?
            } else {
                write_node_materials(context, node, &metadata, &mut attributes)?
            };
        let has_factory_animators = baseline.is_some_and(|baseline| baseline.diff_animators(node).removed.is_empty());
        let keeps_type_name = is_alias_of(&metadata.type_name, &type_name, has_factory_animators);
        let animators = match baseline {
            Some(baseline) if keeps_type_name => {
                changes::save_removals(baseline, node, &mut attributes);
                baseline.diff_animators(node).added
            }
            _ => node.animators(),
        };
        links::save_membership(context, node, &mut attributes)?;
        context.restore(&metadata, &metadata.unused, &mut attributes);
        attributes.entries.extend(affectors);
        let type_name = if keeps_type_name { metadata.type_name.clone() } else { type_name };
        self.finish_record(node, &metadata, animators, Record { type_name, attributes, materials, ..Record::default() })
    }

    /// Adds the attributes of the node's kind, and returns its type name. A custom saver comes first, then the
    /// attributes that a factory was given, then a built-in saver.
    fn save_kind<'b>(
        &'b self,
        node: &SceneNode,
        metadata: &'b SaveMetadata,
        attributes: &mut Attributes,
    ) -> Result<&'b str> {
        if let Some(type_name) = self.save_custom_kind(node, attributes)? {
            return Ok(type_name);
        }
        let Some(factory_attributes) = &metadata.factory_attributes else {
            return self.save_built_in_kind(node, attributes);
        };
        self.context.restore(metadata, factory_attributes, attributes);
        self.save_kind_if_edited(node, attributes)?;
        Ok(&metadata.type_name)
    }

    /// A model's root is of the kind `AnimatedMesh`, but a saver for that kind knows nothing of its nodes.
    fn save_custom_kind(&self, node: &SceneNode, attributes: &mut Attributes) -> Result<Option<&str>> {
        if node.as_model().is_some() { Ok(None) } else { self.nodes.save_custom(self.context, node, attributes) }
    }

    fn save_built_in_kind(&self, node: &SceneNode, attributes: &mut Attributes) -> Result<&str> {
        if let Some(model) = node.as_model() {
            root::save(self.context, &model, attributes)?;
            return Ok(root::TYPE_NAME);
        }
        match self.nodes.save_built_in(self.context, node, attributes)? {
            Some(type_name) => Ok(type_name),
            None if node.kind_type_name().is_none() => Ok("empty"),
            None => Err(self
                .context
                .cannot_save(format!("a {} has no saver. Add one with add_node_saver", node.type_name()))),
        }
    }

    /// For a node that a factory creates: saves the settings of its kind as an override, if the program has edited
    /// them.
    fn save_kind_if_edited(&self, node: &SceneNode, attributes: &mut Attributes) -> Result<()> {
        if let Some(camera) = node.downcast::<Camera>() {
            attributes.set("ml:Active", self.context.scene().active_camera() == Some(camera));
        }
        if node.edits().kind {
            let mut kind_attributes = Attributes::new();
            let type_name = match self.save_custom_kind(node, &mut kind_attributes)? {
                Some(type_name) => type_name,
                None => self.save_built_in_kind(node, &mut kind_attributes)?,
            };
            changes::save_kind_override(type_name, kind_attributes, attributes);
        }
        Ok(())
    }

    /// The record of overrides for `part`, the child that a factory creates at `index`.
    pub(super) fn part_record(&self, part: &SceneNode, index: usize) -> Result<Record> {
        let context = self.context;
        let metadata = SaveMetadata::of_node(part);
        let Some(baseline) = &metadata.baseline else { return self.node_record(part) };
        let mut attributes = changes::baseline_extensions(baseline);
        changes::save_part_key(baseline, index, &mut attributes);
        node_state::save_node(part, &mut attributes);
        changes::save_unchanged_transform_parts(baseline, &mut attributes);
        self.save_kind_if_edited(part, &mut attributes)?;
        changes::save_removals(baseline, part, &mut attributes);
        context.restore(&metadata, &metadata.unused, &mut attributes);
        let has_materials = has_edited_materials(part);
        let materials = if has_materials { write_all_materials(context, part, &metadata)? } else { Vec::new() };
        let record = Record { type_name: "empty".to_owned(), attributes, materials, ..Record::default() };
        self.finish_record(part, &metadata, baseline.diff_animators(part).added, record)
    }

    /// Adds what the scene's record and a node's have in common: animators, user data and markup.
    fn finish_record(
        &self,
        node: &SceneNode,
        metadata: &SaveMetadata,
        animators: Vec<Animator>,
        record: Record,
    ) -> Result<Record> {
        if node.has_had_callbacks() {
            self.context.warn("a node's listeners and schedules are left out");
        }
        self.carry_over(metadata);
        let animators = animators.iter().filter_map(|animator| self.animator_attributes(animator).transpose());
        Ok(Record {
            sequence: metadata.sequence,
            animators: animators.collect::<Result<_>>()?,
            user_data: metadata.user_data.clone(),
            markup: metadata.markup.clone(),
            ..record
        })
    }

    /// The attributes of `animator` with those of the animators inside it, or `None` if any of them is left out.
    fn animator_attributes(&self, animator: &Animator) -> Result<Option<Attributes>> {
        let mut outermost: Option<Attributes> = None;
        for (depth, animator) in animator.with_wrapped().enumerate() {
            let Some(attributes) = self.own_attributes(&animator)? else { return Ok(None) };
            // A factory that makes a combinator also makes what is inside it.
            let has_inner = blends::is_blend_type(attributes.text("Type").unwrap_or_default());
            match &mut outermost {
                Some(outermost) => outermost.append_section(&format!("{}{depth}", blends::INNER), attributes),
                None => outermost = Some(attributes),
            }
            if !has_inner {
                break;
            }
        }
        Ok(outermost)
    }

    /// The attributes of `animator` alone, or `None` if it is left out of the file.
    fn own_attributes(&self, animator: &Animator) -> Result<Option<Attributes>> {
        let context = self.context;
        let metadata = SaveMetadata::of_animator(animator);
        if metadata.is_transient {
            return Ok(None);
        }
        let mut attributes = Attributes::new();
        attributes.set("Type", "");
        // The savers would fail on a closure or an action that is itself calling `save_scene`.
        let saved = if is_code(animator) && animator.is_busy() {
            None
        } else {
            self.save_animator_type(animator, &metadata, &mut attributes)?
        };
        let Some(type_name) = saved else {
            let Some(code) = code_description(animator) else {
                let name = animator.type_name();
                let remedy = "Add one with add_animator_saver, or make it transient";
                return Err(context.cannot_save(format!("its animator {name} has no saver. {remedy}")));
            };
            context.warn(format!("{code} is left out"));
            return Ok(None);
        };
        attributes.set(
            "Type",
            if metadata.type_name.eq_ignore_ascii_case(type_name) { &*metadata.type_name } else { type_name },
        );
        if let Some(tag) = animator.tag() {
            attributes.set("ml:Tag", tag);
        }
        if let Some(stage) = animator.stage_override() {
            attributes.set_choice("ml:Stage", animator_savers::STAGES, stage);
        }
        if let Some(&number) = self.shared_animators.get(&animator.identity()) {
            attributes.set("ml:Shared", number as u64);
        }
        context.restore(&metadata, &metadata.unused, &mut attributes);
        self.carry_over(&metadata);
        Ok(Some(attributes))
    }

    /// Adds the attributes of the animator's own type and returns that type's name, if there is a way to save it.
    fn save_animator_type<'b>(
        &'b self,
        animator: &Animator,
        metadata: &'b SaveMetadata,
        attributes: &mut Attributes,
    ) -> Result<Option<&'b str>> {
        if let Some(type_name) = self.animators.save_custom(self.context, animator, attributes)? {
            return Ok(Some(type_name));
        }
        if let Some(factory_attributes) = &metadata.factory_attributes
            && !animator.was_edited()
        {
            self.context.restore(metadata, factory_attributes, attributes);
            return Ok(Some(&metadata.type_name));
        }
        if let Some(blend) = animator.stored_blend()? {
            return Ok(Some(blends::save(blend, attributes)));
        }
        self.animators.save_built_in(self.context, animator, attributes)
    }

    /// Carries over what preserved attributes need from their original file: its stored assets, and its undecoded
    /// bytes.
    fn carry_over(&self, metadata: &SaveMetadata) {
        for asset in &metadata.stored_assets {
            self.context.stored.carry_over(self.context, metadata, asset);
        }
        let mut files = self.undecoded_files.borrow_mut();
        if let Some(file) = metadata.file.as_ref().filter(|file| !file.is_lossless())
            && !files.iter().any(|known| Rc::ptr_eq(known, file))
        {
            files.push(Rc::clone(file));
        }
    }
}

/// Whether the type name `loaded`, from the original file, creates the same node as the saver's type name `saved`. If
/// so, the original name is kept.
fn is_alias_of(loaded: &str, saved: &str, has_factory_animators: bool) -> bool {
    match (&*loaded.to_lowercase(), saved) {
        ("octtree", "octree") | ("dummytransformation", "empty") => true,
        ("camerafps" | "cameramaya", "camera") => has_factory_animators,
        (loaded, saved) => loaded == saved.to_lowercase(),
    }
}
