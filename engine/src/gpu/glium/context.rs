//! Connects glium to an OpenGL context that the device has created.

#![expect(unsafe_code, reason = "this is the OpenGL boundary")]

use std::ffi::{CStr, CString, c_void};
use std::rc::Rc;

use glium::SwapBuffersError;
use glium::backend::{Backend, Context};
use glium::debug::DebugCallbackBehavior;

use super::errors::failed;
use super::swaps::SwapLog;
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

    /// Shows the back buffer in the window. An error holds the system's words for the cause.
    fn swap_buffers(&self) -> Result<(), String> {
        Ok(())
    }
}

/// Implements glium's trait for a context in terms of ours.
struct Adapter<C> {
    gl: C,
    swaps: Rc<SwapLog>,
}

// SAFETY: `GlContext` promises what `Backend` demands, and each method only forwards.
unsafe impl<C: GlContext> Backend for Adapter<C> {
    /// Never fails, because glium has no error but a lost context, after which it would not swap again.
    fn swap_buffers(&self) -> Result<(), SwapBuffersError> {
        self.swaps.record(self.gl.swap_buffers());
        Ok(())
    }

    unsafe fn get_proc_address(&self, symbol: &str) -> *const c_void {
        CString::new(symbol).map_or(std::ptr::null(), |symbol| self.gl.proc_address(&symbol))
    }

    /// glium asks this only to draw straight into a window, which the back end never does.
    fn get_framebuffer_dimensions(&self) -> (u32, u32) {
        (1, 1)
    }

    fn resize(&self, _: (u32, u32)) {}

    fn is_current(&self) -> bool {
        self.gl.is_current()
    }

    unsafe fn make_current(&self) {
        self.gl.make_current();
    }
}

/// Hands `gl` over to glium, which reports each swap of the buffers to `swaps`.
pub(super) fn connect(gl: impl GlContext, swaps: Rc<SwapLog>) -> Result<Rc<Context>> {
    // SAFETY: `true` has glium check before each command that its context is current, so devices can share a thread.
    unsafe { Context::new(Adapter { gl, swaps }, true, DebugCallbackBehavior::Ignore) }.map_err(failed("be used"))
}
