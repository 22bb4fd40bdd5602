//! Cutting a slot's triangles to a clipping attachment's polygon.

use cgmath::VectorSpace;

use super::Piece;
use crate::base::{Polygon, Vec2, cut, fan};

/// A position and a texel.
type Corner = [Vec2; 2];

/// It keeps its memory from frame to frame.
#[derive(Default)]
pub(super) struct Clipper {
    /// Anticlockwise.
    outline: Vec<Vec2>,
    /// The triangles of an outline that is concave. For a convex one there are none.
    parts: Vec<[Vec2; 3]>,
    remaining: Vec<Vec2>,
    is_inverse: bool,
    vertices: Vec<Vec2>,
    texels: Vec<Vec2>,
    triangles: Vec<u32>,
}

impl Clipper {
    pub(super) fn start(&mut self, outline: &[Vec2], takes_hull: bool, is_inverse: bool) {
        self.is_inverse = is_inverse;
        self.parts.clear();
        outline.clone_into(&mut self.outline);
        self.outline.dedup();
        if sides(&self.outline).map(|(from, to)| from.perp_dot(to)).sum::<f32>() < 0.0 {
            self.outline.reverse();
        }
        if takes_hull || is_inverse {
            self.take_hull();
        } else if (0..self.outline.len()).any(|index| bend(corner_at(&self.outline, index)) < 0.0) {
            self.cut_ears();
        }
    }

    pub(super) fn clip<'a>(&'a mut self, piece: Piece<'a>) -> Piece<'a> {
        let Self { outline, parts, vertices, texels, triangles, .. } = self;
        vertices.clear();
        texels.clear();
        triangles.clear();
        let mut keep = |polygon: Polygon<Corner>| {
            triangles.extend(fan(vertices.len() as u32, polygon.len()));
            vertices.extend(polygon.iter().map(|corner| corner[0]));
            texels.extend(polygon.iter().map(|corner| corner[1]));
        };
        for indices in piece.triangles.chunks_exact(3) {
            let triangle = || {
                indices.iter().map(|&index| [piece.vertices[index as usize], piece.texels[index as usize]]).collect()
            };
            let inside =
                |shape: &[Vec2]| sides(shape).fold(triangle(), |polygon: Polygon<_>, side| left_of(side, &polygon));
            if self.is_inverse {
                // What is outside one side is kept, and the rest goes on to the next.
                sides(outline).fold(triangle(), |rest: Polygon<_>, (from, to)| {
                    keep(left_of((to, from), &rest));
                    left_of((from, to), &rest)
                });
            } else if parts.is_empty() && outline.len() > 2 {
                keep(inside(outline));
            } else {
                parts.iter().for_each(|part| keep(inside(part)));
            }
        }
        Piece { vertices, texels, triangles, is_clipped: true, ..piece }
    }

    /// Andrew's monotone chain.
    fn take_hull(&mut self) {
        std::mem::swap(&mut self.outline, &mut self.remaining);
        self.remaining.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
        self.outline.clear();
        for _lower_then_upper in 0..2 {
            let first = self.outline.len();
            for &point in &self.remaining {
                while matches!(self.outline[first..], [.., a, b] if bend([a, b, point]) <= 0.0) {
                    self.outline.pop();
                }
                self.outline.push(point);
            }
            self.outline.pop();
            self.remaining.reverse();
        }
    }

    /// The `earcutr` that shapes use would allocate in every frame.
    fn cut_ears(&mut self) {
        self.remaining.clone_from(&self.outline);
        let mut index = 0;
        while let count @ 3.. = self.remaining.len() {
            let is_ear = |index: &usize| {
                let ear = corner_at(&self.remaining, *index);
                let holds = |point: &Vec2| {
                    !ear.contains(point) && sides(&ear).all(|(from, to)| bend([from, to, *point]) >= 0.0)
                };
                bend(ear) >= 0.0 && !self.remaining.iter().any(holds)
            };
            // An outline that crosses itself may have none.
            index = (index..index + count).find(is_ear).unwrap_or(index) % count;
            self.parts.push(corner_at(&self.remaining, index));
            self.remaining.remove(index);
        }
    }
}

fn sides(shape: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    shape.iter().copied().zip(shape.iter().copied().cycle().skip(1))
}

/// A corner between its two neighbours.
fn corner_at(shape: &[Vec2], index: usize) -> [Vec2; 3] {
    [shape.len() - 1, 0, 1].map(|step| shape[(index + step) % shape.len()])
}

/// Above 0 if the way through these turns left.
fn bend([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp_dot(c - a)
}

fn left_of((from, to): (Vec2, Vec2), polygon: &[Corner]) -> Polygon<Corner> {
    cut(polygon, |corner| bend([from, to, corner[0]]), |a, b, amount| [0, 1].map(|part| a[part].lerp(b[part], amount)))
}
