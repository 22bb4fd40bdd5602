//! [`Audio`], the mixer that plays sounds. The sound device is not opened until the first sound is played.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::backend::Output;
use super::controls::{Controls, Volume};
use super::{PlayOptions, Sound, Voice};
use crate::base::{Handle, Result};

const MAX_FRAMES_PER_MIX: usize = 1 << 25;
/// The sample rates that `capture` accepts. At a lower rate, each output frame would consume so many input frames that
/// mixing would seem to hang.
const SAMPLE_RATES: RangeInclusive<u32> = 100..=768_000;

/// Plays the sounds of one device, from [`SceneManager::audio`](crate::scene::SceneManager::audio).
///
/// Playing never fails. With no sound device, or without the feature `audio`, the mixer warns once and stays silent.
/// Playback is independent of the device's timer. Closing the device stops every voice.
#[doc(alias = "AudioEngine", alias = "SimpleAudioEngine")]
pub struct Audio {
    state: RefCell<OutputState>,
    volume: Arc<Volume>,
    /// The controls of the voices that may still be playing, for `stop_all`.
    voices: RefCell<Vec<Arc<Controls>>>,
    /// Set while plays are being refused, so that a game that is out of voices warns once, not every frame.
    is_refusing_voices: Cell<bool>,
}

enum OutputState {
    Unopened { capture_rate: Option<u32> },
    Open(Output),
    Unavailable,
    Closed,
}

impl Audio {
    pub(crate) fn new() -> Self {
        Self {
            state: RefCell::new(OutputState::Unopened { capture_rate: None }),
            volume: Arc::default(),
            voices: RefCell::default(),
            is_refusing_voices: Cell::new(false),
        }
    }

    /// Starts playing `sound`. Up to 128 voices play at once. A voice beyond that ends at once, with a warning.
    #[doc(alias = "play2d", alias = "playEffect", alias = "playBackgroundMusic")]
    pub fn play(&self, sound: &Handle<Sound>, options: PlayOptions) -> Voice {
        let voice = Voice::new(options);
        if let Err(error) = self.open() {
            log::warn!("sounds will be silent: {error}");
        }
        let started = match &mut *self.state.borrow_mut() {
            OutputState::Open(output) => Some(output.play(&sound.clip, &voice.0, &self.volume)),
            _ => None,
        };
        match started {
            Some(Ok(())) => {
                self.is_refusing_voices.set(false);
                let mut voices = self.voices.borrow_mut();
                voices.retain(|controls| !controls.ended.get());
                voices.push(Arc::clone(&voice.0));
            }
            Some(Err(error)) => {
                voice.stop();
                if !self.is_refusing_voices.replace(true) {
                    log::warn!("{}", error.in_file(&sound.path));
                }
            }
            None => voice.stop(),
        }
        voice
    }

    /// The master volume, which multiplies the volume of every voice. The default is 1.
    pub fn volume(&self) -> f32 {
        self.volume.get()
    }

    /// Sets the master volume, a linear gain that is clamped between 0 and 1.
    pub fn set_volume(&self, volume: f32) {
        self.volume.set("Audio::set_volume", volume);
    }

    /// Stops every voice, including paused voices and those whose [`Voice`] was dropped.
    pub fn stop_all(&self) {
        for controls in self.voices.take() {
            controls.ended.set(true);
        }
    }

    /// Stops every voice and switches to offline rendering: later voices play into [`mix`](Self::mix) instead of a
    /// sound device. A `sample_rate` below 100 or above 768,000 warns and changes nothing.
    pub fn capture(&self, sample_rate: u32) {
        if !SAMPLE_RATES.contains(&sample_rate) {
            log::warn!("Audio::capture was given a sample rate of {sample_rate}; nothing was changed");
        } else if !matches!(*self.state.borrow(), OutputState::Closed) {
            self.stop_all();
            self.state.replace(OutputState::Unopened { capture_rate: Some(sample_rate) });
        }
    }

    /// Renders the next `frames` stereo frames, each a left and a right sample. Without [`capture`](Self::capture) they
    /// are silent.
    ///
    /// Captured voices advance only in this call, and it waits for streamed sounds, so the same calls always give the
    /// same samples. One call gives at most 2²⁵ frames, which at 48 kHz is over eleven minutes.
    pub fn mix(&self, frames: usize) -> Vec<[f32; 2]> {
        let mut mixed = vec![[0.0; 2]; frames.min(MAX_FRAMES_PER_MIX)];
        if let OutputState::Open(output) = &mut *self.state.borrow_mut() {
            output.mix(&mut mixed);
        }
        mixed
    }

    /// Stops every voice and releases the output for good.
    pub(crate) fn close(&self) {
        self.stop_all();
        self.state.replace(OutputState::Closed);
    }

    /// Opens the output if it is not yet open. A failure is not retried, because looking for a sound device takes long
    /// enough to drop a frame.
    fn open(&self) -> Result<()> {
        let mut state = self.state.borrow_mut();
        if let OutputState::Unopened { capture_rate } = *state {
            *state = OutputState::Unavailable;
            *state = OutputState::Open(Output::open(capture_rate)?);
        }
        Ok(())
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").field("volume", &self.volume()).finish_non_exhaustive()
    }
}
