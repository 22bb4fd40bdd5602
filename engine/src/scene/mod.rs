//! The scene graph: the manager, its nodes, and the traits through which node kinds and animators plug in.
//!
//! One frame flows one way: animators, changed transforms, culling, the draw list, the driver.

mod animator;
mod animator_core;
mod animator_handle;
mod animator_pass;
mod camera;
mod dismantle;
mod drawing;
mod events;
mod graph;
mod kind;
mod manager;
mod meshes;
mod node;
mod node_animators;
mod node_hierarchy;
mod node_look;
mod node_transform;
mod per_node;
mod services;
mod typed_node;

pub use animator::ISceneNodeAnimator;
pub use animator_handle::{Animator, WeakAnimator};
pub use camera::{Camera, Projection};
pub use drawing::{DrawContext, SceneStats};
pub use kind::ISceneNode;
pub use manager::SceneManager;
pub use node::{SceneNode, WeakNode};
pub use per_node::PerNode;
pub use typed_node::Node;

pub(crate) use services::Services;
