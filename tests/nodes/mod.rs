//! The built-in node kinds.

mod animated_meshes;
mod custom_kinds;
mod mixer;
mod particles;
mod posing;
mod scenery;
