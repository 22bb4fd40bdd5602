//! An animator that moves its node round a circle or an ellipse.

use std::f64::consts::TAU;

use wide::f32x4;

use super::elapsed::{ElapsedTimes, timed_animator_methods};
use crate::base::{IntoVec3, Vec3, phase_of, point_on_ellipse, try_normalize, turns_of};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Moves a node round a circle or an ellipse in its parent's space.
///
/// By default the circle is horizontal, a lap takes 2π seconds, and the node starts at −X and heads for +Z.
#[doc(alias = "createFlyCircleAnimator")]
#[derive(Clone, Debug)]
pub struct FlyCircle {
    pub(crate) center: Vec3,
    /// The vectors from the centre to the start, and to the point a quarter lap on. Each has its radius as
    /// a fourth number, which fills a SIMD register.
    semi_axes: [[f32; 4]; 2],
    /// The upper 32 bits of the phase at the start: see `base/phase.rs`.
    start_phase: u32,
    phase_per_ms: u64,
    elapsed: ElapsedTimes,
}

impl FlyCircle {
    /// A circle around `center`.
    pub fn new(center: impl IntoVec3, radius: f32) -> Self {
        Self::ellipse(center, radius, radius)
    }

    /// An ellipse around `center`, with `radius` at the start and `second_radius` a quarter lap on.
    #[doc(alias = "radiusEllipsoid")]
    pub fn ellipse(center: impl IntoVec3, radius: f32, second_radius: f32) -> Self {
        Self {
            center: center.into_vec3(),
            semi_axes: [semi_axis(-Vec3::unit_x(), radius), semi_axis(Vec3::unit_z(), second_radius)],
            start_phase: 0,
            phase_per_ms: phase_of(0.001 / TAU),
            elapsed: ElapsedTimes::default(),
        }
    }

    /// Sets the time of one lap. With 0 the node stands still.
    #[must_use]
    pub fn with_lap_ms(self, lap_ms: u64) -> Self {
        Self { phase_per_ms: phase_of((lap_ms as f64).recip()), ..self }
    }

    /// Sets the speed as Irrlicht does, in radians a millisecond. A negative speed goes the other way round.
    #[must_use]
    pub fn with_radians_per_ms(self, speed: f64) -> Self {
        Self { phase_per_ms: phase_of(speed / TAU), ..self }
    }

    /// Sets the axis to circle around, which is +Y by default.
    #[doc(alias = "direction")]
    #[must_use]
    pub fn with_axis(self, axis: impl IntoVec3) -> Self {
        let axis = try_normalize(axis.into_vec3()).unwrap_or(Vec3::unit_y());
        let [radius, second_radius] = self.radii();
        let not_parallel = if axis.y == 0.0 { Vec3::unit_y() } else { Vec3::unit_x() };
        let quarter = try_normalize(not_parallel.cross(axis)).unwrap_or(Vec3::unit_z());
        Self { semi_axes: [semi_axis(quarter.cross(axis), radius), semi_axis(quarter, second_radius)], ..self }
    }

    /// Sets where the node starts, as a fraction of a lap from 0 to 1.
    #[doc(alias = "startPosition")]
    #[must_use]
    pub fn with_start(self, start_laps: f32) -> Self {
        Self { start_phase: (phase_of(start_laps.into()) >> 32) as u32, ..self }
    }
}

/// The settings that scene files save and load.
impl FlyCircle {
    pub(crate) fn radii(&self) -> [f32; 2] {
        self.semi_axes.map(|semi_axis| semi_axis[3])
    }

    pub(crate) fn semi_axes(&self) -> [Vec3; 2] {
        self.semi_axes.map(|[x, y, z, _]| Vec3::new(x, y, z))
    }

    pub(crate) fn with_semi_axes(self, semi_axes: [Vec3; 2]) -> Self {
        Self { semi_axes: [0, 1].map(|index| semi_axes[index].extend(self.radii()[index]).into()), ..self }
    }

    pub(crate) fn axis(&self) -> Vec3 {
        let [first, second] = self.semi_axes();
        let [radius, second_radius] = self.radii();
        // Adding zero turns -0 into 0.
        try_normalize((first / radius).cross(second / second_radius)).unwrap_or(Vec3::unit_y()).map(|part| part + 0.0)
    }

    /// The speed, rounded to thirteen digits to hide the rounding error of the phase.
    pub(crate) fn radians_per_ms(&self) -> f64 {
        let exact = turns_of(self.phase_per_ms) * TAU;
        format!("{exact:.12e}").parse().unwrap_or(exact)
    }

    pub(crate) fn start_laps(&self) -> f32 {
        turns_of(u64::from(self.start_phase) << 32) as f32
    }
}

fn semi_axis(direction: Vec3, radius: f32) -> [f32; 4] {
    (direction * radius).extend(radius).into()
}

impl ISceneNodeAnimator for FlyCircle {
    #[inline(always)]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let travelled = self.phase_per_ms.wrapping_mul(self.elapsed.advance(node, time_ms));
        let phase = travelled.wrapping_add(u64::from(self.start_phase) << 32);
        let center = f32x4::new(self.center.extend(0.0).into());
        let [x, y, z, _] =
            point_on_ellipse(center, self.semi_axes[0].into(), self.semi_axes[1].into(), phase).to_array();
        node.set_position([x, y, z]);
    }

    timed_animator_methods!();
}
