//! A device's window: polls its events, and applies the program's title, size, cursor and text input to it.

use std::rc::Rc;
use std::time::{Duration, Instant};

use cgmath::{Vector2, Zero};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::{Ime, WindowEvent};
use winit::window::{CursorGrabMode, Fullscreen, WindowId};

use super::frame_limiter::FrameLimiter;
use super::system_clipboard::{Access, SystemClipboard};
#[cfg(all(unix, not(target_vendor = "apple")))]
use super::wayland_data::WaylandData;
use super::window_context::{WindowContext, WindowSystem};
use super::{event_loop, translate};
use crate::base::{Cursor, CursorIcon, Event, Rect, Result, Timer, Vec2, vec2};
use crate::device::gamepads::Gamepads;
use crate::device::options::{Options, in_pixels};
use crate::gpu::GliumBackend;
use crate::scene::Services;

/// A Wayland compositor that has not asked for another frame after this long is not showing the window.
const FRAME_REQUEST_TIMEOUT: Duration = Duration::from_millis(100);
/// How long a new window waits for a Wayland compositor to tell its scale.
const SCALE_TIMEOUT: Duration = Duration::from_secs(1);
/// How long the user must have stopped typing before an input method of X11 is told where the caret has gone.
const TYPING_PAUSE: Duration = Duration::from_millis(300);

pub(in crate::device) struct Window {
    /// `None` until the window is connected to its device.
    clipboard: Option<SystemClipboard>,
    #[cfg(all(unix, not(target_vendor = "apple")))]
    wayland_data: Option<Rc<WaylandData>>,
    gamepads: Gamepads,
    context: Rc<WindowContext>,
    /// Declared after `context`, so that the event loop is pumped once more after the window has been dropped.
    registration: EventRegistration,
    size: (u32, u32),
    mouse_position: Vec2,
    has_focus: bool,
    is_occluded: bool,
    /// Whether the window system has taken the window away. winit may then panic at any call for it.
    is_destroyed: bool,
    has_vsync: bool,
    limiter: FrameLimiter,
    /// On Wayland, since when a frame has been waiting for the compositor to ask for the next.
    awaits_frame_request_since: Option<Instant>,
    /// The state that was last applied. `None` if it has to be applied again.
    cursor: Option<CursorState>,
    /// The caret that was last applied. `None` while text input is off.
    caret: Option<Rect>,
    is_composing: bool,
    last_typed: Option<Instant>,
}

/// Stops the event loop from queueing a window's events when it is dropped.
struct EventRegistration(WindowId);

impl Drop for EventRegistration {
    fn drop(&mut self) {
        event_loop::unregister_window(self.0);
    }
}

#[derive(Clone, Copy, PartialEq)]
struct CursorState {
    visible: bool,
    grabbed: bool,
    icon: CursorIcon,
}

impl Window {
    pub(in crate::device) fn open(options: &Options) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(sanitize_title(&options.title))
            .with_inner_size(window_size(options.size, options.scale_factor))
            .with_resizable(options.resizable)
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        #[cfg(all(unix, not(target_vendor = "apple")))]
        let mut wayland_data = None;
        let open = |event_loop: &winit::event_loop::ActiveEventLoop| {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            {
                wayland_data = WaylandData::shared(event_loop.owned_display_handle());
            }
            WindowContext::open(event_loop, attributes, options.vsync).map(Rc::new)
        };
        let context = event_loop::open_window(open, |context| context.window.id())?;
        if context.system == WindowSystem::Wayland {
            learn_wayland_scale(&context, options);
        }
        Ok(Self {
            clipboard: None,
            #[cfg(all(unix, not(target_vendor = "apple")))]
            wayland_data,
            gamepads: Gamepads::new(),
            registration: EventRegistration(context.window.id()),
            size: context.window.inner_size().into(),
            mouse_position: vec2(0.0, 0.0),
            has_focus: true,
            is_occluded: false,
            is_destroyed: false,
            has_vsync: options.vsync,
            limiter: FrameLimiter::new(&context.window),
            awaits_frame_request_since: None,
            cursor: None,
            caret: None,
            is_composing: false,
            last_typed: None,
            context,
        })
    }

    /// Makes the clipboard of `services` the system's.
    pub(in crate::device) fn connect(&mut self, services: &Services) {
        let access = match self.context.system {
            #[cfg(all(unix, not(target_vendor = "apple")))]
            WindowSystem::Wayland => self.wayland_data.clone().map(Access::Wayland),
            _ => Some(Access::arboard()),
        };
        self.clipboard = access.map(|access| SystemClipboard::connect(services.clipboard.grab(), access));
    }

    /// A back end that draws with the window's OpenGL context. It must be dropped before the window.
    pub(in crate::device) fn create_backend(&self) -> Result<GliumBackend> {
        GliumBackend::new(Rc::clone(&self.context))
    }

    /// The size of the client area, in pixels.
    pub(in crate::device) fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(in crate::device) fn scale_factor(&self) -> f64 {
        self.context.window.scale_factor()
    }

    pub(in crate::device) fn is_hidden(&self) -> bool {
        let is_minimized = || self.live_window().is_some_and(|window| window.is_minimized() == Some(true));
        let is_not_asked_for =
            self.awaits_frame_request_since.is_some_and(|since| since.elapsed() > FRAME_REQUEST_TIMEOUT);
        self.is_occluded || is_not_asked_for || (!self.has_focus && is_minimized())
    }

    pub(in crate::device) fn set_title(&self, title: &str) {
        if let Some(window) = self.live_window() {
            window.set_title(&sanitize_title(title));
        }
    }

    pub(in crate::device) fn set_fullscreen(&self, fullscreen: bool) {
        if let Some(window) = self.live_window() {
            window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
    }

    pub(in crate::device) fn request_size(&self, points: (u32, u32), scale_factor: Option<f64>) {
        if let Some(window) = self.live_window() {
            _ = window.request_inner_size(window_size(points, scale_factor));
        }
    }

    fn live_window(&self) -> Option<&winit::window::Window> {
        if self.is_destroyed { None } else { Some(&self.context.window) }
    }

    /// Applies what the program has asked of the cursor, the text input, the clipboard and the gamepads. Then waits
    /// until the next frame is due on the screen, and returns the events since the last call.
    pub(in crate::device) fn poll_events(&mut self, services: &Services) -> Vec<Event> {
        let Services { cursor, input, timer, .. } = services;
        let grabbed = cursor.is_grabbed() && self.has_focus;
        self.update_cursor(cursor, grabbed);
        self.update_text_input(input.text_input_caret());
        if let Some(clipboard) = &self.clipboard {
            clipboard.flush();
        }
        self.wait_for_screen();

        let pending = event_loop::take_events(self.registration.0);
        let mut size = self.size;
        let mut events = Vec::new();
        for event in pending.events {
            self.note(&event);
            match event {
                WindowEvent::Resized(new_size) => size = new_size.into(),
                // A grabbed mouse reports its motion instead.
                WindowEvent::CursorMoved { .. } if grabbed => {}
                _ => translate::window_event(event, self.mouse_position, self.scale_factor(), input, &mut events),
            }
        }
        if self.is_destroyed {
            services.force_close();
            return events;
        }
        if pending.was_in_modal_loop {
            skip_time_since_last_frame(timer);
            // The modal loop takes the keyboard's events, so a key that came up in it would stay down for ever.
            events.splice(0..0, input.held_keys().into_iter().map(Event::KeyUp));
        }
        if grabbed && pending.mouse_motion != Vector2::zero() {
            events.push(Event::MouseMotion(pending.mouse_motion.map(|distance| distance as f32)));
        }
        // Some changes of size come with no event, such as a granted request on Wayland. On X11 all have one, and
        // asking would panic if another program had just destroyed the window.
        if self.context.system != WindowSystem::X11 {
            size = self.context.window.inner_size().into();
        }
        if std::mem::replace(&mut self.size, size) != size {
            self.context.resize_surface(size);
            events.push(Event::Resized(size.0, size.1));
        }
        #[cfg(all(unix, not(target_vendor = "apple")))]
        if let Some(data) = &self.wayland_data {
            data.dispatch();
            events.extend(data.take_dropped_files(&self.context.window).into_iter().map(Event::FileDropped));
        }
        self.gamepads.poll(input, &mut events);
        events
    }

    /// Updates what the window knows of itself from `event`.
    fn note(&mut self, event: &WindowEvent) {
        match *event {
            WindowEvent::Focused(has_focus) => self.has_focus = has_focus,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            WindowEvent::Destroyed => self.is_destroyed = true,
            WindowEvent::RedrawRequested => self.awaits_frame_request_since = None,
            WindowEvent::CursorMoved { position, .. } => self.mouse_position = translate::point(position),
            // An input method forgets where the caret is whenever it is turned off, as by a loss of the focus.
            WindowEvent::Ime(Ime::Enabled) => self.place_candidates(),
            WindowEvent::Ime(Ime::Preedit(ref text, _)) => self.is_composing = !text.is_empty(),
            WindowEvent::Ime(Ime::Commit(_) | Ime::Disabled) => self.is_composing = false,
            _ => {}
        }
        if let WindowEvent::KeyboardInput { .. } | WindowEvent::Ime(Ime::Preedit(..) | Ime::Commit(_)) = event {
            self.last_typed = Some(Instant::now());
        }
        if let WindowEvent::Focused(true) | WindowEvent::ScaleFactorChanged { .. } = event {
            self.limiter.update_rate(&self.context.window);
        }
        // On macOS a context must also be told when its window appears, or may have gone to another screen.
        if cfg!(target_os = "macos") && matches!(event, WindowEvent::Moved(_) | WindowEvent::Occluded(false)) {
            self.context.resize_surface(self.size);
        }
    }

    /// With vsync, waits until the screen can take another frame, in case the last frame's swap did not.
    fn wait_for_screen(&mut self) {
        // Frames that are not shown, such as those of a fast-forward, need not wait.
        if !self.context.has_swapped.take() {
            return;
        }
        if self.context.system == WindowSystem::Wayland {
            let deadline = *self.awaits_frame_request_since.get_or_insert_with(Instant::now) + FRAME_REQUEST_TIMEOUT;
            if self.has_vsync {
                event_loop::wait_for_event(self.registration.0, deadline, |event| {
                    *event == WindowEvent::RedrawRequested
                });
            }
        } else if self.has_vsync {
            self.limiter.wait();
        }
    }

    fn update_cursor(&mut self, cursor: &Cursor, grabbed: bool) {
        let window = &self.context.window;
        if let Some(to) = cursor.take_requested_position() {
            if let Err(error) = window.set_cursor_position(PhysicalPosition::new(to.x, to.y)) {
                log::warn!("the cursor cannot be moved: {error}");
            }
            // On macOS, moving the cursor ends its grab.
            self.cursor = None;
        }
        let wanted = CursorState { visible: cursor.is_visible() && !grabbed, grabbed, icon: cursor.icon() };
        if self.cursor == Some(wanted) {
            return;
        }
        window.set_cursor_visible(wanted.visible);
        window.set_cursor(translate::cursor_icon(wanted.icon));
        // Each system has only one of the two ways to grab.
        let grab = if wanted.grabbed {
            window.set_cursor_grab(CursorGrabMode::Locked).or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined))
        } else {
            window.set_cursor_grab(CursorGrabMode::None)
        };
        // A window that is not on the screen yet cannot grab, so a failed grab is tried again in the next frame.
        self.cursor = if wanted.grabbed && grab.is_err() { None } else { Some(wanted) };
    }

    fn update_text_input(&mut self, caret: Option<Rect>) {
        // Xlib loses text that an input method commits while the caret's new place is on its way.
        let is_typing = self.is_composing || self.last_typed.is_some_and(|time| time.elapsed() < TYPING_PAUSE);
        if self.context.system == WindowSystem::X11 && is_typing && caret.is_some() && self.caret.is_some() {
            return;
        }
        let last_caret = std::mem::replace(&mut self.caret, caret);
        if caret.is_some() != last_caret.is_some() {
            self.context.window.set_ime_allowed(caret.is_some());
        }
        if caret != last_caret {
            self.place_candidates();
        }
    }

    fn place_candidates(&self) {
        let Some(Rect { x, y, width, height }) = self.caret else { return };
        // X11 takes only a point, and puts the list below that.
        let y = if self.context.system == WindowSystem::X11 { y + height } else { y };
        // The systems count in integers as small as 16 bits.
        let [x, y, width, height] = [x, y, width, height].map(|pixels| pixels.clamp(0.0, f32::from(i16::MAX)));
        self.context.window.set_ime_cursor_area(PhysicalPosition::new(x, y), PhysicalSize::new(width, height));
    }
}

/// Finds a new window's scale before the program asks for it. Compositors with no fractional scaling tell it only once
/// the window has shown a frame.
fn learn_wayland_scale(context: &WindowContext, options: &Options) {
    let window = &context.window;
    // A monitor's scale is a whole number, so a window with any other scale than 1 has been told already.
    if window.scale_factor() == 1.0 && window.available_monitors().any(|monitor| monitor.scale_factor() != 1.0) {
        context.show_black_frame();
        let deadline = Instant::now() + SCALE_TIMEOUT;
        // No event tells of entering a monitor of scale 1, so that is looked for between short waits.
        while window.scale_factor() == 1.0 && window.current_monitor().is_none() && Instant::now() < deadline {
            event_loop::wait_for_event(window.id(), Instant::now() + Duration::from_millis(5), |_| false);
        }
        // A size in pixels was converted to points by the wrong scale.
        if options.scale_factor.is_some() {
            _ = window.request_inner_size(window_size(options.size, options.scale_factor));
        }
    }
    context.resize_surface(window.inner_size().into());
}

/// Keeps the time that the system held the thread off the clock, so that the scene goes on from where it stood.
fn skip_time_since_last_frame(timer: &Timer) {
    if !timer.is_stopped() {
        timer.stop();
        timer.start();
    }
}

/// The size to ask winit for. Window systems refuse a side of 0.
fn window_size((width, height): (u32, u32), scale_factor: Option<f64>) -> Size {
    let (width, height) = in_pixels((width, height), scale_factor.unwrap_or(1.0));
    match scale_factor {
        Some(_) => PhysicalSize::new(width.max(1), height.max(1)).into(),
        None => LogicalSize::new(width.max(1), height.max(1)).into(),
    }
}

/// Replaces control characters, because winit panics on a NUL in a title.
fn sanitize_title(title: &str) -> String {
    title.replace(char::is_control, " ")
}
