//! Polygon triangulation, for every format whose faces can have more than three corners.
//!
//! A polygon of n corners always gives n - 2 triangles with the same winding order. A convex polygon becomes a triangle
//! fan from its first corner, and a concave one is ear-clipped. A non-planar polygon is projected along its mean
//! normal.

use cgmath::{InnerSpace, Vector3, Zero};

use super::Omissions;
use crate::base::Vec3;

/// The fraction of a polygon's area that may be inverted by rounding error alone.
const ROUNDING_TOLERANCE: f64 = 1e-7;

/// Ear clipping is quadratic in a polygon's corners at worst. Polygons up to this size are not charged to the work
/// budget.
const MAX_FREE_CORNERS: usize = 1024;

/// Ear clipping is cubic on a self-intersecting polygon. Those up to this size are not charged to the work budget.
const MAX_FREE_SELF_INTERSECTING_CORNERS: usize = 64;

/// The work budget of one file: the most that the quadratic and cubic costs of its large polygons may add up to. It
/// keeps a damaged file from hanging the loader. The manual's limits of 12,000 and 500 corners follow from it.
const WORK_BUDGET: usize = 12_000 * 12_000;

/// Three indices into a polygon's corners.
pub(super) type Triangle = [usize; 3];

/// Triangulates the polygons of one file, which share its buffers and its work budget.
pub(super) struct Triangulator<'a> {
    /// The corners of the current polygon, relative to its first. In `f64` no product of finite `f32`s overflows.
    corners: Vec<Vector3<f64>>,
    triangles: Vec<Triangle>,
    work_left: usize,
    omissions: &'a Omissions,
}

impl<'a> Triangulator<'a> {
    pub(super) fn new(omissions: &'a Omissions) -> Self {
        Self { corners: Vec::new(), triangles: Vec::new(), work_left: WORK_BUDGET, omissions }
    }

    /// Triangulates the polygon with these `corners`, which must be finite. Fewer than three corners give no triangle.
    pub(super) fn triangulate(&mut self, corners: impl ExactSizeIterator<Item = Vec3>) -> &[Triangle] {
        match corners.len() {
            0..3 => return &[],
            3 => return &[[0, 1, 2]],
            _ => {}
        }
        self.corners.clear();
        self.corners.extend(corners.map(|corner| corner.map(f64::from)));
        let origin = self.corners[0];
        for corner in &mut self.corners {
            *corner -= origin;
        }

        let count = self.corners.len();
        self.triangles.clear();
        // A fan is right for nearly every polygon, so it is tried first.
        self.triangles.extend((2..count).map(|last| [0, last - 1, last]));
        let normal = self.vector_area(&self.triangles);
        if self.all_face_along(&self.triangles, normal) {
            return &self.triangles;
        }
        if count == 4 {
            // If neither diagonal lies inside, the quad is self-intersecting, and one split is as good as the other.
            const OTHER_DIAGONAL: &[Triangle] = &[[1, 2, 3], [1, 3, 0]];
            return if self.all_face_along(OTHER_DIAGONAL, normal) { OTHER_DIAGONAL } else { &self.triangles };
        }
        if count > MAX_FREE_CORNERS && !self.spend_work(count.saturating_pow(2)) {
            self.omissions.add("the true outline of concave faces that have too many corners, which are cut as fans");
        } else if let Some(triangles) = self.clip_ears(normal) {
            self.triangles = triangles;
        }
        &self.triangles
    }

    /// The summed cross products of `triangles`: a vector along their mean normal, whose length is twice their area.
    fn vector_area(&self, triangles: &[Triangle]) -> Vector3<f64> {
        let areas = triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|corner| self.corners[corner]);
            (b - a).cross(c - a)
        });
        areas.fold(Vector3::zero(), |sum, area| sum + area)
    }

    /// Whether no triangle is inverted relative to `normal`. A triangulation covers exactly its polygon only if that
    /// holds.
    fn all_face_along(&self, triangles: &[Triangle], normal: Vector3<f64>) -> bool {
        let least = -ROUNDING_TOLERANCE * normal.magnitude2();
        triangles.iter().all(|&triangle| self.vector_area(&[triangle]).dot(normal) >= least)
    }

    /// Takes `cost` from the work budget. Returns false, and takes nothing, if too little is left.
    fn spend_work(&mut self, cost: usize) -> bool {
        let Some(left) = self.work_left.checked_sub(cost) else { return false };
        self.work_left = left;
        true
    }

    /// Ear-clips the current polygon, projected along `normal`. `None` if that fails or the work budget is spent.
    fn clip_ears(&mut self, normal: Vector3<f64>) -> Option<Vec<Triangle>> {
        let normal = normal.normalize();
        let across = normal.cross(if normal.x.abs() < 0.5 { Vector3::unit_x() } else { Vector3::unit_y() });
        let up = normal.cross(across);
        let outline: Vec<f64> = self.corners.iter().flat_map(|corner| [corner.dot(across), corner.dot(up)]).collect();
        // earcutr panics on an outline that has no finite point.
        if !outline.iter().all(|coordinate| coordinate.is_finite()) {
            return None;
        }
        let count = self.corners.len();
        if count > MAX_FREE_SELF_INTERSECTING_CORNERS
            && is_self_intersecting(outline.as_chunks().0)
            && !self.spend_work(count.saturating_pow(3))
        {
            self.omissions.add("the true outline of large faces that cross themselves, which are cut as fans");
            return None;
        }
        let mut triangles: Vec<Triangle> = earcutr::earcut(&outline, &[], 2).ok()?.as_chunks().0.to_vec();
        if self.vector_area(&triangles).dot(normal) < 0.0 {
            for triangle in &mut triangles {
                triangle.reverse();
            }
        }
        restore_dropped_corners(&mut triangles, count)?;
        Some(triangles)
    }
}

/// Estimates whether an anticlockwise outline intersects itself in more than a few places, by sampling scanlines.
fn is_self_intersecting(outline: &[[f64; 2]]) -> bool {
    const SAMPLED_EDGES: usize = 64;
    const MAX_STRAY_SAMPLES: usize = 2;
    let edge_midpoints = outline.windows(2).map(|edge| (edge[0][1] + edge[1][1]) / 2.0);
    let heights = edge_midpoints.step_by(outline.len().div_ceil(SAMPLED_EDGES));
    heights.filter(|&height| self_intersects_at(outline, height)).count() > MAX_STRAY_SAMPLES
}

/// Whether the horizontal scanline at `height` shows a self-intersection. Inside a simple outline the winding number is
/// only ever 0 or 1.
fn self_intersects_at(outline: &[[f64; 2]], height: f64) -> bool {
    struct Crossing {
        x: f64,
        winding_change: i32,
    }
    let mut crossings = Vec::new();
    for (&[from_x, from_y], &[to_x, to_y]) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        if (from_y > height) != (to_y > height) {
            let x = from_x + (to_x - from_x) * (height - from_y) / (to_y - from_y);
            crossings.push(Crossing { x, winding_change: if to_y < from_y { 1 } else { -1 } });
        }
    }
    crossings.sort_by(|a, b| a.x.total_cmp(&b.x));
    let mut winding = 0;
    let mut simple_length = 0.0;
    let mut overlapped_length = 0.0;
    for span in crossings.windows(2) {
        winding += span[0].winding_change;
        let length = span[1].x - span[0].x;
        if matches!(winding, 0 | 1) {
            simple_length += length;
        } else {
            overlapped_length += length;
        }
    }
    // Rounding may swap the two coincident edges of a bridge that leads to a hole.
    overlapped_length > ROUNDING_TOLERANCE * simple_length
}

/// earcutr drops collinear corners. This adds a sliver triangle for each, so that no T-junction opens a crack beside
/// the neighbouring polygon. `None` if there are no triangles at all.
fn restore_dropped_corners(triangles: &mut Vec<Triangle>, count: usize) -> Option<()> {
    let mut is_used = vec![false; count];
    for &corner in triangles.iter().flatten() {
        is_used[corner] = true;
    }
    let first = is_used.iter().position(|&is_used| is_used)?;
    let mut latest_used = first;
    for corner in (first..count).chain(0..first) {
        if is_used[corner] {
            latest_used = corner;
        } else {
            triangles.push([latest_used, corner, (corner + 1) % count]);
        }
    }
    triangles.resize(count - 2, [first; 3]);
    Some(())
}
