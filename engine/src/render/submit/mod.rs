//! Turns batches into calls of the back end, and holds the GPU resources that this takes.
//!
//! No user code runs in here, so the renderer can keep the [`Submitter`] borrowed for the length of a call. Each
//! `draw_*` method returns the number of draw calls that it made.

mod backdrop;
mod canvas;
mod color_spaces;
mod environment;
mod geometry_buffers;
mod geometry_upload;
mod hdr;
mod instance_cache;
mod light_textures;
mod lines;
mod merge;
mod mesh;
mod mesh_draw;
mod pbr;
mod quads;
mod render_state;
mod shadow_atlas;
mod skinning;
mod state;
mod stream;
mod targets;
mod texture_pool;
mod textures;
mod uniforms;
mod uploads;
mod utility_draw;

pub(crate) use environment::Prefiltering;
pub(super) use environment::atlas_size;
pub(crate) use geometry_upload::{GeometryUpload, upload_bytes};
pub(super) use instance_cache::InstanceCache;
pub(super) use lines::LineVertex;
pub(super) use skinning::skin_vertex;
pub(super) use state::Submitter;
pub(crate) use textures::{NewTexture, TextureContents};
pub(crate) use uploads::TextureUpload;
