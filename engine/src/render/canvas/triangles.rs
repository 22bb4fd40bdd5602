//! Adds triangles to a 2D queue: transforms them to world space, culls them, clips them, and makes a command of them.
//!
//! This runs for every sprite, and is inlined into the canvas's calls so that a quad's loops are unrolled.
//! `marshlight bench sprites` and `marshlight bench spine` measure it.

use cgmath::Vector4;
use wide::f32x4;

use super::brush::{Brush, Vertex2};
use super::queue::{CommandStart, Queue};
use super::surface::Surface;
use super::vertex::{CanvasExtras, CanvasVertex};
use crate::base::{Affine, Color, Rect, Vec2, Vec3, vec2};
use crate::graphics::BlendFunc;

/// The state that a node applies to everything that it paints.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    /// From the node's space to world space.
    pub(crate) transform: Affine,
    /// Multiplies the vertex colours. Its alpha is the node's opacity.
    pub(crate) color: Color,
    pub(crate) global_z: f32,
    pub(crate) blend: BlendFunc,
    pub(crate) content_box: Rect,
}

/// What triangles are drawn onto and with.
#[derive(Clone, Copy)]
pub(crate) struct TriangleStyle<'a> {
    pub(crate) surface: &'a Surface,
    pub(crate) pen: &'a Pen,
    pub(crate) brush: &'a Brush<'a>,
}

/// A vertex as a node gives it, with its final colour.
pub(crate) struct SourceVertex<'a> {
    /// In the node's space.
    pub(crate) position: &'a Vec2,
    /// In pixels from the texture's top left corner.
    pub(crate) texel: &'a Vec2,
    /// Multiplied by the pen's colour, and premultiplied by alpha.
    pub(crate) color: [u8; 4],
}

impl Queue {
    /// Queues triangles whose vertices may differ in colour. A triangle with an index out of range is left out.
    #[inline(always)]
    pub(crate) fn push_triangles(&mut self, style: TriangleStyle<'_>, vertices: &[Vertex2], indices: &[u32]) {
        let tint = style.pen.color;
        let first_color = vertices.first().map_or(Color::WHITE, |vertex| vertex.color);
        let has_gradient = vertices.iter().any(|vertex| vertex.color != first_color);
        self.shader_needs.has_gradients |= has_gradient;
        let pack = |color: Color| (color * tint).to_premultiplied_rgba8();
        let shared_color = if has_gradient { None } else { Some(pack(first_color)) };
        let source = vertices.iter().map(|vertex| SourceVertex {
            position: &vertex.position,
            texel: &vertex.texel,
            color: shared_color.unwrap_or_else(|| pack(vertex.color)),
        });
        self.push(style, first_color.a, None, source, |first_vertex, queued| {
            for triangle in indices.as_chunks::<3>().0 {
                if triangle.iter().all(|&index| (index as usize) < vertices.len()) {
                    queued.extend(triangle.map(|index| first_vertex + index));
                }
            }
        });
    }

    /// Queues `vertices`, unless all of them are off the screen.
    ///
    /// `alpha` is the vertices' opacity, which also fades the brush's dark colour. `texture_size` replaces the size of
    /// the brush's texture as the unit of the texels. `push_indices` appends the indices, given that of the first
    /// vertex.
    #[inline(always)]
    pub(crate) fn push<'v>(
        &mut self,
        style: TriangleStyle<'_>,
        alpha: f32,
        texture_size: Option<Vec2>,
        vertices: impl Iterator<Item = SourceVertex<'v>>,
        push_indices: impl FnOnce(u32, &mut Vec<u32>),
    ) {
        let TriangleStyle { surface, pen, brush } = style;
        let start = CommandStart { vertex: self.vertices.len(), index: self.indices.len() };
        let (width, height) = brush.texture.map_or((1, 1), |texture| texture.size());
        let texel_size = texture_size.unwrap_or(vec2(width as f32, height as f32)).map(f32::recip);
        let [x_axis, y_axis, _, origin] = f32x4::transpose([0, 1, 2, 2].map(|row| pen.transform.rows[row]));
        let mut min = f32x4::splat(f32::MAX);
        let mut max = f32x4::splat(f32::MIN);
        self.vertices.extend(vertices.map(|SourceVertex { position, texel, color }| {
            let position = origin + x_axis * position.x + y_axis * position.y;
            min = min.fast_min(position);
            max = max.fast_max(position);
            CanvasVertex { position: xyz(position).into(), uv: [texel.x * texel_size.x, texel.y * texel_size.y], color }
        }));
        if surface.may_show(xyz(min), xyz(max)) {
            push_indices(start.vertex as u32, &mut self.indices);
            if !self.clip_planes.is_empty() {
                self.clip_planes.clip(&mut self.vertices, start.vertex, &mut self.indices, start.index);
            }
            if self.indices.len() > start.index && (brush.region.is_some() || brush.dark.is_some()) {
                self.shader_needs.has_dark_colors |= brush.dark.is_some();
                self.shader_needs.has_repeats |= brush.repeats != [false; 2];
                let extras = extras_of(brush, texel_size, pen.color * Color::WHITE.with_alpha(alpha));
                self.extras.resize(start.vertex, CanvasExtras::NONE);
                self.extras.resize(self.vertices.len(), extras);
            }
        }
        let blend = brush.blend.unwrap_or(pen.blend);
        let filter = brush.filter.unwrap_or(surface.filter);
        self.finish_command(start, pen.global_z, blend, brush.texture, filter);
    }
}

#[inline(always)]
fn xyz(lanes: f32x4) -> Vec3 {
    Vector4::from(lanes.to_array()).truncate()
}

#[inline]
fn extras_of(brush: &Brush<'_>, texel_size: Vec2, tint: Color) -> CanvasExtras {
    let region = brush.region.map_or(CanvasExtras::NONE.region, |region| {
        // Sampling stays between the centres of the region's outer texels, so that filtering reads nothing beyond it.
        let min = region.min() + vec2(0.5, 0.5);
        let max = region.max() - vec2(0.5, 0.5);
        [min.x * texel_size.x, min.y * texel_size.y, max.x.max(min.x) * texel_size.x, max.y.max(min.y) * texel_size.y]
    });
    let mut dark_and_slot = brush.dark.map_or([0; 4], |dark| (dark.with_alpha(1.0) * tint).to_premultiplied_rgba8());
    let [x_bit, y_bit] = CanvasExtras::REPEAT_BITS;
    let [repeats_x, repeats_y] = brush.repeats;
    dark_and_slot[3] = u8::from(repeats_x) * x_bit + u8::from(repeats_y) * y_bit;
    CanvasExtras { region, dark_and_slot }
}
