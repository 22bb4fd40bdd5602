//! Turning particles into one geometry that faces the camera.

use cgmath::{InnerSpace, VectorSpace, Zero};
use rustc_hash::FxHashMap;

use super::Particle;
use super::simulation::STEP_SECONDS;
use crate::base::{Affine, Handle, Vec3, vec2};
use crate::video::{Geometry, Vertex, View};

const FEWEST_QUADS: usize = 32;

#[derive(Default)]
pub(super) struct Quads {
    /// The triangles for a number of quads. The numbers are powers of two, so that few GPU objects are ever made.
    templates: FxHashMap<usize, Handle<Geometry>>,
    /// Each particle's depth and index, in the order of drawing.
    order: Vec<(f32, usize)>,
}

/// How particles are seen in one frame.
pub(super) struct Sight<'a> {
    pub(super) view: &'a View,
    pub(super) to_world: Affine,
    /// How far they are through their last step, from 0 to 1.
    pub(super) between_steps: f32,
    pub(super) is_sorted: bool,
}

impl Quads {
    /// In the world's space. `None` if there is nothing to draw.
    pub(super) fn build(&mut self, particles: &[Particle], sight: &Sight<'_>) -> Option<Handle<Geometry>> {
        let center = |it: &Particle| sight.to_world.apply(it.previous.lerp(it.position, sight.between_steps));
        let (right, up, forward) = (sight.view.right(), sight.view.up(), sight.view.forward());
        let drawable = particles.iter().enumerate().filter(|(_, particle)| particle.is_drawable());
        // The quads are parallel to the screen, so their order is that of their depths, not of their distances.
        let depth = |particle| if sight.is_sorted { center(particle).dot(forward) } else { 0.0 };
        self.order.clear();
        self.order.extend(drawable.map(|(index, particle)| (depth(particle), index)));
        if sight.is_sorted {
            self.order.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        }

        let capacity = self.order.len().next_power_of_two().max(FEWEST_QUADS);
        let mut vertices = Vec::with_capacity(4 * capacity);
        for particle in self.order.iter().map(|&(_, index)| &particles[index]) {
            let seconds_back = if particle.age_ms == 0 { 0.0 } else { (1.0 - sight.between_steps) * STEP_SECONDS };
            let degrees = particle.angle - particle.spin * seconds_back;
            let (sin, cos) = if degrees == 0.0 { (0.0, 1.0) } else { degrees.to_radians().sin_cos() };
            let (across, down) =
                ((right * cos + up * sin) * particle.size.x, (right * sin - up * cos) * particle.size.y);
            let middle = Vertex::new(center(particle)).with_normal(-forward).with_color(particle.color);
            vertices.extend([vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0), vec2(0.0, 1.0)].map(|uv| Vertex {
                position: middle.position + across * (uv.x - 0.5) + down * (uv.y - 0.5),
                uv,
                ..middle
            }));
        }
        // The spare quads have no area.
        vertices.resize(4 * capacity, *vertices.last()?);
        self.templates.entry(capacity).or_insert_with(|| template(capacity)).with_vertices(vertices).ok()
    }
}

fn template(quads: usize) -> Handle<Geometry> {
    let indices = (0..quads as u32).flat_map(|quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner));
    Geometry::from_valid(vec![Vertex::new(Vec3::zero()); 4 * quads], indices.collect())
}
