//! The simulation of particles, with no node and no drawing. It is seeded, and steps at a fixed rate.

use cgmath::{InnerSpace, VectorSpace};

use super::{EmitterMode, ParticleSettings, Spread};
use crate::base::{Color, EmissionBudget, Randomizer, Vec2, vec2};

const STEP_SECONDS: f32 = EmitterSimulation::STEP_MS as f32 / 1000.0;

/// One particle.
#[derive(Clone, Debug)]
pub struct EmitterParticle {
    /// Now, and a step ago.
    pub(super) positions: [Vec2; 2],
    /// Where the emitter was at its birth.
    pub(super) origin: Vec2,
    steps: u32,
    life: f32,
    /// At birth and at death.
    sizes: [f32; 2],
    spins: [f32; 2],
    colors: [Color; 2],
    motion: Motion,
}

#[derive(Clone, Debug)]
enum Motion {
    Thrown { velocity: Vec2, gravity: Vec2, radial: f32, tangential: f32 },
    Circling { degrees: f32, degrees_per_second: f32, radii: [f32; 2] },
}

impl EmitterParticle {
    /// From the emitter.
    pub fn position(&self) -> Vec2 {
        self.positions[0]
    }

    /// The side of its square.
    pub fn size(&self) -> f32 {
        self.along(self.sizes)
    }

    /// In degrees clockwise.
    pub fn spin(&self) -> f32 {
        self.along(self.spins)
    }

    /// Its colour.
    pub fn color(&self) -> Color {
        self.colors[0].lerp(self.colors[1], self.along([0.0, 1.0]))
    }

    fn age(&self) -> f32 {
        self.steps as f32 * STEP_SECONDS
    }

    fn along(&self, [start, end]: [f32; 2]) -> f32 {
        start + (end - start) * (self.age() / self.life).min(1.0)
    }

    fn advance(&mut self, y_flip: f32) {
        self.steps += 1;
        let (position, age, share) = (self.positions[0], self.age(), self.along([0.0, 1.0]));
        self.positions[0] = match &mut self.motion {
            Motion::Thrown { velocity, gravity, radial, tangential } => {
                let outwards = if position == vec2(0.0, 0.0) { position } else { position.normalize() };
                *velocity +=
                    (outwards * *radial + vec2(-outwards.y, outwards.x) * *tangential + *gravity) * STEP_SECONDS;
                position + *velocity * (STEP_SECONDS * y_flip)
            }
            Motion::Circling { degrees, degrees_per_second, radii } => {
                let (sin, cos) = (*degrees + *degrees_per_second * age).to_radians().sin_cos();
                vec2(-cos, -sin * y_flip) * (radii[0] + (radii[1] - radii[0]) * share)
            }
        };
        self.positions[1] = if self.steps == 1 { self.positions[0] } else { position };
    }

    /// `amount` of the way through its last step.
    pub(super) fn position_between_steps(&self, amount: f32) -> Vec2 {
        self.positions[1].lerp(self.positions[0], amount)
    }
}

/// The particles of one emitter.
#[derive(Clone, Debug)]
pub struct EmitterSimulation {
    pub(super) settings: ParticleSettings,
    particles: Vec<EmitterParticle>,
    random: Randomizer,
    /// Where new particles are born, in the layer.
    pub(super) origin: Vec2,
    /// `None` once it has stopped emitting.
    steps_emitting: Option<u64>,
    budget: EmissionBudget,
}

impl EmitterSimulation {
    /// The length of a step.
    pub const STEP_MS: u64 = 10;

    /// A system that has no particles yet, and is emitting.
    pub fn new(settings: ParticleSettings, seed: u64) -> Self {
        Self {
            settings,
            particles: Vec::new(),
            random: Randomizer::new(seed),
            origin: vec2(0.0, 0.0),
            steps_emitting: Some(0),
            budget: EmissionBudget::default(),
        }
    }

    /// The living particles, oldest first.
    pub fn particles(&self) -> &[EmitterParticle] {
        &self.particles
    }

    /// Whether it is still emitting.
    pub fn is_emitting(&self) -> bool {
        self.steps_emitting.is_some()
    }

    /// Stops emitting, or starts its duration again. The living particles go on.
    pub fn set_emitting(&mut self, emitting: bool) {
        self.steps_emitting = emitting.then_some(0);
    }

    /// Adds particles at once, as far as there is room.
    pub fn emit(&mut self, count: usize) {
        let room = (self.settings.max_particles as usize).saturating_sub(self.particles.len());
        (0..count.min(room)).for_each(|_| self.particles.push(self.new_particle()));
    }

    /// Emits what is due, and moves every particle on by one step.
    pub fn step(&mut self) {
        if let Some(steps) = self.steps_emitting {
            let (due, most) = (self.settings.emission_rate() * STEP_SECONDS, self.settings.max_particles as usize);
            let count = self.budget.spend(due, self.particles.len(), most);
            self.emit(count);
            let duration = self.settings.duration;
            self.steps_emitting =
                Some(steps + 1).filter(|&steps| duration < 0.0 || (steps as f32 * STEP_SECONDS) < duration);
        }
        self.particles.retain_mut(|particle| {
            particle.advance(self.settings.y_flip);
            particle.age() < particle.life
        });
    }

    fn new_particle(&self) -> EmitterParticle {
        let (settings, vary) =
            (&self.settings, |value: f32, variance: f32| value + variance * self.random.range(-1.0..1.0));
        let draw = |spread: Spread| vary(spread.value, spread.variance);
        let from_to = |start: f32, end: Spread| [start, if end.value == -1.0 { start } else { draw(end) }];
        let color = |Spread { value, variance }: Spread<Color>| {
            let [r, g, b, a] = std::array::from_fn(|channel| {
                vary(value.to_array()[channel], variance.to_array()[channel]).clamp(0.0, 1.0)
            });
            Color::rgba(r, g, b, a)
        };
        let (degrees, mut spins) = (draw(settings.angle), [draw(settings.start_spin), draw(settings.end_spin)]);
        let motion = match settings.mode {
            EmitterMode::Gravity { acceleration, speed, radial, tangential, rotation_is_direction } => {
                let velocity = vec2(degrees.to_radians().cos(), degrees.to_radians().sin()) * draw(speed);
                if rotation_is_direction {
                    spins = spins.map(|spin| spin - spins[0] - velocity.y.atan2(velocity.x).to_degrees());
                }
                Motion::Thrown { velocity, gravity: acceleration, radial: draw(radial), tangential: draw(tangential) }
            }
            EmitterMode::Radius { start, end, degrees_per_second } => Motion::Circling {
                degrees,
                degrees_per_second: draw(degrees_per_second),
                radii: from_to(draw(start), end),
            },
        };
        EmitterParticle {
            positions: [settings.position.variance.map(|variance| vary(0.0, variance)); 2],
            origin: self.origin,
            steps: 0,
            life: draw(settings.life).max(f32::MIN_POSITIVE),
            sizes: from_to(draw(settings.start_size), settings.end_size).map(|size| size.max(0.0)),
            spins,
            colors: [color(settings.start_color), color(settings.end_color)],
            motion,
        }
    }
}
