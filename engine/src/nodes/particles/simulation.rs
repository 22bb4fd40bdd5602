//! The simulation of particles, with no node and no drawing. It is seeded, and steps at a fixed rate.

use std::cell::OnceCell;

use cgmath::InnerSpace;

use super::{IParticleAffector, IParticleEmitter, Particle, ParticleSystem};
use crate::base::{Aabb, EmissionBudget, Mat4, Randomizer};

pub(super) const STEP_SECONDS: f32 = ParticleSystem::STEP_MS as f32 / 1000.0;

pub(super) struct Simulation {
    pub(super) emitter: Box<dyn IParticleEmitter>,
    pub(super) affectors: Vec<Box<dyn IParticleAffector>>,
    pub(super) random: Randomizer,
    pub(super) is_emitting: bool,
    pub(super) max_particles: usize,
    particles: Vec<Particle>,
    budget: EmissionBudget,
    /// Worked out when it is first wanted after a change, so once a frame however many steps that has.
    extent: OnceCell<Option<Extent>>,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// Around the particles' centres, now and a step ago.
    pub(super) centers: Aabb,
    /// From a centre to the furthest corner of any quad.
    pub(super) reach: f32,
}

impl Simulation {
    pub(super) fn new(emitter: Box<dyn IParticleEmitter>, seed: u64) -> Self {
        let (affectors, particles, budget, extent) = Default::default();
        let (random, max_particles) = (Randomizer::new(seed), ParticleSystem::DEFAULT_MAX);
        Self { emitter, affectors, random, is_emitting: true, max_particles, particles, budget, extent }
    }

    pub(super) fn particles(&self) -> &[Particle] {
        &self.particles
    }

    pub(super) fn particles_mut(&mut self) -> &mut Vec<Particle> {
        self.extent.take();
        &mut self.particles
    }

    /// As far as there is room. `placement` leads from the emitter's space to the particles'.
    pub(super) fn emit(&mut self, count: usize, placement: Mat4) {
        self.extent.take();
        let room = self.max_particles.saturating_sub(self.particles.len());
        self.particles.extend((0..count.min(room)).map(|_| {
            let particle = self.emitter.emit(&self.random);
            let (position, velocity) = (particle.position.extend(1.0), particle.velocity.extend(0.0));
            particle.born((placement * position).truncate(), (placement * velocity).truncate())
        }));
    }

    pub(super) fn step(&mut self, placement: Mat4) {
        if self.is_emitting {
            let due = self.emitter.rate(&self.random).max(0.0) * STEP_SECONDS;
            let count = self.budget.spend(due, self.particles.len(), self.max_particles);
            self.emit(count, placement);
        }
        self.particles_mut().retain_mut(|particle| {
            particle.previous = particle.position;
            particle.position += particle.velocity * STEP_SECONDS;
            particle.angle += particle.spin * STEP_SECONDS;
            particle.age_ms = particle.age_ms.saturating_add(ParticleSystem::STEP_MS as u32);
            particle.age_ms < particle.life_ms
        });
        self.affectors.iter_mut().for_each(|affector| affector.affect(&mut self.particles, STEP_SECONDS));
    }

    /// `None` if there is nothing to draw.
    pub(super) fn extent(&self) -> Option<Extent> {
        *self.extent.get_or_init(|| {
            let drawable = self.particles.iter().filter(|particle| particle.is_drawable());
            let each = drawable.map(|it| (Aabb::new(it.previous, it.position), it.size.magnitude2()));
            let (centers, diagonal_squared) = each.reduce(|all, next| (all.0.union(next.0), all.1.max(next.1)))?;
            Some(Extent { centers, reach: diagonal_squared.sqrt() / 2.0 })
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
