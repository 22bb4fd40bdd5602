//! Vertices as the GPU reads them, in buffers that last and in buffers that are refilled for each draw.

use std::rc::Rc;

use glium::backend::Context;
use glium::index::{Index, IndexBufferSlice, PrimitiveType};
use glium::vertex::VertexBufferSlice;
use glium::{IndexBuffer, VertexBuffer};

use super::failed;
use crate::base::{Affine, Color, Error, ErrorKind, Result};
use crate::video::canvas::{CanvasVertex, VertexExtras};
use crate::video::{Geometry, Vertex};

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct GpuVertex {
    pub(super) a_position: [f32; 3],
    pub(super) a_normal: [f32; 3],
    pub(super) a_uv: [f32; 2],
    pub(super) a_color: [u8; 4],
    /// White, except where many nodes were merged into one buffer.
    pub(super) a_tint: [u8; 4],
}

glium::implement_vertex!(GpuVertex,
    a_position normalize(false), a_normal normalize(false), a_uv normalize(false),
    a_color normalize(true), a_tint normalize(true));

impl From<&Vertex> for GpuVertex {
    fn from(vertex: &Vertex) -> Self {
        let (a_position, a_normal, a_uv) = (vertex.position.into(), vertex.normal.into(), vertex.uv.into());
        Self { a_position, a_normal, a_uv, a_color: vertex.color.to_rgba8(), a_tint: [u8::MAX; 4] }
    }
}

/// What few geometries have, in a buffer of its own.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct GpuDetails {
    a_second_uv: [f32; 2],
    a_tangent: [f32; 4],
    a_bindings: [f32; 4],
    a_weights: [f32; 4],
}

glium::implement_vertex!(GpuDetails, a_second_uv, a_tangent, a_bindings, a_weights);

impl GpuDetails {
    pub(super) fn of(geometry: &Geometry) -> impl Iterator<Item = Self> {
        geometry.vertices().iter().enumerate().map(|(index, vertex)| {
            let skin =
                geometry.skin().get(index).map(|skin| (skin.bindings.map(|binding| binding as f32), skin.weights));
            let (a_bindings, a_weights) = skin.unwrap_or_default();
            Self { a_second_uv: vertex.second_uv.into(), a_tangent: vertex.tangent.into(), a_bindings, a_weights }
        })
    }
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct GpuInstance {
    i_row_x: [f32; 4],
    i_row_y: [f32; 4],
    i_row_z: [f32; 4],
    i_tint: [f32; 4],
}

glium::implement_vertex!(GpuInstance, i_row_x, i_row_y, i_row_z, i_tint);

impl GpuInstance {
    pub(super) fn new((transform, tint): (&Affine, Color)) -> Self {
        let [i_row_x, i_row_y, i_row_z] = transform.rows.map(|row| row.to_array());
        Self { i_row_x, i_row_y, i_row_z, i_tint: tint.to_array() }
    }
}

pub(in crate::video) struct GpuGeometry {
    pub(super) vertices: VertexBuffer<GpuVertex>,
    pub(super) details: Option<VertexBuffer<GpuDetails>>,
    pub(super) indices: IndexBuffer<u32>,
}

impl GpuGeometry {
    pub(super) fn new(context: &Rc<Context>, geometry: &Geometry) -> Result<Self> {
        let vertices: Vec<GpuVertex> = geometry.vertices().iter().map(GpuVertex::from).collect();
        let indices = IndexBuffer::immutable(context, PrimitiveType::TrianglesList, geometry.indices());
        let details = geometry
            .has_details()
            .then(|| VertexBuffer::immutable(context, &GpuDetails::of(geometry).collect::<Vec<_>>()));
        Ok(Self {
            details: details.transpose().map_err(failed("store vertices"))?,
            vertices: VertexBuffer::immutable(context, &vertices).map_err(failed("store vertices"))?,
            indices: indices.map_err(failed("store indices"))?,
        })
    }
}

pub(super) struct Streams {
    pub(super) vertices: VertexStream<GpuVertex>,
    pub(super) details: VertexStream<GpuDetails>,
    pub(super) instances: VertexStream<GpuInstance>,
    pub(super) indices: IndexStream<u16>,
    pub(super) canvas_vertices: VertexStream<CanvasVertex>,
    pub(super) canvas_extras: VertexStream<VertexExtras>,
    pub(super) canvas_indices: IndexStream<u32>,
}

impl Streams {
    pub(super) fn new(context: &Rc<Context>) -> Result<Self> {
        Ok(Self {
            vertices: VertexStream::new(context, 1)?,
            details: VertexStream::new(context, 1)?,
            instances: VertexStream::new(context, 1)?,
            indices: IndexStream::new(context, 1)?,
            canvas_vertices: VertexStream::new(context, 1)?,
            canvas_extras: VertexStream::new(context, 1)?,
            canvas_indices: IndexStream::new(context, 1)?,
        })
    }
}

/// Always filled from its start: glium keeps a vertex array object for every offset that it ever sees.
pub(super) struct VertexStream<V: Copy> {
    pub(super) staged: Vec<V>,
    pub(super) buffer: VertexBuffer<V>,
}

impl<V: glium::Vertex> VertexStream<V> {
    fn new(context: &Rc<Context>, capacity: usize) -> Result<Self> {
        let buffer = VertexBuffer::empty_dynamic(context, capacity).map_err(failed("make a vertex buffer"))?;
        Ok(Self { staged: Vec::new(), buffer })
    }

    /// Moves what was staged to the GPU.
    pub(super) fn upload(&mut self, context: &Rc<Context>) -> Result<VertexBufferSlice<'_, V>> {
        Self::fill(&mut self.buffer, context, self.staged.drain(..).as_slice())
    }

    pub(super) fn write(&mut self, context: &Rc<Context>, vertices: &[V]) -> Result<VertexBufferSlice<'_, V>> {
        Self::fill(&mut self.buffer, context, vertices)
    }

    fn fill<'a>(
        buffer: &'a mut VertexBuffer<V>,
        context: &Rc<Context>,
        vertices: &[V],
    ) -> Result<VertexBufferSlice<'a, V>> {
        if buffer.len() < vertices.len() {
            *buffer = Self::new(context, vertices.len().next_power_of_two())?.buffer;
        }
        // This lets the GPU go on reading the old content while the new is written.
        buffer.invalidate();
        buffer.slice(..vertices.len()).inspect(|slice| slice.write(vertices)).ok_or_else(too_small)
    }
}

pub(super) struct IndexStream<I: Index> {
    pub(super) staged: Vec<I>,
    buffer: IndexBuffer<I>,
}

impl<I: Index> IndexStream<I> {
    fn new(context: &Rc<Context>, capacity: usize) -> Result<Self> {
        let buffer = IndexBuffer::empty_dynamic(context, PrimitiveType::TrianglesList, capacity)
            .map_err(failed("make indices"))?;
        Ok(Self { staged: Vec::new(), buffer })
    }

    /// Moves what was staged to the GPU.
    pub(super) fn upload(&mut self, context: &Rc<Context>) -> Result<IndexBufferSlice<'_, I>> {
        Self::fill(&mut self.buffer, context, self.staged.drain(..).as_slice())
    }

    pub(super) fn write(&mut self, context: &Rc<Context>, indices: &[I]) -> Result<IndexBufferSlice<'_, I>> {
        Self::fill(&mut self.buffer, context, indices)
    }

    fn fill<'a>(
        buffer: &'a mut IndexBuffer<I>,
        context: &Rc<Context>,
        indices: &[I],
    ) -> Result<IndexBufferSlice<'a, I>> {
        if buffer.len() < indices.len() {
            *buffer = Self::new(context, indices.len().next_power_of_two())?.buffer;
        }
        buffer.slice(..indices.len()).inspect(|slice| slice.write(indices)).ok_or_else(too_small)
    }
}

fn too_small() -> Error {
    Error::new(ErrorKind::Graphics, "OpenGL made a smaller buffer than was asked for")
}
