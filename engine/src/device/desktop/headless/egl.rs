//! A context with no surface on one of EGL's devices. It needs no display server.

use std::error::Error;
use std::ffi::{CStr, c_void};

use glutin::api::egl::{context::PossiblyCurrentContext, device::Device, display::Display};
use glutin::config::{Api, ConfigSurfaceTypes, ConfigTemplateBuilder};
use glutin::display::GetGlDisplay;
use glutin::prelude::*;

use super::Attempt;
use crate::device::desktop::opengl::context_attributes;
use crate::gpu::{GlContext, GliumBackend};

/// Opens the first device that works: a GPU if there is one, unless Mesa's `LIBGL_ALWAYS_SOFTWARE` is on.
pub(super) fn open() -> Attempt {
    let wants_software = std::env::var("LIBGL_ALWAYS_SOFTWARE").is_ok_and(|value| matches!(&*value, "1" | "true"));
    let mut devices: Vec<_> = Device::query_devices()?.collect();
    devices.sort_by_key(|device| device.extensions().contains("EGL_MESA_device_software") != wants_software);
    let mut attempt: Attempt = Err("no device is listed".into());
    for device in &devices {
        attempt = Surfaceless::new(device).and_then(|context| Ok(GliumBackend::new(context)?));
        if attempt.is_ok() {
            break;
        }
    }
    attempt
}

pub(super) struct Surfaceless(PossiblyCurrentContext);

impl Surfaceless {
    pub(super) fn new(device: &Device) -> Result<Self, Box<dyn Error>> {
        // The default template asks for a window, and finds nothing.
        let template =
            ConfigTemplateBuilder::new().with_surface_type(ConfigSurfaceTypes::empty()).with_api(Api::OPENGL);
        // SAFETY: these calls are unsafe for the native handles that they may be given, and are given none.
        let context = unsafe {
            let display = Display::with_device(device, None)?;
            let config = display.find_configs(template.build())?.next().ok_or("there is no pixel format")?;
            display.create_context(&config, &context_attributes().build(None))?
        };
        Ok(Self(context.make_current_surfaceless()?))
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
