//! Plans a frame's shadows: which lights get them, the view of each shadow map, and its tile of the one shadow atlas.
//!
//! Everything here is arithmetic on plain data. `shaders/include/shadows.glsl` reads the maps as they are laid out here.

mod atlas_layout;
mod cache;
mod camera_slice;
mod cascades;
mod cube_faces;
mod planning;
mod single_map;

pub(super) use cache::ShadowCache;
pub(super) use planning::{LightShadow, ShadowLookup, ShadowPlan, plan_shadows};
