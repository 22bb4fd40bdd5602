//! OpenGL with no window and no display server, through EGL's devices.

#![cfg_attr(not(target_vendor = "apple"), expect(unsafe_code, reason = "this is the OpenGL boundary"))]

use super::opengl::no_opengl;
use crate::base::Result;
use crate::gpu::GliumBackend;

#[cfg(target_vendor = "apple")]
pub(super) fn open() -> Result<GliumBackend> {
    Err(no_opengl("headless drawing needs EGL, which this system lacks"))
}

/// Opens the first EGL device that works: a GPU if there is one, unless Mesa's `LIBGL_ALWAYS_SOFTWARE` is on.
#[cfg(not(target_vendor = "apple"))]
pub(super) fn open() -> Result<GliumBackend> {
    let wants_software = std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| matches!(&*value, "1" | "true"));
    let mut devices: Vec<_> = glutin::api::egl::device::Device::query_devices().map_err(no_opengl)?.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software") != wants_software);
    let mut last_error = no_opengl("EGL lists no device");
    for device in &devices {
        match egl::Surfaceless::new(device).map_err(no_opengl).and_then(GliumBackend::new) {
            Ok(backend) => return Ok(backend),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

#[cfg(not(target_vendor = "apple"))]
mod egl {
    use std::ffi::{CStr, c_void};

    use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
    use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
    use glutin::display::GetGlDisplay;
    use glutin::prelude::*;

    use crate::device::opengl::context_attributes;
    use crate::gpu::GlContext;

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

    // SAFETY: the entry points and `is_current` both come from EGL, for this context.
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

    /// EGL only frees a context that is not current.
    impl Drop for Surfaceless {
        fn drop(&mut self) {
            _ = self.0.make_not_current_in_place();
        }
    }
}
