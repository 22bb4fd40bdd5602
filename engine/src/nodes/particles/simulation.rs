//! The simulation of particles, with no node and no drawing. It is seeded, and steps at a fixed rate.

use std::cell::OnceCell;

use super::extent::Extent;
use super::{IParallelAffector, IParticleAffector, IParticleEmitter, Particle, ParticleSystem};
use crate::base::{EmissionAccumulator, Mat4, Randomizer, ThreadPool};

/// Fewer particles than this take about as long to step as waking the worker threads does. To check the number, run
/// `marshlight bench particles --nodes 10000` with and without `--threads 1`.
const MIN_PARALLEL_PARTICLES: usize = 8192;

/// So many particles stay in a core's cache while one affector after another changes them.
const PARTICLES_PER_BATCH: usize = 2048;

/// The dead particles at the front of the list are removed once they are more than one in this many.
const PARTICLES_PER_DEAD_PARTICLE: usize = 16;

pub(super) const STEP_SECONDS: f32 = ParticleSystem::STEP_MS as f32 / 1000.0;

pub(super) struct Simulation {
    pub(super) emitter: Box<dyn IParticleEmitter>,
    pub(super) affectors: Vec<Box<dyn IParticleAffector>>,
    pub(super) random: Randomizer,
    pub(super) is_emitting: bool,
    pub(super) max_particles: usize,
    /// From `first_alive` on, the living particles. The oldest tend to die first, so closing a gap moves the older
    /// particles towards the younger ones, and not all the younger ones back.
    particles: Vec<Particle>,
    first_alive: usize,
    /// Scratch space for the outcome of each batch of a step.
    batches: Vec<BatchOutcome>,
    accumulator: EmissionAccumulator,
    /// Computed on first use after a change, so once a frame however many steps the frame has.
    extent: OnceCell<Option<Extent>>,
}

#[derive(Clone, Copy, Default)]
struct BatchOutcome {
    /// The survivors follow this many dead particles.
    dead_count: usize,
    extent: Option<Extent>,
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
            first_alive: 0,
            batches: Vec::new(),
            accumulator: EmissionAccumulator::default(),
            extent: OnceCell::new(),
        }
    }

    pub(super) fn particles(&self) -> &[Particle] {
        &self.particles[self.first_alive..]
    }

    pub(super) fn clear(&mut self) {
        self.extent.take();
        self.particles.clear();
        self.first_alive = 0;
    }

    /// Spawns up to `count` particles, within `max_particles`. `emitter_transform` maps the emitter's space to the
    /// particles'.
    pub(super) fn emit(&mut self, count: usize, emitter_transform: Mat4) {
        self.extent.take();
        let room = self.max_particles.saturating_sub(self.particles().len());
        self.particles.extend((0..count.min(room)).map(|_| {
            let particle = self.emitter.emit(&self.random);
            let position = emitter_transform * particle.position.extend(1.0);
            let velocity = emitter_transform * particle.velocity.extend(0.0);
            particle.spawned(position.truncate(), velocity.truncate())
        }));
    }

    pub(super) fn step(&mut self, emitter_transform: Mat4, pool: Option<&ThreadPool>) {
        if self.is_emitting {
            let spawns = self.emitter.rate(&self.random).max(0.0) * STEP_SECONDS;
            let count = self.accumulator.take_spawns(spawns, self.particles().len(), self.max_particles);
            self.emit(count, emitter_transform);
        }
        self.extent.take();
        let applied_count = self.step_batches(pool);
        self.close_gaps();
        if applied_count == self.affectors.len() {
            self.extent = OnceCell::from(self.batches.iter().filter_map(|batch| batch.extent).reduce(Extent::union));
        }
        for affector in &mut self.affectors[applied_count..] {
            affector.affect(&mut self.particles[self.first_alive..], STEP_SECONDS);
        }
    }

    /// Moves and ages the particles, and applies the first affectors as far as those are parallel. Returns their number.
    fn step_batches(&mut self, pool: Option<&ThreadPool>) -> usize {
        let parallel: smallvec::SmallVec<[&dyn IParallelAffector; 8]> =
            self.affectors.iter().map_while(|affector| affector.as_parallel()).collect();
        let is_last_change = parallel.len() == self.affectors.len();
        let step_batch = |(particles, outcome): (&mut [Particle], &mut BatchOutcome)| {
            let dead_count = advance(particles);
            let alive = &mut particles[dead_count..];
            for affector in &parallel {
                affector.affect_batch(alive, STEP_SECONDS);
            }
            *outcome = BatchOutcome { dead_count, extent: if is_last_change { Extent::of(alive) } else { None } };
        };
        let particles = &mut self.particles[self.first_alive..];
        let pool = pool.filter(|_| particles.len() >= MIN_PARALLEL_PARTICLES);
        self.batches.resize(particles.len().div_ceil(PARTICLES_PER_BATCH), BatchOutcome::default());
        let batches = particles.chunks_mut(PARTICLES_PER_BATCH).zip(&mut self.batches);
        match pool {
            Some(pool) => pool.for_each(batches, step_batch),
            None => batches.for_each(step_batch),
        }
        parallel.len()
    }

    fn close_gaps(&mut self) {
        let particles = &mut self.particles[self.first_alive..];
        let mut gap = 0;
        for (index, batch) in self.batches.iter().enumerate().rev() {
            let start = index * PARTICLES_PER_BATCH;
            let alive = start + batch.dead_count..particles.len().min(start + PARTICLES_PER_BATCH);
            if gap > 0 {
                particles.copy_within(alive.clone(), alive.start + gap);
            }
            gap += batch.dead_count;
        }
        self.first_alive += gap;
        if self.first_alive * PARTICLES_PER_DEAD_PARTICLE > self.particles.len() {
            self.particles.drain(..std::mem::take(&mut self.first_alive));
        }
    }

    /// `None` if there is nothing to draw.
    pub(super) fn extent(&self) -> Option<Extent> {
        *self.extent.get_or_init(|| Extent::of(self.particles()))
    }
}

/// Moves and ages `particles`, and gathers the survivors at the end, in order. Returns how many have died.
fn advance(particles: &mut [Particle]) -> usize {
    let mut dead_count = 0;
    for index in (0..particles.len()).rev() {
        let particle = &mut particles[index];
        particle.previous_position = particle.position;
        particle.position += particle.velocity * STEP_SECONDS;
        particle.angle += particle.spin * STEP_SECONDS;
        particle.age_ms = particle.age_ms.saturating_add(ParticleSystem::STEP_MS as u32);
        if particle.age_ms >= particle.life_ms {
            dead_count += 1;
        } else if dead_count > 0 {
            particles[index + dead_count] = particles[index];
        }
    }
    dead_count
}

impl Clone for Simulation {
    fn clone(&self) -> Self {
        Self {
            emitter: self.emitter.create_clone(),
            affectors: self.affectors.iter().map(|affector| affector.create_clone()).collect(),
            random: self.random.clone(),
            particles: self.particles().to_vec(),
            first_alive: 0,
            batches: Vec::new(),
            extent: self.extent.clone(),
            ..*self
        }
    }
}
