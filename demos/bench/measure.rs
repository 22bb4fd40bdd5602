//! Wall time, CPU time and peak memory.

use std::time::Instant;

use marshlight::prelude::*;
use serde::Serialize;

const WARM_UP_FRAMES: u32 = 5;
const FRAME_MS: u64 = 16;

/// Times `frames` frames after a warm-up. `edit` runs before each, with the frame's number, counted from 1.
pub fn time_frames(device: &Device, frames: u32, edit: impl FnMut(u32)) -> marshlight::Result<Timings> {
    time_frames_with_queries(device, frames, edit, |_| {})
}

/// As `time_frames`, with `query` after the drawing and inside the frame's time.
pub fn time_frames_with_queries(
    device: &Device,
    frames: u32,
    mut edit: impl FnMut(u32),
    mut query: impl FnMut(u32),
) -> marshlight::Result<Timings> {
    let driver = device.video_driver();
    let scene = device.scene_manager();
    let mut stopwatch = Stopwatch::default();
    for frame in 1..=WARM_UP_FRAMES + frames {
        device.timer().set_time_ms(FRAME_MS * u64::from(frame));
        let mut draw = || -> marshlight::Result<()> {
            driver.begin_scene(Color::rgb8(16, 24, 32))?;
            edit(frame);
            scene.draw_all()?;
            query(frame);
            driver.wait_until_drawn();
            Ok(())
        };
        if frame > WARM_UP_FRAMES { stopwatch.time(draw) } else { draw() }?;
        driver.end_scene()?;
    }
    Ok(stopwatch.into_timings())
}

/// The mean colour of the last frame, with channels from 0 to 255.
pub fn mean_rgb(device: &Device) -> marshlight::Result<[f64; 3]> {
    let [r, g, b, _] = crate::inspect::mean_of(&device.video_driver().screenshot()?);
    Ok([r, g, b])
}

#[derive(Serialize)]
pub struct Timings {
    pub median_ms: f64,
    min_ms: f64,
    /// Processor time of all threads. `None` on a system without `getrusage`.
    cpu_ms_per_frame: Option<f64>,
    /// Peak resident set size. `None` on a system without `getrusage`.
    peak_rss_kb: Option<u64>,
}

#[derive(Default)]
pub struct Stopwatch {
    wall_ms: Vec<f64>,
    cpu_ms: f64,
}

impl Stopwatch {
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let cpu_before = usage().map_or(0.0, |usage| usage.cpu_ms);
        let start = Instant::now();
        let result = work();
        self.wall_ms.push(start.elapsed().as_secs_f64() * 1000.0);
        self.cpu_ms += usage().map_or(0.0, |usage| usage.cpu_ms) - cpu_before;
        result
    }

    /// At least one piece of work must have been timed.
    pub fn into_timings(mut self) -> Timings {
        self.wall_ms.sort_by(f64::total_cmp);
        let count = self.wall_ms.len();
        let rounded = |ms: f64| (ms * 1e4).round() / 1e4;
        Timings {
            median_ms: rounded(self.wall_ms[count / 2]),
            min_ms: rounded(self.wall_ms[0]),
            cpu_ms_per_frame: usage().map(|_| rounded(self.cpu_ms / count as f64)),
            peak_rss_kb: usage().map(|usage| usage.peak_rss_kb),
        }
    }
}

struct Usage {
    cpu_ms: f64,
    peak_rss_kb: u64,
}

#[cfg(unix)]
fn usage() -> Option<Usage> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_SELF).ok()?;
    let units_per_kb = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    let cpu_ms = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0;
    Some(Usage { cpu_ms, peak_rss_kb: usage.max_rss() as u64 / units_per_kb })
}

#[cfg(not(unix))]
fn usage() -> Option<Usage> {
    None
}

/// The processor time of the calling thread.
#[cfg(target_os = "linux")]
pub fn thread_cpu_ms() -> Option<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(UsageWho::RUSAGE_THREAD).ok()?;
    Some((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0)
}

#[cfg(not(target_os = "linux"))]
pub fn thread_cpu_ms() -> Option<f64> {
    None
}
