//! A particle, and the traits through which particles are made and changed.

use std::any::Any;

use cgmath::InnerSpace;

use crate::base::{Color, IntoVec3, Randomizer, Vec2, Vec3, vec2};

/// One particle of a [`ParticleSystemNode`](super::ParticleSystemNode).
#[doc(alias = "SParticle")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// Where it is, in its system's [space](super::ParticleSpace).
    pub position: Vec3,
    /// In units a second.
    pub velocity: Vec3,
    /// The colour of its corners.
    pub color: Color,
    /// Its width and height, in the world's units.
    pub size: Vec2,
    /// How far its quad is turned, in degrees anticlockwise.
    pub angle: f32,
    /// How fast that turns, in degrees a second.
    pub spin: f32,
    /// The age at which it dies. Set it to 0 to have it gone in the next step.
    pub life_ms: u32,
    pub(super) age_ms: u32,
    /// Where it was a step ago.
    pub(super) previous: Vec3,
    start_velocity: Vec3,
    start_color: Color,
    start_size: Vec2,
}

impl Particle {
    /// A white particle, one unit square.
    pub fn new(position: impl IntoVec3, velocity: impl IntoVec3, life_ms: u32) -> Self {
        let (position, velocity) = (position.into_vec3(), velocity.into_vec3());
        let (color, size) = (Color::WHITE, vec2(1.0, 1.0));
        Self {
            position,
            velocity,
            color,
            size,
            angle: 0.0,
            spin: 0.0,
            life_ms,
            age_ms: 0,
            previous: position,
            start_velocity: velocity,
            start_color: color,
            start_size: size,
        }
    }

    /// For how long it has lived.
    pub fn age_ms(&self) -> u32 {
        self.age_ms
    }

    /// How much of its life has gone, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.age_ms as f32 / self.life_ms as f32).min(1.0)
    }

    /// Its velocity at birth.
    pub fn start_velocity(&self) -> Vec3 {
        self.start_velocity
    }

    /// Its colour at birth.
    pub fn start_color(&self) -> Color {
        self.start_color
    }

    /// Its size at birth.
    pub fn start_size(&self) -> Vec2 {
        self.start_size
    }

    pub(super) fn born(self, position: Vec3, velocity: Vec3) -> Self {
        let (start_color, start_size) = (self.color, self.size);
        Self {
            position,
            previous: position,
            velocity,
            start_velocity: velocity,
            age_ms: 0,
            start_color,
            start_size,
            ..self
        }
    }

    /// Whether it has a quad. Users' emitters and affectors may give it any numbers.
    pub(super) fn is_drawable(&self) -> bool {
        (self.position.magnitude2() + self.previous.magnitude2() + self.size.magnitude2() + self.angle + self.spin)
            .is_finite()
    }
}

/// Makes a system's particles. Take all chance from `random`, so that each run is the same.
pub trait IParticleEmitter: Any {
    /// Particles a second. It is asked once in each step in which the system emits.
    fn rate(&mut self, random: &Randomizer) -> f32;

    /// A new particle, in the node's own space.
    #[doc(alias = "emitt")]
    fn emit(&mut self, random: &Randomizer) -> Particle;

    /// An independent copy, for when the node is duplicated. Usually `Box::new(self.clone())`.
    fn create_clone(&self) -> Box<dyn IParticleEmitter>;
}

/// Changes a system's particles as they live.
pub trait IParticleAffector: Any {
    /// Called once in each step of `seconds`, with all the particles, oldest first, after they have moved and aged.
    fn affect(&mut self, particles: &mut [Particle], seconds: f32);

    /// An independent copy, for when the node is duplicated. Usually `Box::new(self.clone())`.
    fn create_clone(&self) -> Box<dyn IParticleAffector>;
}
