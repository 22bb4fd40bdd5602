//! The weight of a weighted animator, and its fades.
//!
//! Each node has a clock of its own, since nodes pause separately. So a [`Weight`] only records which fade was asked
//! for, and a [`FadeStart`] for each node records when that fade began there.

use super::StoredBlend;

#[derive(Clone, Copy)]
pub(super) struct Weight {
    from: f32,
    to: f32,
    duration_ms: u64,
    /// Counts the fades, so that each node can tell when there is a new one.
    version: u64,
    /// The weight in the latest frame, on any node.
    latest: f32,
}

/// Where one node's fade began.
#[derive(Clone, Copy)]
pub(super) struct FadeStart {
    version: u64,
    time_ms: u64,
    /// How long the fade had run at `time_ms`. This is 0 except on a duplicate.
    head_start_ms: u64,
    weight: f32,
}

impl FadeStart {
    /// This start on another clock, which shows `new_ms` when the present one shows `old_ms`.
    pub(super) fn on_other_clock(self, old_ms: u64, new_ms: u64) -> Self {
        Self { time_ms: new_ms, head_start_ms: self.elapsed_ms(old_ms), ..self }
    }

    fn elapsed_ms(self, time_ms: u64) -> u64 {
        time_ms.saturating_add(self.head_start_ms).saturating_sub(self.time_ms)
    }
}

impl Weight {
    pub(super) fn new(weight: f32) -> Self {
        let weight = weight.clamp(0.0, 1.0);
        Self { from: weight, to: weight, duration_ms: 0, version: 0, latest: weight }
    }

    pub(super) fn latest(&self) -> f32 {
        self.latest
    }

    /// The weight in the latest frame, and what is left of the fade from there.
    pub(super) fn stored(&self) -> StoredBlend {
        let span = f64::from(self.to - self.from);
        let fraction_left = if span == 0.0 { 0.0 } else { f64::from(self.to - self.latest) / span };
        let fade_left_ms = (fraction_left * self.duration_ms as f64).round() as u64;
        StoredBlend::Weighted { weight: self.latest, fade_target: self.to, fade_left_ms }
    }

    pub(super) fn fade_to(&mut self, weight: f32, duration_ms: u64) {
        let to = weight.clamp(0.0, 1.0);
        let from = if duration_ms == 0 { to } else { self.latest };
        *self = Self { from, to, duration_ms, version: self.version + 1, latest: from };
    }

    /// The start of the fade on a node to which the animator is attached at `time_ms`.
    pub(super) fn start_at(&self, time_ms: u64) -> FadeStart {
        FadeStart { version: self.version, time_ms, head_start_ms: 0, weight: self.latest }
    }

    /// `start`, unless a new fade has been asked for since. That one begins at `last_frame_ms`.
    pub(super) fn current_start(&self, start: FadeStart, last_frame_ms: u64) -> FadeStart {
        if start.version == self.version {
            return start;
        }
        FadeStart { version: self.version, time_ms: last_frame_ms, head_start_ms: 0, weight: self.from }
    }

    /// The weight at `time_ms` on the node that `start` belongs to.
    pub(super) fn advance(&mut self, start: FadeStart, time_ms: u64) -> f32 {
        let elapsed_ms = start.elapsed_ms(time_ms);
        self.latest = if elapsed_ms >= self.duration_ms {
            self.to
        } else {
            start.weight + (self.to - start.weight) * (elapsed_ms as f64 / self.duration_ms as f64) as f32
        };
        self.latest
    }
}
