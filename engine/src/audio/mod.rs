//! Sound: short clips in memory, long ones decoded as they play.
//!
//! Only a build with the cargo feature `audio` makes any. The API is the same without it, and all that the feature
//! changes is which `backend` is compiled, so no other file tests for it.

#[cfg_attr(feature = "audio", path = "kira/mod.rs")]
#[cfg_attr(not(feature = "audio"), path = "silent.rs")]
mod backend;
mod controls;
mod mixer;
mod sound;
mod voice;

pub use mixer::Audio;
pub use sound::Sound;
pub use voice::{PlayOptions, Voice};
