//! Vector and quaternion arithmetic on four joints at once, as a structure of arrays: one joint in each SIMD lane.
//!
//! A lane's result must never depend on the values in the other lanes.

use std::array::from_fn;

use wide::{CmpEq, CmpGe, CmpGt, CmpLe, CmpLt, f32x4};

use crate::base::Affine;

/// How many joints share one wide value.
pub(super) const LANES: usize = 4;

/// The x, y and z of four vectors.
pub(super) type WideVec3 = [f32x4; 3];
/// The x, y, z and w of four quaternions.
pub(super) type WideQuat = [f32x4; 4];

pub(super) const IDENTITY_ROTATIONS: WideQuat = [f32x4::ZERO, f32x4::ZERO, f32x4::ZERO, f32x4::ONE];

/// How many terms of the series for slerp's weights follow the constant one.
const SERIES_TERMS: usize = 4;
/// The largest `1 - cos` between two quaternions at which the series is within 2e-7: a turn of about 58 degrees.
const SERIES_LIMIT: f32 = 0.125;
/// The limit for an amount outside 0 to 1. There the series only stands in where the exact formula divides by zero.
const EXTRAPOLATING_SERIES_LIMIT: f32 = 1e-6;

#[inline(always)]
pub(super) fn read_lane<const N: usize>(wide: &[f32x4; N], lane: usize) -> [f32; N] {
    from_fn(|index| wide[index].as_array_ref()[lane])
}

#[inline(always)]
pub(super) fn write_lane<const N: usize>(wide: &mut [f32x4; N], lane: usize, value: [f32; N]) {
    for (component, value) in wide.iter_mut().zip(value) {
        component.as_array_mut()[lane] = value;
    }
}

/// Takes the lanes in which `mask` is set from `chosen`, and the rest from `other`.
#[inline(always)]
pub(super) fn select_lanes<const N: usize>(mask: f32x4, chosen: &[f32x4; N], other: &[f32x4; N]) -> [f32x4; N] {
    from_fn(|index| mask.blend(chosen[index], other[index]))
}

/// The weights of an interpolation, worked out once for all the joints that share its amount.
///
/// Slerp weighs an end by `sin(t θ) / sin θ`. That ratio is a power series in `1 - cos θ` whose coefficients depend
/// only on `t` (Eberly, "A Fast and Accurate Algorithm for Computing SLERP"), so it needs no trigonometry.
pub(super) struct Interpolator {
    /// The coefficients for the start, lowest power first. The first is the weight of a linear interpolation.
    from_series: [f32x4; SERIES_TERMS + 1],
    to_series: [f32x4; SERIES_TERMS + 1],
    series_limit: f32x4,
}

impl Interpolator {
    /// An amount of 0 gives the start, and 1 the end.
    #[inline]
    pub(super) fn new(amount: f32x4) -> Self {
        let is_between_ends = amount.cmp_ge(f32x4::ZERO) & amount.cmp_le(f32x4::ONE);
        Self {
            from_series: slerp_series(f32x4::ONE - amount),
            to_series: slerp_series(amount),
            series_limit: is_between_ends.blend(SERIES_LIMIT.into(), EXTRAPOLATING_SERIES_LIMIT.into()),
        }
    }

    #[inline(always)]
    pub(super) fn amount(&self) -> f32x4 {
        self.to_series[0]
    }

    #[inline(always)]
    pub(super) fn lerp(&self, from: &WideVec3, to: &WideVec3) -> WideVec3 {
        from_fn(|axis| from[axis] * self.from_series[0] + to[axis] * self.to_series[0])
    }

    /// Spherical linear interpolation of unit quaternions, along the shorter arc.
    #[inline(always)]
    pub(super) fn slerp(&self, from: &WideQuat, to: &WideQuat) -> WideQuat {
        let signed_cosine = dot(from, to);
        let cosine = signed_cosine.abs();
        let distance = f32x4::ONE - cosine;
        let mut from_weight = polynomial(&self.from_series, distance);
        let mut to_weight = polynomial(&self.to_series, distance);
        let is_far = distance.cmp_gt(self.series_limit);
        if is_far.any() {
            from_weight = is_far.blend(exact_slerp_weight(self.from_series[0], cosine), from_weight);
            to_weight = is_far.blend(exact_slerp_weight(self.to_series[0], cosine), to_weight);
        }
        let to_weight = to_weight.flip_signs(signed_cosine);
        from_fn(|index| from[index] * from_weight + to[index] * to_weight)
    }
}

#[inline(always)]
fn slerp_series(amount: f32x4) -> [f32x4; SERIES_TERMS + 1] {
    let mut series = [amount; SERIES_TERMS + 1];
    for power in 1..=SERIES_TERMS {
        let n = power as f32;
        series[power] = series[power - 1] * (n * n - amount * amount) * (1.0 / (n * (2.0 * n + 1.0)));
    }
    series
}

#[inline(always)]
fn polynomial(coefficients: &[f32x4; SERIES_TERMS + 1], x: f32x4) -> f32x4 {
    let [c0, c1, c2, c3, c4] = *coefficients;
    c0 + x * (c1 + x * (c2 + x * (c3 + x * c4)))
}

#[inline(never)]
fn exact_slerp_weight(amount: f32x4, cosine: f32x4) -> f32x4 {
    let angle = cosine.acos();
    (angle * amount).sin() / angle.sin()
}

#[inline(always)]
fn dot(a: &WideQuat, b: &WideQuat) -> f32x4 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

/// The rotations at unit length. A lane whose length is zero or not finite gets the identity.
pub(super) fn unit_rotations(rotations: &WideQuat) -> WideQuat {
    let length_squared = dot(rotations, rotations);
    let is_usable = length_squared.cmp_ge(f32::MIN_POSITIVE) & length_squared.cmp_lt(f32::INFINITY);
    let length = length_squared.sqrt();
    select_lanes(is_usable, &rotations.map(|component| component / length), &IDENTITY_ROTATIONS)
}

/// The inverses of unit quaternions.
#[inline(always)]
pub(super) fn conjugates(&[x, y, z, w]: &WideQuat) -> WideQuat {
    [-x, -y, -z, w]
}

/// The quaternion products `a b`, which rotate by `b` first.
#[inline(always)]
pub(super) fn quat_products(&[ax, ay, az, aw]: &WideQuat, &[bx, by, bz, bw]: &WideQuat) -> WideQuat {
    [
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    ]
}

/// `dividend / divisor`, or 1 where the divisor is 0.
#[inline(always)]
pub(super) fn ratio_or_one(dividend: f32x4, divisor: f32x4) -> f32x4 {
    divisor.cmp_eq(f32x4::ZERO).blend(f32x4::ONE, dividend / divisor)
}

/// Each lane's matrix: scale, then rotation, then translation.
#[inline(always)]
pub(super) fn lane_matrices(position: &WideVec3, rotation: &WideQuat, scale: &WideVec3) -> [Affine; LANES] {
    let [x, y, z, w] = *rotation;
    let [x2, y2, z2] = [x + x, y + y, z + z];
    let [xx, yy, zz] = [x * x2, y * y2, z * z2];
    let [xy, xz, yz] = [x * y2, x * z2, y * z2];
    let [wx, wy, wz] = [w * x2, w * y2, w * z2];
    let [sx, sy, sz] = *scale;
    let top = f32x4::transpose([(1.0 - yy - zz) * sx, (xy - wz) * sy, (xz + wy) * sz, position[0]]);
    let middle = f32x4::transpose([(xy + wz) * sx, (1.0 - xx - zz) * sy, (yz - wx) * sz, position[1]]);
    let bottom = f32x4::transpose([(xz - wy) * sx, (yz + wx) * sy, (1.0 - xx - yy) * sz, position[2]]);
    from_fn(|lane| Affine { rows: [top[lane], middle[lane], bottom[lane]] })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slerp_turns_at_a_constant_rate_on_both_sides_of_the_series_limit() {
        let about_z = |degrees: f32| {
            let (sin, cos) = (degrees / 2.0).to_radians().sin_cos();
            [0.0, 0.0, sin, cos].map(f32x4::splat)
        };
        for degrees in [0.0, 0.01, 1.0, 30.0, 57.0, 59.0, 120.0, 179.0, -100.0] {
            for amount in [0.0, 0.1, 0.5, 0.75, 1.0, 2.5, -1.0] {
                let actual = Interpolator::new(amount.into()).slerp(&about_z(20.0), &about_z(20.0 + degrees));
                let expected = about_z(20.0 + degrees * amount);
                for (actual, expected) in read_lane(&actual, 0).into_iter().zip(read_lane(&expected, 0)) {
                    assert!((actual - expected).abs() < 2e-6, "{amount} of {degrees}: {actual} for {expected}");
                }
            }
        }
    }
}
