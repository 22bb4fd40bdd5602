//! The OpenGL 3.3 back end, and the only user of glium.
//!
//! glium has no passes and no pipeline objects. So an open pass is its remembered attachments, and a pipeline is a
//! program's id with ready-made draw parameters.

mod buffer;
mod context;
mod depth_stencil;
mod draw;
mod errors;
mod pipeline;
mod program;
mod queries;
mod swaps;
mod texture;

use std::rc::Rc;

use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::uniforms::MagnifySamplerFilter;
use glium::{Api, CapabilitiesSource, Frame, Surface, Version};

pub(crate) use context::GlContext;

use super::backend::{Backend, BackendInfo, Features, is_software_renderer};
use super::buffer::{BufferDesc, BufferKind};
use super::ids::{BufferId, PipelineId, ProgramId, ResourceId, TextureId};
use super::pass::{Blit, Clear, DrawCall, PassDesc};
use super::pipeline::{PipelineDesc, ProgramDesc, ProgramError, ProgramInterface};
use super::rules::{broken, require};
use super::texture::{Region, TextureDesc, TextureView};
use crate::base::Result;
use draw::{Resources, StencilMaskReset};
use errors::failed;
use queries::ContextFacts;
use swaps::SwapLog;

pub(crate) struct GliumBackend {
    context: Rc<Context>,
    info: BackendInfo,
    resources: Resources,
    open_pass: Option<PassDesc>,
    stencil_mask_reset: StencilMaskReset,
    swaps: Rc<SwapLog>,
}

impl GliumBackend {
    pub(crate) fn new(gl: impl GlContext) -> Result<Self> {
        let has_window = gl.has_window();
        let ContextFacts { max_samples, mirror_clamp } = ContextFacts::query(&gl)?;
        let swaps = Rc::default();
        let context = context::connect(gl, Rc::clone(&swaps))?;
        let version = *context.get_opengl_version();
        let name = context.get_opengl_renderer_string().to_owned();
        let limits = context.get_capabilities();
        // GLSL leaves an index that varies within a draw undefined, but llvmpipe shades one triangle at a time.
        let sampler_indexing = name.contains("llvmpipe") && version >= Version(Api::Gl, 4, 0);
        let info = BackendInfo {
            is_software: is_software_renderer(&name),
            name,
            rasterizes: true,
            wants_draws: true,
            has_window,
            max_texture_size: limits.max_texture_size.unsigned_abs(),
            max_samples,
            features: Features { mirror_clamp, sampler_indexing, ..Features::ALL },
        };
        Ok(Self {
            context,
            info,
            resources: Resources::default(),
            open_pass: None,
            stencil_mask_reset: StencilMaskReset::default(),
            swaps,
        })
    }

    fn color_framebuffer(&self, view: TextureView) -> Result<SimpleFrameBuffer<'_>> {
        self.resources.textures.get(view.texture)?.color_framebuffer(&self.context, view)
    }
}

impl Backend for GliumBackend {
    fn info(&self) -> BackendInfo {
        self.info.clone()
    }

    fn create_texture(&mut self, desc: &TextureDesc, texels: Option<&[u8]>) -> Result<TextureId> {
        desc.check(texels, &self.info)?;
        Ok(self.resources.textures.insert(texture::Texture::new(&self.context, desc, texels)?))
    }

    fn write_texture(&mut self, view: TextureView, region: Region, texels: &[u8]) -> Result<()> {
        self.resources.textures.get(view.texture)?.write(&self.context, view, region, texels)
    }

    fn read_texture(&mut self, view: TextureView) -> Result<Vec<u8>> {
        self.resources.textures.get(view.texture)?.read(view)
    }

    fn create_buffer(&mut self, desc: &BufferDesc<'_>) -> Result<BufferId> {
        Ok(self.resources.buffers.insert(buffer::Buffer::new(&self.context, desc)?))
    }

    fn write_buffer(&mut self, buffer: BufferId, data: &[u8]) -> Result<()> {
        self.resources.buffers.get_mut(buffer)?.write(&self.context, data)
    }

    fn create_blank_buffer(&mut self, kind: BufferKind, len: usize) -> Result<BufferId> {
        Ok(self.resources.buffers.insert(buffer::Buffer::blank(&self.context, kind, len)?))
    }

    fn write_buffer_range(&mut self, buffer: BufferId, start: usize, data: &[u8]) -> Result<()> {
        self.resources.buffers.get(buffer)?.write_range(start, data)
    }

    fn create_program(&mut self, desc: &ProgramDesc<'_>) -> Result<ProgramId, ProgramError> {
        Ok(self.resources.programs.insert(program::compile(&self.context, desc)?))
    }

    fn program_interface(&self, program: ProgramId) -> Result<ProgramInterface> {
        self.resources.programs.get(program).map(program::interface)
    }

    fn create_pipeline(&mut self, desc: &PipelineDesc) -> Result<PipelineId> {
        Ok(self.resources.pipelines.insert(pipeline::Pipeline::new(desc)))
    }

    fn destroy(&mut self, resource: ResourceId) {
        match resource {
            ResourceId::Texture(id) => self.resources.textures.remove(id),
            ResourceId::Buffer(id) => self.resources.buffers.remove(id),
            ResourceId::Program(id) => self.resources.programs.remove(id),
            ResourceId::Pipeline(id) => self.resources.pipelines.remove(id),
        }
    }

    fn begin_pass(&mut self, desc: &PassDesc) -> Result<()> {
        require(self.open_pass.is_none(), "the open pass must be ended first")?;
        if desc.clear != Clear::default() {
            let Clear { color, depth, stencil, region } = desc.clear;
            let mut framebuffer = self.resources.framebuffer(&self.context, desc)?;
            if stencil.is_some() {
                self.stencil_mask_reset.run(&self.context, &mut framebuffer)?;
            }
            // `false` has glium enable GL_FRAMEBUFFER_SRGB, which affects only sRGB attachments.
            framebuffer.clear(
                region.map(texture::rect).as_ref(),
                color.map(Into::into),
                false,
                depth,
                stencil.map(i32::from),
            );
        }
        self.open_pass = Some(*desc);
        Ok(())
    }

    fn draw(&mut self, call: &DrawCall<'_>) -> Result<()> {
        let pass = self.open_pass.as_ref().ok_or_else(|| broken("a draw needs an open pass"))?;
        self.stencil_mask_reset.is_needed |= self.resources.pipelines.get(call.pipeline)?.uses_stencil;
        self.resources.draw(&mut self.resources.framebuffer(&self.context, pass)?, call)
    }

    fn end_pass(&mut self) {
        self.open_pass = None;
    }

    fn blit(&mut self, blit: &Blit) -> Result<()> {
        let source = self.color_framebuffer(blit.source)?;
        let destination = self.color_framebuffer(blit.destination)?;
        texture::blit(&source, blit.source_region, &destination, blit.destination_region, blit.flip_y);
        Ok(())
    }

    fn resolve(&mut self, source: TextureId, destination: TextureView) -> Result<()> {
        let textures = &self.resources.textures;
        if textures.get(source)?.is_depth() {
            let source = textures.get(source)?.depth_framebuffer(&self.context, source.into(), None)?;
            let destination = textures.get(destination.texture)?.depth_framebuffer(&self.context, destination, None)?;
            texture::copy_depth(&source, &destination);
            return Ok(());
        }
        let source = self.color_framebuffer(source.into())?;
        source.fill(&self.color_framebuffer(destination)?, MagnifySamplerFilter::Nearest);
        Ok(())
    }

    fn present(&mut self, texture: TextureId) -> Result<()> {
        if !self.info.has_window {
            self.context.flush();
            return Ok(());
        }
        let source = self.color_framebuffer(texture.into())?;
        let mut window = Frame::new(Rc::clone(&self.context), source.get_dimensions());
        // Clears nothing, but disables GL_FRAMEBUFFER_SRGB, in case the system has given the window an sRGB format.
        window.clear(None, None, true, None, None);
        source.fill(&window, MagnifySamplerFilter::Nearest);
        window.finish().map_err(failed("show the frame"))?;
        self.swaps.check()
    }

    fn flush(&mut self) {
        self.context.flush();
    }

    fn finish(&mut self) {
        self.context.finish();
    }
}
