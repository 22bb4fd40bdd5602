//! Draws a batch of meshes in one of three ways: as a single instance, with instancing, or merged on the CPU.

use smallvec::{SmallVec, smallvec};

use super::geometry_buffers::buffers_of;
use super::merge::stage_instance;
use super::pbr::{self, PbrDraw};
use super::render_state::{self, sampler_desc};
use super::skinning::{skin_extras, skin_vertices};
use super::state::Submitter;
use super::stream::{PackedInstance, Stream, Streams};
use super::uniforms;
use crate::base::{Affine, Color, Result};
use crate::gpu::{BufferId, DrawCall, Gpu, IndexRange, Region, SamplerDesc, TextureBinding};
use crate::graphics::{
    ColorSpace, Culling, ExtraAttributes, IncludedChunks, MergeSource, NamedUniform, PackedVertex, Program, Sampler,
    ShaderState, Skinning, Topology, Uniform,
};
use crate::render::batch::{Batch, InstanceRef, PassContext};
use crate::render::capabilities::Capabilities;
use crate::render::chunks::TextureBindings;
use crate::render::chunks::color::ColorOutput;
use crate::render::shaders::{CustomVariant, MeshVariant, Variant, set_chunk_uniforms};

/// A merged draw is sent when it reaches this size, so that a software renderer's other threads rasterise it while the
/// next is prepared. It must leave room for one more instance in 16-bit indices. `marshlight bench cubes` measures it.
const MERGED_VERTICES_PER_DRAW: usize = 16_384;

/// The uniforms of a draw whose real transforms and tints are in its buffers.
const NEUTRAL_INSTANCE: InstanceRef<'static> = InstanceRef { transform: &Affine::IDENTITY, tint: Color::WHITE };

#[derive(Clone, Copy, PartialEq, Eq)]
enum Technique {
    /// One instance, whose transform and tint are uniforms.
    Single,
    Instanced,
    Merged,
}

/// The buffers that one draw call reads.
#[derive(Clone)]
struct MeshBuffers {
    vertex_buffers: SmallVec<[BufferId; 3]>,
    vertex_count: usize,
    indices: IndexRange,
}

impl Submitter {
    /// Draws the `instance_count` instances of `batch`, with `shader` in place of the engine's if there is one. A batch
    /// with a custom shader must have one instance, and all its textures must be this device's.
    pub(crate) fn draw_mesh_batch(
        &mut self,
        context: &PassContext<'_>,
        batch: &Batch<'_>,
        instance_count: usize,
        shader: Option<&ShaderState>,
    ) -> Result<usize> {
        // Only triangles cast shadows.
        let indices =
            if context.is_shadow_pass() { batch.geometry.indices() } else { batch.geometry.primitive_indices() };
        let is_empty = instance_count == 0 || indices.is_empty();
        if is_empty || batch.material.culling == Culling::Both || context.view.viewport().is_empty() {
            return Ok(0);
        }
        let skins_in_shader = batch.is_skinned() && shader.is_none() && self.prefers_shader_skinning();

        let custom_uniforms = shader.map(|shader| shader.uniforms.borrow());
        let custom_uniforms = custom_uniforms.as_ref().map(|uniforms| uniforms.as_slice());
        let mut textures = TextureBindings::new();
        let pbr = match pbr::values_to_draw(context, batch.material) {
            Some(values) if shader.is_none() => Some(self.prepare_pbr(context, batch, values, &mut textures)?),
            _ => None,
        };
        if pbr.is_none() {
            self.bind_material_textures(context, batch, shader.is_some(), &mut textures)?;
        }
        if let Some((shader, uniforms)) = shader.zip(custom_uniforms) {
            self.bind_custom_textures(shader, uniforms, &mut textures)?;
            if shader.chunks.lights {
                self.bind_light_textures(context, &mut textures)?;
            }
            if shader.chunks.environment {
                self.bind_environment(context, &mut textures)?;
            }
        }
        // Converting a texture ends the open pass, so the textures come before the target.
        let Some(viewport) = self.targets.bind(context.target, context.view.viewport())? else { return Ok(0) };
        if skins_in_shader {
            let texture = self.joint_texture.upload(&self.gpu, batch.joint_matrices)?;
            textures.push(TextureBinding { name: "u_joint_matrices", texture, sampler: SamplerDesc::NEAREST });
        }
        let technique = self.choose_technique(batch, instance_count, pbr.as_ref());
        let reads_extras = shader.is_some_and(|shader| shader.reads_extra_attributes)
            || pbr.as_ref().is_some_and(|pbr| pbr.variant.reads_tangents());
        let buffers = match technique {
            Technique::Single | Technique::Instanced => {
                Some(self.mesh_buffers(batch, skins_in_shader, reads_extras)?)
            }
            Technique::Merged => None,
        };
        let custom_program;
        let output = if context.is_shadow_pass() { ColorOutput::Stored } else { self.targets.color_output() };
        let program = match shader {
            Some(shader) => {
                let color = output.variant(batch.blended);
                let variant = CustomVariant::new(shader.chunks, context, batch.material, color);
                custom_program = variant.program(&self.gpu, shader)?;
                &*custom_program
            }
            None => {
                let instanced = technique == Technique::Instanced;
                let joints_per_vertex = if skins_in_shader { batch.geometry.max_influences().max(1) } else { 0 };
                let reads_tints = !context.is_shadow_pass();
                let tinted = reads_tints && batch.instances().any(|instance| instance.tint != Color::WHITE);
                let variant = match &pbr {
                    Some(pbr) => Variant::Pbr(pbr.variant.for_vertices(instanced, joints_per_vertex, tinted)),
                    None => Variant::Mesh(MeshVariant {
                        instanced,
                        joints_per_vertex,
                        tinted,
                        color: output.variant(batch.blended),
                        ..MeshVariant::new(context, batch)
                    }),
                };
                self.programs.get(&self.gpu, variant)?
            }
        };

        let mut draw = MeshDraw {
            gpu: &self.gpu,
            capabilities: &self.capabilities,
            context,
            batch,
            output,
            viewport,
            program,
            textures: &textures,
            custom_uniforms,
            custom_chunks: shader.map(|shader| shader.chunks).unwrap_or_default(),
            pbr: pbr.as_ref(),
            draw_calls: 0,
        };
        match buffers {
            Some(buffers) if technique == Technique::Single => draw.single(&buffers)?,
            Some(buffers) => draw.instanced(&buffers, &mut self.streams.instances)?,
            None => draw.merged(&mut self.streams)?,
        }
        Ok(draw.draw_calls)
    }

    fn choose_technique(&self, batch: &Batch<'_>, instance_count: usize, pbr: Option<&PbrDraw<'_>>) -> Technique {
        let geometry = batch.geometry;
        if instance_count == 1 {
            Technique::Single
        } else if self.capabilities.merge_small_meshes
            && geometry.vertices().len() <= MergeSource::MAX_VERTICES
            && geometry.topology() == Topology::Triangles
            && geometry.template.is_none()
            && !geometry.has_extra_attributes()
            && !pbr.is_some_and(PbrDraw::needs_own_transforms)
        {
            Technique::Merged
        } else {
            Technique::Instanced
        }
    }

    fn prefers_shader_skinning(&self) -> bool {
        match self.skinning {
            Skinning::Automatic => self.capabilities.skin_in_shader,
            Skinning::Shader => true,
            Skinning::Processor => false,
        }
    }

    /// Adds the material's two layers, and the lights' textures if the engine's shader lights it.
    fn bind_material_textures(
        &mut self,
        context: &PassContext<'_>,
        batch: &Batch<'_>,
        has_custom_shader: bool,
        bindings: &mut TextureBindings<'_>,
    ) -> Result<()> {
        let material = batch.material;
        for (name, texture, sampler) in [
            ("u_texture", &material.texture, material.sampler),
            ("u_second_texture", &material.second_texture, material.second_sampler),
        ] {
            let texture = match texture {
                // A shadow map needs only alpha, which is the same in any colour space.
                Some(texture) if context.is_shadow_pass() => texture.gpu_id(),
                Some(texture) => self.texture_in(texture, ColorSpace::Stored)?,
                // A custom shader may sample a missing layer, and would read whichever texture was bound last.
                None if has_custom_shader => self.white_texture()?,
                None => continue,
            };
            bindings.push(TextureBinding { name, texture, sampler: sampler_desc(sampler, &self.capabilities) });
        }
        if !has_custom_shader && material.lighting {
            self.bind_light_textures(context, bindings)?;
        }
        Ok(())
    }

    /// Adds the textures among `uniforms` that `shader` samples. The others would only count against a draw's limit.
    fn bind_custom_textures<'a>(
        &mut self,
        shader: &ShaderState,
        uniforms: &'a [NamedUniform],
        bindings: &mut TextureBindings<'a>,
    ) -> Result<()> {
        let sampler = sampler_desc(Sampler::DEFAULT, &self.capabilities);
        for NamedUniform { name, value } in uniforms {
            if let Uniform::Texture(texture) = value
                // With lights, which samplers are in use depends on the variant.
                && (shader.chunks.lights || shader.interface.uniforms.iter().any(|active| active.name == *name))
            {
                bindings.push(TextureBinding { name, texture: self.texture_in(texture, ColorSpace::Stored)?, sampler });
            }
        }
        Ok(())
    }

    /// The geometry's own buffers, or streams for the attributes that differ from what those hold. With `reads_extras`,
    /// the shader needs the tangents, or the second buffer even if the geometry has nothing to put in it.
    fn mesh_buffers(&mut self, batch: &Batch<'_>, skins_in_shader: bool, reads_extras: bool) -> Result<MeshBuffers> {
        let gpu = &self.gpu;
        let geometry = batch.geometry;
        let is_reshaped = geometry.template.is_some();
        let vertex_count = geometry.vertices().len();
        let stored = buffers_of(geometry.template.as_deref().unwrap_or(geometry), gpu, &self.live_geometries)?;

        let skins_here = batch.is_skinned() && !skins_in_shader;
        let vertices = if skins_here {
            self.streams.vertices.upload(gpu, skin_vertices(geometry, batch.joint_matrices))?
        } else if is_reshaped {
            self.streams.vertices.upload(gpu, geometry.vertices().iter().map(PackedVertex::from))?
        } else {
            stored.vertices
        };
        let mut vertex_buffers: SmallVec<_> = smallvec![vertices];
        let reads_tangents = reads_extras && geometry.has_tangents;
        let are_extras_reshaped = is_reshaped && (geometry.has_second_uv || reads_tangents);
        if skins_here && reads_tangents {
            vertex_buffers.push(self.streams.extras.upload(gpu, skin_extras(geometry, batch.joint_matrices))?);
        } else if are_extras_reshaped || (reads_extras && stored.extras.is_none()) {
            let extras = ExtraAttributes::pack(geometry.vertices(), geometry.skin());
            vertex_buffers.push(self.streams.extras.upload(gpu, extras)?);
        } else if reads_extras || geometry.has_extra_attributes() {
            vertex_buffers.extend(stored.extras);
        }
        let indices = IndexRange { buffer: stored.indices, start: 0, count: geometry.primitive_indices().len() };
        Ok(MeshBuffers { vertex_buffers, vertex_count, indices })
    }
}

/// What the draw calls of one batch share.
struct MeshDraw<'a> {
    gpu: &'a Gpu,
    capabilities: &'a Capabilities,
    context: &'a PassContext<'a>,
    batch: &'a Batch<'a>,
    output: ColorOutput,
    viewport: Region,
    program: &'a Program,
    textures: &'a [TextureBinding<'a>],
    /// `Some` if `program` is a custom shader.
    custom_uniforms: Option<&'a [NamedUniform]>,
    custom_chunks: IncludedChunks,
    /// `Some` if `program` is the shader of physically based materials.
    pbr: Option<&'a PbrDraw<'a>>,
    /// How many have been made so far.
    draw_calls: usize,
}

impl MeshDraw<'_> {
    fn single(&mut self, buffers: &MeshBuffers) -> Result<()> {
        for instance in self.batch.instances() {
            self.submit(buffers, instance, 1, instance.transform.mirrors())?;
        }
        Ok(())
    }

    /// Mirrored instances need the other side culled, so they take draw calls of their own.
    fn instanced(&mut self, buffers: &MeshBuffers, stream: &mut Stream<PackedInstance>) -> Result<()> {
        // Only blended instances have an order to keep. Of the others, all the mirrored ones go last.
        let batch = self.batch;
        let goes_last = |instance: &InstanceRef<'_>| !batch.blended && instance.transform.mirrors();
        let in_order = batch.instances().filter(|instance| !goes_last(instance));
        let mut staged_are_mirrored = false;
        for instance in in_order.chain(batch.instances().filter(goes_last)) {
            if instance.transform.mirrors() != staged_are_mirrored {
                self.submit_staged_instances(buffers, stream, staged_are_mirrored)?;
                staged_are_mirrored = !staged_are_mirrored;
            }
            stream.staged.push(instance.into());
        }
        self.submit_staged_instances(buffers, stream, staged_are_mirrored)
    }

    fn submit_staged_instances(
        &mut self,
        buffers: &MeshBuffers,
        stream: &mut Stream<PackedInstance>,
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

    fn merged(&mut self, streams: &mut Streams) -> Result<()> {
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
