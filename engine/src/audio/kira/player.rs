//! A voice as the mixing thread sees it: frames resampled, faded and looped as its controls say.

use std::convert::Infallible;
use std::sync::Arc;

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use super::source::{Next, Source};
use crate::audio::controls::{Controls, Volume};

/// From full volume to silence.
const FADE_SECONDS: f64 = 0.005;

pub(super) struct Player {
    source: Source,
    sample_rate: f64,
    controls: Arc<Controls>,
    master: Arc<Volume>,
    /// The output lies `offset` of the way from the second of these to the third.
    window: [Frame; 4],
    offset: f64,
    /// How many frames of the window lie past the end.
    padding: u8,
    /// `None` before the first buffer, which has nothing to fade from.
    gain: Option<f32>,
    finished: bool,
}

impl Player {
    pub(super) fn new(source: Source, sample_rate: u32, controls: &Arc<Controls>, master: &Arc<Volume>) -> Self {
        Self {
            source,
            sample_rate: sample_rate.into(),
            controls: Arc::clone(controls),
            master: Arc::clone(master),
            window: [Frame::ZERO; 4],
            // Three frames in, the first is in second place.
            offset: 3.0,
            padding: 0,
            gain: None,
            finished: false,
        }
    }

    /// `None` while a stream is behind.
    fn next_input(&mut self) -> Option<Frame> {
        while self.padding == 0 {
            match self.source.next() {
                Next::Frame(frame) => return Some(frame),
                Next::NotYet => return None,
                Next::End if self.controls.looping.get() => {}
                Next::End | Next::Failed => break,
            }
        }
        self.padding = self.padding.saturating_add(1);
        Some(Frame::ZERO)
    }

    fn next_output(&mut self, seconds: f64) -> Option<Frame> {
        while self.offset >= 1.0 {
            let [_, previous, current, next] = self.window;
            self.window = [previous, current, next, self.next_input()?];
            self.offset -= 1.0;
        }
        if self.padding >= 3 {
            self.finished = true;
            self.controls.ended.set(true);
            return None;
        }
        let [previous, current, next, after] = self.window;
        let frame = interpolate_frame(previous, current, next, after, self.offset as f32);
        self.offset += self.sample_rate * seconds;
        Some(frame)
    }
}

impl Sound for Player {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let ended = self.controls.ended.get();
        let halted = ended || self.controls.paused.get();
        let target = if halted { 0.0 } else { self.controls.volume.get() * self.master.get() };
        let (mut gain, step) = (self.gain.unwrap_or(target), (dt / FADE_SECONDS) as f32);
        for frame in out {
            gain = if gain < target { target.min(gain + step) } else { target.max(gain - step) };
            if halted && gain == 0.0 {
                self.finished |= ended;
                break;
            }
            let Some(next) = self.next_output(dt) else { break };
            *frame = next * gain;
        }
        self.gain = Some(gain);
    }

    fn finished(&self) -> bool {
        self.finished
    }
}

impl SoundData for Player {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}
