//! OpenGL with no window and no display server, through EGL's devices.

#![cfg_attr(not(target_vendor = "apple"), expect(unsafe_code, reason = "this is the OpenGL boundary"))]

use super::no_opengl;
use crate::base::Result;
use crate::video::Renderer;

#[cfg(target_vendor = "apple")]
pub(super) fn open(_samples: u32) -> Result<Renderer> {
    Err(no_opengl("headless drawing needs EGL, which this system lacks"))
}

/// Takes the first device that works: a GPU if there is one, unless Mesa's `LIBGL_ALWAYS_SOFTWARE` is on.
#[cfg(not(target_vendor = "apple"))]
pub(super) fn open(samples: u32) -> Result<Renderer> {
    let wants_software = std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| matches!(&*value, "1" | "true"));
    let mut devices: Vec<_> = glutin::api::egl::device::Device::query_devices().map_err(no_opengl)?.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software") != wants_software);
    let mut failure = no_opengl("EGL lists no device");
    for device in &devices {
        match egl::Surfaceless::new(device).map_err(no_opengl).and_then(|context| Renderer::new(context, samples)) {
            Ok(renderer) => return Ok(renderer),
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

#[cfg(not(target_vendor = "apple"))]
mod egl {
    use std::ffi::{CStr, c_void};

    use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::display::GetGlDisplay;
    use glutin::prelude::*;

    use crate::device::context_attributes;
    use crate::video::GlContext;

    pub(super) struct Surfaceless(PossiblyCurrentContext);

    impl Surfaceless {
        pub(super) fn new(device: &Device) -> glutin::error::Result<Self> {
            // The default template asks for a window, and finds nothing.
            let template =
                ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).with_api(Api::OPENGL);
            // SAFETY: these calls are unsafe for the native handles that they may be given, and are given none.
            let context = unsafe {
                let display = Display::with_device(device, None)?;
                let config =
                    display.find_configs(template.build())?.next().ok_or(glutin::error::ErrorKind::BadConfig)?;
                display.create_context(&config, &context_attributes().build(None))?
            };
            context.make_current_surfaceless().map(Self)
        }
    }

    // SAFETY: the addresses and the answer both come from EGL, for this context.
    unsafe impl GlContext for Surfaceless {
        fn proc_address(&self, symbol: &CStr) -> *const c_void {
            self.0.display().get_proc_address(symbol)
        }

        fn is_current(&self) -> bool {
            self.0.is_current()
        }

        fn make_current(&self) {
            self.0.make_current_surfaceless().unwrap_or_else(|error| log::error!("OpenGL's context is lost: {error}"));
        }
    }

    /// EGL only frees a context that is not current.
    impl Drop for Surfaceless {
        fn drop(&mut self) {
            _ = self.0.make_not_current_in_place();
        }
    }
}
