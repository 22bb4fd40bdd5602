//! The three ways to draw a batch: alone, instanced, or merged.

use std::rc::Rc;

use glium::backend::Context;
use glium::framebuffer::SimpleFrameBuffer;
use glium::index::IndicesSource;
use glium::vertex::MultiVerticesSource;
use glium::{Program, Rect, Surface};

use super::buffers::{GpuGeometry, GpuInstance, Streams};
use super::merge::{MOST_VERTICES, MergeSource};
use super::programs::{Features, Variant};
use super::uniforms::SurfaceUniforms;
use super::{Renderer, failed, nothing_drawn, state};
use crate::base::{Affine, Color, Error, ErrorKind, Result};
use crate::video::pass::Environment;
use crate::video::pool::Pool;
use crate::video::{Batch, Culling, Geometry};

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
        let merged = self.is_software && !is_alone && geometry.vertices().len() <= MOST_VERTICES;
        let instanced = !is_alone && !merged;
        let target = self.target.as_ref().ok_or_else(nothing_drawn)?;
        let texture = material.texture.as_ref().and_then(|texture| texture.gpu.get());
        let texture = texture.as_deref().map(|texture| (texture, state::sampling(material.sampler, self.is_software)));
        let mut calls = Calls {
            context: &self.context,
            surface: target.surface()?,
            viewport: target.rectangle(environment.view.viewport),
            program: self
                .programs
                .get(&self.context, Variant::Surface(Features::of(environment, &batch, instanced)))?,
            uniforms: SurfaceUniforms {
                environment,
                batch: &batch,
                texture,
                placement: (&Affine::IDENTITY, Color::WHITE),
            },
            made: 0,
        };
        if merged {
            calls.merged(&mut self.streams)?;
        } else {
            let buffers = uploaded(&self.context, &self.geometries, geometry)?;
            if instanced { calls.instanced(&buffers, &mut self.streams) } else { calls.alone(&buffers) }?;
        }
        Ok(calls.made)
    }
}

impl Calls<'_> {
    fn alone(&mut self, buffers: &GpuGeometry) -> Result<()> {
        self.uniforms.batch.instances().try_for_each(|placement| {
            self.uniforms.placement = placement;
            self.call(&buffers.vertices, &buffers.indices, placement.0.mirrors())
        })
    }

    /// Mirrored copies need the other side culled, so they take a call of their own.
    fn instanced(&mut self, buffers: &GpuGeometry, streams: &mut Streams) -> Result<()> {
        let batch = *self.uniforms.batch;
        // Only blended copies have an order to keep. Of the others, all mirrored ones go last.
        let early = batch.instances().filter(|copy| batch.blended || !copy.0.mirrors());
        let late = batch.instances().filter(|copy| !batch.blended && copy.0.mirrors());
        let mut staged_are_mirrored = false;
        for copy in early.chain(late) {
            if copy.0.mirrors() != staged_are_mirrored {
                self.call_instances(buffers, streams, staged_are_mirrored)?;
                staged_are_mirrored = !staged_are_mirrored;
            }
            streams.instances.staged.push(GpuInstance::new(copy));
        }
        self.call_instances(buffers, streams, staged_are_mirrored)
    }

    fn call_instances(&mut self, buffers: &GpuGeometry, streams: &mut Streams, mirrored: bool) -> Result<()> {
        if streams.instances.staged.is_empty() {
            return Ok(());
        }
        let copies = streams.instances.upload(self.context)?;
        self.call((&buffers.vertices, copies.per_instance().map_err(|_| no_instancing())?), &buffers.indices, mirrored)
    }

    fn merged(&mut self, streams: &mut Streams) -> Result<()> {
        let SurfaceUniforms { environment, batch, .. } = self.uniforms;
        let source = batch.geometry.merge_source.get_or_init(|| MergeSource::new(batch.geometry));
        let viewpoint = environment.view.viewpoint();
        for placement in batch.instances() {
            source.stage(streams, placement, viewpoint, batch.material.culling);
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
        let parameters = state::parameters(material, blended, mirrored, self.viewport);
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
