//! Turns the ids in a draw call into glium's objects, and draws.

use std::rc::Rc;

use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::index::{IndicesSource, NoIndices, PrimitiveType};
use glium::uniforms::{EmptyUniforms, UniformValue as GlValue, Uniforms};
use glium::vertex::{EmptyVertexAttributes, MultiVerticesSource, VerticesSource};
use glium::{DrawParameters, Program, Surface};
use smallvec::SmallVec;

use super::buffer::Buffer;
use super::errors::failed;
use super::pipeline::{Pipeline, stencil};
use super::program::compile;
use super::texture::{Texture, rect};
use crate::base::Result;
use crate::gpu::ids::{BufferId, PipelineId, ProgramId, ResourceTable, TextureId};
use crate::gpu::pass::{DrawCall, PassDesc, SetUniform, UniformValue};
use crate::gpu::pipeline::{ProgramDesc, StencilMasks};
use crate::gpu::rules::{broken, require};

/// The objects that a back end's ids stand for.
#[derive(Default)]
pub(super) struct Resources {
    pub(super) textures: ResourceTable<TextureId, Texture>,
    pub(super) buffers: ResourceTable<BufferId, Buffer>,
    pub(super) programs: ResourceTable<ProgramId, Program>,
    pub(super) pipelines: ResourceTable<PipelineId, Pipeline>,
}

impl Resources {
    /// The attachments of a pass as a glium surface. glium caches the framebuffer object behind it.
    pub(super) fn framebuffer(&self, context: &Rc<Context>, pass: &PassDesc) -> Result<SimpleFrameBuffer<'_>> {
        let color = match pass.color {
            Some(view) => Some(self.textures.get(view.texture)?.color_attachment(view)?),
            None => None,
        };
        match (pass.depth_stencil, color) {
            (Some(view), _) => self.textures.get(view.texture)?.depth_framebuffer(context, view, color),
            (None, Some(color)) => SimpleFrameBuffer::new(context, color).map_err(failed("draw into a texture")),
            (None, None) => Err(broken("a pass needs an attachment")),
        }
    }

    pub(super) fn draw(&self, framebuffer: &mut SimpleFrameBuffer<'_>, call: &DrawCall<'_>) -> Result<()> {
        let pipeline = self.pipelines.get(call.pipeline)?;
        let program = self.programs.get(pipeline.program)?;
        let mut parameters = DrawParameters { viewport: Some(rect(call.viewport)), ..pipeline.parameters.clone() };
        parameters.stencil.reference_value_clockwise = call.stencil_reference.into();
        parameters.stencil.reference_value_counter_clockwise = call.stencil_reference.into();
        let indices = match call.indices {
            Some(range) => self.buffers.get(range.buffer)?.indices(range, pipeline.primitives)?,
            None => IndicesSource::NoIndices { primitives: pipeline.primitives },
        };
        let uniforms = DrawUniforms { values: call.uniforms, resources: self.uniform_resources(call, program)? };
        framebuffer.draw(self.vertex_sources(call)?, indices, program, &uniforms, &parameters).map_err(failed("draw"))
    }

    fn vertex_sources(&self, call: &DrawCall<'_>) -> Result<VertexSources<'_>> {
        let mut sources = SmallVec::new();
        for &buffer in call.vertex_buffers {
            sources.push(self.buffers.get(buffer)?.vertices(call.vertex_count, call.instance_count)?);
        }
        // The markers give glium the counts of a draw that has no buffer to tell them from.
        sources.push(VerticesSource::Marker { len: call.vertex_count, per_instance: false });
        if call.instance_count != 1 {
            sources.push(VerticesSource::Marker { len: call.instance_count, per_instance: true });
        }
        Ok(VertexSources(sources))
    }

    fn uniform_resources<'a>(&'a self, call: &DrawCall<'a>, program: &Program) -> Result<BoundResources<'a>> {
        let mut bound = BoundResources::new();
        for binding in call.textures {
            let value = self.textures.get(binding.texture)?.uniform_value(binding.sampler)?;
            bound.push(BoundResource { name: binding.name, value });
        }
        for binding in call.uniform_blocks {
            let Some(block) = program.get_uniform_blocks().get(binding.name) else { continue };
            let buffer = self.buffers.get(binding.buffer)?;
            require(buffer.size() >= block.size, "a uniform buffer must be as large as its block")?;
            bound.push(BoundResource { name: binding.name, value: buffer.uniform_value()? });
        }
        Ok(bound)
    }
}

/// Any number of vertex buffers. glium itself takes only tuples of them.
struct VertexSources<'a>(SmallVec<[VerticesSource<'a>; 5]>);

impl<'a> MultiVerticesSource<'a> for VertexSources<'a> {
    type Iterator = smallvec::IntoIter<[VerticesSource<'a>; 5]>;

    fn iter(self) -> Self::Iterator {
        self.0.into_iter()
    }
}

/// A texture or a uniform buffer, which glium binds as it sets a uniform.
struct BoundResource<'a> {
    name: &'a str,
    value: GlValue<'a>,
}

type BoundResources<'a> = SmallVec<[BoundResource<'a>; 8]>;

struct DrawUniforms<'a> {
    values: &'a dyn Fn(&mut SetUniform<'_>),
    resources: BoundResources<'a>,
}

impl Uniforms for DrawUniforms<'_> {
    fn visit_values<'a, F: FnMut(&str, GlValue<'a>)>(&'a self, mut set: F) {
        (self.values)(&mut |name, value| {
            let value = match value {
                UniformValue::Bool(value) => GlValue::Bool(value),
                UniformValue::Int(value) => GlValue::SignedInt(value),
                UniformValue::Float(value) => GlValue::Float(value),
                UniformValue::Vec2(value) => GlValue::Vec2(value),
                UniformValue::Vec3(value) => GlValue::Vec3(value),
                UniformValue::Vec4(value) => GlValue::Vec4(value),
                UniformValue::Mat3(value) => GlValue::Mat3(value),
                UniformValue::Mat4(value) => GlValue::Mat4(value),
            };
            set(name, value);
        });
        for resource in &self.resources {
            set(resource.name, resource.value);
        }
    }
}

/// Opens the stencil write mask before a clear. `glClear` obeys the mask, and glium sets it only when it draws, so this
/// draws no vertices with all the bits writable.
#[derive(Default)]
pub(super) struct StencilMaskReset {
    /// Whether a draw has set the mask since the last reset.
    pub(super) is_needed: bool,
    /// Compiled on first use.
    program: Option<Program>,
}

impl StencilMaskReset {
    pub(super) fn run(&mut self, context: &Rc<Context>, framebuffer: &mut SimpleFrameBuffer<'_>) -> Result<()> {
        const SOURCE: ProgramDesc<'_> =
            ProgramDesc { vertex: "void main() { gl_Position = vec4(0.0); }", fragment: "void main() {}" };
        if !std::mem::take(&mut self.is_needed) {
            return Ok(());
        }
        let program = match &self.program {
            Some(program) => program,
            None => self.program.insert(compile(context, &SOURCE)?),
        };
        let parameters = DrawParameters {
            stencil: stencil(StencilMasks { read: 0, write: u8::MAX }),
            dithering: false,
            ..DrawParameters::default()
        };
        let no_vertices = EmptyVertexAttributes { len: 0 };
        framebuffer
            .draw(no_vertices, NoIndices(PrimitiveType::TrianglesList), program, &EmptyUniforms, &parameters)
            .map_err(failed("clear the stencil buffer"))
    }
}
