//! From a sorted queue to batches, and from those to the renderer.

use smallvec::SmallVec;

use super::queue::{Command, Sampled, Triangles, Work, sort};
use super::{BlendFunc, Canvas, CanvasVertex, Fit, Queue, Shading, StencilState, Surface, VertexExtras};
use crate::base::Result;
use crate::video::VideoDriver;

/// Half of what OpenGL 3.3 promises.
pub(in crate::video) const MOST_TEXTURES: usize = 8;

/// Neighbouring commands that can be one draw call.
pub(in crate::video) struct CanvasBatch<'a> {
    pub(in crate::video) surface: &'a Surface,
    pub(in crate::video) blend: BlendFunc,
    pub(in crate::video) stencil: StencilState,
    queue: &'a Queue,
    commands: &'a [Command],
    /// Indices into the queue's textures.
    slots: SmallVec<[u32; MOST_TEXTURES]>,
}

impl<'a> CanvasBatch<'a> {
    /// The longest batch that `commands` start with, the first of which is `first`.
    fn new(queue: &'a Queue, surface: &'a Surface, commands: &'a [Command], first: &Triangles) -> Self {
        let mut slots = SmallVec::new();
        let fits = |command: &&Command| match &command.work {
            Work::Triangles(next) if next.state == first.state => {
                if !slots.contains(&next.texture) && slots.len() < MOST_TEXTURES {
                    slots.push(next.texture);
                }
                slots.contains(&next.texture)
            }
            _ => false,
        };
        let commands = &commands[..commands.iter().take_while(fits).count().max(1)];
        Self { surface, blend: first.state.blend, stencil: first.state.stencil, queue, commands, slots }
    }

    pub(in crate::video) fn shading(&self) -> Shading {
        self.queue.shading
    }

    pub(in crate::video) fn textures(&self) -> impl Iterator<Item = &'a Sampled> {
        self.slots.iter().map(|&index| &self.queue.textures[index as usize])
    }

    /// Its only piece, if that can be sent as it lies.
    pub(in crate::video) fn whole(&self) -> Option<BatchPiece<'a>> {
        self.pieces()
            .next()
            .filter(|it| self.commands.len() == 1 && it.first == 0 && it.extras.len() == it.vertices.len())
    }

    pub(in crate::video) fn pieces(&self) -> impl Iterator<Item = BatchPiece<'a>> {
        self.commands.iter().filter_map(|command| {
            let Work::Triangles(Triangles { texture, vertices, indices, .. }) = &command.work else { return None };
            let (start, end, extras) = (vertices.start as usize, vertices.end as usize, &self.queue.extras);
            Some(BatchPiece {
                slot: self.slots.iter().position(|slot| slot == texture)? as u8,
                vertices: &self.queue.vertices[start..end],
                extras: &extras[start.min(extras.len())..end.min(extras.len())],
                first: vertices.start,
                indices: &self.queue.indices[indices.start as usize..indices.end as usize],
            })
        })
    }
}

/// One command of a batch.
pub(in crate::video) struct BatchPiece<'a> {
    /// Which of the batch's textures it reads.
    pub(in crate::video) slot: u8,
    pub(in crate::video) vertices: &'a [CanvasVertex],
    /// For the first of those.
    pub(in crate::video) extras: &'a [VertexExtras],
    /// The number that its indices give the first of its vertices.
    pub(in crate::video) first: u32,
    pub(in crate::video) indices: &'a [u32],
}

impl VideoDriver {
    /// Draws over the viewport at once, with no scene. Positions are in pixels from its bottom left corner.
    ///
    /// # Errors
    /// No frame was begun, the device is closed, a texture is another device's, or OpenGL failed.
    #[doc(alias = "draw2DRectangle")]
    pub fn draw_2d(&self, paint: impl FnOnce(&mut Canvas<'_>)) -> Result<()> {
        let (mut queue, surface) = (Queue::default(), Surface::overlay(Fit::default(), self.viewport()));
        paint(&mut Canvas::new(&mut queue, &surface, self));
        self.submit(&mut queue, &surface)
    }

    /// Draws the queue and empties it. This runs user code.
    pub(crate) fn submit(&self, queue: &mut Queue, surface: &Surface) -> Result<()> {
        sort(&mut queue.commands);
        let outcome = self.run_commands(queue, surface);
        queue.clear();
        outcome
    }

    fn run_commands(&self, queue: &mut Queue, surface: &Surface) -> Result<()> {
        let mut next = 0;
        while let Some(command) = queue.commands.get(next) {
            self.ensure_in_frame()?;
            self.flush_lines()?;
            next += match &command.work {
                Work::Triangles(first) => {
                    self.draw_canvas_batch(&CanvasBatch::new(queue, surface, &queue.commands[next..], first))?
                }
                &Work::Custom(index) => queue.custom[index].take().map_or(Ok(()), |draw| draw(self)).map(|()| 1)?,
            };
        }
        Ok(())
    }

    /// Returns how many commands that were.
    fn draw_canvas_batch(&self, batch: &CanvasBatch<'_>) -> Result<usize> {
        batch.textures().filter_map(|sampled| sampled.0.as_ref()).try_for_each(|texture| self.ensure_own(texture))?;
        let draw_calls = self.render(|renderer| renderer.draw_canvas(batch, &self.textures))?;
        self.count(|stats| {
            stats.batches += 1;
            stats.draw_calls += draw_calls;
            stats.triangles += batch.pieces().map(|piece| piece.indices.len() / 3).sum::<usize>();
        });
        Ok(batch.commands.len())
    }
}
