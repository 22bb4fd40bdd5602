//! The tests' helpers. `use crate::support::*` gives the general ones, and the public modules build sample files.

pub mod classic_samples;
pub mod creator_projects;
pub mod damage;
pub mod desktop_glsl;
pub mod engine_source;
mod files;
pub mod gltf_samples;
pub mod house;
pub mod interchange_samples;
pub mod legs;
mod logging;
pub mod meshes;
pub mod modern_samples;
mod scenes;
pub mod skinned_flag;
pub mod spine_samples;
pub mod zip;

pub use files::*;
pub use logging::*;
pub use marshlight::prelude::*;
pub use marshlight::testing::{assert_near, assert_nothing_left_alive, draw_frame_at};
pub use marshlight::{ErrorKind, Place, Result};
pub use scenes::*;

/// Whether the slow tests try all their cases, as in CI, or only a sample.
pub fn is_exhaustive() -> bool {
    std::env::var_os("MARSHLIGHT_TEST_EXHAUSTIVE").is_some()
}

/// Whether `work` panics. The panic is caught.
pub fn panics(work: impl FnOnce()) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).is_err()
}
