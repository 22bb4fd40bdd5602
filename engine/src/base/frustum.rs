//! Tests of boxes against the six planes that bound a camera's view.

use cgmath::Matrix;
use wide::{CmpGe, CmpLt, f32x4};

use super::{Aabb, Mat4};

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
        let planes = [w + y, w - y, w + x, w - x, w + z, w - z].map(|plane| {
            let normal = [plane.x, plane.y, plane.z].map(f32x4::splat);
            Plane { normal, reach: normal.map(f32x4::abs), offset: f32x4::splat(plane.w) }
        });
        Self { planes }
    }

    /// A bit for each of four boxes that is not wholly beyond any of `planes`.
    #[inline(always)]
    pub(crate) fn sees_four(&self, mut planes: u8, center: &[f32x4; 3], extent: &[f32x4; 3]) -> u64 {
        let mut beyond = f32x4::ZERO;
        while let Some(plane) = self.planes.get(planes.trailing_zeros() as usize) {
            let (distance, reach) = plane.distances(center, extent);
            beyond |= (distance + reach).cmp_lt(f32x4::ZERO);
            planes &= planes - 1;
        }
        !beyond.move_mask() as u64 & 0b1111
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
        self.sees_four(Self::ALL_PLANES, &lanes(bounds.center()), &lanes(bounds.size() / 2.0)) != 0
    }
}
