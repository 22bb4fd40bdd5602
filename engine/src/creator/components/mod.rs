//! Scenes and prefabs as ordinary nodes, and the Creator components that those nodes were saved with.
//!
//! A Creator [`Component`] is a set of properties, and usually a [`Behaviour`](behaviour::Behaviour) that acts on them.
//! A node holds its Creator components in one typed component, `ComponentList`, so they are duplicated and destroyed
//! with it. A component that draws also decides its node's kind. [`runtime`] runs the behaviours in each frame.
//!
//! To support another class, implement `Behaviour` in a new file and list the class in `classes.rs`.

mod animation;
mod audio_source;
mod behaviour;
mod button;
mod canvas;
mod classes;
mod component;
mod component_list;
mod instantiate;
mod label;
mod layout;
mod mask;
mod node_properties;
mod particles;
mod property_reader;
mod remap;
mod runtime;
mod script;
mod skeleton;
mod sprite;
mod widget;

pub use button::Clicked;
pub use component::Component;
pub use script::{Call, IScript};

pub(super) use instantiate::instantiate;
pub(super) use runtime::{ScriptCall, call_scripts};
pub(super) use script::Registry;
