//! The two textures that hold a frame's clustered lights.

use crate::base::Result;
use crate::gpu::{Extent, Gpu, Owned, Region, SamplerDesc, TextureBinding, TextureDesc, TextureFormat, TextureId};
use crate::render::chunks::TextureBindings;
use crate::render::lights::LightClusters;

/// `ml_texel` in `lights.glsl` has the same width.
const TEXELS_PER_ROW: u32 = 1024;

#[derive(Default)]
pub(crate) struct LightTextures {
    lights: ArrayInTexture,
    lists: ArrayInTexture,
    /// How many uploads there have been. A shader's callback may draw another scene, and so replace the contents.
    uploads: u64,
}

impl LightTextures {
    /// Adds the textures to `bindings`, after writing `clusters` into them unless they still hold that.
    pub(crate) fn bind(
        &mut self,
        gpu: &Gpu,
        clusters: &LightClusters,
        bindings: &mut TextureBindings<'_>,
    ) -> Result<()> {
        if clusters.upload.get() != Some(self.uploads) {
            self.uploads += 1;
            self.lights.write(gpu, TextureFormat::Rgba32Float, bytemuck::cast_slice(&clusters.lights))?;
            self.lists.write(gpu, TextureFormat::R32Uint, bytemuck::cast_slice(&clusters.lists))?;
            clusters.upload.set(Some(self.uploads));
        }
        for (name, array) in [("ml_light_texture", &self.lights), ("ml_light_lists", &self.lists)] {
            if let Some(texture) = &array.texture {
                bindings.push(TextureBinding { name, texture: texture.id(), sampler: SamplerDesc::NEAREST });
            }
        }
        Ok(())
    }
}

/// An array of texels, wrapped into the rows of a texture that grows as needed.
#[derive(Default)]
struct ArrayInTexture {
    texture: Option<Owned<TextureId>>,
    rows: u32,
}

impl ArrayInTexture {
    fn write(&mut self, gpu: &Gpu, format: TextureFormat, bytes: &[u8]) -> Result<()> {
        let texel_size = format.texel_size().unwrap_or(1);
        let texels = (bytes.len() / texel_size) as u32;
        let rows = texels.div_ceil(TEXELS_PER_ROW).next_power_of_two();
        let texture = match &self.texture {
            Some(texture) if self.rows >= rows => texture.id(),
            _ => {
                let texture = gpu.create_texture(&TextureDesc::new(format, Extent::new(TEXELS_PER_ROW, rows)), None)?;
                self.rows = rows;
                self.texture.insert(texture).id()
            }
        };
        let whole_rows = Extent::new(TEXELS_PER_ROW, texels / TEXELS_PER_ROW).region();
        let last_row = Region { x: 0, y: whole_rows.height, width: texels % TEXELS_PER_ROW, height: 1 };
        let (whole_bytes, last_bytes) = bytes.split_at(bytes.len() - last_row.width as usize * texel_size);
        for (region, bytes) in [(whole_rows, whole_bytes), (last_row, last_bytes)] {
            if !bytes.is_empty() {
                gpu.backend()?.write_texture(texture.into(), region, bytes)?;
            }
        }
        Ok(())
    }
}
