//! The window system's event loop, which all windows of a process share.
//!
//! winit allows one loop a process, ever, even if making it failed. So the loop, or that first error, is kept.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::WindowId;

use crate::base::{Error, ErrorKind, Result};

thread_local! {
    static SHARED: Result<RefCell<Shared>> = connect().map(|event_loop| Shared { event_loop, inboxes: HashMap::new() }.into());
}

struct Shared {
    event_loop: EventLoop<()>,
    inboxes: HashMap<WindowId, Inbox>,
}

/// What has come for one window since it last asked.
#[derive(Default)]
pub(super) struct Inbox {
    pub(super) events: Vec<WindowEvent>,
    pub(super) mouse_motion: (f64, f64),
}

struct Sorter<'a> {
    inboxes: &'a mut HashMap<WindowId, Inbox>,
    errand: &'a mut dyn FnMut(&ActiveEventLoop) -> Option<WindowId>,
}

impl ApplicationHandler for Sorter<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, window: WindowId, event: WindowEvent) {
        if let Some(inbox) = self.inboxes.get_mut(&window) {
            inbox.events.push(event);
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta } = event {
            for Inbox { mouse_motion, .. } in self.inboxes.values_mut() {
                *mouse_motion = (mouse_motion.0 + delta.0, mouse_motion.1 + delta.1);
            }
        }
    }

    /// `resumed` comes only once, so windows are opened here.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.inboxes.extend((self.errand)(event_loop).map(|window| (window, Inbox::default())));
    }
}

impl Shared {
    fn pump(&mut self, errand: &mut dyn FnMut(&ActiveEventLoop) -> Option<WindowId>) {
        self.event_loop.pump_app_events(Some(Duration::ZERO), &mut Sorter { inboxes: &mut self.inboxes, errand });
    }
}

/// Runs `open` inside the loop, and gives the window that it returns an inbox.
pub(super) fn open_window<W>(open: impl FnOnce(&ActiveEventLoop) -> Result<(WindowId, W)>) -> Result<W> {
    let (mut open, mut opened) = (Some(open), Err(no_display("its event loop did not start")));
    let mut errand = |event_loop: &ActiveEventLoop| {
        opened = open.take()?(event_loop);
        opened.as_ref().ok().map(|opened| opened.0)
    };
    SHARED.with(|shared| shared.as_ref().map(|shared| shared.borrow_mut().pump(&mut errand)).map_err(Error::clone))?;
    opened.map(|opened| opened.1)
}

pub(super) fn take_inbox(window: WindowId) -> Inbox {
    let inbox = with_shared(|shared| {
        shared.pump(&mut |_| None);
        shared.inboxes.get_mut(&window).map(std::mem::take)
    });
    inbox.unwrap_or_default()
}

/// Also pumps, because some systems only take a closed window off the screen then.
pub(super) fn close_inbox(window: WindowId) {
    with_shared(|shared| shared.inboxes.remove(&window).inspect(|_| shared.pump(&mut |_| None)));
}

/// `None` while the thread is ending.
fn with_shared<R>(work: impl FnOnce(&mut Shared) -> Option<R>) -> Option<R> {
    SHARED.try_with(|shared| work(&mut *shared.as_ref().ok()?.try_borrow_mut().ok()?)).ok()?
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
        // winit's message starts with a place in its own source.
        Ok(Err(error)) => {
            Err(no_display(format!("{}. {LIBRARIES}", error.to_string().rsplit(": ").next().unwrap_or(""))))
        }
        Err(_) => Err(no_display(format!("the window system could not be started. {LIBRARIES}"))),
    }
}

const LIBRARIES: &str = "X11 needs a running server and, on Debian and Ubuntu, \
    `apt install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0`";

/// Any thread will do, since tests do not run on the main one.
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
