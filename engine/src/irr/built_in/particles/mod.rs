//! Particle systems in an `.irr` file: what their factory and their saver share.
//!
//! The attributes of a system are one flat list. The system's come first, then the emitter's. Each affector's follow
//! an attribute called `Affector`, so the order matters and names repeat.

pub(super) mod factory;
pub(super) mod saver;

use crate::base::max_spawns_per_frame;
use crate::irr::Attributes;
use crate::irr::format::attributes::Entry;
use crate::nodes::{IParticleAffector, Particle, ParticleSystem, ShapeEmitter};

/// A system's particles count against the triangle limit once for each group of this many affectors, because every
/// affector processes every particle.
const AFFECTORS_PER_CHARGE: usize = 8;

/// A placeholder that preserves an unknown affector, or the unknown attributes of the affector before it. It does
/// nothing.
#[derive(Clone)]
struct UnknownAffector(Vec<Entry>);

impl IParticleAffector for UnknownAffector {
    fn affect(&mut self, _: &mut [Particle], _: f32) {}

    fn create_clone(&self) -> Box<dyn IParticleAffector> {
        Box::new(self.clone())
    }
}

fn starts_affector(entry: &Entry) -> bool {
    entry.name.eq_ignore_ascii_case("Affector")
}

/// The index of the first affector's first attribute. The affectors' attributes run from there to the end.
pub(crate) fn affectors_start(all: &Attributes) -> usize {
    all.entries.iter().position(starts_affector).unwrap_or(all.entries.len())
}

/// The most particles that `emitter` keeps alive at once, if the system has no cap.
fn steady_state_count(emitter: &ShapeEmitter) -> usize {
    let seconds = (f64::from(emitter.life_ms[1]) + ParticleSystem::STEP_MS as f64) / 1000.0;
    (f64::from(emitter.rate[0].max(emitter.rate[1])) * seconds).ceil() as usize
}

/// How many triangles a system capped at `max_particles` counts for, against `Limits::generated_triangles`.
fn triangle_cost(emitter: &ShapeEmitter, max_particles: usize, affector_count: usize) -> u64 {
    let triangles_each = 2 * affector_count.div_ceil(AFFECTORS_PER_CHARGE).max(1);
    let mean_life_ms = f64::from(emitter.life_ms[0].midpoint(emitter.life_ms[1]));
    let spawns = max_spawns_per_frame(
        emitter.rate[0].max(emitter.rate[1]),
        mean_life_ms,
        max_particles,
        ParticleSystem::STEP_MS,
    );
    steady_state_count(emitter).min(max_particles).max(spawns).saturating_mul(triangles_each) as u64
}
