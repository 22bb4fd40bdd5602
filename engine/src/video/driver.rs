//! The video driver: the public face of a device's renderer, with its frames, settings and statistics.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use super::frame_rate::FrameRateMeter;
use crate::base::{Color, Handle, Result, WeakHandle};
use crate::graphics::{Environment, Image, Skinning, Texture, Viewport};
use crate::io::{Cache, FileSystem};
use crate::render::{Capabilities, FrameStats, GpuResources, Renderer};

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

/// Called at the end of each frame that has pixels, for screenshots and recordings.
type FrameCallback = Rc<dyn Fn(&VideoDriver) -> Result<()>>;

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
    renderer: Renderer,
    frame_rate: RefCell<FrameRateMeter>,
    on_frame_end: RefCell<Option<FrameCallback>>,
    /// The driver's own handle, by which a canvas's custom commands find it when their turn comes.
    weak_self: OnceCell<WeakHandle<Self>>,
    pub(super) files: Handle<FileSystem>,
    pub(super) texture_cache: Handle<Cache<Texture>>,
    pub(super) environment_cache: Handle<Cache<Environment>>,
}

impl VideoDriver {
    /// Starts a frame by clearing the screen to `background`. A frame that was never ended is abandoned.
    ///
    /// # Errors
    /// The device is closed, or OpenGL failed.
    #[doc(alias = "beginScene")]
    pub fn begin_scene(&self, background: Color) -> Result<()> {
        self.renderer.begin_frame(background)
    }

    /// Ends the frame, shows it in the window, and records it if the builder asked for that.
    ///
    /// # Errors
    /// No frame was begun, the device is closed, OpenGL failed, or the recording cannot be written.
    #[doc(alias = "endScene")]
    pub fn end_scene(&self) -> Result<()> {
        self.renderer.end_frame()?;
        self.frame_rate.borrow_mut().count_frame();
        let callback = self.on_frame_end.borrow().clone();
        match callback {
            Some(callback) if !self.renderer.is_discarding() => callback(self),
            _ => Ok(()),
        }
    }

    /// Clears the depth buffer, so that the next scene is drawn over all that came before.
    ///
    /// # Errors
    /// No frame was begun, or the device is closed.
    #[doc(alias = "clearZBuffer")]
    pub fn clear_depth(&self) -> Result<()> {
        self.renderer.clear_depth()
    }

    /// The part of the screen that scenes are drawn into.
    pub fn viewport(&self) -> Viewport {
        self.renderer.viewport()
    }

    /// Draws scenes into this part of the screen from here on, or with `None` into all of it.
    ///
    /// # Errors
    /// OpenGL failed to draw the lines queued for the previous viewport.
    #[doc(alias = "setViewPort")]
    pub fn set_viewport(&self, viewport: impl Into<Option<Viewport>>) -> Result<()> {
        self.renderer.set_viewport(viewport.into())
    }

    /// The screen's width and height in pixels.
    #[doc(alias = "getScreenSize")]
    pub fn screen_size(&self) -> (u32, u32) {
        self.renderer.screen_size()
    }

    /// The screen's pixels. Within a frame they hold what has been drawn so far, and after a frame all of it.
    ///
    /// # Errors
    /// This is the Null driver, nothing has been drawn yet, or the device is closed.
    #[doc(alias = "createScreenShot")]
    pub fn screenshot(&self) -> Result<Image> {
        self.renderer.screenshot()
    }

    /// Waits until the GPU has done all that it was given. Use this to time frames.
    pub fn wait_until_drawn(&self) {
        self.renderer.finish();
    }

    /// The work done since the last `begin_scene`.
    pub fn frame_stats(&self) -> FrameStats {
        self.renderer.frame_stats()
    }

    /// Frames a second, measured over half a second. It is 0 until the first half second has passed.
    #[doc(alias = "getFPS")]
    pub fn frames_per_second(&self) -> f32 {
        self.frame_rate.borrow().frames_per_second
    }

    /// How many objects are on the GPU.
    pub fn gpu_resources(&self) -> GpuResources {
        self.renderer.gpu_resources()
    }

    /// The techniques and the optional features that the driver uses.
    pub fn capabilities(&self) -> Capabilities {
        self.renderer.capabilities()
    }

    /// Uses these techniques and features for all later drawing. A feature that the renderer lacks stays off, which
    /// [`capabilities`](Self::capabilities) then shows.
    pub fn set_capabilities(&self, capabilities: Capabilities) {
        self.renderer.set_capabilities(capabilities);
    }

    /// Chooses where meshes are skinned from here on.
    pub fn set_skinning(&self, skinning: Skinning) {
        self.renderer.set_skinning(skinning);
    }

    /// Smooths edges with this many samples a pixel from the next frame on, in place of the builder's number. The
    /// number is lowered to what the GPU allows. 0 and 1 mean no multisampling.
    pub fn set_multisampling(&self, samples: u32) {
        self.renderer.set_multisampling(samples);
    }

    /// Whether the processor does the drawing, as with Mesa's llvmpipe. Multisampling and shadows cost much more there.
    pub fn is_software(&self) -> bool {
        self.renderer.backend_info().is_some_and(|info| info.is_software)
    }

    /// The type of driver that the device was built with.
    pub fn driver_type(&self) -> DriverType {
        self.driver_type
    }

    /// The name of the GPU or software renderer, or "none".
    pub fn renderer_name(&self) -> String {
        self.renderer.backend_info().map_or("none", |info| &info.name).to_owned()
    }
}

impl VideoDriver {
    pub(crate) fn new(driver_type: DriverType, renderer: Renderer, files: Handle<FileSystem>) -> Handle<Self> {
        let driver = Handle::new(Self {
            driver_type,
            renderer,
            frame_rate: RefCell::default(),
            on_frame_end: RefCell::default(),
            weak_self: OnceCell::new(),
            files,
            texture_cache: Handle::new(Cache::new()),
            environment_cache: Handle::new(Cache::new()),
        });
        driver.weak_self.get_or_init(|| driver.downgrade());
        driver
    }

    /// What a scene's passes draw with.
    pub(crate) fn renderer(&self) -> &Renderer {
        &self.renderer
    }

    pub(super) fn weak_handle(&self) -> WeakHandle<Self> {
        self.weak_self.get().cloned().unwrap_or_else(WeakHandle::dead)
    }

    /// The work of the frame before the current one.
    pub(crate) fn last_frame_stats(&self) -> FrameStats {
        self.renderer.last_frame_stats()
    }

    /// Changes the size of the screen. The framebuffer follows at the next `begin_scene`.
    pub(crate) fn resize(&self, size: (u32, u32)) {
        self.renderer.set_screen_size(size);
    }

    pub(crate) fn set_on_frame_end(&self, callback: FrameCallback) {
        self.on_frame_end.replace(Some(callback));
    }

    /// Drops the callbacks and the cached textures and environments, and then frees the GPU resources and the context.
    pub(crate) fn close(&self) {
        self.on_frame_end.take();
        self.texture_cache.clear();
        self.environment_cache.clear();
        self.renderer.close();
    }

    pub(crate) fn ensure_open(&self) -> Result<()> {
        self.renderer.ensure_open()
    }

    /// Fails unless a frame or a render target is being drawn.
    pub(crate) fn ensure_in_frame(&self) -> Result<()> {
        self.renderer.ensure_in_frame()
    }
}

impl std::fmt::Debug for VideoDriver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "VideoDriver({:?}, {:?})", self.driver_type, self.screen_size())
    }
}
