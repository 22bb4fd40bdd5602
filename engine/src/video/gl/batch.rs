//! The three ways to draw a batch: alone, instanced, or merged.

use std::rc::Rc;

use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::index::IndicesSource;
use glium::vertex::{MultiVerticesSource, VerticesSource};
use glium::{IndexBuffer, Program, Rect, Surface};
use smallvec::SmallVec;

use super::buffers::{GpuDetails, GpuGeometry, GpuInstance, GpuVertex, Streams, VertexStream};
use super::merge::{MOST_VERTICES, MergeSource};
use super::programs::{Features, Variant};
use super::skinning::skinned;
use super::uniforms::{OwnValue, SurfaceUniforms};
use super::{Renderer, failed, nothing_drawn, state};
use crate::base::{Affine, Color, Error, ErrorKind, Result};
use crate::video::pass::{Environment, Purpose};
use crate::video::pool::Pool;
use crate::video::{Batch, Culling, Geometry, Skinning};

/// A merged draw is sent off at this size, so that other cores rasterise it while the next is prepared.
const MERGED_VERTICES_A_DRAW: usize = 16_384;

/// The draw calls of one batch.
struct Calls<'a> {
    context: &'a Rc<Context>,
    surface: SimpleFrameBuffer<'a>,
    viewport: Rect,
    program: &'a Program,
    uniforms: SurfaceUniforms<'a>,
    made: usize,
}

impl Renderer {
    /// Returns the number of draw calls.
    pub(in crate::video) fn draw(&mut self, environment: &Environment<'_>, batch: Batch<'_>) -> Result<usize> {
        let (Batch { geometry, material, .. }, is_alone) = (batch, batch.len() == 1);
        if geometry.indices().is_empty() || material.culling == Culling::Both || environment.view.viewport.is_empty() {
            return Ok(0);
        }
        let is_shadow = matches!(environment.purpose, Purpose::ShadowMap(_));
        let shader = material.shader.as_ref().filter(|_| !is_shadow).and_then(|shader| shader.inner.get());
        let own_program = shader.as_ref().and_then(|shader| shader.program.as_ref());
        // Or else it would read whichever texture was drawn last.
        let white = own_program.map(|_| self.white()).transpose()?;
        let is_plain = !geometry.has_details() && geometry.template.is_none();
        let merged = self.is_software && !is_alone && is_plain && geometry.vertices().len() <= MOST_VERTICES;
        let instanced = !is_alone && !merged;
        let prefers_shader =
            self.skinning == Skinning::Shader || (self.skinning == Skinning::Automatic && !self.is_software);
        let in_shader = prefers_shader && shader.is_none();
        let palette =
            (batch.is_skinned() && in_shader).then(|| self.palette.fill(&self.context, batch.palette)).transpose()?;
        let target = self.target.as_ref().ok_or_else(nothing_drawn)?;
        let [first, second] = [&material.texture, &material.second_texture]
            .map(|texture| texture.as_ref().map_or_else(|| white.clone(), |texture| texture.gpu.get()));
        let textures = [(&first, material.sampler), (&second, material.second_sampler)]
            .map(|(texture, sampler)| Some((texture.as_deref()?, state::sampling(sampler, self.is_software))));
        let features = Features { instanced, skinned: palette.is_some(), ..Features::of(environment, &batch) };
        let values = shader.as_ref().map(|shader| shader.values.borrow());
        let own_values = values.iter().flat_map(|values| values.iter());
        let own_values: SmallVec<[_; 8]> = own_values.map(|(name, value)| OwnValue::new(name, value)).collect();
        let (surface, viewport) = match environment.purpose {
            Purpose::Picture(_) => (target.surface()?, target.rectangle(environment.view.viewport)),
            Purpose::ShadowMap(index) => {
                let side = environment.view.viewport.width;
                (
                    self.aside.shadow_surface(&self.context, index)?,
                    Rect { left: 0, bottom: 0, width: side, height: side },
                )
            }
        };
        let mut calls = Calls {
            context: &self.context,
            surface,
            viewport,
            program: own_program
                .map_or_else(|| self.programs.get(&self.context, Variant::Surface(features)), |own| Ok(&own.program))?,
            uniforms: SurfaceUniforms {
                environment,
                batch: &batch,
                textures,
                shadow_maps: &self.aside.shadow_maps,
                own_values: own_program.map(|_| &own_values[..]),
                palette,
                placement: (&Affine::IDENTITY, Color::WHITE),
            },
            made: 0,
        };
        if merged {
            calls.merged(&mut self.streams)?;
        } else {
            let buffers = uploaded(&self.context, &self.geometries, geometry.template.as_deref().unwrap_or(geometry))?;
            let Streams { vertices, details, instances, .. } = &mut self.streams;
            let mut sources = Sources(SmallVec::new());
            if batch.is_skinned() && !in_shader {
                vertices.staged.extend(skinned(geometry, batch.palette));
            } else if geometry.template.is_some() {
                vertices.staged.extend(geometry.vertices().iter().map(GpuVertex::from));
            }
            sources.0.push(if vertices.staged.is_empty() {
                (&buffers.vertices).into()
            } else {
                vertices.upload(&self.context)?.into()
            });
            let lacks_details = buffers.details.is_none() && own_program.is_some_and(|own| own.needs_details);
            if lacks_details || (geometry.template.is_some() && geometry.has_second_uv) {
                details.staged.extend(GpuDetails::of(geometry));
                sources.0.push(details.upload(&self.context)?.into());
            } else {
                sources.0.extend(buffers.details.as_ref().map(Into::into));
            }
            if instanced {
                calls.instanced(&sources, &buffers.indices, instances)
            } else {
                calls.alone(&sources, &buffers.indices)
            }?;
        }
        Ok(calls.made)
    }
}

/// The buffers that a draw reads its vertices from.
#[derive(Clone)]
struct Sources<'a>(SmallVec<[VerticesSource<'a>; 3]>);

impl<'a> MultiVerticesSource<'a> for Sources<'a> {
    type Iterator = smallvec::IntoIter<[VerticesSource<'a>; 3]>;

    fn iter(self) -> Self::Iterator {
        self.0.into_iter()
    }
}

impl Calls<'_> {
    fn alone(&mut self, sources: &Sources<'_>, indices: &IndexBuffer<u32>) -> Result<()> {
        self.uniforms.batch.instances().try_for_each(|placement| {
            self.uniforms.placement = placement;
            self.call(sources.clone(), indices, placement.0.mirrors())
        })
    }

    /// Mirrored copies need the other side culled, so they take a call of their own.
    fn instanced(
        &mut self,
        sources: &Sources<'_>,
        indices: &IndexBuffer<u32>,
        stream: &mut VertexStream<GpuInstance>,
    ) -> Result<()> {
        let batch = *self.uniforms.batch;
        let mut send = |stream: &mut VertexStream<GpuInstance>, mirrored| {
            if stream.staged.is_empty() {
                return Ok(());
            }
            let copies = stream.upload(self.context)?;
            let each = copies.per_instance().map_err(|_| no_instancing())?.into();
            self.call(Sources(sources.0.iter().cloned().chain([each]).collect()), indices, mirrored)
        };
        // Only blended copies have an order to keep. Of the others, all mirrored ones go last.
        let early = batch.instances().filter(|copy| batch.blended || !copy.0.mirrors());
        let late = batch.instances().filter(|copy| !batch.blended && copy.0.mirrors());
        let mut staged_are_mirrored = false;
        for copy in early.chain(late) {
            if copy.0.mirrors() != staged_are_mirrored {
                send(stream, staged_are_mirrored)?;
                staged_are_mirrored = !staged_are_mirrored;
            }
            stream.staged.push(GpuInstance::new(copy));
        }
        send(stream, staged_are_mirrored)
    }

    fn merged(&mut self, streams: &mut Streams) -> Result<()> {
        let SurfaceUniforms { environment, batch, .. } = self.uniforms;
        let source = batch.geometry.merge_source.get_or_init(|| MergeSource::new(batch.geometry));
        let viewpoint = environment.view.viewpoint();
        let culling =
            if let Purpose::ShadowMap(_) = environment.purpose { Culling::None } else { batch.material.culling };
        for placement in batch.instances() {
            source.stage(streams, placement, viewpoint, culling);
            if streams.vertices.staged.len() >= MERGED_VERTICES_A_DRAW {
                self.call_staged(streams)?;
                self.context.flush();
            }
        }
        self.call_staged(streams)
    }

    fn call_staged(&mut self, streams: &mut Streams) -> Result<()> {
        if streams.indices.staged.is_empty() {
            return Ok(());
        }
        let (vertices, indices) = (streams.vertices.upload(self.context), streams.indices.upload(self.context));
        self.call(vertices?, indices?, false)
    }

    fn call<'v, 'i>(
        &mut self,
        vertices: impl MultiVerticesSource<'v>,
        indices: impl Into<IndicesSource<'i>>,
        mirrored: bool,
    ) -> Result<()> {
        let Batch { material, blended, .. } = *self.uniforms.batch;
        let mut parameters = state::parameters(material, blended, mirrored, self.viewport);
        if let Purpose::ShadowMap(_) = self.uniforms.environment.purpose {
            parameters = state::for_shadow_map(parameters);
        }
        self.made += 1;
        self.surface.draw(vertices, indices, self.program, &self.uniforms, &parameters).map_err(failed("draw"))
    }
}

/// This renderer's copy of `geometry`, which is made on first use.
fn uploaded(context: &Rc<Context>, pool: &Pool<GpuGeometry>, geometry: &Geometry) -> Result<Rc<GpuGeometry>> {
    let mut uploads = geometry.uploads.borrow_mut();
    if let Some(buffers) = uploads.iter().find(|upload| pool.owns(upload)).and_then(|upload| upload.get()) {
        return Ok(buffers);
    }
    let buffers = Rc::new(GpuGeometry::new(context, geometry)?);
    uploads.retain(|upload| upload.get().is_some());
    uploads.push(pool.admit(Some(Rc::clone(&buffers))));
    Ok(buffers)
}

fn no_instancing() -> Error {
    Error::new(ErrorKind::Graphics, "this OpenGL cannot draw instances")
}
