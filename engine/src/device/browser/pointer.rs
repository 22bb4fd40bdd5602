//! The mouse, pens and touches, and the cursor's shape.

use web_sys::{Document, PointerEvent, WheelEvent};

use super::page_events::{Listeners, PageEvents};
use crate::base::{CursorIcon, Event, Key, MouseButton, TouchPhase, vec2};

/// By the bits of an event's `buttons`.
const BUTTONS: [MouseButton; 5] =
    [MouseButton::Left, MouseButton::Right, MouseButton::Middle, MouseButton::Back, MouseButton::Forward];

pub(super) fn listen(listeners: &mut Listeners, page: &PageEvents, document: &Document) {
    let canvas = &page.canvas.element;
    for (name, phase) in [
        ("pointerdown", TouchPhase::Began),
        ("pointermove", TouchPhase::Moved),
        ("pointerup", TouchPhase::Ended),
        ("pointercancel", TouchPhase::Cancelled),
    ] {
        // A drag that began on the canvas goes on outside it.
        listeners.add(document, name, move |page, event: &PointerEvent| {
            let is_on_canvas = event.target().as_ref() == Some(&page.canvas.element);
            if is_on_canvas || (page.held_buttons.get() != 0 && event.pointer_type() != "touch") {
                pointer_event(page, event, phase);
            }
        });
    }
    // These would take the focus from the text field, open a menu, and go back in the history.
    for name in ["mousedown", "contextmenu", "mouseup"] {
        listeners.add(canvas, name, |_, event: &web_sys::Event| event.prevent_default());
    }
    listeners.add(canvas, "wheel", |page, event: &WheelEvent| {
        // Without the focus, or with Ctrl, the wheel scrolls or zooms the page as usual.
        if page.has_focus() && !event.ctrl_key() {
            event.prevent_default();
            let per_notch = match event.delta_mode() {
                WheelEvent::DOM_DELTA_PIXEL => 100.0,
                WheelEvent::DOM_DELTA_LINE => 3.0,
                _ => 1.0,
            };
            page.push(Event::MouseWheel(vec2(event.delta_x() as f32, event.delta_y() as f32) / -per_notch));
        }
    });
    let mut was_locked = false;
    listeners.add(document, "pointerlockchange", move |page, _: &web_sys::Event| {
        // The browser keeps to itself the Escape that frees the cursor.
        let is_freed = std::mem::replace(&mut was_locked, page.is_pointer_locked()) && !was_locked;
        if is_freed && page.wants_grab.get() && page.has_focus() {
            page.push(Event::KeyDown(Key::Escape));
            page.push(Event::KeyUp(Key::Escape));
        }
    });
}

fn pointer_event(page: &PageEvents, event: &PointerEvent, phase: TouchPhase) {
    let position = page.canvas.position_of(event);
    if phase == TouchPhase::Began {
        page.text_field.take_focus(&page.canvas);
    }
    if event.pointer_type() == "touch" {
        return page.push(Event::Touch { id: event.pointer_id().cast_unsigned().into(), phase, position });
    }
    if phase == TouchPhase::Began {
        page.was_clicked.set(true);
    }
    if page.is_pointer_locked() && phase == TouchPhase::Moved {
        page.push(Event::MouseMotion(vec2(event.movement_x() as f32, event.movement_y() as f32)));
    } else if phase == TouchPhase::Moved {
        page.push(Event::MouseMoved(position));
    }
    // A second button comes as a move. A release over another frame of the page does not come at all.
    let held = page.held_buttons.get();
    let buttons = if held != 0 || phase == TouchPhase::Began { event.buttons() } else { 0 };
    page.held_buttons.set(buttons);
    for (bit, button) in BUTTONS.into_iter().enumerate().filter(|(bit, _)| (held ^ buttons) >> bit & 1 == 1) {
        let make = if buttons >> bit & 1 == 1 { Event::MouseDown } else { Event::MouseUp };
        page.push(make(button, position));
    }
}

pub(super) fn css_cursor(icon: CursorIcon) -> &'static str {
    match icon {
        CursorIcon::Arrow => "default",
        CursorIcon::Crosshair => "crosshair",
        CursorIcon::Hand => "pointer",
        CursorIcon::Text => "text",
        CursorIcon::Move => "move",
        CursorIcon::Wait => "wait",
        CursorIcon::NotAllowed => "not-allowed",
        CursorIcon::ResizeHorizontal => "ew-resize",
        CursorIcon::ResizeVertical => "ns-resize",
        CursorIcon::ResizeRising => "nesw-resize",
        CursorIcon::ResizeFalling => "nwse-resize",
    }
}
