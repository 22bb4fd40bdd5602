//! Drawing in two dimensions.
//!
//! A [`Canvas`] only queues commands. They are then sorted by global z, and neighbours are merged into batches that
//! have up to eight textures bound, so that sprites from different atlases still share a draw call.

mod brush;
mod clipping;
mod fit;
mod painting;
mod queue;
mod submit;

pub use brush::{BlendFactor, BlendFunc, Brush, Stencil, Vertex2};
pub(crate) use fit::Fit;
pub use fit::FitPolicy;
pub use painting::Canvas;

pub(crate) use fit::Surface;
pub(crate) use painting::Pen;
pub(crate) use queue::Queue;
pub(super) use queue::{CanvasVertex, Shading, StencilState, VertexExtras};
pub(super) use submit::{CanvasBatch, MOST_TEXTURES};
