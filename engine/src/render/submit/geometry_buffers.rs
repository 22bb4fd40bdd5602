//! Uploads a geometry when a device first draws it. The geometry owns the buffers, and frees them when it is dropped.

use bytemuck::Pod;

use crate::base::Result;
use crate::gpu::{BufferDesc, BufferId, BufferKind, Gpu, IndexFormat, Owned, VertexLayout};
use crate::graphics::{
    EXTRAS_LAYOUT, ExtraAttributes, Geometry, GeometryBuffers, PackedVertex, ResourceCounter, VERTEX_LAYOUT,
};

/// The ids of a geometry's buffers on one device.
#[derive(Clone, Copy)]
pub(super) struct BufferIds {
    pub(super) vertices: BufferId,
    pub(super) extras: Option<BufferId>,
    pub(super) indices: BufferId,
}

impl From<&GeometryBuffers> for BufferIds {
    fn from(buffers: &GeometryBuffers) -> Self {
        Self {
            vertices: buffers.vertices.id(),
            extras: buffers.extras.as_ref().map(Owned::id),
            indices: buffers.indices.id(),
        }
    }
}

/// The buffers of `geometry` on `gpu`. They are created on first use, and counted in `counter`.
pub(super) fn buffers_of(geometry: &Geometry, gpu: &Gpu, counter: &ResourceCounter) -> Result<BufferIds> {
    if let Some(ids) = uploaded_buffers(geometry, gpu) {
        return Ok(ids);
    }
    let buffers = upload(geometry, gpu, counter)?;
    let ids = BufferIds::from(&buffers);
    attach(geometry, buffers);
    Ok(ids)
}

#[inline]
pub(super) fn uploaded_buffers(geometry: &Geometry, gpu: &Gpu) -> Option<BufferIds> {
    geometry.buffers.borrow().iter().find(|buffers| gpu.owns(&buffers.vertices)).map(BufferIds::from)
}

/// Has `geometry` own `buffers`, and forget those of closed devices.
pub(super) fn attach(geometry: &Geometry, buffers: GeometryBuffers) {
    let mut by_device = geometry.buffers.borrow_mut();
    by_device.retain(|buffers| buffers.vertices.is_alive());
    by_device.push(buffers);
}

/// Whether `geometry` has a buffer of [`ExtraAttributes`].
pub(super) fn has_extras(geometry: &Geometry) -> bool {
    geometry.has_extra_attributes() || geometry.has_tangents
}

fn upload(geometry: &Geometry, gpu: &Gpu, counter: &ResourceCounter) -> Result<GeometryBuffers> {
    let vertices = geometry.vertices();
    let extras = if has_extras(geometry) {
        Some(vertex_buffer(gpu, &EXTRAS_LAYOUT, ExtraAttributes::pack(vertices, geometry.skin()))?)
    } else {
        None
    };
    let indices = BufferDesc {
        kind: BufferKind::Index(IndexFormat::U32),
        contents: Some(bytemuck::cast_slice(geometry.primitive_indices())),
    };
    Ok(GeometryBuffers {
        vertices: vertex_buffer(gpu, &VERTEX_LAYOUT, vertices.iter().map(PackedVertex::from))?,
        extras,
        indices: gpu.create_buffer(&indices)?,
        _count: counter.token(),
    })
}

/// An immutable buffer of the `len` vertices of an iterator, which is not run for a back end that reads no buffers.
fn vertex_buffer<T: Pod>(
    gpu: &Gpu,
    layout: &'static VertexLayout,
    vertices: impl Iterator<Item = T>,
) -> Result<Owned<BufferId>> {
    let packed: Vec<T> = vertices.collect();
    let data = bytemuck::cast_slice(&packed);
    gpu.create_buffer(&BufferDesc { kind: BufferKind::Vertex(layout), contents: Some(data) })
}
