//! Transform maths on four nodes at once. Each `f32x4` holds the same number of four neighbouring slots.

use std::array::from_fn;

use wide::{CmpEq, f32x4};

use crate::base::{Affine, Vec2, Vec3, sin_cos_degrees};

/// Four vectors: their x, their y and their z.
pub(super) type Vectors = [f32x4; 3];

/// Four 3 x 3 matrices, by row and then column.
pub(super) type Bases = [Vectors; 3];

pub(super) const ZEROS: Vectors = [f32x4::ZERO; 3];

#[inline]
pub(super) fn get(vectors: &Vectors, lane: usize) -> Vec3 {
    from_fn::<_, 3, _>(|axis| vectors[axis].as_array_ref()[lane]).into()
}

#[inline]
pub(super) fn set(vectors: &mut Vectors, lane: usize, value: Vec3) {
    vectors[0].as_array_mut()[lane] = value.x;
    vectors[1].as_array_mut()[lane] = value.y;
    vectors[2].as_array_mut()[lane] = value.z;
}

/// Four boxes, each by its centre and half its size.
#[derive(Clone, Copy)]
pub(super) struct Boxes {
    pub(super) center: Vectors,
    pub(super) extent: Vectors,
}

impl Boxes {
    pub(super) const POINTS: Self = Self { center: ZEROS, extent: ZEROS };
}

/// The sines and cosines of four nodes' angles, by axis.
pub(super) type Turns = [(f32x4, f32x4); 3];

#[inline(always)]
pub(super) fn are_zero(vectors: &Vectors) -> bool {
    (vectors[0] | vectors[1] | vectors[2]).cmp_eq(f32x4::ZERO).all()
}

/// Rz · Ry · Rx · S.
#[inline(always)]
pub(super) fn bases(degrees: &Vectors, scale: &Vectors) -> Bases {
    if are_zero(degrees) {
        unturned_bases(scale)
    } else {
        turned_bases(each_axis(|axis| sin_cos_degrees(degrees[axis])), scale)
    }
}

#[inline(always)]
pub(super) fn unturned_bases(scale: &Vectors) -> Bases {
    let zero = f32x4::ZERO;
    [[scale[0], zero, zero], [zero, scale[1], zero], [zero, zero, scale[2]]]
}

#[inline(always)]
pub(super) fn turned_bases([(sx, cx), (sy, cy), (sz, cz)]: Turns, scale: &Vectors) -> Bases {
    let scaled = |x: f32x4, y: f32x4, z: f32x4| [x * scale[0], y * scale[1], z * scale[2]];
    [
        scaled(cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz),
        scaled(cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz),
        scaled(-sy, sx * cy, cx * cy),
    ]
}

/// Rz · Ry · Rx, then the x and y axes turned apart, then S, then the skew.
#[inline(never)]
pub(super) fn slanted_bases(degrees: &Vectors, scale: &Vectors, skews: [Vec2; 4], axis_angles: [Vec2; 4]) -> Bases {
    let sin_cos = |angles: [Vec2; 4], axis: usize| sin_cos_degrees(f32x4::new(angles.map(|angles| angles[axis])));
    let ((sin_x, cos_x), (sin_y, cos_y)) = (sin_cos(axis_angles, 0), sin_cos(axis_angles, 1));
    let [tan_x, tan_y] = [0, 1].map(|axis| f32x4::new(skews.map(|skew| skew[axis].to_radians().tan())));
    bases(degrees, &[f32x4::ONE; 3]).map(|[x, y, z]| {
        let (x, y) = ((x * cos_x + y * sin_x) * scale[0], (y * cos_y - x * sin_y) * scale[1]);
        [x + y * tan_y, y + x * tan_x, z * scale[2]]
    })
}

/// Four transforms, by row and then column.
pub(super) type Rows = [[f32x4; 4]; 3];

#[inline(always)]
pub(super) fn rows(basis: &Bases, position: &Vectors) -> Rows {
    each_axis(|axis| [basis[axis][0], basis[axis][1], basis[axis][2], position[axis]])
}

/// One transform, four times.
#[inline(always)]
pub(super) fn spread(transform: &Affine) -> Rows {
    each_axis(|axis| {
        let [x, y, z, w] = transform.rows[axis].to_array();
        [f32x4::splat(x), f32x4::splat(y), f32x4::splat(z), f32x4::splat(w)]
    })
}

#[inline(always)]
pub(super) fn interleave([a, b, c, d]: [&Affine; 4]) -> Rows {
    each_axis(|axis| f32x4::transpose([a.rows[axis], b.rows[axis], c.rows[axis], d.rows[axis]]))
}

#[inline(always)]
pub(super) fn separate(rows: &Rows) -> [Affine; 4] {
    let [x, y, z] = each_axis(|axis| f32x4::transpose(rows[axis]));
    from_fn(|lane| Affine { rows: [x[lane], y[lane], z[lane]] })
}

/// Places four nodes under their parents.
#[inline(always)]
pub(super) fn compose(parents: Rows, basis: &Bases, position: &Vectors) -> Rows {
    each_axis(|axis| {
        let column = |index: usize| dot(&parents[axis], &[basis[0][index], basis[1][index], basis[2][index]]);
        [column(0), column(1), column(2), dot(&parents[axis], position) + parents[axis][3]]
    })
}

/// The axis-aligned boxes around four transformed ones.
#[inline(always)]
pub(super) fn move_boxes(rows: &Rows, local: &Boxes) -> Boxes {
    let reach = |[x, y, z, w]: [f32x4; 4]| [x.abs(), y.abs(), z.abs(), w];
    Boxes {
        center: each_axis(|axis| dot(&rows[axis], &local.center) + rows[axis][3]),
        extent: each_axis(|axis| dot(&reach(rows[axis]), &local.extent)),
    }
}

#[inline(always)]
fn dot(row: &[f32x4; 4], vectors: &Vectors) -> f32x4 {
    row[0] * vectors[0] + row[1] * vectors[1] + row[2] * vectors[2]
}

/// `array::from_fn`, but sure to be unrolled.
#[inline(always)]
fn each_axis<T>(value: impl Fn(usize) -> T) -> [T; 3] {
    [value(0), value(1), value(2)]
}
