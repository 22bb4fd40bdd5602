//! Binds everything that a draw call names, and draws.

use web_sys::WebGl2RenderingContext as Gl;

use super::buffer::Buffer;
use super::{WebGlBackend, signed, state};
use crate::base::{Error, ErrorKind, Result};
use crate::gpu::buffer::{BufferKind, IndexFormat, VertexFormat, VertexStep};
use crate::gpu::ids::ProgramId;
use crate::gpu::pass::{DrawCall, IndexRange};
use crate::gpu::pipeline::{PipelineDesc, RenderState, Topology};
use crate::gpu::rules::{broken, require};
use crate::gpu::texture::{FilterMode, SamplerDesc};

impl WebGlBackend {
    pub(super) fn bind_and_draw(&mut self, call: &DrawCall<'_>) -> Result<()> {
        let PipelineDesc { program: program_id, state } = *self.pipelines.get(call.pipeline)?;
        if call.vertex_count == 0 || call.instance_count == 0 {
            return Ok(());
        }
        let gl = &self.gl;
        if self.render_state.replace(state) != Some(state) {
            state::apply(gl, state, self.info.features.depth_clamp);
        }
        if let Some(masks) = state.stencil {
            gl.stencil_func(Gl::EQUAL, call.stencil_reference.into(), masks.read.into());
        }
        let [x, y, width, height] = signed(call.viewport);
        gl.viewport(x, y, width, height);

        let program = self.programs.get_mut(program_id)?;
        gl.use_program(Some(&program.object));
        (call.uniforms)(&mut |name, value| program.set_uniform(gl, name, value));
        for (name, index) in program.blocks.iter().zip(0..) {
            let binding = call.uniform_blocks.iter().find(|binding| binding.name == name);
            let binding = binding.ok_or_else(|| {
                let cause = format!("the uniform block {name} cannot be given values: declare its uniforms one by one");
                Error::new(ErrorKind::Unsupported, cause)
            })?;
            gl.bind_buffer_base(Gl::UNIFORM_BUFFER, index, Some(&self.buffers.get(binding.buffer)?.object));
        }
        self.bind_textures(program_id, call)?;
        self.bind_attributes(program_id, call)?;
        self.draw_primitives(state, call)
    }

    fn bind_textures(&mut self, program: ProgramId, call: &DrawCall<'_>) -> Result<()> {
        let gl = &self.gl;
        for (slot, unit) in self.programs.get(program)?.samplers.iter().zip(0..) {
            gl.active_texture(Gl::TEXTURE0 + unit);
            let Some(binding) = call.textures.iter().rfind(|binding| binding.name == slot.name) else {
                // What an earlier draw left here might be this pass's attachment, and WebGL would refuse the draw.
                gl.bind_texture(slot.target, None);
                continue;
            };
            let texture = self.textures.get(binding.texture)?;
            texture.bind(gl)?;
            // WebGL filters depth only as it compares, and otherwise reads black.
            let sampler = if texture.desc.format.is_depth() && binding.sampler.compare.is_none() {
                SamplerDesc { filter: FilterMode::Nearest, mipmap_filter: None, ..binding.sampler }
            } else {
                binding.sampler
            };
            self.samplers.bind(gl, unit, sampler)?;
        }
        Ok(())
    }

    fn bind_attributes(&mut self, program: ProgramId, call: &DrawCall<'_>) -> Result<()> {
        let gl = &self.gl;
        let inputs = &self.programs.get(program)?.attributes;
        let mut bound = 0u32;
        for &buffer in call.vertex_buffers {
            let buffer = self.buffers.get(buffer)?;
            let BufferKind::Vertex(layout) = buffer.kind else {
                return Err(broken("vertices must come from a vertex buffer"));
            };
            let per_instance = layout.step == VertexStep::Instance;
            buffer.ensure_holds(if per_instance { call.instance_count } else { call.vertex_count })?;
            buffer.bind(gl);
            for attribute in layout.attributes {
                let Some(input) = inputs.iter().find(|input| input.name == attribute.name) else { continue };
                let (size, component) = match attribute.format {
                    VertexFormat::Float => (1, Gl::FLOAT),
                    VertexFormat::Float2 => (2, Gl::FLOAT),
                    VertexFormat::Float3 => (3, Gl::FLOAT),
                    VertexFormat::Float4 => (4, Gl::FLOAT),
                    VertexFormat::Unorm8x4 => (4, Gl::UNSIGNED_BYTE),
                };
                let [stride, offset] = [layout.stride, attribute.offset].map(|bytes| bytes as i32);
                gl.vertex_attrib_pointer_with_i32(
                    input.location,
                    size,
                    component,
                    component != Gl::FLOAT,
                    stride,
                    offset,
                );
                gl.vertex_attrib_divisor(input.location, per_instance.into());
                bound |= 1 << input.location;
            }
        }
        require(bound.count_ones() as usize == inputs.len(), "the vertex buffers must hold every attribute")?;
        let changed = bound ^ std::mem::replace(&mut self.enabled_attributes, bound);
        for location in (0..u32::BITS).filter(|location| changed >> location & 1 == 1) {
            if bound >> location & 1 == 1 {
                gl.enable_vertex_attrib_array(location);
            } else {
                gl.disable_vertex_attrib_array(location);
            }
        }
        Ok(())
    }

    fn draw_primitives(&mut self, state: RenderState, call: &DrawCall<'_>) -> Result<()> {
        let gl = &self.gl;
        let instances = call.instance_count as i32;
        let mode = match state.topology {
            Topology::Triangles => Gl::TRIANGLES,
            Topology::Lines => Gl::LINES,
            Topology::Points => Gl::POINTS,
        };
        let draw_elements = |mode: u32, indices: &Buffer, start: usize, count: usize| {
            let index_type = match indices.kind {
                BufferKind::Index(IndexFormat::U16) => Gl::UNSIGNED_SHORT,
                BufferKind::Index(IndexFormat::U32) => Gl::UNSIGNED_INT,
                _ => return Err(broken("indices must come from an index buffer")),
            };
            indices.ensure_holds(start + count)?;
            indices.bind(gl);
            let offset = (start * indices.kind.stride()) as f64;
            gl.draw_elements_instanced_with_f64(mode, count as i32, index_type, offset, instances);
            Ok(())
        };
        match (call.indices, state.wireframe && mode == Gl::TRIANGLES) {
            (Some(IndexRange { buffer, start, count }), false) => {
                draw_elements(mode, self.buffers.get(buffer)?, start, count)
            }
            (Some(IndexRange { buffer, start, count }), true) => {
                draw_elements(Gl::LINES, self.buffers.get_mut(buffer)?.edges(gl)?, 2 * start, count / 3 * 6)
            }
            (None, true) => {
                draw_elements(Gl::LINES, &Buffer::edges_of_list(gl, call.vertex_count)?, 0, call.vertex_count / 3 * 6)
            }
            (None, false) => {
                gl.draw_arrays_instanced(mode, 0, call.vertex_count as i32, instances);
                Ok(())
            }
        }
    }
}
