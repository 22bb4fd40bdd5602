//! Vector maths: short names for cgmath's types, argument conversions, finiteness checks and a SIMD sine.

use std::cell::Cell;
use std::fmt::Debug;

use cgmath::InnerSpace;
pub use cgmath::{vec2, vec3};
use wide::{CmpEq, CmpLt, f32x4, i32x4};

/// A point or direction in the plane.
pub type Vec2 = cgmath::Vector2<f32>;
/// A point or direction: X is right, Y up, Z into the screen.
#[doc(alias = "vector3df")]
pub type Vec3 = cgmath::Vector3<f32>;
/// A matrix that acts on column vectors.
#[doc(alias = "matrix4")]
pub type Mat4 = cgmath::Matrix4<f32>;
/// A rotation.
pub type Quat = cgmath::Quaternion<f32>;

/// What setters accept for a [`Vec3`]: a vector, a point, an array or a tuple, of three numbers or of two.
pub trait IntoVec3: Sized {
    /// The value as a vector, with this `z` if it has only two numbers.
    fn into_vec3_or(self, z: f32) -> Vec3;

    /// The value as a vector, with z = 0 if it has only two numbers.
    #[inline]
    fn into_vec3(self) -> Vec3 {
        self.into_vec3_or(0.0)
    }
}

/// What setters accept for a [`Vec2`]: a vector, an array or a tuple.
pub trait IntoVec2 {
    /// The value as a vector.
    fn into_vec2(self) -> Vec2;
}

macro_rules! impl_from_three_components {
    ($($source:ty),*) => {$(
        impl IntoVec3 for $source {
            #[inline]
            fn into_vec3_or(self, _: f32) -> Vec3 {
                let [x, y, z]: [f32; 3] = self.into();
                vec3(x, y, z)
            }
        }
    )*};
}

macro_rules! impl_from_two_components {
    ($($source:ty),*) => {$(
        impl IntoVec2 for $source {
            #[inline]
            fn into_vec2(self) -> Vec2 {
                self.into()
            }
        }

        impl IntoVec3 for $source {
            #[inline]
            fn into_vec3_or(self, z: f32) -> Vec3 {
                self.into_vec2().extend(z)
            }
        }
    )*};
}

impl_from_three_components!(Vec3, cgmath::Point3<f32>, [f32; 3], (f32, f32, f32));
impl_from_two_components!(Vec2, [f32; 2], (f32, f32));

/// A value that a setter checks for NaN and infinity.
pub(crate) trait Finite: Debug {
    fn is_all_finite(&self) -> bool;
}

impl Finite for f32 {
    #[inline]
    fn is_all_finite(&self) -> bool {
        self.is_finite()
    }
}

impl Finite for Vec2 {
    fn is_all_finite(&self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

impl Finite for Vec3 {
    #[inline]
    fn is_all_finite(&self) -> bool {
        let magnitudes = f32x4::new([self.x, self.y, self.z, self.z]).abs();
        magnitudes.cmp_lt(f32x4::splat(f32::INFINITY)).move_mask() == 0b1111
    }
}

thread_local! {
    /// How many values `check_finite` has rejected on this thread. The test kit reads it to catch animators that
    /// produce NaN.
    pub(crate) static NON_FINITE_REJECTIONS: Cell<u64> = const { Cell::new(0) };
}

/// Whether `value` is free of NaN and infinity. If it is not, logs a warning that names the setter `name`.
#[inline(always)]
pub(crate) fn check_finite<T: Finite + Clone>(name: &str, value: &T) -> bool {
    // `warn` takes the value by copy. A reference would force the caller to spill the value to memory before every
    // check.
    #[cold]
    #[inline(never)]
    fn warn(name: &str, value: impl Debug) {
        NON_FINITE_REJECTIONS.set(NON_FINITE_REJECTIONS.get().wrapping_add(1));
        log::warn!("{name} was given {value:?}, which is not finite; nothing was changed");
    }
    let finite = value.is_all_finite();
    if !finite {
        warn(name, value.clone());
    }
    finite
}

/// `vector` normalised, or `None` if it is zero or not finite.
pub(crate) fn try_normalize(vector: Vec3) -> Option<Vec3> {
    // Dividing by the largest component first keeps the squares from overflowing or underflowing.
    let scaled = vector / vector.x.abs().max(vector.y.abs()).max(vector.z.abs());
    if scaled.is_all_finite() { Some(scaled.normalize()) } else { None }
}

/// An arbitrary unit vector perpendicular to the unit vector `axis`.
pub(crate) fn perpendicular_to(axis: Vec3) -> Vec3 {
    let reference = if axis.x.abs() < 0.9 { Vec3::unit_x() } else { Vec3::unit_z() };
    (reference - axis * reference.dot(axis)).normalize()
}

/// Sines and cosines of four angles, within 2e-7, and exact at every multiple of 90 degrees.
#[inline(always)]
pub(crate) fn sin_cos_degrees(degrees: f32x4) -> (f32x4, f32x4) {
    // Reduce each angle to within 45 degrees of a multiple of 90, where short polynomials are accurate.
    let quadrant = (degrees * (1.0 / 90.0)).fast_round_int();
    let remainder = degrees - quadrant.round_float() * 90.0;
    // The clamp only matters for angles so large that an f32 cannot tell their quadrant.
    let x = remainder.fast_max(f32x4::splat(-46.0)).fast_min(f32x4::splat(46.0)) * 1f32.to_radians();
    let x2 = x * x;
    let sin = x + x * x2 * ((x2 * -1.951_529_6e-4 + 8.332_161e-3) * x2 - 1.666_665_5e-1);
    let cos = 1.0 + x2 * (((x2 * 2.443_315_7e-5 - 1.388_731_6e-3) * x2 + 4.166_664_6e-2) * x2 - 0.5);

    // Undo the reduction: odd quadrants swap sine and cosine, and bit 1 of the quadrant becomes the sign bit.
    let as_mask = bytemuck::cast::<i32x4, f32x4>;
    let even = as_mask((quadrant & i32x4::splat(1)).cmp_eq(i32x4::splat(0)));
    let sign_in = |quadrant: i32x4| as_mask((quadrant & i32x4::splat(2)) << 30);
    (even.blend(sin, cos) ^ sign_in(quadrant), even.blend(cos, sin) ^ sign_in(quadrant + i32x4::splat(1)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_polynomial_sine_agrees_with_the_exact_one() {
        for tenths in -10_000..10_000 {
            let degrees = tenths as f32 / 10.0;
            let (sin, cos) = sin_cos_degrees(f32x4::splat(degrees));
            let exact = f64::from(degrees).to_radians().sin_cos();
            assert!((f64::from(sin.to_array()[0]) - exact.0).abs() < 2e-7, "sin {degrees}");
            assert!((f64::from(cos.to_array()[0]) - exact.1).abs() < 2e-7, "cos {degrees}");
        }
        let (sin, cos) = sin_cos_degrees(f32x4::new([90.0, 180.0, -90.0, 720.0]));
        assert_eq!((sin.to_array(), cos.to_array()), ([1.0, 0.0, -1.0, 0.0], [0.0, -1.0, 0.0, 1.0]));
    }
}
