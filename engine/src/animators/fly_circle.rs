//! Going round and round.

use std::f64::consts::TAU;

use wide::f32x4;

use super::stopwatches::{Stopwatches, timed_animator_methods};
use crate::base::{IntoVec3, Vec3, phase_of, point_on_ellipse, turns_of, unit};
use crate::scene::{ISceneNodeAnimator, SceneNode};

/// Carries a node round a circle or an ellipse in its parent's space.
///
/// Unless told otherwise the circle is level, a lap takes 2π seconds, and the node starts at −X and heads for +Z.
#[doc(alias = "createFlyCircleAnimator")]
#[derive(Clone, Debug)]
pub struct FlyCircle {
    pub(crate) center: Vec3,
    /// From the centre to the start, and to the point a quarter lap on. The fourth number is the radius.
    spokes: [[f32; 4]; 2],
    /// The upper half of a phase.
    start: u32,
    phase_per_ms: u64,
    stopwatches: Stopwatches,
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
            spokes: [spoke(-Vec3::unit_x(), radius), spoke(Vec3::unit_z(), second_radius)],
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
        Self { spokes: [spoke(quarter.cross(axis), self.spokes[0][3]), spoke(quarter, self.spokes[1][3])], ..self }
    }

    /// Starting this part of a lap on, from 0 to 1.
    #[doc(alias = "startPosition")]
    #[must_use]
    pub fn with_start(self, start_laps: f32) -> Self {
        Self { start: (phase_of(start_laps.into()) >> 32) as u32, ..self }
    }
}

/// For scene files.
impl FlyCircle {
    pub(crate) fn radii(&self) -> [f32; 2] {
        self.spokes.map(|spoke| spoke[3])
    }

    pub(crate) fn spokes(&self) -> [Vec3; 2] {
        self.spokes.map(|[x, y, z, _]| Vec3::new(x, y, z))
    }

    pub(crate) fn with_spokes(self, spokes: [Vec3; 2]) -> Self {
        Self { spokes: [0, 1].map(|index| spokes[index].extend(self.radii()[index]).into()), ..self }
    }

    pub(crate) fn axis(&self) -> Vec3 {
        let ([first, second], [radius, second_radius]) = (self.spokes(), self.radii());
        // Adding zero turns -0 into 0.
        unit((first / radius).cross(second / second_radius)).unwrap_or(Vec3::unit_y()).map(|part| part + 0.0)
    }

    /// To thirteen digits, which hides the rounding of the phase.
    pub(crate) fn radians_per_ms(&self) -> f64 {
        let exact = turns_of(self.phase_per_ms) * TAU;
        format!("{exact:.12e}").parse().unwrap_or(exact)
    }

    pub(crate) fn start_laps(&self) -> f32 {
        turns_of(u64::from(self.start) << 32) as f32
    }
}

fn spoke(direction: Vec3, radius: f32) -> [f32; 4] {
    (direction * radius).extend(radius).into()
}

impl ISceneNodeAnimator for FlyCircle {
    #[inline(always)]
    fn animate_node(&mut self, node: &SceneNode, time_ms: u64) {
        let gone = self.phase_per_ms.wrapping_mul(self.stopwatches.advance(node, time_ms));
        let phase = gone.wrapping_add(u64::from(self.start) << 32);
        let center = f32x4::new(self.center.extend(0.0).into());
        let [x, y, z, _] = point_on_ellipse(center, self.spokes[0].into(), self.spokes[1].into(), phase).to_array();
        node.set_position([x, y, z]);
    }

    timed_animator_methods!();
}
