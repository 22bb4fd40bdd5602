//! Turning particles into one geometry that faces the camera.

use cgmath::{InnerSpace, VectorSpace, Zero};
use rustc_hash::FxHashMap;

use super::Particle;
use super::simulation::STEP_SECONDS;
use crate::base::{Affine, Handle, Vec3, vec2};
use crate::video::{Geometry, Vertex, View};

const MIN_QUADS: usize = 32;

#[derive(Default)]
pub(super) struct QuadBuilder {
    /// Index buffers by their number of quads. The numbers are powers of two, so that few GPU objects are ever made.
    templates: FxHashMap<usize, Handle<Geometry>>,
    /// The particles in drawing order. Kept between frames for its memory.
    order: Vec<SortEntry>,
}

struct SortEntry {
    depth: f32,
    index: usize,
}

/// How particles are seen in one frame.
pub(super) struct QuadView<'a> {
    pub(super) view: &'a View,
    pub(super) to_world: Affine,
    /// How far to interpolate from each particle's previous position to its current one, from 0 to 1.
    pub(super) step_fraction: f32,
    pub(super) is_sorted: bool,
}

impl QuadBuilder {
    /// The particles' quads in world space. `None` if there is nothing to draw.
    pub(super) fn build(&mut self, particles: &[Particle], quad_view: &QuadView<'_>) -> Option<Handle<Geometry>> {
        let center = |particle: &Particle| {
            quad_view.to_world.apply(particle.previous_position.lerp(particle.position, quad_view.step_fraction))
        };
        let right = quad_view.view.right();
        let up = quad_view.view.up();
        let forward = quad_view.view.forward();
        let drawable = particles.iter().enumerate().filter(|(_, particle)| particle.is_drawable());
        // The quads are parallel to the screen, so their order is that of their depths, not of their distances.
        let depth = |particle| if quad_view.is_sorted { center(particle).dot(forward) } else { 0.0 };
        self.order.clear();
        self.order.extend(drawable.map(|(index, particle)| SortEntry { depth: depth(particle), index }));
        if quad_view.is_sorted {
            self.order.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.index.cmp(&b.index)));
        }

        let capacity = self.order.len().next_power_of_two().max(MIN_QUADS);
        let mut vertices = Vec::with_capacity(4 * capacity);
        for particle in self.order.iter().map(|entry| &particles[entry.index]) {
            let seconds_back = if particle.age_ms == 0 { 0.0 } else { (1.0 - quad_view.step_fraction) * STEP_SECONDS };
            let degrees = particle.angle - particle.spin * seconds_back;
            let (sin, cos) = if degrees == 0.0 { (0.0, 1.0) } else { degrees.to_radians().sin_cos() };
            let across = (right * cos + up * sin) * particle.size.x;
            let down = (right * sin - up * cos) * particle.size.y;
            let middle = Vertex::new(center(particle)).with_normal(-forward).with_color(particle.color);
            vertices.extend([vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(|uv| Vertex {
                position: middle.position + across * (uv.x - 0.5) + down * (uv.y - 0.5),
                uv,
                ..middle
            }));
        }
        // The unused quads are degenerate, so they draw nothing.
        vertices.resize(4 * capacity, *vertices.last()?);
        self.templates.entry(capacity).or_insert_with(|| template(capacity)).with_vertices(vertices).ok()
    }
}

fn template(quads: usize) -> Handle<Geometry> {
    let indices = (0..quads as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
    Geometry::from_valid(vec![Vertex::new(Vec3::zero()); 4 * quads], indices.collect())
}
