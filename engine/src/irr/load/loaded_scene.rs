//! The result of loading a scene file.

use crate::irr::Attributes;
use crate::scene::SceneNode;

/// The nodes that [`SceneManager::load_scene`](crate::scene::SceneManager::load_scene) added. It holds a handle to
/// each, so drop it when you are done with it.
#[derive(Debug)]
pub struct LoadedScene {
    pub(super) nodes: Vec<LoadedNode>,
    pub(super) user_data: Attributes,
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

/// A loaded node, with the type name and user data from its file.
#[derive(Debug)]
pub struct LoadedNode {
    pub(super) node: SceneNode,
    pub(super) type_name: String,
    pub(super) user_data: Attributes,
}

impl LoadedNode {
    /// The node.
    pub fn node(&self) -> &SceneNode {
        &self.node
    }

    /// The node's `type`, as the file spells it.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// The node's `<userData>`, which holds the application's own values. The node [keeps a
    /// copy](SceneNode::user_data).
    #[doc(alias = "ISceneUserDataSerializer")]
    pub fn user_data(&self) -> &Attributes {
        &self.user_data
    }
}
