//! Tests of boxes against the six planes that bound a camera's view.

use cgmath::Matrix;
use wide::{CmpGe, CmpLt, f32x4};

use super::{Aabb, Mat4};

/// How a box lies in a frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overlap {
    Outside,
    Partly,
    Inside,
}

#[derive(Clone, Debug)]
pub(crate) struct Frustum {
    /// Each plane's x, y, z and offset, repeated in four lanes. Inside is positive.
    planes: [[f32x4; 4]; 6],
}

impl Frustum {
    pub(crate) fn new(view_projection: Mat4) -> Self {
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| view_projection.row(row));
        let planes = [w + x, w - x, w + y, w - y, w + z, w - z];
        Self { planes: planes.map(|plane| [plane.x, plane.y, plane.z, plane.w].map(f32x4::splat)) }
    }

    /// How far the centres of four boxes are inside each plane, and how far the boxes reach towards it.
    #[inline(always)]
    fn distances(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> impl Iterator<Item = (f32x4, f32x4)> {
        self.planes.iter().map(move |&[x, y, z, offset]| {
            let distance = x * center[0] + y * center[1] + z * center[2] + offset;
            (distance, x.abs() * extent[0] + y.abs() * extent[1] + z.abs() * extent[2])
        })
    }

    /// A bit for each of four boxes that may be in view.
    #[inline(always)]
    pub(crate) fn sees_four(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> u64 {
        let beyond = self.distances(center, extent).map(|(distance, reach)| (distance + reach).cmp_lt(f32x4::ZERO));
        !beyond.fold(f32x4::ZERO, |any, plane| any | plane).move_mask() as u64 & 0b1111
    }

    /// How the union of four boxes lies.
    #[inline]
    pub(crate) fn overlap_of_four(&self, center: &[f32x4; 3], extent: &[f32x4; 3]) -> Overlap {
        if self.sees_four(center, extent) == 0 {
            Overlap::Outside
        } else if self.distances(center, extent).all(|(distance, reach)| distance.cmp_ge(reach).all()) {
            Overlap::Inside
        } else {
            Overlap::Partly
        }
    }

    pub(crate) fn sees(&self, bounds: Aabb) -> bool {
        let lanes = |vector: super::Vec3| [vector.x, vector.y, vector.z].map(f32x4::splat);
        self.sees_four(&lanes(bounds.center()), &lanes(bounds.size() / 2.0)) != 0
    }
}
