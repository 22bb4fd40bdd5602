//! The device: a window or a headless context, the frame loop, and recording.
//!
//! `desktop` and `browser` each have a `window`, a `headless` and a `program_loop`, with the same names in them.

#[cfg(target_family = "wasm")]
mod browser;
mod builder;
mod capture;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod gamepads;
mod launch;
mod lifecycle;
mod options;
mod pacer;
#[cfg(test)]
mod tests;

#[cfg(target_family = "wasm")]
use browser::{headless, program_loop, window};
pub use builder::DeviceBuilder;
#[cfg(not(target_family = "wasm"))]
use desktop::{headless, program_loop, window};
pub use launch::launch;
pub use lifecycle::Device;
