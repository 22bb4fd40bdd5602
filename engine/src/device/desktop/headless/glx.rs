//! A context with no surface on an X server, for a system that has GLX but no EGL.

use std::error::Error;
use std::ffi::{CStr, c_int, c_void};
use std::ptr::{self, NonNull};
use std::sync::{Mutex, OnceLock, PoisonError};

use glutin::api::glx::{context::PossiblyCurrentContext, display::Display};
use glutin::config::{Api, ConfigTemplateBuilder};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use winit::platform::x11::{XlibErrorHook, register_xlib_error_hook};
use winit::raw_window_handle::XlibDisplayHandle;
use x11_dl::xlib::{self, XErrorEvent, Xlib};

use super::Attempt;
use crate::device::desktop::opengl::context_attributes;
use crate::gpu::{GlContext, GliumBackend};

type ErrorHandler = unsafe extern "C" fn(*mut xlib::Display, *mut XErrorEvent) -> c_int;

/// glutin's hook, which turns an X error into the `Err` of the call that caused it.
static GLUTIN_ERROR_HOOK: OnceLock<XlibErrorHook> = OnceLock::new();
/// The handler that `handle_error` replaced.
static EARLIER_ERROR_HANDLER: OnceLock<ErrorHandler> = OnceLock::new();

pub(super) fn open() -> Attempt {
    let display = shared_display()?;
    let template = ConfigTemplateBuilder::new().with_api(Api::OPENGL).with_alpha_size(0).build();
    // SAFETY: these calls are unsafe for the native handles that they may be given, and are given none.
    let context = unsafe {
        let config = display.find_configs(template)?.next().ok_or("there is no pixel format")?;
        display.create_context(&config, &context_attributes().build(None))?
    };
    Ok(GliumBackend::new(Surfaceless(context.make_current_surfaceless()?))?)
}

/// One connection serves every device, and stays open until the process ends.
fn shared_display() -> Result<Display, Box<dyn Error>> {
    static DISPLAY: Mutex<Option<Display>> = Mutex::new(None);
    let mut shared = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
    match &*shared {
        Some(display) => Ok(display.clone()),
        None => Ok(shared.insert(connect()?).clone()),
    }
}

fn connect() -> Result<Display, Box<dyn Error>> {
    let xlib = Xlib::open().map_err(|_| "Xlib is not installed")?;
    // SAFETY: `XInitThreads` comes first, so any thread may use the connection. The connection is closed only if glutin
    // has not kept it. `handle_error` has the signature that Xlib calls.
    unsafe {
        (xlib.XInitThreads)();
        let connection = NonNull::new((xlib.XOpenDisplay)(ptr::null())).ok_or("there is no X display")?;
        let handle = XlibDisplayHandle::new(Some(connection.cast()), (xlib.XDefaultScreen)(connection.as_ptr()));
        let display = Display::new(handle.into(), Box::new(|hook| _ = GLUTIN_ERROR_HOOK.set(hook)))
            .inspect_err(|_| _ = (xlib.XCloseDisplay)(connection.as_ptr()))?;
        // Xlib's own handler ends the process, as when the driver lacks OpenGL 3.3. A process has one handler, which
        // winit replaces when it opens its first window, so winit gets the hook too.
        if let Some(earlier) = (xlib.XSetErrorHandler)(Some(handle_error)) {
            _ = EARLIER_ERROR_HANDLER.set(earlier);
        }
        register_xlib_error_hook(Box::new(glutin_takes_error));
        Ok(display)
    }
}

fn glutin_takes_error(connection: *mut c_void, event: *mut c_void) -> bool {
    GLUTIN_ERROR_HOOK.get().is_some_and(|hook| hook(connection, event))
}

unsafe extern "C" fn handle_error(connection: *mut xlib::Display, event: *mut XErrorEvent) -> c_int {
    if glutin_takes_error(connection.cast(), event.cast()) {
        return 0;
    }
    // SAFETY: the earlier handler gets the arguments that Xlib would have given it.
    EARLIER_ERROR_HANDLER.get().map_or(0, |earlier| unsafe { earlier(connection, event) })
}

struct Surfaceless(PossiblyCurrentContext);

// SAFETY: the entry points and `is_current` both come from GLX, for this context.
unsafe impl GlContext for Surfaceless {
    fn proc_address(&self, symbol: &CStr) -> *const c_void {
        self.0.display().get_proc_address(symbol)
    }

    fn is_current(&self) -> bool {
        self.0.is_current()
    }

    fn make_current(&self) {
        if let Err(error) = self.0.make_current_surfaceless() {
            log::error!("OpenGL's context is lost: {error}");
        }
    }
}

/// GLX only frees a context that is not current.
impl Drop for Surfaceless {
    fn drop(&mut self) {
        if self.0.is_current() {
            _ = self.0.make_not_current_in_place();
        }
    }
}
