//! The graphics back end: a trait over opaque ids, formats, pipelines and passes, and its implementations.
//!
//! Nothing here knows of a material or a scene. To add a back end, start from the header of `backend.rs`.

#![cfg_attr(not(test), allow(dead_code, reason = "the trait offers more than the renderer uses; tests cover it all"))]

mod backend;
mod buffer;
#[cfg(not(target_family = "wasm"))]
mod glium;
#[cfg(any(target_family = "wasm", test))]
mod glsl_es;
mod ids;
mod null;
mod ownership;
mod pass;
mod pipeline;
mod rules;
mod texture;
#[cfg(target_family = "wasm")]
mod webgl;

#[cfg(not(target_family = "wasm"))]
pub(crate) use self::glium::{GlContext, GliumBackend};
pub(crate) use backend::{Backend, BackendInfo, Features};
pub(crate) use buffer::{BufferDesc, BufferKind, IndexFormat, VertexAttribute, VertexFormat, VertexLayout, VertexStep};
pub(crate) use ids::{BufferId, PipelineId, ProgramId, TextureId};
pub(crate) use null::NullBackend;
#[cfg(test)]
pub(crate) use null::{RecordedDraw, RecordedPass, Recording};
pub(crate) use ownership::{Gpu, Owned};
#[cfg(test)]
pub(crate) use pass::UniformBlockBinding;
pub(crate) use pass::{Blit, Clear, DrawCall, IndexRange, PassDesc, SetUniform, TextureBinding, UniformValue};
pub(crate) use pipeline::{
    BlendComponent, BlendFactor, BlendState, CompareFunction, CullMode, DepthBias, PipelineDesc, ProgramDesc,
    ProgramError, ProgramInterface, RenderState, ShaderStage, StencilMasks, Topology,
};
pub(crate) use texture::{
    AddressMode, Extent, FilterMode, Mipmaps, Region, SamplerDesc, TextureDesc, TextureFormat, TextureKind, TextureView,
};
#[cfg(target_family = "wasm")]
pub(crate) use webgl::WebGlBackend;
