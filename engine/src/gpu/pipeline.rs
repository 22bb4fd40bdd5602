//! Descriptions of shader programs, and of the fixed-function state that a pipeline adds to one.

use super::ids::ProgramId;
use crate::base::{Error, ErrorKind};

/// The GLSL of a program. A stage with no `#version` line gets the back end's, and keeps its line numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProgramDesc<'a> {
    pub(crate) vertex: &'a str,
    pub(crate) fragment: &'a str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShaderStage {
    Vertex,
    Fragment,
}

/// Why a program could not be created.
#[derive(Debug)]
pub(crate) enum ProgramError {
    /// One stage does not compile. `log` is the compiler's own text.
    Compile { stage: ShaderStage, log: String },
    /// The stages do not link, or the back end cannot use them.
    Other(Error),
}

/// For the engine's own shaders, whose errors have no file or line that a user could mend.
impl From<ProgramError> for Error {
    fn from(error: ProgramError) -> Self {
        let cause = match error {
            ProgramError::Compile { log, .. } => log,
            ProgramError::Other(error) => error.to_string(),
        };
        Self::new(ErrorKind::Graphics, format!("OpenGL could not compile a shader: {cause}"))
    }
}

/// The active attributes and uniforms of a linked program.
#[derive(Debug, Default)]
pub(crate) struct ProgramInterface {
    pub(crate) attributes: Vec<ShaderVariable>,
    /// Each element of an array and each member of a struct is listed by itself, named as in GLSL.
    pub(crate) uniforms: Vec<ShaderVariable>,
}

#[derive(Debug)]
pub(crate) struct ShaderVariable {
    pub(crate) name: String,
    /// The type as GLSL spells it. `None` for a type that users' shaders cannot be given a value of.
    pub(crate) glsl_type: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PipelineDesc {
    pub(crate) program: ProgramId,
    pub(crate) state: RenderState,
}

/// The fixed-function state of a pipeline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RenderState {
    pub(crate) topology: Topology,
    pub(crate) cull: CullMode,
    /// Draws only the edges of triangles. Needs `Features::wireframe`.
    pub(crate) wireframe: bool,
    /// Anything but `Always` needs a depth attachment, as does `depth_write`.
    pub(crate) depth_compare: CompareFunction,
    pub(crate) depth_write: bool,
    /// Clamps depth to the near and far planes instead of clipping there. Needs `Features::depth_clamp`.
    pub(crate) depth_clamp: bool,
    pub(crate) depth_bias: Option<DepthBias>,
    /// `None` turns the stencil test off.
    pub(crate) stencil: Option<StencilMasks>,
    /// `None` replaces the colour that is there.
    pub(crate) blend: Option<BlendState>,
    pub(crate) color_write: bool,
}

impl RenderState {
    /// Filled triangles that overwrite the colour, with no culling and no tests.
    pub(crate) const DEFAULT: Self = Self {
        topology: Topology::Triangles,
        cull: CullMode::None,
        wireframe: false,
        depth_compare: CompareFunction::Always,
        depth_write: false,
        depth_clamp: false,
        depth_bias: None,
        stencil: None,
        blend: None,
        color_write: true,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Topology {
    Triangles,
    Lines,
    Points,
}

/// Which triangles are not drawn, by their winding on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CullMode {
    None,
    Clockwise,
    CounterClockwise,
}

/// How a new depth must compare with the stored one to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CompareFunction {
    Less,
    LessEqual,
    Equal,
    NotEqual,
    GreaterEqual,
    Greater,
    Always,
}

/// Pushes filled triangles away from the viewer, as `glPolygonOffset` does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DepthBias {
    /// In the smallest steps that the depth buffer can hold.
    pub(crate) constant: f32,
    /// Multiplies the change of depth from one pixel to the next.
    pub(crate) slope_scale: f32,
}

/// A stencil test for equality with the draw's reference value, which replaces the stored value where it passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StencilMasks {
    /// The bits that are compared.
    pub(crate) read: u8,
    /// The bits that are replaced.
    pub(crate) write: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlendState {
    pub(crate) color: BlendComponent,
    pub(crate) alpha: BlendComponent,
}

/// How the colour or the alpha of a fragment is combined with what is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlendComponent {
    /// The fragment times `source`, plus the stored value times `destination`.
    Add { source: BlendFactor, destination: BlendFactor },
    /// The lesser of the two.
    Min,
    /// The greater of the two.
    Max,
}

/// The back end's own copy of the public `BlendFactor`, which lives in `graphics`, a layer above.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlendFactor {
    Zero,
    One,
    SourceColor,
    OneMinusSourceColor,
    SourceAlpha,
    OneMinusSourceAlpha,
    DestinationAlpha,
    OneMinusDestinationAlpha,
    DestinationColor,
    OneMinusDestinationColor,
    SourceAlphaSaturate,
}
