//! One playing of a sound, and how it starts.

use std::sync::Arc;

use super::controls::Controls;

/// How [`Audio::play`](super::Audio::play) starts a sound. By default it plays once, at full volume.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlayOptions {
    looping: bool,
    volume: f32,
}

impl Default for PlayOptions {
    fn default() -> Self {
        Self { looping: false, volume: 1.0 }
    }
}

impl PlayOptions {
    /// The sound starts again when it ends.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }

    /// A linear factor, held between 0 and 1.
    #[must_use]
    pub fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }
}

/// One playing of a [`Sound`](super::Sound). Dropping it lets the sound play on.
///
/// Stopping, pausing and changes of volume fade over 5 ms at most, so that they do not click.
#[derive(Debug)]
pub struct Voice(pub(super) Arc<Controls>);

impl Voice {
    pub(super) fn new(options: PlayOptions) -> Self {
        let controls = Controls::default();
        controls.looping.set(options.looping);
        controls.volume.set("PlayOptions::with_volume", options.volume);
        Self(Arc::new(controls))
    }

    /// Ends it for good.
    pub fn stop(&self) {
        self.0.ended.set(true);
    }

    /// Whether it has yet to end or be stopped, which is also true of a paused voice.
    /// With nothing to play on, a voice ends at once.
    pub fn is_playing(&self) -> bool {
        !self.0.ended.get()
    }

    /// Holds it where it is, or lets it go on from there.
    pub fn set_paused(&self, paused: bool) {
        self.0.paused.set(paused);
    }

    /// What [`set_paused`](Self::set_paused) was last given.
    pub fn is_paused(&self) -> bool {
        self.0.paused.get()
    }

    /// Sets a linear factor, held between 0 and 1.
    pub fn set_volume(&self, volume: f32) {
        self.0.volume.set("Voice::set_volume", volume);
    }

    /// Sets whether it starts again when it next reaches its end.
    pub fn set_looping(&self, looping: bool) {
        self.0.looping.set(looping);
    }
}
