//! The state of one layer: a stack of motions that fade in over each other, with a weight and a mask.
//!
//! A fade is never cut short. A new motion fades in over the whole stack, so interrupting a fade moves no joint at once.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::active_motion::ActiveMotion;
use super::fade::{Fade, FadedWeight};
use super::parameters::Parameters;
use super::state_machine::RunningStateMachine;
use crate::animation::JointMask;

/// Bounds the cost of a pose when cross-fades keep being interrupted. The motion that is dropped at this limit has at
/// most 1/32 of the layer's pose.
pub(super) const MAX_MOTIONS: usize = 32;

#[derive(Clone, Debug)]
pub(super) struct Layer {
    /// The number that users know the layer by. Higher layers are applied later.
    pub(super) index: usize,
    /// Oldest first; each fades in over the earlier ones. Never empty.
    pub(super) motions: SmallVec<[ActiveMotion; 1]>,
    pub(super) weight: FadedWeight,
    pub(super) mask: Option<Mask>,
    pub(super) is_additive: bool,
    pub(super) speed: f32,
    pub(super) state_machine: Option<RunningStateMachine>,
    /// Whether the current motion's end has been counted in `end_count`.
    pub(super) has_ended: bool,
    /// How many motions have reached their end. `on_end` callbacks watch this for changes.
    pub(super) end_count: u64,
}

/// How strongly a layer moves each joint.
#[derive(Clone, Debug)]
pub(super) struct Mask {
    /// A weight from 0 to 1 for each joint.
    pub(super) weights: Arc<[f32]>,
    /// The same weights, as the blending job takes them.
    pub(super) baked: Arc<JointMask>,
}

impl Layer {
    pub(super) fn new(index: usize) -> Self {
        Self {
            index,
            motions: smallvec![ActiveMotion::at_rest()],
            weight: FadedWeight::constant(1.0),
            mask: None,
            is_additive: false,
            speed: 1.0,
            state_machine: None,
            has_ended: false,
            end_count: 0,
        }
    }

    /// The motion that was started last.
    pub(super) fn current(&self) -> &ActiveMotion {
        &self.motions[self.motions.len() - 1]
    }

    pub(super) fn current_mut(&mut self) -> &mut ActiveMotion {
        let last = self.motions.len() - 1;
        &mut self.motions[last]
    }

    pub(super) fn speed_with(&self, mixer_speed: f32) -> f64 {
        f64::from(mixer_speed) * f64::from(self.speed)
    }

    /// The part of the layer's pose that the motion at `position` in the stack gives. The shares add up to 1.
    pub(super) fn share(&self, position: usize, now_ms: u64) -> f32 {
        let mut share = if position == 0 { 1.0 } else { self.motions[position].fade_in.progress(now_ms) };
        for later in &self.motions[position + 1..] {
            share *= 1.0 - later.fade_in.progress(now_ms);
        }
        share
    }

    /// Makes `motion` the current one.
    pub(super) fn start(&mut self, mut motion: ActiveMotion, fade_in: Fade, mixer_speed: f32, parameters: &Parameters) {
        if fade_in.duration_ms == 0 {
            self.motions.clear();
        } else if self.motions.len() >= MAX_MOTIONS {
            let share = |position: usize| self.share(position, fade_in.start_ms);
            if let Some(weakest) = (0..self.motions.len()).min_by(|&a, &b| share(a).total_cmp(&share(b))) {
                self.motions.remove(weakest);
            }
        }
        motion.start(fade_in, self.speed_with(mixer_speed), parameters);
        self.motions.push(motion);
        self.has_ended = false;
    }

    /// Applies a change of speed from `now_ms` on.
    pub(super) fn retime(&mut self, now_ms: u64, mixer_speed: f32, parameters: &Parameters) {
        let speed = self.speed_with(mixer_speed);
        for motion in &mut self.motions {
            motion.retime(now_ms, speed, parameters);
        }
        // A motion that is held at its end does not end again, but one that turns round may.
        let lead = self.current().lead();
        let stays_ended = lead.frames_per_second == 0.0 || lead.has_ended(now_ms);
        self.has_ended &= stays_ended;
    }

    /// Drops the motions that a completed fade hides, and counts the current motion's end.
    pub(super) fn settle_at(&mut self, now_ms: u64) {
        if self.motions.len() > 1
            && let Some(opaque) = self.motions.iter().rposition(|motion| motion.fade_in.progress(now_ms) >= 1.0)
        {
            self.motions.drain(..opaque);
        }
        if !self.has_ended && self.current().lead().has_ended(now_ms) {
            self.has_ended = true;
            self.end_count += 1;
        }
    }

    /// The first time after `now_ms` at which a cross-fade or the fade of the layer's weight ends.
    pub(super) fn next_fade_end_ms(&self, now_ms: u64) -> Option<u64> {
        let fades = self.motions.iter().map(|motion| motion.fade_in).chain([self.weight.fade]);
        fades.map(Fade::end_ms).filter(|&end_ms| end_ms > now_ms).min()
    }

    pub(super) fn shift(&mut self, offset_ms: u64) {
        for motion in &mut self.motions {
            motion.shift(offset_ms);
        }
        self.weight.fade.shift(offset_ms);
    }
}
