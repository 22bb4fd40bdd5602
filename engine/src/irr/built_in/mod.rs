//! The factories and savers of the engine's own node and animator types.
//!
//! A factory and its saver must agree: whatever the saver writes, the factory reads back to the same state.

pub(super) mod animator_factories;
pub(super) mod animator_savers;
pub(super) mod blends;
pub(super) mod environment;
pub(super) mod fog;
mod game_animators;
mod hdr;
mod ik;
pub(super) mod joint_drives;
mod key_map;
mod keyframes;
mod lod;
pub(super) mod mixer;
pub(super) mod node_factories;
pub(super) mod node_savers;
pub(super) mod node_state;
pub(super) mod particles;
mod scenery;
#[cfg(feature = "2d")]
mod text;
