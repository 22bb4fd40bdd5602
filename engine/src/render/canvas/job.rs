//! Paint jobs: meshes that a node has made on a worker thread, and the canvas that they are drawn on.

use wide::f32x4;

use super::clipping::{ClipPlane, clip};
use super::command::ShaderNeeds;
use super::geometry::CanvasGeometry;
use super::surface::Surface;
use super::triangles::{Pen, extras_of, xyz};
use super::vertex::{CanvasExtras, CanvasVertex};
use crate::base::{Color, Mat4, Rect, Vec2, vec2};
use crate::graphics::{BlendFunc, Filter};

/// Painting that needs no node, and so can be done on any thread. See
/// [`Canvas::draw_job`](crate::video::Canvas::draw_job).
pub trait IPaintJob: Send + Sync {
    /// Draws the job's meshes, from back to front.
    fn paint(&self, canvas: &mut JobCanvas<'_>);
}

/// How a [paint job](IPaintJob) fills a mesh. It is a [`Brush`](super::Brush) that names its texture by number.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct JobBrush {
    /// An index into the textures that the job was queued with. `None`, or an index past them, is plain white.
    pub texture: Option<usize>,
    /// The size that the texture is taken to have, for texels and `region`. `None` for its real size.
    pub texture_size: Option<Vec2>,
    /// As [`Brush::region`](super::Brush::region).
    pub region: Option<Rect>,
    /// The texture filter, or `None` for the layer's.
    pub filter: Option<Filter>,
    /// The blend function, or `None` for the node's.
    pub blend: Option<BlendFunc>,
    /// As [`Brush::dark`](super::Brush::dark).
    pub dark: Option<Color>,
    /// As [`Brush::repeats`](super::Brush::repeats).
    pub repeats: [bool; 2],
}

/// What consecutive meshes of a job must agree in to share a command.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct RunStyle {
    /// An index into the job's textures.
    pub(super) texture: Option<usize>,
    pub(super) filter: Filter,
    pub(super) blend: BlendFunc,
}

/// Consecutive meshes of one job that have one style. A run starts where the one before it in its output ends.
pub(super) struct Run {
    pub(super) style: RunStyle,
    pub(super) vertex_end: u32,
    pub(super) index_end: u32,
}

/// What a few consecutive jobs have drawn. One thread fills it, and it is uploaded from where it lies.
// Aligned so that threads which fill neighbouring outputs share no cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct JobOutput {
    pub(super) geometry: CanvasGeometry,
    pub(super) runs: Vec<Run>,
    /// For each job, how many runs there were when it ended.
    pub(super) run_ends: Vec<usize>,
    pub(super) shader_needs: ShaderNeeds,
}

impl JobOutput {
    pub(super) fn clear(&mut self) {
        let Self { geometry, runs, run_ends, shader_needs } = self;
        geometry.clear();
        runs.clear();
        run_ends.clear();
        *shader_needs = ShaderNeeds::default();
    }
}

/// What a [paint job](IPaintJob) draws with. It has the transform, colour, blend function and clipping that the
/// [`Canvas`](crate::video::Canvas) had when the job was queued.
pub struct JobCanvas<'a> {
    pub(super) output: &'a mut JobOutput,
    pub(super) surface: &'a Surface,
    pub(super) pen: &'a Pen,
    pub(super) clip_planes: &'a [ClipPlane],
    /// `None` for an entry that has no texture.
    pub(super) texture_sizes: &'a [Option<Vec2>],
}

impl JobCanvas<'_> {
    /// The transform from the space that positions are given in to the world.
    pub fn transform(&self) -> Mat4 {
        self.pen.transform.into()
    }

    /// How many pixels a point of the layer covers, whatever the nodes' scales. It is 1 in the 3D world.
    pub fn pixels_per_point(&self) -> f32 {
        self.surface.pixels_per_point
    }

    /// The size in pixels of one of the job's textures. `None` if it has no such texture.
    #[inline]
    pub fn texture_size(&self, texture: usize) -> Option<Vec2> {
        *self.texture_sizes.get(texture)?
    }

    /// Draws triangles of one colour, with no back-face culling. Each vertex has a position and a texel, as a
    /// [`Vertex2`](super::Vertex2) does. A triangle that has an index out of range is left out.
    pub fn draw_mesh(&mut self, brush: &JobBrush, color: Color, positions: &[Vec2], texels: &[Vec2], indices: &[u32]) {
        let positions = &positions[..positions.len().min(texels.len())];
        let [x_axis, y_axis, _, origin] = f32x4::transpose([0, 1, 2, 2].map(|row| self.pen.transform.rows[row]));
        let to_world = move |position: Vec2| origin + x_axis * position.x + y_axis * position.y;
        if !self.may_show(positions, to_world) {
            return;
        }
        let real_size = brush.texture.and_then(|texture| self.texture_size(texture));
        let texel_size = brush.texture_size.or(real_size).unwrap_or(vec2(1.0, 1.0)).map(f32::recip);
        let packed = (color * self.pen.color).to_premultiplied_rgba8();

        let JobOutput { geometry, runs, run_ends, shader_needs } = &mut *self.output;
        let start = geometry.end();
        geometry.push_indices(start.vertex, positions.len(), indices);
        geometry.vertices.extend(positions.iter().zip(texels).map(move |(&position, texel)| CanvasVertex {
            position: xyz(to_world(position)).into(),
            uv: [texel.x * texel_size.x, texel.y * texel_size.y],
            color: packed,
        }));
        if !self.clip_planes.is_empty() {
            clip(self.clip_planes, geometry, start);
        }
        if geometry.indices.len() == start.index {
            geometry.vertices.truncate(start.vertex);
            return;
        }
        shader_needs.has_tints |= packed != [u8::MAX; 4];
        if brush.region.is_some() || brush.dark.is_some() {
            shader_needs.has_dark_colors |= brush.dark.is_some();
            shader_needs.has_repeats |= brush.repeats != [false; 2];
            let tint = self.pen.color * Color::WHITE.with_alpha(color.a);
            geometry.extras.resize(start.vertex, CanvasExtras::NONE);
            let extras = extras_of(brush.region, brush.dark, brush.repeats, texel_size, tint);
            geometry.extras.resize(geometry.vertices.len(), extras);
        }

        let style = RunStyle {
            texture: real_size.and(brush.texture),
            filter: brush.filter.unwrap_or(self.surface.filter),
            blend: brush.blend.unwrap_or(self.pen.blend),
        };
        let run = Run { style, vertex_end: geometry.vertices.len() as u32, index_end: geometry.indices.len() as u32 };
        let first_own_run = run_ends.last().copied().unwrap_or(0);
        match runs[first_own_run..].last_mut() {
            Some(last) if last.style == style => *last = run,
            _ => runs.push(run),
        }
    }

    /// Whether the box around `positions` may be on the screen.
    #[inline(always)]
    fn may_show(&self, positions: &[Vec2], to_world: impl Fn(Vec2) -> f32x4) -> bool {
        let Some(&first) = positions.first() else { return false };
        let first = to_world(first);
        // A mesh that shows nearly always has its first vertex on the screen too, which saves a pass over the rest.
        if self.surface.may_show(xyz(first), xyz(first)) {
            return true;
        }
        let (min, max) = positions.iter().fold((first, first), |(min, max), &position| {
            let position = to_world(position);
            (min.fast_min(position), max.fast_max(position))
        });
        self.surface.may_show(xyz(min), xyz(max))
    }
}

impl std::fmt::Debug for JobCanvas<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("JobCanvas").field("textures", &self.texture_sizes.len()).finish_non_exhaustive()
    }
}
