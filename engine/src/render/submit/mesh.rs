//! Draws a batch of meshes in the way that suits it: chooses a technique and a program, and binds the textures and buffers.

use bytemuck::Zeroable;
use smallvec::{SmallVec, smallvec};

use super::geometry_buffers::buffers_of;
use super::merge::can_merge;
use super::mesh_draw::{MeshBuffers, MeshDraw};
use super::pbr::{self, PbrDraw};
use super::quads::stage_quads;
use super::render_state::sampler_desc;
use super::skinning::{skin_extras, skin_vertices};
use super::state::Submitter;
use super::stream::Streams;
use crate::base::{Color, Result};
use crate::gpu::{IndexRange, SamplerDesc, TextureBinding, TextureId};
use crate::graphics::{
    ColorSpace, Culling, ExtraAttributes, NamedUniform, PackedVertex, QuadList, Sampler, ShaderState, Skinning, Uniform,
};
use crate::render::batch::{Batch, BatchData, PassContext};
use crate::render::chunks::TextureBindings;
use crate::render::chunks::color::ColorOutput;
use crate::render::shaders::{CustomVariant, InstanceSource, MeshVariant, Variant};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Technique {
    /// One instance, whose transform and tint are uniforms.
    Single,
    Instanced,
    /// Instanced, with the transforms and tints in the texture of an `InstanceCache`.
    Cached(TextureId),
    Merged,
    InstancedQuads,
}

impl Technique {
    fn instance_source(self) -> InstanceSource {
        match self {
            Self::Single | Self::Merged => InstanceSource::Uniforms,
            Self::Instanced => InstanceSource::Attributes,
            Self::Cached(_) => InstanceSource::Texture,
            Self::InstancedQuads => InstanceSource::Quads,
        }
    }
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
        let technique = self.choose_technique(batch, instance_count, pbr.as_ref(), shader.is_some());
        if let Technique::Cached(texture) = technique {
            textures.push(TextureBinding { name: "u_instances", texture, sampler: SamplerDesc::NEAREST });
        }
        let reads_extras = shader.is_some_and(|shader| shader.reads_extra_attributes)
            || pbr.as_ref().is_some_and(|pbr| pbr.variant.reads_tangents());
        let buffers = match (technique, batch.data) {
            (Technique::Merged, _) => None,
            (Technique::Single, BatchData::Quads(list)) => {
                Some(self.quad_buffers(context, batch, list, reads_extras)?)
            }
            _ => Some(self.mesh_buffers(batch, skins_in_shader, reads_extras)?),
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
                let instances = technique.instance_source();
                let joints_per_vertex = if skins_in_shader { batch.geometry.max_influences().max(1) } else { 0 };
                let reads_tints = !context.is_shadow_pass();
                let tinted = reads_tints && batch.instances().any(|instance| instance.tint != Color::WHITE);
                let variant = match &pbr {
                    Some(pbr) => Variant::Pbr(pbr.variant.for_vertices(instances, joints_per_vertex, tinted)),
                    None => Variant::Mesh(MeshVariant {
                        instances,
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
        match (buffers, technique, batch.data) {
            (None, ..) => draw.merged(&mut self.streams)?,
            (Some(buffers), Technique::Instanced, _) => {
                draw.instanced(&buffers, &mut self.streams.instances, |_, instance| instance.into())?;
            }
            (Some(buffers), Technique::Cached(_), _) => {
                draw.instanced(&buffers, &mut self.streams.slots, |slot, _| slot as f32)?;
            }
            (Some(buffers), Technique::InstancedQuads, BatchData::Quads(list)) => {
                draw.quads(&buffers, self.streams.quads.upload_slice(&self.gpu, &list.quads)?, list.quads.len())?;
            }
            (Some(buffers), ..) => draw.single(&buffers)?,
        }
        Ok(draw.draw_calls)
    }

    fn choose_technique(
        &self,
        batch: &Batch<'_>,
        instance_count: usize,
        pbr: Option<&PbrDraw<'_>>,
        has_custom_shader: bool,
    ) -> Technique {
        let can_instance_quads = !self.capabilities.merge_small_meshes && pbr.is_none() && !has_custom_shader;
        match batch.data {
            BatchData::CachedInstances(texture) => Technique::Cached(texture),
            BatchData::Quads(_) if can_instance_quads => Technique::InstancedQuads,
            _ if instance_count == 1 => Technique::Single,
            _ if can_merge(batch.geometry, &self.capabilities) && !pbr.is_some_and(PbrDraw::needs_own_transforms) => {
                Technique::Merged
            }
            _ => Technique::Instanced,
        }
    }

    pub(crate) fn prefers_shader_skinning(&self) -> bool {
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

    /// Streams that hold a copy of the batch's geometry for each of its quads.
    fn quad_buffers(
        &mut self,
        context: &PassContext<'_>,
        batch: &Batch<'_>,
        list: &QuadList,
        reads_extras: bool,
    ) -> Result<MeshBuffers> {
        stage_quads(batch.geometry, &list.quads, context.view, &mut self.streams);
        let Streams { vertices, extras, quad_indices, .. } = &mut self.streams;
        let (vertex_count, index_count) = (vertices.staged.len(), quad_indices.staged.len());
        // Both streams are emptied before either error is returned.
        let (vertices, indices) = (vertices.upload_staged(&self.gpu), quad_indices.upload_staged(&self.gpu));
        let mut vertex_buffers: SmallVec<_> = smallvec![vertices?];
        if reads_extras {
            vertex_buffers
                .push(extras.upload(&self.gpu, std::iter::repeat_n(ExtraAttributes::zeroed(), vertex_count))?);
        }
        Ok(MeshBuffers {
            vertex_buffers,
            vertex_count,
            indices: IndexRange { buffer: indices?, start: 0, count: index_count },
        })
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
        let vertices = if skins_here && let BatchData::SkinnedVertices(skinned) = batch.data {
            self.streams.vertices.upload_slice(gpu, skinned)?
        } else if skins_here {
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
