//! The curved path of a position between two keyframes, followed at a constant speed.

use cgmath::{MetricSpace, VectorSpace};

use crate::base::{Vec2, vec2};
use crate::creator::lenient::Lenient;

/// How many straight segments stand for each Bezier curve of a path.
const SEGMENTS_PER_CURVE: u8 = 32;

/// A chain of cubic Bezier curves, flattened to a polyline of at least two points.
#[derive(Debug)]
pub(super) struct MotionPath(Vec<PathPoint>);

#[derive(Debug)]
struct PathPoint {
    position: Vec2,
    /// The length of the path up to this point.
    distance: f32,
}

/// A point that the path passes through, with the Bezier handles before and after it.
struct ControlPoint {
    position: Vec2,
    in_handle: Vec2,
    out_handle: Vec2,
}

impl ControlPoint {
    fn without_handles(position: Vec2) -> Self {
        Self { position, in_handle: position, out_handle: position }
    }
}

impl MotionPath {
    /// Reads the `motionPath` of the keyframe at `from`. Returns `None` if that has no point between the two keyframes.
    pub(super) fn read(from: Vec2, json: Lenient<'_>, to: Vec2) -> Option<Self> {
        let mut controls = vec![ControlPoint::without_handles(from)];
        for point in json.items() {
            match *point.numbers() {
                [x, y, in_x, in_y, out_x, out_y] => controls.push(ControlPoint {
                    position: vec2(x, y),
                    in_handle: vec2(in_x, in_y),
                    out_handle: vec2(out_x, out_y),
                }),
                _ => point.warn_expected("six numbers"),
            }
        }
        if controls.len() == 1 {
            return None;
        }
        controls.push(ControlPoint::without_handles(to));

        let mut points = Vec::new();
        let mut previous = from;
        let mut distance = 0.0;
        for pair in controls.windows(2) {
            for step in 0..=SEGMENTS_PER_CURVE {
                let position = bezier(&pair[0], &pair[1], f32::from(step) / f32::from(SEGMENTS_PER_CURVE));
                distance += previous.distance(position);
                points.push(PathPoint { position, distance });
                previous = position;
            }
        }
        Some(Self(points))
    }

    /// The point at this fraction of the path's length. Outside 0 to 1, the first or last segment is extended.
    pub(super) fn point_at(&self, fraction: f32) -> Vec2 {
        let last = self.0.len() - 1;
        let distance = self.0[last].distance * fraction;
        let next = self.0.partition_point(|point| point.distance < distance).clamp(1, last);
        let from = &self.0[next - 1];
        let to = &self.0[next];
        from.position.lerp(to.position, (distance - from.distance) / (to.distance - from.distance).max(f32::EPSILON))
    }
}

fn bezier(start: &ControlPoint, end: &ControlPoint, t: f32) -> Vec2 {
    let u = 1.0 - t;
    start.position * (u * u * u)
        + (start.out_handle * u + end.in_handle * t) * (3.0 * t * u)
        + end.position * (t * t * t)
}
