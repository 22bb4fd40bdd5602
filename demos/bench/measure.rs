//! Wall time, CPU time and peak memory.

use std::time::Instant;

use serde::Serialize;

#[derive(Serialize)]
pub struct Timings {
    median_ms: f64,
    min_ms: f64,
    /// Of all threads. This and the next are `None` where the system does not tell.
    cpu_ms_per_frame: Option<f64>,
    peak_rss_kb: Option<u64>,
}

#[derive(Default)]
pub struct Stopwatch {
    wall_ms: Vec<f64>,
    cpu_ms: f64,
}

impl Stopwatch {
    pub fn time<R>(&mut self, work: impl FnOnce() -> R) -> R {
        let (cpu_before, start) = (usage().map_or(0.0, |usage| usage.cpu_ms), Instant::now());
        let result = work();
        self.wall_ms.push(start.elapsed().as_secs_f64() * 1000.0);
        self.cpu_ms += usage().map_or(0.0, |usage| usage.cpu_ms) - cpu_before;
        result
    }

    /// At least one piece of work must have been timed.
    pub fn into_timings(mut self) -> Timings {
        self.wall_ms.sort_by(f64::total_cmp);
        let (count, rounded) = (self.wall_ms.len(), |ms: f64| (ms * 1e4).round() / 1e4);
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
    let units_a_kb = if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    let cpu_ms = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1000.0;
    Some(Usage { cpu_ms, peak_rss_kb: usage.max_rss() as u64 / units_a_kb })
}

#[cfg(not(unix))]
fn usage() -> Option<Usage> {
    None
}
