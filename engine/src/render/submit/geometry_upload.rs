//! Uploads a large geometry in parts, for background loads. No draw sees its buffers until they are full.

use std::ops::Range;

use bytemuck::cast_slice;

use super::geometry_buffers::{attach, has_extras, uploaded_buffers};
use super::state::Submitter;
use crate::base::Result;
use crate::gpu::{BufferKind, IndexFormat};
use crate::graphics::{EXTRAS_LAYOUT, ExtraAttributes, Geometry, GeometryBuffers, PackedVertex, VERTEX_LAYOUT};

/// A geometry whose buffers are being filled: first the vertices, and then the indices.
pub(crate) struct GeometryUpload<'a> {
    geometry: &'a Geometry,
    buffers: GeometryBuffers,
    vertices_left: Range<usize>,
    indices_left: Range<usize>,
}

impl GeometryUpload<'_> {
    pub(crate) fn is_full(&self) -> bool {
        self.vertices_left.is_empty() && self.indices_left.is_empty()
    }
}

/// The size of the buffers of `geometry`.
pub(crate) fn upload_bytes(geometry: &Geometry) -> usize {
    geometry.vertices().len() * vertex_bytes(geometry) + size_of_val(geometry.primitive_indices())
}

fn vertex_bytes(geometry: &Geometry) -> usize {
    size_of::<PackedVertex>() + if has_extras(geometry) { size_of::<ExtraAttributes>() } else { 0 }
}

/// Takes `count` elements off the front of `left`, but at least one, and no more than there are.
fn take_front(left: &mut Range<usize>, count: usize) -> Range<usize> {
    let start = left.start;
    left.start += count.max(1).min(left.len());
    start..left.start
}

impl Submitter {
    /// Allocates the buffers of `geometry`. `None` if it has them already, or needs none.
    pub(crate) fn begin_geometry<'a>(&self, geometry: &'a Geometry) -> Result<Option<GeometryUpload<'a>>> {
        let (vertex_count, index_count) = (geometry.vertices().len(), geometry.primitive_indices().len());
        if !self.gpu.info().wants_draws || index_count == 0 || uploaded_buffers(geometry, &self.gpu).is_some() {
            return Ok(None);
        }
        let vertex_buffer = |layout| self.gpu.create_blank_buffer(BufferKind::Vertex(layout), vertex_count);
        let buffers = GeometryBuffers {
            vertices: vertex_buffer(&VERTEX_LAYOUT)?,
            extras: has_extras(geometry).then(|| vertex_buffer(&EXTRAS_LAYOUT)).transpose()?,
            indices: self.gpu.create_blank_buffer(BufferKind::Index(IndexFormat::U32), index_count)?,
            _count: self.live_geometries.token(),
        };
        Ok(Some(GeometryUpload { geometry, buffers, vertices_left: 0..vertex_count, indices_left: 0..index_count }))
    }

    /// Writes as many vertices or indices as fit in `max_bytes`, but at least one. Returns the bytes written.
    pub(crate) fn write_geometry_part(&self, upload: &mut GeometryUpload<'_>, max_bytes: usize) -> Result<usize> {
        let GeometryUpload { geometry, buffers, vertices_left, indices_left } = upload;
        if vertices_left.start == vertices_left.end {
            let part = take_front(indices_left, max_bytes / size_of::<u32>());
            let indices = &geometry.primitive_indices()[part.clone()];
            self.gpu.backend()?.write_buffer_range(buffers.indices.id(), part.start, cast_slice(indices))?;
            return Ok(size_of_val(indices));
        }
        let stride = vertex_bytes(geometry);
        let part = take_front(vertices_left, max_bytes / stride);
        let vertices = &geometry.vertices()[part.clone()];
        let packed: Vec<_> = vertices.iter().map(PackedVertex::from).collect();
        self.gpu.backend()?.write_buffer_range(buffers.vertices.id(), part.start, cast_slice(&packed))?;
        if let Some(extras) = &buffers.extras {
            let skin = geometry.skin().get(part.start..).unwrap_or_default();
            let packed: Vec<_> = ExtraAttributes::pack(vertices, skin).collect();
            self.gpu.backend()?.write_buffer_range(extras.id(), part.start, cast_slice(&packed))?;
        }
        Ok(vertices.len() * stride)
    }

    /// Gives the geometry its buffers, which must be full.
    pub(crate) fn finish_geometry(&self, upload: GeometryUpload<'_>) {
        if uploaded_buffers(upload.geometry, &self.gpu).is_none() {
            attach(upload.geometry, upload.buffers);
        }
    }
}
