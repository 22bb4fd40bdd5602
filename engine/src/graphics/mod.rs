//! What is drawn with, as plain data and handles: materials, textures, geometry, shaders, lights and views.
//!
//! Nothing here draws. A texture, a geometry or a shader holds only opaque ids of the back end, which the renderer
//! creates, so a handle that outlives its device is harmless.

mod blend;
mod counter;
mod device_scope;
mod environment;
mod geometry;
mod geometry_data;
mod glsl;
mod hdr;
mod hdr_image;
mod image;
pub(crate) mod lighting;
mod material;
mod mip_chain;
mod packed;
mod pbr;
mod program;
mod quads;
mod sampler;
mod shader;
pub(crate) mod shadows;
mod skinning;
mod texture;
mod texture_file;
mod texture_layers;
mod vertex;
mod view;

pub use self::image::Image;
pub use blend::{BlendFactor, BlendFunc};
pub use environment::Environment;
pub use geometry::{Geometry, Topology};
pub use hdr::{AmbientOcclusion, Bloom, Hdr, ToneMapping};
pub use hdr_image::HdrImage;
pub use lighting::{Fog, FogType, LightData, LightType};
pub use material::{ColorMaterial, Culling, DepthTest, Material, MaterialType};
pub use pbr::{MapKind, Pbr, TextureMap, UvSet};
pub use quads::{Quad, Quads};
pub use sampler::{Filter, Sampler, Wrap};
pub use shader::{Shader, ShaderDraw, ShaderSource, Uniform};
pub use shadows::Shadows;
pub use skinning::Skinning;
pub use texture::Texture;
pub use texture_file::{Container, PixelFormat, TextureFile, Wrapper};
pub use texture_layers::{Relief, TextureMatrix};
pub use vertex::Vertex;
pub use view::{View, Viewport};

pub(crate) use counter::ResourceCounter;
pub(crate) use device_scope::DeviceScope;
pub(crate) use environment::{EnvironmentLight, EnvironmentOrigin, EnvironmentSettings, Panorama, SkyDraw};
pub(crate) use geometry_data::GeometryData;
pub(crate) use glsl::{UniformDeclaration, declared_uniforms};
pub(crate) use material::MaterialKey;
pub(crate) use mip_chain::MipChain;
pub(crate) use packed::{EXTRAS_LAYOUT, ExtraAttributes, GeometryBuffers, MergeSource, PackedVertex, VERTEX_LAYOUT};
pub(crate) use program::Program;
pub(crate) use quads::{PackedQuad, QUAD_LAYOUT, QuadList};
pub(crate) use shader::{IncludedChunks, NamedUniform, ShaderRecipe, ShaderState};
pub(crate) use skinning::SkinVertex;
pub(crate) use texture::{Alpha, ColorSpace, TextureOrigin, TextureStorage, TextureUsage};
pub(crate) use texture_file::{Decoding, is_texture_extension};
