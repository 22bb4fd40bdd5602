//! How far one part of an action has got.

/// The local time of one part of an action.
#[derive(Clone, Copy, Debug)]
pub(super) struct ActionTime {
    pub(super) elapsed_ms: f64,
    /// `elapsed_ms` as a fraction of the part's duration, and 1 for a part that takes no time.
    pub(super) progress: f64,
    /// Whether this time has been played before, so that side effects must not happen again.
    pub(super) is_replay: bool,
    /// Whether the clock has gone back to before the part's start. For a part that takes no time, an `elapsed_ms` of 0
    /// cannot say that, because 0 is also its end.
    pub(super) is_before_start: bool,
}

impl ActionTime {
    pub(super) const BEFORE_START: Self =
        Self { elapsed_ms: 0.0, progress: 0.0, is_replay: true, is_before_start: true };

    /// The time of a part that lasts `duration_ms` and is `elapsed_ms` in.
    pub(super) fn new(elapsed_ms: f64, duration_ms: f64, is_replay: bool) -> Self {
        let progress = if duration_ms == 0.0 { 1.0 } else { elapsed_ms / duration_ms };
        Self { elapsed_ms, progress, is_replay, is_before_start: false }
    }

    /// The time of a child that lasts `duration_ms` and is `elapsed_ms` in, given that `self` is its parent's time.
    pub(super) fn at(self, elapsed_ms: f64, duration_ms: f64) -> Self {
        if self.is_before_start { self } else { Self::new(elapsed_ms, duration_ms, self.is_replay) }
    }

    /// The time of a child that lasts `duration_ms` and has reached its end.
    pub(super) fn at_end(self, duration_ms: f64) -> Self {
        Self { elapsed_ms: duration_ms, progress: 1.0, is_replay: self.is_replay, is_before_start: false }
    }
}
