//! Geomorphing: with distance, a patch's vertices sink onto the surface of the next coarser level. They have arrived by the
//! time that level takes over, so the change cannot be seen.
//!
//! How far a vertex has gone depends only on its own distance from the eye, so patches agree along their common edges.

use std::f32::consts::SQRT_2;

use cgmath::{InnerSpace, VectorSpace};

use super::patch::{LodSelector, Patch, SampleRect};
use crate::base::{Vec3, vec3};
use crate::video::Vertex;

/// How far the vertices of one patch have morphed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Morph {
    NotAtAll,
    /// In part, for an eye here.
    SeenFrom(Vec3),
}

impl LodSelector<'_> {
    /// The distances between which the vertices of `patch` morph.
    ///
    /// Its parent takes over when all of it is beyond the end. A patch that is beside a finer one, or has just taken over
    /// from finer ones, has no vertex of theirs beyond the start.
    fn morph_range(&self, patch: Patch) -> (f32, f32) {
        let side = patch.side() as f32;
        ((self.detail + SQRT_2) * side, 2.0 * self.detail * side)
    }

    fn distance_to(&self, x: f32, z: f32) -> f32 {
        (vec3(x, 0.0, z) - self.eye).magnitude()
    }

    pub(super) fn morph_of(&self, patch: Patch) -> Morph {
        let SampleRect { first, last } = patch.samples(self.map.cells());
        let corners = [first, last, [first[0], last[1]], [last[0], first[1]]];
        let is_beyond_start = |[x, z]: [u32; 2]| self.distance_to(x as f32, z as f32) > self.morph_range(patch).0;
        let has_parent = self.map.root_patch() != Some(patch);
        if has_parent && corners.into_iter().any(is_beyond_start) { Morph::SeenFrom(self.eye) } else { Morph::NotAtAll }
    }

    /// The `vertices` of `patch`, which are in rows as `triangulate` makes them, after morphing.
    pub(super) fn morphed(&self, patch: Patch, vertices: &[Vertex]) -> Vec<Vertex> {
        let SampleRect { first, last } = patch.samples(self.map.cells());
        let quads = [0, 1].map(|axis| (last[axis] - first[axis]).div_ceil(1 << patch.level) as usize);
        let at = |x: usize, z: usize| &vertices[z * (quads[0] + 1) + x];
        let (start, end) = self.morph_range(patch);
        let mut morphed = vertices.to_vec();
        for (z, row) in morphed.chunks_mut(quads[0] + 1).enumerate() {
            for (x, vertex) in row.iter_mut().enumerate() {
                let share = ((self.distance_to(vertex.position.x, vertex.position.z) - start) / (end - start)).min(1.0);
                // The coarser level has the even vertices, and the last ones.
                let around =
                    |index: usize, last: usize| if index == last { [last; 2] } else { [index & !1, (index + 1) & !1] };
                let ([x0, x1], [z0, z1]) = (around(x, quads[0]), around(z, quads[1]));
                if share > 0.0 && (x0 != x1 || z0 != z1) {
                    let (height, normal) = on_cell(vertex.position, [at(x0, z0), at(x1, z0), at(x0, z1), at(x1, z1)]);
                    vertex.position.y += (height - vertex.position.y) * share;
                    vertex.normal = vertex.normal.lerp(normal, share);
                }
            }
        }
        morphed
    }
}

/// The height and the normal under `point` of a coarse cell, which may have no width or no depth. Its corners are low x
/// and z, high x, high z, and both high.
fn on_cell(point: Vec3, [low, high_x, high_z, high]: [&Vertex; 4]) -> (f32, Vec3) {
    let fraction = |axis: usize| {
        let size = high.position[axis] - low.position[axis];
        if size > 0.0 { (point[axis] - low.position[axis]) / size } else { 0.0 }
    };
    let (x, z) = (fraction(0), fraction(2));
    // A cell is split into two triangles along its diagonal from `low` to `high`.
    let weighted = [(low, 1.0 - x.max(z)), (if x > z { high_x } else { high_z }, (x - z).abs()), (high, x.min(z))];
    let height = weighted.iter().map(|(vertex, weight)| vertex.position.y * weight).sum();
    (height, weighted.iter().map(|&(vertex, weight)| vertex.normal * weight).sum())
}
