//! Fixed-timestep simulation, which makes particles and simulating animators behave the same at any frame rate.

/// The most time that one frame simulates. After a longer stall the excess is skipped.
const MAX_CATCH_UP_MS: u64 = 250;

/// The cap on live particles in one system, whatever its settings ask for. That many quads take about a gigabyte.
pub(crate) const MAX_PARTICLES: usize = 1 << 21;

/// Divides time into simulation steps of `STEP_MS`, which must be from 1 to 250.
///
/// [`Simulation`](super::Simulation) adds the simulated state, and interpolates it.
#[derive(Clone, Copy, Debug)]
pub struct FixedTimestep<const STEP_MS: u64> {
    /// The time at which the last simulated step ended.
    simulated_until_ms: u64,
}

impl<const STEP_MS: u64> FixedTimestep<STEP_MS> {
    /// The length of one step, in seconds.
    pub const STEP_SECONDS: f32 = STEP_MS as f32 / 1000.0;

    /// A timestep whose first step begins at `time_ms`.
    pub fn starting_at(time_ms: u64) -> Self {
        const { assert!(STEP_MS >= 1 && STEP_MS <= MAX_CATCH_UP_MS, "a step must take from 1 to 250 ms") };
        Self { simulated_until_ms: time_ms }
    }

    /// Advances to `now_ms`, and yields the end time of each step to simulate. Yields none if time went backwards.
    ///
    /// One call covers at most 250 ms. After a longer stall the excess is skipped.
    pub fn steps_to(&mut self, now_ms: u64) -> impl Iterator<Item = u64> + use<STEP_MS> {
        let start_ms = self.simulated_until_ms.clamp(now_ms.saturating_sub(MAX_CATCH_UP_MS), now_ms);
        let count = (now_ms - start_ms) / STEP_MS;
        self.simulated_until_ms = start_ms + count * STEP_MS;
        (1..=count).map(move |step| start_ms + step * STEP_MS)
    }

    /// The time from the last step to `now_ms`, as a fraction of a step. Drawing uses it to move smoothly between
    /// steps.
    pub fn step_fraction(self, now_ms: u64) -> f32 {
        now_ms.saturating_sub(self.simulated_until_ms) as f32 / STEP_MS as f32
    }
}

/// An upper estimate of the particles that a system spawns in one frame, at `rate` particles a second.
///
/// The result can exceed `capacity`, because short-lived particles reuse their slots several times in a long frame.
pub(crate) fn max_spawns_per_frame(rate: f32, mean_life_ms: f64, capacity: usize, step_ms: u64) -> usize {
    let generations = MAX_CATCH_UP_MS as f64 / mean_life_ms.max(step_ms as f64);
    let requested = f64::from(rate) * MAX_CATCH_UP_MS as f64 / 1000.0;
    requested.min(capacity as f64 * generations) as usize
}

/// Turns an emission rate into whole particles, by carrying the fraction over to the next step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EmissionAccumulator {
    remainder: f32,
}

impl EmissionAccumulator {
    /// Adds `due` particles and returns how many to spawn in this step. Nothing accumulates while the system is full.
    pub(crate) fn take_spawns(&mut self, due: f32, alive: usize, capacity: usize) -> usize {
        if alive >= capacity {
            return 0;
        }
        let pending = (self.remainder + due).min(capacity as f32);
        self.remainder = pending.fract();
        (pending as usize).min(capacity - alive)
    }
}
