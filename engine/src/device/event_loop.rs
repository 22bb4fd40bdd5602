//! The window system's event loop, which all windows of a process share.
//!
//! winit allows one loop a process, ever, even if making it failed. So the loop, or that first error, is kept.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use cgmath::{Vector2, Zero};
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::WindowId;

use crate::base::{Error, ErrorKind, Result};

thread_local! {
    static SHARED: Result<RefCell<Shared>> =
        connect().map(|event_loop| RefCell::new(Shared { event_loop, pending: HashMap::new() }));
}

struct Shared {
    event_loop: EventLoop<()>,
    pending: HashMap<WindowId, PendingEvents>,
}

/// What has arrived for one window since it last took its events.
pub(super) struct PendingEvents {
    pub(super) events: Vec<WindowEvent>,
    /// The sum of the mouse's raw motion.
    pub(super) mouse_motion: Vector2<f64>,
}

impl Default for PendingEvents {
    fn default() -> Self {
        Self { events: Vec::new(), mouse_motion: Vector2::zero() }
    }
}

/// Runs inside the event loop, which is the only place where a window can be opened. Returns any window that it opened.
type WindowOpener<'a> = &'a mut dyn FnMut(&ActiveEventLoop) -> Option<WindowId>;

/// Queues each event for the window that it is for.
struct EventRouter<'a> {
    pending: &'a mut HashMap<WindowId, PendingEvents>,
    open_window: WindowOpener<'a>,
}

impl ApplicationHandler for EventRouter<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if let Some(pending) = self.pending.get_mut(&window) {
            pending.events.push(event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            for pending in self.pending.values_mut() {
                pending.mouse_motion += Vector2::from(delta);
            }
        }
    }

    /// `resumed` comes only once, so windows are opened here.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(window) = (self.open_window)(event_loop) {
            self.pending.insert(window, PendingEvents::default());
        }
    }
}

impl Shared {
    /// Handles the events that have arrived, without waiting for more.
    fn pump(&mut self, open_window: WindowOpener<'_>) {
        let mut router = EventRouter { pending: &mut self.pending, open_window };
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut router);
    }
}

/// Runs `open` inside the event loop, and starts to queue the events of the window that it returns.
pub(super) fn open_window<W>(
    open: impl FnOnce(&ActiveEventLoop) -> Result<W>,
    id_of: impl Fn(&W) -> WindowId,
) -> Result<W> {
    let mut open = Some(open);
    let mut opened = Err(no_display("its event loop did not start"));
    let mut open_once = |event_loop: &ActiveEventLoop| {
        opened = open.take()?(event_loop);
        opened.as_ref().ok().map(&id_of)
    };
    SHARED.with(|shared| -> Result<()> {
        shared.as_ref().map_err(Error::clone)?.borrow_mut().pump(&mut open_once);
        Ok(())
    })?;
    opened
}

/// Pumps the event loop, and takes what has been queued for `window`.
pub(super) fn take_events(window: WindowId) -> PendingEvents {
    let pending = with_shared(|shared| {
        shared.pump(&mut |_| None);
        shared.pending.get_mut(&window).map(std::mem::take)
    });
    pending.flatten().unwrap_or_default()
}

/// Stops queueing a closed window's events. It also pumps, because some systems only then take the window off the
/// screen.
pub(super) fn unregister_window(window: WindowId) {
    with_shared(|shared| {
        if shared.pending.remove(&window).is_some() {
            shared.pump(&mut |_| None);
        }
    });
}

/// Runs `work` with this thread's event loop. `None` if there is none, if it is running, or while the thread is ending.
fn with_shared<R>(work: impl FnOnce(&mut Shared) -> R) -> Option<R> {
    SHARED.try_with(|shared| Some(work(&mut *shared.as_ref().ok()?.try_borrow_mut().ok()?))).ok()?
}

fn connect() -> Result<EventLoop<()>> {
    // winit panics if a library that it loads at run time is missing, or on macOS off the main thread.
    match std::panic::catch_unwind(build_event_loop) {
        Ok(Ok(event_loop)) => Ok(event_loop),
        Ok(Err(EventLoopError::RecreationAttempt)) => {
            Err(no_display("all windows of a process must be opened on one thread, and another thread was first"))
        }
        Ok(Err(_)) if ["DISPLAY", "WAYLAND_DISPLAY"].iter().all(|name| std::env::var_os(name).is_none()) => {
            Err(no_display("there is no display, since neither DISPLAY nor WAYLAND_DISPLAY is set"))
        }
        // winit's message starts with a location in its own source.
        Ok(Err(error)) => {
            Err(no_display(format!("{}. {X11_ADVICE}", error.to_string().rsplit(": ").next().unwrap_or(""))))
        }
        Err(_) => Err(no_display(format!("the window system could not be started. {X11_ADVICE}"))),
    }
}

const X11_ADVICE: &str = "X11 needs a running server and, on Debian and Ubuntu, \
    `apt install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0`";

/// Allows the loop on any thread, since tests do not run on the main one.
fn build_event_loop() -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(all(unix, not(target_vendor = "apple")))]
    winit::platform::x11::EventLoopBuilderExtX11::with_any_thread(&mut builder, true);
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    builder.build()
}

pub(super) fn no_display(cause: impl std::fmt::Display) -> Error {
    let remedy = "To draw without a window, build the device with `headless(true)`";
    Error::new(ErrorKind::NoDisplay, format!("no window can be opened: {cause}. {remedy}"))
}
