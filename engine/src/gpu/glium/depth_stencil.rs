//! A depth and stencil texture whose depth can be sampled.
//!
//! OpenGL copies depth only between images of one format, so the copy of a framebuffer's depth has a stencil too. glium
//! can attach such a texture, but has no uniform value for one.

#![expect(unsafe_code, reason = "glium names an existing texture again only through `from_id`")]

use std::rc::Rc;

use glium::GlObject;
use glium::backend::Context;
use glium::texture::{
    DepthFormat, DepthStencilFormat, DepthStencilTexture2d, DepthTexture2d, Dimensions, MipmapsOption,
    TextureCreationError,
};

use crate::gpu::texture::Extent;

pub(super) struct SampledDepthStencil {
    /// A second name for `texture`, which does not own it. It comes first so that it is dropped first.
    depth: DepthTexture2d,
    texture: DepthStencilTexture2d,
}

impl SampledDepthStencil {
    pub(super) fn new(
        context: &Rc<Context>,
        format: DepthStencilFormat,
        Extent { width, height }: Extent,
    ) -> Result<Self, TextureCreationError> {
        let mipmaps = MipmapsOption::NoMipmap;
        let texture = DepthStencilTexture2d::empty_with_format(context, format, mipmaps, width, height)?;
        let size = Dimensions::Texture2d { width, height };
        // SAFETY: the id names a live 2D texture of this size and context, which outlives `depth`. OpenGL samples a depth
        // and stencil texture as a depth texture, and `depth` is only ever sampled.
        let depth =
            unsafe { DepthTexture2d::from_id(context, DepthFormat::I24, texture.get_id(), false, mipmaps, size) };
        Ok(Self { depth, texture })
    }

    pub(super) fn for_sampling(&self) -> &DepthTexture2d {
        &self.depth
    }

    pub(super) fn for_attaching(&self) -> &DepthStencilTexture2d {
        &self.texture
    }
}
