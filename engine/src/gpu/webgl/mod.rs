//! The WebGL2 back end, for a browser.
//!
//! One framebuffer object serves every pass, and one vertex array object every draw. WebGL2 has no wireframe, so
//! `buffer.rs` turns triangles into lines.

mod buffer;
mod context;
mod draw;
mod program;
mod sampler;
mod state;
mod texture;

use web_sys::{HtmlCanvasElement, WebGl2RenderingContext as Gl, WebGlFramebuffer, WebGlVertexArrayObject};

use super::backend::{Backend, BackendInfo};
use super::buffer::{BufferDesc, BufferKind};
use super::ids::{BufferId, PipelineId, ProgramId, ResourceId, ResourceTable, TextureId};
use super::pass::{Blit, Clear, DrawCall, PassDesc};
use super::pipeline::{PipelineDesc, ProgramDesc, ProgramError, ProgramInterface, RenderState};
use super::rules::require;
use super::texture::{Region, TextureDesc, TextureView};
use crate::base::Result;
use buffer::Buffer;
use context::{Object, ensure_alive};
use program::Program;
use sampler::Samplers;
use texture::Texture;

pub(crate) struct WebGlBackend {
    gl: Gl,
    info: BackendInfo,
    textures: ResourceTable<TextureId, Texture>,
    buffers: ResourceTable<BufferId, Buffer>,
    programs: ResourceTable<ProgramId, Program>,
    pipelines: ResourceTable<PipelineId, PipelineDesc>,
    samplers: Samplers,
    draw_framebuffer: Object<WebGlFramebuffer>,
    read_framebuffer: Object<WebGlFramebuffer>,
    _vertex_array: Object<WebGlVertexArrayObject>,
    is_in_pass: bool,
    /// What was last applied. `None` once a clear has changed the masks.
    render_state: Option<RenderState>,
    /// A bit for each attribute location.
    enabled_attributes: u32,
}

impl WebGlBackend {
    /// Draws with the context of `canvas`. Frames are copied to it if it `is_shown`.
    pub(crate) fn new(canvas: &HtmlCanvasElement, is_shown: bool) -> Result<Self> {
        let gl = context::open(canvas)?;
        let vertex_array = Object::new(&gl, gl.create_vertex_array(), Gl::delete_vertex_array)?;
        gl.bind_vertex_array(Some(&vertex_array));
        gl.disable(Gl::DITHER);
        Ok(Self {
            info: context::describe(&gl, is_shown),
            textures: ResourceTable::default(),
            buffers: ResourceTable::default(),
            programs: ResourceTable::default(),
            pipelines: ResourceTable::default(),
            samplers: Samplers::new(&gl),
            draw_framebuffer: Object::new(&gl, gl.create_framebuffer(), Gl::delete_framebuffer)?,
            read_framebuffer: Object::new(&gl, gl.create_framebuffer(), Gl::delete_framebuffer)?,
            _vertex_array: vertex_array,
            is_in_pass: false,
            render_state: None,
            enabled_attributes: 0,
            gl,
        })
    }

    /// Binds the framebuffer for `target`, with exactly these attachments.
    fn bind_framebuffer(&self, target: u32, views: &[TextureView]) -> Result<()> {
        ensure_alive(&self.gl)?;
        require(!self.is_in_pass, "the open pass must be ended first")?;
        let framebuffer = if target == Gl::READ_FRAMEBUFFER { &self.read_framebuffer } else { &self.draw_framebuffer };
        self.gl.bind_framebuffer(target, Some(framebuffer));
        for attachment in [Gl::COLOR_ATTACHMENT0, Gl::DEPTH_STENCIL_ATTACHMENT] {
            self.gl.framebuffer_renderbuffer(target, attachment, Gl::RENDERBUFFER, None);
        }
        views.iter().try_for_each(|&view| self.textures.get(view.texture)?.attach(&self.gl, target, view))
    }

    fn clear(&mut self, Clear { color, depth, stencil, region }: Clear) {
        let gl = &self.gl;
        if let Some(region) = region {
            let [x, y, width, height] = signed(region);
            gl.enable(Gl::SCISSOR_TEST);
            gl.scissor(x, y, width, height);
        }
        // A clear obeys the write masks.
        if let Some(color) = color {
            gl.color_mask(true, true, true, true);
            gl.clear_bufferfv_with_f32_array(Gl::COLOR, 0, &color);
        }
        if let Some(depth) = depth {
            gl.depth_mask(true);
            gl.clear_bufferfv_with_f32_array(Gl::DEPTH, 0, &[depth]);
        }
        if let Some(stencil) = stencil {
            gl.stencil_mask(u32::MAX);
            gl.clear_bufferiv_with_i32_array(Gl::STENCIL, 0, &[stencil.into()]);
        }
        gl.disable(Gl::SCISSOR_TEST);
        self.render_state = None;
    }

    /// Copies from the bound read framebuffer to the bound draw framebuffer.
    fn copy(&self, source: Region, destination: Region, flip_y: bool, buffers: u32) {
        let [x, y, width, height] = signed(source);
        let [to_x, to_y, to_width, to_height] = signed(destination);
        let (y0, y1) = if flip_y { (to_y + to_height, to_y) } else { (to_y, to_y + to_height) };
        self.gl.blit_framebuffer(x, y, x + width, y + height, to_x, y0, to_x + to_width, y1, buffers, Gl::NEAREST);
    }
}

impl Backend for WebGlBackend {
    fn info(&self) -> BackendInfo {
        self.info.clone()
    }

    fn create_texture(&mut self, desc: &TextureDesc, texels: Option<&[u8]>) -> Result<TextureId> {
        desc.check(texels, &self.info)?;
        let id = self.textures.insert(Texture::new(&self.gl, desc)?);
        if let Some(texels) = texels {
            self.write_texture(id.into(), desc.size.region(), texels).inspect_err(|_| self.textures.remove(id))?;
        }
        Ok(id)
    }

    fn write_texture(&mut self, view: TextureView, region: Region, texels: &[u8]) -> Result<()> {
        self.textures.get(view.texture)?.write(&self.gl, view, region, texels)
    }

    fn read_texture(&mut self, view: TextureView) -> Result<Vec<u8>> {
        self.bind_framebuffer(Gl::READ_FRAMEBUFFER, &[view])?;
        self.textures.get(view.texture)?.read(&self.gl, view)
    }

    fn create_buffer(&mut self, desc: &BufferDesc<'_>) -> Result<BufferId> {
        Ok(self.buffers.insert(Buffer::new(&self.gl, desc)?))
    }

    fn write_buffer(&mut self, buffer: BufferId, data: &[u8]) -> Result<()> {
        self.buffers.get_mut(buffer)?.write(&self.gl, data)
    }

    fn create_blank_buffer(&mut self, kind: BufferKind, len: usize) -> Result<BufferId> {
        Ok(self.buffers.insert(Buffer::blank(&self.gl, kind, len)?))
    }

    fn write_buffer_range(&mut self, buffer: BufferId, start: usize, data: &[u8]) -> Result<()> {
        self.buffers.get_mut(buffer)?.write_range(&self.gl, start, data)
    }

    fn create_program(&mut self, desc: &ProgramDesc<'_>) -> Result<ProgramId, ProgramError> {
        Ok(self.programs.insert(Program::new(&self.gl, desc)?))
    }

    fn program_interface(&self, program: ProgramId) -> Result<ProgramInterface> {
        self.programs.get(program).map(Program::interface)
    }

    fn create_pipeline(&mut self, desc: &PipelineDesc) -> Result<PipelineId> {
        Ok(self.pipelines.insert(*desc))
    }

    fn destroy(&mut self, resource: ResourceId) {
        match resource {
            ResourceId::Texture(id) => self.textures.remove(id),
            ResourceId::Buffer(id) => self.buffers.remove(id),
            ResourceId::Program(id) => self.programs.remove(id),
            ResourceId::Pipeline(id) => self.pipelines.remove(id),
        }
    }

    fn begin_pass(&mut self, desc: &PassDesc) -> Result<()> {
        let views: Vec<_> = desc.color.into_iter().chain(desc.depth_stencil).collect();
        require(!views.is_empty(), "a pass needs an attachment")?;
        self.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, &views)?;
        if desc.clear != Clear::default() {
            self.clear(desc.clear);
        }
        self.is_in_pass = true;
        Ok(())
    }

    fn draw(&mut self, call: &DrawCall<'_>) -> Result<()> {
        require(self.is_in_pass, "a draw needs an open pass")?;
        self.bind_and_draw(call)
    }

    fn end_pass(&mut self) {
        self.is_in_pass = false;
    }

    fn blit(&mut self, blit: &Blit) -> Result<()> {
        self.bind_framebuffer(Gl::READ_FRAMEBUFFER, &[blit.source])?;
        self.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, &[blit.destination])?;
        self.copy(blit.source_region, blit.destination_region, blit.flip_y, Gl::COLOR_BUFFER_BIT);
        Ok(())
    }

    fn resolve(&mut self, source: TextureId, destination: TextureView) -> Result<()> {
        self.bind_framebuffer(Gl::READ_FRAMEBUFFER, &[source.into()])?;
        self.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, &[destination])?;
        let desc = self.textures.get(source)?.desc;
        let buffers = if desc.format.is_depth() { Gl::DEPTH_BUFFER_BIT } else { Gl::COLOR_BUFFER_BIT };
        self.copy(desc.size.region(), desc.size.region(), false, buffers);
        Ok(())
    }

    /// The browser shows the canvas when the program next yields.
    fn present(&mut self, texture: TextureId) -> Result<()> {
        self.bind_framebuffer(Gl::READ_FRAMEBUFFER, &[texture.into()])?;
        if self.info.has_window {
            self.gl.bind_framebuffer(Gl::DRAW_FRAMEBUFFER, None);
            // The browser may give a large canvas fewer pixels than it asks for.
            let [width, height] =
                [self.gl.drawing_buffer_width(), self.gl.drawing_buffer_height()].map(i32::unsigned_abs);
            let frame = self.textures.get(texture)?.desc.size.region();
            self.copy(frame, Region { x: 0, y: 0, width, height }, false, Gl::COLOR_BUFFER_BIT);
        }
        Ok(())
    }

    fn flush(&mut self) {
        self.gl.flush();
    }

    fn finish(&mut self) {
        self.gl.finish();
    }
}

/// The position and the size of a region, as WebGL takes them.
fn signed(region: Region) -> [i32; 4] {
    [region.x, region.y, region.width, region.height].map(u32::cast_signed)
}
