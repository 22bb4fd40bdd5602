//! Going round and round.

use std::f64::consts::TAU;

use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::base::{IntoVec3, Vec3, phase_of, sin_cos_of_phase, unit};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Carries a node round a circle or an ellipse in its parent's space.
///
/// Unless told otherwise the circle is level, a lap takes 2π seconds, and the node starts at −X and heads for +Z.
#[doc(alias = "createFlyCircleAnimator")]
#[derive(Clone, Debug)]
pub struct FlyCircle {
    center: Vec3,
    /// The directions of the start and of the point a quarter lap on.
    spokes: [Vec3; 2],
    radii: [f32; 2],
    /// The upper half of a phase.
    start: u32,
    phase_per_ms: u64,
    stopwatches: Stopwatches,
}

impl FlyCircle {
    /// A circle around `center`.
    pub fn new(center: impl IntoVec3, radius: f32) -> Self {
        Self {
            center: center.into_vec3(),
            spokes: [-Vec3::unit_x(), Vec3::unit_z()],
            radii: [radius; 2],
            start: 0,
            phase_per_ms: phase_of(0.001 / TAU),
            stopwatches: Stopwatches::default(),
        }
    }

    /// With one lap every `lap_ms`; 0 stands still.
    #[must_use]
    pub fn with_lap_ms(self, lap_ms: u64) -> Self {
        Self { phase_per_ms: phase_of((lap_ms as f64).recip()), ..self }
    }

    /// At Irrlicht's `speed`, in radians a millisecond. A negative one goes the other way round.
    #[must_use]
    pub fn with_radians_per_ms(self, speed: f64) -> Self {
        Self { phase_per_ms: phase_of(speed / TAU), ..self }
    }

    /// Around this axis instead of +Y.
    #[doc(alias = "direction")]
    #[must_use]
    pub fn with_axis(self, axis: impl IntoVec3) -> Self {
        let axis = unit(axis.into_vec3()).unwrap_or(Vec3::unit_y());
        let helper = if axis.y == 0.0 { Vec3::unit_y() } else { Vec3::unit_x() };
        let quarter = unit(helper.cross(axis)).unwrap_or(Vec3::unit_z());
        Self { spokes: [quarter.cross(axis), quarter], ..self }
    }

    /// On an ellipse, whose radius a quarter lap on is this one.
    #[doc(alias = "radiusEllipsoid")]
    #[must_use]
    pub fn with_second_radius(self, radius: f32) -> Self {
        Self { radii: [self.radii[0], radius], ..self }
    }

    /// Starting this part of a lap on, from 0 to 1.
    #[doc(alias = "startPosition")]
    #[must_use]
    pub fn with_start(self, start_laps: f32) -> Self {
        Self { start: (phase_of(start_laps.into()) >> 32) as u32, ..self }
    }
}

impl ISceneNodeAnimator for FlyCircle {
    #[inline]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let gone = self.phase_per_ms.wrapping_mul(self.stopwatches.advance(node, time_ms));
        let (sin, cos) = sin_cos_of_phase(gone.wrapping_add(u64::from(self.start) << 32));
        node.set_position(
            self.center + self.spokes[0] * (self.radii[0] * cos) + self.spokes[1] * (self.radii[1] * sin),
        );
    }

    timed_animator_methods!();
}
