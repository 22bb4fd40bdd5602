//! The trait that a graphics API implements. It offers what both OpenGL 3.3 and WebGL2 can do, and [`Features`] names
//! the few things that only some back ends can.
//!
//! To add a back end:
//!
//! 1. Implement [`Backend`] in a module beside `glium`, and export the type from `gpu/mod.rs`. `null.rs` is the shortest
//!    example, and checks each rule that a caller must keep. Keep your objects in `ResourceTable`s, which make the ids.
//! 2. Shaders arrive as GLSL 3.30, mostly with no `#version` line. Add the header that your API needs, or
//!    translate them as `glsl_es` does.
//! 3. Add a `DriverType` in `video/driver.rs`. In `Device::open` (`device/lifecycle.rs`), create the back end for that
//!    type, and say whether it wants a window.
//! 4. Give it a line in `on_each_backend` (`device/tests/backend.rs`), which runs the conformance tests against it.

use super::buffer::{BufferDesc, BufferKind};
use super::ids::{BufferId, PipelineId, ProgramId, ResourceId, TextureId};
use super::pass::{Blit, DrawCall, PassDesc};
use super::pipeline::{PipelineDesc, ProgramDesc, ProgramError, ProgramInterface};
use super::texture::{Region, TextureDesc, TextureView};
use crate::base::Result;

/// One graphics context and the resources in it. Dropping the back end frees them all.
///
/// Commands take effect in the order of the calls, so a buffer or a texture may be written again between two draws.
/// Coordinates are OpenGL's: depth in clip space runs from -1 to 1, and row 0 of a texture is both at v = 0 and at the
/// bottom of what a pass draws.
pub(crate) trait Backend {
    /// The back end's name, limits and optional features. They never change.
    fn info(&self) -> BackendInfo;

    /// Creates a texture. `texels` fills level 0 of a 2D texture; without it the contents are undefined.
    fn create_texture(&mut self, desc: &TextureDesc, texels: Option<&[u8]>) -> Result<TextureId>;

    /// Replaces a region of a colour texture. [`texel_size`](super::TextureFormat::texel_size) has the layout.
    fn write_texture(&mut self, view: TextureView, region: Region, texels: &[u8]) -> Result<()>;

    /// Reads back one whole image of a colour texture, laid out as `write_texture` takes it. Not allowed in a pass.
    fn read_texture(&mut self, view: TextureView) -> Result<Vec<u8>>;

    fn create_buffer(&mut self, desc: &BufferDesc<'_>) -> Result<BufferId>;

    /// Replaces all the contents of a stream buffer, which grows as needed. Earlier draws keep the old contents.
    fn write_buffer(&mut self, buffer: BufferId, data: &[u8]) -> Result<()>;

    /// Creates a buffer of `len` elements, for `write_buffer_range`. Its contents are undefined.
    fn create_blank_buffer(&mut self, kind: BufferKind, len: usize) -> Result<BufferId>;

    /// Replaces the elements from `start` on, in a buffer from `create_blank_buffer`. The others stay.
    fn write_buffer_range(&mut self, buffer: BufferId, start: usize, data: &[u8]) -> Result<()>;

    /// Compiles and links a pair of shaders.
    fn create_program(&mut self, desc: &ProgramDesc<'_>) -> Result<ProgramId, ProgramError>;

    /// The attributes and uniforms that the compiler kept in a program. A back end with no compiler lists none.
    fn program_interface(&self, program: ProgramId) -> Result<ProgramInterface>;

    /// Combines a program with fixed-function state. The program must outlive every draw with the pipeline.
    fn create_pipeline(&mut self, desc: &PipelineDesc) -> Result<PipelineId>;

    /// Frees a resource. An id that is already dead is ignored.
    fn destroy(&mut self, resource: ResourceId);

    /// Starts drawing into the attachments of `desc`. Passes do not nest.
    fn begin_pass(&mut self, desc: &PassDesc) -> Result<()>;

    /// Draws into the open pass. No texture that the call samples may be an attachment of that pass.
    fn draw(&mut self, call: &DrawCall<'_>) -> Result<()>;

    /// Ends the open pass, if there is one.
    fn end_pass(&mut self);

    /// Copies between two single-sampled colour textures of one format. Not allowed in a pass.
    fn blit(&mut self, blit: &Blit) -> Result<()>;

    /// Averages the samples of a colour renderbuffer into a texture of the same size and format. Of a depth
    /// renderbuffer it takes one sample of each pixel. Not allowed in a pass.
    fn resolve(&mut self, source: TextureId, destination: TextureView) -> Result<()>;

    /// Copies an `Rgba8` 2D texture to the window, or only flushes if there is no window. Not allowed in a pass.
    fn present(&mut self, texture: TextureId) -> Result<()>;

    /// Has the GPU start on the commands so far, without waiting for it.
    fn flush(&mut self);

    /// Waits until the GPU has run all the commands so far.
    fn finish(&mut self);
}

/// What a back end says about itself.
#[derive(Clone, Debug)]
pub(crate) struct BackendInfo {
    /// The name of the GPU or software renderer.
    pub(crate) name: String,
    /// Whether the CPU rasterises, as with Mesa's llvmpipe.
    pub(crate) is_software: bool,
    /// Whether draws make pixels that can be read back. False for the Null back end.
    pub(crate) rasterizes: bool,
    /// Whether anything comes of a draw: pixels, or a recording. If not, the renderer checks and counts its batches, but
    /// saves the work of encoding them.
    pub(crate) wants_draws: bool,
    /// Whether `present` shows anything.
    pub(crate) has_window: bool,
    /// The most texels along a side of a texture.
    pub(crate) max_texture_size: u32,
    /// The most samples a pixel in a renderbuffer.
    pub(crate) max_samples: u32,
    pub(crate) features: Features,
}

/// Whether the name of a renderer is that of one that runs on the CPU.
pub(super) fn is_software_renderer(name: &str) -> bool {
    // The last is in the name of Windows' own.
    let words = ["llvmpipe", "softpipe", "swiftshader", "software", "basic render driver"];
    words.iter().any(|word| name.to_lowercase().contains(word))
}

/// What a back end may lack, because WebGL2 or OpenGL 3.3 does. The public `Capabilities` has a field for each.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Features {
    /// [`RenderState::wireframe`](super::RenderState::wireframe).
    pub(crate) wireframe: bool,
    /// [`RenderState::depth_clamp`](super::RenderState::depth_clamp).
    pub(crate) depth_clamp: bool,
    /// [`AddressMode::ClampToBorder`](super::AddressMode::ClampToBorder).
    pub(crate) clamp_to_border: bool,
    /// [`AddressMode::MirrorClampToEdge`](super::AddressMode::MirrorClampToEdge).
    pub(crate) mirror_clamp: bool,
    /// GLSL's `noperspective` qualifier.
    pub(crate) noperspective: bool,
    /// Drawing into the float formats, and reading them back.
    pub(crate) float_render_targets: bool,
    /// GLSL 4.00, with an index into an array of samplers that may differ from triangle to triangle.
    pub(crate) sampler_indexing: bool,
}

impl Features {
    pub(crate) const ALL: Self = Self {
        wireframe: true,
        depth_clamp: true,
        clamp_to_border: true,
        mirror_clamp: true,
        noperspective: true,
        float_render_targets: true,
        sampler_indexing: true,
    };
}
