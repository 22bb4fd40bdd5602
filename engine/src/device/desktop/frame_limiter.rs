//! Keeps a window to its monitor's rate where the swap of buffers does not.
//!
//! Vsync does not hold on some versions of macOS, on virtual displays, or where the driver is set to ignore it. The
//! loop would then take a whole core.

use std::time::{Duration, Instant};

use winit::window::Window;

/// The limit is this much above the monitor's rate, so that it never holds up a swap that does wait.
const HEADROOM: f64 = 1.05;
/// For a monitor that does not tell its rate. Few are faster, so this too holds up no swap that waits.
const UNKNOWN_RATE_HZ: f64 = 240.0;
/// A lower rate is taken for a wrong report.
const MIN_RATE_HZ: f64 = 20.0;

pub(super) struct FrameLimiter {
    interval: Duration,
    last_due: Option<Instant>,
}

impl FrameLimiter {
    pub(super) fn new(window: &Window) -> Self {
        Self { interval: interval_for(window), last_due: None }
    }

    /// Reads the monitors' rates again, since one may have been plugged in.
    pub(super) fn update_rate(&mut self, window: &Window) {
        self.interval = interval_for(window);
    }

    /// Sleeps until a refresh has passed since the last frame was due.
    pub(super) fn wait(&mut self) {
        let now = Instant::now();
        let due = self.last_due.map_or(now, |last| now.max(last + self.interval));
        std::thread::sleep(due - now);
        self.last_due = Some(due);
    }
}

/// The fastest monitor counts, because a swap may wait for another monitor than the window's own.
fn interval_for(window: &Window) -> Duration {
    let rates = window.available_monitors().filter_map(|monitor| monitor.refresh_rate_millihertz());
    let fastest_hz = rates.max().map(|millihertz| f64::from(millihertz) / 1000.0).filter(|&hz| hz >= MIN_RATE_HZ);
    Duration::from_secs_f64(1.0 / (fastest_hz.unwrap_or(UNKNOWN_RATE_HZ) * HEADROOM))
}
