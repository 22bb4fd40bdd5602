//! Curved faces: grids of control points, of which each 3 by 3 block is a biquadratic Bézier patch.

use cgmath::VectorSpace;

use crate::base::unit;
use crate::mesh::MeshPart;
use crate::video::Vertex;

/// Along each side of a block.
const CELLS: usize = 8;

pub(super) fn triangle_count(points: usize, width: usize) -> u64 {
    let [columns, rows] = cells(points, width);
    2 * columns as u64 * rows as u64
}

/// Neighbouring blocks share their vertices, so no crack opens between them.
pub(super) fn add_to(part: &mut MeshPart, points: &[Vertex], width: usize) {
    let ([columns, rows], first) = (cells(points.len(), width), part.vertices.len());
    for row in 0..=rows {
        let curve: Vec<_> = (0..width).map(|column| along(row, rows, |at| points[at * width + column])).collect();
        part.vertices.extend((0..=columns).map(|column| {
            let vertex = along(column, columns, |at| curve[at]);
            vertex.with_normal(unit(vertex.normal).unwrap_or(points[0].normal))
        }));
    }
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        let corners = [(0, 0), (1, 0), (1, 1), (0, 0), (1, 1), (0, 1)];
        part.indices
            .extend(corners.map(|(down, right)| (first + (row + down) * (columns + 1) + column + right) as u32));
    }
}

/// Columns and rows.
fn cells(points: usize, width: usize) -> [usize; 2] {
    [width, points / width.max(1)].map(|side| side.saturating_sub(1) / 2 * CELLS)
}

/// The point at `step` of `steps` on a chain of quadratic curves.
fn along(step: usize, steps: usize, control: impl Fn(usize) -> Vertex) -> Vertex {
    let block = step.min(steps - 1) / CELLS;
    let amount = (step - block * CELLS) as f32 / CELLS as f32;
    let [a, b, c] = [0, 1, 2].map(|offset| control(2 * block + offset));
    between(between(a, b, amount), between(b, c, amount), amount)
}

fn between(from: Vertex, to: Vertex, amount: f32) -> Vertex {
    Vertex {
        // Unlike `lerp`, this is exact at both ends, where the patch meets other faces.
        position: from.position * (1.0 - amount) + to.position * amount,
        normal: from.normal.lerp(to.normal, amount),
        uv: from.uv.lerp(to.uv, amount),
        second_uv: from.second_uv.lerp(to.second_uv, amount),
        color: from.color.lerp(to.color, amount),
        ..from
    }
}
