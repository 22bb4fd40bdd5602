//! The simulation of particles, with no node and no drawing. It is seeded, and steps at a fixed rate.

use std::cell::OnceCell;

use cgmath::InnerSpace;

use super::{IParticleAffector, IParticleEmitter, Particle, ParticleSystem};
use crate::base::{Aabb, EmissionAccumulator, Mat4, Randomizer};

pub(super) const STEP_SECONDS: f32 = ParticleSystem::STEP_MS as f32 / 1000.0;

pub(super) struct Simulation {
    pub(super) emitter: Box<dyn IParticleEmitter>,
    pub(super) affectors: Vec<Box<dyn IParticleAffector>>,
    pub(super) random: Randomizer,
    pub(super) is_emitting: bool,
    pub(super) max_particles: usize,
    particles: Vec<Particle>,
    accumulator: EmissionAccumulator,
    /// Computed on first use after a change, so once a frame however many steps the frame has.
    extent: OnceCell<Option<Extent>>,
}

/// The space that the particles take up, for culling.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The box around the particles' centres, now and a step ago.
    pub(super) centers: Aabb,
    /// The greatest distance from a quad's centre to its corner.
    pub(super) max_radius: f32,
}

impl Simulation {
    pub(super) fn new(emitter: Box<dyn IParticleEmitter>, seed: u64) -> Self {
        Self {
            emitter,
            affectors: Vec::new(),
            random: Randomizer::new(seed),
            is_emitting: true,
            max_particles: ParticleSystem::DEFAULT_MAX,
            particles: Vec::new(),
            accumulator: EmissionAccumulator::default(),
            extent: OnceCell::new(),
        }
    }

    pub(super) fn particles(&self) -> &[Particle] {
        &self.particles
    }

    pub(super) fn particles_mut(&mut self) -> &mut Vec<Particle> {
        self.extent.take();
        &mut self.particles
    }

    /// Spawns up to `count` particles, within `max_particles`. `emitter_transform` maps the emitter's space to the
    /// particles'.
    pub(super) fn emit(&mut self, count: usize, emitter_transform: Mat4) {
        self.extent.take();
        let room = self.max_particles.saturating_sub(self.particles.len());
        self.particles.extend((0..count.min(room)).map(|_| {
            let particle = self.emitter.emit(&self.random);
            let position = emitter_transform * particle.position.extend(1.0);
            let velocity = emitter_transform * particle.velocity.extend(0.0);
            particle.spawned(position.truncate(), velocity.truncate())
        }));
    }

    pub(super) fn step(&mut self, emitter_transform: Mat4) {
        if self.is_emitting {
            let spawns = self.emitter.rate(&self.random).max(0.0) * STEP_SECONDS;
            let count = self.accumulator.take_spawns(spawns, self.particles.len(), self.max_particles);
            self.emit(count, emitter_transform);
        }
        self.particles_mut().retain_mut(|particle| {
            particle.previous_position = particle.position;
            particle.position += particle.velocity * STEP_SECONDS;
            particle.angle += particle.spin * STEP_SECONDS;
            particle.age_ms = particle.age_ms.saturating_add(ParticleSystem::STEP_MS as u32);
            particle.age_ms < particle.life_ms
        });
        for affector in &mut self.affectors {
            affector.affect(&mut self.particles, STEP_SECONDS);
        }
    }

    /// `None` if there is nothing to draw.
    pub(super) fn extent(&self) -> Option<Extent> {
        *self.extent.get_or_init(|| {
            let drawable = self.particles.iter().filter(|particle| particle.is_drawable());
            let each = drawable
                .map(|particle| (Aabb::new(particle.previous_position, particle.position), particle.size.magnitude2()));
            let (centers, diagonal_squared) =
                each.reduce(|(all, longest), (path, diagonal)| (all.union(path), longest.max(diagonal)))?;
            Some(Extent { centers, max_radius: diagonal_squared.sqrt() / 2.0 })
        })
    }
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        Self {
            emitter: self.emitter.create_clone(),
            affectors: self.affectors.iter().map(|affector| affector.create_clone()).collect(),
            random: self.random.clone(),
            particles: self.particles.clone(),
            extent: self.extent.clone(),
            ..*self
        }
    }
}
