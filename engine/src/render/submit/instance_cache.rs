//! Keeps the transforms and tints of a scene's instanced nodes in a texture, by slot. A draw then sends only the slots of
//! its instances, and an instance is sent again only when it differs from the copy that is kept here.

use bytemuck::cast_slice;

use super::merge::can_merge;
use super::stream::PackedInstance;
use crate::base::Result;
use crate::gpu::{Extent, Gpu, Owned, Region, TextureDesc, TextureFormat, TextureId};
use crate::render::{Batch, Capabilities};

/// `model_transform.glsl` has the same layout. A row is as wide as OpenGL 3.3 promises.
const INSTANCES_PER_ROW: usize = 256;
const TEXELS_PER_INSTANCE: usize = 4;

/// A slot reaches the shader as a float.
const MAX_SLOTS: usize = 1 << f32::MANTISSA_DIGITS;

/// Changed instances that are at most this far apart are sent in one write, with those between them. This assumes that a
/// call costs as much as sending half a kilobyte.
const MAX_GAP: usize = 8;

#[derive(Default)]
pub(crate) struct InstanceCache {
    texture: Option<Owned<TextureId>>,
    /// What the texture holds, by slot. An entry that was never written is all ones, which no instance is.
    sent: Vec<[u32; 16]>,
    /// A bit for each entry of `sent` that the texture has yet to get.
    pending: Vec<u64>,
}

#[derive(Default)]
pub(crate) struct CacheUpdate {
    /// `None` if there was no batch, or if the scene has too many slots for a texture.
    pub(crate) texture: Option<TextureId>,
    pub(crate) sent_count: usize,
}

impl InstanceCache {
    /// Whether a scene batch is drawn from the cache.
    pub(crate) fn suits(batch: &Batch<'_>, capabilities: &Capabilities) -> bool {
        batch.len() > 1 && !can_merge(batch.geometry, capabilities)
    }

    /// Sends the instances of `batches` that have changed. All the batches index one scene's arrays.
    pub(crate) fn update<'a>(&mut self, gpu: &Gpu, batches: impl Iterator<Item = Batch<'a>>) -> Result<CacheUpdate> {
        let mut batches = batches.peekable();
        let Some(slot_count) = batches.peek().map(|batch| batch.arrays.transforms.len()) else {
            return Ok(CacheUpdate::default());
        };
        let Some(texture) = self.reserve(gpu, slot_count)? else { return Ok(CacheUpdate::default()) };
        for batch in batches {
            for slot in batch.indices() {
                let instance: [u32; 16] = bytemuck::cast(PackedInstance::from(batch.arrays.get(slot)));
                if self.sent[slot as usize] != instance {
                    self.sent[slot as usize] = instance;
                    self.pending[slot as usize / 64] |= 1 << (slot % 64);
                }
            }
        }
        let sent_count = self.send_pending(gpu, texture)?;
        Ok(CacheUpdate { texture: Some(texture), sent_count })
    }

    fn reserve(&mut self, gpu: &Gpu, slot_count: usize) -> Result<Option<TextureId>> {
        if let Some(texture) = self.texture.as_ref().filter(|_| self.sent.len() >= slot_count) {
            return Ok(Some(texture.id()));
        }
        // A scene that grows gets room to spare, because a new texture has to be filled again.
        let rows = slot_count.max(self.sent.len() + self.sent.len() / 2).div_ceil(INSTANCES_PER_ROW);
        *self = Self::default();
        if rows > gpu.info().max_texture_size as usize || rows * INSTANCES_PER_ROW > MAX_SLOTS {
            return Ok(None);
        }
        let size = Extent::new((INSTANCES_PER_ROW * TEXELS_PER_INSTANCE) as u32, rows as u32);
        let texture = gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba32Float, size), None)?;
        self.sent = vec![[u32::MAX; 16]; rows * INSTANCES_PER_ROW];
        self.pending = vec![0; self.sent.len() / 64];
        Ok(Some(self.texture.insert(texture).id()))
    }

    /// Returns how many instances were written.
    fn send_pending(&mut self, gpu: &Gpu, texture: TextureId) -> Result<usize> {
        let mut sent_count = 0;
        let rows = self.pending.chunks_mut(INSTANCES_PER_ROW / 64).zip(self.sent.chunks(INSTANCES_PER_ROW));
        for (y, (pending, row)) in (0..).zip(rows) {
            if pending.iter().all(|&word| word == 0) {
                continue;
            }
            let mut columns =
                (0..INSTANCES_PER_ROW).filter(|column| pending[column / 64] >> (column % 64) & 1 == 1).peekable();
            while let Some(first) = columns.next() {
                let mut last = first;
                while let Some(next) = columns.next_if(|&next| next - last <= MAX_GAP) {
                    last = next;
                }
                let [x, width] = [first, last + 1 - first].map(|count| (count * TEXELS_PER_INSTANCE) as u32);
                let region = Region { x, y, width, height: 1 };
                gpu.backend()?.write_texture(texture.into(), region, cast_slice(&row[first..=last]))?;
                sent_count += last + 1 - first;
            }
            pending.fill(0);
        }
        Ok(sent_count)
    }
}
