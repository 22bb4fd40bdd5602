//! The buffers that the commands of a 2D queue refer to.

use super::vertex::{CanvasExtras, CanvasVertex};

#[derive(Default)]
pub(super) struct CanvasGeometry {
    pub(super) vertices: Vec<CanvasVertex>,
    /// Parallel to `vertices`, but may be shorter. The vertices past its end have `CanvasExtras::NONE`.
    pub(super) extras: Vec<CanvasExtras>,
    /// Indices into `vertices`.
    pub(super) indices: Vec<u32>,
}

/// Where a command's vertices and indices start.
#[derive(Clone, Copy)]
pub(super) struct CommandStart {
    pub(super) vertex: usize,
    pub(super) index: usize,
}

impl CanvasGeometry {
    /// Where the next command starts.
    #[inline]
    pub(super) fn end(&self) -> CommandStart {
        CommandStart { vertex: self.vertices.len(), index: self.indices.len() }
    }

    /// Appends the triangles of a mesh whose `vertex_count` vertices start at `first_vertex`. A triangle with an index
    /// out of range is left out.
    #[inline(always)]
    pub(super) fn push_indices(&mut self, first_vertex: usize, vertex_count: usize, indices: &[u32]) {
        let first_vertex = first_vertex as u32;
        let triangles = indices.as_chunks::<3>().0;
        let indices = triangles.as_flattened();
        // The top bit is set by an index past `last`. Unlike a comparison that stops early, this is vectorised.
        let last = (vertex_count as u32).wrapping_sub(1);
        let overflow = indices.iter().fold(last, |bits, &index| bits | index | last.wrapping_sub(index));
        if overflow.cast_signed() >= 0 {
            self.indices.extend(indices.iter().map(move |index| first_vertex + index));
        } else {
            let valid =
                triangles.iter().filter(|triangle| triangle.iter().all(|&index| (index as usize) < vertex_count));
            self.indices.extend(valid.flatten().map(|index| first_vertex + index));
        }
    }

    pub(super) fn clear(&mut self) {
        let Self { vertices, extras, indices } = self;
        vertices.clear();
        extras.clear();
        indices.clear();
    }
}
