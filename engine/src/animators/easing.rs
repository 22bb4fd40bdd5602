//! cocos2d-x's easing curves.

use std::f32::consts::{FRAC_PI_2, TAU};

/// A way of speeding up from rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum Curve {
    /// t to this power. As in cocos2d-x, its `Out` is t to the inverse power.
    Rate(f32),
    Quadratic,
    Cubic,
    Quartic,
    Quintic,
    Sine,
    Circle,
    Exponential,
    /// Draws back first.
    Back,
    /// Swings ever wider, with this period; 0.3 is usual.
    Elastic(f32),
    Bounce,
}

/// Turns an even progress from 0 to 1 into an uneven one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ease {
    /// Starts slowly.
    In(Curve),
    /// Ends slowly.
    Out(Curve),
    /// Does both.
    InOut(Curve),
    /// The cubic Bézier polynomial of four numbers, as in cocos2d-x; this is not CSS's curve.
    Bezier([f32; 4]),
}

impl Ease {
    /// The eased progress. `Back` and `Elastic` leave the range from 0 to 1.
    pub fn apply(self, progress: f32) -> f32 {
        let (t, u) = (progress.clamp(0.0, 1.0), 1.0 - progress.clamp(0.0, 1.0));
        match self {
            Self::Bezier([a, b, c, d]) => u * u * u * a + 3.0 * t * u * (u * b + t * c) + t * t * t * d,
            _ if t == 0.0 || t == 1.0 => t,
            Self::In(curve) => curve.rise(t, 1.0),
            Self::Out(Curve::Rate(rate)) => t.powf(rate.recip()),
            Self::Out(curve) => 1.0 - curve.rise(u, 1.0),
            Self::InOut(curve) if t < 0.5 => curve.rise(2.0 * t, 1.525) / 2.0,
            Self::InOut(curve) => 1.0 - curve.rise(2.0 * u, 1.525) / 2.0,
        }
    }

    /// The ease with which a reversed action retraces this one's way. A `Rate` only nearly does.
    pub(super) fn reversed(self) -> Self {
        match self {
            Self::In(curve) => Self::Out(curve),
            Self::Out(curve) => Self::In(curve),
            Self::InOut(_) => self,
            Self::Bezier([a, b, c, d]) => Self::Bezier([d, c, b, a].map(|number| 1.0 - number)),
        }
    }
}

impl Curve {
    fn rise(self, t: f32, overshoot: f32) -> f32 {
        match self {
            Self::Rate(rate) => t.powf(rate),
            Self::Quadratic => t.powi(2),
            Self::Cubic => t.powi(3),
            Self::Quartic => t.powi(4),
            Self::Quintic => t.powi(5),
            Self::Sine => 1.0 - (t * FRAC_PI_2).cos(),
            Self::Circle => 1.0 - (1.0 - t * t).sqrt(),
            Self::Exponential => (10.0 * (t - 1.0)).exp2(),
            Self::Back => t * t * (t + 1.70158 * overshoot * (t - 1.0)),
            Self::Elastic(period) => -(10.0 * (t - 1.0)).exp2() * (TAU * ((t - 1.0) / period - 0.25)).sin(),
            Self::Bounce => {
                let arcs = [(1.0, 0.0, 0.0), (2.0, 1.5, 0.75), (2.5, 2.25, 0.9375), (f32::MAX, 2.625, 0.984_375)];
                let fall = (1.0 - t) * 2.75;
                arcs.iter()
                    .find(|arc| fall < arc.0)
                    .map_or(0.0, |(_, middle, height)| 1.0 - (fall - middle).powi(2) - height)
            }
        }
    }
}
