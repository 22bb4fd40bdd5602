//! The keyframe type: a value of any [`Tweenable`] type as a function of time.

use super::{Ease, Segment, Tweenable};

pub(super) const MS_PER_SECOND: f64 = 1000.0;

/// How a value gets from one [`Keyframe`] to the next.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum KeyInterpolation<T> {
    /// The value holds until the next key.
    Step,
    /// The value changes at a constant rate.
    Linear,
    /// The value takes the linear path, at the pace of this ease.
    Eased(Ease),
    /// A cubic spline with automatic (Catmull-Rom) tangents. The first and the last key have flat tangents.
    #[doc(alias = "CatmullRom")]
    Smooth,
    /// A cubic Hermite spline, as in glTF. If the next key is not cubic too, the value arrives there with a flat tangent.
    #[non_exhaustive]
    Cubic {
        /// The change per second with which the value arrives from a cubic key before this one.
        in_tangent: T,
        /// The change per second with which the value leaves this key.
        out_tangent: T,
    },
}

/// A value at a time, and how the value goes on from there to the next key.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Keyframe<T> {
    /// The time from the start of the animation.
    pub time_ms: f64,
    /// The value at that time.
    pub value: T,
    /// How the value gets from this key to the next.
    pub interpolation: KeyInterpolation<T>,
}

impl<T> Keyframe<T> {
    /// A key at a time that need not be a whole number of milliseconds.
    pub fn new(time_ms: f64, value: T, interpolation: KeyInterpolation<T>) -> Self {
        Self { time_ms, value, interpolation }
    }

    /// A key whose value holds until the next key.
    pub fn step(time_ms: u64, value: T) -> Self {
        Self::new(time_ms as f64, value, KeyInterpolation::Step)
    }

    /// A key from which the value goes to the next key's at a constant rate.
    pub fn linear(time_ms: u64, value: T) -> Self {
        Self::new(time_ms as f64, value, KeyInterpolation::Linear)
    }

    /// A key from which the value goes to the next key's at the pace of `ease`.
    pub fn eased(time_ms: u64, value: T, ease: Ease) -> Self {
        Self::new(time_ms as f64, value, KeyInterpolation::Eased(ease))
    }

    /// A key from which the value follows a spline with [automatic tangents](KeyInterpolation::Smooth).
    pub fn smooth(time_ms: u64, value: T) -> Self {
        Self::new(time_ms as f64, value, KeyInterpolation::Smooth)
    }

    /// A key of a [Hermite spline](KeyInterpolation::Cubic). The tangents are in change per second.
    pub fn cubic(time_ms: u64, in_tangent: T, value: T, out_tangent: T) -> Self {
        Self::new(time_ms as f64, value, KeyInterpolation::Cubic { in_tangent, out_tangent })
    }
}

/// A value as a function of time, given by keys. Before the first key and after the last, that key's value holds.
///
/// `Keyframes` is plain data, and is `Send` and `Sync` if its values are.
/// [`KeyframeAnimation`](crate::animators::KeyframeAnimation) plays keyframes on the properties of nodes.
///
/// ```
/// # use marshlight::prelude::*;
/// let height = Keyframes::new([
///     Keyframe::eased(0, 0.0, Ease::Out(Curve::Quadratic)),
///     Keyframe::linear(400, 8.0),
///     Keyframe::step(600, 4.0),
/// ]);
/// assert_eq!(height.sample(200.0), Some(6.0));
/// assert_eq!(height.sample(9000.0), Some(4.0));
/// ```
#[doc(alias = "AnimationCurve", alias = "KeyframeTrack")]
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes<T> {
    /// Sorted by time, and every time is finite.
    keys: Vec<Keyframe<T>>,
}

impl<T> Keyframes<T> {
    /// Sorts `keys` by time. Two keys at one time keep their order, and make the value jump there. A key whose time is
    /// not finite is left out, with a warning.
    pub fn new(keys: impl IntoIterator<Item = Keyframe<T>>) -> Self {
        let mut keys: Vec<_> = keys.into_iter().collect();
        let given_count = keys.len();
        keys.retain(|key| key.time_ms.is_finite());
        if keys.len() < given_count {
            log::warn!("Keyframes::new left out {} keys whose time is not finite", given_count - keys.len());
        }
        keys.sort_by(|a, b| a.time_ms.total_cmp(&b.time_ms));
        Self { keys }
    }

    /// [Step](Keyframe::step) keys, from pairs of a time in milliseconds and a value.
    pub fn step(keys: impl IntoIterator<Item = (u64, T)>) -> Self {
        Self::new(keys.into_iter().map(|(time_ms, value)| Keyframe::step(time_ms, value)))
    }

    /// [Linear](Keyframe::linear) keys, from pairs of a time in milliseconds and a value.
    pub fn linear(keys: impl IntoIterator<Item = (u64, T)>) -> Self {
        Self::new(keys.into_iter().map(|(time_ms, value)| Keyframe::linear(time_ms, value)))
    }

    /// [Eased](Keyframe::eased) keys, from pairs of a time in milliseconds and a value. Each segment is eased by itself.
    pub fn eased(ease: Ease, keys: impl IntoIterator<Item = (u64, T)>) -> Self {
        Self::new(keys.into_iter().map(|(time_ms, value)| Keyframe::eased(time_ms, value, ease)))
    }

    /// [Smooth](Keyframe::smooth) keys, from pairs of a time in milliseconds and a value.
    pub fn smooth(keys: impl IntoIterator<Item = (u64, T)>) -> Self {
        Self::new(keys.into_iter().map(|(time_ms, value)| Keyframe::smooth(time_ms, value)))
    }

    /// The keys, sorted by time.
    pub fn keys(&self) -> &[Keyframe<T>] {
        &self.keys
    }

    /// The time of the last key, or 0 if no key comes after that.
    pub fn duration_ms(&self) -> f64 {
        self.keys.last().map_or(0.0, |key| key.time_ms.max(0.0))
    }

    /// The segment at `time_ms`, with a step or an ease applied to its amount. A key counts as reached `tolerance_ms`
    /// early.
    pub(crate) fn eased_segment_at(&self, time_ms: f64, tolerance_ms: f64) -> Option<Segment> {
        let mut segment = Segment::find_with_tolerance(&self.keys, |key| key.time_ms, time_ms, tolerance_ms)?;
        match self.keys[segment.from].interpolation {
            KeyInterpolation::Step => segment.amount = 0.0,
            KeyInterpolation::Eased(ease) => segment.amount = ease.apply_f64(segment.amount),
            KeyInterpolation::Linear | KeyInterpolation::Smooth | KeyInterpolation::Cubic { .. } => {}
        }
        Some(segment)
    }
}

impl<T: Tweenable> Keyframes<T> {
    /// The value at `time_ms`. `None` only if there are no keys.
    #[doc(alias = "evaluate")]
    pub fn sample(&self, time_ms: f64) -> Option<T> {
        Some(self.value_in(self.eased_segment_at(time_ms, 0.0)?))
    }

    /// The value in an [eased segment](Self::eased_segment_at) of these keys, or of keys with the same times and eases.
    pub(crate) fn value_in(&self, segment: Segment) -> T {
        let from = &self.keys[segment.from];
        let to = &self.keys[segment.to];
        if segment.from == segment.to || segment.amount == 0.0 {
            return from.value.clone();
        }
        match &from.interpolation {
            KeyInterpolation::Step | KeyInterpolation::Linear | KeyInterpolation::Eased(_) => {
                from.value.tween(&to.value, segment.amount as f32)
            }
            KeyInterpolation::Smooth => self.catmull_rom(segment),
            KeyInterpolation::Cubic { out_tangent, .. } => {
                let in_tangent = match &to.interpolation {
                    KeyInterpolation::Cubic { in_tangent, .. } => Some(in_tangent),
                    _ => None,
                };
                let in_seconds = Segment { duration: segment.duration / MS_PER_SECOND, ..segment };
                in_seconds.hermite(&from.value, out_tangent, in_tangent, &to.value)
            }
        }
    }

    /// Evaluates the segment as a Bezier curve by De Casteljau's algorithm. That needs only `tween`, so rotations stay
    /// on their sphere, and a custom type needs no arithmetic.
    fn catmull_rom(&self, segment: Segment) -> T {
        let from = &self.keys[segment.from];
        let to = &self.keys[segment.to];
        let previous = segment.from.checked_sub(1).map(|index| &self.keys[index]);
        let out_handle = bezier_handle(from, to, previous);
        let in_handle = bezier_handle(to, from, self.keys.get(segment.to + 1));

        let amount = segment.amount as f32;
        let middle = out_handle.tween(&in_handle, amount);
        let first_half = from.value.tween(&out_handle, amount).tween(&middle, amount);
        let second_half = middle.tween(&in_handle.tween(&to.value, amount), amount);
        first_half.tween(&second_half, amount)
    }
}

/// The Bezier control point beside `key`, on the side of its neighbour `ahead`. The tangent is the slope from the other
/// neighbour, `behind`, to `ahead`. The tangent is flat at an end of the track and at a jump.
fn bezier_handle<T: Tweenable>(key: &Keyframe<T>, ahead: &Keyframe<T>, behind: Option<&Keyframe<T>>) -> T {
    let Some(behind) = behind.filter(|behind| behind.time_ms != key.time_ms) else { return key.value.clone() };
    // The handle is key + reach * (ahead - behind), written as the mean of two tweens.
    let reach = ((ahead.time_ms - key.time_ms) / (ahead.time_ms - behind.time_ms) / 3.0) as f32;
    let towards_ahead = key.value.tween(&ahead.value, 2.0 * reach);
    let away_from_behind = key.value.tween(&behind.value, -2.0 * reach);
    towards_ahead.tween(&away_from_behind, 0.5)
}
