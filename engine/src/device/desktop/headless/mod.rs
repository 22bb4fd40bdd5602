//! OpenGL with nothing on the screen: EGL's devices where there are any, and otherwise the system's own interface.
//!
//! A device may be opened on any thread, and many at once. So nothing here uses winit, which allows one event loop in a
//! process.

#![expect(unsafe_code, reason = "this is the OpenGL boundary")]

#[cfg(target_vendor = "apple")]
mod cgl;
#[cfg(not(target_vendor = "apple"))]
mod egl;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod glx;
#[cfg(windows)]
mod hidden_window;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(windows)]
mod wgl;

use super::opengl::no_opengl;
use crate::base::Result;
use crate::gpu::GliumBackend;

/// A back end, or why this interface cannot give one.
type Attempt = Result<GliumBackend, Box<dyn std::error::Error>>;

/// A system interface that makes OpenGL contexts.
struct Interface {
    name: &'static str,
    open: fn() -> Attempt,
}

/// In the order in which they are tried.
const INTERFACES: &[Interface] = &[
    #[cfg(target_vendor = "apple")]
    Interface { name: "CGL", open: cgl::open },
    #[cfg(not(target_vendor = "apple"))]
    Interface { name: "EGL", open: egl::open },
    #[cfg(all(unix, not(target_vendor = "apple")))]
    Interface { name: "GLX", open: glx::open },
    #[cfg(windows)]
    Interface { name: "WGL", open: wgl::open },
];

pub(in crate::device) fn open() -> Result<GliumBackend> {
    let mut failures = Vec::new();
    for interface in INTERFACES {
        match (interface.open)() {
            Ok(backend) => return Ok(backend),
            Err(cause) => failures.push(format!("with {}, {cause}", interface.name)),
        }
    }
    Err(no_opengl(failures.join("; ")))
}
