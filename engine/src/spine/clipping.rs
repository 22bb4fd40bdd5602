//! Clipping a slot's triangles to the polygon of a clipping attachment.

use cgmath::VectorSpace;

use super::Piece;
use crate::base::{Polygon, Vec2, clip_polygon, triangle_fan};

#[derive(Clone, Copy)]
struct ClipVertex {
    position: Vec2,
    texel: Vec2,
}

/// Clips pieces to one polygon. Its buffers are reused, so that a steady frame allocates nothing.
#[derive(Default)]
pub(super) struct Clipper {
    /// The clipping polygon, wound anticlockwise.
    outline: Vec<Vec2>,
    /// The triangulation of a concave outline. Empty for a convex one.
    outline_triangles: Vec<[Vec2; 3]>,
    /// The vertices that the hull or the triangulation has yet to process.
    remaining: Vec<Vec2>,
    /// Whether what lies outside the outline is kept, instead of what lies inside.
    is_inverse: bool,
    // The output of `clip`.
    vertices: Vec<Vec2>,
    texels: Vec<Vec2>,
    triangles: Vec<u32>,
}

impl Clipper {
    /// Sets the clipping polygon, which may have either winding. With `uses_hull` or `is_inverse`, its convex hull is
    /// used.
    pub(super) fn start(&mut self, outline: &[Vec2], uses_hull: bool, is_inverse: bool) {
        self.is_inverse = is_inverse;
        self.outline_triangles.clear();
        outline.clone_into(&mut self.outline);
        self.outline.dedup();
        let twice_signed_area: f32 = edges(&self.outline).map(|(from, to)| from.perp_dot(to)).sum();
        if twice_signed_area < 0.0 {
            self.outline.reverse();
        }
        if uses_hull || is_inverse {
            self.replace_with_hull();
        } else if (0..self.outline.len()).any(|index| orientation(corner_at(&self.outline, index)) < 0.0) {
            self.triangulate();
        }
    }

    /// Clips each triangle against one edge after another (Sutherland-Hodgman).
    pub(super) fn clip<'a>(&'a mut self, piece: Piece<'a>) -> Piece<'a> {
        let Self { outline, outline_triangles, vertices, texels, triangles, .. } = self;
        vertices.clear();
        texels.clear();
        triangles.clear();
        let mut keep = |polygon: Polygon<ClipVertex>| {
            triangles.extend(triangle_fan(vertices.len() as u32, polygon.len()));
            vertices.extend(polygon.iter().map(|vertex| vertex.position));
            texels.extend(polygon.iter().map(|vertex| vertex.texel));
        };
        let vertex_at =
            |&index: &u32| ClipVertex { position: piece.vertices[index as usize], texel: piece.texels[index as usize] };
        for indices in piece.triangles.chunks_exact(3) {
            let triangle = || -> Polygon<ClipVertex> { indices.iter().map(vertex_at).collect() };
            let part_inside = |convex: &[Vec2]| {
                edges(convex).fold(triangle(), |polygon, (from, to)| part_left_of(from, to, &polygon))
            };
            if self.is_inverse {
                // The part outside one edge is kept, and the rest goes on to the next edge.
                let mut rest = triangle();
                for (from, to) in edges(outline) {
                    keep(part_left_of(to, from, &rest));
                    rest = part_left_of(from, to, &rest);
                }
            } else if outline_triangles.is_empty() && outline.len() > 2 {
                keep(part_inside(outline));
            } else {
                for outline_triangle in outline_triangles.iter() {
                    keep(part_inside(outline_triangle));
                }
            }
        }
        Piece { vertices, texels, triangles, is_clipped: true, ..piece }
    }

    /// Replaces the outline by its convex hull, with Andrew's monotone chain.
    fn replace_with_hull(&mut self) {
        std::mem::swap(&mut self.outline, &mut self.remaining);
        self.remaining.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        self.outline.clear();
        for _lower_then_upper in 0..2 {
            let first = self.outline.len();
            for &point in &self.remaining {
                while matches!(self.outline[first..], [.., a, b] if orientation([a, b, point]) <= 0.0) {
                    self.outline.pop();
                }
                self.outline.push(point);
            }
            self.outline.pop();
            self.remaining.reverse();
        }
    }

    /// Triangulates the outline by ear clipping. The `earcutr` crate, which 2D shapes use, would allocate in every
    /// frame.
    fn triangulate(&mut self) {
        self.remaining.clone_from(&self.outline);
        let mut index = 0;
        while let count @ 3.. = self.remaining.len() {
            let is_ear = |index: &usize| {
                let ear = corner_at(&self.remaining, *index);
                let contains = |point: &Vec2| {
                    !ear.contains(point) && edges(&ear).all(|(from, to)| orientation([from, to, *point]) >= 0.0)
                };
                orientation(ear) >= 0.0 && !self.remaining.iter().any(contains)
            };
            // An outline that crosses itself may have no ear. Any corner is then cut, so that the loop ends.
            index = (index..index + count).find(is_ear).unwrap_or(index) % count;
            self.outline_triangles.push(corner_at(&self.remaining, index));
            self.remaining.remove(index);
        }
    }
}

fn edges(polygon: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The vertex at `index`, between its two neighbours.
fn corner_at(polygon: &[Vec2], index: usize) -> [Vec2; 3] {
    [polygon.len() - 1, 0, 1].map(|step| polygon[(index + step) % polygon.len()])
}

/// Positive if the path through the three points turns left, and negative if it turns right.
fn orientation([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a)
}

/// The part of `polygon` that lies to the left of the line through `from` and `to`.
fn part_left_of(from: Vec2, to: Vec2, polygon: &[ClipVertex]) -> Polygon<ClipVertex> {
    clip_polygon(
        polygon,
        |vertex| orientation([from, to, vertex.position]),
        |a, b, amount| ClipVertex {
            position: a.position.lerp(b.position, amount),
            texel: a.texel.lerp(b.texel, amount),
        },
    )
}
