//! Descriptions of passes, of the draw calls in them, and of copies between them.

use super::ids::{BufferId, PipelineId, TextureId};
use super::texture::{Region, SamplerDesc, TextureView};

/// The most textures that one draw may sample. OpenGL 3.3 and WebGL2 both promise 16 to each stage.
pub(super) const MAX_TEXTURE_BINDINGS: usize = 32;

/// The most uniform blocks that one draw may read. OpenGL 3.3 and WebGL2 both promise 12 to each stage.
pub(super) const MAX_UNIFORM_BLOCK_BINDINGS: usize = 24;

/// What a pass draws into. It needs at least one attachment, and two must agree in size and samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PassDesc {
    pub(crate) color: Option<TextureView>,
    pub(crate) depth_stencil: Option<TextureView>,
    pub(crate) clear: Clear,
}

/// What the attachments are filled with as a pass begins. `None` keeps what is there.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Clear {
    /// The colour is treated as a fragment shader's output, so an sRGB attachment encodes it.
    pub(crate) color: Option<[f32; 4]>,
    pub(crate) depth: Option<f32>,
    pub(crate) stencil: Option<u8>,
    /// The part of the attachments that is filled. `None` is all of them.
    pub(crate) region: Option<Region>,
}

/// Everything that one draw reads. No binding carries over to the next draw.
#[derive(Clone, Copy)]
pub(crate) struct DrawCall<'a> {
    pub(crate) pipeline: PipelineId,
    pub(crate) viewport: Region,
    /// Together these must hold every attribute that the program uses. Each is read from its start.
    pub(crate) vertex_buffers: &'a [BufferId],
    /// The number of vertices that are drawn or, with `indices`, that the indices may refer to.
    pub(crate) vertex_count: usize,
    pub(crate) indices: Option<IndexRange>,
    /// 1 for a draw that is not instanced.
    pub(crate) instance_count: usize,
    pub(crate) textures: &'a [TextureBinding<'a>],
    pub(crate) uniform_blocks: &'a [UniformBlockBinding<'a>],
    /// Sets the uniforms that are outside blocks. It is a function so that the Null back end need not compute them.
    pub(crate) uniforms: &'a dyn Fn(&mut SetUniform<'_>),
    /// The value that the pipeline's stencil test compares and writes.
    pub(crate) stencil_reference: u8,
}

/// Gives a uniform its value, by its name in GLSL. A name that the program does not use is ignored.
pub(crate) type SetUniform<'a> = dyn FnMut(&str, UniformValue) + 'a;

/// A run of the indices in an index buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IndexRange {
    pub(crate) buffer: BufferId,
    pub(crate) start: usize,
    pub(crate) count: usize,
}

/// A texture for the sampler uniform `name`. It is ignored if the program does not use that name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureBinding<'a> {
    pub(crate) name: &'a str,
    pub(crate) texture: TextureId,
    pub(crate) sampler: SamplerDesc,
}

/// A uniform buffer for the uniform block `name`. It is ignored if the program does not use that name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct UniformBlockBinding<'a> {
    pub(crate) name: &'a str,
    pub(crate) buffer: BufferId,
}

/// The value of a uniform. A matrix is an array of its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum UniformValue {
    Bool(bool),
    Int(i32),
    Float(f32),
    Vec2([f32; 2]),
    Vec3([f32; 3]),
    Vec4([f32; 4]),
    Mat3([[f32; 3]; 3]),
    Mat4([[f32; 4]; 4]),
}

/// A copy from one texture to another. If the regions differ in size, the nearest texel is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Blit {
    pub(crate) source: TextureView,
    pub(crate) source_region: Region,
    pub(crate) destination: TextureView,
    pub(crate) destination_region: Region,
    /// Whether the rows are copied in reverse order.
    pub(crate) flip_y: bool,
}
