//! The device: opening it, its frame loop, and closing it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::capture::Capture;
use super::options::{Options, check_size, in_pixels};
use super::pacer::{PacedFrame, Pacer};
use super::window::Window;
use super::{headless, program_loop};
use crate::base::{Clipboard, Cursor, Event, Handle, IEventReceiver, Input, Randomizer, Result, ThreadPool, Timer};
use crate::gpu::{Backend, NullBackend};
use crate::io::FileSystem;
use crate::irr::IrrMeshLoader;
use crate::render::Renderer;
use crate::scene::{SceneManager, Services};
use crate::video::{DriverType, VideoDriver};

/// The root of the engine: it owns a scene manager, a video driver, a timer and, usually, a window.
///
/// ```
/// # use marshlight::prelude::*;
/// let device = Device::builder().driver(DriverType::Null).frame_limit(3).build()?;
/// let (driver, scene) = (device.video_driver(), device.scene_manager());
/// while device.run() {
///     driver.begin_scene(Color::BLACK)?;
///     scene.draw_all()?;
///     driver.end_scene()?;
/// }
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// Dropping the last handle [closes](Self::close) it. None of the handles that it gives out owns it, so animators and
/// receivers should capture those and not the device. Any number of devices may live in a process, each on the thread
/// that made it; those that have windows must share one thread.
#[doc(alias = "IrrlichtDevice")]
pub struct Device {
    services: Rc<Services>,
    scene: Handle<SceneManager>,
    randomizer: Handle<Randomizer>,
    window: RefCell<Option<Window>>,
    /// The builder's scale factor, which overrules the window's.
    scale_factor: Option<f64>,
    pacer: RefCell<Pacer>,
    capture: Rc<Capture>,
    is_closed: Cell<bool>,
}

impl Device {
    pub(super) fn open(options: Options) -> Result<Self> {
        let capture = Capture::new(&options)?;
        let wants_window = options.driver == DriverType::OpenGl && !options.headless;
        let window = if wants_window { Some(Window::open(&options)?) } else { None };
        let backend: Box<dyn Backend> = match (options.driver, &window) {
            (DriverType::Null, _) => Box::new(NullBackend::new()),
            (DriverType::OpenGl, Some(window)) => Box::new(window.create_backend()?),
            (DriverType::OpenGl, None) => Box::new(headless::open()?),
        };
        Self::with_backend(&options, capture, window, backend)
    }

    /// A device that draws with `backend`, into `window` if there is one.
    pub(super) fn with_backend(
        options: &Options,
        capture: Capture,
        mut window: Option<Window>,
        backend: Box<dyn Backend>,
    ) -> Result<Self> {
        let files = Handle::new(FileSystem::new());
        for file in &options.embedded_files {
            files.add_embedded(&file.path, file.bytes);
        }
        let size = window.as_ref().map_or(in_pixels(options.size, options.scale_factor.unwrap_or(1.0)), Window::size);
        let renderer = Renderer::new(backend, size)?;
        renderer.set_multisampling(options.samples);
        if let Some(capabilities) = options.capabilities {
            renderer.set_capabilities(capabilities);
        }
        let driver = VideoDriver::new(options.driver, renderer, files.grab());
        let capture = Rc::new(capture);
        let frame_capture = Rc::clone(&capture);
        driver.set_on_frame_end(Rc::new(move |driver| frame_capture.add_frame(driver)));
        let services = Services::new(driver, files, ThreadPool::new(options.threads));
        if let Some(window) = &mut window {
            window.connect(&services);
        }
        let scene = SceneManager::new(&services);
        scene.add_thread_safe_mesh_loader(IrrMeshLoader);
        services.scale_factor.set(options.scale_factor.or(window.as_ref().map(Window::scale_factor)).unwrap_or(1.0));
        Ok(Self {
            scene,
            randomizer: Handle::new(Randomizer::new(options.seed)),
            window: RefCell::new(window),
            scale_factor: options.scale_factor,
            pacer: RefCell::new(Pacer::new(options)),
            is_closed: Cell::new(false),
            services,
            capture,
        })
    }

    /// Starts a frame: delivers the window's events and moves the timer on.
    ///
    /// Returns `false` once the window was closed, the frame limit was reached, or the device was closed. While there
    /// is nothing to see, as when the window is minimised, it sleeps a little so that the loop does not spin.
    ///
    /// A page cannot block, so in a browser this shows nothing: on a canvas it logs an error and returns `false`. Use
    /// [`next_frame`](Self::next_frame) there.
    pub fn run(&self) -> bool {
        if !program_loop::CAN_BLOCK && self.has_window() {
            log::error!("`Device::run` would hang the page: loop on `device.next_frame().await`, inside `launch`");
            return false;
        }
        let Some(frame) = self.plan_frame() else { return false };
        if let Some(due) = frame.due {
            program_loop::sleep_until(due);
        }
        self.start_frame(&frame)
    }

    /// As [`run`](Self::run), for a loop that also runs in a browser. There it waits for the screen's next refresh, and
    /// lets the page run meanwhile. On a desktop it blocks as `run` does. Start such a loop with [`launch`](super::launch).
    #[doc(alias = "requestAnimationFrame")]
    pub async fn next_frame(&self) -> bool {
        let Some(frame) = self.plan_frame() else { return false };
        if let Some(due) = frame.due {
            program_loop::wait_until(due).await;
        }
        self.start_frame(&frame)
    }

    /// `None` if there are to be no more frames.
    fn plan_frame(&self) -> Option<PacedFrame> {
        if !self.is_running() {
            return None;
        }
        let (width, height) = self.services.driver.screen_size();
        let is_idle = width == 0 || height == 0 || self.window.borrow().as_ref().is_some_and(Window::is_hidden);
        self.pacer.borrow_mut().next_frame(is_idle, self.services.frame_interval.get())
    }

    fn start_frame(&self, frame: &PacedFrame) -> bool {
        let Services { driver, timer, input, cursor, frames, scale_factor, .. } = &*self.services;
        self.services.deliver_events();
        let events = match &mut *self.window.borrow_mut() {
            Some(window) => window.poll_events(&self.services),
            None => cursor.take_requested_position().map(Event::MouseMoved).into_iter().collect(),
        };
        self.post_events(events);
        input.start_frame();
        timer.tick(frame.step);
        frames.set(frames.get().ticked(frame.step));
        scale_factor.set(self.scale_factor());
        driver.renderer().set_discards_frames(!frame.is_visible);
        self.capture.is_last_frame.set(frame.is_last);
        self.is_running()
    }

    /// Delivers `event` as the window's events are: to the input state, the receiver, any GUI, the listeners, and
    /// then the animators. An event that is posted inside a callback waits until the callback has returned.
    ///
    /// Posting [`Event::CloseRequested`] ends the frame loop as the window's close button does.
    #[doc(alias = "postEventFromUser")]
    pub fn post_event(&self, event: Event) {
        self.post_events([event]);
    }

    /// Posts several events. Touches that follow each other reach an all-at-once listener as one set.
    pub fn post_events(&self, events: impl IntoIterator<Item = Event>) {
        self.services.post_events(events);
    }

    /// Gives every event to `receiver` first, in place of any earlier receiver.
    pub fn set_event_receiver(&self, receiver: impl IEventReceiver) {
        if !self.is_closed.get() {
            self.services.set_receiver(Some(Box::new(receiver)));
        }
    }

    /// Drops the event receiver.
    pub fn remove_event_receiver(&self) {
        self.services.set_receiver(None);
    }

    /// Ends the device now, whoever else owns it.
    ///
    /// It finishes any capture, drops every callback and the animators of every node that it made, empties the scenes
    /// and caches, frees what is on the GPU, and closes the window. Nodes that are left lose any kind that
    /// [could keep them alive](crate::scene::ISceneNode::outlives_device). Handles stay safe to use, but drawing is an
    /// error.
    #[doc(alias = "closeDevice")]
    pub fn close(&self) {
        let was_closed = self.is_closed.replace(true);
        if !was_closed && let Err(error) = self.capture.finish(&self.services.driver) {
            log::error!("{error}");
        }
        // The rest also runs for a device that is closed already, since animators may have been added after that.
        scopeguard::defer!(drop(self.window.take()));
        self.services.close();
    }

    /// The device's main scene.
    #[doc(alias = "getSceneManager")]
    pub fn scene_manager(&self) -> Handle<SceneManager> {
        self.scene.grab()
    }

    /// The driver, which draws the frames and holds the textures.
    #[doc(alias = "getVideoDriver")]
    pub fn video_driver(&self) -> Handle<VideoDriver> {
        self.services.driver.grab()
    }

    /// The clock that animators see.
    pub fn timer(&self) -> Handle<Timer> {
        self.services.timer.grab()
    }

    /// The state of keyboard, mouse, touch screen and gamepads.
    pub fn input(&self) -> Handle<Input> {
        self.services.input.grab()
    }

    /// Control of the mouse cursor.
    #[doc(alias = "getCursorControl")]
    pub fn cursor(&self) -> Handle<Cursor> {
        self.services.cursor.grab()
    }

    /// The system's clipboard or, with no window, one in memory.
    #[doc(alias = "getOSOperator")]
    pub fn clipboard(&self) -> Handle<Clipboard> {
        self.services.clipboard.grab()
    }

    /// The file system, which finds and reads files.
    pub fn file_system(&self) -> Handle<FileSystem> {
        self.services.files.grab()
    }

    /// Random numbers from the builder's seed.
    pub fn randomizer(&self) -> Handle<Randomizer> {
        self.randomizer.grab()
    }

    /// Whether the device shows its frames in a window.
    pub fn has_window(&self) -> bool {
        self.window.borrow().is_some()
    }

    /// The number of pixels to a point.
    pub fn scale_factor(&self) -> f64 {
        self.scale_factor.or(self.window.borrow().as_ref().map(Window::scale_factor)).unwrap_or(1.0)
    }

    /// Asks for a screen of this size in points. [`Event::Resized`] follows: at once if there is no window, and
    /// otherwise when the window system agrees.
    ///
    /// # Errors
    /// A side would have more than 32,768 pixels.
    pub fn set_size(&self, width: u32, height: u32) -> Result<()> {
        let pixels = in_pixels((width, height), self.scale_factor());
        check_size(pixels)?;
        if let Some(window) = &*self.window.borrow() {
            window.request_size((width, height), self.scale_factor);
            return Ok(());
        }
        self.post_event(Event::Resized(pixels.0, pixels.1));
        Ok(())
    }

    /// Changes the window's title, if there is a window.
    #[doc(alias = "setWindowCaption")]
    pub fn set_title(&self, title: &str) {
        if let Some(window) = &*self.window.borrow() {
            window.set_title(title);
        }
    }

    /// Switches the window, if there is one, to or from borderless full screen.
    pub fn set_fullscreen(&self, fullscreen: bool) {
        if let Some(window) = &*self.window.borrow() {
            window.set_fullscreen(fullscreen);
        }
    }

    fn is_running(&self) -> bool {
        !self.is_closed.get() && !self.services.is_close_requested()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.close();
    }
}

impl std::fmt::Debug for Device {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Device").field("driver", &*self.services.driver).finish_non_exhaustive()
    }
}
