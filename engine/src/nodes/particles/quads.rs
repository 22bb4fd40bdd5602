//! Turning particles into quads that face the camera.

use cgmath::{InnerSpace, VectorSpace};

use super::Particle;
use super::simulation::STEP_SECONDS;
use crate::base::{Affine, ThreadPool, Vec3};
use crate::video::{Quad, Quads};

#[derive(Default)]
pub(super) struct QuadBuilder {
    /// Made when the system is first drawn.
    quads: Option<Quads>,
    /// The particles in drawing order, if they are sorted. Kept between frames for its memory.
    order: Vec<SortEntry>,
}

/// Sorts from far to near, and then from old to young.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortEntry(u64);

impl SortEntry {
    fn new(depth: f32, index: usize) -> Self {
        // These bits of a float are ordered as the float's negative is.
        let bits = depth.to_bits();
        let key = if depth.is_sign_negative() { bits } else { !bits & u32::MAX >> 1 };
        Self(u64::from(key) << u32::BITS | index as u64)
    }

    fn index(&self) -> usize {
        self.0 as u32 as usize
    }
}

/// How particles are seen in one frame.
pub(super) struct QuadView {
    /// `None` if the particles are in world space.
    pub(super) to_world: Option<Affine>,
    /// How far to interpolate from each particle's previous position to its current one, from 0 to 1.
    pub(super) step_fraction: f32,
    /// The camera's direction, if the quads have to be drawn from far to near.
    pub(super) sort_direction: Option<Vec3>,
}

impl QuadView {
    #[inline(always)]
    fn center(&self, particle: &Particle) -> Vec3 {
        let center = particle.previous_position.lerp(particle.position, self.step_fraction);
        self.to_world.as_ref().map_or(center, |to_world| to_world.apply(center))
    }

    #[inline(always)]
    fn quad(&self, particle: &Particle) -> Quad {
        let seconds_back = if particle.age_ms == 0 { 0.0 } else { (1.0 - self.step_fraction) * STEP_SECONDS };
        let angle = particle.angle - particle.spin * seconds_back;
        Quad { center: self.center(particle), size: particle.size, angle, color: particle.color }
    }
}

impl QuadBuilder {
    /// The particles' quads in world space.
    pub(super) fn build(&mut self, particles: &[Particle], view: &QuadView, pool: Option<&ThreadPool>) -> &Quads {
        let quads = self.quads.get_or_insert_default();
        let Some(forward) = view.sort_direction else {
            quads.fill(pool, particles.len(), |index| view.quad(&particles[index]));
            return quads;
        };
        // The quads are parallel to the screen, so their order is that of their depths, not of their distances.
        let order = &mut self.order;
        order.clear();
        order.extend(
            particles
                .iter()
                .enumerate()
                .map(|(index, particle)| SortEntry::new(view.center(particle).dot(forward), index)),
        );
        order.sort_unstable();
        quads.fill(pool, particles.len(), |index| view.quad(&particles[order[index].index()]));
        quads
    }
}
