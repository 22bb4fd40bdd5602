//! The playback state that a voice shares with the audio thread, in lock-free atomics.
//!
//! The fields are states, not queued commands. However many calls are made between two audio buffers, the last one
//! wins.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::base::check_finite;

#[derive(Debug, Default)]
pub(super) struct Controls {
    pub(super) volume: Volume,
    pub(super) looping: Flag,
    pub(super) paused: Flag,
    /// Set by the game thread to stop the voice, or by the audio thread when the sound ends. It is never cleared.
    pub(super) ended: Flag,
}

/// A boolean that both threads may read and write.
#[derive(Debug, Default)]
pub(super) struct Flag(AtomicBool);

impl Flag {
    pub(super) fn get(&self) -> bool {
        self.0.load(Relaxed)
    }

    pub(super) fn set(&self, value: bool) {
        self.0.store(value, Relaxed);
    }
}

/// A linear gain from 0 to 1, stored as the bits of an `f32`. The default is 1.
#[derive(Debug)]
pub(super) struct Volume(AtomicU32);

impl Default for Volume {
    fn default() -> Self {
        Self(AtomicU32::new(1.0_f32.to_bits()))
    }
}

impl Volume {
    pub(super) fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    /// Clamps `volume` and stores it. A value that is not finite is ignored, with a warning that names `caller`.
    pub(super) fn set(&self, caller: &str, volume: f32) {
        if check_finite(caller, &volume) {
            self.0.store(volume.clamp(0.0, 1.0).to_bits(), Relaxed);
        }
    }
}
