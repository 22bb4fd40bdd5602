//! The backdrop: a copy of the viewport as it is before glass is drawn, which the glass refracts and blurs.

use super::state::Submitter;
use super::utility_draw::UtilityDraw;
use crate::base::Result;
use crate::gpu::UniformValue::{Bool, Float, Vec2};
use crate::gpu::{
    Blit, Extent, FilterMode, Gpu, Mipmaps, Owned, SamplerDesc, TextureBinding, TextureDesc, TextureFormat, TextureId,
    TextureView,
};
use crate::graphics::Viewport;
use crate::render::shaders::UtilityVariant;

/// How many backdrops are kept for reuse. A frame that shows glass in more sizes of viewport than this recreates some.
const MAX_KEPT: usize = 4;

const SAMPLER: SamplerDesc =
    SamplerDesc { filter: FilterMode::Linear, mipmap_filter: Some(FilterMode::Linear), ..SamplerDesc::NEAREST };

#[derive(Default)]
pub(crate) struct Backdrops {
    /// The most recently used is last.
    kept: Vec<Backdrop>,
    /// Whether the last of `kept` shows what is being drawn now.
    is_current: bool,
}

struct Backdrop {
    desc: TextureDesc,
    texture: Owned<TextureId>,
    /// A pass may not sample the texture that it draws into, so each mip level is drawn here and then copied.
    scratch: Option<Owned<TextureId>>,
    is_used_this_frame: bool,
}

impl Backdrops {
    /// The backdrop for the shader of physically based materials, if there is a current one.
    pub(super) fn binding(&self) -> Option<TextureBinding<'static>> {
        let backdrop = self.kept.last().filter(|_| self.is_current)?;
        Some(TextureBinding { name: "u_backdrop", texture: backdrop.texture.id(), sampler: SAMPLER })
    }

    /// Keeps later draws from showing a picture that is out of date.
    pub(crate) fn expire(&mut self) {
        self.is_current = false;
    }

    /// Frees the backdrops that the frame before did not use.
    pub(crate) fn begin_frame(&mut self) {
        self.expire();
        self.kept.retain_mut(|backdrop| std::mem::take(&mut backdrop.is_used_this_frame));
    }

    fn take_or_create(&mut self, gpu: &Gpu, desc: TextureDesc) -> Result<Backdrop> {
        if let Some(index) = self.kept.iter().position(|kept| kept.desc == desc) {
            return Ok(Backdrop { is_used_this_frame: true, ..self.kept.remove(index) });
        }
        self.kept.drain(..self.kept.len().saturating_sub(MAX_KEPT - 1));
        let scratch = match desc.mipmaps {
            Mipmaps::None => None,
            _ => Some(gpu.create_texture(&TextureDesc::new(desc.format, level_size(desc.size, 1)), None)?),
        };
        Ok(Backdrop { desc, texture: gpu.create_texture(&desc, None)?, scratch, is_used_this_frame: true })
    }
}

impl Submitter {
    /// Copies `viewport` of the current framebuffer, with mip levels if `is_blurred`. Returns the number of draw calls.
    pub(crate) fn capture_backdrop(&mut self, viewport: Viewport, is_blurred: bool) -> Result<usize> {
        self.backdrops.expire();
        let Some(region) = self.targets.bind_framebuffer(viewport)? else { return Ok(0) };
        if region.width == 0 || region.height == 0 {
            return Ok(0);
        }
        let Some(source) = self.targets.resolved_color()? else { return Ok(0) };
        let size = Extent::new(region.width, region.height);
        let levels = if is_blurred { size.width.max(size.height).ilog2() + 1 } else { 1 };
        let is_linear = self.targets.color_output().is_linear();
        let desc = TextureDesc {
            mipmaps: if levels > 1 { Mipmaps::Levels(levels) } else { Mipmaps::None },
            ..TextureDesc::new(if is_linear { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8 }, size)
        };
        let backdrop = self.backdrops.take_or_create(&self.gpu, desc)?;
        self.gpu.backend()?.blit(&Blit {
            source: source.texture.into(),
            source_region: region,
            destination: backdrop.texture.id().into(),
            destination_region: size.region(),
            flip_y: false,
        })?;
        if let Some(scratch) = &backdrop.scratch {
            for level in 1..levels {
                self.draw_backdrop_level(&backdrop, scratch.id(), level)?;
            }
        }
        self.backdrops.kept.push(backdrop);
        self.backdrops.is_current = true;
        Ok(levels as usize - 1)
    }

    fn draw_backdrop_level(&mut self, backdrop: &Backdrop, scratch: TextureId, level: u32) -> Result<()> {
        let texture = backdrop.texture.id();
        let size = level_size(backdrop.desc.size, level);
        let sampler = SamplerDesc { mipmap_filter: Some(FilterMode::Nearest), ..SAMPLER };
        let draw = UtilityDraw {
            variant: UtilityVariant::BackdropLevel,
            region: size.region(),
            textures: &[TextureBinding { name: "u_source", texture, sampler }],
            uniforms: &|set| {
                set("u_source_level", Float((level - 1) as f32));
                set("u_resolution", Vec2([size.width as f32, size.height as f32]));
                set("u_is_srgb", Bool(backdrop.desc.format == TextureFormat::Rgba8));
            },
        };
        self.draw_utility_into(scratch, &draw)?;
        self.gpu.backend()?.blit(&Blit {
            source: scratch.into(),
            source_region: size.region(),
            destination: TextureView { texture, level, layer: 0 },
            destination_region: size.region(),
            flip_y: false,
        })
    }
}

fn level_size(size: Extent, level: u32) -> Extent {
    Extent::new((size.width >> level).max(1), (size.height >> level).max(1))
}
