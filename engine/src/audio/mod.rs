//! Audio playback. Short sounds are decoded into memory, and long ones are streamed.
//!
//! Sound is audible only in a build with the cargo feature `audio`. The API is the same without it. The feature only
//! selects which `backend` module is compiled, so no other file tests for it.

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
