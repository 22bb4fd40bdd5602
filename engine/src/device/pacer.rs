//! Frame pacing: when each frame starts, how far the timer moves in it, and when the frame limit is reached.

use std::time::Duration;

use web_time::Instant;

use super::options::Options;

/// 25 frames a second, which a GIF's hundredths of a second hold exactly.
const RECORDING_STEP: Duration = Duration::from_millis(40);
/// The step of the unseen frames that `start_at_ms` fast-forwards through, unless a fixed step is set.
const FAST_FORWARD_STEP_MS: u64 = 16;
/// A longer fast-forward takes longer steps.
const MAX_FAST_FORWARD_FRAMES: u64 = 3600;
/// With nothing on the screen there is no refresh to wait for, and the loop would spin.
const IDLE_INTERVAL: Duration = Duration::from_millis(25);
/// The longest sleep between frames. The window does not respond while the loop sleeps.
const MAX_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct Pacer {
    fixed_step: Option<Duration>,
    frames_left: Option<u64>,
    fast_forward_left_ms: u64,
    fast_forward_step_ms: u64,
    min_interval: Duration,
    /// When the last frame was due. `None` before the first.
    last_due: Option<Instant>,
}

pub(super) struct PacedFrame {
    /// How far the timer moves. `None` for the real time that has passed.
    pub(super) step: Option<Duration>,
    /// False for the frames of a fast-forward, which make no pixels.
    pub(super) is_visible: bool,
    pub(super) is_last: bool,
    /// When it may start. `None` for the frames of a fast-forward, which wait for nothing.
    pub(super) due: Option<Instant>,
}

/// The time step that the options ask for, directly or by recording.
pub(super) fn fixed_step(options: &Options) -> Option<Duration> {
    options.time_step.or(options.recording.as_ref().map(|_| RECORDING_STEP))
}

impl Pacer {
    pub(super) fn new(options: &Options) -> Self {
        let step_ms = options.time_step.map_or(FAST_FORWARD_STEP_MS, |step| step.as_millis() as u64);
        Self {
            fixed_step: fixed_step(options),
            frames_left: options.frame_limit,
            fast_forward_left_ms: options.start_ms,
            fast_forward_step_ms: step_ms.max(options.start_ms.div_ceil(MAX_FAST_FORWARD_FRAMES)),
            min_interval: Duration::from_secs(1).checked_div(options.frame_cap).unwrap_or_default(),
            last_due: None,
        }
    }

    /// Plans the next frame. `None` once the frame limit is reached.
    /// `min_interval`, if given, replaces the frame cap from here on.
    pub(super) fn next_frame(&mut self, is_idle: bool, min_interval: Option<Duration>) -> Option<PacedFrame> {
        self.min_interval = min_interval.unwrap_or(self.min_interval).min(MAX_INTERVAL);
        if self.frames_left == Some(0) {
            return None;
        }
        let mut due = None;
        let step = if self.fast_forward_left_ms == 0 {
            due = Some(self.schedule(if is_idle { self.min_interval.max(IDLE_INTERVAL) } else { self.min_interval }));
            self.fixed_step
        } else {
            // The first frame is at time 0.
            let is_first = self.last_due.replace(Instant::now()).is_none();
            let step_ms = if is_first { 0 } else { self.fast_forward_step_ms.min(self.fast_forward_left_ms) };
            self.fast_forward_left_ms -= step_ms;
            Some(Duration::from_millis(step_ms))
        };
        let is_visible = self.fast_forward_left_ms == 0;
        self.frames_left = self.frames_left.map(|left| left - u64::from(is_visible));
        Some(PacedFrame { step, is_visible, is_last: self.frames_left == Some(0), due })
    }

    /// A frame is due `interval` after the last was due, rather than after it began, so oversleeping does not add up.
    fn schedule(&mut self, interval: Duration) -> Instant {
        let now = Instant::now();
        let due = self.last_due.map_or(now, |last| now.max(last + interval));
        *self.last_due.insert(due)
    }
}
