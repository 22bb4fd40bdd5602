//! [`Voice`], a playing instance of a sound, and the [`PlayOptions`] that it starts with.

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
    /// Makes the sound loop.
    #[must_use]
    pub fn looping(self) -> Self {
        Self { looping: true, ..self }
    }

    /// Sets the voice's volume, a linear gain that is clamped between 0 and 1.
    #[must_use]
    pub fn with_volume(self, volume: f32) -> Self {
        Self { volume, ..self }
    }
}

/// A playing instance of a [`Sound`](super::Sound). Dropping the `Voice` does not stop the sound.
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

    /// Stops the voice. It cannot be started again.
    pub fn stop(&self) {
        self.0.ended.set(true);
    }

    /// Whether the voice has neither ended nor been stopped. A paused voice counts as playing. If there is no audio
    /// output, a voice ends at once.
    pub fn is_playing(&self) -> bool {
        !self.0.ended.get()
    }

    /// Pauses the voice, or resumes it from where it was paused.
    pub fn set_paused(&self, paused: bool) {
        self.0.paused.set(paused);
    }

    /// Whether the voice was paused with [`set_paused`](Self::set_paused).
    pub fn is_paused(&self) -> bool {
        self.0.paused.get()
    }

    /// Sets the voice's volume, a linear gain that is clamped between 0 and 1.
    pub fn set_volume(&self, volume: f32) {
        self.0.volume.set("Voice::set_volume", volume);
    }

    /// Sets whether the voice loops when it next reaches the end of its sound.
    pub fn set_looping(&self, looping: bool) {
        self.0.looping.set(looping);
    }
}
