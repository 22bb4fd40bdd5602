//! A particle, and the traits through which particles are made and changed.

use std::any::Any;

use crate::base::{Color, IntoVec3, Randomizer, Vec2, Vec3, vec2};
use crate::scene::CloneMap;

/// One particle of a [`ParticleSystemNode`](super::ParticleSystemNode).
#[doc(alias = "SParticle")]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    /// The position in the system's [space](super::ParticleSpace).
    pub position: Vec3,
    /// The velocity, in units a second.
    pub velocity: Vec3,
    /// The vertex colour of the particle's quad.
    pub color: Color,
    /// The quad's width and height, in world units.
    pub size: Vec2,
    /// The quad's rotation, in degrees anticlockwise.
    pub angle: f32,
    /// The quad's angular velocity, in degrees a second.
    pub spin: f32,
    /// The age at which the particle dies. Set this to 0 to kill the particle in the next step.
    pub life_ms: u32,
    pub(super) age_ms: u32,
    /// The position one step ago, which drawing interpolates from.
    pub(super) previous_position: Vec3,
    start_velocity: Vec3,
    start_color: Color,
    start_size: Vec2,
}

impl Particle {
    /// A white particle, one unit square.
    pub fn new(position: impl IntoVec3, velocity: impl IntoVec3, life_ms: u32) -> Self {
        let position = position.into_vec3();
        let velocity = velocity.into_vec3();
        let color = Color::WHITE;
        let size = vec2(1.0, 1.0);
        Self {
            position,
            velocity,
            color,
            size,
            angle: 0.0,
            spin: 0.0,
            life_ms,
            age_ms: 0,
            previous_position: position,
            start_velocity: velocity,
            start_color: color,
            start_size: size,
        }
    }

    /// How long the particle has lived.
    pub fn age_ms(&self) -> u32 {
        self.age_ms
    }

    /// The particle's age as a fraction of its lifetime, from 0 to 1.
    pub fn progress(&self) -> f32 {
        (self.age_ms as f32 / self.life_ms as f32).min(1.0)
    }

    /// The velocity that the particle was spawned with.
    pub fn start_velocity(&self) -> Vec3 {
        self.start_velocity
    }

    /// The colour that the particle was spawned with.
    pub fn start_color(&self) -> Color {
        self.start_color
    }

    /// The size that the particle was spawned with.
    pub fn start_size(&self) -> Vec2 {
        self.start_size
    }

    /// The particle at age 0, with its position and velocity in the particles' space and its start values recorded.
    pub(super) fn spawned(self, position: Vec3, velocity: Vec3) -> Self {
        Self {
            position,
            previous_position: position,
            velocity,
            start_velocity: velocity,
            age_ms: 0,
            start_color: self.color,
            start_size: self.size,
            ..self
        }
    }
}

/// Spawns a system's particles. Take all random numbers from `random`, so that each run is the same.
pub trait IParticleEmitter: Any {
    /// The number of particles a second. Called once in each step in which the system emits.
    fn rate(&mut self, random: &Randomizer) -> f32;

    /// A new particle, in the node's own space.
    #[doc(alias = "emitt")]
    fn emit(&mut self, random: &Randomizer) -> Particle;

    /// An independent copy, for when the node is duplicated. Usually `Box::new(self.clone())`.
    fn create_clone(&self) -> Box<dyn IParticleEmitter>;

    /// Called on a clone during [`SceneNode::duplicate`](crate::scene::SceneNode::duplicate), once all the copies
    /// exist. Pass each node that the emitter holds to [`CloneMap::remap`].
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn remap_nodes(&mut self, map: &CloneMap) {}
}

/// Changes a system's particles as they live.
pub trait IParticleAffector: Any {
    /// Called once in each step of `seconds`, with all the particles, oldest first, after they have moved and aged.
    fn affect(&mut self, particles: &mut [Particle], seconds: f32);

    /// Return `Some(self)` if the affector also implements [`IParallelAffector`]. That is then used in place of
    /// [`affect`](Self::affect), provided that all the affectors before this one are parallel too.
    fn as_parallel(&self) -> Option<&dyn IParallelAffector> {
        None
    }

    /// An independent copy, for when the node is duplicated. Usually `Box::new(self.clone())`.
    fn create_clone(&self) -> Box<dyn IParticleAffector>;

    /// Called on a clone during [`SceneNode::duplicate`](crate::scene::SceneNode::duplicate), once all the copies
    /// exist. Pass each node that the affector holds to [`CloneMap::remap`].
    #[expect(unused_variables, reason = "the names are for implementers")]
    fn remap_nodes(&mut self, map: &CloneMap) {}
}

/// An affector that changes each particle by itself, so that a large system can run it on all cores. All the built-in
/// affectors are of this sort.
pub trait IParallelAffector: Sync {
    /// As [`IParticleAffector::affect`], for some of the particles, on any thread.
    fn affect_batch(&self, particles: &mut [Particle], seconds: f32);
}
