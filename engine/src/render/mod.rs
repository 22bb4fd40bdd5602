//! The renderer: passes over the plain data of a frame. Nothing here knows of nodes or of OpenGL.
//!
//! A frame goes down through this module once:
//!
//! 1. `passes/` walks a [`Frame`] and gives the [`Renderer`] batches, through `encoder.rs`.
//! 2. `renderer/` checks each batch, runs any user's callback for it, and counts it.
//! 3. `submit/` chooses a technique by the [`Capabilities`], and a program from `shaders/`, and calls the back end.

mod batch;
mod canvas;
mod capabilities;
mod chunks;
mod draw_list;
mod encoder;
mod frame;
mod lights;
mod passes;
mod program_key;
mod renderer;
mod shaders;
mod shadows;
mod skinning;
mod sort_key;
mod stats;
mod submit;
mod view_planning;

pub use canvas::{Brush, FitPolicy, IPaintJob, JobBrush, JobCanvas, Stencil, Vertex2};
pub use capabilities::Capabilities;
pub use stats::{FrameStats, GpuResources};

pub(crate) use batch::{Batch, BatchData, InstanceArrays, InstanceMask, PassContext, PassTarget};
pub(crate) use canvas::{Fit, Pen, Queue, Surface, TriangleStyle};
pub(crate) use draw_list::{DrawList, Instance};
pub(crate) use encoder::InstanceLoan;
pub(crate) use frame::{Frame, FrameView, ViewPurpose};
pub(crate) use lights::MAX_UNIFORM_LIGHTS;
pub(crate) use passes::draw_frame;
pub(crate) use program_key::ProgramKey;
pub(crate) use renderer::Renderer;
pub(crate) use submit::{NewTexture, TextureContents, upload_bytes};
pub(crate) use view_planning::plan_views;
