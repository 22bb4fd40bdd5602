//! Frustum culling: tests of axis-aligned boxes against the six planes of a view.
//!
//! Boxes are tested four at a time, one in each SIMD lane. They are given as `center` and `extent` (half the size),
//! each an x, a y and a z of four lanes.

use cgmath::{InnerSpace, Matrix, Vector4};
use wide::{CmpGe, CmpLt, f32x4};

use super::{Aabb, Finite, Mat4, Vec3};

/// Turns the size of the frustum's bounding box into its extent: one half, and a margin for rounding.
const PADDED_HALF: f32 = 0.501;

/// The result of testing a box against a frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    /// Holds a mask with a bit for each plane that passes through the box.
    Intersecting(u8),
    Inside,
}

#[derive(Clone, Debug)]
pub(crate) struct Frustum {
    /// Bottom, top, left, right, near, far.
    planes: [Plane; 6],
    /// The centre of the frustum's own bounding box, repeated in four lanes.
    bounds_center: [f32x4; 3],
    /// Half the size of that box, repeated in four lanes. It is infinite if the frustum is unbounded.
    bounds_extent: [f32x4; 3],
}

/// A plane with each coefficient repeated in four lanes. Distances are positive inside the frustum.
#[derive(Clone, Debug)]
struct Plane {
    normal: [f32x4; 3],
    abs_normal: [f32x4; 3],
    offset: f32x4,
}

impl Plane {
    fn new(coefficients: Vector4<f32>) -> Self {
        let normal = splat(coefficients.truncate());
        Self { normal, abs_normal: normal.map(f32x4::abs), offset: f32x4::splat(coefficients.w) }
    }

    /// The signed distances from the plane to the centres of four boxes.
    #[inline(always)]
    fn distance(&self, center: &[f32x4; 3]) -> f32x4 {
        dot(&self.normal, center) + self.offset
    }

    /// The extents of four boxes, projected onto the plane's normal.
    #[inline(always)]
    fn projected_radius(&self, extent: &[f32x4; 3]) -> f32x4 {
        dot(&self.abs_normal, extent)
    }
}

impl Frustum {
    const ALL_PLANES: u8 = 0b11_1111;

    /// Extracts the planes from the rows of the matrix (the Gribb-Hartmann method).
    pub(crate) fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        let planes = [w + y, w - y, w + x, w - x, w + z, w - z];
        let (center, extent) = match bounds_of(planes) {
            Some(bounds) => (bounds.center(), bounds.size() * PADDED_HALF),
            None => (Vec3::from([0.0; 3]), Vec3::from([f32::INFINITY; 3])),
        };
        Self { planes: planes.map(Plane::new), bounds_center: splat(center), bounds_extent: splat(extent) }
    }

    /// A mask with a bit for each of four boxes that is outside the frustum's bounding box. This early rejection costs
    /// as much as testing one plane.
    #[inline(always)]
    pub(crate) fn outside_bounds(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> u64 {
        let separated_along = |axis: usize| {
            (extent[axis] + self.bounds_extent[axis]).cmp_lt((center[axis] - self.bounds_center[axis]).abs())
        };
        (separated_along(0) | separated_along(1) | separated_along(2)).move_mask() as u64
    }

    /// A mask with a bit for each of four boxes that is wholly outside one of the planes in `plane_mask`.
    #[inline(always)]
    pub(crate) fn outside_planes(&self, mut plane_mask: u8, center: &[f32x4; 3], extent: &[f32x4; 3]) -> u64 {
        let mut outside = f32x4::ZERO;
        while let Some(plane) = self.planes.get(plane_mask.trailing_zeros() as usize) {
            outside |= (plane.distance(center) + plane.projected_radius(extent)).cmp_lt(f32x4::ZERO);
            plane_mask &= plane_mask - 1;
        }
        outside.move_mask() as u64
    }

    /// Tests the union of four boxes against the frustum.
    #[inline(always)]
    pub(crate) fn overlap_of_four(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> Overlap {
        let mut intersecting = 0;
        for (index, plane) in self.planes.iter().enumerate() {
            let distance = plane.distance(center);
            let radius = plane.projected_radius(extent);
            if (distance + radius).cmp_lt(f32x4::ZERO).all() {
                return Overlap::Outside;
            }
            intersecting |= u8::from(!distance.cmp_ge(radius).all()) << index;
        }
        if intersecting == 0 { Overlap::Inside } else { Overlap::Intersecting(intersecting) }
    }

    /// Whether `bounds` may be visible. The test is conservative: a box just outside a corner can pass.
    pub(crate) fn intersects(&self, bounds: Aabb) -> bool {
        let center = splat(bounds.center());
        let extent = splat(bounds.size() / 2.0);
        self.outside_bounds(&center, &extent) | self.outside_planes(Self::ALL_PLANES, &center, &extent) == 0
    }
}

#[inline(always)]
fn splat(vector: Vec3) -> [f32x4; 3] {
    [vector.x, vector.y, vector.z].map(f32x4::splat)
}

#[inline(always)]
fn dot(a: &[f32x4; 3], b: &[f32x4; 3]) -> f32x4 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// The bounding box of a frustum's eight corners, or `None` if the frustum is unbounded. Rounding can tilt a very
/// distant far plane so much that it does not close the frustum.
fn bounds_of(planes: [Vector4<f32>; 6]) -> Option<Aabb> {
    let planes = planes.map(|plane| plane.map(f64::from));
    // A corner is where three planes meet. Each bit of its index picks one plane from a pair of opposite ones.
    let corners: [_; 8] = std::array::from_fn(|index| {
        let corner_planes = [0, 1, 2].map(|pair| planes[2 * pair + (index >> pair & 1)]);
        let [a, b, c] = corner_planes.map(Vector4::truncate);
        (b.cross(c) * corner_planes[0].w + c.cross(a) * corner_planes[1].w + a.cross(b) * corner_planes[2].w)
            / -a.dot(b.cross(c))
    });
    let near_plane = planes[4];
    let is_closed = corners[4..].iter().all(|far_corner| near_plane.dot(far_corner.extend(1.0)) > 0.0);
    let corners = corners.map(|corner| corner.map(|coordinate| coordinate as f32));
    if is_closed && corners.iter().all(Finite::is_all_finite) { Aabb::around(corners) } else { None }
}
