//! A device's window: its events going in, and the program's wishes for it going out.

use std::rc::Rc;

use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::window::{CursorGrabMode, Fullscreen, WindowId};

use super::builder::in_pixels;
use super::window_context::WindowContext;
use super::{DeviceBuilder, event_loop, translate};
use crate::base::{Cursor, CursorIcon, Event, Result, Vec2, vec2};
use crate::video::Renderer;

pub(super) struct Window {
    context: Rc<WindowContext>,
    /// Dropped after the window.
    inbox: InboxOwner,
    size: (u32, u32),
    mouse_position: Vec2,
    has_focus: bool,
    is_occluded: bool,
    cursor: Option<CursorState>,
}

struct InboxOwner(WindowId);

impl Drop for InboxOwner {
    fn drop(&mut self) {
        event_loop::close_inbox(self.0);
    }
}

#[derive(Clone, Copy, PartialEq)]
struct CursorState {
    visible: bool,
    grabbed: bool,
    icon: CursorIcon,
}

impl Window {
    pub(super) fn open(options: &DeviceBuilder) -> Result<(Self, Renderer)> {
        let attributes = winit::window::Window::default_attributes()
            .with_title(printable(&options.title))
            .with_inner_size(window_size(options.size, options.scale_factor))
            .with_resizable(options.resizable)
            .with_fullscreen(options.fullscreen.then_some(Fullscreen::Borderless(None)));
        let context = event_loop::open_window(|event_loop| {
            WindowContext::open(event_loop, attributes, options.vsync)
                .map(|context| (context.window.id(), Rc::new(context)))
        })?;
        let window = Self {
            inbox: InboxOwner(context.window.id()),
            size: context.window.inner_size().into(),
            mouse_position: vec2(0.0, 0.0),
            has_focus: true,
            is_occluded: false,
            cursor: None,
            context,
        };
        let renderer = Renderer::new(Rc::clone(&window.context), options.samples)?;
        Ok((window, renderer))
    }

    /// In pixels.
    pub(super) fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(super) fn scale_factor(&self) -> f64 {
        self.context.window.scale_factor()
    }

    pub(super) fn is_out_of_sight(&self) -> bool {
        self.is_occluded || (!self.has_focus && self.context.window.is_minimized() == Some(true))
    }

    pub(super) fn set_title(&self, title: &str) {
        self.context.window.set_title(&printable(title));
    }

    pub(super) fn set_fullscreen(&self, fullscreen: bool) {
        self.context.window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
    }

    pub(super) fn request_size(&self, points: (u32, u32), scale_factor: Option<f64>) {
        _ = self.context.window.request_inner_size(window_size(points, scale_factor));
    }

    /// Carries out what is wanted of the cursor, and returns what has happened since the last call.
    pub(super) fn exchange(&mut self, cursor: &Cursor) -> Vec<Event> {
        let grabbed = cursor.is_grabbed() && self.has_focus;
        self.update_cursor(CursorState { visible: cursor.is_visible() && !grabbed, grabbed, icon: cursor.icon() });
        if let Some(to) = cursor.take_destination() {
            let moved = self.context.window.set_cursor_position(PhysicalPosition::new(to.x, to.y));
            moved.unwrap_or_else(|error| log::warn!("the cursor cannot be moved: {error}"));
        }

        let (inbox, mut events) = (event_loop::take_inbox(self.inbox.0), Vec::new());
        for event in inbox.events {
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
        if grabbed && inbox.mouse_motion != (0.0, 0.0) {
            events.push(Event::MouseMotion(vec2(inbox.mouse_motion.0 as f32, inbox.mouse_motion.1 as f32)));
        }
        // Asking covers the changes that come with no event, such as a granted request on Wayland.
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
        let grab = match wanted.grabbed {
            true => window
                .set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined)),
            false => window.set_cursor_grab(CursorGrabMode::None),
        };
        // A window that is not on the screen yet cannot grab, so that is tried again.
        self.cursor = (grab.is_ok() || !wanted.grabbed).then_some(wanted);
    }
}

/// Window systems refuse a side of 0.
fn window_size((width, height): (u32, u32), scale_factor: Option<f64>) -> Size {
    let (width, height) = in_pixels((width, height), scale_factor.unwrap_or(1.0));
    match scale_factor {
        Some(_) => PhysicalSize::new(width.max(1), height.max(1)).into(),
        None => LogicalSize::new(width.max(1), height.max(1)).into(),
    }
}

/// winit panics on a NUL in a title.
fn printable(title: &str) -> String {
    title.replace(char::is_control, " ")
}
