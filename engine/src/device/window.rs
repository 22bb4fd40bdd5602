//! A device's window: polls its events, and applies the program's title, size and cursor to it.

use std::rc::Rc;

use cgmath::{Vector2, Zero};
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::window::{CursorGrabMode, Fullscreen, WindowId};

use super::options::{Options, in_pixels};
use super::window_context::WindowContext;
use super::{event_loop, translate};
use crate::base::{Cursor, CursorIcon, Event, Result, Vec2, vec2};
use crate::gpu::GliumBackend;

pub(super) struct Window {
    context: Rc<WindowContext>,
    /// Declared after `context`, so that the event loop is pumped once more after the window has been dropped.
    registration: EventRegistration,
    size: (u32, u32),
    mouse_position: Vec2,
    has_focus: bool,
    is_occluded: bool,
    /// The state that was last applied. `None` if it has to be applied again.
    cursor: Option<CursorState>,
}

/// Stops the event loop from queueing a window's events when it is dropped.
struct EventRegistration(WindowId);

impl Drop for EventRegistration {
    fn drop(&mut self) {
        event_loop::unregister_window(self.0);
    }
}

#[derive(Clone, Copy, PartialEq)]
struct CursorState {
    visible: bool,
    grabbed: bool,
    icon: CursorIcon,
}

impl Window {
    pub(super) fn open(options: &Options) -> Result<Self> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(sanitize_title(&options.title))
            .with_inner_size(window_size(options.size, options.scale_factor))
            .with_resizable(options.resizable)
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let context = event_loop::open_window(
            |event_loop| WindowContext::open(event_loop, attributes, options.vsync).map(Rc::new),
            |context| context.window.id(),
        )?;
        Ok(Self {
            registration: EventRegistration(context.window.id()),
            size: context.window.inner_size().into(),
            mouse_position: vec2(0.0, 0.0),
            has_focus: true,
            is_occluded: false,
            cursor: None,
            context,
        })
    }

    /// A back end that draws with the window's OpenGL context. It must be dropped before the window.
    pub(super) fn create_backend(&self) -> Result<GliumBackend> {
        GliumBackend::new(Rc::clone(&self.context))
    }

    /// The size of the client area, in pixels.
    pub(super) fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(super) fn scale_factor(&self) -> f64 {
        self.context.window.scale_factor()
    }

    pub(super) fn is_hidden(&self) -> bool {
        self.is_occluded || (!self.has_focus && self.context.window.is_minimized() == Some(true))
    }

    pub(super) fn set_title(&self, title: &str) {
        self.context.window.set_title(&sanitize_title(title));
    }

    pub(super) fn set_fullscreen(&self, fullscreen: bool) {
        self.context.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
    }

    pub(super) fn request_size(&self, points: (u32, u32), scale_factor: Option<f64>) {
        _ = self.context.window.request_inner_size(window_size(points, scale_factor));
    }

    /// Applies the state of `cursor` to the window, and returns the events since the last call.
    pub(super) fn poll_events(&mut self, cursor: &Cursor) -> Vec<Event> {
        let grabbed = cursor.is_grabbed() && self.has_focus;
        self.update_cursor(CursorState { visible: cursor.is_visible() && !grabbed, grabbed, icon: cursor.icon() });
        if let Some(to) = cursor.take_requested_position()
            && let Err(error) = self.context.window.set_cursor_position(PhysicalPosition::new(to.x, to.y))
        {
            log::warn!("the cursor cannot be moved: {error}");
        }

        let pending = event_loop::take_events(self.registration.0);
        let mut events = Vec::new();
        for event in pending.events {
            match event {
                WindowEvent::Focused(has_focus) => self.has_focus = has_focus,
                WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
                WindowEvent::CursorMoved { position, .. } => self.mouse_position = translate::point(position),
                _ => {}
            }
            // A grabbed mouse reports its motion instead.
            if !(grabbed && matches!(event, WindowEvent::CursorMoved { .. })) {
                translate::window_event(event, self.mouse_position, &mut events);
            }
        }
        if grabbed && pending.mouse_motion != Vector2::zero() {
            events.push(Event::MouseMotion(pending.mouse_motion.map(|distance| distance as f32)));
        }
        // Polling the size also catches changes that come with no event, such as a granted request on Wayland.
        let size = self.context.window.inner_size().into();
        if std::mem::replace(&mut self.size, size) != size {
            self.context.fit_surface_to_window();
            events.push(Event::Resized(size.0, size.1));
        }
        events
    }

    fn update_cursor(&mut self, wanted: CursorState) {
        if self.cursor == Some(wanted) {
            return;
        }
        let window = &self.context.window;
        window.set_cursor_visible(wanted.visible);
        window.set_cursor(translate::cursor_icon(wanted.icon));
        // Each system has only one of the two ways to grab.
        let grab = if wanted.grabbed {
            window.set_cursor_grab(CursorGrabMode::Locked).or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined))
        } else {
            window.set_cursor_grab(CursorGrabMode::None)
        };
        // A window that is not on the screen yet cannot grab, so a failed grab is tried again in the next frame.
        self.cursor = if wanted.grabbed && grab.is_err() { None } else { Some(wanted) };
    }
}

/// The size to ask winit for. Window systems refuse a side of 0.
fn window_size((width, height): (u32, u32), scale_factor: Option<f64>) -> Size {
    let (width, height) = in_pixels((width, height), scale_factor.unwrap_or(1.0));
    match scale_factor {
        Some(_) => PhysicalSize::new(width.max(1), height.max(1)).into(),
        None => LogicalSize::new(width.max(1), height.max(1)).into(),
    }
}

/// Replaces control characters, because winit panics on a NUL in a title.
fn sanitize_title(title: &str) -> String {
    title.replace(char::is_control, " ")
}
