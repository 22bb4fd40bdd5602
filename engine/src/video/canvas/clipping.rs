//! Cutting triangles to convex shapes as they are queued. Unlike a scissor, this works at any angle, in the 3D world
//! too, and does not break a batch.

use std::array::from_fn;

use cgmath::InnerSpace;
use smallvec::SmallVec;

use super::{CanvasVertex, Queue};
use crate::base::{Affine, Polygon, Vec2, Vec3, cut, fan};

/// A plane through one edge of a shape, upright on the shape's own plane.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    point: Vec3,
    /// Zero for a shape that has no area, which has no inside.
    inwards: Vec3,
}

impl Edge {
    fn depth_of(&self, vertex: &CanvasVertex) -> f32 {
        (Vec3::from(vertex.a_position) - self.point).dot(self.inwards)
    }
}

impl Queue {
    /// `corners` go round a convex shape, either way.
    pub(super) fn add_edges(&mut self, corners: &[Vec2], transform: &Affine) {
        let sides = || corners.iter().zip(corners.iter().cycle().skip(1)).filter(|(from, to)| from != to);
        let area: f32 = sides().map(|(from, to)| (from - corners[0]).perp_dot(to - corners[0])).sum();
        let up = transform.column(0).cross(transform.column(1)) * area.signum();
        if area == 0.0 {
            return self.edges.push(Edge { point: up, inwards: up * 0.0 });
        }
        self.edges.extend(sides().map(|(from, to)| {
            let [from, to] = [from, to].map(|corner| transform.apply(corner.extend(0.0)));
            Edge { point: from, inwards: up.cross(to - from) }
        }));
    }

    /// Replaces the triangles from these vertices and indices on with the parts of them that are inside every edge.
    pub(super) fn clip(&mut self, (first_vertex, first_index): (usize, usize)) {
        let is_whole = |edge: &Edge| self.vertices[first_vertex..].iter().all(|vertex| edge.depth_of(vertex) > 0.0);
        if self.edges.iter().all(is_whole) {
            return;
        }
        let indices: SmallVec<[u32; 6]> = self.indices.drain(first_index..).collect();
        let vertices: SmallVec<[CanvasVertex; 4]> = self.vertices.drain(first_vertex..).collect();
        for triangle in indices.chunks_exact(3) {
            let corners = triangle.iter().map(|&index| vertices[index as usize - first_vertex]).collect();
            let polygon = self
                .edges
                .iter()
                .fold(corners, |polygon: Polygon<_>, edge| cut(&polygon, |vertex| edge.depth_of(vertex), between));
            self.indices.extend(fan(self.vertices.len() as u32, polygon.len()));
            self.vertices.extend(polygon);
        }
    }
}

fn between(from: &CanvasVertex, to: &CanvasVertex, amount: f32) -> CanvasVertex {
    let mix = |from: f32, to: f32| from + (to - from) * amount;
    CanvasVertex {
        a_position: from_fn(|axis| mix(from.a_position[axis], to.a_position[axis])),
        a_uv: from_fn(|axis| mix(from.a_uv[axis], to.a_uv[axis])),
        a_color: from_fn(|channel| (mix(from.a_color[channel].into(), to.a_color[channel].into()) + 0.5) as u8),
    }
}
