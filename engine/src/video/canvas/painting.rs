//! The calls that queue 2D drawing.

use cgmath::Vector4;
use wide::f32x4;

use super::fit::Extent;
use super::queue::{Command, Work};
use super::{BlendFunc, Brush, CanvasVertex, Queue, Surface, Vertex2, VertexExtras};
use crate::base::{Affine, Color, Handle, Rect, Result, Vec2, vec2};
use crate::video::{Texture, VideoDriver};

/// What a node brings to all that it draws.
#[derive(Clone, Copy)]
pub(crate) struct Pen {
    pub(crate) transform: Affine,
    pub(crate) color: Color,
    pub(crate) global_z: f32,
    pub(crate) blend: BlendFunc,
    pub(crate) content_box: Rect,
}

/// What [`ISceneNode::paint`](crate::scene::ISceneNode::paint) and [`VideoDriver::draw_2d`] draw with.
///
/// Positions are in the node's own space, and its colour, opacity, blend function and global z are applied. Nothing is
/// drawn at once: what is off the screen is dropped, and the rest is queued, sorted and batched.
pub struct Canvas<'a> {
    pub(crate) queue: &'a mut Queue,
    pub(crate) surface: &'a Surface,
    pub(crate) driver: &'a VideoDriver,
    pub(crate) pen: Pen,
}

impl Canvas<'_> {
    /// The node's content, placed around its anchor.
    #[inline]
    pub fn content_box(&self) -> Rect {
        self.pen.content_box
    }

    /// A rectangle of the node's space outside which nothing is seen. `None` if there is no such bound.
    pub fn visible_box(&self) -> Option<Rect> {
        let crate::video::Viewport { x, y, width, height } = self.surface.viewport;
        let pixels = Rect::new(x as f32, y as f32, width as f32, height as f32).corners();
        let points = pixels.map(|pixel| self.surface.to_point(self.pen.transform.into(), pixel));
        Rect::around(points.into_iter().collect::<Option<Vec<_>>>()?)
    }

    /// How many pixels a point of the layer covers, whatever the nodes' scales; 1 in the 3D world.
    pub fn pixels_per_point(&self) -> f32 {
        self.surface.pixels_per_point
    }

    /// Fills a rectangle.
    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        self.draw_quad(&Brush::default(), rect.corners().map(|corner| Vertex2::colored(corner, color)));
    }

    /// Draws the `region` of a texture, in pixels from its top left corner, upright into `rect`.
    #[doc(alias = "draw2DImage")]
    pub fn draw_texture(&mut self, texture: &Handle<Texture>, region: Rect, rect: Rect) {
        let (corners, texels) = (rect.corners(), region.corners());
        let vertices = std::array::from_fn(|index| Vertex2::textured(corners[index], texels[3 - index]));
        self.draw_quad(&Brush::textured(texture, region), vertices);
    }

    /// Draws four corners that go round a convex shape.
    #[inline]
    pub fn draw_quad(&mut self, brush: &Brush<'_>, corners: [Vertex2; 4]) {
        self.add(brush, &corners, &[0, 1, 2, 0, 2, 3]);
    }

    /// Draws triangles, from either side. One that has an index out of range is left out.
    #[doc(alias = "TrianglesCommand")]
    pub fn draw_triangles(&mut self, brush: &Brush<'_>, vertices: &[Vertex2], indices: &[u32]) {
        self.add(brush, vertices, indices);
    }

    /// Calls `draw` when this place in the sorted queue has come, to draw with the driver. No clipping applies to it.
    #[doc(alias = "CustomCommand")]
    pub fn draw_custom(&mut self, draw: impl FnOnce(&VideoDriver) -> Result<()> + 'static) {
        self.queue.commands.push(Command { global_z: self.pen.global_z, work: Work::Custom(self.queue.custom.len()) });
        self.queue.custom.push(Some(Box::new(draw)));
    }

    /// Queues what follows at this global z, instead of the node's.
    pub fn set_global_z(&mut self, global_z: f32) {
        // Adding zero turns -0, which would sort first, into 0.
        self.pen.global_z = global_z + 0.0;
    }

    /// Keeps what `paint` draws together, at the present global z. Within the group it is sorted as usual.
    #[doc(alias = "GroupCommand")]
    pub fn group(&mut self, paint: impl FnOnce(&mut Self)) {
        let pen = self.pen;
        self.queue.begin_group(pen.global_z);
        paint(self);
        self.queue.end_group();
        self.pen = pen;
    }

    /// A [`group`](Self::group) of which only what is inside a convex shape is drawn.
    pub fn clipped(&mut self, corners: &[Vec2], paint: impl FnOnce(&mut Self)) {
        self.group(|canvas| {
            canvas.clip_group(corners);
            paint(canvas);
        });
    }

    /// Until the end of the group that is open.
    pub(crate) fn clip_group(&mut self, corners: &[Vec2]) {
        // An overlay is seen straight on, so a shape that is tilted out of it clips as its outline does.
        let flat = Affine { rows: [self.pen.transform.rows[0], self.pen.transform.rows[1], Affine::IDENTITY.rows[2]] };
        let is_overlay = matches!(self.surface.extent, Extent::Overlay(_));
        self.queue.add_edges(corners, if is_overlay { &flat } else { &self.pen.transform });
    }

    /// Triangles of one colour, whose indices are known to be in range. `texels` are of a texture that is `size`, if
    /// that is given.
    #[inline]
    pub(crate) fn draw_mesh(
        &mut self,
        brush: &Brush<'_>,
        color: Color,
        (positions, texels, indices): (&[Vec2], &[Vec2], &[u32]),
        size: Option<Vec2>,
    ) {
        let a_color = (color * self.pen.color).to_premultiplied_rgba8();
        let vertices = positions.iter().zip(texels).map(|(position, texel)| (position, texel, a_color));
        self.place(brush, (color.a, size), vertices, |first, all| {
            all.extend(indices.iter().map(|index| first + index))
        });
    }

    #[inline(always)]
    fn add(&mut self, brush: &Brush<'_>, vertices: &[Vertex2], indices: &[u32]) {
        let (first_color, tint) = (vertices.first().map_or(Color::WHITE, |vertex| vertex.color), self.pen.color);
        let plain = vertices
            .iter()
            .all(|vertex| vertex.color == first_color)
            .then(|| (first_color * tint).to_premultiplied_rgba8());
        self.queue.shading.has_gradients |= plain.is_none();
        let color_of = |vertex: &Vertex2| plain.unwrap_or_else(|| (vertex.color * tint).to_premultiplied_rgba8());
        let parts = vertices.iter().map(|vertex| (&vertex.position, &vertex.texel, color_of(vertex)));
        self.place(brush, (first_color.a, None), parts, |first, all| {
            let triangles = indices.as_chunks::<3>().0.iter();
            let whole = triangles.filter(|corners| corners.iter().all(|&index| (index as usize) < vertices.len()));
            whole.for_each(|corners| all.extend(corners.map(|index| first + index)));
        });
    }

    /// Takes positions to the world and, if any of them may be seen, makes a command of them with their texels and colours.
    #[inline(always)]
    fn place<'v>(
        &mut self,
        brush: &Brush<'_>,
        (alpha, size): (f32, Option<Vec2>),
        vertices: impl Iterator<Item = (&'v Vec2, &'v Vec2, [u8; 4])>,
        add_indices: impl FnOnce(u32, &mut Vec<u32>),
    ) {
        let (first, queue) = ((self.queue.vertices.len(), self.queue.indices.len()), &mut *self.queue);
        let (width, height) = brush.texture.map_or((1, 1), |texture| texture.size());
        let texel_size = size.unwrap_or(vec2(width as f32, height as f32)).map(f32::recip);
        let [along_x, along_y, _, origin] = f32x4::transpose([0, 1, 2, 2].map(|row| self.pen.transform.rows[row]));
        let (mut min, mut max) = (f32x4::splat(f32::MAX), f32x4::splat(f32::MIN));
        let lanes = |lanes: f32x4| Vector4::from(lanes.to_array()).truncate();
        queue.vertices.extend(vertices.map(|(position, texel, a_color)| {
            let position = origin + along_x * position.x + along_y * position.y;
            (min, max) = (min.fast_min(position), max.fast_max(position));
            CanvasVertex {
                a_position: lanes(position).into(),
                a_uv: [texel.x * texel_size.x, texel.y * texel_size.y],
                a_color,
            }
        }));
        if self.surface.sees(lanes(min), lanes(max)) {
            add_indices(first.0 as u32, &mut queue.indices);
            if !queue.edges.is_empty() {
                queue.clip(first);
            }
            if queue.indices.len() > first.1 && (brush.region.is_some() || brush.dark.is_some()) {
                queue.shading.has_dark_colors |= brush.dark.is_some();
                queue.extras.resize(first.0, VertexExtras::NONE);
                queue.extras.resize(
                    queue.vertices.len(),
                    extras_of(brush, texel_size, self.pen.color * Color::WHITE.with_alpha(alpha)),
                );
            }
        }
        let (blend, filter) = (brush.blend.unwrap_or(self.pen.blend), brush.filter.unwrap_or(self.surface.filter));
        queue.close_command(first, self.pen.global_z, blend, (brush.texture, filter));
    }
}

#[inline]
fn extras_of(brush: &Brush<'_>, texel: Vec2, tint: Color) -> VertexExtras {
    let a_region = brush.region.map_or(VertexExtras::NONE.a_region, |region| {
        // From the middle of its first texel to the middle of its last.
        let (min, max) = (region.min() + vec2(0.5, 0.5), region.max() - vec2(0.5, 0.5));
        [min.x * texel.x, min.y * texel.y, max.x.max(min.x) * texel.x, max.y.max(min.y) * texel.y]
    });
    let a_dark_and_slot = brush.dark.map_or([0; 4], |dark| (dark.with_alpha(1.0) * tint).to_premultiplied_rgba8());
    VertexExtras { a_region, a_dark_and_slot }.in_slot(0)
}

impl std::fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Canvas").field("content_box", &self.pen.content_box).finish_non_exhaustive()
    }
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(queue: &'a mut Queue, surface: &'a Surface, driver: &'a VideoDriver) -> Self {
        let content_box = if let Extent::Overlay(shown) = surface.extent { shown } else { Rect::default() };
        let pen = Pen {
            transform: Affine::IDENTITY,
            color: Color::WHITE,
            global_z: 0.0,
            blend: BlendFunc::NORMAL,
            content_box,
        };
        Self { queue, surface, driver, pen }
    }
}
