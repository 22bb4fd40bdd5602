//! Finding the point at a distance along a path of cubics.

use cgmath::{InnerSpace, MetricSpace};

use crate::base::Vec2;
use crate::spine::bone::{angle, direction};

const CHORDS_FOR_LENGTH: u8 = 4;
const CHORDS_FOR_PLACE: usize = 10;

pub(super) struct Route<'a> {
    /// In threes: the handle before a point, the point, and the handle after it. There is at least one cubic.
    pub(super) points: &'a [Vec2],
    /// The length up to the end of each cubic.
    pub(super) totals: &'a [f32],
    pub(super) is_closed: bool,
    pub(super) has_constant_speed: bool,
    pub(super) least_parameter: f32,
}

#[derive(Clone, Copy)]
pub(super) struct Station {
    pub(super) point: Vec2,
    pub(super) degrees: f32,
}

pub(super) fn measure(points: &[Vec2], cubics: usize, totals: &mut Vec<f32>) {
    let mut total = 0.0;
    totals.extend((0..cubics).map(|index| {
        let at = |step: u8| point_on(cubic(points, index), f32::from(step) / f32::from(CHORDS_FOR_LENGTH));
        total += (0..CHORDS_FOR_LENGTH).map(|step| at(step).distance(at(step + 1))).sum::<f32>();
        total
    }));
}

impl Route<'_> {
    pub(super) fn length(&self) -> f32 {
        self.totals.last().copied().unwrap_or(0.0)
    }

    pub(super) fn station_at(&self, distance: f32) -> Station {
        let (length, last) = (self.length(), self.totals.len() - 1);
        let distance = if self.is_closed && length > 0.0 { distance.rem_euclid(length) } else { distance };
        let straight_on =
            |end: Vec2, way: Vec2, by: f32| Station { point: end + direction(angle(way)) * by, degrees: angle(way) };
        if distance < 0.0 {
            let [start, handle, ..] = cubic(self.points, 0);
            return straight_on(start, handle - start, distance);
        } else if distance > length {
            let [.., handle, end] = cubic(self.points, last);
            return straight_on(end, end - handle, distance - length);
        }
        let (index, fraction) = piece_at(self.totals, distance);
        let curve @ [a, b, c, d] = cubic(self.points, index);
        let t = if self.has_constant_speed { even_parameter(curve, fraction) } else { fraction };
        let t = if t == 0.0 { self.least_parameter } else { t };
        let tangent = (b - a) * (1.0 - t).powi(2) + (c - b) * (2.0 * t * (1.0 - t)) + (d - c) * (t * t);
        // At its end a handle may lie on its point, and the way there is then that of the other handle.
        let tangent = if tangent.magnitude2() > 0.0 { tangent } else { d - b };
        Station {
            point: point_on(curve, t),
            degrees: angle(if t < 0.001 && self.least_parameter == 0.0 { b - a } else { tangent }),
        }
    }
}

fn cubic(points: &[Vec2], index: usize) -> [Vec2; 4] {
    std::array::from_fn(|corner| points[(3 * index + 1 + corner) % points.len()])
}

fn point_on([a, b, c, d]: [Vec2; 4], t: f32) -> Vec2 {
    a + ((b - a) * (1.0 - t) + (c - a) * t) * (3.0 * t * (1.0 - t)) + (d - a) * (t * t * t)
}

/// The first piece whose total reaches `distance`, and the fraction of it.
fn piece_at(totals: &[f32], distance: f32) -> (usize, f32) {
    let index = totals.iter().position(|&total| total >= distance).unwrap_or(totals.len() - 1);
    let start = index.checked_sub(1).map_or(0.0, |before| totals[before]);
    (index, if totals[index] > start { (distance - start) / (totals[index] - start) } else { 0.0 })
}

fn even_parameter(curve: [Vec2; 4], fraction: f32) -> f32 {
    let (mut from, mut total) = (curve[0], 0.0);
    let totals: [f32; CHORDS_FOR_PLACE] = std::array::from_fn(|step| {
        let to = point_on(curve, (step + 1) as f32 / CHORDS_FOR_PLACE as f32);
        total += std::mem::replace(&mut from, to).distance(to);
        total
    });
    let (index, within) = piece_at(&totals, fraction * total);
    (index as f32 + within) / CHORDS_FOR_PLACE as f32
}
