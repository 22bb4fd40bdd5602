//! When frames happen, how far the timer moves in each, and when they end.

use std::time::{Duration, Instant};

use super::DeviceBuilder;

/// 25 frames a second, which a GIF's hundredths of a second hold exactly.
const RECORDING_STEP: Duration = Duration::from_millis(40);
const HURRYING_STEP_MS: u64 = 16;
const MOST_HURRIED_FRAMES: u64 = 3600;
/// With nothing on the screen there is no refresh to wait for, and the loop would spin.
const IDLE_INTERVAL: Duration = Duration::from_millis(25);

pub(super) struct Pacer {
    fixed_step: Option<Duration>,
    frames_left: Option<u64>,
    ms_to_hurry: u64,
    hurrying_step_ms: u64,
    least_interval: Duration,
    /// When the last frame was due; `None` before the first.
    last_due: Option<Instant>,
}

pub(super) struct Frame {
    /// `None` for the real time.
    pub(super) step: Option<Duration>,
    pub(super) is_seen: bool,
    pub(super) is_last: bool,
}

pub(super) fn fixed_step(options: &DeviceBuilder) -> Option<Duration> {
    options.time_step.or(options.recording.as_ref().map(|_| RECORDING_STEP))
}

impl Pacer {
    pub(super) fn new(options: &DeviceBuilder) -> Self {
        let step_ms = options.time_step.map_or(HURRYING_STEP_MS, |step| step.as_millis() as u64);
        Self {
            fixed_step: fixed_step(options),
            frames_left: options.frame_limit,
            ms_to_hurry: options.start_ms,
            hurrying_step_ms: step_ms.max(options.start_ms.div_ceil(MOST_HURRIED_FRAMES)),
            least_interval: Duration::from_secs(1).checked_div(options.frame_cap).unwrap_or_default(),
            last_due: None,
        }
    }

    /// Waits until the next frame is due. `None` once the limit is reached.
    pub(super) fn next_frame(&mut self, is_idle: bool, least_interval: Option<Duration>) -> Option<Frame> {
        self.least_interval = least_interval.unwrap_or(self.least_interval);
        if self.frames_left == Some(0) {
            return None;
        }
        let step = if self.ms_to_hurry == 0 {
            self.wait(if is_idle { self.least_interval.max(IDLE_INTERVAL) } else { self.least_interval });
            self.fixed_step
        } else {
            // The first frame is at time 0.
            let step_ms =
                self.last_due.replace(Instant::now()).map_or(0, |_| self.hurrying_step_ms.min(self.ms_to_hurry));
            self.ms_to_hurry -= step_ms;
            Some(Duration::from_millis(step_ms))
        };
        let is_seen = self.ms_to_hurry == 0;
        self.frames_left = self.frames_left.map(|left| left - u64::from(is_seen));
        Some(Frame { step, is_seen, is_last: self.frames_left == Some(0) })
    }

    /// Counts from when the last frame was due, not from when sleep ended, so that oversleeping does not add up.
    fn wait(&mut self, interval: Duration) {
        let now = Instant::now();
        let due = self.last_due.map_or(now, |last| now.max(last + interval));
        std::thread::sleep(due - now);
        self.last_due = Some(due);
    }
}
