//! Where the mix goes: to the system's sound device, or to memory.

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::Arc;

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

use super::Clip;
use super::player::Player;
use crate::audio::controls::{Controls, Volume};
use crate::base::{Error, ErrorKind, Result};

const MOST_VOICES: usize = 128;

pub(in crate::audio) enum Output {
    Device(Box<AudioManager<DefaultBackend>>),
    Memory(Box<AudioManager<Capture>>),
}

impl Output {
    pub(in crate::audio) fn open(capture_rate: Option<u32>) -> Result<Self> {
        match capture_rate {
            Some(sample_rate) => start(sample_rate).map(Self::Memory),
            None => start(Default::default()).map(Self::Device),
        }
    }

    pub(in crate::audio) fn play(&mut self, clip: &Clip, controls: &Arc<Controls>, master: &Arc<Volume>) -> Result<()> {
        let (track, may_wait) = match self {
            Self::Device(manager) => (manager.main_track(), false),
            Self::Memory(manager) => (manager.main_track(), true),
        };
        track.play(Player::new(clip.source(may_wait)?, clip.sample_rate, controls, master)).map_err(|_| {
            Error::new(ErrorKind::LimitExceeded, format!("not played, because {MOST_VOICES} voices are playing"))
        })
    }

    pub(in crate::audio) fn mix(&mut self, frames: &mut [[f32; 2]]) {
        if let Self::Memory(manager) = self
            && let Some(renderer) = &mut manager.backend_mut().0
        {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
            // This is also what frees the places of voices that have finished.
            renderer.on_start_processing();
        }
    }
}

fn start<B: Backend<Error: Display>>(backend_settings: B::Settings) -> Result<Box<AudioManager<B>>> {
    let settings = AudioManagerSettings {
        capacities: Default::default(),
        main_track_builder: MainTrackBuilder::new().sound_capacity(MOST_VOICES),
        internal_buffer_size: 128,
        backend_settings,
    };
    let failure = |error| Error::new(ErrorKind::Io, format!("no sound device could be opened ({error})"));
    AudioManager::new(settings).map(Box::new).map_err(failure)
}

/// A kira backend that renders only when asked.
pub(in crate::audio) struct Capture(Option<Renderer>);

impl Backend for Capture {
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _buffer_size: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
