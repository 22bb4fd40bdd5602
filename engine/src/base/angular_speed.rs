//! The public face of fixed-point phases: angles and sines of something that turns at a constant rate.

use std::f64::consts::TAU;

use wide::f32x4;

use super::{STEPS_PER_DEGREE, Vec3, phase_of, point_on_ellipse, steps_in, vec3};

/// A constant rate of turning, which gives the angle, sine and cosine at any time. The angle is 0 at time 0.
///
/// The results are as exact after years as in the first second. The sines come from the table that the built-in
/// animators use. A rate that is not finite counts as 0.
///
/// ```
/// # use marshlight::prelude::*;
/// let speed = AngularSpeed::from_lap_ms(4000);
/// let bob = Animator::pure(move |time_ms, transform| transform.position.y = speed.sin_cos_at(time_ms).0);
/// assert_eq!(speed.degrees_at(5000), 90.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AngularSpeed {
    phase_per_ms: u64,
}

impl AngularSpeed {
    /// A rate in degrees a second. A negative rate turns the other way.
    pub fn from_degrees_per_second(degrees: f32) -> Self {
        Self { phase_per_ms: phase_of(f64::from(degrees) / (360.0 * 1000.0)) }
    }

    /// A rate in radians a millisecond, which is Irrlicht's unit.
    pub fn from_radians_per_ms(radians: f64) -> Self {
        Self { phase_per_ms: phase_of(radians / TAU) }
    }

    /// One full turn every `lap_ms`. With 0 nothing turns.
    pub fn from_lap_ms(lap_ms: u64) -> Self {
        Self { phase_per_ms: phase_of((lap_ms as f64).recip()) }
    }

    /// The angle at `time_ms`, from 0 up to 360 degrees, to the nearest 1/8192 of a degree.
    #[inline]
    pub fn degrees_at(self, time_ms: u64) -> f32 {
        steps_in(self.phase_at(time_ms)) as f32 / STEPS_PER_DEGREE as f32
    }

    /// The sine and the cosine of the angle at `time_ms`, within 2e-7.
    #[inline]
    pub fn sin_cos_at(self, time_ms: u64) -> (f32, f32) {
        let point = self.point_at(time_ms, vec3(0.0, 0.0, 0.0), Vec3::unit_x(), Vec3::unit_y());
        (point.y, point.x)
    }

    /// The point `center + cos_axis * cos + sin_axis * sin` for the angle at `time_ms`, which goes round an ellipse.
    #[inline]
    pub fn point_at(self, time_ms: u64, center: Vec3, cos_axis: Vec3, sin_axis: Vec3) -> Vec3 {
        let widen = |vector: Vec3| f32x4::new([vector.x, vector.y, vector.z, 0.0]);
        let point = point_on_ellipse(widen(center), widen(cos_axis), widen(sin_axis), self.phase_at(time_ms));
        let [x, y, z, _] = point.to_array();
        vec3(x, y, z)
    }

    #[inline]
    fn phase_at(self, time_ms: u64) -> u64 {
        self.phase_per_ms.wrapping_mul(time_ms)
    }
}
