//! The audio output: the system's sound device, or memory while the mix is captured.

use std::convert::Infallible;
use std::fmt::Display;
use std::sync::Arc;

use kira::backend::{Backend, Renderer};
use kira::track::MainTrackBuilder;
use kira::{AudioManager, AudioManagerSettings};

use super::Clip;
use super::player::Player;
use crate::audio::controls::{Controls, Volume};
use crate::base::{Error, ErrorKind, Result};

const MAX_VOICES: usize = 128;
/// The frames that kira mixes at a time. A voice reads its controls once for each such buffer.
const MIX_BUFFER_FRAMES: usize = 128;

#[cfg(not(target_family = "wasm"))]
type DeviceBackend = super::device_thread::DeviceBackend<kira::backend::cpal::cpal::Stream>;
/// A browser has no threads, and follows the sound device itself.
#[cfg(target_family = "wasm")]
type DeviceBackend = super::after_gesture::AfterGesture;

pub(in crate::audio) enum Output {
    Device(Box<AudioManager<DeviceBackend>>),
    Memory(Box<AudioManager<CaptureBackend>>),
}

impl Output {
    /// Opens the sound device. Given a `capture_rate`, it opens an output to memory at that sample rate instead.
    pub(in crate::audio) fn open(capture_rate: Option<u32>) -> Result<Self> {
        match capture_rate {
            Some(sample_rate) => start(sample_rate).map(Self::Memory),
            #[cfg(not(target_family = "wasm"))]
            None => start(super::device_thread::StreamOpener(Box::new(super::device::open_default))).map(Self::Device),
            #[cfg(target_family = "wasm")]
            None => start(Default::default()).map(Self::Device),
        }
    }

    pub(in crate::audio) fn play(&mut self, clip: &Clip, controls: &Arc<Controls>, master: &Arc<Volume>) -> Result<()> {
        let blocking = matches!(self, Self::Memory(_));
        let track = match self {
            Self::Device(manager) => manager.main_track(),
            Self::Memory(manager) => manager.main_track(),
        };
        track.play(Player::new(clip.source(blocking)?, clip.sample_rate, controls, master)).map_err(|_| {
            Error::new(ErrorKind::LimitExceeded, format!("not played, because {MAX_VOICES} voices are playing"))
        })
    }

    /// Renders the next `frames` of an output to memory. For a sound device it does nothing.
    pub(in crate::audio) fn mix(&mut self, frames: &mut [[f32; 2]]) {
        if let Self::Memory(manager) = self
            && let Some(renderer) = &mut manager.backend_mut().0
        {
            renderer.on_start_processing();
            renderer.process(frames.as_flattened_mut(), 2);
            // The second call releases the slots of the voices that have just finished.
            renderer.on_start_processing();
        }
    }
}

fn start<B: Backend<Error: Display>>(backend_settings: B::Settings) -> Result<Box<AudioManager<B>>> {
    let settings = AudioManagerSettings {
        capacities: Default::default(),
        main_track_builder: MainTrackBuilder::new().sound_capacity(MAX_VOICES),
        internal_buffer_size: MIX_BUFFER_FRAMES,
        backend_settings,
    };
    let failure = |error| Error::new(ErrorKind::Io, format!("no sound device could be opened ({error})"));
    AudioManager::new(settings).map(Box::new).map_err(failure)
}

/// A kira backend for offline rendering: it produces audio only when [`Output::mix`] asks for it.
pub(in crate::audio) struct CaptureBackend(Option<Renderer>);

impl Backend for CaptureBackend {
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
