//! Cutting triangles to convex shapes as they are queued. Unlike a scissor, this works at any angle, in the 3D world
//! too, and does not break a batch.

use std::array::from_fn;

use cgmath::InnerSpace;
use smallvec::SmallVec;

use super::{CanvasVertex, Queue};
use crate::base::{Affine, Vec2, Vec3};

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
            let polygon = self.edges.iter().fold(corners, cut);
            let first = self.vertices.len() as u32;
            self.indices
                .extend((2..polygon.len() as u32).flat_map(|corner| [first, first + corner - 1, first + corner]));
            self.vertices.extend(polygon);
        }
    }
}

type Polygon = SmallVec<[CanvasVertex; 8]>;

/// One step of Sutherland and Hodgman's method.
fn cut(polygon: Polygon, edge: &Edge) -> Polygon {
    let mut kept = Polygon::new();
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        // Always from the inside, so that the two triangles on a side cut it at the very same point.
        let crossing =
            |inner, outer| between(inner, outer, edge.depth_of(inner) / (edge.depth_of(inner) - edge.depth_of(outer)));
        match (edge.depth_of(from) > 0.0, edge.depth_of(to) > 0.0) {
            (true, true) => kept.push(*from),
            (true, false) => kept.extend([*from, crossing(from, to)]),
            (false, true) => kept.push(crossing(to, from)),
            (false, false) => {}
        }
    }
    kept
}

fn between(from: &CanvasVertex, to: &CanvasVertex, amount: f32) -> CanvasVertex {
    let mix = |from: f32, to: f32| from + (to - from) * amount;
    CanvasVertex {
        a_position: from_fn(|axis| mix(from.a_position[axis], to.a_position[axis])),
        a_uv: from_fn(|axis| mix(from.a_uv[axis], to.a_uv[axis])),
        a_color: from_fn(|channel| (mix(from.a_color[channel].into(), to.a_color[channel].into()) + 0.5) as u8),
        ..*from
    }
}
