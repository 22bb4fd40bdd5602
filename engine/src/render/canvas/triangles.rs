//! Adds triangles to a 2D queue: transforms them to world space, culls them, clips them, and makes a command of them.
//!
//! This runs for every sprite, and is inlined into the canvas's calls so that a quad's loops are unrolled.
//! `marshlight bench sprites` measures it.

use cgmath::Vector4;
use wide::f32x4;

use super::brush::{Brush, Vertex2};
use super::clipping::clip;
use super::queue::Queue;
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

impl Queue {
    /// Queues triangles, unless all of them are off the screen. A triangle with an index out of range is left out.
    #[inline(always)]
    pub(crate) fn push_triangles(&mut self, style: TriangleStyle<'_>, vertices: &[Vertex2], indices: &[u32]) {
        let TriangleStyle { surface, pen, brush } = style;
        let Some(first) = vertices.first() else { return };
        let [x_axis, y_axis, _, origin] = f32x4::transpose([0, 1, 2, 2].map(|row| pen.transform.rows[row]));
        let to_world = move |vertex: &Vertex2| origin + x_axis * vertex.position.x + y_axis * vertex.position.y;
        let mut min = f32x4::splat(f32::MAX);
        let mut max = f32x4::splat(f32::MIN);
        let mut has_gradient = false;
        for vertex in vertices {
            min = min.fast_min(to_world(vertex));
            max = max.fast_max(to_world(vertex));
            has_gradient |= f32x4::new(vertex.color.to_array()) != f32x4::new(first.color.to_array());
        }
        if !surface.may_show(xyz(min), xyz(max)) {
            return;
        }

        let (width, height) = brush.texture.map_or((1, 1), |texture| texture.size());
        let texel_size = vec2(width as f32, height as f32).map(f32::recip);
        let pack = |color: Color| (color * pen.color).to_premultiplied_rgba8();
        let first_color = pack(first.color);
        let geometry = &mut self.geometry;
        let start = geometry.end();
        geometry.vertices.extend(vertices.iter().map(move |vertex| CanvasVertex {
            position: xyz(to_world(vertex)).into(),
            uv: [vertex.texel.x * texel_size.x, vertex.texel.y * texel_size.y],
            color: first_color,
        }));
        if has_gradient {
            for (queued, vertex) in geometry.vertices[start.vertex..].iter_mut().zip(vertices) {
                queued.color = pack(vertex.color);
            }
        }
        self.shader_needs.has_gradients |= has_gradient;
        self.shader_needs.has_tints |= has_gradient || first_color != [u8::MAX; 4];
        geometry.push_indices(start.vertex, vertices.len(), indices);
        if !self.clip_planes.as_slice().is_empty() {
            clip(self.clip_planes.as_slice(), geometry, start);
        }
        if geometry.indices.len() > start.index && (brush.region.is_some() || brush.dark.is_some()) {
            self.shader_needs.has_dark_colors |= brush.dark.is_some();
            self.shader_needs.has_repeats |= brush.repeats != [false; 2];
            let tint = pen.color * Color::WHITE.with_alpha(first.color.a);
            let extras = extras_of(brush.region, brush.dark, brush.repeats, texel_size, tint);
            geometry.extras.resize(start.vertex, CanvasExtras::NONE);
            geometry.extras.resize(geometry.vertices.len(), extras);
        }
        let blend = brush.blend.unwrap_or(pen.blend);
        let filter = brush.filter.unwrap_or(surface.filter);
        self.finish_command(start, pen.global_z, blend, brush.texture, filter);
    }
}

#[inline(always)]
pub(super) fn xyz(lanes: f32x4) -> Vec3 {
    Vector4::from(lanes.to_array()).truncate()
}

/// The extras for those settings of a brush. `tint` multiplies the dark colour.
#[inline]
pub(super) fn extras_of(
    region: Option<Rect>,
    dark: Option<Color>,
    repeats: [bool; 2],
    texel_size: Vec2,
    tint: Color,
) -> CanvasExtras {
    let region = region.map_or(CanvasExtras::NONE.region, |region| {
        // Sampling stays between the centres of the region's outer texels, so that filtering reads nothing beyond it.
        let min = region.min() + vec2(0.5, 0.5);
        let max = region.max() - vec2(0.5, 0.5);
        [min.x * texel_size.x, min.y * texel_size.y, max.x.max(min.x) * texel_size.x, max.y.max(min.y) * texel_size.y]
    });
    let mut dark_and_slot = dark.map_or([0; 4], |dark| (dark.with_alpha(1.0) * tint).to_premultiplied_rgba8());
    let [x_bit, y_bit] = CanvasExtras::REPEAT_BITS;
    let [repeats_x, repeats_y] = repeats;
    dark_and_slot[3] = u8::from(repeats_x) * x_bit + u8::from(repeats_y) * y_bit;
    CanvasExtras { region, dark_and_slot }
}
