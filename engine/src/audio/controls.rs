//! What a voice shares with the thread that mixes it.
//!
//! These are states, not commands, so the last call wins however many are made between two buffers.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use crate::base::accept;

#[derive(Debug, Default)]
pub(super) struct Controls {
    pub(super) volume: Volume,
    pub(super) looping: Flag,
    pub(super) paused: Flag,
    /// Set by either side, and never cleared.
    pub(super) ended: Flag,
}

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

/// A factor from 0 to 1, which starts at 1.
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

    pub(super) fn set(&self, caller: &str, volume: f32) {
        if accept(caller, &volume) {
            self.0.store(volume.clamp(0.0, 1.0).to_bits(), Relaxed);
        }
    }
}
