//! A model in a scene: a root that plays its clips, and an ordinary node for each of the file's.
//!
//! The root is an animated mesh whose skeleton has a joint for each node, so it has the one mixer that all animated
//! meshes have. `link.rs` keeps that pose and the nodes in step. A skin then follows the nodes, and not the pose.

mod build;
mod link;
mod node;
mod posing;
mod save_support;
mod values;

use std::rc::Rc;

pub(crate) use link::ClipOverride;
pub(super) use link::ModelLink;
pub use node::ModelNode;
use serde_json::Value;

use crate::scene::IComponent;

/// The `extras` that a node has in its model's file. They are the node's user data until other data is set.
#[derive(Clone)]
pub(crate) struct ModelExtras(pub(crate) Rc<Value>);

impl IComponent for ModelExtras {
    fn outlives_device(&self) -> bool {
        true
    }
}
