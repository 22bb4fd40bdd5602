//! Textures that are needed only while a scene is drawn. They are kept for the next drawing, and freed if it has no use
//! for them.

use std::rc::Rc;

use crate::base::Result;
use crate::gpu::{Gpu, Owned, TextureDesc, TextureId};

/// Bounds the pool of a program that draws only into render targets, and so never begins a frame.
const MAX_IDLE_DRAWINGS: u64 = 16;

/// A texture of the pool, which nobody else is given until this is dropped. Its contents start undefined.
pub(crate) struct PooledTexture(Rc<Owned<TextureId>>);

#[derive(Default)]
pub(super) struct TexturePool {
    entries: Vec<Entry>,
    /// The number of drawings that have begun.
    drawing: u64,
    /// The value of `drawing` when the current frame began.
    drawing_at_frame_start: u64,
}

struct Entry {
    desc: TextureDesc,
    texture: Rc<Owned<TextureId>>,
    last_drawing: u64,
}

impl PooledTexture {
    pub(super) fn id(&self) -> TextureId {
        self.0.id()
    }
}

impl TexturePool {
    /// Frees the textures that the frame before did not use.
    pub(super) fn begin_frame(&mut self) {
        let start = std::mem::replace(&mut self.drawing_at_frame_start, self.drawing);
        self.entries.retain(|entry| entry.last_drawing > start);
    }

    pub(super) fn begin_drawing(&mut self) {
        self.drawing += 1;
        self.entries.retain(|entry| self.drawing - entry.last_drawing <= MAX_IDLE_DRAWINGS);
    }

    pub(super) fn take(&mut self, gpu: &Gpu, desc: TextureDesc) -> Result<PooledTexture> {
        let is_free = |entry: &&mut Entry| entry.desc == desc && Rc::strong_count(&entry.texture) == 1;
        if let Some(entry) = self.entries.iter_mut().find(is_free) {
            entry.last_drawing = self.drawing;
            return Ok(PooledTexture(Rc::clone(&entry.texture)));
        }
        let texture = Rc::new(gpu.create_texture(&desc, None)?);
        self.entries.push(Entry { desc, texture: Rc::clone(&texture), last_drawing: self.drawing });
        Ok(PooledTexture(texture))
    }
}
