//! [`IkTarget`]: the point that a limb reaches for, or that a joint looks at.

use cgmath::SquareMatrix;

use crate::base::{Finite, Vec3};
use crate::scene::{CloneMap, Node, SceneNode, WeakNode};

/// A fixed point or a node. A point in world space and a reference to a node both convert to this.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum IkTarget {
    /// A point in world space.
    Point(Vec3),
    /// The absolute position of a node. Once the node is destroyed, there is no target.
    Node(WeakNode),
}

impl IkTarget {
    /// The target in the space of `node`. `None` if the target is gone or not finite, or `node` has a scale of zero.
    pub(super) fn in_space_of(&self, node: &SceneNode) -> Option<Vec3> {
        let point = match self {
            Self::Point(point) => *point,
            Self::Node(target) => target.upgrade()?.absolute_position(),
        };
        let point = (node.absolute_transform().invert()? * point.extend(1.0)).truncate();
        if point.is_all_finite() { Some(point) } else { None }
    }

    pub(super) fn remap_target(&mut self, map: &CloneMap) {
        if let Self::Node(node) = self {
            map.remap(node);
        }
    }
}

impl From<Vec3> for IkTarget {
    fn from(point: Vec3) -> Self {
        Self::Point(point)
    }
}

impl From<[f32; 3]> for IkTarget {
    fn from(point: [f32; 3]) -> Self {
        Self::Point(point.into())
    }
}

impl From<&SceneNode> for IkTarget {
    fn from(node: &SceneNode) -> Self {
        Self::Node(node.downgrade())
    }
}

impl<K> From<&Node<K>> for IkTarget {
    fn from(node: &Node<K>) -> Self {
        Self::Node(SceneNode::downgrade(node))
    }
}
