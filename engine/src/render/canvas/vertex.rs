//! The vertices of 2D triangles, as they are queued and as `canvas.vert` reads them.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::gpu::{VertexAttribute, VertexFormat, VertexLayout, VertexStep};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CanvasVertex {
    /// In world space.
    pub(super) position: [f32; 3],
    pub(super) uv: [f32; 2],
    /// Premultiplied by alpha.
    pub(super) color: [u8; 4],
}

pub(crate) static CANVAS_VERTEX_LAYOUT: VertexLayout = VertexLayout::of::<CanvasVertex>(
    VertexStep::Vertex,
    &[
        VertexAttribute::new("a_position", VertexFormat::Float3, offset_of!(CanvasVertex, position)),
        VertexAttribute::new("a_uv", VertexFormat::Float2, offset_of!(CanvasVertex, uv)),
        VertexAttribute::new("a_color", VertexFormat::Unorm8x4, offset_of!(CanvasVertex, color)),
    ],
);

/// The other attributes of a vertex. They are kept apart because large meshes seldom need them, and filling memory is
/// most of such a mesh's cost. `marshlight bench spine` measures that.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct CanvasExtras {
    /// The least u and v, and then the greatest u and v, that may be sampled.
    pub(super) region: [f32; 4],
    /// The brush's dark colour, premultiplied. The last byte holds the [`REPEAT_BITS`](Self::REPEAT_BITS), and below
    /// them the vertex's texture slot, which is set when the batch is uploaded.
    pub(super) dark_and_slot: [u8; 4],
}

pub(crate) static CANVAS_EXTRAS_LAYOUT: VertexLayout = VertexLayout::of::<CanvasExtras>(
    VertexStep::Vertex,
    &[
        VertexAttribute::new("a_region", VertexFormat::Float4, offset_of!(CanvasExtras, region)),
        VertexAttribute::new("a_dark_and_slot", VertexFormat::Unorm8x4, offset_of!(CanvasExtras, dark_and_slot)),
    ],
);

impl CanvasExtras {
    /// The whole texture in slot 0, with no dark colour and no repeats.
    pub(crate) const NONE: Self = Self { region: [0.0, 0.0, 1.0, 1.0], dark_and_slot: [0; 4] };

    /// The bits that say that the region repeats along x and along y. `canvas.vert` has the same numbers.
    pub(super) const REPEAT_BITS: [u8; 2] = [64, 128];

    pub(crate) fn with_slot(mut self, slot: u8) -> Self {
        self.dark_and_slot[3] |= slot;
        self
    }
}
