//! The scene graph: the manager, its nodes, and the traits through which node kinds and animators plug in.
//!
//! A frame has two halves. `update.rs` lists the steps of `animate`, and `drawing.rs` starts those of `draw`.

mod animator;
mod animator_core;
mod animator_handle;
mod animator_pass;
mod background;
mod blending;
mod camera;
mod clone_map;
mod component;
mod destruction;
mod dispatcher;
mod draw_context;
mod drawing;
mod duplicate;
mod environment;
mod events;
mod extract;
mod graph;
mod inner_animator;
mod kind;
mod layer;
mod layer_camera;
mod lifecycle;
mod manager;
mod meshes;
mod node;
mod node_2d;
mod node_animators;
mod node_hierarchy;
mod node_materials;
mod node_transform;
mod node_world_space;
mod on_demand;
mod overridden_axes;
mod painting;
mod per_node;
mod physics_step;
mod property;
mod property_value;
mod pure_animator;
mod pure_pass;
mod save_support;
mod scheduler;
mod services;
mod sounds;
mod sprite_layer;
mod stage;
mod typed_node;
mod update;
mod updater_pass;

pub use animator::ISceneNodeAnimator;
pub use animator_handle::{Animator, WeakAnimator};
pub use blending::{BlendLayers, IBlendLayer};
pub use camera::{Camera, Projection};
pub use clone_map::{CloneMap, Remap};
pub use component::IComponent;
pub use dispatcher::{Dispatch, EventDispatcher, FrameStage, Listener, ListenerId, Touch};
pub use draw_context::DrawContext;
pub use drawing::SceneStats;
pub use kind::ISceneNode;
pub use layer::LayerSettings;
pub use layer_camera::LayerCamera;
pub use lifecycle::Lifecycle;
pub use manager::SceneManager;
pub use node::{SceneNode, WeakNode};
pub use node_animators::RunState;
pub(crate) use overridden_axes::OverriddenAxes;
pub use per_node::PerNode;
pub use property::Property;
pub use property_value::PropertyValue;
pub use scheduler::{Poster, Scheduler, Target, Tick, Timing};
pub use sprite_layer::SpriteLayer;
pub use stage::UpdateStage;
pub use typed_node::Node;

#[cfg(feature = "egui-0-33")]
pub(crate) use events::EventFilter;
pub(crate) use lifecycle::Presence;
pub(crate) use manager::forward_to_root;
pub(crate) use services::Services;
pub(crate) use update::{UpdateStep, UpdateSystem};

use component::Components;
