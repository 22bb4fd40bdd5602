//! A window with an OpenGL context on it.

#![expect(unsafe_code, reason = "this is the OpenGL boundary")]

use std::cell::Cell;
use std::ffi::{CStr, c_void};
use std::num::NonZeroU32;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::rc::Rc;

use glutin::config::{Api, Config, ConfigTemplateBuilder};
use glutin::context::PossiblyCurrentContext;
use glutin::display::GetGlDisplay;
use glutin::prelude::*;
use glutin::surface::{Surface, SurfaceAttributesBuilder, SwapInterval, WindowSurface};
use glutin_winit::{ApiPreference, DisplayBuilder, GlWindow};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Window, WindowAttributes};

use super::event_loop::no_display;
use super::opengl::{context_attributes, no_opengl};
use crate::base::Result;
use crate::gpu::GlContext;

/// The fields are dropped in order, so the window outlives what draws on it.
pub(super) struct WindowContext {
    context: PossiblyCurrentContext,
    surface: Surface<WindowSurface>,
    pub(super) window: Window,
    pub(super) system: WindowSystem,
    /// Set by each swap of the buffers, for the window to clear.
    pub(super) has_swapped: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum WindowSystem {
    X11,
    Wayland,
    Other,
}

impl WindowContext {
    pub(super) fn open(event_loop: &ActiveEventLoop, attributes: WindowAttributes, vsync: bool) -> Result<Self> {
        // With GLX, a headless device on the same thread could not make its own context current.
        let builder =
            DisplayBuilder::new().with_preference(ApiPreference::PreferEgl).with_window_attributes(Some(attributes));
        let template = ConfigTemplateBuilder::new()
            .with_api(Api::OPENGL)
            .with_alpha_size(0)
            .with_depth_size(0)
            .with_stencil_size(0);
        let built = catch_unwind(AssertUnwindSafe(|| builder.build(event_loop, template, choose_config)));
        let (window, config) = built.map_err(|_| no_opengl("no pixel format suits a window"))?.map_err(no_opengl)?;
        let window = window.ok_or_else(|| no_display("the window system refused it"))?;

        let handle = window.window_handle().map_err(no_display)?.as_raw();
        let surface_attributes = window
            .build_surface_attributes(SurfaceAttributesBuilder::new().with_srgb(Some(false)))
            .map_err(no_display)?;
        // SAFETY: the handles are those of `window`, which is kept until the context and the surface are gone.
        let context = unsafe { config.display().create_context(&config, &context_attributes().build(Some(handle))) };
        let context = context.map_err(no_opengl)?;
        // SAFETY: as for the context.
        let surface =
            unsafe { config.display().create_window_surface(&config, &surface_attributes) }.map_err(no_opengl)?;
        let context = context.make_current(&surface).map_err(no_opengl)?;
        let system = match handle {
            RawWindowHandle::Xlib(_) | RawWindowHandle::Xcb(_) => WindowSystem::X11,
            RawWindowHandle::Wayland(_) => WindowSystem::Wayland,
            _ => WindowSystem::Other,
        };
        // On Wayland a swap would wait until a hidden window shows again. The window waits instead, with a time limit.
        let swap_waits = vsync && system != WindowSystem::Wayland;
        let interval = if swap_waits { SwapInterval::Wait(NonZeroU32::MIN) } else { SwapInterval::DontWait };
        if let Err(error) = surface.set_swap_interval(&context, interval) {
            log::warn!("vsync cannot be set: {error}");
        }
        Ok(Self { context, surface, window, system, has_swapped: Cell::new(false) })
    }

    /// A size with a side of 0, as of a minimised window on Windows, is ignored.
    pub(super) fn resize_surface(&self, (width, height): (u32, u32)) {
        if let Some((width, height)) = NonZeroU32::new(width).zip(NonZeroU32::new(height)) {
            self.surface.resize(&self.context, width, height);
        }
    }

    /// Shows a black frame. Call it straight after `open`, while the context is current and in its first state.
    pub(super) fn show_black_frame(&self) {
        const GL_COLOR_BUFFER_BIT: u32 = 0x4000;
        type Clear = unsafe extern "system" fn(u32);
        let clear = self.context.display().get_proc_address(c"glClear");
        if self.context.is_current() && !clear.is_null() {
            // SAFETY: the context is current, and this is its `glClear`, with the signature that OpenGL gives it.
            unsafe { std::mem::transmute::<*const c_void, Clear>(clear)(GL_COLOR_BUFFER_BIT) };
            // If this fails, so does the first real frame, which reports it.
            _ = self.surface.swap_buffers(&self.context);
        }
    }

    fn note_swap(&self) {
        self.has_swapped.set(true);
        if self.system == WindowSystem::Wayland {
            // Together these make winit send `RedrawRequested` when the compositor is ready for the next frame.
            self.window.pre_present_notify();
            self.window.request_redraw();
        }
    }
}

/// Picks the simplest pixel format. Frames are drawn offscreen and copied in, so the window needs only opaque 8-bit
/// RGB.
fn choose_config(configs: Box<dyn Iterator<Item = Config> + '_>) -> Config {
    let eight_bits = Some(glutin::config::ColorBufferType::Rgb { r_size: 8, g_size: 8, b_size: 8 });
    let cost = |config: &Config| {
        (config.color_buffer_type() != eight_bits, config.num_samples(), config.alpha_size(), config.depth_size())
    };
    // Unwinding is the only way that glutin-winit leaves to report that there is no format.
    configs.min_by_key(cost).unwrap_or_else(|| resume_unwind(Box::new(())))
}

// SAFETY: the entry points and `is_current` both come from the platform's OpenGL library, for this context.
unsafe impl GlContext for Rc<WindowContext> {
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

    fn has_window(&self) -> bool {
        true
    }

    fn swap_buffers(&self) -> Result<(), String> {
        self.note_swap();
        self.surface.swap_buffers(&self.context).map_err(|error| error.to_string())
    }
}

/// A context is only freed when it is not current.
impl Drop for WindowContext {
    fn drop(&mut self) {
        _ = self.context.make_not_current_in_place();
    }
}
