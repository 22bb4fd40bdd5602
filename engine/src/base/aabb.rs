//! Axis-aligned bounding boxes.

use super::{Affine, Finite, IntoVec3, Mat4, Vec3, vec3};

/// An axis-aligned bounding box. It is never empty: the smallest is a point, and the default is the origin.
#[doc(alias = "aabbox3df")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    min: Vec3,
    max: Vec3,
}

impl Aabb {
    /// The box between two opposite corners, in any order.
    pub fn new(corner: impl IntoVec3, opposite: impl IntoVec3) -> Self {
        let a = corner.into_vec3();
        let b = opposite.into_vec3();
        Self { min: a.zip(b, f32::min), max: a.zip(b, f32::max) }
    }

    /// As `new`, for corners that are known to be in order.
    #[inline]
    pub(crate) fn from_min_max(min: Vec3, max: Vec3) -> Self {
        Self { min, max }
    }

    /// The cube that encloses a sphere.
    pub(crate) fn around_sphere(center: Vec3, radius: f32) -> Self {
        let extent = vec3(radius, radius, radius);
        Self::new(center - extent, center + extent)
    }

    /// The tight box around `points`, if there are any.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        points.into_iter().map(|point| Self { min: point, max: point }).reduce(Self::union)
    }

    /// The corner with the lowest coordinates.
    pub fn min(self) -> Vec3 {
        self.min
    }

    /// The corner with the highest coordinates.
    pub fn max(self) -> Vec3 {
        self.max
    }

    /// The centre of the box.
    pub fn center(self) -> Vec3 {
        self.min / 2.0 + self.max / 2.0
    }

    /// Width, height and depth.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Whether `point` is inside or on the surface.
    pub fn contains(self, point: impl IntoVec3) -> bool {
        let point = point.into_vec3();
        (0..3).all(|axis| (self.min[axis]..=self.max[axis]).contains(&point[axis]))
    }

    /// Whether the two boxes touch or overlap.
    pub fn intersects(self, other: Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    /// The part that the two boxes share, if there is one.
    pub(crate) fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self { min: self.min.zip(other.min, f32::max), max: self.max.zip(other.max, f32::min) };
        self.intersects(other).then_some(shared)
    }

    /// The smallest box that contains both boxes.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.zip(other.min, f32::min), max: self.max.zip(other.max, f32::max) }
    }

    /// The axis-aligned box around this box transformed by `matrix`.
    #[must_use]
    pub fn transformed(self, matrix: Mat4) -> Self {
        let affine = Affine::from(matrix);
        let center = affine.apply(self.center());
        let extent = affine.transform_extent(self.size() / 2.0);
        Self { min: center - extent, max: center + extent }
    }

    /// The eight corners. Bits 0, 1 and 2 of the index choose the high side in X, Y and Z.
    pub fn corners(self) -> [Vec3; 8] {
        let side = |index: usize, axis: usize| if index >> axis & 1 == 0 { self.min[axis] } else { self.max[axis] };
        std::array::from_fn(|index| vec3(side(index, 0), side(index, 1), side(index, 2)))
    }
}

impl Default for Aabb {
    fn default() -> Self {
        Self::new([0.0; 3], [0.0; 3])
    }
}

impl Finite for Aabb {
    fn is_all_finite(&self) -> bool {
        self.min.is_all_finite() && self.max.is_all_finite()
    }
}
