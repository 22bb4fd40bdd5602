//! A device's window in a browser. It has the methods of the desktop's, on a canvas.

use std::cell::Cell;
use std::rc::Rc;

use web_sys::{Document, Navigator};

use super::canvas::Canvas;
use super::page_events::{Listeners, PageEvents};
use super::text_field::{self, TextField};
use super::{document, dropped_files, keyboard, pointer, request, rumble, set_style};
use crate::base::{Cursor, Event, Result, browser_window, user_activation};
use crate::device::gamepads::Gamepads;
use crate::device::options::Options;
use crate::gpu::WebGlBackend;
use crate::scene::Services;

pub(in crate::device) struct Window {
    listeners: Listeners,
    page: Rc<PageEvents>,
    document: Document,
    navigator: Navigator,
    gamepads: Gamepads,
    size: (u32, u32),
    /// Whether full screen has been asked for, and waits for a gesture.
    awaits_fullscreen: Cell<bool>,
    css_cursor: &'static str,
}

impl Window {
    pub(in crate::device) fn open(options: &Options) -> Result<Self> {
        let page = Rc::new(PageEvents::new(Canvas::open(options)?, TextField::new()?));
        let window = Self {
            listeners: Listeners::new(&page),
            document: document()?,
            navigator: browser_window()?.navigator(),
            gamepads: Gamepads::new(),
            size: page.canvas.fit_pixels(),
            awaits_fullscreen: options.fullscreen.into(),
            css_cursor: "",
            page,
        };
        window.set_title(&options.title);
        Ok(window)
    }

    /// Starts to listen to the page.
    pub(in crate::device) fn connect(&mut self, services: &Services) {
        let Self { listeners, page, document, .. } = self;
        // The focus is not taken from a field that the user has begun to type in.
        if document.active_element().is_none_or(|active| active.tag_name() == "BODY") {
            page.text_field.take_focus(&page.canvas);
        }
        if !page.has_focus() {
            page.push(Event::FocusLost);
        }
        keyboard::listen(listeners, page, document, services);
        pointer::listen(listeners, page, document);
        text_field::listen(listeners, page);
        dropped_files::listen(listeners, page);
        services.input.set_mac_shortcuts(self.navigator.user_agent().is_ok_and(|agent| agent.contains("Mac OS")));
    }

    pub(in crate::device) fn create_backend(&self) -> Result<WebGlBackend> {
        WebGlBackend::new(&self.page.canvas.element, true)
    }

    /// In pixels.
    pub(in crate::device) fn size(&self) -> (u32, u32) {
        self.size
    }

    pub(in crate::device) fn scale_factor(&self) -> f64 {
        self.page.canvas.scale_factor()
    }

    pub(in crate::device) fn is_hidden(&self) -> bool {
        self.document.hidden()
    }

    /// A page that has a canvas of its own keeps its own title too.
    pub(in crate::device) fn set_title(&self, title: &str) {
        _ = self.page.canvas.element.set_attribute("aria-label", title);
        if self.page.canvas.is_ours {
            self.document.set_title(title);
        }
    }

    pub(in crate::device) fn set_fullscreen(&self, fullscreen: bool) {
        self.awaits_fullscreen.set(fullscreen);
        if !fullscreen && self.document.fullscreen_element().as_ref() == Some(&self.page.canvas.element) {
            request(&self.document, "exitFullscreen", &[]);
        }
    }

    pub(in crate::device) fn request_size(&self, points: (u32, u32), _scale_factor: Option<f64>) {
        self.page.canvas.set_size(points);
    }

    /// Applies what the program has asked of the window, and returns the events since the last call.
    pub(in crate::device) fn poll_events(&mut self, services: &Services) -> Vec<Event> {
        let Services { cursor, input, clipboard, .. } = services;
        self.update_cursor(cursor);
        text_field::place(&self.page, input.text_input_caret());
        if let Some(text) = clipboard.take_copied_text() {
            request(&self.navigator.clipboard(), "writeText", &[text.into()]);
        }
        if self.awaits_fullscreen.get() && is_after_gesture() {
            self.awaits_fullscreen.set(false);
            request(&self.page.canvas.element, "requestFullscreen", &[]);
        }
        let mut events = self.page.take();
        let size = self.page.canvas.fit_pixels();
        if std::mem::replace(&mut self.size, size) != size {
            events.push(Event::Resized(size.0, size.1));
        }
        rumble::play_requests(&self.navigator, input);
        self.gamepads.poll(input, &mut events);
        events
    }

    fn update_cursor(&mut self, cursor: &Cursor) {
        let page = &self.page;
        if cursor.take_requested_position().is_some() {
            log::warn!("the cursor cannot be moved: a browser does not allow it");
        }
        let css_cursor = if cursor.is_visible() { pointer::css_cursor(cursor.icon()) } else { "none" };
        if std::mem::replace(&mut self.css_cursor, css_cursor) != css_cursor {
            set_style(&page.canvas.element, "cursor", css_cursor);
        }
        let wants_grab = cursor.is_grabbed();
        let is_new = page.wants_grab.replace(wants_grab) != wants_grab;
        let may_ask = page.was_clicked.take() || (is_new && is_after_gesture());
        if wants_grab && may_ask && !page.is_pointer_locked() {
            request(&page.canvas.element, "requestPointerLock", &[]);
        } else if !wants_grab && page.is_pointer_locked() {
            self.document.exit_pointer_lock();
        }
    }
}

/// Whether the user has just clicked, tapped or pressed a key, which is when a browser grants requests.
fn is_after_gesture() -> bool {
    user_activation().is_none_or(|activation| activation.is_active())
}

impl Drop for Window {
    fn drop(&mut self) {
        self.set_fullscreen(false);
        if self.page.is_pointer_locked() {
            self.document.exit_pointer_lock();
        }
    }
}
