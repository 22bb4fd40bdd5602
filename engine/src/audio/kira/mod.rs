//! The backend of a build with the feature `audio`: kira mixes, cpal drives the device, and symphonia decodes.
//!
//! Each voice is a custom kira `Sound`. Kira's static and streaming sounds do not fit, for three reasons. They decode
//! with no limit on size. They spin on a stream that is shorter than its header says. They cannot be made to wait for a
//! stream while the mix is captured.

#[cfg(target_family = "wasm")]
mod after_gesture;
mod clip;
mod decoder;
#[cfg(not(target_family = "wasm"))]
mod device;
#[cfg(not(target_family = "wasm"))]
mod device_thread;
mod output;
mod player;
mod source;

pub(super) use clip::Clip;
pub(super) use output::Output;
