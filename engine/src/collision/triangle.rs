//! One triangle against a line and against a unit sphere.

use cgmath::{InnerSpace, Zero};

use super::Wide;

/// Nearing a triangle by less, in radii, is rounding: the sphere is sliding along it.
const GRAZE: f64 = 1e-9;

/// Clockwise as seen from the front.
#[derive(Clone, Copy)]
pub(super) struct Triangle(pub(super) [Wide; 3]);

impl Triangle {
    /// `None` if it has no area.
    pub(super) fn normal(&self) -> Option<Wide> {
        let [a, b, c] = self.0;
        direction((b - a).cross(c - a))
    }

    fn edges(&self) -> [(Wide, Wide); 3] {
        let [a, b, c] = self.0;
        [(a, b), (b, c), (c, a)]
    }

    fn is_over(&self, point: Wide, normal: Wide) -> bool {
        self.edges().iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0)
    }

    /// Its point that is nearest to the origin.
    pub(super) fn nearest(&self, normal: Wide) -> Wide {
        if self.is_over(Wide::zero(), normal) {
            return normal * normal.dot(self.0[0]);
        }
        let [a, b, c] = self.edges().map(|(from, to)| {
            let edge = to - from;
            from + edge * (-from.dot(edge) / edge.magnitude2()).clamp(0.0, 1.0)
        });
        let nearer = |a: Wide, b: Wide| if a.magnitude2() <= b.magnitude2() { a } else { b };
        nearer(nearer(a, b), c)
    }

    /// The fraction of `way` after which a unit sphere from the origin touches it, and where. The fraction may be
    /// over 1. A sphere that overlaps it already is stopped at once if it would get in deeper, and else is let go.
    pub(super) fn stop_sphere(&self, way: Wide) -> Option<(f64, Wide)> {
        let normal = self.normal()?;
        let (height, sinking) = (-normal.dot(self.0[0]), -normal.dot(way));
        if sinking < 0.0 || height < -1.0 || height - sinking > 1.0 {
            return None;
        }
        if height > 1.0 {
            let fraction = (height - 1.0) / sinking;
            let point = way * fraction - normal;
            if self.is_over(point, normal) {
                return Some((fraction, point));
            }
        } else {
            let point = self.nearest(normal);
            if point.magnitude2() <= 1.0 {
                return (way.dot(direction(point).unwrap_or(-normal)) > GRAZE).then_some((0.0, point));
            }
        }
        let corners = self.0.into_iter().filter_map(|corner| Some((fraction_to_touch(corner, way)?, corner)));
        let edges = self.edges().into_iter().filter_map(|(from, to)| {
            let edge = to - from;
            let share = |vector: Wide| vector.dot(edge) / edge.magnitude2();
            let fraction = fraction_to_touch(from - edge * share(from), way - edge * share(way))?;
            let along = share(way * fraction - from);
            (0.0..=1.0).contains(&along).then(|| (fraction, from + edge * along))
        });
        corners.chain(edges).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// Worked out from the closest approach, which stays exact on ways so long that the usual quadratic cancels out.
fn fraction_to_touch(point: Wide, way: Wide) -> Option<f64> {
    let closest = point.dot(way) / way.magnitude2();
    let depth = 1.0 - (point - way * closest).magnitude2();
    (closest > 0.0 && depth > GRAZE).then(|| (closest - (depth / way.magnitude2()).sqrt()).max(0.0))
}

/// `vector` at length 1, unless it has no direction.
pub(super) fn direction(vector: Wide) -> Option<Wide> {
    let length = vector.magnitude();
    length.is_normal().then(|| vector / length)
}

/// A line, as the shear that makes it an axis. Triangles that share a corner see it at the very same place, so the
/// line cannot slip between them.
pub(super) struct Line {
    start: Wide,
    /// The last is the one that the line runs along most.
    axes: [usize; 3],
    shear: [f64; 3],
}

impl Line {
    pub(super) fn new(start: Wide, way: Wide) -> Self {
        let z = (0..3).max_by(|&a, &b| way[a].abs().total_cmp(&way[b].abs())).unwrap_or(0);
        let (x, y) = ((z + 1) % 3, (z + 2) % 3);
        Self { start, axes: [x, y, z], shear: [way[x] / way[z], way[y] / way[z], way[z].recip()] }
    }

    /// The fraction of the way, from 0 on, at which it crosses `triangle` from either side.
    #[inline]
    pub(super) fn crossing(&self, triangle: &Triangle) -> Option<f64> {
        let [a, b, c] = triangle.0.map(|corner| {
            let [x, y, z] = self.axes.map(|axis| corner[axis] - self.start[axis]);
            Wide::new(x - z * self.shear[0], y - z * self.shear[1], z * self.shear[2])
        });
        let [u, v, w] = [(b, c), (c, a), (a, b)].map(|(from, to)| from.x * to.y - from.y * to.x);
        let straddles =
            |a: f64, b: f64, c: f64| (a <= 0.0 || b <= 0.0 || c <= 0.0) && (a >= 0.0 || b >= 0.0 || c >= 0.0);
        let is_inside = ((u >= 0.0) & (v >= 0.0) & (w >= 0.0)) | ((u <= 0.0) & (v <= 0.0) & (w <= 0.0));
        // Seen edge on, the three areas are only rounding, and may agree by chance.
        if !is_inside || !straddles(a.x, b.x, c.x) || !straddles(a.y, b.y, c.y) {
            return None;
        }
        let fraction = (u * a.z + v * b.z + w * c.z) / (u + v + w);
        (fraction >= 0.0 && triangle.normal().is_some()).then_some(fraction)
    }
}
