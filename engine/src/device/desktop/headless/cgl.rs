//! A context with no surface on macOS.
//!
//! It is made with CGL itself. glutin makes its contexts current by way of the main thread's run loop, so on any other
//! thread it would wait for ever in a program that has no window.

use std::ffi::{CStr, c_void};
use std::ptr;

use cgl::{
    CGLChoosePixelFormat, CGLContextObj, CGLCreateContext, CGLDestroyContext, CGLDestroyPixelFormat, CGLError,
    CGLErrorString, CGLGetCurrentContext, CGLPixelFormatAttribute, CGLSetCurrentContext, kCGLNoError,
    kCGLPFAAllowOfflineRenderers, kCGLPFAOpenGLProfile,
};
use glutin::api::cgl::display::Display;
use glutin::prelude::*;
use winit::raw_window_handle::AppKitDisplayHandle;

use super::Attempt;
use crate::gpu::{GlContext, GliumBackend};

/// `kCGLOGLPVersion_3_2_Core`, which gives the newest core profile that the renderer has: 3.3 or 4.1.
const CORE_PROFILE: CGLPixelFormatAttribute = 0x3200;

pub(super) fn open() -> Attempt {
    // An offline renderer is a GPU with no monitor. Acceleration is not demanded, so that a virtual machine gets
    // Apple's software renderer.
    let attributes = [kCGLPFAOpenGLProfile, CORE_PROFILE, kCGLPFAAllowOfflineRenderers, 0];
    let mut format = ptr::null_mut();
    let mut screen_count = 0;
    let mut context = ptr::null_mut();
    // SAFETY: the list of attributes ends in 0, and the results go to live variables. A context keeps its own reference
    // to its pixel format.
    let library = unsafe {
        let library = Display::new(AppKitDisplayHandle::new().into())?;
        check(CGLChoosePixelFormat(attributes.as_ptr(), &raw mut format, &raw mut screen_count))?;
        if format.is_null() {
            return Err("no renderer has the core profile".into());
        }
        let created = CGLCreateContext(format, ptr::null_mut(), &raw mut context);
        CGLDestroyPixelFormat(format);
        check(created)?;
        library
    };
    Ok(GliumBackend::new(Surfaceless { context, library })?)
}

fn check(code: CGLError) -> Result<(), String> {
    if code == kCGLNoError {
        return Ok(());
    }
    // SAFETY: CGL has a static string for every code, known or not.
    Err(unsafe { CStr::from_ptr(CGLErrorString(code)) }.to_string_lossy().into_owned())
}

struct Surfaceless {
    context: CGLContextObj,
    /// Only looks up entry points, which it does on any thread.
    library: Display,
}

// SAFETY: the OpenGL framework has one set of entry points for all contexts, and `is_current` asks CGL.
unsafe impl GlContext for Surfaceless {
    fn proc_address(&self, symbol: &CStr) -> *const c_void {
        self.library.get_proc_address(symbol)
    }

    fn is_current(&self) -> bool {
        // SAFETY: this only reads a value of the calling thread.
        unsafe { CGLGetCurrentContext() == self.context }
    }

    fn make_current(&self) {
        // SAFETY: the context lives until `drop`, and the raw pointer keeps `self` on one thread.
        if let Err(error) = check(unsafe { CGLSetCurrentContext(self.context) }) {
            log::error!("OpenGL's context is lost: {error}");
        }
    }
}

impl Drop for Surfaceless {
    fn drop(&mut self) {
        // SAFETY: the context is live, is current on no other thread, and is not used again.
        unsafe {
            if self.is_current() {
                CGLSetCurrentContext(ptr::null_mut());
            }
            CGLDestroyContext(self.context);
        }
    }
}
