//! [`NodeFilter`]: which nodes a collision query tests.

use std::fmt;
use std::iter::successors;

use crate::scene::SceneNode;

type Predicate<'a> = Box<dyn Fn(&SceneNode) -> bool + 'a>;

/// Selects the nodes that a collision query tests. Hidden nodes and sprite layers are always excluded, with their
/// descendants.
#[derive(Default)]
pub struct NodeFilter<'a> {
    /// The roots of the subtrees to search. `None` searches the whole scene.
    roots: Option<Vec<&'a SceneNode>>,
    /// The roots of the subtrees to skip.
    excluded: Vec<&'a SceneNode>,
    id_mask: i32,
    test: Option<Predicate<'a>>,
}

impl<'a> NodeFilter<'a> {
    /// A filter that accepts the whole scene.
    pub fn all() -> Self {
        Self::default()
    }

    /// A filter that accepts only `top` and its descendants.
    pub fn under(top: &'a SceneNode) -> Self {
        Self::under_any([top])
    }

    /// A filter that accepts only the nodes in `tops` and their descendants.
    #[doc(alias = "createMetaTriangleSelector")]
    pub fn under_any(tops: impl IntoIterator<Item = &'a SceneNode>) -> Self {
        Self { roots: Some(tops.into_iter().collect()), ..Self::default() }
    }

    /// Excludes `node` and its descendants.
    #[must_use]
    pub fn without(mut self, node: &'a SceneNode) -> Self {
        self.excluded.push(node);
        self
    }

    /// Accepts only nodes whose id shares a bit with `mask`. The children of a rejected node are still tested by their
    /// own ids. As in Irrlicht, a mask of 0 accepts every node, and the default id of -1 has every bit set.
    #[doc(alias = "idBitMask")]
    #[must_use]
    pub fn with_id_mask(self, mask: i32) -> Self {
        Self { id_mask: mask, ..self }
    }

    /// Accepts only nodes for which `test` returns true. The children of a rejected node are still tested.
    #[must_use]
    pub fn with_test(self, test: impl Fn(&SceneNode) -> bool + 'a) -> Self {
        Self { test: Some(Box::new(test)), ..self }
    }

    /// The accepted nodes, breadth first. The search starts at `default_root` if the filter names no subtree.
    pub(super) fn nodes(&self, default_root: &SceneNode) -> Vec<SceneNode> {
        let mut nodes = Vec::new();
        list_searchable_nodes(self.roots.as_deref().unwrap_or(&[default_root]), &self.excluded, &mut nodes);
        nodes.retain(|node| {
            let matches_mask = self.id_mask == 0 || node.id() & self.id_mask != 0;
            matches_mask && self.test.as_ref().is_none_or(|test| test(node))
        });
        nodes
    }
}

/// Fills the empty list `nodes` with `roots` and their descendants, breadth first. Hidden nodes, sprite layers and
/// `excluded` are left out, with their descendants.
pub(super) fn list_searchable_nodes(roots: &[&SceneNode], excluded: &[&SceneNode], nodes: &mut Vec<SceneNode>) {
    let is_searchable = |node: &SceneNode| node.is_visible() && !excluded.contains(&node) && !node.is_layer();
    let is_reachable =
        |root: &SceneNode| successors(Some(root.grab()), SceneNode::parent).all(|node| is_searchable(&node));
    nodes.extend(roots.iter().map(|root| root.grab()).filter(is_reachable));
    let mut next = 0;
    while let Some(node) = nodes.get(next).cloned() {
        if is_searchable(&node) {
            node.append_children_to(nodes);
        }
        next += 1;
    }
    nodes.retain(is_searchable);
}

impl fmt::Debug for NodeFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("NodeFilter");
        fields.field("roots", &self.roots).field("excluded", &self.excluded).field("id_mask", &self.id_mask);
        fields.finish_non_exhaustive()
    }
}
