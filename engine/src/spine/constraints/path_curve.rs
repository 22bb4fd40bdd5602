//! Arc-length parameterisation: finding the point at a distance along a path of cubic Béziers.
//!
//! Lengths are sums of a few chords. The counts of chords are part of how Spine plays a path, so they cannot be tuned.

use cgmath::{InnerSpace, MetricSpace};

use crate::base::Vec2;
use crate::spine::bone::{angle, unit_vector};

/// The chords that measure the length of a cubic.
const CHORDS_FOR_LENGTH: u8 = 4;
/// The chords that turn a fraction of a cubic's length into its parameter.
const CHORDS_FOR_PARAMETER: usize = 10;
/// Below this parameter, the tangent is taken to point at the first handle.
const START_TANGENT_LIMIT: f32 = 0.001;

pub(super) struct PathCurve<'a> {
    /// World positions in threes: in-handle, point, out-handle. There is at least one cubic.
    pub(super) points: &'a [Vec2],
    /// The length of the path up to the end of each cubic.
    pub(super) cumulative_lengths: &'a [f32],
    pub(super) is_closed: bool,
    pub(super) has_constant_speed: bool,
    /// The parameter that is used in place of exactly 0.
    pub(super) min_parameter: f32,
}

#[derive(Clone, Copy)]
pub(super) struct PathSample {
    pub(super) point: Vec2,
    /// The direction of the tangent.
    pub(super) degrees: f32,
}

/// Appends the length of the path up to the end of each cubic.
pub(super) fn measure_cubics(points: &[Vec2], cubic_count: usize, cumulative_lengths: &mut Vec<f32>) {
    let mut total = 0.0;
    cumulative_lengths.extend((0..cubic_count).map(|index| {
        let curve = cubic(points, index);
        let point_at = |step: u8| point_on(curve, f32::from(step) / f32::from(CHORDS_FOR_LENGTH));
        total += (0..CHORDS_FOR_LENGTH).map(|step| point_at(step).distance(point_at(step + 1))).sum::<f32>();
        total
    }));
}

impl PathCurve<'_> {
    pub(super) fn length(&self) -> f32 {
        self.cumulative_lengths.last().copied().unwrap_or(0.0)
    }

    /// A closed path wraps round. An open one continues in a straight line beyond each end.
    pub(super) fn sample_at(&self, distance: f32) -> PathSample {
        let length = self.length();
        let distance = if self.is_closed && length > 0.0 { distance.rem_euclid(length) } else { distance };
        let extrapolate = |end: Vec2, tangent: Vec2, beyond: f32| {
            let degrees = angle(tangent);
            PathSample { point: end + unit_vector(degrees) * beyond, degrees }
        };
        if distance < 0.0 {
            let [start, handle, ..] = cubic(self.points, 0);
            return extrapolate(start, handle - start, distance);
        } else if distance > length {
            let [.., handle, end] = cubic(self.points, self.cumulative_lengths.len() - 1);
            return extrapolate(end, end - handle, distance - length);
        }
        let SegmentPosition { index, fraction } = find_segment(self.cumulative_lengths, distance);
        let curve @ [p0, p1, p2, p3] = cubic(self.points, index);
        let t = if self.has_constant_speed { parameter_at_length_fraction(curve, fraction) } else { fraction };
        let t = if t == 0.0 { self.min_parameter } else { t };
        let mut tangent = (p1 - p0) * (1.0 - t).powi(2) + (p2 - p1) * (2.0 * t * (1.0 - t)) + (p3 - p2) * (t * t);
        // The derivative vanishes at the end if the second handle lies on it. The first handle then gives the
        // direction.
        tangent = if tangent.magnitude2() > 0.0 { tangent } else { p3 - p1 };
        if t < START_TANGENT_LIMIT && self.min_parameter == 0.0 {
            tangent = p1 - p0;
        }
        PathSample { point: point_on(curve, t), degrees: angle(tangent) }
    }
}

/// The four control points of the cubic at `index`.
fn cubic(points: &[Vec2], index: usize) -> [Vec2; 4] {
    std::array::from_fn(|corner| points[(3 * index + 1 + corner) % points.len()])
}

fn point_on([p0, p1, p2, p3]: [Vec2; 4], t: f32) -> Vec2 {
    p0 + ((p1 - p0) * (1.0 - t) + (p2 - p0) * t) * (3.0 * t * (1.0 - t)) + (p3 - p0) * (t * t * t)
}

/// A point within one of a series of cubics or chords.
struct SegmentPosition {
    index: usize,
    /// The fraction of the segment's length that lies before the point.
    fraction: f32,
}

/// Finds the first segment whose cumulative length reaches `distance`.
fn find_segment(cumulative_lengths: &[f32], distance: f32) -> SegmentPosition {
    let index = cumulative_lengths.iter().position(|&end| end >= distance).unwrap_or(cumulative_lengths.len() - 1);
    let start = index.checked_sub(1).map_or(0.0, |previous| cumulative_lengths[previous]);
    let end = cumulative_lengths[index];
    SegmentPosition { index, fraction: if end > start { (distance - start) / (end - start) } else { 0.0 } }
}

/// The parameter at which `curve` has covered `fraction` of its length.
fn parameter_at_length_fraction(curve: [Vec2; 4], fraction: f32) -> f32 {
    let mut from = curve[0];
    let mut total = 0.0;
    let cumulative_lengths: [f32; CHORDS_FOR_PARAMETER] = std::array::from_fn(|step| {
        let to = point_on(curve, (step + 1) as f32 / CHORDS_FOR_PARAMETER as f32);
        total += from.distance(to);
        from = to;
        total
    });
    let chord = find_segment(&cumulative_lengths, fraction * total);
    (chord.index as f32 + chord.fraction) / CHORDS_FOR_PARAMETER as f32
}
