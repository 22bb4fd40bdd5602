//! Gives a texture in the colour space that a material reads it in.
//!
//! A GPU decodes sRGB before it filters only if the texture has an sRGB format, and neither OpenGL 3.3 nor WebGL2 can
//! view one texture in two formats. So a texture that is read both ways is held twice.

use super::state::Submitter;
use super::utility_draw::UtilityDraw;
use crate::base::Result;
use crate::gpu::{Extent, Mipmaps, SamplerDesc, TextureBinding, TextureDesc, TextureFormat, TextureId};
use crate::graphics::{ColorSpace, Texture, TextureUsage};
use crate::render::shaders::UtilityVariant;

impl Submitter {
    /// The id of this device's `texture` as it is read in `space`. The colours are premultiplied if the texture's are.
    ///
    /// Making or refreshing a copy ends the open pass, so call this before binding the target.
    #[inline]
    pub(super) fn texture_in(&mut self, texture: &Texture, space: ColorSpace) -> Result<TextureId> {
        if texture.color_space == space { Ok(texture.gpu_id()) } else { self.converted_texture(texture, space) }
    }

    fn converted_texture(&mut self, texture: &Texture, space: ColorSpace) -> Result<TextureId> {
        if !self.gpu.info().rasterizes {
            return Ok(texture.gpu_id());
        }
        let id = match texture.converted_copy.get() {
            Some(copy) => copy.texture.id(),
            None => {
                let copy = if texture.usage == TextureUsage::Static {
                    let mut image = self.read_back(texture)?;
                    if texture.premultiplied {
                        image.premultiply_again_in_linear_light();
                    }
                    self.upload(&image, space, Mipmaps::Generated)?
                } else {
                    texture.is_copy_stale.set(true);
                    self.gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8Srgb, texture.size.into()), None)?
                };
                texture.converted_copy.get_or_init(|| self.counted(copy)).texture.id()
            }
        };
        if texture.is_copy_stale.take() {
            let source = TextureBinding { name: "u_source", texture: texture.gpu_id(), sampler: SamplerDesc::NEAREST };
            let region = Extent::from(texture.size).region();
            let variant = UtilityVariant::DecodeSrgb;
            self.draw_utility_into(id, &UtilityDraw { variant, region, textures: &[source], uniforms: &|_| {} })?;
        }
        Ok(id)
    }
}
