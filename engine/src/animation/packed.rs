//! Converts between [`Keyframes`] and the packed arrays in which files store keys. Packed keys are never sampled.

use std::ops::Mul;

use super::keyframes::MS_PER_SECOND;
use super::{KeyInterpolation, Keyframe, Keyframes};
use crate::base::{Error, ErrorKind, Result};

/// The interpolation of all the keys of a packed track, such as a [mesh's](crate::mesh::Track).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interpolation {
    /// Linear interpolation. Rotations use spherical linear interpolation along the shorter arc.
    #[default]
    Linear,
    /// No interpolation: a key's value holds until the next key.
    Step,
    /// A cubic Hermite spline, as in glTF. Each key has three values: in-tangent, value and out-tangent.
    CubicSpline,
}

impl Interpolation {
    pub(crate) const fn values_per_key(self) -> usize {
        if matches!(self, Self::CubicSpline) { 3 } else { 1 }
    }
}

/// The unit of time of a packed track. The rate is finite and above 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameRate {
    frames_per_second: f32,
    ms_per_frame: f64,
}

impl FrameRate {
    pub(crate) fn new(frames_per_second: f32) -> Self {
        Self { frames_per_second, ms_per_frame: MS_PER_SECOND / f64::from(frames_per_second) }
    }

    /// Keys and samples both get their times from here, so a sample at a key's frame hits that key exactly.
    #[inline]
    pub(crate) fn time_ms(self, frame: f32) -> f64 {
        f64::from(frame) * self.ms_per_frame
    }

    /// The exact inverse of [`time_ms`](Self::time_ms), because an `f64`'s rounding is far below an `f32`'s.
    pub(crate) fn frame(self, time_ms: f64) -> f32 {
        (time_ms / self.ms_per_frame) as f32
    }
}

/// Keys as arrays. Times are in frames, and tangents in change per frame.
pub(crate) struct PackedKeys<T> {
    pub(crate) frames: Vec<f32>,
    /// [`Interpolation::values_per_key`] for each frame.
    pub(crate) values: Vec<T>,
    pub(crate) interpolation: Interpolation,
}

impl<T: Copy + Mul<f32, Output = T>> PackedKeys<T> {
    /// # Errors
    /// The number of values does not match the number of frames.
    pub(crate) fn unpack(&self, rate: FrameRate) -> Result<Keyframes<T>> {
        unpack(&self.frames, &self.values, self.interpolation, rate, |&tangent| tangent * rate.frames_per_second)
    }

    /// The inverse of [`unpack`](Self::unpack), for keyframes that it has made.
    pub(crate) fn pack(keyframes: &Keyframes<T>, rate: FrameRate) -> Self {
        let per_frame = |tangent: T| tangent * rate.frames_per_second.recip();
        let values = keyframes.packed_values(per_frame).collect();
        Self { frames: keyframes.frames(rate), values, interpolation: keyframes.packed_interpolation() }
    }
}

impl<T: Clone> Keyframes<T> {
    /// Keys from a packed track, laid out as a glTF sampler is: a time in seconds for each key, and one value for each
    /// key, or three for a cubic spline.
    ///
    /// # Errors
    /// The number of values does not match the number of times.
    pub fn from_packed(seconds: &[f32], values: &[T], interpolation: Interpolation) -> Result<Self> {
        unpack(seconds, values, interpolation, FrameRate::new(1.0), T::clone)
    }
}

/// The parts of keyframes that were unpacked, and whose keys therefore all have one interpolation.
impl<T: Copy> Keyframes<T> {
    pub(crate) fn frames(&self, rate: FrameRate) -> Vec<f32> {
        self.keys().iter().map(|key| rate.frame(key.time_ms)).collect()
    }

    pub(crate) fn packed_interpolation(&self) -> Interpolation {
        match self.keys().first().map(|key| &key.interpolation) {
            Some(KeyInterpolation::Step) => Interpolation::Step,
            Some(KeyInterpolation::Cubic { .. }) => Interpolation::CubicSpline,
            _ => Interpolation::Linear,
        }
    }

    /// Each key's value, between its two tangents if it has them. `convert_tangent` gets those in change per second.
    pub(super) fn packed_values(&self, convert_tangent: impl Fn(T) -> T) -> impl Iterator<Item = T> {
        let values_of = move |key: &Keyframe<T>| match key.interpolation {
            KeyInterpolation::Cubic { in_tangent, out_tangent } => {
                [Some(convert_tangent(in_tangent)), Some(key.value), Some(convert_tangent(out_tangent))]
            }
            _ => [None, Some(key.value), None],
        };
        self.keys().iter().flat_map(values_of).flatten()
    }
}

fn unpack<T: Clone>(
    frames: &[f32],
    values: &[T],
    interpolation: Interpolation,
    rate: FrameRate,
    tangent_per_second: impl Fn(&T) -> T,
) -> Result<Keyframes<T>> {
    let expected_count = frames.len() * interpolation.values_per_key();
    if values.len() != expected_count {
        let cause = format!("{} keys need {expected_count} values, but there are {}", frames.len(), values.len());
        return Err(Error::new(ErrorKind::InvalidCall, cause));
    }
    let keys = frames.iter().zip(values.chunks_exact(interpolation.values_per_key())).map(|(&frame, values)| {
        let time_ms = rate.time_ms(frame);
        match interpolation {
            Interpolation::Step => Keyframe::new(time_ms, values[0].clone(), KeyInterpolation::Step),
            Interpolation::Linear => Keyframe::new(time_ms, values[0].clone(), KeyInterpolation::Linear),
            Interpolation::CubicSpline => {
                let in_tangent = tangent_per_second(&values[0]);
                let out_tangent = tangent_per_second(&values[2]);
                Keyframe::new(time_ms, values[1].clone(), KeyInterpolation::Cubic { in_tangent, out_tangent })
            }
        }
    });
    Ok(Keyframes::new(keys))
}
