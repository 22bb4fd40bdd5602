//! Uploads in steps and ahead of the first draw, for background loads.

use super::geometry_buffers::buffers_of;
use super::state::Submitter;
use super::textures::format_for;
use crate::base::{Error, ErrorKind, Result};
use crate::gpu::{Mipmaps, Region, TextureDesc, TextureView};
use crate::graphics::{Geometry, MipChain, Texture, TextureOrigin, TextureStorage};

const TEXEL_BYTES: usize = 4;

/// A texture that is being filled, level by level and in strips of rows.
pub(crate) struct TextureUpload {
    chain: MipChain,
    storage: TextureStorage,
    /// Where the next strip starts.
    level: usize,
    row: u32,
}

impl TextureUpload {
    /// The bytes of the next row, which is the least that a strip has. `None` when all are written.
    pub(crate) fn next_row_bytes(&self) -> Option<usize> {
        self.chain.levels.get(self.level).map(|image| image.size().0 as usize * TEXEL_BYTES)
    }
}

impl Submitter {
    pub(crate) fn begin_texture(&mut self, chain: MipChain) -> Result<TextureUpload> {
        let size = chain.levels[0].size();
        if size.0 == 0 || size.1 == 0 {
            return Err(Error::new(ErrorKind::InvalidCall, "a texture needs at least one pixel"));
        }
        let mipmaps = Mipmaps::Levels(chain.levels.len() as u32);
        let desc = TextureDesc { mipmaps, ..TextureDesc::new(format_for(chain.color_space), size.into()) };
        let storage = self.counted(self.gpu.create_texture(&desc, None)?);
        Ok(TextureUpload { chain, storage, level: 0, row: 0 })
    }

    /// Writes as many rows of the current level as fit in `max_bytes`, but at least one. Returns the bytes written.
    pub(crate) fn write_strip(&mut self, upload: &mut TextureUpload, max_bytes: usize) -> Result<usize> {
        let Some(row_bytes) = upload.next_row_bytes() else { return Ok(0) };
        let image = &upload.chain.levels[upload.level];
        let (width, height) = image.size();
        let rows = (max_bytes / row_bytes).clamp(1, (height - upload.row) as usize);
        let texels = &image.rgba()[upload.row as usize * row_bytes..][..rows * row_bytes];
        let view = TextureView { texture: upload.storage.texture.id(), level: upload.level as u32, layer: 0 };
        self.gpu.backend()?.write_texture(view, Region { x: 0, y: upload.row, width, height: rows as u32 }, texels)?;
        upload.row += rows as u32;
        if upload.row == height {
            upload.level += 1;
            upload.row = 0;
        }
        Ok(texels.len())
    }

    /// All the rows must have been written.
    pub(crate) fn finish_texture(&self, upload: TextureUpload, name: &str, origin: TextureOrigin) -> Texture {
        let MipChain { mut levels, color_space, premultiplied, is_opaque } = upload.chain;
        let image = levels.swap_remove(0);
        let mut texture =
            Texture { premultiplied, color_space, ..Texture::new(name, image.size(), origin, upload.storage) };
        if self.gpu.info().rasterizes {
            texture.needs_premultiplied_copy = !premultiplied && !is_opaque;
        } else if matches!(texture.origin, TextureOrigin::Pixels) {
            texture.null_driver_pixels = Some(image).into();
        }
        texture
    }

    pub(crate) fn upload_geometry(&mut self, geometry: &Geometry) -> Result<()> {
        if self.gpu.info().wants_draws && !geometry.primitive_indices().is_empty() {
            buffers_of(geometry, &self.gpu, &self.live_geometries)?;
        }
        Ok(())
    }
}
