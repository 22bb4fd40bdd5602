//! State that advances in fixed steps, and is shown between its last two steps.

use super::FixedTimestep;

/// A state `S` that is advanced in steps of `STEP_MS`, so that it takes the same course at any frame rate.
///
/// A frame seldom ends on a step. [`interpolate`](Self::interpolate) blends the last two steps, which keeps motion
/// smooth and shows it one step late.
///
/// ```
/// # use marshlight::prelude::*;
/// let mut height = Simulation::<f32>::new(0.0, 1000);
/// height.advance(1025, |height, seconds| *height += 100.0 * seconds);
/// assert_eq!(*height.state(), 2.0); // Two steps of 10 ms have ended.
/// assert_eq!(height.interpolate(|from, to, fraction| from + (to - from) * fraction), 1.5);
/// ```
#[doc(alias = "FixedUpdate")]
#[derive(Clone, Debug)]
pub struct Simulation<S, const STEP_MS: u64 = 10> {
    timestep: FixedTimestep<STEP_MS>,
    /// The state before the last step.
    previous: S,
    current: S,
    /// How far the time of the last `advance` was past the last step, in steps.
    step_fraction: f32,
}

impl<S: Clone, const STEP_MS: u64> Simulation<S, STEP_MS> {
    /// A simulation that is in `state` at `start_ms`. An animator makes one for each node in `on_attach`.
    pub fn new(state: S, start_ms: u64) -> Self {
        let timestep = FixedTimestep::starting_at(start_ms);
        Self { timestep, previous: state.clone(), current: state, step_fraction: 0.0 }
    }

    /// Calls `step` with the state and a step's length in seconds, once for each step that has ended by `time_ms`.
    ///
    /// One call simulates at most 250 ms, and skips the rest of a longer stall. If the time has gone back, the state
    /// stays as it is, and the steps continue from `time_ms`.
    pub fn advance(&mut self, time_ms: u64, mut step: impl FnMut(&mut S, f32)) {
        for _ in self.timestep.steps_to(time_ms) {
            self.previous.clone_from(&self.current);
            step(&mut self.current, FixedTimestep::<STEP_MS>::STEP_SECONDS);
        }
        self.step_fraction = self.timestep.step_fraction(time_ms);
    }

    /// The state after the last step.
    pub fn state(&self) -> &S {
        &self.current
    }

    /// The state after the last step, for a change between steps, such as an impulse.
    pub fn state_mut(&mut self) -> &mut S {
        &mut self.current
    }

    /// Jumps to `state` with no interpolation from the earlier state, as a teleport needs.
    pub fn reset(&mut self, state: S) {
        self.previous.clone_from(&state);
        self.current = state;
    }

    /// Calls `blend` with the states before and after the last step, and with how far to go from the first to the
    /// second, from 0 up to 1.
    pub fn interpolate<R>(&self, blend: impl FnOnce(&S, &S, f32) -> R) -> R {
        blend(&self.previous, &self.current, self.step_fraction)
    }
}
