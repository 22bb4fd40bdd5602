//! The built-in affectors. Their points and directions are in the particles' space.

use cgmath::{ElementWise, InnerSpace, Matrix3, VectorSpace, Zero};

use super::emitter::finite_or;
use super::{IParallelAffector, IParticleAffector, Particle};
use crate::base::{Color, IntoVec2, IntoVec3, Vec2, Vec3, euler_to_quat};

/// Makes particles fall, or drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GravityAffector(pub(crate) Pull);

/// The two models of gravity: an acceleration, and Irrlicht's interpolation towards a terminal velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pull {
    Accelerating(Vec3),
    Settling { velocity: Vec3, after_ms: u32 },
}

impl GravityAffector {
    /// Accelerates particles by this many units a second, each second.
    pub fn new(acceleration: impl IntoVec3) -> Self {
        Self(Pull::Accelerating(finite_or_zero("GravityAffector::new", acceleration)))
    }

    /// Irrlicht's gravity, which also serves as wind. Each particle's velocity is interpolated linearly from its start
    /// value to `velocity`, which it keeps from the age `after_ms` on. This overwrites what earlier affectors did to
    /// velocities.
    #[doc(alias = "createGravityAffector")]
    pub fn settling(velocity: impl IntoVec3, after_ms: u32) -> Self {
        Self(Pull::Settling { velocity: finite_or_zero("GravityAffector::settling", velocity), after_ms })
    }
}

impl IParallelAffector for GravityAffector {
    fn affect_batch(&self, particles: &mut [Particle], seconds: f32) {
        match self.0 {
            Pull::Accelerating(acceleration) => {
                let velocity_change = acceleration * seconds;
                for particle in particles {
                    particle.velocity += velocity_change;
                }
            }
            Pull::Settling { velocity, after_ms } => {
                let fraction_per_ms = (after_ms.max(1) as f32).recip();
                for particle in particles {
                    let fraction = (particle.age_ms as f32 * fraction_per_ms).min(1.0);
                    particle.velocity = particle.start_velocity().lerp(velocity, fraction);
                }
            }
        }
    }
}

/// Fades particles from their start colour to another as they die.
#[doc(alias = "createFadeOutParticleAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FadeAffector {
    pub(crate) target: Color,
    pub(crate) last_ms: u32,
}

impl FadeAffector {
    /// Fades to `target` over the last `last_ms` of each life. An additive material ignores alpha, so with one, fade to
    /// black.
    pub fn new(target: Color, last_ms: u32) -> Self {
        Self { target: finite_or("FadeAffector::new", [target], [Color::TRANSPARENT])[0], last_ms }
    }
}

impl IParallelAffector for FadeAffector {
    fn affect_batch(&self, particles: &mut [Particle], _: f32) {
        let Self { target, last_ms } = *self;
        let fraction_per_ms = (last_ms as f32).recip();
        for particle in particles {
            let left_ms = particle.life_ms.saturating_sub(particle.age_ms);
            if left_ms < last_ms {
                particle.color = target.lerp(particle.start_color(), left_ms as f32 * fraction_per_ms);
            }
        }
    }
}

/// Makes particles grow or shrink linearly over their lives.
#[doc(alias = "createScaleParticleAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScaleAffector(pub(crate) Vec2);

impl ScaleAffector {
    /// Adds `growth` to each particle's width and height by the end of its life. A size stops at 0.
    pub fn new(growth: impl IntoVec2) -> Self {
        Self(finite_or("ScaleAffector::new", [growth.into_vec2()], [Vec2::zero()])[0])
    }
}

impl IParallelAffector for ScaleAffector {
    fn affect_batch(&self, particles: &mut [Particle], _: f32) {
        for particle in particles {
            particle.size = (particle.start_size() + self.0 * particle.progress()).map(|side| side.max(0.0));
        }
    }
}

/// Orbits particles around a point. To rotate their quads, see [`with_spin`](super::ShapeEmitter::with_spin).
#[doc(alias = "createRotationAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotationAffector {
    pub(crate) pivot: Vec3,
    pub(crate) degrees_per_second: Vec3,
}

impl RotationAffector {
    /// Rotates about the X, Y and Z axes through `pivot`, in the same sense and order as a node's rotation.
    pub fn new(pivot: impl IntoVec3, degrees_per_second: impl IntoVec3) -> Self {
        let name = "RotationAffector::new";
        Self { pivot: finite_or_zero(name, pivot), degrees_per_second: finite_or_zero(name, degrees_per_second) }
    }
}

impl IParallelAffector for RotationAffector {
    fn affect_batch(&self, particles: &mut [Particle], seconds: f32) {
        let pivot = self.pivot;
        let rotation = Matrix3::from(euler_to_quat(self.degrees_per_second * seconds));
        for particle in particles {
            particle.position = pivot + rotation * (particle.position - pivot);
        }
    }
}

/// Attracts particles to a point, or repels them from it.
#[doc(alias = "createAttractionAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttractionAffector {
    pub(crate) point: Vec3,
    pub(crate) speed: f32,
    pub(crate) axes: [bool; 3],
}

impl AttractionAffector {
    /// Moves particles `speed` units a second towards `point`, and never past it. A negative speed moves them away.
    pub fn new(point: impl IntoVec3, speed: f32) -> Self {
        let name = "AttractionAffector::new";
        Self { point: finite_or_zero(name, point), speed: finite_or(name, [speed], [0.0])[0], axes: [true; 3] }
    }

    /// Moves particles only along the axes, of X, Y and Z, that are `true`.
    #[must_use]
    pub fn with_axes(self, axes: [bool; 3]) -> Self {
        Self { axes, ..self }
    }
}

impl IParallelAffector for AttractionAffector {
    fn affect_batch(&self, particles: &mut [Particle], seconds: f32) {
        let step_length = self.speed * seconds;
        let axes = Vec3::from(self.axes.map(f32::from));
        for particle in particles {
            let to_point = self.point - particle.position;
            let distance = to_point.magnitude();
            if distance > 0.0 {
                particle.position += to_point.mul_element_wise(axes) * (step_length / distance).min(1.0);
            }
        }
    }
}

/// Implements `IParticleAffector` by way of `IParallelAffector`.
macro_rules! parallel_affectors {
    ($($affector:ty),*) => {
        $(impl IParticleAffector for $affector {
            fn affect(&mut self, particles: &mut [Particle], seconds: f32) {
                self.affect_batch(particles, seconds);
            }

            fn as_parallel(&self) -> Option<&dyn IParallelAffector> {
                Some(self)
            }

            fn create_clone(&self) -> Box<dyn IParticleAffector> {
                Box::new(*self)
            }
        })*
    };
}

parallel_affectors!(GravityAffector, FadeAffector, ScaleAffector, RotationAffector, AttractionAffector);

fn finite_or_zero(setter: &str, vector: impl IntoVec3) -> Vec3 {
    finite_or(setter, [vector.into_vec3()], [Vec3::zero()])[0]
}
