//! The compact form in which absolute transforms are stored and handed to the driver.

use cgmath::InnerSpace;
use wide::{CmpEq, f32x4};

use super::{Mat4, Vec3, vec3};

/// An affine transform: the top three rows of a 4 x 4 matrix whose last row is 0 0 0 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Affine {
    pub(crate) rows: [f32x4; 3],
}

impl Affine {
    pub(crate) const IDENTITY: Self = Self {
        rows: [f32x4::new([1.0, 0.0, 0.0, 0.0]), f32x4::new([0.0, 1.0, 0.0, 0.0]), f32x4::new([0.0, 0.0, 1.0, 0.0])],
    };

    #[inline]
    pub(crate) fn is_identity(&self) -> bool {
        let is_same = |row: usize| self.rows[row].cmp_eq(Self::IDENTITY.rows[row]);
        (is_same(0) & is_same(1) & is_same(2)).all()
    }

    #[inline]
    pub(crate) fn column(&self, index: usize) -> Vec3 {
        self.rows.map(|row| row.as_array_ref()[index]).into()
    }

    /// The translation.
    #[inline]
    pub(crate) fn position(&self) -> Vec3 {
        self.column(3)
    }

    /// Transforms a point.
    #[inline]
    pub(crate) fn apply(&self, point: Vec3) -> Vec3 {
        self.column(0) * point.x + self.column(1) * point.y + self.column(2) * point.z + self.position()
    }

    /// The matrix product: the transform that applies `first`, and then this one.
    #[inline(always)]
    pub(crate) fn times(&self, first: &Self) -> Self {
        let translation_lane = f32x4::new([0.0, 0.0, 0.0, f32::from_bits(u32::MAX)]);
        let product_row = |row: f32x4| {
            let [x, y, z, _] = row.to_array();
            (first.rows[0] * x + first.rows[1] * y) + (first.rows[2] * z + (row & translation_lane))
        };
        Self { rows: [product_row(self.rows[0]), product_row(self.rows[1]), product_row(self.rows[2])] }
    }

    /// The sum of the transforms, each multiplied by its weight, as linear blend skinning needs it.
    #[inline(always)]
    pub(crate) fn weighted_sum<'a>(terms: impl Iterator<Item = (&'a Self, f32)>) -> Self {
        let add =
            |sum: [f32x4; 3], (term, weight): (&Self, f32)| [0, 1, 2].map(|row| sum[row] + term.rows[row] * weight);
        Self { rows: terms.fold([f32x4::ZERO; 3], add) }
    }

    /// Whether the determinant is negative, so that the transform flips the winding of triangles.
    #[inline]
    pub(crate) fn mirrors(&self) -> bool {
        self.column(0).cross(self.column(1)).dot(self.column(2)) < 0.0
    }

    /// The columns of the matrix that transforms normals: the inverse transpose, times some positive factor.
    #[inline]
    pub(crate) fn normal_matrix(&self) -> [Vec3; 3] {
        let [x, y, z] = [0, 1, 2].map(|index| self.column(index));
        let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
        if self.mirrors() { cofactors.map(|column| -column) } else { cofactors }
    }

    /// Half the size of the axis-aligned box around a transformed box of half size `extent`.
    #[inline]
    pub(crate) fn transform_extent(&self, extent: Vec3) -> Vec3 {
        let half_size = |row: f32x4| (row.abs() * f32x4::new([extent.x, extent.y, extent.z, 0.0])).reduce_add();
        vec3(half_size(self.rows[0]), half_size(self.rows[1]), half_size(self.rows[2]))
    }
}

impl From<Mat4> for Affine {
    fn from(m: Mat4) -> Self {
        Self { rows: [0, 1, 2].map(|row| f32x4::new([m.x[row], m.y[row], m.z[row], m.w[row]])) }
    }
}

impl From<Affine> for Mat4 {
    fn from(affine: Affine) -> Self {
        let [x, y, z] = [0, 1, 2].map(|index| affine.column(index).extend(0.0));
        Self::from_cols(x, y, z, affine.position().extend(1.0))
    }
}
