//! The Null back end: it draws nothing, checks every call against the rules of the trait, and can record the calls.
//!
//! Unless it is recording, it asks for no draws, so that a server or a benchmark of the scene does not pay for them.

use std::cell::RefCell;
use std::rc::Rc;

use super::backend::{Backend, BackendInfo, Features};
use super::buffer::{BufferDesc, BufferKind, Filling, VertexStep};
use super::ids::{BufferId, PipelineId, ProgramId, ResourceId, ResourceTable, TextureId};
use super::pass::{
    Blit, DrawCall, MAX_TEXTURE_BINDINGS, MAX_UNIFORM_BLOCK_BINDINGS, PassDesc, TextureBinding, UniformValue,
};
use super::pipeline::{CompareFunction, PipelineDesc, ProgramDesc, ProgramError, ProgramInterface, RenderState};
use super::rules::{broken, require};
use super::texture::{AddressMode, Extent, FilterMode, Region, TextureDesc, TextureFormat, TextureKind, TextureView};
use crate::base::{Error, ErrorKind, Result};

/// What OpenGL 3.3 and WebGL2 both promise.
const MAX_SAMPLES: u32 = 4;

pub(crate) struct NullBackend {
    info: BackendInfo,
    textures: ResourceTable<TextureId, TextureDesc>,
    buffers: ResourceTable<BufferId, Buffer>,
    programs: ResourceTable<ProgramId, ()>,
    pipelines: ResourceTable<PipelineId, PipelineDesc>,
    open_pass: Option<OpenPass>,
    recording: Option<Rc<RefCell<Recording>>>,
}

struct Buffer {
    kind: BufferKind,
    filling: Filling,
    /// In elements.
    len: usize,
}

struct OpenPass {
    desc: PassDesc,
    size: Extent,
    has_stencil: bool,
}

/// What a recording Null back end has been asked to do. The test that reads it also empties it.
#[derive(Debug, Default)]
pub(crate) struct Recording {
    pub(crate) passes: Vec<RecordedPass>,
    pub(crate) live: LiveResources,
}

#[derive(Debug)]
pub(crate) struct RecordedPass {
    pub(crate) desc: PassDesc,
    pub(crate) size: Extent,
    pub(crate) draws: Vec<RecordedDraw>,
}

#[derive(Debug)]
pub(crate) struct RecordedDraw {
    pub(crate) pipeline: PipelineDesc,
    /// The number of indices, or of vertices for a draw that has no indices.
    pub(crate) element_count: usize,
    pub(crate) instance_count: usize,
    pub(crate) textures: Vec<Named<TextureId>>,
    pub(crate) uniforms: Vec<Named<UniformValue>>,
}

/// What a draw gave to the uniform `name`.
#[derive(Debug)]
pub(crate) struct Named<T> {
    pub(crate) name: String,
    pub(crate) value: T,
}

/// How many resources of each type have been created and not destroyed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct LiveResources {
    pub(crate) textures: usize,
    pub(crate) buffers: usize,
    pub(crate) programs: usize,
    pub(crate) pipelines: usize,
}

impl NullBackend {
    /// A back end that only checks its calls, and has every feature.
    pub(crate) fn new() -> Self {
        Self {
            info: BackendInfo {
                name: "none".to_owned(),
                is_software: false,
                rasterizes: false,
                wants_draws: false,
                has_window: false,
                max_texture_size: u32::MAX,
                max_samples: MAX_SAMPLES,
                features: Features::ALL,
            },
            textures: ResourceTable::default(),
            buffers: ResourceTable::default(),
            programs: ResourceTable::default(),
            pipelines: ResourceTable::default(),
            open_pass: None,
            recording: None,
        }
    }

    /// A back end that has only `features`, and writes its calls into `recording`. It asks for draws,
    /// so that the renderer takes every step that it would take for a GPU.
    pub(crate) fn recording(recording: &Rc<RefCell<Recording>>, features: Features) -> Self {
        let mut backend = Self::new();
        backend.info.wants_draws = true;
        backend.info.features = features;
        backend.recording = Some(Rc::clone(recording));
        backend
    }

    fn record_live_resources(&self) {
        if let Some(recording) = &self.recording {
            recording.borrow_mut().live = LiveResources {
                textures: self.textures.len(),
                buffers: self.buffers.len(),
                programs: self.programs.len(),
                pipelines: self.pipelines.len(),
            };
        }
    }

    fn require_no_pass(&self) -> Result<()> {
        require(self.open_pass.is_none(), "the open pass must be ended first")
    }

    fn check_renderable(&self, format: TextureFormat) -> Result<()> {
        let is_renderable = match format {
            TextureFormat::Rgba8 | TextureFormat::Rgba8Srgb => true,
            TextureFormat::Rgba16Float | TextureFormat::Rgba32Float => self.info.features.float_render_targets,
            _ => false,
        };
        require(is_renderable, "a colour attachment must have a format that can be drawn into")
    }

    fn check_buffers(&self, call: &DrawCall<'_>) -> Result<()> {
        for &id in call.vertex_buffers {
            let buffer = self.buffers.get(id)?;
            let BufferKind::Vertex(layout) = buffer.kind else {
                return Err(broken("vertices must come from a vertex buffer"));
            };
            let needed = if layout.step == VertexStep::Vertex { call.vertex_count } else { call.instance_count };
            require(needed <= buffer.len, "a vertex buffer must hold every vertex or instance of the draw")?;
        }
        if let Some(indices) = call.indices {
            let buffer = self.buffers.get(indices.buffer)?;
            require(matches!(buffer.kind, BufferKind::Index(_)), "indices must come from an index buffer")?;
            require(indices.start + indices.count <= buffer.len, "an index buffer must hold every index of the draw")?;
        }
        require(call.uniform_blocks.len() <= MAX_UNIFORM_BLOCK_BINDINGS, "a draw may read only 24 uniform blocks")?;
        for block in call.uniform_blocks {
            let kind = self.buffers.get(block.buffer)?.kind;
            require(matches!(kind, BufferKind::Uniform), "a uniform block must come from a uniform buffer")?;
        }
        Ok(())
    }

    fn check_texture_binding(&self, binding: &TextureBinding<'_>, pass: &PassDesc) -> Result<()> {
        let TextureBinding { texture, sampler, .. } = *binding;
        let desc = self.textures.get(texture)?;
        require(!desc.is_renderbuffer(), "a renderbuffer cannot be sampled")?;
        let is_texture = |attachment: Option<TextureView>| attachment.is_some_and(|view| view.texture == texture);
        require(!is_texture(pass.color) && !is_texture(pass.depth_stencil), "an attachment cannot be sampled")?;
        require(sampler.compare.is_none() || desc.format.is_depth(), "a comparison sampler needs a depth texture")?;
        let filters = sampler.filter == FilterMode::Linear || sampler.mipmap_filter == Some(FilterMode::Linear);
        let can_filter = if desc.format.is_depth() { sampler.compare.is_some() } else { desc.format.is_filterable() };
        require(can_filter || !filters, "a linear sampler needs a format that can be filtered")?;
        let is_supported = |mode| match mode {
            AddressMode::ClampToBorder => self.info.features.clamp_to_border,
            AddressMode::MirrorClampToEdge => self.info.features.mirror_clamp,
            AddressMode::Repeat | AddressMode::MirrorRepeat | AddressMode::ClampToEdge => true,
        };
        require(is_supported(sampler.address_u) && is_supported(sampler.address_v), "an address mode needs its feature")
    }
}

impl Backend for NullBackend {
    fn info(&self) -> BackendInfo {
        self.info.clone()
    }

    fn create_texture(&mut self, desc: &TextureDesc, texels: Option<&[u8]>) -> Result<TextureId> {
        desc.check(texels, &self.info)?;
        let id = self.textures.insert(*desc);
        self.record_live_resources();
        Ok(id)
    }

    fn write_texture(&mut self, view: TextureView, region: Region, texels: &[u8]) -> Result<()> {
        self.textures.get(view.texture)?.check_write(view, region, texels)
    }

    fn read_texture(&mut self, view: TextureView) -> Result<Vec<u8>> {
        self.require_no_pass()?;
        self.textures.get(view.texture)?.check_read(view)?;
        Err(Error::new(ErrorKind::InvalidCall, "the Null driver makes no pixels"))
    }

    fn create_buffer(&mut self, desc: &BufferDesc<'_>) -> Result<BufferId> {
        desc.kind.check()?;
        let len = desc.contents.map_or(Ok(0), |data| desc.kind.count_elements(data))?;
        let filling = if desc.contents.is_some() { Filling::AtCreation } else { Filling::Stream };
        let id = self.buffers.insert(Buffer { kind: desc.kind, filling, len });
        self.record_live_resources();
        Ok(id)
    }

    fn write_buffer(&mut self, buffer: BufferId, data: &[u8]) -> Result<()> {
        let buffer = self.buffers.get_mut(buffer)?;
        require(buffer.filling == Filling::Stream, "only a stream buffer can be written")?;
        buffer.len = buffer.kind.count_elements(data)?;
        Ok(())
    }

    fn create_blank_buffer(&mut self, kind: BufferKind, len: usize) -> Result<BufferId> {
        kind.check()?;
        let id = self.buffers.insert(Buffer { kind, filling: Filling::InRanges, len });
        self.record_live_resources();
        Ok(id)
    }

    fn write_buffer_range(&mut self, buffer: BufferId, start: usize, data: &[u8]) -> Result<()> {
        let buffer = self.buffers.get(buffer)?;
        buffer.kind.check_range(buffer.filling, buffer.len, start, data)
    }

    fn create_program(&mut self, _: &ProgramDesc<'_>) -> Result<ProgramId, ProgramError> {
        let id = self.programs.insert(());
        self.record_live_resources();
        Ok(id)
    }

    fn program_interface(&self, program: ProgramId) -> Result<ProgramInterface> {
        self.programs.get(program)?;
        Ok(ProgramInterface::default())
    }

    fn create_pipeline(&mut self, desc: &PipelineDesc) -> Result<PipelineId> {
        self.programs.get(desc.program)?;
        require(self.info.features.wireframe || !desc.state.wireframe, "wireframe needs its feature")?;
        require(self.info.features.depth_clamp || !desc.state.depth_clamp, "depth clamping needs its feature")?;
        let id = self.pipelines.insert(*desc);
        self.record_live_resources();
        Ok(id)
    }

    fn destroy(&mut self, resource: ResourceId) {
        match resource {
            ResourceId::Texture(id) => self.textures.remove(id),
            ResourceId::Buffer(id) => self.buffers.remove(id),
            ResourceId::Program(id) => self.programs.remove(id),
            ResourceId::Pipeline(id) => self.pipelines.remove(id),
        }
        self.record_live_resources();
    }

    fn begin_pass(&mut self, desc: &PassDesc) -> Result<()> {
        self.require_no_pass()?;
        let first_view = desc.color.or(desc.depth_stencil).ok_or_else(|| broken("a pass needs an attachment"))?;
        let first = self.textures.get(first_view.texture)?;
        let size = first.size_of(first_view)?;
        if desc.color.is_some() {
            self.check_renderable(first.format)?;
        }
        let mut has_stencil = false;
        if let Some(view) = desc.depth_stencil {
            let depth = self.textures.get(view.texture)?;
            require(depth.format.is_depth(), "a depth attachment must have a depth format")?;
            let agrees = depth.size_of(view)? == size && depth.samples() == first.samples();
            require(agrees, "the attachments must agree in size and samples")?;
            has_stencil = depth.format == TextureFormat::Depth24Stencil8;
        }
        self.open_pass = Some(OpenPass { desc: *desc, size, has_stencil });
        if let Some(recording) = &self.recording {
            recording.borrow_mut().passes.push(RecordedPass { desc: *desc, size, draws: Vec::new() });
        }
        Ok(())
    }

    fn draw(&mut self, call: &DrawCall<'_>) -> Result<()> {
        let pass = self.open_pass.as_ref().ok_or_else(|| broken("a draw needs an open pass"))?;
        let pipeline = self.pipelines.get(call.pipeline)?;
        self.programs.get(pipeline.program)?;
        let RenderState { depth_compare, depth_write, stencil, .. } = pipeline.state;
        let uses_depth = depth_write || depth_compare != CompareFunction::Always;
        require(pass.desc.depth_stencil.is_some() || !uses_depth, "a depth test needs a depth attachment")?;
        require(pass.has_stencil || stencil.is_none(), "a stencil test needs a stencil attachment")?;
        require(pass.size.contains(call.viewport), "the viewport must lie inside the attachments")?;
        self.check_buffers(call)?;
        require(call.textures.len() <= MAX_TEXTURE_BINDINGS, "a draw may sample only 32 textures")?;
        for binding in call.textures {
            self.check_texture_binding(binding, &pass.desc)?;
        }
        if let Some(recording) = &self.recording
            && let Some(pass) = recording.borrow_mut().passes.last_mut()
        {
            pass.draws.push(RecordedDraw::new(call, *pipeline));
        }
        Ok(())
    }

    fn end_pass(&mut self) {
        self.open_pass = None;
    }

    fn blit(&mut self, blit: &Blit) -> Result<()> {
        self.require_no_pass()?;
        let source = self.textures.get(blit.source.texture)?;
        let destination = self.textures.get(blit.destination.texture)?;
        self.check_renderable(destination.format)?;
        require(source.format == destination.format, "a blit must keep the format")?;
        let fits = source.check_read(blit.source)?.contains(blit.source_region)
            && destination.check_read(blit.destination)?.contains(blit.destination_region);
        require(fits, "the regions of a blit must lie inside their textures")
    }

    fn resolve(&mut self, source: TextureId, destination: TextureView) -> Result<()> {
        self.require_no_pass()?;
        let source = self.textures.get(source)?;
        let resolved = self.textures.get(destination.texture)?;
        require(source.is_renderbuffer(), "only a renderbuffer can be resolved")?;
        let agrees = !resolved.is_renderbuffer()
            && resolved.size_of(destination)? == source.size
            && resolved.format == source.format;
        require(agrees, "a resolve must keep the size and the format")
    }

    fn present(&mut self, texture: TextureId) -> Result<()> {
        self.require_no_pass()?;
        let desc = self.textures.get(texture)?;
        let can_present = desc.kind == TextureKind::D2 && desc.format == TextureFormat::Rgba8;
        require(can_present, "only an Rgba8 2D texture can be presented")
    }

    fn flush(&mut self) {}

    fn finish(&mut self) {}
}

impl RecordedDraw {
    fn new(call: &DrawCall<'_>, pipeline: PipelineDesc) -> Self {
        let mut uniforms = Vec::new();
        (call.uniforms)(&mut |name, value| uniforms.push(Named { name: name.to_owned(), value }));
        let textures = call.textures.iter().map(|bound| Named { name: bound.name.to_owned(), value: bound.texture });
        Self {
            pipeline,
            element_count: call.indices.map_or(call.vertex_count, |indices| indices.count),
            instance_count: call.instance_count,
            textures: textures.collect(),
            uniforms,
        }
    }
}
