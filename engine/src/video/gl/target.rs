//! The picture that frames are drawn into.

use std::rc::Rc;

use glium::backend::Context;
use glium::framebuffer::{DepthStencilRenderBuffer, RenderBuffer, SimpleFrameBuffer};
use glium::texture::{DepthStencilFormat, MipmapsOption, UncompressedFloatFormat};
use glium::uniforms::MagnifySamplerFilter;
use glium::{Rect, Surface, Texture2d};

use super::failed;
use crate::base::Result;
use crate::video::Viewport;

pub(super) struct Target {
    context: Rc<Context>,
    color: Texture2d,
    /// If there is one, it is drawn into, and averaged into `color` on demand.
    multisampled: Option<RenderBuffer>,
    depth: DepthStencilRenderBuffer,
    samples: u32,
}

impl Target {
    pub(super) fn new(context: &Rc<Context>, (width, height): (u32, u32), samples: u32) -> Result<Self> {
        let (format, depth_format) = (UncompressedFloatFormat::U8U8U8U8, DepthStencilFormat::I24I8);
        let color = Texture2d::empty_with_format(context, format, MipmapsOption::NoMipmap, width, height);
        let multisampled =
            (samples > 1).then(|| RenderBuffer::new_multisample(context, format, width, height, samples));
        let depth = match multisampled {
            Some(_) => DepthStencilRenderBuffer::new_multisample(context, depth_format, width, height, samples),
            None => DepthStencilRenderBuffer::new(context, depth_format, width, height),
        };
        Ok(Self {
            context: Rc::clone(context),
            color: color.map_err(failed("make the picture"))?,
            multisampled: multisampled.transpose().map_err(failed("make a multisampled picture"))?,
            depth: depth.map_err(failed("make a depth buffer"))?,
            samples,
        })
    }

    pub(super) fn size(&self) -> (u32, u32) {
        self.color.dimensions()
    }

    pub(super) fn fits(&self, size: (u32, u32), samples: u32) -> bool {
        (self.size(), self.samples) == (size, samples)
    }

    pub(super) fn surface(&self) -> Result<SimpleFrameBuffer<'_>> {
        match &self.multisampled {
            Some(color) => SimpleFrameBuffer::with_depth_stencil_buffer(&self.context, color, &self.depth),
            None => SimpleFrameBuffer::with_depth_stencil_buffer(&self.context, &self.color, &self.depth),
        }
        .map_err(failed("draw into the picture"))
    }

    /// The picture at one sample a pixel.
    pub(super) fn resolved(&self) -> Result<&Texture2d> {
        if self.multisampled.is_some() {
            self.surface()?.fill(&self.color.as_surface(), MagnifySamplerFilter::Nearest);
        }
        Ok(&self.color)
    }

    /// OpenGL counts rows from the bottom.
    pub(super) fn rectangle(&self, viewport: Viewport) -> Rect {
        let Viewport { x, y, width, height } = viewport.clipped_to(self.size());
        Rect { left: x, bottom: self.size().1 - y - height, width, height }
    }
}
