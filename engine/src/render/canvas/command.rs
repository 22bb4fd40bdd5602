//! The commands in a 2D queue, and the state that decides which of them can share a batch.

use std::ops::Range;

use crate::base::Handle;
use crate::graphics::{BlendFunc, Filter, Texture};

#[derive(Clone)]
pub(crate) struct Command {
    pub(super) global_z: f32,
    pub(crate) kind: CommandKind,
}

#[derive(Clone)]
pub(crate) enum CommandKind {
    Triangles(Triangles),
    /// Calls a user's function. `index` is into the queue's callbacks.
    Callback {
        index: usize,
    },
    /// Stands for what a paint job will draw, until the queue's jobs are run. `index` is into those.
    Job {
        index: usize,
        stencil: StencilState,
    },
}

/// A run of a queue's vertices and indices that has one texture and one state.
#[derive(Clone)]
pub(crate) struct Triangles {
    pub(crate) state: DrawState,
    /// An index into the queue's textures.
    pub(super) texture: u32,
    pub(super) source: Source,
    pub(super) vertices: Range<u32>,
    pub(super) indices: Range<u32>,
}

/// Which of a queue's geometries holds a command's triangles.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Own,
    /// An index into the outputs of the queue's jobs.
    JobOutput(u32),
}

/// What the commands of one batch must agree in.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DrawState {
    pub(crate) blend: BlendFunc,
    pub(crate) stencil: StencilState,
}

/// How a command uses the stencil buffer, in which each open stencil has one bit.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct StencilState {
    /// A pixel is drawn only if these bits of the buffer equal those of `reference`.
    pub(crate) read_mask: u8,
    pub(crate) reference: u8,
    /// If not 0, the command draws a stencil's shape: it writes no colour, and copies this bit from `reference`.
    pub(crate) write_mask: u8,
    /// Texels with this alpha or less are not part of the shape.
    pub(crate) alpha_threshold: f32,
}

/// A texture with the filter that it is sampled by.
pub(crate) struct SampledTexture {
    /// `None` for plain white.
    pub(crate) texture: Option<Handle<Texture>>,
    pub(crate) filter: Filter,
}

/// The shader features that some triangle of a queue needs. A software renderer is faster without them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct ShaderNeeds {
    /// Whether the vertices of some triangle differ in colour.
    pub(crate) has_gradients: bool,
    /// Whether some vertex is not opaque white.
    pub(crate) has_tints: bool,
    pub(crate) has_dark_colors: bool,
    pub(crate) has_repeats: bool,
}

impl ShaderNeeds {
    pub(super) fn include(&mut self, other: Self) {
        let Self { has_gradients, has_tints, has_dark_colors, has_repeats } = other;
        self.has_gradients |= has_gradients;
        self.has_tints |= has_tints;
        self.has_dark_colors |= has_dark_colors;
        self.has_repeats |= has_repeats;
    }
}
