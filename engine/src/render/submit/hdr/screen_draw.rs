//! The draws of the HDR passes, each of which runs one shader over every pixel of a region.

use crate::base::Result;
use crate::gpu::{
    BlendState, Clear, Extent, FilterMode, PassDesc, Region, RenderState, SamplerDesc, SetUniform, TextureBinding,
    TextureDesc, TextureFormat, TextureId, UniformValue,
};
use crate::render::shaders::{HdrVariant, UtilityVariant};
use crate::render::submit::state::Submitter;
use crate::render::submit::texture_pool::PooledTexture;
use crate::render::submit::utility_draw::UtilityDraw;

pub(super) struct ScreenDraw<'a> {
    pub(super) shader: HdrVariant,
    pub(super) textures: &'a [TextureBinding<'a>],
    pub(super) uniforms: &'a dyn Fn(&mut SetUniform<'_>),
    pub(super) blend: Option<BlendState>,
}

/// A 2D texture of the pool.
pub(super) struct ScreenTexture {
    pub(super) texture: PooledTexture,
    pub(super) size: Extent,
}

/// A binding for `texelFetch`.
pub(super) fn unfiltered(name: &str, texture: TextureId) -> TextureBinding<'_> {
    TextureBinding { name, texture, sampler: SamplerDesc::NEAREST }
}

pub(super) fn bilinear(name: &str, texture: TextureId) -> TextureBinding<'_> {
    TextureBinding { name, texture, sampler: SamplerDesc { filter: FilterMode::Linear, ..SamplerDesc::NEAREST } }
}

/// Sets `u_region`, which says where the camera's viewport lies in the framebuffer.
pub(super) fn set_region(set: &mut SetUniform<'_>, Region { x, y, width, height }: Region) {
    set("u_region", UniformValue::Vec4([x, y, width, height].map(|pixels| pixels as f32)));
}

impl Submitter {
    pub(super) fn screen_texture(&mut self, format: TextureFormat, size: Extent) -> Result<ScreenTexture> {
        Ok(ScreenTexture { texture: self.targets.pool.take(&self.gpu, TextureDesc::new(format, size))?, size })
    }

    /// Draws over the whole of `target`.
    pub(super) fn draw_offscreen(&mut self, target: &ScreenTexture, draw: &ScreenDraw<'_>) -> Result<()> {
        let pass = PassDesc { color: Some(target.texture.id().into()), depth_stencil: None, clear: Clear::default() };
        self.targets.begin_offscreen_pass(&pass)?;
        self.draw_region(target.size.region(), draw)
    }

    /// Draws over `region` of the current framebuffer.
    pub(super) fn draw_onscreen(&mut self, region: Region, draw: &ScreenDraw<'_>) -> Result<()> {
        self.targets.open_framebuffer_pass()?;
        self.draw_region(region, draw)
    }

    fn draw_region(&mut self, region: Region, draw: &ScreenDraw<'_>) -> Result<()> {
        let ScreenDraw { shader, textures, uniforms, blend } = *draw;
        let draw = UtilityDraw { variant: UtilityVariant::Hdr(shader), region, textures, uniforms };
        self.draw_utility(&draw, RenderState { blend, ..RenderState::DEFAULT })
    }
}
