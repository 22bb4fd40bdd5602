//! Draws an HDR camera's scene into a float target, and turns that into stored colours.
//!
//! The float target takes the place of the framebuffer's colour, and shares its depth and stencil. Its alpha is how much
//! of the *underlay*, which is whatever the viewport showed before, has been covered.

mod bloom;
mod occlusion;
mod scene;
mod screen_draw;

pub(super) use scene::LinearTarget;
