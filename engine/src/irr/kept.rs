//! What a file said of a node or an animator that the engine has no use for. It is kept for the next save.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;

use super::attributes::Entry;
use super::{Attributes, SaveContext};
use crate::scene::{Animator, ISceneNodeAnimator, SceneNode};

#[derive(Clone, Default)]
pub(super) struct Kept {
    /// The file that its paths count from.
    pub(super) file: Option<Rc<Path>>,
    /// As the file spells it.
    pub(super) type_name: String,
    /// Unless the type is built in: the attributes from which its factory, if it has one, makes it again.
    pub(super) recipe: Option<Attributes>,
    /// Whether it was made as a part of another node, whose factory will make it again.
    pub(super) is_implied: bool,
    pub(super) unused: Attributes,
    /// What was unused of each material that the node took.
    pub(super) materials: Vec<Attributes>,
    /// The materials that it did not take, because its mesh is missing or its type unknown.
    pub(super) spare_materials: Vec<Attributes>,
    pub(super) user_data: Attributes,
}

impl Kept {
    pub(super) fn of_node(node: &SceneNode) -> Rc<Self> {
        node.remarks().and_then(|remarks| remarks.downcast().ok()).unwrap_or_default()
    }

    pub(super) fn of_animator(animator: &Animator) -> Rc<Self> {
        animator.remarks().and_then(|remarks| remarks.downcast().ok()).unwrap_or_default()
    }

    /// Adds `kept` to what a saver has `written`, which wins unless it is only there for Irrlicht.
    pub(super) fn restore(&self, context: &SaveContext<'_>, kept: &Attributes, written: &mut Attributes) {
        written.arrays.extend_from_slice(&kept.arrays);
        if kept.entries.is_empty() {
            return;
        }
        let key = |entry: &Entry| entry.name.to_ascii_lowercase();
        let places: HashMap<_, _> = written.entries.iter().map(key).zip(0..).collect();
        for entry in &kept.entries {
            match places.get(&key(entry)).map(|&place: &usize| &mut written.entries[place]) {
                Some(other) if other.is_used.get() => {}
                Some(other) => *other = self.moved(context, entry),
                None => written.entries.push(self.moved(context, entry)),
            }
        }
    }

    /// With its path, if it is one, leading from the new file.
    pub(super) fn moved(&self, context: &SaveContext<'_>, entry: &Entry) -> Entry {
        let is_path = entry.kind.eq_ignore_ascii_case("texture") || entry.name.eq_ignore_ascii_case("Mesh");
        let file = self.file.as_ref().filter(|_| is_path && !entry.text.is_empty());
        let moved = file.and_then(|file| context.path_beside(file, &*entry.text));
        Entry::new(&entry.kind, &entry.name, moved.as_deref().unwrap_or(&entry.text))
    }
}

impl Attributes {
    /// Those that have been asked for so far.
    pub(super) fn used(&self) -> Self {
        Self { entries: self.entries.iter().filter(|entry| entry.is_used.get()).cloned().collect(), ..Self::new() }
    }

    pub(super) fn into_unused(mut self) -> Self {
        self.entries.retain(|entry| !entry.is_used.get());
        self.entries.shrink_to_fit();
        self
    }

    /// Takes over `newer`, in place of any values of the same names.
    pub(super) fn update(&mut self, newer: &Self) {
        let names: HashSet<_> = newer.names().map(str::to_ascii_lowercase).collect();
        self.entries.retain(|entry| !names.contains(&entry.name.to_ascii_lowercase()));
        self.entries.extend_from_slice(&newer.entries);
        if !newer.arrays.is_empty() {
            self.arrays.clone_from(&newer.arrays);
        }
    }

    /// Has `name` kept after all, because its value means nothing here.
    pub(super) fn leave_unused(&self, name: &str) {
        self.find(name).inspect(|entry| entry.is_used.set(false));
    }
}

/// Holds the place of an animator whose type is unknown.
#[derive(Clone)]
pub(super) struct UnknownAnimator;

impl ISceneNodeAnimator for UnknownAnimator {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {}

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(Self)
    }
}

impl SceneNode {
    /// A copy of its `<userData>`: the application's own values, which are loaded, saved and duplicated with it. The
    /// root has those of the scene itself.
    #[doc(alias = "ISceneUserDataSerializer")]
    pub fn user_data(&self) -> Attributes {
        Kept::of_node(self).user_data.clone()
    }

    /// Replaces its user data.
    pub fn set_user_data(&self, user_data: Attributes) {
        self.set_remarks(Rc::new(Kept { user_data, ..Rc::unwrap_or_clone(Kept::of_node(self)) }));
    }

    /// Lets `edit` change its user data.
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
}
