//! Finds the runs of a sorted 2D queue that can be drawn with one draw call.

use smallvec::SmallVec;

use super::command::{Command, CommandKind, DrawState, SampledTexture, ShaderNeeds, Triangles};
use super::queue::Queue;
use super::surface::Surface;
use super::vertex::{CanvasExtras, CanvasVertex};
use crate::render::capabilities::MAX_TEXTURES_PER_2D_BATCH;

/// Consecutive commands that have one state, and few enough textures to be bound at once.
pub(crate) struct CanvasBatch<'a> {
    pub(crate) surface: &'a Surface,
    pub(crate) state: DrawState,
    pub(crate) vertex_count: usize,
    pub(crate) index_count: usize,
    queue: &'a Queue,
    commands: &'a [Command],
    /// For each texture slot, an index into the queue's textures.
    texture_slots: SmallVec<[u32; MAX_TEXTURES_PER_2D_BATCH]>,
}

/// The data of one command of a batch.
pub(crate) struct BatchPiece<'a> {
    /// Which of the batch's textures the command samples.
    pub(crate) texture_slot: u8,
    pub(crate) vertices: &'a [CanvasVertex],
    /// Parallel to `vertices`, but may be shorter.
    pub(crate) extras: &'a [CanvasExtras],
    /// The value by which `indices` refer to the first of `vertices`.
    pub(crate) first_vertex: u32,
    pub(crate) indices: &'a [u32],
}

impl<'a> CanvasBatch<'a> {
    /// The longest batch that starts at command `start`, which must be triangles with this `state`.
    pub(crate) fn new(
        queue: &'a Queue,
        surface: &'a Surface,
        start: usize,
        state: DrawState,
        max_textures: usize,
    ) -> Self {
        let mut texture_slots = SmallVec::new();
        let mut vertex_count = 0;
        let mut index_count = 0;
        let mut end = start;
        while let Some(Command { kind: CommandKind::Triangles(triangles), .. }) = queue.commands.get(end) {
            // The first command always joins, even if a NaN makes its state unequal to itself.
            if end > start && triangles.state != state {
                break;
            }
            if !texture_slots.contains(&triangles.texture) {
                if texture_slots.len() == max_textures {
                    break;
                }
                texture_slots.push(triangles.texture);
            }
            vertex_count += triangles.vertices.len();
            index_count += triangles.indices.len();
            end += 1;
        }
        Self { surface, state, vertex_count, index_count, queue, commands: &queue.commands[start..end], texture_slots }
    }

    pub(crate) fn command_count(&self) -> usize {
        self.commands.len()
    }

    pub(crate) fn shader_needs(&self) -> ShaderNeeds {
        self.queue.shader_needs
    }

    /// The textures, in the order of their slots.
    pub(crate) fn textures(&self) -> impl Iterator<Item = &'a SampledTexture> {
        self.texture_slots.iter().map(|&index| &self.queue.textures[index as usize])
    }

    /// The batch's only piece, if there is just one and it can be uploaded straight from the queue's memory.
    pub(crate) fn as_single_piece(&self) -> Option<BatchPiece<'a>> {
        let piece = self.pieces().next()?;
        let needs_no_copy = piece.first_vertex == 0 && piece.extras.len() == piece.vertices.len();
        if self.commands.len() == 1 && needs_no_copy { Some(piece) } else { None }
    }

    pub(crate) fn pieces(&self) -> impl Iterator<Item = BatchPiece<'a>> {
        self.commands.iter().filter_map(|command| {
            let CommandKind::Triangles(Triangles { texture, source, vertices, indices, .. }) = &command.kind else {
                return None;
            };
            let start = vertices.start as usize;
            let end = vertices.end as usize;
            let geometry = self.queue.geometry_of(*source);
            let extras = &geometry.extras;
            Some(BatchPiece {
                texture_slot: self.texture_slots.iter().position(|slot| slot == texture)? as u8,
                vertices: &geometry.vertices[start..end],
                extras: &extras[start.min(extras.len())..end.min(extras.len())],
                first_vertex: vertices.start,
                indices: &geometry.indices[indices.start as usize..indices.end as usize],
            })
        })
    }
}
