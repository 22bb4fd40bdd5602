//! The draw calls of one batch of meshes: for a single instance, with instancing, or merged on the CPU.

use bytemuck::Pod;
use smallvec::{SmallVec, smallvec};

use super::merge::stage_instance;
use super::pbr::PbrDraw;
use super::stream::{Stream, Streams};
use super::{render_state, uniforms};
use crate::base::{Affine, Color, Result};
use crate::gpu::{BufferId, DrawCall, Gpu, IndexRange, Region, TextureBinding};
use crate::graphics::{Culling, IncludedChunks, MergeSource, NamedUniform, Program};
use crate::render::batch::{Batch, InstanceRef, PassContext};
use crate::render::capabilities::Capabilities;
use crate::render::chunks::color::ColorOutput;
use crate::render::shaders::set_chunk_uniforms;

/// A merged draw is sent when it reaches this size, so that a software renderer's other threads rasterise it while the
/// next is prepared. It must leave room for one more instance in 16-bit indices. `marshlight bench cubes` measures it.
const MERGED_VERTICES_PER_DRAW: usize = 16_384;

/// The uniforms of a draw whose real transforms and tints are in its buffers.
const NEUTRAL_INSTANCE: InstanceRef<'static> = InstanceRef { transform: &Affine::IDENTITY, tint: Color::WHITE };

/// The buffers that one draw call reads.
#[derive(Clone)]
pub(super) struct MeshBuffers {
    pub(super) vertex_buffers: SmallVec<[BufferId; 3]>,
    pub(super) vertex_count: usize,
    pub(super) indices: IndexRange,
}

/// What the draw calls of one batch share.
pub(super) struct MeshDraw<'a> {
    pub(super) gpu: &'a Gpu,
    pub(super) capabilities: &'a Capabilities,
    pub(super) context: &'a PassContext<'a>,
    pub(super) batch: &'a Batch<'a>,
    pub(super) output: ColorOutput,
    pub(super) viewport: Region,
    pub(super) program: &'a Program,
    pub(super) textures: &'a [TextureBinding<'a>],
    /// `Some` if `program` is a custom shader.
    pub(super) custom_uniforms: Option<&'a [NamedUniform]>,
    pub(super) custom_chunks: IncludedChunks,
    /// `Some` if `program` is the shader of physically based materials.
    pub(super) pbr: Option<&'a PbrDraw<'a>>,
    /// How many have been made so far.
    pub(super) draw_calls: usize,
}

impl MeshDraw<'_> {
    pub(super) fn single(&mut self, buffers: &MeshBuffers) -> Result<()> {
        for instance in self.batch.instances() {
            self.submit(buffers, instance, 1, instance.transform.mirrors())?;
        }
        Ok(())
    }

    /// Draws the instances from `stream`, with one element each, which `pack` makes from the instance and its index.
    /// Mirrored instances need the other side culled, so they take draw calls of their own.
    pub(super) fn instanced<T: Pod>(
        &mut self,
        buffers: &MeshBuffers,
        stream: &mut Stream<T>,
        pack: impl Fn(u32, InstanceRef<'_>) -> T,
    ) -> Result<()> {
        // Only blended instances have an order to keep. Of the others, all the mirrored ones go last.
        let batch = self.batch;
        let mirrors = |index: u32| batch.arrays.get(index).transform.mirrors();
        let mut staged_are_mirrored = false;
        let mut has_postponed = false;
        for index in batch.indices() {
            if mirrors(index) != staged_are_mirrored {
                if !batch.blended {
                    has_postponed = true;
                    continue;
                }
                self.submit_staged_instances(buffers, stream, staged_are_mirrored)?;
                staged_are_mirrored = !staged_are_mirrored;
            }
            stream.staged.push(pack(index, batch.arrays.get(index)));
        }
        self.submit_staged_instances(buffers, stream, staged_are_mirrored)?;
        if has_postponed {
            let postponed = batch.indices().filter(|&index| mirrors(index));
            stream.staged.extend(postponed.map(|index| pack(index, batch.arrays.get(index))));
            self.submit_staged_instances(buffers, stream, true)?;
        }
        Ok(())
    }

    /// Draws `count` instances from the buffer `quads`, with the tint of the batch's one instance.
    pub(super) fn quads(&mut self, buffers: &MeshBuffers, quads: BufferId, count: usize) -> Result<()> {
        let mut buffers = buffers.clone();
        buffers.vertex_buffers.push(quads);
        self.batch.instances().try_for_each(|instance| self.submit(&buffers, instance, count, false))
    }

    fn submit_staged_instances<T: Pod>(
        &mut self,
        buffers: &MeshBuffers,
        stream: &mut Stream<T>,
        is_mirrored: bool,
    ) -> Result<()> {
        let count = stream.staged.len();
        if count == 0 {
            return Ok(());
        }
        self.submit_instances(buffers, stream.upload_staged(self.gpu)?, count, is_mirrored)
    }

    fn submit_instances(
        &mut self,
        buffers: &MeshBuffers,
        instances: BufferId,
        count: usize,
        is_mirrored: bool,
    ) -> Result<()> {
        let mut buffers = buffers.clone();
        buffers.vertex_buffers.push(instances);
        self.submit(&buffers, NEUTRAL_INSTANCE, count, is_mirrored)
    }

    pub(super) fn merged(&mut self, streams: &mut Streams) -> Result<()> {
        let geometry = self.batch.geometry;
        let source = geometry.merge_source.get_or_init(|| MergeSource::new(geometry.vertices(), geometry.indices()));
        let viewpoint = self.context.view.viewpoint();
        let culling = if self.context.is_shadow_pass() { Culling::None } else { self.batch.material.culling };
        for instance in self.batch.instances() {
            stage_instance(source, instance, viewpoint, culling, streams);
            if streams.vertices.staged.len() >= MERGED_VERTICES_PER_DRAW {
                self.submit_merged(streams)?;
                if self.capabilities.flush_large_batches {
                    self.gpu.backend()?.flush();
                }
            }
        }
        self.submit_merged(streams)
    }

    fn submit_merged(&mut self, streams: &mut Streams) -> Result<()> {
        let vertex_count = streams.vertices.staged.len();
        let index_count = streams.merged_indices.staged.len();
        if index_count == 0 {
            return Ok(());
        }
        // Both streams are emptied before either error is returned.
        let vertices = streams.vertices.upload_staged(self.gpu);
        let indices = streams.merged_indices.upload_staged(self.gpu);
        let buffers = MeshBuffers {
            vertex_buffers: smallvec![vertices?],
            vertex_count,
            indices: IndexRange { buffer: indices?, start: 0, count: index_count },
        };
        self.submit(&buffers, NEUTRAL_INSTANCE, 1, false)
    }

    /// Makes one draw call. `instance` gives the uniforms `u_model` and `u_tint`.
    fn submit(
        &mut self,
        buffers: &MeshBuffers,
        instance: InstanceRef<'_>,
        instance_count: usize,
        is_mirrored: bool,
    ) -> Result<()> {
        let material = self.batch.material;
        let state = if self.context.is_shadow_pass() {
            render_state::for_shadow_caster(material, self.capabilities)
        } else {
            render_state::for_material(material, self.batch.blended, is_mirrored, self.capabilities)
        };
        let state = render_state::with_topology(state, self.batch.geometry.topology());
        let pipeline = self.program.pipeline(self.gpu, render_state::for_output(state, self.output))?;
        self.draw_calls += 1;
        self.gpu.backend()?.draw(&DrawCall {
            pipeline,
            viewport: self.viewport,
            vertex_buffers: &buffers.vertex_buffers,
            vertex_count: buffers.vertex_count,
            indices: Some(buffers.indices),
            instance_count,
            textures: self.textures,
            uniform_blocks: &[],
            uniforms: &|set| {
                self.output.set_uniforms(set);
                if let Some(pbr) = self.pbr {
                    return pbr.set_uniforms(set, self.context, self.batch, instance, is_mirrored);
                }
                uniforms::set_public(set, self.context.view, self.batch, instance);
                set_chunk_uniforms(set, self.custom_chunks, self.context);
                match self.custom_uniforms {
                    Some(custom) => uniforms::set_custom(set, custom),
                    None => uniforms::set_built_in(set, self.context, material),
                }
            },
            stencil_reference: 0,
        })
    }
}
