//! The driver's frame: begin, draw, end.

use std::cell::{Cell, RefCell};

use super::gl::GpuTexture;
use super::lines::Lines;
use super::pool::Pool;
use super::render_target::FullScreen;
use super::shader::ShaderInner;
use super::stats::RateMeter;
use super::{FrameStats, GpuResources, Image, Renderer, Skinning, Texture, Viewport};
use crate::base::{Color, Error, ErrorKind, Handle, Result};
use crate::io::{Cache, FileSystem};

/// What a device draws with.
#[doc(alias = "E_DRIVER_TYPE")]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum DriverType {
    /// OpenGL 3.3 or later, in a window or headless.
    #[default]
    OpenGl,
    /// Does everything but make pixels, and needs neither a display nor OpenGL. For tests and servers.
    Null,
}

/// Is shown each frame as it ends.
pub(crate) type FrameSink = Box<dyn FnMut(&VideoDriver) -> Result<()>>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    BetweenFrames,
    InFrame,
    InRenderTarget,
    Closed,
}

/// Draws frames and holds the textures.
///
/// ```
/// # use marshlight::prelude::*;
/// # let device = Device::builder().driver(DriverType::Null).build()?;
/// let (driver, scene) = (device.video_driver(), device.scene_manager());
/// scene.add_cube(10.0);
/// scene.add_camera([0.0, 0.0, -30.0], [0.0; 3]);
///
/// driver.begin_scene(Color::BLACK)?;
/// scene.draw_all()?;
/// driver.end_scene()?;
/// assert_eq!(driver.frame_stats().triangles, 12);
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "IVideoDriver")]
pub struct VideoDriver {
    driver_type: DriverType,
    phase: Cell<Phase>,
    size: Cell<(u32, u32)>,
    viewport: Cell<Option<Viewport>>,
    /// Set for frames that nobody will see.
    discarding: Cell<bool>,
    stats: Cell<FrameStats>,
    last_stats: Cell<FrameStats>,
    rate: RefCell<RateMeter>,
    sink: Cell<Option<FrameSink>>,
    pub(super) lines: RefCell<Lines>,
    pub(super) files: Handle<FileSystem>,
    pub(super) texture_cache: Handle<Cache<Texture>>,
    pub(super) textures: Pool<GpuTexture>,
    pub(super) shaders: Pool<ShaderInner>,
    pub(super) full_screen: FullScreen,
    /// `None` for the Null driver, and once closed.
    pub(super) renderer: RefCell<Option<Renderer>>,
}

impl VideoDriver {
    /// Starts a frame by clearing the picture to `background`. A frame that was never ended is abandoned.
    ///
    /// # Errors
    /// The device is closed, or OpenGL failed.
    #[doc(alias = "beginScene")]
    pub fn begin_scene(&self, background: Color) -> Result<()> {
        self.ensure_open().and(self.ensure_on_screen())?;
        self.forget_lines();
        self.last_stats.set(self.stats.take());
        self.render(|renderer| renderer.begin(self.screen_size(), background))?;
        self.phase.set(Phase::InFrame);
        Ok(())
    }

    /// Ends the frame, shows it in the window, and records it if the builder asked for that.
    ///
    /// # Errors
    /// No frame was begun, the device is closed, OpenGL failed, or the recording cannot be written.
    #[doc(alias = "endScene")]
    pub fn end_scene(&self) -> Result<()> {
        self.ensure_in_frame().and(self.ensure_on_screen())?;
        self.phase.set(Phase::BetweenFrames);
        self.flush_lines()?;
        self.render(|renderer| renderer.present())?;
        self.rate.borrow_mut().count_frame();
        if !self.is_discarding()
            && let Some(mut sink) = self.sink.take()
        {
            sink(self)?;
            self.sink.set(Some(sink));
        }
        Ok(())
    }

    /// Forgets what is in front, so that the next scene is drawn over all that came before.
    ///
    /// # Errors
    /// No frame was begun, or the device is closed.
    #[doc(alias = "clearZBuffer")]
    pub fn clear_depth(&self) -> Result<()> {
        self.ensure_in_frame()?;
        self.flush_lines()?;
        self.render(|renderer| renderer.clear_depth())
    }

    /// The part of the picture that scenes are drawn into.
    pub fn viewport(&self) -> Viewport {
        self.viewport.get().unwrap_or(Viewport::new(0, 0, u32::MAX, u32::MAX)).clipped_to(self.screen_size())
    }

    /// Draws scenes into this part of the picture from now on, or with `None` into all of it.
    ///
    /// # Errors
    /// OpenGL failed to draw the lines queued for the previous viewport.
    #[doc(alias = "setViewPort")]
    pub fn set_viewport(&self, viewport: impl Into<Option<Viewport>>) -> Result<()> {
        self.viewport.set(viewport.into());
        self.flush_lines()?;
        self.forget_lines();
        Ok(())
    }

    /// The picture's width and height in pixels.
    #[doc(alias = "getScreenSize")]
    pub fn screen_size(&self) -> (u32, u32) {
        self.size.get()
    }

    /// The picture as it is now: within a frame, what has been drawn so far, and after one, all of it.
    ///
    /// # Errors
    /// This is the Null driver, nothing has been drawn yet, or the device is closed.
    #[doc(alias = "createScreenShot")]
    pub fn screenshot(&self) -> Result<Image> {
        self.ensure_open()?;
        self.flush_lines()?;
        let no_pixels = || Error::new(ErrorKind::InvalidCall, "the Null driver makes no pixels to take a picture of");
        self.renderer.borrow().as_ref().ok_or_else(no_pixels)?.read_pixels()
    }

    /// Waits until the GPU has done all that it was given. For timing frames.
    pub fn wait_until_drawn(&self) {
        self.renderer.borrow().iter().for_each(Renderer::finish);
    }

    /// The work done since the last `begin_scene`.
    pub fn frame_stats(&self) -> FrameStats {
        self.stats.get()
    }

    /// Frames a second, measured over half a second; 0 until then.
    #[doc(alias = "getFPS")]
    pub fn frames_per_second(&self) -> f32 {
        self.rate.borrow().rate
    }

    /// How many objects are on the GPU.
    pub fn gpu_resources(&self) -> GpuResources {
        let (geometries, programs) = self.renderer.borrow().as_ref().map(Renderer::object_counts).unwrap_or_default();
        GpuResources { textures: self.textures.len(), geometries, programs: programs + self.shaders.len() }
    }

    /// Chooses where skinned meshes are bent from now on.
    pub fn set_skinning(&self, skinning: Skinning) {
        self.renderer.borrow_mut().iter_mut().for_each(|renderer| renderer.skinning = skinning);
    }

    /// Smooths edges with this many samples a pixel from the next frame on, in place of the builder's number. It takes
    /// as many as the GPU allows; 0 and 1 mean none.
    pub fn set_multisampling(&self, samples: u32) {
        self.renderer.borrow_mut().iter_mut().for_each(|renderer| renderer.set_samples(samples));
    }

    /// Whether the processor does the drawing, as with Mesa's llvmpipe. Multisampling and shadows cost much more there.
    pub fn is_software(&self) -> bool {
        self.renderer.borrow().as_ref().is_some_and(|renderer| renderer.is_software)
    }

    /// What it draws with.
    pub fn driver_type(&self) -> DriverType {
        self.driver_type
    }

    /// The name of the GPU or software renderer, or "none".
    pub fn renderer_name(&self) -> String {
        self.renderer.borrow().as_ref().map_or("none", Renderer::name).to_owned()
    }
}

impl VideoDriver {
    pub(crate) fn new(renderer: Option<Renderer>, size: (u32, u32), files: Handle<FileSystem>) -> Self {
        Self {
            driver_type: if renderer.is_some() { DriverType::OpenGl } else { DriverType::Null },
            phase: Cell::new(Phase::BetweenFrames),
            size: Cell::new(size),
            viewport: Cell::default(),
            discarding: Cell::default(),
            stats: Cell::default(),
            last_stats: Cell::default(),
            rate: RefCell::default(),
            sink: Cell::default(),
            lines: RefCell::default(),
            files,
            texture_cache: Handle::new(Cache::new()),
            textures: Pool::new(),
            shaders: Pool::new(),
            full_screen: FullScreen::default(),
            renderer: RefCell::new(renderer),
        }
    }

    /// The work of the frame before this one.
    pub(crate) fn last_frame_stats(&self) -> FrameStats {
        self.last_stats.get()
    }

    /// Takes effect at the next `begin_scene`.
    pub(crate) fn resize(&self, size: (u32, u32)) {
        self.size.set(size);
    }

    pub(crate) fn set_discarding(&self, discarding: bool) {
        self.discarding.set(discarding);
    }

    pub(crate) fn set_sink(&self, sink: FrameSink) {
        self.sink.set(Some(sink));
    }

    /// Frees the GPU objects, and then the context.
    pub(crate) fn close(&self) {
        self.phase.set(Phase::Closed);
        self.sink.take();
        self.texture_cache.clear();
        self.full_screen.clear();
        self.shaders.evict_all();
        self.textures.evict_all();
        self.renderer.take();
    }

    pub(crate) fn ensure_open(&self) -> Result<()> {
        if self.phase.get() == Phase::Closed { Err(Error::closed()) } else { Ok(()) }
    }

    pub(crate) fn ensure_in_frame(&self) -> Result<()> {
        self.ensure_open()?;
        if self.phase.get() != Phase::BetweenFrames {
            return Ok(());
        }
        Err(Error::new(ErrorKind::InvalidCall, "no frame has been begun: call VideoDriver::begin_scene first"))
    }

    fn ensure_on_screen(&self) -> Result<()> {
        let cause = "a frame cannot begin or end while a render target is drawn into";
        if self.phase.get() == Phase::InRenderTarget { Err(Error::new(ErrorKind::InvalidCall, cause)) } else { Ok(()) }
    }

    /// Sets the present frame aside for `work`, which always has pixels: they may be shown long after.
    pub(super) fn as_other_frame(&self, size: (u32, u32), work: impl FnOnce() -> Result<()>) -> Result<()> {
        let (phase, lines) = (self.phase.replace(Phase::InRenderTarget), self.lines.take());
        let (size, viewport, discarding) = (self.size.replace(size), self.viewport.take(), self.discarding.take());
        let outcome = work();
        self.ensure_open()?;
        self.phase.set(phase);
        self.lines.replace(lines);
        self.size.set(size);
        self.viewport.set(viewport);
        self.discarding.set(discarding);
        outcome
    }

    /// Does `work` if this frame has pixels.
    pub(super) fn render<R: Default>(&self, work: impl FnOnce(&mut Renderer) -> Result<R>) -> Result<R> {
        self.renderer.borrow_mut().as_mut().filter(|_| !self.is_discarding()).map_or_else(|| Ok(R::default()), work)
    }

    pub(super) fn count(&self, add: impl FnOnce(&mut FrameStats)) {
        let mut stats = self.stats.get();
        add(&mut stats);
        self.stats.set(stats);
    }

    fn is_discarding(&self) -> bool {
        let (width, height) = self.screen_size();
        self.discarding.get() || width == 0 || height == 0
    }
}

impl std::fmt::Debug for VideoDriver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "VideoDriver({:?}, {:?})", self.driver_type, self.screen_size())
    }
}
