//! Pictures other than the frame's: those for render targets, and shadow maps.

use std::rc::Rc;

use glium::framebuffer::SimpleFrameBuffer;
use glium::texture::{DepthFormat, DepthTexture2d, MipmapsOption, UncompressedFloatFormat};
use glium::uniforms::MagnifySamplerFilter;
use glium::{BlitTarget, Surface, Texture2d};

use super::target::Target;
use super::{GpuTexture, Renderer, failed};
use crate::base::{Color, Result};
use crate::video::Viewport;

/// For so many sizes of render target, what they are drawn through is kept.
const MOST_SPARE_TARGETS: usize = 4;

#[derive(Default)]
pub(super) struct Aside {
    /// What was being drawn into before.
    interrupted: Vec<Option<Target>>,
    /// The most recently used is last.
    spare: Vec<Target>,
    pub(super) shadow_maps: Vec<DepthTexture2d>,
}

impl Renderer {
    pub(in crate::video) fn make_render_target(&self, size: (u32, u32)) -> Result<GpuTexture> {
        let (width, height) = self.within_gpu_limit(size)?;
        let texture = Texture2d::empty_with_format(
            &self.context,
            UncompressedFloatFormat::U8U8U8U8,
            MipmapsOption::NoMipmap,
            width,
            height,
        );
        texture
            .inspect(|texture| texture.as_surface().clear_color(0.0, 0.0, 0.0, 0.0))
            .map_err(failed("make a render target"))
    }

    pub(in crate::video) fn begin_aside(&mut self, size: (u32, u32), background: Color) -> Result<()> {
        let spare = self
            .aside
            .spare
            .iter()
            .position(|target| target.fits(size, self.samples))
            .map(|index| self.aside.spare.remove(index));
        let target = spare.map_or_else(|| Target::new(&self.context, size, self.samples), Ok)?;
        target.surface()?.clear_all_srgb((background * background.a).to_array().into(), 1.0, 0);
        self.aside.interrupted.push(self.target.replace(target));
        Ok(())
    }

    pub(in crate::video) fn end_aside(&mut self, texture: Option<&GpuTexture>) -> Result<()> {
        let copied = texture.map_or(Ok(()), |texture| {
            self.copy_picture(Viewport::new(0, 0, texture.width(), texture.height()), texture)
        });
        self.aside.spare.extend(std::mem::replace(&mut self.target, self.aside.interrupted.pop().flatten()));
        self.aside.spare.drain(..self.aside.spare.len().saturating_sub(MOST_SPARE_TARGETS));
        copied
    }

    /// Upside down, since a texture has its top row first.
    pub(in crate::video) fn copy_picture(&self, part: Viewport, texture: &GpuTexture) -> Result<()> {
        let (target, (width, height)) = (self.target()?, texture.dimensions());
        let flipped = BlitTarget { left: 0, bottom: height, width: width.cast_signed(), height: -height.cast_signed() };
        target.resolved()?.as_surface().blit_color(
            &target.rectangle(part),
            &texture.as_surface(),
            &flipped,
            MagnifySamplerFilter::Nearest,
        );
        Ok(())
    }

    /// Those before it have been cleared in this frame.
    pub(in crate::video) fn clear_shadow_map(&mut self, index: usize, side: u32) -> Result<()> {
        if self.aside.shadow_maps.get(index).is_none_or(|map| map.width() != side) {
            self.within_gpu_limit((side, side))?;
            let map =
                DepthTexture2d::empty_with_format(&self.context, DepthFormat::I24, MipmapsOption::NoMipmap, side, side);
            let replaced = index..self.aside.shadow_maps.len().min(index + 1);
            self.aside.shadow_maps.splice(replaced, [map.map_err(failed("make a shadow map"))?]);
        }
        self.aside.shadow_surface(&self.context, index)?.clear_depth(1.0);
        Ok(())
    }
}

impl Aside {
    pub(super) fn shadow_surface(
        &self,
        context: &Rc<glium::backend::Context>,
        index: usize,
    ) -> Result<SimpleFrameBuffer<'_>> {
        SimpleFrameBuffer::depth_only(context, &self.shadow_maps[index]).map_err(failed("draw a shadow map"))
    }
}
