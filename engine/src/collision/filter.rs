//! Choosing the nodes that a query looks at.

use std::fmt;
use std::iter::successors;

use crate::scene::{SceneNode, SpriteLayer};

type Test<'a> = Box<dyn Fn(&SceneNode) -> bool + 'a>;

/// The nodes that a query looks at. Hidden nodes and sprite layers are always left out, with all that is below them.
#[derive(Default)]
pub struct NodeFilter<'a> {
    tops: Option<Vec<&'a SceneNode>>,
    left_out: Vec<&'a SceneNode>,
    id_mask: i32,
    test: Option<Test<'a>>,
}

impl<'a> NodeFilter<'a> {
    /// The whole scene.
    pub fn all() -> Self {
        Self::default()
    }

    /// Only `top` and its descendants.
    pub fn under(top: &'a SceneNode) -> Self {
        Self::under_any([top])
    }

    /// Only these nodes and their descendants.
    #[doc(alias = "createMetaTriangleSelector")]
    pub fn under_any(tops: impl IntoIterator<Item = &'a SceneNode>) -> Self {
        Self { tops: Some(tops.into_iter().collect()), ..Self::default() }
    }

    /// Without `node` and its descendants.
    #[must_use]
    pub fn without(mut self, node: &'a SceneNode) -> Self {
        self.left_out.push(node);
        self
    }

    /// Only nodes whose id shares a bit with `mask`; their children are judged by their own ids. As in Irrlicht, a
    /// mask of 0 lets all pass, and the default id of -1 has every bit.
    #[doc(alias = "idBitMask")]
    #[must_use]
    pub fn with_id_mask(self, mask: i32) -> Self {
        Self { id_mask: mask, ..self }
    }

    /// Only nodes for which `test` is true; their children are judged by themselves.
    #[must_use]
    pub fn with_test(self, test: impl Fn(&SceneNode) -> bool + 'a) -> Self {
        Self { test: Some(Box::new(test)), ..self }
    }

    /// `root` serves if no tops were named.
    pub(super) fn nodes(&self, root: &SceneNode) -> Vec<SceneNode> {
        let is_open = |node: &SceneNode| {
            node.is_visible() && !self.left_out.contains(&node) && node.downcast::<SpriteLayer>().is_none()
        };
        let is_reached = |top: &SceneNode| successors(Some(top.grab()), SceneNode::parent).all(|node| is_open(&node));
        let whole = [root];
        let mut nodes: Vec<_> =
            self.tops.as_deref().unwrap_or(&whole).iter().map(|top| top.grab()).filter(is_reached).collect();
        let mut next = 0;
        while let Some(children) = nodes.get(next).map(SceneNode::children) {
            nodes.extend(children.into_iter().filter(is_open));
            next += 1;
        }
        nodes.retain(|node| {
            (self.id_mask == 0 || node.id() & self.id_mask != 0) && self.test.as_ref().is_none_or(|test| test(node))
        });
        nodes
    }
}

impl fmt::Debug for NodeFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("NodeFilter");
        fields.field("tops", &self.tops).field("left_out", &self.left_out).field("id_mask", &self.id_mask);
        fields.finish_non_exhaustive()
    }
}
