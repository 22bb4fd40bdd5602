//! 2D drawing: a queue of commands, and the batches that are made from it.
//!
//! A canvas only queues triangles. The commands are then sorted by global z, and neighbours are merged into batches
//! that have up to eight textures bound, so that sprites from different atlases still share a draw call.

mod batching;
mod brush;
mod clipping;
mod command;
mod fit;
mod geometry;
mod job;
mod job_queue;
mod queue;
mod surface;
mod triangles;
mod vertex;

pub use brush::{Brush, Stencil, Vertex2};
pub use fit::FitPolicy;
pub use job::{IPaintJob, JobBrush, JobCanvas};

pub(crate) use fit::Fit;
pub(crate) use queue::Queue;
pub(crate) use surface::Surface;
pub(crate) use triangles::{Pen, TriangleStyle};

pub(super) use batching::CanvasBatch;
pub(super) use command::{CommandKind, ShaderNeeds, StencilState};
pub(super) use vertex::{CANVAS_EXTRAS_LAYOUT, CANVAS_VERTEX_LAYOUT, CanvasExtras, CanvasVertex};
