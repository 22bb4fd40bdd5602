//! What the driver has done, and what it holds.

use std::time::{Duration, Instant};

/// The work of one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameStats {
    /// Groups of triangles that the driver was given, each one geometry in one material at any number of places.
    pub batches: usize,
    /// OpenGL draw calls. The Null driver makes none.
    pub draw_calls: usize,
    /// Triangles that the driver was given: after frustum culling, with those that face away.
    #[doc(alias = "getPrimitiveCountDrawn")]
    pub triangles: usize,
    /// Vertices that the driver was given to skin.
    pub skinned_vertices: usize,
    /// Debugging lines.
    pub lines: usize,
}

/// How many objects a driver holds on the GPU. The Null driver counts only textures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuResources {
    /// Textures, cached or not.
    pub textures: usize,
    /// Geometries, each a vertex buffer and an index buffer.
    pub geometries: usize,
    /// Shader programs. There is one for each mix of features drawn so far, kept until the device closes.
    pub programs: usize,
}

/// Frames a second, averaged over half a second.
#[derive(Default)]
pub(super) struct RateMeter {
    since: Option<Instant>,
    frames: u32,
    pub(super) rate: f32,
}

impl RateMeter {
    pub(super) fn count_frame(&mut self) {
        let now = Instant::now();
        let Some(since) = self.since else { return self.since = Some(now) };
        self.frames += 1;
        if now - since >= Duration::from_millis(500) {
            *self = Self { since: Some(now), frames: 0, rate: self.frames as f32 / (now - since).as_secs_f32() };
        }
    }
}
