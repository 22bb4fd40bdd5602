//! Connects glium to an OpenGL context that the device has created.

#![expect(unsafe_code, reason = "this is the OpenGL boundary")]

use std::ffi::{CStr, CString, c_char, c_void};
use std::rc::Rc;

use glium::SwapBuffersError;
use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;

use super::errors::failed;
use crate::base::Result;

/// An OpenGL context, with a window or without.
///
/// # Safety
/// `proc_address` must give this context's real entry points, and `is_current` must tell the truth.
pub(crate) unsafe trait GlContext: 'static {
    fn proc_address(&self, symbol: &CStr) -> *const c_void;

    fn is_current(&self) -> bool;

    fn make_current(&self);

    fn has_window(&self) -> bool {
        false
    }

    /// Shows the back buffer in the window. Returns whether the swap succeeded.
    fn swap_buffers(&self) -> bool {
        true
    }
}

/// Implements glium's trait for a context in terms of ours.
struct Adapter<C>(C);

// SAFETY: `GlContext` promises what `Backend` demands, and each method only forwards.
unsafe impl<C: GlContext> Backend for Adapter<C> {
    fn swap_buffers(&self) -> Result<(), SwapBuffersError> {
        if self.0.swap_buffers() { Ok(()) } else { Err(SwapBuffersError::ContextLost) }
    }

    unsafe fn get_proc_address(&self, symbol: &str) -> *const c_void {
        CString::new(symbol).map_or(std::ptr::null(), |symbol| self.0.proc_address(&symbol))
    }

    /// glium asks this only to draw straight into a window, which the back end never does.
    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        (1, 1)
    }

    fn resize(&self, _: (u32, u32)) {}

    fn is_current(&self) -> bool {
        self.0.is_current()
    }

    unsafe fn make_current(&self) {
        self.0.make_current();
    }
}

/// Whether the context has one of the extensions `names`. glium's own list holds only the extensions that glium uses.
pub(super) fn has_any_extension(gl: &impl GlContext, names: &[&CStr]) -> bool {
    const GL_EXTENSIONS: u32 = 0x1F03;
    const GL_NUM_EXTENSIONS: u32 = 0x821D;
    type GetIntegerv = unsafe extern "system" fn(u32, *mut i32);
    type GetStringi = unsafe extern "system" fn(u32, u32) -> *const c_char;

    if !gl.is_current() {
        gl.make_current();
    }
    let get_integer = gl.proc_address(c"glGetIntegerv");
    let get_string = gl.proc_address(c"glGetStringi");
    if !gl.is_current() || get_integer.is_null() || get_string.is_null() {
        return false;
    }
    // SAFETY: the context is current, and these are its entry points, with the signatures that OpenGL 3.0 gives them.
    // Each string that `glGetStringi` returns ends in a NUL, and lives as long as the context.
    unsafe {
        let get_integer = std::mem::transmute::<*const c_void, GetIntegerv>(get_integer);
        let get_string = std::mem::transmute::<*const c_void, GetStringi>(get_string);
        let mut count = 0;
        get_integer(GL_NUM_EXTENSIONS, &raw mut count);
        (0..count.unsigned_abs())
            .map(|index| get_string(GL_EXTENSIONS, index))
            .any(|name| !name.is_null() && names.contains(&CStr::from_ptr(name)))
    }
}

pub(super) fn connect(gl: impl GlContext) -> Result<Rc<Context>> {
    // SAFETY: `true` has glium check before each command that its context is current, so devices can share a thread.
    unsafe { Context::new(Adapter(gl), true, DebugCallbackBehavior::Ignore) }.map_err(failed("be used"))
}
