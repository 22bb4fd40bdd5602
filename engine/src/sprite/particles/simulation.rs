//! Simulates 2D particles, with no node and no drawing.
//!
//! The simulation is seeded and has a fixed time step, so it repeats exactly. The order in which a new particle draws
//! its random numbers is part of that result.

use std::sync::atomic::{AtomicUsize, Ordering};

use cgmath::{InnerSpace, VectorSpace};

use super::settings::{EmitterMode, ParticleSettings, Spread};
use crate::base::{Color, EmissionAccumulator, MAX_PARTICLES, Randomizer, ThreadPool, Vec2, vec2};

const STEP_SECONDS: f32 = EmitterSimulation::STEP_MS as f32 / 1000.0;

/// Fewer particles than this are stepped in about 150 microseconds, and are not worth waking the threads for.
const MIN_PARTICLES_FOR_THREADS: usize = 16_384;
/// How many particles a thread takes at a time.
const PARTICLES_PER_BATCH: usize = 2048;
/// The room of dead particles is reclaimed once it is more than one part in this many of the list.
const PARTS_PER_GAP: usize = 8;

/// An end size or an end radius with this value stays as it was at birth.
const SAME_AS_START: f32 = -1.0;

/// One particle of an [`EmitterSimulation`].
#[derive(Clone, Debug)]
pub struct EmitterParticle {
    position: Vec2,
    /// The position one step ago, for interpolating between steps.
    previous_position: Vec2,
    /// Where the emitter was in its trail space when this particle was born.
    pub(super) birth_origin: Vec2,
    age_steps: u32,
    lifetime_seconds: f32,
    size: OverLifetime<f32>,
    spin: OverLifetime<f32>,
    color: OverLifetime<Color>,
    motion: Motion,
}

/// A value that changes linearly from a particle's birth to its death.
#[derive(Clone, Copy, Debug)]
struct OverLifetime<T> {
    start: T,
    end: T,
}

impl OverLifetime<f32> {
    fn at(self, progress: f32) -> f32 {
        self.start + (self.end - self.start) * progress
    }
}

/// A particle's state for its [`EmitterMode`].
#[derive(Clone, Debug)]
enum Motion {
    Gravity { velocity: Vec2, gravity: Vec2, radial: f32, tangential: f32 },
    Radius { start_degrees: f32, degrees_per_second: f32, radius: OverLifetime<f32> },
}

impl EmitterParticle {
    /// The position, relative to the emitter.
    pub fn position(&self) -> Vec2 {
        self.position
    }

    /// The side of the particle's square.
    pub fn size(&self) -> f32 {
        self.size.at(self.progress())
    }

    /// The rotation, in degrees clockwise.
    pub fn spin(&self) -> f32 {
        self.spin.at(self.progress())
    }

    /// The colour at the particle's age.
    pub fn color(&self) -> Color {
        self.color.start.lerp(self.color.end, self.progress())
    }

    /// The position at `step_fraction` of the way through the last step.
    pub(super) fn interpolated_position(&self, step_fraction: f32) -> Vec2 {
        self.previous_position.lerp(self.position, step_fraction)
    }

    fn age_seconds(&self) -> f32 {
        self.age_steps as f32 * STEP_SECONDS
    }

    fn is_alive(&self) -> bool {
        self.age_seconds() < self.lifetime_seconds
    }

    /// The age as a fraction of the lifetime, from 0 to 1.
    fn progress(&self) -> f32 {
        (self.age_seconds() / self.lifetime_seconds).min(1.0)
    }

    fn step(&mut self, y_flip: f32) {
        self.age_steps += 1;
        let old_position = self.position;
        let age_seconds = self.age_seconds();
        let progress = self.progress();
        self.position = match &mut self.motion {
            Motion::Gravity { velocity, gravity, radial, tangential } => {
                let outwards = if old_position == vec2(0.0, 0.0) { old_position } else { old_position.normalize() };
                let acceleration = outwards * *radial + vec2(-outwards.y, outwards.x) * *tangential + *gravity;
                *velocity += acceleration * STEP_SECONDS;
                old_position + *velocity * (STEP_SECONDS * y_flip)
            }
            Motion::Radius { start_degrees, degrees_per_second, radius } => {
                let (sin, cos) = (*start_degrees + *degrees_per_second * age_seconds).to_radians().sin_cos();
                vec2(-cos, -sin * y_flip) * radius.at(progress)
            }
        };
        // The first step puts an orbiting particle on its circle. It must not be seen travelling there.
        self.previous_position = if self.age_steps == 1 { self.position } else { old_position };
    }
}

/// The particles of one emitter.
#[derive(Clone, Debug)]
pub struct EmitterSimulation {
    pub(super) settings: ParticleSettings,
    /// Oldest first, from `first_living` on.
    particles: Vec<EmitterParticle>,
    /// The old die first, so gaps are closed towards the young, most of whom then need not move.
    first_living: usize,
    random: Randomizer,
    /// The emitter's position in its trail space, which each new particle records.
    pub(super) origin: Vec2,
    /// The steps since emission started, or `None` if it has stopped.
    steps_emitting: Option<u64>,
    accumulator: EmissionAccumulator,
}

impl EmitterSimulation {
    /// The length of one simulation step.
    pub const STEP_MS: u64 = 10;

    /// A simulation that is emitting and has no particles yet. The same seed gives the same particles.
    pub fn new(settings: ParticleSettings, seed: u64) -> Self {
        Self {
            settings,
            particles: Vec::new(),
            first_living: 0,
            random: Randomizer::new(seed),
            origin: vec2(0.0, 0.0),
            steps_emitting: Some(0),
            accumulator: EmissionAccumulator::default(),
        }
    }

    /// The living particles, oldest first.
    pub fn particles(&self) -> &[EmitterParticle] {
        &self.particles[self.first_living..]
    }

    /// Whether new particles are still emitted.
    pub fn is_emitting(&self) -> bool {
        self.steps_emitting.is_some()
    }

    /// Stops emitting, or restarts the duration. Living particles are not affected.
    pub fn set_emitting(&mut self, emitting: bool) {
        self.steps_emitting = if emitting { Some(0) } else { None };
    }

    /// Emits a burst of `count` particles, or as many as `max_particles` allows.
    pub fn emit(&mut self, count: usize) {
        let room = self.capacity().saturating_sub(self.particles().len());
        for _ in 0..count.min(room) {
            self.particles.push(self.new_particle());
        }
    }

    /// Emits the particles that are due, and advances every particle by one step.
    pub fn step(&mut self) {
        self.emit_due();
        self.step_particles(None);
    }

    /// As [`step`](Self::step), but many particles are shared among the threads of `pool`. The result is the same.
    pub fn step_on(&mut self, pool: &ThreadPool) {
        self.emit_due();
        self.step_particles(Some(pool));
    }

    fn emit_due(&mut self) {
        if let Some(steps) = self.steps_emitting {
            let due = self.settings.emission_rate() * STEP_SECONDS;
            let capacity = self.capacity();
            let count = self.accumulator.take_spawns(due, self.particles().len(), capacity);
            self.emit(count);
            let duration = self.settings.duration;
            let keeps_emitting = duration < 0.0 || ((steps + 1) as f32 * STEP_SECONDS) < duration;
            self.steps_emitting = if keeps_emitting { Some(steps + 1) } else { None };
        }
    }

    fn step_particles(&mut self, pool: Option<&ThreadPool>) {
        let y_flip = self.settings.y_flip;
        let living = &mut self.particles[self.first_living..];
        let is_large = living.len() >= MIN_PARTICLES_FOR_THREADS;
        let end_of_deaths = AtomicUsize::new(0);
        let step_batch = |(batch_index, batch): (usize, &mut [EmitterParticle])| {
            let mut end = 0;
            for (particle, index) in batch.iter_mut().zip(batch_index * PARTICLES_PER_BATCH..) {
                particle.step(y_flip);
                if !particle.is_alive() {
                    end = index + 1;
                }
            }
            end_of_deaths.fetch_max(end, Ordering::Relaxed);
        };
        let batches = living.chunks_mut(PARTICLES_PER_BATCH).enumerate();
        match pool {
            Some(pool) if is_large => pool.for_each(batches, step_batch),
            _ => batches.for_each(step_batch),
        }
        self.remove_dead(self.first_living + end_of_deaths.into_inner());
    }

    /// Removes the dead particles, all of which lie before `end`.
    fn remove_dead(&mut self, end: usize) {
        let mut first_kept = end;
        for index in (self.first_living..end).rev() {
            if self.particles[index].is_alive() {
                first_kept -= 1;
                self.particles[first_kept] = self.particles[index].clone();
            }
        }
        self.first_living = first_kept;
        if self.first_living > self.particles.len() / PARTS_PER_GAP {
            self.particles.drain(..std::mem::take(&mut self.first_living));
        }
    }

    fn capacity(&self) -> usize {
        (self.settings.max_particles as usize).min(MAX_PARTICLES)
    }

    fn new_particle(&self) -> EmitterParticle {
        let settings = &self.settings;
        let degrees = self.sample(settings.angle);
        let mut spin = OverLifetime { start: self.sample(settings.start_spin), end: self.sample(settings.end_spin) };
        let motion = match settings.mode {
            EmitterMode::Gravity { acceleration, speed, radial, tangential, rotation_is_direction } => {
                let velocity = vec2(degrees.to_radians().cos(), degrees.to_radians().sin()) * self.sample(speed);
                if rotation_is_direction {
                    let heading = velocity.y.atan2(velocity.x).to_degrees();
                    spin = OverLifetime { start: 0.0 - heading, end: spin.end - spin.start - heading };
                }
                let radial = self.sample(radial);
                let tangential = self.sample(tangential);
                Motion::Gravity { velocity, gravity: acceleration, radial, tangential }
            }
            EmitterMode::Radius { start, end, degrees_per_second } => Motion::Radius {
                start_degrees: degrees,
                degrees_per_second: self.sample(degrees_per_second),
                radius: self.sample_over_lifetime(start, end),
            },
        };
        let position = settings.position.variance.map(|variance| self.sample(Spread::new(0.0, variance)));
        let lifetime_seconds = self.sample(settings.life).max(f32::MIN_POSITIVE);
        let size = self.sample_over_lifetime(settings.start_size, settings.end_size);
        EmitterParticle {
            position,
            previous_position: position,
            birth_origin: self.origin,
            age_steps: 0,
            lifetime_seconds,
            size: OverLifetime { start: size.start.max(0.0), end: size.end.max(0.0) },
            spin,
            color: OverLifetime {
                start: self.sample_color(settings.start_color),
                end: self.sample_color(settings.end_color),
            },
            motion,
        }
    }

    fn sample(&self, spread: Spread) -> f32 {
        spread.value + spread.variance * self.random.range(-1.0..1.0)
    }

    fn sample_over_lifetime(&self, start: Spread, end: Spread) -> OverLifetime<f32> {
        let start = self.sample(start);
        OverLifetime { start, end: if end.value == SAME_AS_START { start } else { self.sample(end) } }
    }

    fn sample_color(&self, spread: Spread<Color>) -> Color {
        let values = spread.value.to_array();
        let variances = spread.variance.to_array();
        let sample_channel = |channel| self.sample(Spread::new(values[channel], variances[channel])).clamp(0.0, 1.0);
        let [r, g, b, a] = std::array::from_fn(sample_channel);
        Color::rgba(r, g, b, a)
    }
}
