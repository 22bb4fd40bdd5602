//! The driver and what it draws with: textures, materials, geometry, shaders, lights, fog and the 2D canvas.
//!
//! Nothing here knows of a scene. A scene extracts a frame of plain data, which the driver's renderer draws.

mod canvas;
mod driver;
mod environments;
mod frame_rate;
mod lines;
mod render_target;
mod shaders;
mod texture_loading;
mod textures;

pub use crate::graphics::{AmbientOcclusion, Bloom, Hdr, Quad, Quads, ToneMapping};
pub use crate::graphics::{
    BlendFactor, BlendFunc, ColorMaterial, Container, Culling, DepthTest, Environment, Filter, Fog, FogType, Geometry,
    HdrImage, Image, LightData, LightType, MapKind, Material, MaterialType, Pbr, PixelFormat, Relief, Sampler, Shader,
    ShaderDraw, ShaderSource, Shadows, Skinning, Texture, TextureFile, TextureMap, TextureMatrix, Topology, Uniform,
    UvSet, Vertex, View, Viewport, Wrap, Wrapper,
};
pub use crate::render::{
    Brush, Capabilities, FitPolicy, FrameStats, GpuResources, IPaintJob, JobBrush, JobCanvas, Stencil, Vertex2,
};
pub use canvas::Canvas;
pub use driver::{DriverType, VideoDriver};

pub(crate) use crate::graphics::{
    Alpha, ColorSpace, Decoding, EnvironmentOrigin, EnvironmentSettings, GeometryData, MaterialKey, MipChain,
    NamedUniform, Panorama, ShaderRecipe, SkinVertex, TextureOrigin, is_texture_extension,
};
pub(crate) use crate::render::{Fit, Pen, Surface};
