//! What is drawn into: the screen's framebuffer, those of render targets, and shadow maps.
//!
//! Every frame is drawn into an offscreen framebuffer and then copied to the window, if there is one. So a window and a
//! headless device give the same pixels, and a screenshot can be taken at any time.
//!
//! A back-end pass stays open while draws go to the same target. Whatever needs no open pass ends it, and the next draw
//! begins another that keeps the contents.

use super::hdr::LinearTarget;
use super::shadow_atlas::ShadowAtlas;
use super::texture_pool::{PooledTexture, TexturePool};
use crate::base::{Color, Error, ErrorKind, Result};
use crate::gpu::{
    Blit, Clear, Extent, Gpu, Owned, PassDesc, Region, TextureDesc, TextureFormat, TextureId, TextureKind,
};
use crate::graphics::{Image, Texture, Viewport};
use crate::render::batch::PassTarget;
use crate::render::chunks::color::ColorOutput;

/// How many framebuffers of render targets are kept for reuse. A frame with more sizes than this recreates some.
const MAX_SPARE_FRAMEBUFFERS: usize = 4;

const FAR_DEPTH: f32 = 1.0;

pub(crate) struct Targets {
    gpu: Gpu,
    /// The samples a pixel of the framebuffers that are created from here on.
    samples: u32,
    /// Where colour passes draw. `None` until the first frame that has pixels.
    current: Option<Framebuffer>,
    /// The values of `current` that nested render targets have replaced, outermost first.
    suspended: Vec<Option<Framebuffer>>,
    /// The most recently used is last.
    spare: Vec<Framebuffer>,
    shadow_atlas: ShadowAtlas,
    pub(super) pool: TexturePool,
    open_pass: Option<OpenPass>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum OpenPass {
    Framebuffer,
    Offscreen,
    ShadowAtlas,
}

struct Framebuffer {
    size: Extent,
    samples: u32,
    color: Owned<TextureId>,
    /// With multisampling, this is drawn into, and resolved into `color` on demand.
    multisampled_color: Option<Owned<TextureId>>,
    depth_stencil: Owned<TextureId>,
    output: ColorOutput,
    /// While this is `Some`, it is drawn into in place of both colours above.
    linear: Option<LinearTarget>,
}

/// A single-sampled texture with the colours of a whole framebuffer, bottom row first.
#[derive(Clone, Copy)]
pub(crate) struct ColorImage {
    pub(crate) texture: TextureId,
    pub(crate) size: Extent,
}

impl Framebuffer {
    fn new(gpu: &Gpu, size: Extent, samples: u32) -> Result<Self> {
        let renderbuffer = |format| {
            let desc = TextureDesc { kind: TextureKind::Renderbuffer { samples }, ..TextureDesc::new(format, size) };
            gpu.create_texture(&desc, None)
        };
        Ok(Self {
            size,
            samples,
            color: gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8, size), None)?,
            multisampled_color: if samples > 1 { Some(renderbuffer(TextureFormat::Rgba8)?) } else { None },
            depth_stencil: renderbuffer(TextureFormat::Depth24Stencil8)?,
            output: ColorOutput::Stored,
            linear: None,
        })
    }

    fn matches(&self, size: Extent, samples: u32) -> bool {
        self.size == size && self.samples == samples
    }

    fn pass(&self, clear: Clear) -> PassDesc {
        let color = match &self.linear {
            Some(linear) => linear.multisampled_color.as_ref().unwrap_or(&linear.color).id(),
            None => self.multisampled_color.as_ref().unwrap_or(&self.color).id(),
        };
        PassDesc { color: Some(color.into()), depth_stencil: Some(self.depth_stencil.id().into()), clear }
    }
}

impl Targets {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            samples: 1,
            current: None,
            suspended: Vec::new(),
            spare: Vec::new(),
            shadow_atlas: ShadowAtlas::default(),
            pool: TexturePool::default(),
            open_pass: None,
        }
    }

    /// Takes effect when the next frame or render target begins.
    pub(crate) fn set_samples(&mut self, samples: u32) {
        self.samples = samples.min(self.gpu.info().max_samples).max(1);
    }

    /// Gives the screen a framebuffer of `size`, and clears it to an opaque `background`.
    pub(crate) fn begin_frame(&mut self, size: Extent, background: Color) -> Result<()> {
        self.end_pass()?;
        self.end_hdr()?;
        self.pool.begin_frame();
        self.shadow_atlas.begin_frame();
        if !self.current.as_ref().is_some_and(|framebuffer| framebuffer.matches(size, self.samples)) {
            self.current = Some(Framebuffer::new(&self.gpu, size, self.samples)?);
        }
        self.clear_framebuffer(clear_all(background.with_alpha(1.0)))
    }

    pub(crate) fn clear_depth(&mut self) -> Result<()> {
        self.clear_framebuffer(Clear { depth: Some(FAR_DEPTH), ..Clear::default() })
    }

    /// Sends colour passes into another framebuffer until the matching [`pop_framebuffer`](Self::pop_framebuffer).
    pub(crate) fn push_framebuffer(&mut self, size: Extent, background: Color) -> Result<()> {
        let framebuffer = match self.spare.iter().position(|spare| spare.matches(size, self.samples)) {
            Some(index) => self.spare.remove(index),
            None => Framebuffer::new(&self.gpu, size, self.samples)?,
        };
        let premultiplied_background = background * background.a;
        self.begin_pass(OpenPass::Framebuffer, &framebuffer.pass(clear_all(premultiplied_background)))?;
        self.suspended.push(self.current.replace(framebuffer));
        Ok(())
    }

    /// Copies what was drawn since `push_framebuffer` into `destination`, if there is one, and goes back to the
    /// framebuffer before.
    pub(crate) fn pop_framebuffer(&mut self, destination: Option<&Texture>) -> Result<()> {
        let copied = match destination {
            Some(texture) => self.copy_to_texture(Viewport::new(0, 0, texture.size().0, texture.size().1), texture),
            None => self.end_pass(),
        };
        let finished = std::mem::replace(&mut self.current, self.suspended.pop().flatten());
        self.spare.extend(finished);
        self.spare.drain(..self.spare.len().saturating_sub(MAX_SPARE_FRAMEBUFFERS));
        copied
    }

    /// Copies part of the current framebuffer over all of `texture`. The rows are flipped, since a texture has its top
    /// row first.
    pub(crate) fn copy_to_texture(&mut self, part: Viewport, texture: &Texture) -> Result<()> {
        let Some(framebuffer) = self.resolve()? else { return Ok(()) };
        let blit = Blit {
            source: framebuffer.color.id().into(),
            source_region: region_of(part, framebuffer.size),
            destination: texture.gpu_id().into(),
            destination_region: Extent::from(texture.size()).region(),
            flip_y: true,
        };
        self.gpu.backend()?.blit(&blit)
    }

    /// What shaders must write into the current framebuffer.
    pub(crate) fn color_output(&self) -> ColorOutput {
        self.current.as_ref().map(|framebuffer| framebuffer.output).unwrap_or_default()
    }

    /// Ends the open pass, and gives what has been drawn so far. It may be sampled only in an offscreen pass.
    pub(crate) fn resolved_color(&mut self) -> Result<Option<ColorImage>> {
        let Some(Framebuffer { linear: Some(linear), size, .. }) = &self.current else {
            let framebuffer = self.resolve()?;
            return Ok(
                framebuffer.map(|framebuffer| ColorImage { texture: framebuffer.color.id(), size: framebuffer.size })
            );
        };
        let image = ColorImage { texture: linear.color.id(), size: *size };
        let samples = linear.multisampled_color.as_ref().map(PooledTexture::id);
        self.end_pass()?;
        if let Some(samples) = samples {
            self.gpu.backend()?.resolve(samples, image.texture.into())?;
        }
        Ok(Some(image))
    }

    /// Copies the current framebuffer's depth into a `Depth24Stencil8` texture of its size.
    pub(super) fn resolve_depth(&mut self, destination: TextureId) -> Result<()> {
        self.end_pass()?;
        let Some(framebuffer) = &self.current else { return Ok(()) };
        self.gpu.backend()?.resolve(framebuffer.depth_stencil.id(), destination.into())
    }

    /// Gives the current framebuffer to an HDR camera until `end_hdr`. Its `linear` target, if it has one, is cleared.
    pub(super) fn begin_hdr(&mut self, output: ColorOutput, linear: Option<LinearTarget>) -> Result<()> {
        let Some(framebuffer) = &mut self.current else { return Ok(()) };
        let color = if linear.is_some() { Some([0.0; 4]) } else { None };
        framebuffer.output = output;
        framebuffer.linear = linear;
        self.clear_framebuffer(Clear { color, ..Clear::default() })
    }

    /// Goes back to drawing stored colours, and returns the float target that was drawn into, if there was one.
    pub(crate) fn end_hdr(&mut self) -> Result<Option<LinearTarget>> {
        let Some(framebuffer) = &mut self.current else { return Ok(None) };
        framebuffer.output = ColorOutput::Stored;
        let linear = framebuffer.linear.take();
        self.end_pass()?;
        Ok(linear)
    }

    pub(super) fn linear_target(&self) -> Option<&LinearTarget> {
        self.current.as_ref()?.linear.as_ref()
    }

    pub(super) fn framebuffer_samples(&self) -> u32 {
        self.current.as_ref().map_or(1, |framebuffer| framebuffer.samples)
    }

    /// `viewport` in the back end's terms, or `None` if there is no framebuffer.
    pub(super) fn region_in_framebuffer(&self, viewport: Viewport) -> Option<Region> {
        Some(region_of(viewport, self.current.as_ref()?.size))
    }

    /// Opens a pass on textures of the caller's. The next `bind` ends it.
    pub(crate) fn begin_offscreen_pass(&mut self, desc: &PassDesc) -> Result<()> {
        self.begin_pass(OpenPass::Offscreen, desc)
    }

    /// Shows the current framebuffer in the window, if there is one.
    pub(crate) fn present(&mut self) -> Result<()> {
        if !self.gpu.info().has_window {
            // Resolving can wait until someone takes a screenshot.
            self.end_pass()?;
            self.gpu.backend()?.flush();
            return Ok(());
        }
        let Some(color) = self.resolve()?.map(|framebuffer| framebuffer.color.id()) else { return Ok(()) };
        self.gpu.backend()?.present(color)
    }

    /// The current framebuffer as an opaque image.
    pub(crate) fn screenshot(&mut self) -> Result<Image> {
        let nothing_drawn = || Error::new(ErrorKind::InvalidCall, "no frame has been drawn yet");
        let framebuffer = self.resolve()?.ok_or_else(nothing_drawn)?;
        let Extent { width, height } = framebuffer.size;
        let color = framebuffer.color.id();
        let bottom_up = self.gpu.backend()?.read_texture(color.into())?;
        let mut top_down = bottom_up.rchunks_exact(width as usize * 4).collect::<Vec<_>>().concat();
        for pixel in top_down.chunks_exact_mut(4) {
            pixel[3] = u8::MAX;
        }
        Image::from_rgba(width, height, top_down)
    }

    /// Makes the shadow atlas at least this large, and returns the revision of its texels. The revision then rises, so
    /// that maps which are left half drawn are never taken for whole.
    pub(crate) fn reserve_shadow_atlas(&mut self, size: Extent) -> Result<u64> {
        self.end_pass()?;
        self.shadow_atlas.reserve(&self.gpu, size)?;
        Ok(self.next_shadow_atlas_revision() - 1)
    }

    /// Outdates every earlier revision of the shadow atlas, and returns the new one.
    pub(crate) fn next_shadow_atlas_revision(&mut self) -> u64 {
        self.shadow_atlas.revision += 1;
        self.shadow_atlas.revision
    }

    /// Clears one tile of the shadow atlas, or with `None` all of it.
    pub(crate) fn clear_shadow_atlas(&mut self, region: Option<Region>) -> Result<()> {
        let Some(pass) = self.shadow_atlas.pass(Clear { depth: Some(FAR_DEPTH), region, ..Clear::default() }) else {
            return Ok(());
        };
        self.begin_pass(OpenPass::ShadowAtlas, &pass)
    }

    /// The depth texture that holds the shadow maps, once any have been drawn.
    pub(crate) fn shadow_atlas(&self) -> Option<TextureId> {
        self.shadow_atlas.texture()
    }

    /// Makes sure that a pass is open on `target`, and returns `viewport` in the back end's terms. `None` if the target
    /// does not exist, because the frame began while there was nothing to see.
    pub(super) fn bind(&mut self, target: PassTarget<'_>, viewport: Viewport) -> Result<Option<Region>> {
        let PassTarget::ShadowMap { tile } = target else { return self.bind_framebuffer(viewport) };
        let Some(pass) = self.shadow_atlas.pass(Clear::default()) else { return Ok(None) };
        if self.open_pass != Some(OpenPass::ShadowAtlas) {
            self.begin_pass(OpenPass::ShadowAtlas, &pass)?;
        }
        Ok(Some(tile))
    }

    /// As [`bind`](Self::bind), for the current framebuffer.
    pub(super) fn bind_framebuffer(&mut self, viewport: Viewport) -> Result<Option<Region>> {
        self.open_framebuffer_pass()?;
        Ok(self.region_in_framebuffer(viewport))
    }

    /// Makes sure that a pass is open on the current framebuffer, if there is one.
    pub(super) fn open_framebuffer_pass(&mut self) -> Result<()> {
        if self.open_pass == Some(OpenPass::Framebuffer) { Ok(()) } else { self.clear_framebuffer(Clear::default()) }
    }

    /// A transparent texture with no mipmaps, for a render target.
    pub(super) fn create_cleared_texture(&mut self, size: Extent) -> Result<Owned<TextureId>> {
        let texture = self.gpu.create_texture(&TextureDesc::new(TextureFormat::Rgba8, size), None)?;
        let clear = Clear { color: Some([0.0; 4]), ..Clear::default() };
        self.end_pass()?;
        self.gpu.backend()?.begin_pass(&PassDesc { color: Some(texture.id().into()), depth_stencil: None, clear })?;
        self.gpu.backend()?.end_pass();
        Ok(texture)
    }

    pub(super) fn end_pass(&mut self) -> Result<()> {
        if self.open_pass.take().is_some() {
            self.gpu.backend()?.end_pass();
        }
        Ok(())
    }

    fn begin_pass(&mut self, pass: OpenPass, desc: &PassDesc) -> Result<()> {
        self.end_pass()?;
        self.gpu.backend()?.begin_pass(desc)?;
        self.open_pass = Some(pass);
        Ok(())
    }

    fn clear_framebuffer(&mut self, clear: Clear) -> Result<()> {
        match &self.current {
            Some(framebuffer) => self.begin_pass(OpenPass::Framebuffer, &framebuffer.pass(clear)),
            None => Ok(()),
        }
    }

    /// Ends the open pass, brings the current framebuffer's `color` up to date, and returns that framebuffer.
    fn resolve(&mut self) -> Result<Option<&Framebuffer>> {
        self.end_pass()?;
        if let Some(Framebuffer { multisampled_color: Some(samples), color, .. }) = &self.current {
            self.gpu.backend()?.resolve(samples.id(), color.id().into())?;
        }
        Ok(self.current.as_ref())
    }
}

fn clear_all(color: Color) -> Clear {
    Clear { color: Some(color.to_array()), depth: Some(FAR_DEPTH), stencil: Some(0), region: None }
}

/// The part of `viewport` that lies in a target of `size`. The back end counts rows from the bottom.
fn region_of(viewport: Viewport, size: Extent) -> Region {
    let Viewport { x, y, width, height } = viewport.clipped_to((size.width, size.height));
    Region { x, y: size.height - y - height, width, height }
}
