//! The driver and what it draws with: textures, materials, geometry, lights and fog.
//!
//! Nothing here knows of a scene. A scene hands the driver batches: one geometry and one material at many places.

mod canvas;
mod declarations;
mod draw_list;
mod driver;
mod geometry;
mod gl;
mod image;
mod layers;
mod light_choice;
mod lighting;
mod lines;
mod material;
mod pass;
mod pool;
mod render_target;
mod sampler;
mod shader;
mod shadows;
mod skinning;
mod stats;
mod texture;
mod texture_file;
mod view;

pub use self::image::Image;
pub use canvas::{BlendFactor, BlendFunc, Brush, Canvas, FitPolicy, Stencil, Vertex2};
pub use driver::{DriverType, VideoDriver};
pub use geometry::{Geometry, Vertex};
pub use layers::{Relief, TextureMatrix};
pub use lighting::{Fog, FogType, LightData, LightType};
pub use material::{ColorMaterial, Culling, DepthTest, Material, MaterialType};
pub use sampler::{Filter, Sampler, Wrap};
pub use shader::{Shader, ShaderDraw, ShaderSource, Uniform};
pub use shadows::Shadows;
pub use skinning::Skinning;
pub use stats::{FrameStats, GpuResources};
pub use texture::Texture;
pub use texture_file::{Container, PixelFormat, TextureFile, Wrapper};
pub use view::{View, Viewport};

pub(crate) use canvas::{Fit, Pen, Queue, Surface};
pub(crate) use draw_list::DrawList;
pub(crate) use gl::{GlContext, Renderer};
pub(crate) use material::MaterialKey;
pub(crate) use pass::{Batch, Members, Placements};
pub(crate) use skinning::SkinVertex;
pub(crate) use texture::Alpha;
pub(crate) use texture_file::Decoding;
