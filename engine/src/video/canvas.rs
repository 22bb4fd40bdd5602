//! The 2D canvas: the public calls that queue 2D drawing. `render::canvas` sorts, batches and draws the queue.

use std::sync::Arc;

use super::driver::VideoDriver;
use crate::base::{Affine, Color, Error, Handle, Mat4, Rect, Result, Vec2, vec2};
use crate::graphics::{BlendFunc, Filter, Texture, Viewport};
use crate::render::{Brush, Fit, IPaintJob, Pen, Queue, Surface, TriangleStyle, Vertex2};

/// What [`ISceneNode::paint`](crate::scene::ISceneNode::paint) and [`VideoDriver::draw_2d`] draw with.
///
/// Positions are in the node's own space, and the node's colour, opacity, blend function and global z are applied.
/// Nothing is drawn at once: what is off the screen is culled, and the rest is queued, sorted and batched.
pub struct Canvas<'a> {
    pub(crate) queue: &'a mut Queue,
    pub(crate) surface: &'a Surface,
    pub(crate) driver: &'a VideoDriver,
    pub(crate) pen: Pen,
}

impl<'a> Canvas<'a> {
    /// The driver that will draw what is queued, for making textures while painting.
    #[inline]
    pub fn driver(&self) -> &'a VideoDriver {
        self.driver
    }

    /// The colour that multiplies every vertex colour. It starts as the node's displayed colour and opacity.
    #[inline]
    pub fn color(&self) -> Color {
        self.pen.color
    }

    /// Multiplies what the node draws next by `color`, instead of by the node's own colour and opacity.
    #[inline]
    pub fn set_color(&mut self, color: Color) {
        self.pen.color = color;
    }

    /// The node's blend function, which a [`Brush`] uses unless it has its own.
    #[inline]
    pub fn blend_func(&self) -> BlendFunc {
        self.pen.blend
    }

    /// The transform from the space that positions are given in to the world. It starts as the node's.
    #[inline]
    pub fn transform(&self) -> Mat4 {
        self.pen.transform.into()
    }

    /// Draws what the node draws next with `transform`, instead of the node's own. Its bottom row is ignored.
    #[inline]
    pub fn set_transform(&mut self, transform: Mat4) {
        self.pen.transform = transform.into();
    }

    /// Replaces the [`content_box`](Self::content_box), for a node that changes its size while it paints.
    #[inline]
    pub fn set_content_box(&mut self, content_box: Rect) {
        self.pen.content_box = content_box;
    }

    /// The rectangle of the node's content, in the node's space, where the anchor is at the origin.
    #[inline]
    pub fn content_box(&self) -> Rect {
        self.pen.content_box
    }

    /// A rectangle of the node's space outside which nothing is seen. `None` if there is no such bound.
    pub fn visible_box(&self) -> Option<Rect> {
        let Viewport { x, y, width, height } = self.surface.viewport;
        let pixels = Rect::new(x as f32, y as f32, width as f32, height as f32).corners();
        let points = pixels.map(|pixel| self.surface.to_point(self.pen.transform.into(), pixel));
        Rect::around(points.into_iter().collect::<Option<Vec<_>>>()?)
    }

    /// How many pixels a point of the layer covers, whatever the nodes' scales. It is 1 in the 3D world.
    pub fn pixels_per_point(&self) -> f32 {
        self.surface.pixels_per_point
    }

    /// The scale of the mip level that a texture is sampled from at `point`: 1, 1/2, 1/4 and so on. The texture is
    /// taken to have [`pixels_per_point`](Self::pixels_per_point) texels to a point. It is 1 in a layer that reads no
    /// mipmaps.
    pub fn mipmap_scale_at(&self, point: Vec2) -> f32 {
        const MIN_SCALE: f32 = 1.0 / 1024.0;
        if self.surface.filter != Filter::Trilinear {
            return 1.0;
        }
        let pixel_at = |x, y| self.surface.to_pixel(self.pen.transform.into(), point + vec2(x, y));
        let (Some(origin), Some(right), Some(above)) = (pixel_at(0.0, 0.0), pixel_at(1.0, 0.0), pixel_at(0.0, 1.0))
        else {
            return 1.0;
        };
        let scale = (right - origin).perp_dot(above - origin).abs().sqrt() / self.pixels_per_point();
        if scale < 1.0 { scale.log2().round().exp2().max(MIN_SCALE) } else { 1.0 }
    }

    /// Fills a rectangle.
    pub fn fill_rect(&mut self, rect: Rect, color: Color) {
        self.draw_quad(&Brush::default(), rect.corners().map(|corner| Vertex2::colored(corner, color)));
    }

    /// Draws the `region` of a texture, in pixels from its top left corner, upright into `rect`.
    #[doc(alias = "draw2DImage")]
    pub fn draw_texture(&mut self, texture: &Handle<Texture>, region: Rect, rect: Rect) {
        let corners = rect.corners();
        let texels = region.corners();
        // A texture's y runs down and the canvas's runs up, so the corners pair off in reverse.
        let vertices = std::array::from_fn(|index| Vertex2::textured(corners[index], texels[3 - index]));
        self.draw_quad(&Brush::textured(texture, region), vertices);
    }

    /// Draws a convex quad, from its four corners in order round it.
    #[inline]
    pub fn draw_quad(&mut self, brush: &Brush<'_>, corners: [Vertex2; 4]) {
        let style = TriangleStyle { surface: self.surface, pen: &self.pen, brush };
        self.queue.push_triangles(style, &corners, &[0, 1, 2, 0, 2, 3]);
    }

    /// Draws triangles, with no back-face culling. A triangle that has an index out of range is left out.
    #[doc(alias = "TrianglesCommand")]
    pub fn draw_triangles(&mut self, brush: &Brush<'_>, vertices: &[Vertex2], indices: &[u32]) {
        let style = TriangleStyle { surface: self.surface, pen: &self.pen, brush };
        self.queue.push_triangles(style, vertices, indices);
    }

    /// Queues a job that makes meshes, such as a skinned character's. They are drawn at this place in the order, with
    /// the canvas's present transform, colour, blend function, global z and clipping.
    ///
    /// A layer's jobs run once all its nodes have painted, and are then dropped. They run on all cores if they have
    /// enough vertices between them, so `vertex_count` should be about what the job will draw. In
    /// [`VideoDriver::draw_2d`] they run on the calling thread. The job's brushes refer to `textures` by index, where
    /// `None` is plain white.
    ///
    /// ```
    /// # use marshlight::prelude::*;
    /// use marshlight::video::{IPaintJob, JobBrush, JobCanvas};
    /// use std::sync::Arc;
    ///
    /// struct Sail([Vec2; 3]);
    ///
    /// impl IPaintJob for Sail {
    ///     fn paint(&self, canvas: &mut JobCanvas<'_>) {
    ///         canvas.draw_mesh(&JobBrush::default(), Color::WHITE, &self.0, &[vec2(0.0, 0.0); 3], &[0, 1, 2]);
    ///     }
    /// }
    ///
    /// # let device = Device::builder().driver(DriverType::Null).build()?;
    /// # let driver = device.video_driver();
    /// # driver.begin_scene(Color::BLACK)?;
    /// let sail = Arc::new(Sail([vec2(0.0, 0.0), vec2(40.0, 0.0), vec2(0.0, 90.0)]));
    /// driver.draw_2d(|canvas| canvas.draw_job(sail.clone(), 3, []))?;
    /// # Ok::<(), marshlight::Error>(())
    /// ```
    pub fn draw_job<'t>(
        &mut self,
        job: Arc<dyn IPaintJob>,
        vertex_count: usize,
        textures: impl IntoIterator<Item = Option<&'t Handle<Texture>>>,
    ) {
        self.queue.push_job(&self.pen, job, vertex_count, textures.into_iter());
    }

    /// Queues a call of `draw`, which draws with the driver when its turn comes. No clipping applies to what it draws.
    #[doc(alias = "CustomCommand")]
    pub fn draw_custom(&mut self, draw: impl FnOnce(&VideoDriver) -> Result<()> + 'static) {
        let driver = self.driver.weak_handle();
        let callback = move || draw(&*driver.upgrade().ok_or_else(Error::closed)?);
        self.queue.push_callback(self.pen.global_z, Box::new(callback));
    }

    /// Queues what follows at this global z, instead of the node's.
    pub fn set_global_z(&mut self, global_z: f32) {
        // Adding zero turns -0, which would sort first, into 0.
        self.pen.global_z = global_z + 0.0;
    }

    /// Keeps what `paint` draws together, at the current global z. Within the group, commands are sorted as usual.
    #[doc(alias = "GroupCommand")]
    pub fn group(&mut self, paint: impl FnOnce(&mut Self)) {
        let pen = self.pen;
        self.queue.begin_group(pen.global_z);
        paint(self);
        self.queue.end_group();
        self.pen = pen;
    }

    /// A [`group`](Self::group) that is clipped to the convex polygon with these corners.
    pub fn clipped(&mut self, corners: &[Vec2], paint: impl FnOnce(&mut Self)) {
        self.group(|canvas| {
            canvas.clip_group(corners);
            paint(canvas);
        });
    }

    /// Clips the rest of the open group to a convex polygon.
    pub(crate) fn clip_group(&mut self, corners: &[Vec2]) {
        let mut transform = self.pen.transform;
        if !self.surface.is_in_world() {
            // An overlay is seen straight on, so a shape that is tilted out of it clips as its outline does.
            transform.rows[2] = Affine::IDENTITY.rows[2];
        }
        self.queue.clip_group(corners, &transform);
    }

    /// A canvas that adds to `queue`, with a pen that changes nothing.
    pub(crate) fn new(queue: &'a mut Queue, surface: &'a Surface, driver: &'a VideoDriver) -> Self {
        let pen = Pen {
            transform: Affine::IDENTITY,
            color: Color::WHITE,
            global_z: 0.0,
            blend: BlendFunc::NORMAL,
            content_box: surface.overlay_rect().unwrap_or_default(),
        };
        Self { queue, surface, driver, pen }
    }
}

impl std::fmt::Debug for Canvas<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Canvas").field("content_box", &self.pen.content_box).finish_non_exhaustive()
    }
}

impl VideoDriver {
    /// Draws over the viewport at once, with no scene. Positions are in pixels from the viewport's bottom left corner.
    ///
    /// # Errors
    /// No frame was begun, the device is closed, a texture is another device's, or OpenGL failed.
    #[doc(alias = "draw2DRectangle")]
    pub fn draw_2d(&self, paint: impl FnOnce(&mut Canvas<'_>)) -> Result<()> {
        let mut queue = Queue::default();
        let surface = Surface::overlay(Fit::default(), self.viewport());
        paint(&mut Canvas::new(&mut queue, &surface, self));
        queue.run_jobs(&surface, None);
        self.renderer().draw_canvas(&mut queue, &surface)
    }
}
