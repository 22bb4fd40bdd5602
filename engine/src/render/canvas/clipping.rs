//! Clips triangles to convex polygons on the CPU, as they are queued. Unlike a scissor test, this works at any angle
//! and in the 3D world too, and it does not break a batch.

use std::array::from_fn;

use cgmath::{InnerSpace, Zero};
use smallvec::SmallVec;

use super::geometry::{CanvasGeometry, CommandStart};
use super::vertex::CanvasVertex;
use crate::base::{Affine, Polygon, Vec2, Vec3, clip_polygon, triangle_fan};

/// The planes that queued triangles are clipped to.
#[derive(Default)]
pub(super) struct ClipPlanes(Vec<ClipPlane>);

/// A plane through one edge of a polygon, perpendicular to the polygon.
#[derive(Clone, Copy)]
pub(super) struct ClipPlane {
    point: Vec3,
    /// Points into the polygon. It is zero for a polygon that has no area, so that nothing is inside.
    normal: Vec3,
}

impl ClipPlane {
    /// Positive inside, and scaled by the length of the normal.
    fn signed_distance(&self, vertex: &CanvasVertex) -> f32 {
        (Vec3::from(vertex.position) - self.point).dot(self.normal)
    }
}

impl ClipPlanes {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub(super) fn as_slice(&self) -> &[ClipPlane] {
        &self.0
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    /// Adds a plane for each edge of a convex polygon of either winding, which `transform` takes to world space.
    pub(super) fn add_polygon(&mut self, polygon: &[Vec2], transform: &Affine) {
        let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1)).filter(|(from, to)| from != to);
        let signed_area: f32 = edges().map(|(from, to)| (from - polygon[0]).perp_dot(to - polygon[0])).sum();
        if signed_area == 0.0 {
            self.0.push(ClipPlane { point: Vec3::zero(), normal: Vec3::zero() });
            return;
        }
        let polygon_normal = transform.column(0).cross(transform.column(1)) * signed_area.signum();
        self.0.extend(edges().map(|(from, to)| {
            let [from, to] = [from, to].map(|corner| transform.apply(corner.extend(0.0)));
            ClipPlane { point: from, normal: polygon_normal.cross(to - from) }
        }));
    }
}

/// Replaces the triangles from `start` on with their parts that are inside every plane.
pub(super) fn clip(planes: &[ClipPlane], geometry: &mut CanvasGeometry, start: CommandStart) {
    let CanvasGeometry { vertices, indices, .. } = geometry;
    let CommandStart { vertex: first_vertex, index: first_index } = start;
    let keeps_all =
        |plane: &ClipPlane| vertices[first_vertex..].iter().all(|vertex| plane.signed_distance(vertex) > 0.0);
    if planes.iter().all(keeps_all) {
        return;
    }
    let unclipped_indices: SmallVec<[u32; 6]> = indices.drain(first_index..).collect();
    let unclipped_vertices: SmallVec<[CanvasVertex; 4]> = vertices.drain(first_vertex..).collect();
    for triangle in unclipped_indices.chunks_exact(3) {
        let mut polygon: Polygon<_> =
            triangle.iter().map(|&index| unclipped_vertices[index as usize - first_vertex]).collect();
        for plane in planes {
            polygon = clip_polygon(&polygon, |vertex| plane.signed_distance(vertex), lerp_vertex);
        }
        indices.extend(triangle_fan(vertices.len() as u32, polygon.len()));
        vertices.extend(polygon);
    }
}

fn lerp_vertex(from: &CanvasVertex, to: &CanvasVertex, amount: f32) -> CanvasVertex {
    let lerp = |from: f32, to: f32| from + (to - from) * amount;
    CanvasVertex {
        position: from_fn(|axis| lerp(from.position[axis], to.position[axis])),
        uv: from_fn(|axis| lerp(from.uv[axis], to.uv[axis])),
        color: from_fn(|channel| (lerp(from.color[channel].into(), to.color[channel].into()) + 0.5) as u8),
    }
}
