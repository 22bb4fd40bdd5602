//! What a node or an animator carries from a load to the next save: user data, the transient flag, and everything in
//! its file that the engine has no use for.
//!
//! The metadata holds no handles, so it changes no reference count. Duplicates of a node share it.

use std::rc::Rc;

use super::extras::user_data_from_extras;
use super::format::attributes::Attributes;
use super::format::markup::NodeMarkup;
use super::format::source_file::SourceFile;
use super::overrides::part_names::PartNames;
use crate::scene::{Animator, IComponent, ISceneNodeAnimator, SceneNode};

#[derive(Clone, Default)]
pub(crate) struct SaveMetadata {
    /// The file that the object was loaded from. Its relative paths start there.
    pub(crate) file: Option<Rc<SourceFile>>,
    /// The [`sequence`](super::format::document::Record::sequence) of the node's record.
    pub(crate) sequence: u64,
    /// The type's name, as the file spells it.
    pub(crate) type_name: String,
    /// For a type that is not built in: the attributes that its factory read, from which the factory can create it
    /// again.
    pub(crate) factory_attributes: Option<Attributes>,
    /// The node's state when a factory had just created it, alone or as a part of another node.
    pub(crate) baseline: Option<Rc<NodeBaseline>>,
    /// The animator's state when a node's factory had just created it.
    pub(crate) animator_baseline: Option<AnimatorBaseline>,
    pub(crate) is_transient: bool,
    /// The attributes that no factory read, and those whose spelling is preserved.
    pub(crate) unused: Attributes,
    /// The unused attributes of each material that was assigned to the node.
    pub(crate) materials: Vec<Attributes>,
    /// The materials that could not be assigned to the node, because its mesh is missing or its type is unknown.
    pub(crate) unassigned_materials: Vec<Attributes>,
    pub(crate) user_data: Attributes,
    pub(crate) markup: Vec<NodeMarkup>,
    /// The paths of the object's assets as the file spells them, in the order in which they were loaded.
    pub(crate) original_paths: Vec<Rc<str>>,
    /// The stored assets that the preserved attributes refer to.
    pub(crate) stored_assets: Vec<Rc<Attributes>>,
}

/// The state of a node when its factory returned. A save writes the differences from it as overrides.
pub(crate) struct NodeBaseline {
    /// Unique in the process. Duplicates of the node share it.
    pub(crate) id: u64,
    /// `None` for the node that the factory returned.
    pub(crate) part_key: Option<PartKey>,
    /// How many children the node had.
    pub(crate) part_count: usize,
    /// `Some` for a node of a model, whose parts are found by name if its file changes.
    pub(crate) part_names: Option<PartNames>,
    pub(crate) animator_ids: Vec<u64>,
    /// The settings that every node has, as they are saved.
    pub(crate) state: Attributes,
    pub(crate) user_data: Attributes,
    pub(crate) had_callbacks: bool,
}

/// Identifies a part: the child that a factory created at `index` under the node whose baseline has `parent_id`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct PartKey {
    pub(crate) parent_id: u64,
    pub(crate) index: usize,
}

/// The state of an animator when the factory of its node returned.
#[derive(Clone, Copy)]
pub(crate) struct AnimatorBaseline {
    pub(crate) id: u64,
    pub(crate) tag: Option<i32>,
}

/// The component that holds a node's [`SaveMetadata`].
#[derive(Clone)]
struct MetadataComponent(Rc<SaveMetadata>);

impl IComponent for MetadataComponent {
    fn outlives_device(&self) -> bool {
        true
    }
}

impl SaveMetadata {
    /// Replaces the metadata of `node`.
    pub(crate) fn attach_to(self, node: &SceneNode) {
        node.insert_component(MetadataComponent(Rc::new(self)));
    }

    /// Changes the metadata of `node` in place, unless a duplicate shares it.
    fn edit(node: &SceneNode, edit: impl FnOnce(&mut Self)) {
        if !node.has_component::<MetadataComponent>() {
            Rc::unwrap_or_clone(Self::of_node(node)).attach_to(node);
        }
        _ = node.with_component_mut(|metadata: &mut MetadataComponent| edit(Rc::make_mut(&mut metadata.0)));
    }

    pub(crate) fn of_node(node: &SceneNode) -> Rc<Self> {
        if !node.has_component::<MetadataComponent>() {
            return Rc::new(Self { user_data: user_data_from_extras(node), ..Self::default() });
        }
        node.with_component(|metadata: &MetadataComponent| Rc::clone(&metadata.0)).unwrap_or_default()
    }

    pub(crate) fn of_animator(animator: &Animator) -> Rc<Self> {
        animator.metadata().and_then(|metadata| metadata.downcast().ok()).unwrap_or_default()
    }

    /// Every set of attributes that is written back verbatim.
    pub(crate) fn attributes(&self) -> impl Iterator<Item = &Attributes> {
        // No `..`: a new field that holds attributes must be listed, or the stored assets that it names are lost.
        let Self {
            unused,
            user_data,
            factory_attributes,
            materials,
            unassigned_materials,
            file: _,
            sequence: _,
            type_name: _,
            baseline: _,
            animator_baseline: _,
            is_transient: _,
            markup: _,
            original_paths: _,
            stored_assets: _,
        } = self;
        [unused, user_data].into_iter().chain(factory_attributes).chain(materials).chain(unassigned_materials)
    }
}

/// A placeholder for an animator of unknown type. It does nothing, and is saved again with its original attributes.
#[derive(Clone)]
pub(crate) struct UnknownAnimator;

impl ISceneNodeAnimator for UnknownAnimator {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {}

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(Self)
    }
}

/// Whether `node` or one of its ancestors is transient.
pub(crate) fn is_in_transient_subtree(node: &SceneNode) -> bool {
    std::iter::successors(Some(node.grab()), SceneNode::parent).any(|node| node.is_transient())
}

/// What sort of code `animator` itself is, if it is code that no factory can create again.
pub(crate) fn code_description(animator: &Animator) -> Option<&'static str> {
    match &*animator.type_name() {
        _ if SaveMetadata::of_animator(animator).factory_attributes.is_some() => None,
        "Animator" => Some("an animator made from a closure"),
        "Action" => Some("an Action"),
        _ if animator.is_time_warped() => Some("a time-warped animator"),
        _ => None,
    }
}

/// Whether `animator` is code, or wraps code, that no factory can create again. A save leaves it out, with a warning.
pub(crate) fn is_code(animator: &Animator) -> bool {
    let is_from_factory = |animator: &Animator| SaveMetadata::of_animator(animator).factory_attributes.is_some();
    let mut nested = animator.with_wrapped().take_while(|animator| !is_from_factory(animator));
    nested.any(|animator| code_description(&animator).is_some())
}

impl SceneNode {
    /// A copy of the node's `<userData>`: the application's own values, which are loaded, saved and duplicated with the
    /// node. The root holds the user data of the scene itself. A model's node starts with the `extras` of its file.
    #[doc(alias = "ISceneUserDataSerializer")]
    pub fn user_data(&self) -> Attributes {
        SaveMetadata::of_node(self).user_data.share()
    }

    /// Replaces the node's user data.
    pub fn set_user_data(&self, user_data: Attributes) {
        SaveMetadata::edit(self, |metadata| metadata.user_data = user_data);
    }

    /// Calls `edit` to change the node's user data.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let chest = SceneNode::new();
    /// chest.edit_user_data(|data| data.set("Gold", 250));
    /// assert_eq!(chest.user_data().get("Gold")?, Some(250));
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn edit_user_data(&self, edit: impl FnOnce(&mut Attributes)) {
        let mut user_data = self.user_data();
        edit(&mut user_data);
        self.set_user_data(user_data);
    }

    /// Whether this node itself is marked as [transient](Self::set_transient). Its ancestors are not checked.
    pub fn is_transient(&self) -> bool {
        SaveMetadata::of_node(self).is_transient
    }

    /// Makes [`save_scene`](crate::scene::SceneManager::save_scene) leave out this node and its descendants. This is
    /// for what the program creates again anyway, such as a HUD. Duplicates of the node are transient too.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// # let hud = SceneNode::new();
    /// hud.set_transient(true);
    /// ```
    #[doc(alias = "DontSave", alias = "setIsDebugObject")]
    pub fn set_transient(&self, is_transient: bool) {
        SaveMetadata::edit(self, |metadata| metadata.is_transient = is_transient);
    }
}

impl Animator {
    /// Whether this animator is marked as [transient](Self::set_transient).
    pub fn is_transient(&self) -> bool {
        SaveMetadata::of_animator(self).is_transient
    }

    /// Makes [`save_scene`](crate::scene::SceneManager::save_scene) leave out this animator. Its nodes are saved
    /// without it.
    pub fn set_transient(&self, is_transient: bool) {
        self.set_metadata(Rc::new(SaveMetadata {
            is_transient,
            ..Rc::unwrap_or_clone(SaveMetadata::of_animator(self))
        }));
    }
}
