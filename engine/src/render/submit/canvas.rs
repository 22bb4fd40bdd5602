//! Draws a batch of 2D triangles.

use smallvec::SmallVec;

use super::render_state::{blend_state, for_output, sampler_desc};
use super::state::Submitter;
use crate::base::Result;
use crate::gpu::{
    BufferId, CompareFunction, DrawCall, IndexRange, RenderState, StencilMasks, TextureBinding, UniformValue,
};
use crate::graphics::{Filter, Sampler, Wrap};
use crate::render::canvas::{CanvasBatch, CanvasExtras, StencilState};
use crate::render::capabilities::MAX_TEXTURES_PER_2D_BATCH;
use crate::render::shaders::{CanvasVariant, Variant};

/// The size of the parts that `Capabilities::flush_large_batches` cuts a batch into. It assumes a software renderer
/// with a thread to spare. `marshlight bench sprites` measures it.
const INDICES_PER_FLUSH: usize = 3 * 4096;

const SLOT_NAMES: [&str; MAX_TEXTURES_PER_2D_BATCH] = [
    "u_textures[0]",
    "u_textures[1]",
    "u_textures[2]",
    "u_textures[3]",
    "u_textures[4]",
    "u_textures[5]",
    "u_textures[6]",
    "u_textures[7]",
];

type TextureBindings = SmallVec<[TextureBinding<'static>; MAX_TEXTURES_PER_2D_BATCH]>;

/// The streams that hold a batch.
struct CanvasBuffers {
    vertices: BufferId,
    extras: BufferId,
    indices: BufferId,
}

impl Submitter {
    /// All the textures of `batch` must be this device's.
    pub(crate) fn draw_canvas_batch(&mut self, batch: &CanvasBatch<'_>) -> Result<usize> {
        // Making a premultiplied copy ends the open pass, so the textures come before the target.
        let textures = self.bind_canvas_textures(batch)?;
        let Some(viewport) = self.targets.bind_framebuffer(batch.surface.viewport)? else { return Ok(0) };
        let many_textures = textures.len() > 1;
        let output = self.targets.color_output();
        let variant = CanvasVariant {
            many_textures,
            indexes_samplers: many_textures && self.capabilities.sampler_indexing,
            is_mask: batch.state.stencil.write_mask != 0,
            noperspective: !batch.surface.is_in_world() && self.capabilities.noperspective,
            needs: batch.shader_needs(),
            color: output.variant(true),
        };
        let program = self.programs.get(&self.gpu, Variant::Canvas(variant))?;
        let pipeline = program.pipeline(&self.gpu, for_output(render_state(batch), output))?;
        let buffers = self.upload_canvas_batch(batch)?;

        let is_split = self.capabilities.flush_large_batches && batch.index_count > INDICES_PER_FLUSH;
        let indices_per_draw = if is_split { INDICES_PER_FLUSH } else { batch.index_count.max(1) };
        let mut backend = self.gpu.backend()?;
        for start in (0..batch.index_count).step_by(indices_per_draw) {
            let count = indices_per_draw.min(batch.index_count - start);
            backend.draw(&DrawCall {
                pipeline,
                viewport,
                vertex_buffers: &[buffers.vertices, buffers.extras],
                vertex_count: batch.vertex_count,
                indices: Some(IndexRange { buffer: buffers.indices, start, count }),
                instance_count: 1,
                textures: &textures,
                uniform_blocks: &[],
                uniforms: &|set| {
                    set("u_to_clip", UniformValue::Mat4(batch.surface.to_clip.into()));
                    output.set_uniforms(set);
                    set("u_alpha_threshold", UniformValue::Float(batch.state.stencil.alpha_threshold));
                },
                stencil_reference: batch.state.stencil.reference,
            })?;
            if is_split {
                backend.flush();
            }
        }
        Ok(batch.index_count.div_ceil(indices_per_draw))
    }

    fn bind_canvas_textures(&mut self, batch: &CanvasBatch<'_>) -> Result<TextureBindings> {
        let mut bindings = TextureBindings::new();
        for (sampled, name) in batch.textures().zip(SLOT_NAMES) {
            let texture = match &sampled.texture {
                Some(texture) => self.premultiplied_texture(texture)?,
                None => self.white_texture()?,
            };
            let sampler = Sampler {
                filter: sampled.filter,
                mipmaps: sampled.filter == Filter::Trilinear,
                anisotropy: 1,
                wrap_u: Wrap::Clamp,
                wrap_v: Wrap::Clamp,
            };
            bindings.push(TextureBinding { name, texture, sampler: sampler_desc(sampler, &self.capabilities) });
        }
        match bindings.as_mut_slice() {
            [] => {}
            [only] => only.name = "u_texture",
            // Slots that are not read still need a texture, or they would keep one that may have been freed.
            &mut [first, ..] => {
                let unused_slots = &SLOT_NAMES[bindings.len()..];
                bindings.extend(unused_slots.iter().map(|name| TextureBinding { name, ..first }));
            }
        }
        Ok(bindings)
    }

    fn upload_canvas_batch(&mut self, batch: &CanvasBatch<'_>) -> Result<CanvasBuffers> {
        let gpu = &self.gpu;
        let vertices = &mut self.streams.canvas_vertices;
        let extras = &mut self.streams.canvas_extras;
        let indices = &mut self.streams.canvas_indices;
        if let Some(piece) = batch.as_single_piece() {
            return Ok(CanvasBuffers {
                vertices: vertices.upload_slice(gpu, piece.vertices)?,
                extras: extras.upload_slice(gpu, piece.extras)?,
                indices: indices.upload_slice(gpu, piece.indices)?,
            });
        }
        for piece in batch.pieces() {
            let index_offset = (vertices.staged.len() as u32).wrapping_sub(piece.first_vertex);
            indices.staged.extend(piece.indices.iter().map(|index| index.wrapping_add(index_offset)));
            vertices.staged.extend(piece.vertices);
            extras.staged.extend(piece.extras.iter().map(|extras| extras.with_slot(piece.texture_slot)));
            extras.staged.resize(vertices.staged.len(), CanvasExtras::NONE.with_slot(piece.texture_slot));
        }
        // All three streams are emptied before any error is returned.
        let vertices = vertices.upload_staged(gpu);
        let extras = extras.upload_staged(gpu);
        let indices = indices.upload_staged(gpu);
        Ok(CanvasBuffers { vertices: vertices?, extras: extras?, indices: indices? })
    }
}

fn render_state(batch: &CanvasBatch<'_>) -> RenderState {
    let stencil = batch.state.stencil;
    let masks = StencilMasks { read: stencil.read_mask, write: stencil.write_mask };
    RenderState {
        depth_compare: if batch.surface.is_in_world() { CompareFunction::LessEqual } else { CompareFunction::Always },
        stencil: if stencil == StencilState::default() { None } else { Some(masks) },
        blend: Some(blend_state(batch.state.blend)),
        color_write: stencil.write_mask == 0,
        ..RenderState::DEFAULT
    }
}
