//! The narrow phase: one triangle against a ray, a point, a box and a swept unit sphere.

use cgmath::{InnerSpace, Zero};

use super::DVec3;

/// An approach of less than this many radii is rounding error: the sphere is sliding along the triangle, not into it.
const GRAZING_EPSILON: f64 = 1e-9;

/// The result of a narrow-phase test on one triangle.
pub(super) struct Intersection<Detail> {
    /// The key by which the closest hit is chosen. For a sweep it is the time of impact, as a fraction of the
    /// displacement.
    pub(super) fraction: f64,
    /// Whatever else the test found, such as the contact point.
    pub(super) detail: Detail,
}

/// A triangle's corners, clockwise as seen from the front.
#[derive(Clone, Copy)]
pub(super) struct Triangle(pub(super) [DVec3; 3]);

impl Triangle {
    /// The unit normal of the front face. `None` for a degenerate triangle.
    pub(super) fn normal(&self) -> Option<DVec3> {
        let [a, b, c] = self.0;
        direction((b - a).cross(c - a))
    }

    /// The start and end of each edge.
    fn edges(&self) -> [[DVec3; 2]; 3] {
        let [a, b, c] = self.0;
        [[a, b], [b, c], [c, a]]
    }

    /// Whether `point`, projected along the triangle's `normal`, lies inside the triangle.
    fn contains_projection(&self, point: DVec3, normal: DVec3) -> bool {
        self.edges().iter().all(|&[from, to]| (to - from).cross(point - from).dot(normal) >= 0.0)
    }

    /// The point of the triangle that is closest to the origin. `normal` is the triangle's unit normal.
    pub(super) fn closest_point_to_origin(&self, normal: DVec3) -> DVec3 {
        if self.contains_projection(DVec3::zero(), normal) {
            return normal * normal.dot(self.0[0]);
        }
        let [a, b, c] = self.edges().map(|[from, to]| {
            let edge = to - from;
            from + edge * (-from.dot(edge) / edge.magnitude2()).clamp(0.0, 1.0)
        });
        let closer = |a: DVec3, b: DVec3| if a.magnitude2() <= b.magnitude2() { a } else { b };
        closer(closer(a, b), c)
    }

    /// Whether the triangle touches the axis-aligned box around the origin: the separating axis test.
    pub(super) fn touches_box(&self, half_extents: DVec3) -> bool {
        let Some(normal) = self.normal() else { return false };
        let separates = |axis: DVec3| {
            let radius = axis.map(f64::abs).dot(half_extents);
            let heights = self.0.map(|corner| corner.dot(axis));
            heights.iter().all(|&height| height > radius) || heights.iter().all(|&height| height < -radius)
        };
        let box_axes = [DVec3::unit_x(), DVec3::unit_y(), DVec3::unit_z()];
        let edge_axes = self.edges().into_iter().flat_map(|[from, to]| box_axes.map(|axis| axis.cross(to - from)));
        !box_axes.into_iter().chain([normal]).chain(edge_axes).any(separates)
    }

    /// Sweeps a unit sphere from the origin by `displacement`. Returns the time of impact, which may be above 1, with
    /// the contact point as its detail.
    ///
    /// A sphere that already overlaps the triangle hits it at time 0 if it is moving deeper, and otherwise misses it.
    pub(super) fn sweep_unit_sphere(&self, displacement: DVec3) -> Option<Intersection<DVec3>> {
        let normal = self.normal()?;
        let plane_distance = -normal.dot(self.0[0]);
        let approach = -normal.dot(displacement);
        if approach < 0.0 || plane_distance < -1.0 || plane_distance - approach > 1.0 {
            return None;
        }
        if plane_distance > 1.0 {
            // The sphere first touches the triangle's plane. If it does so inside the triangle, that is the hit.
            let fraction = (plane_distance - 1.0) / approach;
            let point = displacement * fraction - normal;
            if self.contains_projection(point, normal) {
                return Some(Intersection { fraction, detail: point });
            }
        } else {
            let point = self.closest_point_to_origin(normal);
            if point.magnitude2() <= 1.0 {
                let moves_deeper = displacement.dot(direction(point).unwrap_or(-normal)) > GRAZING_EPSILON;
                return moves_deeper.then_some(Intersection { fraction: 0.0, detail: point });
            }
        }

        // The sphere misses the face, so it can only hit a corner or an edge.
        let corner_hits = self.0.into_iter().filter_map(|corner| {
            Some(Intersection { fraction: time_of_impact_with_point(corner, displacement)?, detail: corner })
        });
        let edge_hits = self.edges().into_iter().filter_map(|[from, to]| {
            // Without the components along the edge, its line is a point.
            let edge = to - from;
            let along_edge = |vector: DVec3| vector.dot(edge) / edge.magnitude2();
            let fraction = time_of_impact_with_point(
                from - edge * along_edge(from),
                displacement - edge * along_edge(displacement),
            )?;
            let along = along_edge(displacement * fraction - from);
            (0.0..=1.0).contains(&along).then(|| Intersection { fraction, detail: from + edge * along })
        });
        corner_hits.chain(edge_hits).min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }
}

/// The fraction of `displacement` at which a unit sphere that starts at the origin first touches `point`.
///
/// This solves from the closest approach. The usual quadratic formula suffers catastrophic cancellation on long sweeps.
fn time_of_impact_with_point(point: DVec3, displacement: DVec3) -> Option<f64> {
    let closest_approach = point.dot(displacement) / displacement.magnitude2();
    let half_chord_squared = 1.0 - (point - displacement * closest_approach).magnitude2();
    let is_hit = closest_approach > 0.0 && half_chord_squared > GRAZING_EPSILON;
    is_hit.then(|| (closest_approach - (half_chord_squared / displacement.magnitude2()).sqrt()).max(0.0))
}

/// `vector` normalised. `None` if its length is zero, subnormal or not finite.
pub(super) fn direction(vector: DVec3) -> Option<DVec3> {
    let length = vector.magnitude();
    length.is_normal().then(|| vector / length)
}

/// A ray prepared for watertight ray-triangle intersection: a shear that maps the ray onto the z axis.
///
/// Triangles that share a corner transform it to exactly the same point, so the ray cannot slip between them.
pub(super) struct ShearedRay {
    start: DVec3,
    /// A permutation of the axes that puts the ray's dominant axis last.
    axes: [usize; 3],
    shear: [f64; 3],
}

impl ShearedRay {
    pub(super) fn new(start: DVec3, displacement: DVec3) -> Self {
        let z = (0..3).max_by(|&a, &b| displacement[a].abs().total_cmp(&displacement[b].abs())).unwrap_or(0);
        let x = (z + 1) % 3;
        let y = (z + 2) % 3;
        let shear = [displacement[x] / displacement[z], displacement[y] / displacement[z], displacement[z].recip()];
        Self { start, axes: [x, y, z], shear }
    }

    /// The fraction of the displacement at which the ray hits `triangle`, from either side. It is at least 0, and may
    /// be above 1.
    #[inline]
    pub(super) fn intersect(&self, triangle: &Triangle) -> Option<f64> {
        let [a, b, c] = triangle.0.map(|corner| {
            let [x, y, z] = self.axes.map(|axis| corner[axis] - self.start[axis]);
            DVec3::new(x - z * self.shear[0], y - z * self.shear[1], z * self.shear[2])
        });
        // The edge functions, which are the unnormalised barycentric coordinates.
        let [u, v, w] = [(b, c), (c, a), (a, b)].map(|(from, to)| from.x * to.y - from.y * to.x);
        let straddles_zero =
            |a: f64, b: f64, c: f64| (a <= 0.0 || b <= 0.0 || c <= 0.0) && (a >= 0.0 || b >= 0.0 || c >= 0.0);
        let is_inside = ((u >= 0.0) & (v >= 0.0) & (w >= 0.0)) | ((u <= 0.0) & (v <= 0.0) & (w <= 0.0));
        // For a triangle seen edge on, the edge functions are only rounding error, and their signs may agree by chance.
        if !is_inside || !straddles_zero(a.x, b.x, c.x) || !straddles_zero(a.y, b.y, c.y) {
            return None;
        }
        let fraction = (u * a.z + v * b.z + w * c.z) / (u + v + w);
        (fraction >= 0.0 && triangle.normal().is_some()).then_some(fraction)
    }
}
