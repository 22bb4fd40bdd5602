//! The meeting point of glium and a context that the device has made.

#![expect(unsafe_code, reason = "this is the OpenGL boundary")]

use std::ffi::{CStr, CString, c_void};
use std::rc::Rc;

use glium::SwapBuffersError;
use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;

use super::failed;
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

    /// Returns whether it worked.
    fn swap_buffers(&self) -> bool {
        true
    }
}

struct Adapter<C>(C);

// SAFETY: `GlContext` promises what `Backend` demands, and each method only forwards.
unsafe impl<C: GlContext> Backend for Adapter<C> {
    fn swap_buffers(&self) -> Result<(), SwapBuffersError> {
        if self.0.swap_buffers() { Ok(()) } else { Err(SwapBuffersError::ContextLost) }
    }

    unsafe fn get_proc_address(&self, symbol: &str) -> *const c_void {
        CString::new(symbol).map_or(std::ptr::null(), |symbol| self.0.proc_address(&symbol))
    }

    /// glium asks this only to draw straight into a window, which the renderer never does.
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

pub(super) fn connect(gl: impl GlContext) -> Result<Rc<Context>> {
    // SAFETY: `true` has glium check before each command that its context is current, so devices can share a thread.
    unsafe { Context::new(Adapter(gl), true, DebugCallbackBehavior::Ignore) }.map_err(failed("be used"))
}
