//! Linear fades, as functions of time.

/// A span of time over which something goes from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fade {
    pub(super) start_ms: u64,
    pub(super) duration_ms: u64,
    /// How much of the duration had already passed at `start_ms`. A fade from a scene file may be older than the clock.
    pub(super) head_start_ms: u64,
}

impl Fade {
    pub(super) fn new(start_ms: u64, duration_ms: u64) -> Self {
        Self { start_ms, duration_ms, head_start_ms: 0 }
    }

    pub(super) fn elapsed_ms(self, now_ms: u64) -> u64 {
        now_ms.saturating_sub(self.start_ms).saturating_add(self.head_start_ms)
    }

    /// How far the fade is, from 0 to 1. A fade that takes no time is always complete.
    pub(super) fn progress(self, now_ms: u64) -> f32 {
        if self.duration_ms == 0 {
            return 1.0;
        }
        (self.elapsed_ms(now_ms) as f32 / self.duration_ms as f32).min(1.0)
    }

    pub(super) fn end_ms(self) -> u64 {
        self.start_ms.saturating_add(self.duration_ms.saturating_sub(self.head_start_ms))
    }

    pub(super) fn shift(&mut self, offset_ms: u64) {
        self.start_ms = self.start_ms.wrapping_add(offset_ms);
    }
}

/// A layer's weight, which may be on its way from one value to another.
#[derive(Clone, Copy, Debug)]
pub(super) struct FadedWeight {
    pub(super) from: f32,
    pub(super) to: f32,
    pub(super) fade: Fade,
}

impl FadedWeight {
    pub(super) fn constant(weight: f32) -> Self {
        Self { from: weight, to: weight, fade: Fade::default() }
    }

    pub(super) fn at(self, now_ms: u64) -> f32 {
        let progress = self.fade.progress(now_ms);
        self.from * (1.0 - progress) + self.to * progress
    }
}
