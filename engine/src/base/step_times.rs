//! How long each step of some work took, for the statistics of a frame.

use std::fmt;
use std::time::Duration;

use web_time::Instant;

const MAX_STEPS: usize = 16;

/// The wall time of each of a list of named steps, in the order in which they ran.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// # let scene = device.scene_manager();
/// scene.animate()?;
/// for (step, time) in scene.stats().update_times.iter() {
///     println!("{step}: {time:?}");
/// }
/// # Ok::<(), marshlight::Error>(())
/// ```
#[derive(Clone, Copy, Default)]
pub struct StepTimes {
    steps: [Step; MAX_STEPS],
    len: usize,
}

#[derive(Clone, Copy, Default)]
struct Step {
    name: &'static str,
    time: Duration,
}

impl StepTimes {
    /// Each step's name and time.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, Duration)> {
        self.steps[..self.len].iter().map(|step| (step.name, step.time))
    }

    /// The time of the step that has this name, if it ran.
    pub fn get(&self, name: &str) -> Option<Duration> {
        self.iter().find(|&(step, _)| step == name).map(|(_, time)| time)
    }

    /// The sum of all the steps.
    pub fn total(&self) -> Duration {
        self.iter().map(|(_, time)| time).sum()
    }

    fn add(&mut self, name: &'static str, time: Duration) {
        if let Some(step) = self.steps[..self.len].iter_mut().find(|step| step.name == name) {
            step.time += time;
        } else if let Some(step) = self.steps.get_mut(self.len) {
            *step = Step { name, time };
            self.len += 1;
        }
    }
}

impl fmt::Debug for StepTimes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

/// Times steps that follow one another.
pub(crate) struct StepTimer {
    step_start: Instant,
    pub(crate) times: StepTimes,
}

impl StepTimer {
    pub(crate) fn start() -> Self {
        Self { step_start: Instant::now(), times: StepTimes::default() }
    }

    /// Adds the time since the previous call to the step `name`. Steps that share a name add up.
    pub(crate) fn end_step(&mut self, name: &'static str) {
        let now = Instant::now();
        self.times.add(name, now - std::mem::replace(&mut self.step_start, now));
    }
}
