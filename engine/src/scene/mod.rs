//! The scene graph: the manager, its nodes, and the traits through which node kinds and animators plug in.
//!
//! One frame flows one way: the scheduler, animators, changed transforms, culling, the draw list, the driver.

mod animator;
mod animator_core;
mod animator_handle;
mod animator_pass;
mod background;
mod camera;
mod dismantle;
mod dispatcher;
mod draw_context;
mod drawing;
mod events;
mod graph;
mod kind;
mod layer;
mod layer_camera;
mod lifecycle;
mod manager;
mod meshes;
mod node;
mod node_animators;
mod node_hierarchy;
mod node_look;
mod node_planar;
mod node_transform;
mod painting;
mod per_node;
mod remarks;
mod scheduler;
mod services;
mod sounds;
mod typed_node;

pub use animator::ISceneNodeAnimator;
pub use animator_handle::{Animator, WeakAnimator};
pub use camera::{Camera, Projection};
pub use dispatcher::{Dispatch, EventDispatcher, FrameStage, Listener, ListenerId, Touch};
pub use draw_context::DrawContext;
pub use drawing::SceneStats;
pub use kind::ISceneNode;
pub use layer::SpriteLayer;
pub use lifecycle::Lifecycle;
pub use manager::SceneManager;
pub use node::{SceneNode, WeakNode};
pub use per_node::PerNode;
pub use scheduler::{Poster, Scheduler, Target, Tick, Timing};
pub use typed_node::Node;

#[cfg(feature = "egui-0-33")]
pub(crate) use events::EventFilter;
pub(crate) use layer_camera::LayerCamera;
pub(crate) use lifecycle::Presence;
pub(crate) use manager::{ScenePart, on_the_scene_too};
pub(crate) use services::Services;
