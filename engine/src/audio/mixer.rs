//! Playing sounds, on a sound device that is not opened until one is played.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::sync::Arc;

use super::backend::Output;
use super::controls::{Controls, Volume};
use super::{PlayOptions, Sound, Voice};
use crate::base::{Handle, Result};

/// Plays the sounds of one device, from [`SceneManager::audio`](crate::scene::SceneManager::audio).
///
/// Playing never fails: with no sound device, or without the feature `audio`, it warns once and is silent.
/// Sound keeps its own time, whatever the timer does. Closing the device stops everything.
#[doc(alias = "AudioEngine", alias = "SimpleAudioEngine")]
pub struct Audio {
    state: RefCell<State>,
    volume: Arc<Volume>,
    voices: RefCell<Vec<Arc<Controls>>>,
    /// Set while plays are being refused, so that a game that is out of voices warns once, not every frame.
    refusing: Cell<bool>,
}

enum State {
    Unopened { capture_rate: Option<u32> },
    Open(Output),
    Unavailable,
    Closed,
}

impl Audio {
    pub(crate) fn new() -> Self {
        Self {
            state: RefCell::new(State::Unopened { capture_rate: None }),
            volume: Arc::default(),
            voices: RefCell::default(),
            refusing: Cell::new(false),
        }
    }

    /// Starts `sound`. Up to 128 voices play at once; one more is a warning, and ends at once.
    #[doc(alias = "play2d", alias = "playEffect", alias = "playBackgroundMusic")]
    pub fn play(&self, sound: &Handle<Sound>, options: PlayOptions) -> Voice {
        let voice = Voice::new(options);
        if let Err(error) = self.open() {
            log::warn!("sounds will be silent: {error}");
        }
        let started = match &mut *self.state.borrow_mut() {
            State::Open(output) => Some(output.play(&sound.clip, &voice.0, &self.volume)),
            _ => None,
        };
        match started {
            Some(Ok(())) => {
                self.refusing.set(false);
                let mut voices = self.voices.borrow_mut();
                voices.retain(|controls| !controls.ended.get());
                voices.push(Arc::clone(&voice.0));
            }
            Some(Err(error)) => {
                voice.stop();
                if !self.refusing.replace(true) {
                    log::warn!("{}", error.in_file(&sound.path));
                }
            }
            None => voice.stop(),
        }
        voice
    }

    /// The factor on the volume of every voice: 1 unless it was set.
    pub fn volume(&self) -> f32 {
        self.volume.get()
    }

    /// Sets a linear factor on the volume of every voice, held between 0 and 1.
    pub fn set_volume(&self, volume: f32) {
        self.volume.set("Audio::set_volume", volume);
    }

    /// Stops every voice, the paused and the dropped ones too.
    pub fn stop_all(&self) {
        self.voices.take().iter().for_each(|controls| controls.ended.set(true));
    }

    /// Stops every voice, and from now on plays into [`mix`](Self::mix) instead of a sound device.
    /// A `sample_rate` of 0 warns and changes nothing.
    pub fn capture(&self, sample_rate: u32) {
        if sample_rate == 0 {
            log::warn!("Audio::capture was given a sample rate of 0; nothing was changed");
        } else if !matches!(*self.state.borrow(), State::Closed) {
            self.stop_all();
            self.state.replace(State::Unopened { capture_rate: Some(sample_rate) });
        }
    }

    /// The next `frames` pairs of left and right samples after [`capture`](Self::capture); otherwise silence.
    ///
    /// Captured voices advance only here, and it waits for streams, so the same calls give the same samples.
    pub fn mix(&self, frames: usize) -> Vec<[f32; 2]> {
        let mut mixed = vec![[0.0; 2]; frames];
        if let State::Open(output) = &mut *self.state.borrow_mut() {
            output.mix(&mut mixed);
        }
        mixed
    }

    pub(crate) fn close(&self) {
        self.stop_all();
        self.state.replace(State::Closed);
    }

    /// Tries once only: looking for a device takes long enough to drop a frame.
    fn open(&self) -> Result<()> {
        let mut state = self.state.borrow_mut();
        if let State::Unopened { capture_rate } = *state {
            *state = State::Unavailable;
            *state = State::Open(Output::open(capture_rate)?);
        }
        Ok(())
    }
}

impl fmt::Debug for Audio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Audio").field("volume", &self.volume()).finish_non_exhaustive()
    }
}
