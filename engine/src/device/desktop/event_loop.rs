//! The window system's event loop, which all windows of a process share.
//!
//! winit allows one loop a process, ever, even if making it failed. So the loop, or that first error, is kept.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use cgmath::{Vector2, Zero};
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::platform::pump_events::{EventLoopExtPumpEvents, PumpStatus};
use winit::window::WindowId;

use crate::base::{Error, ErrorKind, Result};

/// How often the loop is pumped for a window to open. macOS spends the first pump on launching the application.
const MAX_PUMPS_TO_OPEN: usize = 100;
/// A pump that takes longer than this on Windows or macOS was in one of the system's modal loops.
const MODAL_LOOP_THRESHOLD: Duration = Duration::from_millis(200);

thread_local! {
    static SHARED: Result<RefCell<Shared>> =
        connect().map(|event_loop| RefCell::new(Shared { event_loop: Some(event_loop), pending: HashMap::new() }));
}

struct Shared {
    /// `None` once the connection to the window system has broken.
    event_loop: Option<EventLoop<()>>,
    pending: HashMap<WindowId, PendingEvents>,
}

/// What has arrived for one window since it last took its events.
pub(super) struct PendingEvents {
    pub(super) events: Vec<WindowEvent>,
    /// The sum of the mouse's raw motion.
    pub(super) mouse_motion: Vector2<f64>,
    /// Whether the system kept the thread, as Windows does while a title bar is dragged.
    pub(super) was_in_modal_loop: bool,
}

impl Default for PendingEvents {
    fn default() -> Self {
        Self { events: Vec::new(), mouse_motion: Vector2::zero(), was_in_modal_loop: false }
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
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.about_to_wait(event_loop);
    }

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

    /// `resumed` comes only once, so later windows are opened here.
    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if let Some(window) = (self.open_window)(event_loop) {
            self.pending.insert(window, PendingEvents::default());
        }
    }
}

impl Shared {
    /// Handles the events that have arrived. If there are none, it waits for up to `timeout`.
    fn pump(&mut self, timeout: Duration, open_window: WindowOpener<'_>) {
        let Some(event_loop) = &mut self.event_loop else { return };
        let start = Instant::now();
        let status =
            event_loop.pump_app_events(Some(timeout), &mut EventRouter { pending: &mut self.pending, open_window });
        if cfg!(any(windows, target_os = "macos")) && start.elapsed() > timeout + MODAL_LOOP_THRESHOLD {
            for pending in self.pending.values_mut() {
                pending.was_in_modal_loop = true;
            }
        }
        #[cfg(target_os = "macos")]
        if super::macos_quit::take_request() {
            self.tell_all_windows(&WindowEvent::CloseRequested);
        }
        if let PumpStatus::Exit(_) = status {
            log::error!("{CONNECTION_LOST}");
            // The loop is dropped, since on Wayland it has a thread that would spin on the dead socket.
            self.event_loop = None;
            self.tell_all_windows(&WindowEvent::Destroyed);
        }
    }

    fn tell_all_windows(&mut self, event: &WindowEvent) {
        for pending in self.pending.values_mut() {
            pending.events.push(event.clone());
        }
    }
}

const CONNECTION_LOST: &str = "the connection to the window system was lost";

/// Runs `open` inside the event loop, and starts to queue the events of the window that it returns.
pub(super) fn open_window<W>(
    open: impl FnOnce(&ActiveEventLoop) -> Result<W>,
    id_of: impl Fn(&W) -> WindowId,
) -> Result<W> {
    let mut open = Some(open);
    SHARED.with(|shared| {
        let mut shared = shared.as_ref().map_err(Error::clone)?.borrow_mut();
        for _ in 0..MAX_PUMPS_TO_OPEN {
            let mut opened = None;
            shared.pump(Duration::ZERO, &mut |event_loop| {
                opened.insert(open.take()?(event_loop)).as_ref().ok().map(&id_of)
            });
            if let Some(opened) = opened {
                return opened;
            }
        }
        Err(no_display(if shared.event_loop.is_some() { "its event loop did not start" } else { CONNECTION_LOST }))
    })
}

/// Pumps the event loop until `window` has had an event that `is_awaited`, or until `deadline`. The events stay queued.
pub(super) fn wait_for_event(window: WindowId, deadline: Instant, is_awaited: impl Fn(&WindowEvent) -> bool) {
    with_shared(|shared| {
        while shared.event_loop.is_some()
            && shared.pending.get(&window).is_some_and(|pending| !pending.events.iter().any(&is_awaited))
            && let Some(time_left) = deadline.checked_duration_since(Instant::now())
        {
            shared.pump(time_left, &mut |_| None);
        }
    });
}

/// Pumps the event loop, and takes what has been queued for `window`.
pub(super) fn take_events(window: WindowId) -> PendingEvents {
    let pending = with_shared(|shared| {
        shared.pump(Duration::ZERO, &mut |_| None);
        shared.pending.get_mut(&window).map(std::mem::take)
    });
    pending.flatten().unwrap_or_default()
}

/// Stops queueing a closed window's events. It also pumps, because some systems only then take the window off the
/// screen.
pub(super) fn unregister_window(window: WindowId) {
    with_shared(|shared| {
        if shared.pending.remove(&window).is_some() {
            shared.pump(Duration::ZERO, &mut |_| None);
        }
    });
}

/// Runs `work` with this thread's event loop. `None` if there is none, if it is running, or while the thread is ending.
fn with_shared<R>(work: impl FnOnce(&mut Shared) -> R) -> Option<R> {
    SHARED.try_with(|shared| Some(work(&mut *shared.as_ref().ok()?.try_borrow_mut().ok()?))).ok()?
}

fn connect() -> Result<EventLoop<()>> {
    let wayland_failure = wayland_failure();
    if let Some(failure) = &wayland_failure
        && !is_set("DISPLAY")
    {
        return Err(no_display(failure));
    }
    let avoids_wayland = wayland_failure.is_some();
    // winit panics if a library that it loads at run time is missing, or on macOS off the main thread.
    let cause = match std::panic::catch_unwind(|| build_event_loop(avoids_wayland)) {
        Ok(Ok(event_loop)) => return Ok(event_loop),
        Ok(Err(EventLoopError::RecreationAttempt)) => {
            return Err(no_display(
                "all windows of a process must be opened on one thread, and another thread was first",
            ));
        }
        // winit's message starts with a location in its own source.
        Ok(Err(error)) => error.to_string().rsplit(": ").next().unwrap_or("").to_owned(),
        Err(_) => "the window system could not be started".to_owned(),
    };
    Err(no_display(match wayland_failure {
        _ if cfg!(windows) => cause,
        _ if cfg!(target_os = "macos") => format!("{cause}. On macOS only the main thread can open windows"),
        Some(failure) => format!("{failure}, and X11 failed too: {cause}. {X11_ADVICE}"),
        None if is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET") => format!("{cause}. {WAYLAND_ADVICE}"),
        None if is_set("DISPLAY") => format!("{cause}. {X11_ADVICE}"),
        None => "there is no display, since neither DISPLAY nor WAYLAND_DISPLAY is set".to_owned(),
    }))
}

/// Whether an environment variable has a value. To winit, an empty one has none.
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Why the compositor that `WAYLAND_DISPLAY` names cannot be reached, if it cannot. winit would not go on to try X11.
fn wayland_failure() -> Option<String> {
    // An inherited socket can be connected to only once.
    #[cfg(all(unix, not(target_vendor = "apple")))]
    if is_set("WAYLAND_DISPLAY") && !is_set("WAYLAND_SOCKET") {
        return match wayland_client::Connection::connect_to_env() {
            Ok(_) => None,
            Err(wayland_client::ConnectError::NoWaylandLib) => Some(WAYLAND_ADVICE.to_owned()),
            Err(_) => {
                let name = std::env::var_os("WAYLAND_DISPLAY").unwrap_or_default();
                Some(format!("WAYLAND_DISPLAY is {name:?}, but no Wayland compositor answers there"))
            }
        };
    }
    None
}

const WAYLAND_ADVICE: &str = "Wayland needs, on Debian and Ubuntu, \
    `apt install libwayland-client0 libwayland-egl1 libxkbcommon0`";
const X11_ADVICE: &str = "X11 needs a running server and, on Debian and Ubuntu, \
    `apt install libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0`";

/// Allows the loop on any thread, since tests do not run on the main one.
#[cfg_attr(any(windows, target_vendor = "apple"), expect(unused_variables, reason = "there is no Wayland"))]
fn build_event_loop(avoids_wayland: bool) -> Result<EventLoop<()>, EventLoopError> {
    let mut builder = EventLoop::builder();
    #[cfg(all(unix, not(target_vendor = "apple")))]
    {
        use winit::platform::x11::EventLoopBuilderExtX11;
        builder.with_any_thread(true);
        if avoids_wayland {
            builder.with_x11();
        }
    }
    #[cfg(windows)]
    winit::platform::windows::EventLoopBuilderExtWindows::with_any_thread(&mut builder, true);
    let event_loop = builder.build()?;
    #[cfg(target_os = "macos")]
    super::macos_quit::intercept();
    Ok(event_loop)
}

pub(super) fn no_display(cause: impl std::fmt::Display) -> Error {
    let remedy = "To draw without a window, build the device with `headless(true)`";
    Error::new(ErrorKind::NoDisplay, format!("no window can be opened: {cause}. {remedy}"))
}
