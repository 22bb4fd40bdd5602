//! Reading a track at a frame.

use std::ops::{Add, Mul};

use cgmath::{InnerSpace, One};

use super::pose::Pose;
use super::{Interpolation, Keys, Track};
use crate::base::Quat;

/// Between which two keys a frame lies.
#[derive(Clone, Copy)]
struct Span {
    from: usize,
    to: usize,
    amount: f32,
    frames: f32,
    interpolation: Interpolation,
}

impl Track {
    pub(super) fn apply(&self, frame: f32, pose: &mut Pose) {
        let Some(span) = self.span_at(frame) else { return };
        match &self.keys {
            Keys::Position(joint, keys) => pose.local(*joint).position = span.read(keys, lerp),
            Keys::Scale(joint, keys) => pose.local(*joint).scale = span.read(keys, lerp),
            Keys::Rotation(joint, keys) => pose.local(*joint).rotation = normalized(span.read(keys, slerp)),
            Keys::Weight(index, keys) => pose.weights[*index] = span.read(keys, lerp),
            Keys::Shapes(first) => {
                let weights = &mut pose.weights[*first..][..self.frames.len()];
                weights.fill(0.0);
                weights[span.to] = span.amount;
                weights[span.from] += 1.0 - span.amount;
            }
        }
    }

    fn span_at(&self, frame: f32) -> Option<Span> {
        let next = self.frames.partition_point(|&key| key <= frame);
        let (from, to) = (next.saturating_sub(1), next.min(self.frames.len().checked_sub(1)?));
        let frames = self.frames[to] - self.frames[from];
        let moves = frames > 0.0 && self.interpolation != Interpolation::Step;
        let amount = if moves { (frame - self.frames[from]) / frames } else { 0.0 };
        Some(Span { from, to, amount, frames, interpolation: self.interpolation })
    }
}

impl Span {
    fn read<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(self, keys: &[T], blend: impl Fn(T, T, f32) -> T) -> T {
        let (t, u) = (self.amount, 1.0 - self.amount);
        if self.interpolation != Interpolation::CubicSpline {
            return blend(keys[self.from], keys[self.to], t);
        }
        let ([start, leaving], [arriving, end]) =
            ([1, 2].map(|at| keys[3 * self.from + at]), [0, 1].map(|at| keys[3 * self.to + at]));
        let slopes = leaving * (t * u * u * self.frames) + arriving * (-t * t * u * self.frames);
        start * (u * u * (1.0 + 2.0 * t)) + end * (t * t * (1.0 + 2.0 * u)) + slopes
    }
}

pub(super) fn lerp<T: Add<Output = T> + Mul<f32, Output = T>>(from: T, to: T, amount: f32) -> T {
    from * (1.0 - amount) + to * amount
}

/// Along the shorter arc.
pub(super) fn slerp(from: Quat, to: Quat, amount: f32) -> Quat {
    normalized(from).slerp(normalized(to), amount)
}

pub(super) fn normalized(rotation: Quat) -> Quat {
    if rotation.magnitude2().is_normal() { rotation.normalize() } else { Quat::one() }
}
