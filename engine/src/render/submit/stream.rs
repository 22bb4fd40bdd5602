//! Buffers that are refilled for each draw, each with the memory in which its contents are staged.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::base::Result;
use crate::gpu::{
    BufferDesc, BufferId, BufferKind, Gpu, IndexFormat, Owned, VertexAttribute, VertexFormat, VertexLayout, VertexStep,
};
use crate::graphics::{EXTRAS_LAYOUT, ExtraAttributes, PackedQuad, PackedVertex, QUAD_LAYOUT, VERTEX_LAYOUT};
use crate::render::batch::InstanceRef;
use crate::render::canvas::{CANVAS_EXTRAS_LAYOUT, CANVAS_VERTEX_LAYOUT, CanvasExtras, CanvasVertex};

pub(super) struct Streams {
    /// For lines, and for meshes that are merged, skinned or reshaped on the CPU.
    pub(super) vertices: Stream<PackedVertex>,
    pub(super) extras: Stream<ExtraAttributes>,
    pub(super) instances: Stream<PackedInstance>,
    /// For each instance of a draw, its slot in the instance cache.
    pub(super) slots: Stream<f32>,
    pub(super) quads: Stream<PackedQuad>,
    pub(super) quad_indices: Stream<u32>,
    pub(super) merged_indices: Stream<u16>,
    pub(super) canvas_vertices: Stream<CanvasVertex>,
    pub(super) canvas_extras: Stream<CanvasExtras>,
    pub(super) canvas_indices: Stream<u32>,
}

impl Streams {
    pub(super) fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            vertices: Stream::new(gpu, BufferKind::Vertex(&VERTEX_LAYOUT))?,
            extras: Stream::new(gpu, BufferKind::Vertex(&EXTRAS_LAYOUT))?,
            instances: Stream::new(gpu, BufferKind::Vertex(&INSTANCE_LAYOUT))?,
            slots: Stream::new(gpu, BufferKind::Vertex(&SLOT_LAYOUT))?,
            quads: Stream::new(gpu, BufferKind::Vertex(&QUAD_LAYOUT))?,
            quad_indices: Stream::new(gpu, BufferKind::Index(IndexFormat::U32))?,
            merged_indices: Stream::new(gpu, BufferKind::Index(IndexFormat::U16))?,
            canvas_vertices: Stream::new(gpu, BufferKind::Vertex(&CANVAS_VERTEX_LAYOUT))?,
            canvas_extras: Stream::new(gpu, BufferKind::Vertex(&CANVAS_EXTRAS_LAYOUT))?,
            canvas_indices: Stream::new(gpu, BufferKind::Index(IndexFormat::U32))?,
        })
    }
}

/// A stream buffer of `T`s. Each method that fills it returns the buffer's id.
pub(super) struct Stream<T> {
    /// The elements for the next [`upload_staged`](Self::upload_staged). It is empty between draws.
    pub(super) staged: Vec<T>,
    buffer: Owned<BufferId>,
}

impl<T: Pod> Stream<T> {
    fn new(gpu: &Gpu, kind: BufferKind) -> Result<Self> {
        Ok(Self { staged: Vec::new(), buffer: gpu.create_buffer(&BufferDesc { kind, contents: None })? })
    }

    /// Fills the buffer with `elements`.
    pub(super) fn upload(&mut self, gpu: &Gpu, elements: impl Iterator<Item = T>) -> Result<BufferId> {
        self.staged.extend(elements);
        self.upload_staged(gpu)
    }

    /// Moves the staged elements into the buffer.
    pub(super) fn upload_staged(&mut self, gpu: &Gpu) -> Result<BufferId> {
        let uploaded = self.upload_slice(gpu, &self.staged);
        self.staged.clear();
        uploaded
    }

    pub(super) fn upload_slice(&self, gpu: &Gpu, elements: &[T]) -> Result<BufferId> {
        gpu.backend()?.write_buffer(self.buffer.id(), bytemuck::cast_slice(elements))?;
        Ok(self.buffer.id())
    }
}

/// The per-instance attributes of an instanced draw.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PackedInstance {
    /// The first three rows of the model matrix.
    row_x: [f32; 4],
    row_y: [f32; 4],
    row_z: [f32; 4],
    tint: [f32; 4],
}

static INSTANCE_LAYOUT: VertexLayout = VertexLayout::of::<PackedInstance>(
    VertexStep::Instance,
    &[
        VertexAttribute::new("i_row_x", VertexFormat::Float4, offset_of!(PackedInstance, row_x)),
        VertexAttribute::new("i_row_y", VertexFormat::Float4, offset_of!(PackedInstance, row_y)),
        VertexAttribute::new("i_row_z", VertexFormat::Float4, offset_of!(PackedInstance, row_z)),
        VertexAttribute::new("i_tint", VertexFormat::Float4, offset_of!(PackedInstance, tint)),
    ],
);

static SLOT_LAYOUT: VertexLayout =
    VertexLayout::of::<f32>(VertexStep::Instance, &[VertexAttribute::new("i_slot", VertexFormat::Float, 0)]);

impl From<InstanceRef<'_>> for PackedInstance {
    fn from(instance: InstanceRef<'_>) -> Self {
        let [row_x, row_y, row_z] = instance.transform.rows.map(|row| row.to_array());
        Self { row_x, row_y, row_z, tint: instance.tint.to_array() }
    }
}
