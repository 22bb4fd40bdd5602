//! Transform maths on four nodes at once. Each `f32x4` holds the same number of four neighbouring slots.

use std::array::from_fn;

use wide::f32x4;

use crate::base::{Affine, Vec3, sin_cos_degrees};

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

/// Rz · Ry · Rx · S, written out.
#[inline(always)]
pub(super) fn bases(degrees: &Vectors, scale: &Vectors) -> Bases {
    let (sx, cx) = sin_cos_degrees(degrees[0]);
    let (sy, cy) = sin_cos_degrees(degrees[1]);
    let (sz, cz) = sin_cos_degrees(degrees[2]);
    let scaled = |x: f32x4, y: f32x4, z: f32x4| [x * scale[0], y * scale[1], z * scale[2]];
    [
        scaled(cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz),
        scaled(cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz),
        scaled(-sy, sx * cy, cx * cy),
    ]
}

/// Places four nodes under their parents. Gives their absolute transforms, and their boxes in the world.
#[inline(always)]
pub(super) fn compose(parents: [&Affine; 4], basis: &Bases, position: &Vectors, local: &Boxes) -> ([Affine; 4], Boxes) {
    let (mut absolute, mut boxes) = ([Affine::IDENTITY; 4], Boxes::POINTS);
    let dot = |row: &[f32x4; 4], x: f32x4, y: f32x4, z: f32x4| row[0] * x + row[1] * y + row[2] * z;
    for axis in 0..3 {
        let parent = f32x4::transpose(from_fn(|lane| parents[lane].rows[axis]));
        let column = |index: usize| dot(&parent, basis[0][index], basis[1][index], basis[2][index]);
        let row = [column(0), column(1), column(2), dot(&parent, position[0], position[1], position[2]) + parent[3]];

        boxes.center[axis] = dot(&row, local.center[0], local.center[1], local.center[2]) + row[3];
        let reach = [row[0].abs(), row[1].abs(), row[2].abs(), f32x4::ZERO];
        boxes.extent[axis] = dot(&reach, local.extent[0], local.extent[1], local.extent[2]);
        for (transform, own_row) in absolute.iter_mut().zip(f32x4::transpose(row)) {
            transform.rows[axis] = own_row;
        }
    }
    (absolute, boxes)
}
