//! The built-in affectors. Their points and directions are in the particles' space.

use cgmath::{ElementWise, InnerSpace, Matrix3, VectorSpace, Zero};

use super::emitter::finite_or;
use super::{IParticleAffector, Particle};
use crate::base::{Color, IntoVec2, IntoVec3, Vec2, Vec3, euler_to_quat};

/// Makes particles fall, or drift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GravityAffector(pub(crate) Pull);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pull {
    Accelerating(Vec3),
    Settling { velocity: Vec3, after_ms: u32 },
}

impl GravityAffector {
    /// Adds `acceleration` to their velocity in each second.
    pub fn new(acceleration: impl IntoVec3) -> Self {
        Self(Pull::Accelerating(vector("GravityAffector::new", acceleration)))
    }

    /// Irrlicht's gravity, which also serves as wind: each particle's velocity goes evenly from what it was at birth
    /// to `velocity`, which it has from the age `after_ms` on. It undoes what earlier affectors did to velocities.
    #[doc(alias = "createGravityAffector")]
    pub fn settling(velocity: impl IntoVec3, after_ms: u32) -> Self {
        Self(Pull::Settling { velocity: vector("GravityAffector::settling", velocity), after_ms })
    }
}

impl IParticleAffector for GravityAffector {
    fn affect(&mut self, particles: &mut [Particle], seconds: f32) {
        match self.0 {
            Pull::Accelerating(acceleration) => {
                let gain = acceleration * seconds;
                particles.iter_mut().for_each(|particle| particle.velocity += gain);
            }
            Pull::Settling { velocity, after_ms } => {
                let share_a_ms = (after_ms.max(1) as f32).recip();
                for particle in particles {
                    let share = (particle.age_ms as f32 * share_a_ms).min(1.0);
                    particle.velocity = particle.start_velocity().lerp(velocity, share);
                }
            }
        }
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(*self)
    }
}

/// Takes particles from their first colour to another as they die.
#[doc(alias = "createFadeOutParticleAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FadeAffector {
    pub(crate) target: Color,
    pub(crate) last_ms: u32,
}

impl FadeAffector {
    /// To `target`, over the `last_ms` of each life. An additive material ignores alpha, so there fade to black.
    pub fn new(target: Color, last_ms: u32) -> Self {
        Self { target: finite_or("FadeAffector::new", [target], [Color::TRANSPARENT])[0], last_ms }
    }
}

impl IParticleAffector for FadeAffector {
    fn affect(&mut self, particles: &mut [Particle], _: f32) {
        let (Self { target, last_ms }, share_a_ms) = (*self, (self.last_ms as f32).recip());
        for particle in particles {
            let left_ms = particle.life_ms.saturating_sub(particle.age_ms);
            if left_ms < last_ms {
                particle.color = target.lerp(particle.start_color(), left_ms as f32 * share_a_ms);
            }
        }
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(*self)
    }
}

/// Makes particles grow or shrink evenly over their lives.
#[doc(alias = "createScaleParticleAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ScaleAffector(pub(crate) Vec2);

impl ScaleAffector {
    /// By its death each has `growth` added to its width and height, which stop at 0.
    pub fn new(growth: impl IntoVec2) -> Self {
        Self(finite_or("ScaleAffector::new", [growth.into_vec2()], [Vec2::zero()])[0])
    }
}

impl IParticleAffector for ScaleAffector {
    fn affect(&mut self, particles: &mut [Particle], _: f32) {
        for particle in particles {
            particle.size = (particle.start_size() + self.0 * particle.progress()).map(|side| side.max(0.0));
        }
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(*self)
    }
}

/// Carries particles round a point. To turn their quads, see [`with_spin`](super::ShapeEmitter::with_spin).
#[doc(alias = "createRotationAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RotationAffector {
    pub(crate) pivot: Vec3,
    pub(crate) degrees_per_second: Vec3,
}

impl RotationAffector {
    /// About the X, Y and Z axes through `pivot`, the way that nodes turn.
    pub fn new(pivot: impl IntoVec3, degrees_per_second: impl IntoVec3) -> Self {
        let name = "RotationAffector::new";
        Self { pivot: vector(name, pivot), degrees_per_second: vector(name, degrees_per_second) }
    }
}

impl IParticleAffector for RotationAffector {
    fn affect(&mut self, particles: &mut [Particle], seconds: f32) {
        let (pivot, turn) = (self.pivot, Matrix3::from(euler_to_quat(self.degrees_per_second * seconds)));
        particles.iter_mut().for_each(|particle| particle.position = pivot + turn * (particle.position - pivot));
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(*self)
    }
}

/// Draws particles to a point, or drives them from it.
#[doc(alias = "createAttractionAffector")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AttractionAffector {
    pub(crate) point: Vec3,
    pub(crate) speed: f32,
    pub(crate) axes: [bool; 3],
}

impl AttractionAffector {
    /// Moves them `speed` units a second towards `point`, and never past it; below 0, away.
    pub fn new(point: impl IntoVec3, speed: f32) -> Self {
        let name = "AttractionAffector::new";
        Self { point: vector(name, point), speed: finite_or(name, [speed], [0.0])[0], axes: [true; 3] }
    }

    /// Moving them only along those of X, Y and Z that are true.
    #[must_use]
    pub fn with_axes(self, axes: [bool; 3]) -> Self {
        Self { axes, ..self }
    }
}

impl IParticleAffector for AttractionAffector {
    fn affect(&mut self, particles: &mut [Particle], seconds: f32) {
        let (stride, axes) = (self.speed * seconds, Vec3::from(self.axes.map(f32::from)));
        for particle in particles {
            let way = self.point - particle.position;
            let distance = way.magnitude();
            if distance > 0.0 {
                particle.position += way.mul_element_wise(axes) * (stride / distance).min(1.0);
            }
        }
    }

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(*self)
    }
}

fn vector(setter: &str, vector: impl IntoVec3) -> Vec3 {
    finite_or(setter, [vector.into_vec3()], [Vec3::zero()])[0]
}
