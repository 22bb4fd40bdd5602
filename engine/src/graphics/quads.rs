//! Lists of quads that face the camera, such as particles. Each quad is one small record, and is drawn as an instance.

use std::mem::offset_of;
use std::rc::Rc;
use std::sync::{Mutex, PoisonError};

use bytemuck::{Pod, Zeroable};
use wide::{CmpEq, f32x4};

use super::{Geometry, Vertex};
use crate::base::{Aabb, Color, Handle, IntoVec2, IntoVec3, ThreadPool, Vec2, Vec3, vec3};
use crate::gpu::{VertexAttribute, VertexFormat, VertexLayout, VertexStep};

/// Fewer quads than this take about as long to fill in as waking the worker threads does.
const MIN_PARALLEL_QUADS: usize = 16_384;
const QUADS_PER_BATCH: usize = 4096;

/// A rectangle that is parallel to the screen, and shows the whole of its material's texture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// The centre, in world space.
    pub center: Vec3,
    /// The width and the height, in world units.
    pub size: Vec2,
    /// The rotation, in degrees anticlockwise.
    pub angle: f32,
    /// The colour of the four vertices.
    pub color: Color,
}

impl Quad {
    /// A white, upright quad.
    #[inline]
    pub fn new(center: impl IntoVec3, size: impl IntoVec2) -> Self {
        Self { center: center.into_vec3(), size: size.into_vec2(), angle: 0.0, color: Color::WHITE }
    }
}

/// A list of [`Quad`]s, for [`DrawContext::draw_quads`](crate::scene::DrawContext::draw_quads). Keep it from frame to
/// frame, and it reuses its memory.
#[derive(Clone)]
pub struct Quads {
    /// The square from -0.5 to 0.5 that each quad is an instance of.
    pub(crate) shape: Handle<Geometry>,
    /// Shared with the draw lists while a frame is drawn.
    pub(crate) list: Rc<QuadList>,
}

#[derive(Clone, Default)]
pub(crate) struct QuadList {
    pub(crate) quads: Vec<PackedQuad>,
    /// The box around the centres.
    pub(crate) centers: Aabb,
    /// The colour of the quads, if all have the same one.
    pub(crate) uniform_color: Option<Color>,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct PackedQuad {
    pub(crate) center: [f32; 3],
    pub(crate) radians: f32,
    pub(crate) size: [f32; 2],
    pub(crate) color: [u8; 4],
}

pub(crate) static QUAD_LAYOUT: VertexLayout = VertexLayout::of::<PackedQuad>(
    VertexStep::Instance,
    &[
        VertexAttribute::new("i_center_and_angle", VertexFormat::Float4, offset_of!(PackedQuad, center)),
        VertexAttribute::new("i_size", VertexFormat::Float2, offset_of!(PackedQuad, size)),
        VertexAttribute::new("i_color", VertexFormat::Unorm8x4, offset_of!(PackedQuad, color)),
    ],
);

/// The least and the greatest centre and colour of some quads.
#[derive(Clone, Copy)]
struct Ranges {
    min: [f32x4; 2],
    max: [f32x4; 2],
}

impl Ranges {
    const EMPTY: Self = Self { min: [f32x4::new([f32::MAX; 4]); 2], max: [f32x4::new([f32::MIN; 4]); 2] };

    #[inline(always)]
    fn include(&mut self, other: Self) {
        self.min = [self.min[0].fast_min(other.min[0]), self.min[1].fast_min(other.min[1])];
        self.max = [self.max[0].fast_max(other.max[0]), self.max[1].fast_max(other.max[1])];
    }
}

impl Quads {
    /// An empty list.
    pub fn new() -> Self {
        let vertex =
            |[u, v]: [f32; 2]| Vertex::new([u - 0.5, 0.5 - v, 0.0]).with_normal(-Vec3::unit_z()).with_uv([u, v]);
        let vertices = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(vertex);
        Self { shape: Geometry::from_valid(vertices.into(), vec![0, 1, 2, 0, 2, 3]), list: Rc::default() }
    }

    /// Replaces the list by `quad_at(0)` to `quad_at(count - 1)`, which are drawn in that order. A long list is filled
    /// in on the threads of `pool`, if there is one. A quad whose centre, size or angle is not finite does not show.
    pub fn fill(&mut self, pool: Option<&ThreadPool>, count: usize, quad_at: impl Fn(usize) -> Quad + Sync) {
        let list = Rc::make_mut(&mut self.list);
        list.quads.resize(count, PackedQuad::zeroed());
        let all_ranges = Mutex::new(Ranges::EMPTY);
        let fill_batch = |(batch, packed): (usize, &mut [PackedQuad])| {
            let mut ranges = Ranges::EMPTY;
            for (index, packed) in (batch * QUADS_PER_BATCH..).zip(packed) {
                *packed = pack(quad_at(index), &mut ranges);
            }
            all_ranges.lock().unwrap_or_else(PoisonError::into_inner).include(ranges);
        };
        let batches = list.quads.chunks_mut(QUADS_PER_BATCH).enumerate();
        match pool {
            Some(pool) if count >= MIN_PARALLEL_QUADS => pool.for_each(batches, fill_batch),
            _ => batches.for_each(fill_batch),
        }

        let Ranges { min, max } = all_ranges.into_inner().unwrap_or_else(PoisonError::into_inner);
        let [low, high] = [min[0], max[0]].map(f32x4::to_array).map(|[x, y, z, _]| vec3(x, y, z));
        list.centers = if low.x <= high.x { Aabb::new(low, high) } else { Aabb::default() };
        let [r, g, b, a] = min[1].to_array();
        list.uniform_color = min[1].cmp_eq(max[1]).all().then_some(Color::rgba(r, g, b, a));
    }

    /// The number of quads.
    pub fn len(&self) -> usize {
        self.list.quads.len()
    }

    /// Whether there are no quads.
    pub fn is_empty(&self) -> bool {
        self.list.quads.is_empty()
    }
}

#[inline(always)]
fn pack(quad: Quad, ranges: &mut Ranges) -> PackedQuad {
    let Quad { center, size, angle, color } = quad;
    let place = f32x4::new([center.x, center.y, center.z, angle]);
    if !(place.is_finite() & f32x4::new([size.x, size.y, 0.0, 0.0]).is_finite()).all() {
        return PackedQuad::zeroed();
    }
    let color = if f32x4::new(color.to_array()).is_finite().all() { color } else { Color::WHITE };
    let values = [place, f32x4::new(color.to_array())];
    ranges.include(Ranges { min: values, max: values });
    PackedQuad { center: center.into(), radians: angle.to_radians(), size: size.into(), color: color.to_rgba8() }
}

impl Default for Quads {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for Quads {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Quads({})", self.len())
    }
}
