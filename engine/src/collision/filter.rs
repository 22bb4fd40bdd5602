//! [`NodeFilter`]: which nodes a collision query tests.

use std::fmt;

use crate::scene::SceneNode;

type Predicate<'a> = Box<dyn Fn(&SceneNode) -> bool + 'a>;

/// Selects the nodes that a collision query tests. Sprite layers are always excluded, with their descendants. So are
/// hidden nodes, unless they are [solid when hidden](SceneNode::set_solid_when_hidden).
#[derive(Default)]
pub struct NodeFilter<'a> {
    /// The roots of the subtrees to search. `None` searches the whole scene.
    pub(super) roots: Option<Vec<&'a SceneNode>>,
    /// The roots of the subtrees to skip.
    pub(super) excluded: Vec<&'a SceneNode>,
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
    /// `test` is called only for nodes near the query, in no set order.
    #[must_use]
    pub fn with_test(self, test: impl Fn(&SceneNode) -> bool + 'a) -> Self {
        Self { test: Some(Box::new(test)), ..self }
    }

    /// Whether the id mask and the test accept `node`.
    #[inline]
    pub(super) fn accepts(&self, node: &SceneNode) -> bool {
        (self.id_mask == 0 || node.id() & self.id_mask != 0) && self.test.as_ref().is_none_or(|test| test(node))
    }
}

impl fmt::Debug for NodeFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("NodeFilter");
        fields.field("roots", &self.roots).field("excluded", &self.excluded).field("id_mask", &self.id_mask);
        fields.finish_non_exhaustive()
    }
}
