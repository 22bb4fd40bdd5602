//! Finding many nodes by name, as when the tracks of an animation are bound.

use std::collections::HashMap;

use super::SceneNode;
use crate::base::ObjectId;

/// A few searches end early and allocate nothing, so they are cheaper than listing every name.
const SEARCHES_BEFORE_INDEXING: usize = 8;

/// Finds nodes by name, and indexes the names below a node that is searched often. The tree and its names must not change
/// while the finder is in use.
#[derive(Default)]
pub(crate) struct NameFinder {
    search_count: usize,
    below: HashMap<(ObjectId, Scope), Names>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    #[cfg(feature = "creator")]
    Children,
    Descendants,
}

#[derive(Default)]
struct Names {
    search_count: usize,
    first_by_name: Option<HashMap<String, SceneNode>>,
}

impl NameFinder {
    /// As [`SceneNode::find_by_name`].
    pub(crate) fn descendant(&mut self, top: &SceneNode, name: &str) -> Option<SceneNode> {
        match self.index(top, Scope::Descendants, SceneNode::descendants) {
            Some(index) => index.get(name).cloned(),
            None => top.find_by_name(name),
        }
    }

    /// The first child of `parent` that has this name.
    #[cfg(feature = "creator")]
    pub(crate) fn child(&mut self, parent: &SceneNode, name: &str) -> Option<SceneNode> {
        match self.index(parent, Scope::Children, SceneNode::children) {
            Some(index) => index.get(name).cloned(),
            None => parent.children().into_iter().find(|child| child.name() == name),
        }
    }

    /// Counts a search, and returns the index for it if there have been enough to pay for one.
    fn index(
        &mut self,
        top: &SceneNode,
        scope: Scope,
        list: fn(&SceneNode) -> Vec<SceneNode>,
    ) -> Option<&HashMap<String, SceneNode>> {
        self.search_count += 1;
        if self.search_count <= SEARCHES_BEFORE_INDEXING {
            return None;
        }
        let names = self.below.entry((top.object_id(), scope)).or_default();
        names.search_count += 1;
        if names.search_count <= SEARCHES_BEFORE_INDEXING {
            return None;
        }
        // In reverse, so that the first of several nodes with one name is inserted last.
        Some(
            names
                .first_by_name
                .get_or_insert_with(|| list(top).into_iter().rev().map(|node| (node.name(), node)).collect()),
        )
    }
}
