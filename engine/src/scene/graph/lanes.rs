//! SIMD transform maths on four nodes at once, in structure-of-arrays form.
//!
//! Each `f32x4` holds one component, such as the x of a position, with a lane for each of four neighbouring slots.

use std::array::from_fn;

use wide::{CmpEq, f32x4};

use crate::base::{Affine, Quat, Vec2, Vec3, sin_cos_degrees};

/// Four vectors, as their four x, their four y and their four z.
pub(super) type WideVec3 = [f32x4; 3];

/// Four 3 x 3 matrices, by row and then column.
pub(super) type WideMat3 = [WideVec3; 3];

/// Four unit quaternions.
#[derive(Clone, Copy, Default)]
pub(super) struct WideQuat {
    vector: WideVec3,
    scalar: f32x4,
}

pub(super) const ZEROS: WideVec3 = [f32x4::ZERO; 3];

#[inline]
pub(super) fn get(vectors: &WideVec3, lane: usize) -> Vec3 {
    from_fn::<_, 3, _>(|axis| vectors[axis].as_array_ref()[lane]).into()
}

#[inline]
pub(super) fn set(vectors: &mut WideVec3, lane: usize, value: Vec3) {
    vectors[0].as_array_mut()[lane] = value.x;
    vectors[1].as_array_mut()[lane] = value.y;
    vectors[2].as_array_mut()[lane] = value.z;
}

#[inline]
pub(super) fn get_quat(quaternions: &WideQuat, lane: usize) -> Quat {
    Quat::from_sv(quaternions.scalar.as_array_ref()[lane], get(&quaternions.vector, lane))
}

#[inline]
pub(super) fn set_quat(quaternions: &mut WideQuat, lane: usize, value: Quat) {
    set(&mut quaternions.vector, lane, value.v);
    quaternions.scalar.as_array_mut()[lane] = value.s;
}

/// Four boxes, each by its centre and half its size.
#[derive(Clone, Copy)]
pub(super) struct WideAabb {
    pub(super) center: WideVec3,
    pub(super) extent: WideVec3,
}

impl WideAabb {
    pub(super) const POINTS: Self = Self { center: ZEROS, extent: ZEROS };
}

#[inline(always)]
fn are_zero(vectors: &WideVec3) -> bool {
    (vectors[0] | vectors[1] | vectors[2]).cmp_eq(f32x4::ZERO).all()
}

/// The matrices Rz · Ry · Rx · S, from Euler angles and scales.
#[inline(always)]
pub(super) fn rotation_scale(degrees: &WideVec3, scale: &WideVec3) -> WideMat3 {
    if are_zero(degrees) {
        let zero = f32x4::ZERO;
        return [[scale[0], zero, zero], [zero, scale[1], zero], [zero, zero, scale[2]]];
    }
    let [(sx, cx), (sy, cy), (sz, cz)] = each_axis(|axis| sin_cos_degrees(degrees[axis]));
    let scaled = |x: f32x4, y: f32x4, z: f32x4| [x * scale[0], y * scale[1], z * scale[2]];
    [
        scaled(cy * cz, sx * sy * cz - cx * sz, cx * sy * cz + sx * sz),
        scaled(cy * sz, sx * sy * sz + cx * cz, cx * sy * sz - sx * cz),
        scaled(-sy, sx * cy, cx * cy),
    ]
}

/// As `rotation_scale`, but the lanes of the mask `uses_quaternion` take their rotation from `quaternions`.
#[inline(never)]
pub(super) fn mixed_rotation_scale(
    uses_quaternion: f32x4,
    quaternions: &WideQuat,
    degrees: &WideVec3,
    scale: &WideVec3,
) -> WideMat3 {
    let WideQuat { vector: [x, y, z], scalar: w } = *quaternions;
    let [x2, y2, z2] = [x + x, y + y, z + z];
    let scaled = |x: f32x4, y: f32x4, z: f32x4| [x * scale[0], y * scale[1], z * scale[2]];
    let from_quaternions = [
        scaled(1.0 - y * y2 - z * z2, x * y2 - w * z2, x * z2 + w * y2),
        scaled(x * y2 + w * z2, 1.0 - x * x2 - z * z2, y * z2 - w * x2),
        scaled(x * z2 - w * y2, y * z2 + w * x2, 1.0 - x * x2 - y * y2),
    ];
    if uses_quaternion.all() {
        return from_quaternions;
    }
    let from_angles = rotation_scale(&each_axis(|axis| uses_quaternion.blend(f32x4::ZERO, degrees[axis])), scale);
    each_axis(|row| each_axis(|column| uses_quaternion.blend(from_quaternions[row][column], from_angles[row][column])))
}

/// The matrices of sheared nodes: `rotation`, then a separate rotation of the x and y axes, then S, then the skew.
#[inline(never)]
pub(super) fn rotation_scale_shear(
    rotation: &WideMat3,
    scale: &WideVec3,
    skews: [Vec2; 4],
    axis_angles: [Vec2; 4],
    z_leans: [Vec2; 4],
) -> WideMat3 {
    let sin_cos = |angles: [Vec2; 4], axis: usize| sin_cos_degrees(f32x4::new(angles.map(|angles| angles[axis])));
    let (sin_x, cos_x) = sin_cos(axis_angles, 0);
    let (sin_y, cos_y) = sin_cos(axis_angles, 1);
    let [tan_x, tan_y] = [0, 1].map(|axis| f32x4::new(skews.map(|skew| skew[axis].to_radians().tan())));
    let [lean_x, lean_y] = [0, 1].map(|axis| f32x4::new(z_leans.map(|lean| lean[axis])));
    rotation.map(|[x, y, z]| {
        let x_axis = (x * cos_x + y * sin_x) * scale[0];
        let y_axis = (y * cos_y - x * sin_y) * scale[1];
        [x_axis + y_axis * tan_y, y_axis + x_axis * tan_x, z * scale[2] + x_axis * lean_x + y_axis * lean_y]
    })
}

/// Four 3 x 4 affine transforms, by row and then column.
pub(super) type WideAffine = [[f32x4; 4]; 3];

/// Joins linear parts and translations.
#[inline(always)]
pub(super) fn affine(linear: &WideMat3, position: &WideVec3) -> WideAffine {
    each_axis(|axis| [linear[axis][0], linear[axis][1], linear[axis][2], position[axis]])
}

/// One transform in all four lanes.
#[inline(always)]
pub(super) fn splat(transform: &Affine) -> WideAffine {
    each_axis(|axis| {
        let [x, y, z, w] = transform.rows[axis].to_array();
        [f32x4::splat(x), f32x4::splat(y), f32x4::splat(z), f32x4::splat(w)]
    })
}

/// Four transforms, one in each lane.
#[inline(always)]
pub(super) fn interleave([a, b, c, d]: [&Affine; 4]) -> WideAffine {
    each_axis(|axis| f32x4::transpose([a.rows[axis], b.rows[axis], c.rows[axis], d.rows[axis]]))
}

/// The inverse of `interleave`.
#[inline(always)]
pub(super) fn deinterleave(rows: &WideAffine) -> [Affine; 4] {
    let [x, y, z] = each_axis(|axis| f32x4::transpose(rows[axis]));
    from_fn(|lane| Affine { rows: [x[lane], y[lane], z[lane]] })
}

/// Multiplies four parents' absolute transforms by their children's relative ones.
#[inline(always)]
pub(super) fn compose(parents: WideAffine, linear: &WideMat3, position: &WideVec3) -> WideAffine {
    each_axis(|axis| {
        let column = |index: usize| dot(&parents[axis], &[linear[0][index], linear[1][index], linear[2][index]]);
        [column(0), column(1), column(2), dot(&parents[axis], position) + parents[axis][3]]
    })
}

/// The axis-aligned boxes around four transformed boxes.
#[inline(always)]
pub(super) fn transform_boxes(rows: &WideAffine, local: &WideAabb) -> WideAabb {
    let abs = |[x, y, z, w]: [f32x4; 4]| [x.abs(), y.abs(), z.abs(), w];
    WideAabb {
        center: each_axis(|axis| dot(&rows[axis], &local.center) + rows[axis][3]),
        extent: each_axis(|axis| dot(&abs(rows[axis]), &local.extent)),
    }
}

#[inline(always)]
fn dot(row: &[f32x4; 4], vectors: &WideVec3) -> f32x4 {
    row[0] * vectors[0] + row[1] * vectors[1] + row[2] * vectors[2]
}

/// As `array::from_fn`, but certain to be unrolled.
#[inline(always)]
fn each_axis<T>(value: impl Fn(usize) -> T) -> [T; 3] {
    [value(0), value(1), value(2)]
}
