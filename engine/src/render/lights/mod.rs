//! Clustered shading: prepares a frame's lights for the shaders, when there are more than uniforms hold.
//!
//! `reach.rs` says how far each light shines, `grid.rs` cuts the view into clusters, and `clusters.rs` lists the lights
//! of each cluster. `chunks/lights.rs` gives the result to `lights.glsl`.

mod clusters;
mod grid;
mod packing;
mod reach;

pub(super) use clusters::LightClusters;
pub(super) use packing::{LightFeatures, PackedLight};

/// Up to this many lights are passed as uniforms, to a shader that is compiled for their number. More are clustered.
pub(crate) const MAX_UNIFORM_LIGHTS: usize = 8;
