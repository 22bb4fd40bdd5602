//! Which frame of a mesh's animation shows at a given time.

/// A stretch of frames, played from some moment on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Playhead {
    /// `None` for the rest pose.
    pub(crate) animation: Option<usize>,
    pub(crate) first_frame: f32,
    pub(crate) last_frame: f32,
    pub(crate) is_looping: bool,
    /// A time, and how far past the first frame it was then.
    pub(super) mark: (u64, f64),
    /// When it began to take over from the one before, and how long that takes.
    pub(super) fade: (u64, u64),
}

impl Playhead {
    pub(super) const AT_REST: Self =
        Self { animation: None, first_frame: 0.0, last_frame: 0.0, is_looping: true, mark: (0, 0.0), fade: (0, 0) };

    pub(super) fn length(&self) -> f64 {
        f64::from(self.last_frame - self.first_frame).max(0.0)
    }

    pub(super) fn frame(&self, now_ms: u64, frames_per_second: f64) -> f32 {
        (f64::from(self.first_frame) + self.progress(now_ms, frames_per_second)) as f32
    }

    /// Past the first frame.
    pub(super) fn progress(&self, now_ms: u64, frames_per_second: f64) -> f64 {
        let frames = self.mark.1 + now_ms.saturating_sub(self.mark.0) as f64 * frames_per_second / 1000.0;
        if self.is_looping && self.length() > 0.0 {
            frames.rem_euclid(self.length())
        } else {
            frames.clamp(0.0, self.length())
        }
    }

    /// One that is held has no direction, and so no end.
    pub(super) fn has_ended(&self, now_ms: u64, frames_per_second: f64) -> bool {
        let end = if frames_per_second < 0.0 { 0.0 } else { self.length() };
        !self.is_looping && frames_per_second != 0.0 && self.progress(now_ms, frames_per_second) == end
    }

    /// From 0 to 1.
    pub(super) fn strength(&self, now_ms: u64) -> f32 {
        if self.fade.1 == 0 { 1.0 } else { (now_ms.saturating_sub(self.fade.0) as f32 / self.fade.1 as f32).min(1.0) }
    }
}
