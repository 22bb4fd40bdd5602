//! Buffers of bytes, on top of glium's typed buffers.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use glium::backend::Context;
use glium::buffer::{BufferAnySlice, BufferMode, BufferType};
use glium::index::{IndexType, IndicesSource, PrimitiveType};
use glium::uniforms::UniformValue;
use glium::vertex::{AttributeType, VerticesSource};

use super::errors::failed;
use crate::base::Result;
use crate::gpu::buffer::{BufferDesc, BufferKind, Filling, IndexFormat, VertexFormat, VertexLayout, VertexStep};
use crate::gpu::pass::IndexRange;
use crate::gpu::rules::{broken, require};

pub(super) struct Buffer {
    kind: BufferKind,
    filling: Filling,
    /// The number of elements that were written. A stream's storage may hold more.
    len: usize,
    storage: Box<dyn Storage>,
}

impl Buffer {
    pub(super) fn new(context: &Rc<Context>, desc: &BufferDesc<'_>) -> Result<Self> {
        let BufferDesc { kind, contents } = *desc;
        kind.check()?;
        Ok(match contents {
            Some(data) => {
                let len = kind.count_elements(data)?;
                let storage = allocate(context, kind, Allocation::Immutable(data))?;
                Self { kind, filling: Filling::AtCreation, len, storage }
            }
            None => {
                let storage = allocate(context, kind, Allocation::Dynamic { capacity: 1 })?;
                Self { kind, filling: Filling::Stream, len: 0, storage }
            }
        })
    }

    pub(super) fn blank(context: &Rc<Context>, kind: BufferKind, len: usize) -> Result<Self> {
        kind.check()?;
        let storage = allocate(context, kind, Allocation::Blank { capacity: len.max(1) })?;
        Ok(Self { kind, filling: Filling::InRanges, len, storage })
    }

    pub(super) fn write_range(&self, start: usize, data: &[u8]) -> Result<()> {
        self.kind.check_range(self.filling, self.len, start, data)?;
        self.storage.write_at(start, data);
        Ok(())
    }

    /// Always writes from the start, because glium keeps a vertex array object for every offset that it ever sees.
    pub(super) fn write(&mut self, context: &Rc<Context>, data: &[u8]) -> Result<()> {
        require(self.filling == Filling::Stream, "only a stream buffer can be written")?;
        let len = self.kind.count_elements(data)?;
        if self.storage.capacity() < len {
            self.storage = allocate(context, self.kind, Allocation::Dynamic { capacity: len.next_power_of_two() })?;
        }
        self.storage.replace(data);
        self.len = len;
        Ok(())
    }

    /// The number of bytes that were written.
    pub(super) fn size(&self) -> usize {
        self.len * self.kind.stride()
    }

    /// As many elements as a draw with these counts reads. glium wants all the buffers of a draw to agree in length.
    pub(super) fn vertices(&self, vertex_count: usize, instance_count: usize) -> Result<VerticesSource<'_>> {
        let BufferKind::Vertex(layout) = self.kind else {
            return Err(broken("vertices must come from a vertex buffer"));
        };
        let per_instance = layout.step == VertexStep::Instance;
        let count = if per_instance { instance_count } else { vertex_count };
        Ok(VerticesSource::VertexBuffer(self.slice(0..count)?, vertex_format(layout)?, per_instance))
    }

    pub(super) fn indices(&self, range: IndexRange, primitives: PrimitiveType) -> Result<IndicesSource<'_>> {
        let data_type = match self.kind {
            BufferKind::Index(IndexFormat::U16) => IndexType::U16,
            BufferKind::Index(IndexFormat::U32) => IndexType::U32,
            _ => return Err(broken("indices must come from an index buffer")),
        };
        let buffer = self.slice(range.start..range.start + range.count)?;
        Ok(IndicesSource::IndexBuffer { buffer, data_type, primitives })
    }

    pub(super) fn uniform_value(&self) -> Result<UniformValue<'_>> {
        require(matches!(self.kind, BufferKind::Uniform), "a uniform block must come from a uniform buffer")?;
        // The bytes have no Rust type that glium could check the block's layout against.
        Ok(UniformValue::Block(self.slice(0..self.len)?, |_| Ok(())))
    }

    fn slice(&self, elements: Range<usize>) -> Result<BufferAnySlice<'_>> {
        let slice = if elements.end <= self.len { self.storage.slice_any(elements) } else { None };
        slice.ok_or_else(|| broken("a buffer must hold every element that a draw reads"))
    }
}

fn vertex_format(layout: &'static VertexLayout) -> Result<glium::VertexFormat> {
    /// The name, byte offset, location, type, and whether integers are normalised.
    type Binding = (Cow<'static, str>, usize, i32, AttributeType, bool);
    const LOCATION_BY_NAME: i32 = -1;

    let format = layout.glium_format.get_or_init(|| {
        let bindings = layout.attributes.iter().map(|attribute| {
            let attribute_type = match attribute.format {
                VertexFormat::Float => AttributeType::F32,
                VertexFormat::Float2 => AttributeType::F32F32,
                VertexFormat::Float3 => AttributeType::F32F32F32,
                VertexFormat::Float4 => AttributeType::F32F32F32F32,
                VertexFormat::Unorm8x4 => AttributeType::U8U8U8U8,
            };
            let is_normalized = attribute.format == VertexFormat::Unorm8x4;
            (Cow::Borrowed(attribute.name), attribute.offset, LOCATION_BY_NAME, attribute_type, is_normalized)
        });
        Box::new(bindings.collect::<Vec<Binding>>())
    });
    let bindings = format.downcast_ref::<Vec<Binding>>();
    bindings.map(Vec::as_slice).ok_or_else(|| broken("only glium may set a vertex layout's `glium_format`"))
}

/// A glium buffer whose elements are byte arrays. glium takes a buffer's stride from its element type, and offers no
/// safe way to give one at run time, so there is one implementation for each stride.
trait Storage {
    /// In elements.
    fn capacity(&self) -> usize;

    /// Writes `bytes` at the start, and discards the rest.
    fn replace(&self, bytes: &[u8]);

    /// Writes `bytes` from the element `start` on, and keeps the rest.
    fn write_at(&self, start: usize, bytes: &[u8]);

    fn slice_any(&self, elements: Range<usize>) -> Option<BufferAnySlice<'_>>;
}

impl<const STRIDE: usize> Storage for glium::buffer::Buffer<[[u8; STRIDE]]> {
    fn capacity(&self) -> usize {
        self.len()
    }

    fn replace(&self, bytes: &[u8]) {
        let elements = bytes.as_chunks().0;
        // Invalidating lets the GPU go on reading the old contents while the new are written.
        self.invalidate();
        if let Some(start) = self.slice(..elements.len()) {
            start.write(elements);
        }
    }

    fn write_at(&self, start: usize, bytes: &[u8]) {
        let elements = bytes.as_chunks().0;
        // glium panics at an empty write at the end of a buffer.
        if !elements.is_empty()
            && let Some(range) = self.slice(start..start + elements.len())
        {
            range.write(elements);
        }
    }

    fn slice_any(&self, elements: Range<usize>) -> Option<BufferAnySlice<'_>> {
        self.slice(elements).map(|slice| slice.as_slice_any())
    }
}

#[derive(Clone, Copy)]
enum Allocation<'a> {
    Immutable(&'a [u8]),
    /// Room for `capacity` elements.
    Dynamic {
        capacity: usize,
    },
    /// Room for `capacity` elements, each of which is written once.
    Blank {
        capacity: usize,
    },
}

fn allocate(context: &Rc<Context>, kind: BufferKind, allocation: Allocation<'_>) -> Result<Box<dyn Storage>> {
    let target = match kind {
        BufferKind::Vertex(_) => BufferType::ArrayBuffer,
        BufferKind::Index(_) => BufferType::ElementArrayBuffer,
        BufferKind::Uniform => BufferType::UniformBuffer,
    };
    macro_rules! match_stride {
        ($($stride:literal)*) => {
            match kind.stride() {
                $($stride => allocate_with_stride::<$stride>(context, target, allocation),)*
                _ => Err(broken("a vertex's stride must be a multiple of 4 bytes, up to 64")),
            }
        };
    }
    match_stride!(2 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64)
}

fn allocate_with_stride<const STRIDE: usize>(
    context: &Rc<Context>,
    target: BufferType,
    allocation: Allocation<'_>,
) -> Result<Box<dyn Storage>> {
    use glium::buffer::Buffer;
    let buffer: Result<Buffer<[[u8; STRIDE]]>, _> = match allocation {
        Allocation::Immutable(bytes) => Buffer::new(context, bytes.as_chunks().0, target, BufferMode::Immutable),
        Allocation::Dynamic { capacity } => Buffer::empty_array(context, target, capacity, BufferMode::Dynamic),
        Allocation::Blank { capacity } => Buffer::empty_array(context, target, capacity, BufferMode::Default),
    };
    Ok(Box::new(buffer.map_err(failed("make a buffer"))?))
}
