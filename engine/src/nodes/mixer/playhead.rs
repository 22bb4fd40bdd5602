//! Which frame of a clip shows at a given time. The frame is a function of time, never accumulated.

use super::Step;
use super::clips::Clip;

/// After a leap of the clock, a point of a looping clip counts as crossed at most this often.
const MAX_CROSSINGS: u32 = 16;

/// A clip that is being played.
#[derive(Clone, Debug)]
pub(super) struct Playhead {
    pub(super) clip: Clip,
    pub(super) is_looping: bool,
    /// The clip's weight in its blend space, or 1 if it plays alone.
    pub(super) weight: f32,
    /// The playback rate, with every speed applied. Call [`rebase`](Self::rebase) before changing it.
    pub(super) frames_per_second: f64,
    pub(super) sync: SyncPoint,
}

/// A known position of a playhead, from which later ones are computed. A seek or a change of speed sets a new one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SyncPoint {
    pub(super) time_ms: u64,
    /// Frames past the clip's first at that time.
    pub(super) progress: f64,
}

/// A playhead's position, split into whole loops and the rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct LoopPosition {
    /// Whole loops since the sync point; negative when playing backwards.
    pub(super) loops: f64,
    /// Frames past the clip's first.
    pub(super) progress: f64,
}

impl Playhead {
    pub(super) fn new(clip: Clip, is_looping: bool) -> Self {
        let frames_per_second = f64::from(clip.frames_per_second);
        Self { clip, is_looping, weight: 1.0, frames_per_second, sync: SyncPoint::default() }
    }

    pub(super) fn frame(&self, now_ms: u64) -> f32 {
        (f64::from(self.clip.first_frame) + self.progress(now_ms)) as f32
    }

    /// Frames past the clip's first, wrapped or clamped to the clip.
    pub(super) fn progress(&self, now_ms: u64) -> f64 {
        let frames = self.unwrapped_progress(now_ms);
        if self.wraps() { frames.rem_euclid(self.clip.length()) } else { frames.clamp(0.0, self.clip.length()) }
    }

    pub(super) fn position(&self, now_ms: u64) -> LoopPosition {
        let progress = self.progress(now_ms);
        let looped_frames = self.unwrapped_progress(now_ms) - progress;
        let loops = if self.wraps() { (looped_frames / self.clip.length()).round() } else { 0.0 };
        LoopPosition { loops, progress }
    }

    /// Moves the sync point to `now_ms`, so that the rate can change without a jump.
    pub(super) fn rebase(&mut self, now_ms: u64) {
        self.sync = SyncPoint { time_ms: now_ms, progress: self.progress(now_ms) };
    }

    /// Whether a clip that plays once has reached its end. At a speed of 0 there is no direction, and so no end.
    pub(super) fn has_ended(&self, now_ms: u64) -> bool {
        !self.is_looping && self.frames_per_second != 0.0 && self.progress(now_ms) == self.end_progress()
    }

    /// The first time from `now_ms` on at which the clip is at its end, or its loop wraps. `None` at a speed of 0.
    pub(super) fn next_end_ms(&self, now_ms: u64) -> Option<u64> {
        if self.frames_per_second == 0.0 {
            return None;
        }
        if self.clip.length() == 0.0 || self.has_ended(now_ms) {
            return Some(now_ms);
        }
        if !self.is_looping {
            return Some(self.arrival_ms(self.end_progress()).max(now_ms.saturating_add(1)));
        }
        // Looking from a millisecond earlier finds a wrap that falls on `now_ms` itself.
        let loops = self.unwrapped_progress(now_ms.saturating_sub(1)) / self.clip.length();
        let next_loop = if self.is_reversed() { loops.ceil() - 1.0 } else { loops.floor() + 1.0 };
        Some(self.arrival_ms(next_loop * self.clip.length()).max(now_ms))
    }

    /// The times in `step` at which the playhead reaches the point `offset` frames into its clip, latest first.
    ///
    /// A point at the very start of the step belongs to the step before, unless `includes_start` is set.
    pub(super) fn crossings(&self, offset: f64, step: Step, includes_start: bool) -> impl Iterator<Item = u64> {
        let is_reversed = self.is_reversed();
        // The number of times that the point lies below the playhead, over all loops.
        let count_below = |time_ms: u64, is_reached: bool| {
            let LoopPosition { loops, progress } = self.position(time_ms);
            let is_below = if progress == offset { is_reached != is_reversed } else { progress > offset };
            loops + f64::from(u8::from(is_below))
        };
        let before = count_below(step.from_ms, !includes_start);
        let after = count_below(step.to_ms, true);
        let count = if self.frames_per_second == 0.0 { 0 } else { (after - before).abs() as u32 };
        (0..count.min(MAX_CROSSINGS)).map(move |earlier| {
            let loops = if is_reversed { after + f64::from(earlier) } else { after - 1.0 - f64::from(earlier) };
            self.arrival_ms(loops * self.clip.length() + offset).clamp(step.from_ms, step.to_ms)
        })
    }

    fn wraps(&self) -> bool {
        self.is_looping && self.clip.length() > 0.0
    }

    fn is_reversed(&self) -> bool {
        self.frames_per_second < 0.0
    }

    fn end_progress(&self) -> f64 {
        if self.is_reversed() { 0.0 } else { self.clip.length() }
    }

    fn unwrapped_progress(&self, now_ms: u64) -> f64 {
        let elapsed_ms = now_ms.saturating_sub(self.sync.time_ms);
        self.sync.progress + elapsed_ms as f64 * self.frames_per_second / 1000.0
    }

    /// The first whole millisecond at which the unwrapped progress has reached `target`.
    fn arrival_ms(&self, target: f64) -> u64 {
        let elapsed_ms = ((target - self.sync.progress) * 1000.0 / self.frames_per_second).ceil() as u64;
        let arrival_ms = self.sync.time_ms.saturating_add(elapsed_ms);
        // The division may round up past a whole millisecond that `unwrapped_progress` already counts as there.
        let earlier_ms = arrival_ms.saturating_sub(1).max(self.sync.time_ms);
        let was_reached = (self.unwrapped_progress(earlier_ms) - target) * self.frames_per_second >= 0.0;
        if was_reached { earlier_ms } else { arrival_ms }
    }
}
