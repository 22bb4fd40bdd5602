//! The built-in node kinds.

mod animated_meshes;
mod custom_kinds;
mod levels_of_detail;
mod mixer;
mod models;
mod particles;
mod posing;
mod scenery;
