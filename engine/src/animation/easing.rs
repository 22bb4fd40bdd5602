//! Easing curves: those of cocos2d-x, of Cocos Creator and of CSS.

use std::f32::consts::{FRAC_PI_2, TAU};

/// Penner's constant for `Back`, which overshoots by 10%.
const BACK_OVERSHOOT: f32 = 1.70158;
/// Scales `BACK_OVERSHOOT` so that each half of an in-out ease also overshoots by 10% of the whole.
const IN_OUT_OVERSHOOT: f32 = 1.525;
/// Finds a Bezier curve's parameter to about 1e-9.
const BISECTION_STEPS: usize = 30;

/// The shape of an easing curve, as it speeds up from rest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names are the usual ones")]
pub enum Curve {
    /// The progress to this power. As in cocos2d-x, `Out` raises the progress to the inverse power.
    Rate(f32),
    Quadratic,
    Cubic,
    Quartic,
    Quintic,
    Sine,
    Circle,
    Exponential,
    /// Pulls back before it starts.
    Back,
    /// Oscillates ever wider, with this period; 0.3 is usual.
    Elastic(f32),
    Bounce,
}

/// An easing function, which maps a linear progress from 0 to 1 onto a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Ease {
    /// Starts slowly.
    In(Curve),
    /// Ends slowly.
    Out(Curve),
    /// Starts and ends slowly.
    InOut(Curve),
    /// The cubic Bézier polynomial of four numbers, as in cocos2d-x; this is not CSS's curve.
    Bezier([f32; 4]),
    /// Starts and ends fast, and is slow in the middle.
    OutIn(Curve),
    /// CSS's `cubic-bezier(x1, y1, x2, y2)`: the curve from (0, 0) to (1, 1) that has these two control points.
    CubicBezier([f32; 4]),
    /// 3t² − 2t³, which starts and ends at rest.
    Smoothstep,
    /// 6t⁵ − 15t⁴ + 10t³, which also starts and ends with no acceleration.
    Smootherstep,
}

impl Ease {
    /// The eased progress. `Back` and `Elastic` leave the range from 0 to 1.
    pub fn apply(self, progress: f32) -> f32 {
        let t = progress.clamp(0.0, 1.0);
        let u = 1.0 - t;
        match self {
            Self::Bezier([a, b, c, d]) => u * u * u * a + 3.0 * t * u * (u * b + t * c) + t * t * t * d,
            _ if t == 0.0 || t == 1.0 => t,
            Self::In(curve) => curve.ease_in(t, 1.0),
            Self::Out(Curve::Rate(rate)) => t.powf(rate.recip()),
            Self::Out(curve) => 1.0 - curve.ease_in(u, 1.0),
            Self::InOut(curve) if t < 0.5 => curve.ease_in(2.0 * t, IN_OUT_OVERSHOOT) / 2.0,
            Self::InOut(curve) => 1.0 - curve.ease_in(2.0 * u, IN_OUT_OVERSHOOT) / 2.0,
            Self::OutIn(_) | Self::CubicBezier(_) | Self::Smoothstep | Self::Smootherstep => {
                self.apply_f64(t.into()) as f32
            }
        }
    }

    /// As [`apply`](Self::apply), for a progress from 0 to 1. The eases that need no [`Curve`] keep an `f64`'s precision.
    pub(super) fn apply_f64(self, t: f64) -> f64 {
        match self {
            Self::In(_) | Self::Out(_) | Self::InOut(_) | Self::Bezier(_) => self.apply(t as f32).into(),
            Self::OutIn(curve) if t < 0.5 => Self::Out(curve).apply_f64(2.0 * t) / 2.0,
            Self::OutIn(curve) => Self::In(curve).apply_f64(2.0 * t - 1.0) / 2.0 + 0.5,
            Self::CubicBezier(control_points) => cubic_bezier(control_points.map(f64::from), t),
            Self::Smoothstep => t * t * (3.0 - 2.0 * t),
            Self::Smootherstep => t * t * t * (t * (6.0 * t - 15.0) + 10.0),
        }
    }

    /// The ease with which a reversed action retraces this one's path. A `Rate` only nearly does.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::In(curve) => Self::Out(curve),
            Self::Out(curve) => Self::In(curve),
            Self::InOut(_) | Self::OutIn(_) | Self::Smoothstep | Self::Smootherstep => self,
            Self::CubicBezier([x1, y1, x2, y2]) => Self::CubicBezier([x2, y2, x1, y1].map(|number| 1.0 - number)),
            Self::Bezier([a, b, c, d]) => Self::Bezier([d, c, b, a].map(|number| 1.0 - number)),
        }
    }
}

impl Curve {
    fn ease_in(self, t: f32, overshoot_scale: f32) -> f32 {
        match self {
            Self::Rate(rate) => t.powf(rate),
            Self::Quadratic => t.powi(2),
            Self::Cubic => t.powi(3),
            Self::Quartic => t.powi(4),
            Self::Quintic => t.powi(5),
            Self::Sine => 1.0 - (t * FRAC_PI_2).cos(),
            Self::Circle => 1.0 - (1.0 - t * t).sqrt(),
            Self::Exponential => (10.0 * (t - 1.0)).exp2(),
            Self::Back => t * t * (t + BACK_OVERSHOOT * overshoot_scale * (t - 1.0)),
            Self::Elastic(period) => -(10.0 * (t - 1.0)).exp2() * (TAU * ((t - 1.0) / period - 0.25)).sin(),
            Self::Bounce => bounce_in(t),
        }
    }
}

/// Penner's bounce: four parabolic arcs, on a time axis that runs backwards from 0 to 2.75.
fn bounce_in(t: f32) -> f32 {
    struct Arc {
        end: f32,
        apex_time: f32,
        /// How far the apex stays below 1.
        apex_depth: f32,
    }
    const ARCS: [Arc; 4] = [
        Arc { end: 1.0, apex_time: 0.0, apex_depth: 0.0 },
        Arc { end: 2.0, apex_time: 1.5, apex_depth: 0.75 },
        Arc { end: 2.5, apex_time: 2.25, apex_depth: 0.9375 },
        Arc { end: f32::MAX, apex_time: 2.625, apex_depth: 0.984_375 },
    ];
    let time = (1.0 - t) * 2.75;
    ARCS.iter().find(|arc| time < arc.end).map_or(0.0, |arc| 1.0 - (time - arc.apex_time).powi(2) - arc.apex_depth)
}

/// The y at `x` of the curve from (0, 0) to (1, 1) that has these two control points.
fn cubic_bezier([x1, y1, x2, y2]: [f64; 4], x: f64) -> f64 {
    let coordinate_at =
        |t: f64, first: f64, second: f64| 3.0 * t * (1.0 - t) * ((1.0 - t) * first + t * second) + t * t * t;
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..BISECTION_STEPS {
        let middle = (low + high) / 2.0;
        if coordinate_at(middle, x1, x2) <= x {
            low = middle;
        } else {
            high = middle;
        }
    }
    coordinate_at(low, y1, y2)
}
