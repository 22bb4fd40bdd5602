//! The queue that the page's listeners fill between two frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo_events::{EventListener, EventListenerOptions};
use wasm_bindgen::JsCast;
use web_sys::{Element, EventTarget};

use super::canvas::Canvas;
use super::text_field::TextField;
use crate::base::Event;

/// What a window shares with its listeners.
pub(super) struct PageEvents {
    pub(super) canvas: Canvas,
    pub(super) text_field: TextField,
    /// Whether the canvas has been clicked since the last frame.
    pub(super) was_clicked: Cell<bool>,
    /// The `buttons` of the mouse, while a drag that began on the canvas goes on.
    pub(super) held_buttons: Cell<u16>,
    /// Whether the program wants the cursor grabbed.
    pub(super) wants_grab: Cell<bool>,
    queue: RefCell<Vec<Event>>,
}

/// Listeners, which are removed when this is dropped.
pub(super) struct Listeners {
    page: Rc<PageEvents>,
    listeners: Vec<EventListener>,
}

impl PageEvents {
    pub(super) fn new(canvas: Canvas, text_field: TextField) -> Self {
        Self {
            canvas,
            text_field,
            was_clicked: false.into(),
            held_buttons: 0.into(),
            wants_grab: false.into(),
            queue: RefCell::default(),
        }
    }

    pub(super) fn push(&self, event: Event) {
        let mut queue = self.queue.borrow_mut();
        // Consecutive moves are merged. Otherwise a slow frame would gather more, making the next slower still.
        queue.pop_if(|last| matches!((last, &event), (Event::MouseMoved(_), Event::MouseMoved(_))));
        queue.push(event);
    }

    pub(super) fn take(&self) -> Vec<Event> {
        self.queue.take()
    }

    /// The two elements that take the device's keys.
    pub(super) fn focusable(&self) -> [&Element; 2] {
        [&self.canvas.element, &self.text_field.element]
    }

    pub(super) fn has_focus(&self) -> bool {
        let document = self.canvas.element.owner_document().filter(|document| document.has_focus() == Ok(true));
        document
            .and_then(|document| document.active_element())
            .is_some_and(|active| self.focusable().contains(&&active))
    }

    pub(super) fn is_pointer_locked(&self) -> bool {
        let locked = self.canvas.element.owner_document().and_then(|document| document.pointer_lock_element());
        locked.is_some_and(|locked| locked == **self.canvas.element)
    }
}

impl Listeners {
    pub(super) fn new(page: &Rc<PageEvents>) -> Self {
        Self { page: Rc::clone(page), listeners: Vec::new() }
    }

    /// `handle` is not called for an event of that name but of another class, such as a script may make.
    pub(super) fn add<E: JsCast>(
        &mut self,
        target: &EventTarget,
        name: &'static str,
        mut handle: impl FnMut(&Rc<PageEvents>, &E) + 'static,
    ) {
        let page = Rc::clone(&self.page);
        let options = EventListenerOptions::enable_prevent_default();
        self.listeners.push(EventListener::new_with_options(target, name, options, move |event| {
            if let Some(event) = event.dyn_ref() {
                handle(&page, event);
            }
        }));
    }
}
