//! A curve through points that is parameterised by arc length.

use cgmath::{InnerSpace, MetricSpace, Zero};

use crate::collision::DVec3;

/// The table of distances has this many entries for each segment. Newton's method does the rest.
const SPANS_PER_SEGMENT: usize = 16;
const NEWTON_ITERATIONS: usize = 3;

/// A chain of cubic segments. The smooth form is a centripetal Catmull-Rom spline, which unlike the uniform one makes no
/// loop or cusp between unevenly spaced points.
#[derive(Debug)]
pub(super) struct PathCurve {
    /// The first point, which is the whole curve if there is no segment.
    start: Option<DVec3>,
    segments: Vec<Cubic>,
    /// The distance along the curve to the end of each span, in ascending order.
    span_ends: Vec<f64>,
}

/// A point on a [`PathCurve`].
pub(super) struct CurvePoint {
    pub(super) position: DVec3,
    /// Of any length, and zero only on a curve of one point.
    pub(super) tangent: DVec3,
}

/// A polynomial in `u` from 0 to 1, with its coefficients in ascending powers.
#[derive(Debug)]
struct Cubic([DVec3; 4]);

impl Cubic {
    fn straight(from: DVec3, to: DVec3) -> Self {
        Self([from, to - from, DVec3::zero(), DVec3::zero()])
    }

    /// The segment from `from` to `to`. Neighbouring points must differ.
    fn centripetal([before, from, to, after]: [DVec3; 4]) -> Self {
        let velocity_at = |previous: DVec3, point: DVec3, next: DVec3| {
            let interval_in = previous.distance(point).sqrt();
            let interval_out = point.distance(next).sqrt();
            (point - previous) / interval_in - (next - previous) / (interval_in + interval_out)
                + (next - point) / interval_out
        };
        let interval = from.distance(to).sqrt();
        let tangent_from = velocity_at(before, from, to) * interval;
        let tangent_to = velocity_at(from, to, after) * interval;
        let chord = to - from;
        Self([
            from,
            tangent_from,
            chord * 3.0 - tangent_from * 2.0 - tangent_to,
            tangent_from + tangent_to - chord * 2.0,
        ])
    }

    fn position(&self, u: f64) -> DVec3 {
        let [constant, linear, quadratic, cubic] = self.0;
        constant + (linear + (quadratic + cubic * u) * u) * u
    }

    fn derivative(&self, u: f64) -> DVec3 {
        let [_, linear, quadratic, cubic] = self.0;
        linear + (quadratic * 2.0 + cubic * (3.0 * u)) * u
    }

    /// The arc length between two parameters, by Simpson's rule.
    fn length(&self, from: f64, to: f64) -> f64 {
        let speed = |u| self.derivative(u).magnitude();
        (speed(from) + 4.0 * speed((from + to) / 2.0) + speed(to)) * (to - from) / 6.0
    }
}

/// The parameter at which the span with this index within its segment starts.
fn span_start(index: usize) -> f64 {
    index as f64 / SPANS_PER_SEGMENT as f64
}

impl PathCurve {
    /// The curve through `points`, which must be finite. A point that repeats the one before it is skipped.
    pub(super) fn new(points: &[DVec3], is_closed: bool, is_smooth: bool) -> Self {
        let mut points = points.to_vec();
        points.dedup();
        if is_closed && points.len() > 1 && points.first() == points.last() {
            points.pop();
        }
        let count = points.len();
        let segment_count = if is_closed && count > 1 { count } else { count.saturating_sub(1) };
        let segment = |index: usize| {
            let [mut before, from, to, mut after] = [count - 1, 0, 1, 2].map(|offset| points[(index + offset) % count]);
            // An open curve leaves and reaches its ends as if it went straight on.
            if !is_closed && index == 0 {
                before = from * 2.0 - to;
            }
            if !is_closed && index + 1 == segment_count {
                after = to * 2.0 - from;
            }
            if is_smooth { Cubic::centripetal([before, from, to, after]) } else { Cubic::straight(from, to) }
        };
        let segments: Vec<_> = (0..segment_count).map(segment).collect();

        let mut span_ends = Vec::with_capacity(segment_count * SPANS_PER_SEGMENT);
        let mut distance = 0.0;
        for segment in &segments {
            for span in 0..SPANS_PER_SEGMENT {
                distance += segment.length(span_start(span), span_start(span + 1));
                span_ends.push(distance);
            }
        }
        Self { start: points.first().copied(), segments, span_ends }
    }

    pub(super) fn length(&self) -> f64 {
        self.span_ends.last().copied().unwrap_or(0.0)
    }

    /// The point at `distance` along the curve, from 0 to the length. `None` for a curve of no points.
    pub(super) fn point_at(&self, distance: f64) -> Option<CurvePoint> {
        let Some(last_span) = self.span_ends.len().checked_sub(1) else {
            return self.start.map(|position| CurvePoint { position, tangent: DVec3::zero() });
        };
        let span = self.span_ends.partition_point(|&end| end <= distance).min(last_span);
        let distance_before = if span == 0 { 0.0 } else { self.span_ends[span - 1] };
        let segment = &self.segments[span / SPANS_PER_SEGMENT];
        let from = span_start(span % SPANS_PER_SEGMENT);
        let to = span_start(span % SPANS_PER_SEGMENT + 1);

        let mut u = (from + to) / 2.0;
        for _ in 0..NEWTON_ITERATIONS {
            let speed = segment.derivative(u).magnitude();
            if speed > 0.0 {
                let excess = distance_before + segment.length(from, u) - distance;
                u = (u - excess / speed).clamp(from, to);
            }
        }
        let mut tangent = segment.derivative(u);
        if tangent.is_zero() {
            // The curve doubles back on itself here.
            tangent = segment.position(to) - segment.position(from);
        }
        Some(CurvePoint { position: segment.position(u), tangent })
    }
}
