//! Going round and round.

use std::f64::consts::TAU;

use wide::f32x4;

use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::base::{IntoVec3, Vec3, sin_cos_degrees, unit};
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
    start_laps: f32,
    laps_per_ms: f64,
    stopwatches: Stopwatches,
}

impl FlyCircle {
    /// A circle around `center`.
    pub fn new(center: impl IntoVec3, radius: f32) -> Self {
        Self {
            center: center.into_vec3(),
            spokes: [-Vec3::unit_x(), Vec3::unit_z()],
            radii: [radius; 2],
            start_laps: 0.0,
            laps_per_ms: 0.001 / TAU,
            stopwatches: Stopwatches::default(),
        }
    }

    /// With one lap every `lap_ms`; 0 stands still.
    #[must_use]
    pub fn with_lap_ms(self, lap_ms: u64) -> Self {
        Self { laps_per_ms: if lap_ms == 0 { 0.0 } else { (lap_ms as f64).recip() }, ..self }
    }

    /// At Irrlicht's `speed`, in radians a millisecond. A negative one goes the other way round.
    #[must_use]
    pub fn with_radians_per_ms(self, speed: f64) -> Self {
        Self { laps_per_ms: speed / TAU, ..self }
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
        Self { start_laps, ..self }
    }
}

impl ISceneNodeAnimator for FlyCircle {
    #[inline]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let laps = self.stopwatches.advance(node, time_ms) as f64 * self.laps_per_ms + f64::from(self.start_laps);
        // Whole laps go first: past 4.7 hours an f32 no longer holds every millisecond.
        let (sin, cos) = sin_cos_degrees(f32x4::splat(((laps - laps as i64 as f64) * 360.0) as f32));
        let reach = [self.radii[0] * cos.to_array()[0], self.radii[1] * sin.to_array()[0]];
        node.set_position(self.center + self.spokes[0] * reach[0] + self.spokes[1] * reach[1]);
    }

    timed_animator_methods!();
}
