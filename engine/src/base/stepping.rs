//! What makes particles, in 2D and in 3D, the same at any frame rate.

/// After a longer hitch the rest of the time is dropped.
const MOST_CATCH_UP_MS: u64 = 250;

/// Cuts time into steps of `STEP_MS`. It holds the time at which the last of them ended.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepClock<const STEP_MS: u64>(u64);

impl<const STEP_MS: u64> StepClock<STEP_MS> {
    pub(crate) fn starting_at(time_ms: u64) -> Self {
        Self(time_ms)
    }

    /// Moves on to `now_ms`, and gives the time at which each step on the way ends. Going back takes no step.
    pub(crate) fn steps_to(&mut self, now_ms: u64) -> impl Iterator<Item = u64> + use<STEP_MS> {
        let start_ms = self.0.clamp(now_ms.saturating_sub(MOST_CATCH_UP_MS), now_ms);
        let count = (now_ms - start_ms) / STEP_MS;
        self.0 = start_ms + count * STEP_MS;
        (1..=count).map(move |step| start_ms + step * STEP_MS)
    }

    /// The part of a step that is left over at `now_ms`.
    pub(crate) fn share_left(self, now_ms: u64) -> f32 {
        now_ms.saturating_sub(self.0) as f32 / STEP_MS as f32
    }
}

/// The most particles that are born in one frame. Short lives make that many times as many as there is room for.
pub(crate) fn births_in_a_frame(rate: f32, mean_life_ms: f64, room: usize, step_ms: u64) -> usize {
    let lives = MOST_CATCH_UP_MS as f64 / mean_life_ms.max(step_ms as f64);
    (f64::from(rate) * MOST_CATCH_UP_MS as f64 / 1000.0).min(room as f64 * lives) as usize
}

/// Turns a rate into whole particles. It holds the part of one that is due.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct EmissionBudget(f32);

impl EmissionBudget {
    /// How many are born when `due` more are owed. Nothing is saved up while there is no room.
    pub(crate) fn spend(&mut self, due: f32, alive: usize, most: usize) -> usize {
        if alive >= most {
            return 0;
        }
        let owed = (self.0 + due).min(most as f32);
        self.0 = owed.fract();
        (owed as usize).min(most - alive)
    }
}
