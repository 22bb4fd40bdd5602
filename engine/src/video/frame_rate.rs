//! Measures frames a second.

use std::time::Duration;

use web_time::Instant;

/// The rate is the average over at least this long.
const AVERAGING_TIME: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct FrameRateMeter {
    /// When the current measurement began. `None` before the first frame.
    start: Option<Instant>,
    frames_since_start: u32,
    /// The result of the last measurement.
    pub(super) frames_per_second: f32,
}

impl FrameRateMeter {
    pub(super) fn count_frame(&mut self) {
        let now = Instant::now();
        let Some(start) = self.start else {
            self.start = Some(now);
            return;
        };
        self.frames_since_start += 1;
        let elapsed = now - start;
        if elapsed >= AVERAGING_TIME {
            let frames_per_second = self.frames_since_start as f32 / elapsed.as_secs_f32();
            *self = Self { start: Some(now), frames_since_start: 0, frames_per_second };
        }
    }
}
