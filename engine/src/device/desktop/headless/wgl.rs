//! A context on a hidden window, because Windows has OpenGL only for windows.

use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};

use glutin::api::wgl::{context::PossiblyCurrentContext, display::Display, surface::Surface};
use glutin::config::ConfigTemplateBuilder;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{SurfaceAttributesBuilder, WindowSurface};
use winit::raw_window_handle::WindowsDisplayHandle;

use super::Attempt;
use super::hidden_window::HiddenWindow;
use crate::device::desktop::opengl::context_attributes;
use crate::gpu::{GlContext, GliumBackend};

/// Loading WGL's extensions takes a window and a context of its own, so it is done once.
static DISPLAY: Mutex<Option<Display>> = Mutex::new(None);

pub(super) fn open() -> Attempt {
    let window = HiddenWindow::open()?;
    let handle = window.handle();
    let template = ConfigTemplateBuilder::new()
        .compatible_with_native_window(handle)
        .with_alpha_size(0)
        .with_depth_size(0)
        .with_stencil_size(0);
    let surface_attributes =
        SurfaceAttributesBuilder::<WindowSurface>::new().build(handle, NonZeroU32::MIN, NonZeroU32::MIN);

    // The lock also has threads choose their pixel formats in turn, which not every driver can do at once.
    let mut shared = DISPLAY.lock().unwrap_or_else(PoisonError::into_inner);
    // SAFETY: the handle is that of `window`, which is kept until the context and the surface are gone.
    let (context, surface) = unsafe {
        let display = match &*shared {
            Some(display) => display,
            None => shared.insert(Display::new(WindowsDisplayHandle::new().into(), Some(handle))?),
        };
        let config = display.find_configs(template.build())?.next().ok_or("there is no pixel format")?;
        let context = display.create_context(&config, &context_attributes().build(Some(handle)))?;
        (context, display.create_window_surface(&config, &surface_attributes)?)
    };
    drop(shared);
    let context = context.make_current(&surface)?;
    Ok(GliumBackend::new(HiddenContext { context, surface, _window: window })?)
}

/// The fields are dropped in order, so the window outlives what draws on it.
struct HiddenContext {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    _window: HiddenWindow,
}

// SAFETY: the entry points and `is_current` both come from WGL, for this context.
unsafe impl GlContext for HiddenContext {
    fn proc_address(&self, symbol: &CStr) -> *const c_void {
        self.context.display().get_proc_address(symbol)
    }

    fn is_current(&self) -> bool {
        self.context.is_current()
    }

    fn make_current(&self) {
        if let Err(error) = self.context.make_current(&self.surface) {
            log::error!("OpenGL's context is lost: {error}");
        }
    }
}

impl Drop for HiddenContext {
    fn drop(&mut self) {
        _ = self.context.make_not_current_in_place();
    }
}
