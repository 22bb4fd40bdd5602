//! Finding the two keyframes around a time, and interpolating between them.

use super::Tweenable;

/// The two keyframes on either side of a time. Before the first key and from the last on, both are the same key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Segment {
    /// The index of the key at or before the time.
    pub from: usize,
    /// The index of the key after the time.
    pub to: usize,
    /// How far the time is from key `from` to key `to`, from 0 to 1.
    pub amount: f64,
    /// The time between the two keys.
    pub duration: f64,
}

impl Segment {
    /// The segment at `time`, in any unit, among `keys` that are sorted by `time_of`. `None` if there are no keys.
    #[inline]
    pub fn find<K>(keys: &[K], time_of: impl Fn(&K) -> f64, time: f64) -> Option<Self> {
        Self::find_with_tolerance(keys, time_of, time, 0.0)
    }

    /// As [`find`](Self::find), but a key counts as reached `tolerance` early.
    #[inline]
    pub(super) fn find_with_tolerance<K>(
        keys: &[K],
        time_of: impl Fn(&K) -> f64,
        time: f64,
        tolerance: f64,
    ) -> Option<Self> {
        let next = keys.partition_point(|key| time_of(key) <= time + tolerance);
        let from = next.saturating_sub(1);
        let to = next.min(keys.len().checked_sub(1)?);
        let start = time_of(&keys[from]);
        let duration = time_of(&keys[to]) - start;
        let amount = if duration > 0.0 { ((time - start) / duration).max(0.0) } else { 0.0 };
        Some(Self { from, to, amount, duration })
    }

    /// A cubic Hermite spline, with tangents in change for each unit of `duration`. No `in_tangent` is a flat one.
    pub(super) fn hermite<T: Tweenable>(self, start: &T, out_tangent: &T, in_tangent: Option<&T>, end: &T) -> T {
        let weights = HermiteWeights::new(self.amount as f32, self.duration as f32);
        let in_weight = if in_tangent.is_some() { weights.in_tangent } else { 0.0 };
        let values = [start, end, out_tangent, in_tangent.unwrap_or(end)];
        T::weighted_sum(values, [weights.start, weights.end, weights.out_tangent, in_weight])
            .unwrap_or_else(|| start.tween(end, weights.end))
    }
}

/// The cubic Hermite basis: how much of two keys' values, and of the tangents between them, a sample holds.
pub(super) struct HermiteWeights {
    pub(super) start: f32,
    pub(super) out_tangent: f32,
    pub(super) in_tangent: f32,
    pub(super) end: f32,
}

impl HermiteWeights {
    /// The weights at `t`, from 0 to 1, between two keys that are `duration` apart.
    #[inline]
    pub(super) fn new(t: f32, duration: f32) -> Self {
        let u = 1.0 - t;
        Self {
            start: u * u * (1.0 + 2.0 * t),
            out_tangent: t * u * u * duration,
            in_tangent: -t * t * u * duration,
            end: t * t * (1.0 + 2.0 * u),
        }
    }
}
