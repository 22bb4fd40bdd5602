//! The backend of a build with the feature `audio`: kira mixes and drives the device, and symphonia decodes.
//!
//! Voices are a kira `Sound` of our own. Kira's two kinds decode with no limit on size, spin on a stream that is
//! shorter than its header says, and cannot be made to wait for a stream while capturing.

mod clip;
mod decoder;
mod output;
mod player;
mod source;

pub(super) use clip::Clip;
pub(super) use output::Output;
