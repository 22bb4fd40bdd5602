//! Tessellates curved faces. A face is a grid of control points, in which each 3 by 3 block is a biquadratic Bézier
//! patch.

use cgmath::VectorSpace;

use crate::base::try_normalize;
use crate::mesh::MeshPart;
use crate::video::Vertex;

/// The tessellation level: how many quads lie along each side of a patch.
const SUBDIVISIONS: usize = 8;

/// How many triangles `tessellate` makes of `points` control points in rows of `width`.
pub(super) fn triangle_count(points: usize, width: usize) -> u64 {
    let [columns, rows] = quad_counts(points, width);
    2 * columns as u64 * rows as u64
}

/// Appends the patches of a grid of control `points`, in rows of `width`. Neighbouring patches share their vertices, so
/// no crack opens between them.
pub(super) fn tessellate(part: &mut MeshPart, points: &[Vertex], width: usize) {
    let [columns, rows] = quad_counts(points.len(), width);
    let first = part.vertices.len();
    for row in 0..=rows {
        let curve: Vec<_> =
            (0..width).map(|column| evaluate_curve(row, rows, |index| points[index * width + column])).collect();
        part.vertices.extend((0..=columns).map(|column| {
            let vertex = evaluate_curve(column, columns, |index| curve[index]);
            vertex.with_normal(try_normalize(vertex.normal).unwrap_or(points[0].normal))
        }));
    }
    let index_at = |row: usize, column: usize| (first + row * (columns + 1) + column) as u32;
    for row in 0..rows {
        for column in 0..columns {
            let [top_left, top_right] = [column, column + 1].map(|column| index_at(row, column));
            let [bottom_left, bottom_right] = [column, column + 1].map(|column| index_at(row + 1, column));
            part.indices.extend([top_left, bottom_left, bottom_right, top_left, bottom_right, top_right]);
        }
    }
}

/// The columns and rows of quads in the tessellated face.
fn quad_counts(points: usize, width: usize) -> [usize; 2] {
    [width, points / width.max(1)].map(|side| side.saturating_sub(1) / 2 * SUBDIVISIONS)
}

/// Evaluates a chain of quadratic Bézier curves at `step` of `steps`, by de Casteljau's algorithm. `control` gives the
/// chain's control points.
fn evaluate_curve(step: usize, steps: usize, control: impl Fn(usize) -> Vertex) -> Vertex {
    let patch = step.min(steps - 1) / SUBDIVISIONS;
    let amount = (step - patch * SUBDIVISIONS) as f32 / SUBDIVISIONS as f32;
    let [a, b, c] = [0, 1, 2].map(|offset| control(2 * patch + offset));
    lerp_vertex(lerp_vertex(a, b, amount), lerp_vertex(b, c, amount), amount)
}

fn lerp_vertex(from: Vertex, to: Vertex, amount: f32) -> Vertex {
    Vertex {
        // Unlike cgmath's `lerp`, this form is exact at both ends, where the patch meets other faces.
        position: from.position * (1.0 - amount) + to.position * amount,
        normal: from.normal.lerp(to.normal, amount),
        uv: from.uv.lerp(to.uv, amount),
        second_uv: from.second_uv.lerp(to.second_uv, amount),
        color: from.color.lerp(to.color, amount),
        ..from
    }
}
