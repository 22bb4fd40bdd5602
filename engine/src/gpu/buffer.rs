//! Descriptions of vertex, index and uniform buffers.

use std::any::Any;
use std::sync::OnceLock;

use super::rules::require;
use crate::base::Result;

/// The largest vertex, in bytes. More attributes go into a second buffer.
const MAX_STRIDE: usize = 64;

#[derive(Clone, Copy)]
pub(crate) struct BufferDesc<'a> {
    pub(crate) kind: BufferKind,
    /// The contents of a buffer that never changes. `None` makes an empty stream buffer, for `write_buffer`.
    pub(crate) contents: Option<&'a [u8]>,
}

/// How a buffer gets its contents.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Filling {
    AtCreation,
    Stream,
    InRanges,
}

#[derive(Clone, Copy)]
pub(crate) enum BufferKind {
    Vertex(&'static VertexLayout),
    Index(IndexFormat),
    /// Backs a uniform block. The caller lays the bytes out by GLSL's `std140` rules.
    Uniform,
}

impl BufferKind {
    /// The bytes of one vertex or index. A uniform buffer counts in `vec4`s.
    pub(super) fn stride(self) -> usize {
        match self {
            Self::Vertex(layout) => layout.stride,
            Self::Index(IndexFormat::U16) => size_of::<u16>(),
            Self::Index(IndexFormat::U32) => size_of::<u32>(),
            Self::Uniform => size_of::<[f32; 4]>(),
        }
    }

    /// The number of elements in `data`, or an error if that is not whole.
    pub(super) fn count_elements(self, data: &[u8]) -> Result<usize> {
        let size = data.len();
        require(size.is_multiple_of(self.stride()), "a buffer must hold a whole number of elements")?;
        Ok(size / self.stride())
    }

    /// Checks a write of `data` from the element `start` on, into a buffer of `len` elements.
    pub(super) fn check_range(self, filling: Filling, len: usize, start: usize, data: &[u8]) -> Result<()> {
        require(filling == Filling::InRanges, "only a blank buffer can be written in ranges")?;
        require(start.saturating_add(self.count_elements(data)?) <= len, "a range must lie inside the buffer")
    }

    pub(super) fn check(self) -> Result<()> {
        let Self::Vertex(layout) = self else { return Ok(()) };
        let is_valid_stride = (4..=MAX_STRIDE).contains(&layout.stride) && layout.stride.is_multiple_of(4);
        require(is_valid_stride, "a vertex's stride must be a multiple of 4 bytes, up to 64")?;
        let fits = |attribute: &VertexAttribute| attribute.offset + attribute.format.size() <= layout.stride;
        require(layout.attributes.iter().all(fits), "an attribute must lie inside its vertex")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum IndexFormat {
    U16,
    U32,
}

/// How the bytes of a vertex buffer feed a shader's attributes. Declare each layout as a `static`.
pub(crate) struct VertexLayout {
    /// The bytes from one element to the next.
    pub(super) stride: usize,
    pub(super) step: VertexStep,
    pub(super) attributes: &'static [VertexAttribute],
    /// The layout in glium's types, which must live for ever, and here do so without a leak. Every device in the process
    /// shares this field, so no other back end may use it.
    pub(super) glium_format: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl VertexLayout {
    /// The layout of a buffer of `T`s.
    pub(crate) const fn of<T>(step: VertexStep, attributes: &'static [VertexAttribute]) -> Self {
        Self { stride: size_of::<T>(), step, attributes, glium_format: OnceLock::new() }
    }
}

/// Whether a draw moves on to a buffer's next element for each vertex or for each instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VertexStep {
    Vertex,
    Instance,
}

/// One input of a vertex shader. It is matched by name, and ignored if the shader does not use it.
pub(crate) struct VertexAttribute {
    pub(super) name: &'static str,
    pub(super) format: VertexFormat,
    /// In bytes, from the start of the vertex.
    pub(super) offset: usize,
}

impl VertexAttribute {
    pub(crate) const fn new(name: &'static str, format: VertexFormat, offset: usize) -> Self {
        Self { name, format, offset }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum VertexFormat {
    Float,
    Float2,
    Float3,
    Float4,
    /// Four bytes, which the shader reads as a `vec4` from 0 to 1.
    Unorm8x4,
}

impl VertexFormat {
    fn size(self) -> usize {
        match self {
            Self::Float => size_of::<f32>(),
            Self::Float2 => size_of::<[f32; 2]>(),
            Self::Float3 => size_of::<[f32; 3]>(),
            Self::Float4 => size_of::<[f32; 4]>(),
            Self::Unorm8x4 => size_of::<[u8; 4]>(),
        }
    }
}
