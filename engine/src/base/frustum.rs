//! Tests of boxes against the six planes that bound a camera's view.

use cgmath::{InnerSpace, Matrix, Vector4};
use wide::{CmpGe, CmpLt, f32x4};

use super::{Aabb, Finite, Mat4};

/// How a box lies in a frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    /// A bit for each plane that passes through it.
    CutBy(u8),
    Inside,
}

#[derive(Clone, Debug)]
pub(crate) struct Frustum {
    planes: [Plane; 6],
    /// The centre and half the size of a box around it all, in four lanes. The size is infinite if it has no end.
    hull: [[f32x4; 3]; 2],
}

/// Each number is repeated in four lanes. Inside is positive.
#[derive(Clone, Debug)]
struct Plane {
    normal: [f32x4; 3],
    /// The normal without its signs.
    reach: [f32x4; 3],
    offset: f32x4,
}

impl Plane {
    /// How far the centres of four boxes are inside, and how far the boxes reach out from there.
    #[inline(always)]
    fn distances(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> (f32x4, f32x4) {
        let dot = |a: &[f32x4; 3], b: &[f32x4; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        (dot(&self.normal, center) + self.offset, dot(&self.reach, extent))
    }
}

impl Frustum {
    const ALL_PLANES: u8 = 0b11_1111;

    pub(crate) fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        let sides = [w + y, w - y, w + x, w - x, w + z, w - z];
        let hull = hull_of(sides)
            .map_or([[0.0; 3], [f32::INFINITY; 3]], |hull| [hull.center().into(), (hull.size() * 0.501).into()]);
        let planes = sides.map(|plane| {
            let normal = [plane.x, plane.y, plane.z].map(f32x4::splat);
            Plane { normal, reach: normal.map(f32x4::abs), offset: f32x4::splat(plane.w) }
        });
        Self { planes, hull: hull.map(|vector| vector.map(f32x4::splat)) }
    }

    /// A bit for each of four boxes that is clear of the box around the frustum. That costs as much as one plane.
    #[inline(always)]
    pub(crate) fn clear_of_hull(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> u64 {
        let [middle, reach] = &self.hull;
        let is_clear = |axis: usize| (extent[axis] + reach[axis]).cmp_lt((center[axis] - middle[axis]).abs());
        (is_clear(0) | is_clear(1) | is_clear(2)).move_mask() as u64
    }

    /// A bit for each of four boxes that is wholly beyond one of `planes`.
    #[inline(always)]
    pub(crate) fn beyond(&self, mut planes: u8, center: &[f32x4; 3], extent: &[f32x4; 3]) -> u64 {
        let mut beyond = f32x4::ZERO;
        while let Some(plane) = self.planes.get(planes.trailing_zeros() as usize) {
            let (distance, reach) = plane.distances(center, extent);
            beyond |= (distance + reach).cmp_lt(f32x4::ZERO);
            planes &= planes - 1;
        }
        beyond.move_mask() as u64
    }

    /// How the union of four boxes lies.
    #[inline(always)]
    pub(crate) fn overlap_of_four(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> Overlap {
        let mut cutting = 0;
        for (index, plane) in self.planes.iter().enumerate() {
            let (distance, reach) = plane.distances(center, extent);
            if (distance + reach).cmp_lt(f32x4::ZERO).all() {
                return Overlap::Outside;
            }
            cutting |= u8::from(!distance.cmp_ge(reach).all()) << index;
        }
        if cutting == 0 { Overlap::Inside } else { Overlap::CutBy(cutting) }
    }

    pub(crate) fn sees(&self, bounds: Aabb) -> bool {
        let lanes = |vector: super::Vec3| [vector.x, vector.y, vector.z].map(f32x4::splat);
        let (center, extent) = (lanes(bounds.center()), lanes(bounds.size() / 2.0));
        self.clear_of_hull(&center, &extent) | self.beyond(Self::ALL_PLANES, &center, &extent) == 0
    }
}

/// The box around the eight corners. Rounding can tilt a very distant far plane until it closes nothing.
fn hull_of(sides: [Vector4<f32>; 6]) -> Option<Aabb> {
    let sides = sides.map(|side| side.map(f64::from));
    let corners: [_; 8] = std::array::from_fn(|index| {
        let meeting = [0, 1, 2].map(|pair| sides[2 * pair + (index >> pair & 1)]);
        let [a, b, c] = meeting.map(Vector4::truncate);
        (b.cross(c) * meeting[0].w + c.cross(a) * meeting[1].w + a.cross(b) * meeting[2].w) / -a.dot(b.cross(c))
    });
    let is_closed = corners[4..].iter().all(|far| sides[4].dot(far.extend(1.0)) > 0.0);
    let corners = corners.map(|corner| corner.map(|length| length as f32));
    (is_closed && corners.iter().all(Finite::is_all_finite)).then(|| Aabb::around(corners))?
}
