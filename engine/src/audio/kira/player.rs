//! A voice on the audio thread: it resamples, fades and loops its source as its controls say.
//!
//! This code runs in the sound device's callback, so it must not block.

use std::convert::Infallible;
use std::sync::Arc;

use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{Frame, interpolate_frame};

use super::source::{Source, SourceRead};
use crate::audio::controls::{Controls, Volume};

/// The time that the gain takes to ramp from full volume to silence. The ramp prevents clicks.
const FADE_SECONDS: f64 = 0.005;

pub(super) struct Player {
    source: Source,
    sample_rate: f64,
    controls: Arc<Controls>,
    master: Arc<Volume>,
    /// The four input frames for cubic interpolation. The output lies between the second and the third.
    window: [Frame; 4],
    /// The output's position from the window's second frame (0) to its third (1). From 1 on, the window must advance.
    phase: f64,
    /// How many silent frames have been appended to the window since the source ended.
    silent_frames: u8,
    /// The gain at the end of the last buffer. `None` before the first buffer, which starts at its target with no fade.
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
            // Advancing by three frames brings the sound's first frame to the window's second position.
            phase: 3.0,
            silent_frames: 0,
            gain: None,
            finished: false,
        }
    }

    /// The source's next frame, or silence after its end. `None` on an underrun, when the decoding thread is behind.
    fn next_input(&mut self) -> Option<Frame> {
        while self.silent_frames == 0 {
            match self.source.next() {
                SourceRead::Frame(frame) => return Some(frame),
                SourceRead::Underrun => return None,
                SourceRead::End if self.controls.looping.get() => {}
                SourceRead::End | SourceRead::Failed => break,
            }
        }
        self.silent_frames = self.silent_frames.saturating_add(1);
        Some(Frame::ZERO)
    }

    /// The next resampled frame. `seconds` is the duration of one output frame. `None` on an underrun, and once the
    /// sound has ended.
    fn next_output(&mut self, seconds: f64) -> Option<Frame> {
        while self.phase >= 1.0 {
            let [_, previous, current, next] = self.window;
            self.window = [previous, current, next, self.next_input()?];
            self.phase -= 1.0;
        }
        // After three silent frames, the sound's last frame has left the window's second position.
        if self.silent_frames >= 3 {
            self.finished = true;
            self.controls.ended.set(true);
            return None;
        }
        let [previous, current, next, after] = self.window;
        let frame = interpolate_frame(previous, current, next, after, self.phase as f32);
        self.phase += self.sample_rate * seconds;
        Some(frame)
    }
}

impl Sound for Player {
    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        out.fill(Frame::ZERO);
        let ended = self.controls.ended.get();
        let halted = ended || self.controls.paused.get();
        let target_gain = if halted { 0.0 } else { self.controls.volume.get() * self.master.get() };
        let mut gain = self.gain.unwrap_or(target_gain);
        let gain_step = (dt / FADE_SECONDS) as f32;
        for frame in out {
            gain =
                if gain < target_gain { target_gain.min(gain + gain_step) } else { target_gain.max(gain - gain_step) };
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
