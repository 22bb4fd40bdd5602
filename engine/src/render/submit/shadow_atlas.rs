//! The depth texture that holds all the shadow maps of a frame. `render/shadows/atlas_layout.rs` says where each is.

use crate::base::Result;
use crate::gpu::{Clear, Extent, Gpu, Owned, PassDesc, TextureDesc, TextureFormat, TextureId};

/// An atlas shrinks after it has been too large this many times in a row. Shrinking at once would create a texture for
/// each camera of a split screen in every frame, and never shrinking would clear texels that nothing reads.
const OVERSIZED_USES_BEFORE_SHRINKING: u32 = 60;

/// An atlas is freed after this many frames with no shadows. A flickering light then does not recreate it.
const IDLE_FRAMES_BEFORE_FREEING: u32 = 60;

#[derive(Default)]
pub(super) struct ShadowAtlas {
    /// `None` while no light casts shadows.
    storage: Option<Storage>,
    /// How many frames have begun since the atlas was last drawn into.
    idle_frames: u32,
    /// Rises whenever the texels may change, so that a scene can tell whether its maps are still there.
    pub(super) revision: u64,
}

struct Storage {
    size: Extent,
    depth: Owned<TextureId>,
    oversized_uses: u32,
}

impl ShadowAtlas {
    /// Frees an atlas that has long been unused. No pass may be open on it.
    pub(super) fn begin_frame(&mut self) {
        if self.idle_frames > IDLE_FRAMES_BEFORE_FREEING {
            self.storage = None;
        } else {
            self.idle_frames += 1;
        }
    }

    /// Makes the atlas at least as large as `needed`. No pass may be open on it.
    pub(super) fn reserve(&mut self, gpu: &Gpu, needed: Extent) -> Result<()> {
        self.idle_frames = 0;
        let mut size = needed;
        if let Some(storage) = &mut self.storage {
            storage.oversized_uses = if storage.size == needed { 0 } else { storage.oversized_uses + 1 };
            if storage.oversized_uses <= OVERSIZED_USES_BEFORE_SHRINKING {
                size = Extent::new(needed.width.max(storage.size.width), needed.height.max(storage.size.height));
            }
            if size == storage.size {
                return Ok(());
            }
        }
        // The old texture goes first, so that the GPU never has to hold both.
        self.storage = None;
        self.revision += 1;
        let depth = gpu.create_texture(&TextureDesc::new(TextureFormat::Depth24, size), None)?;
        self.storage = Some(Storage { size, depth, oversized_uses: 0 });
        Ok(())
    }

    pub(super) fn texture(&self) -> Option<TextureId> {
        self.storage.as_ref().map(|storage| storage.depth.id())
    }

    /// A pass that draws into the atlas, if that exists.
    pub(super) fn pass(&self, clear: Clear) -> Option<PassDesc> {
        Some(PassDesc { color: None, depth_stencil: Some(self.texture()?.into()), clear })
    }
}
