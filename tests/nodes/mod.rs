//! The built-in node kinds.

mod animated_meshes;
mod custom_kinds;
mod mixer;
mod models;
mod particles;
mod posing;
mod scenery;
