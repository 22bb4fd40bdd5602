//! winit's events and names in the engine's terms.

use winit::dpi::PhysicalPosition;
use winit::event::{self as theirs, ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::base::{CursorIcon, Event, Key, MouseButton, TouchPhase, Vec2, vec2, with_key_names};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_A_NOTCH: f32 = 40.0;

pub(super) fn window_event(event: WindowEvent, mouse_position: Vec2, events: &mut Vec<Event>) {
    match event {
        WindowEvent::CloseRequested | WindowEvent::Destroyed => events.push(Event::CloseRequested),
        WindowEvent::Focused(true) => events.push(Event::FocusGained),
        WindowEvent::Focused(false) => events.push(Event::FocusLost),
        // Synthetic ones come with a change of focus, which `Input` handles alike on every system.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => key_event(&event, events),
        WindowEvent::CursorMoved { position, .. } => {
            // Or else a slow frame would gather more moves, which would make the next one slower still.
            events.pop_if(|last| matches!(last, Event::MouseMoved(_)));
            events.push(Event::MouseMoved(point(position)));
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let make = if state == ElementState::Pressed { Event::MouseDown } else { Event::MouseUp };
            events.extend(mouse_button(button).map(|button| make(button, mouse_position)));
        }
        WindowEvent::MouseWheel { delta, .. } => events.push(Event::MouseWheel(match delta {
            MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
            MouseScrollDelta::PixelDelta(pixels) => point(pixels) / PIXELS_A_NOTCH,
        })),
        WindowEvent::Touch(theirs::Touch { id, phase, location, .. }) => {
            events.push(Event::Touch { id, phase: touch_phase(phase), position: point(location) });
        }
        _ => {}
    }
}

pub(super) fn point(position: PhysicalPosition<f64>) -> Vec2 {
    vec2(position.x as f32, position.y as f32)
}

fn key_event(event: &KeyEvent, events: &mut Vec<Event>) {
    let make = match (event.state, event.repeat) {
        (ElementState::Pressed, false) => Event::KeyDown,
        (ElementState::Pressed, true) => Event::KeyRepeat,
        (ElementState::Released, _) => Event::KeyUp,
    };
    events.extend(key(event.physical_key).map(make));
    if let Some(text) = event.text.as_ref().filter(|_| event.state == ElementState::Pressed) {
        events.extend(text.chars().filter(|letter| !letter.is_control()).map(Event::Text));
    }
}

macro_rules! define_key_translation {
    ($($renamed:ident = $code:ident),*; $($same:ident),*) => {
        fn key(key: PhysicalKey) -> Option<Key> {
            match key {
                $(PhysicalKey::Code(KeyCode::$code) => Some(Key::$renamed),)*
                $(PhysicalKey::Code(KeyCode::$same) => Some(Key::$same),)*
                _ => None,
            }
        }
    };
}

with_key_names!(define_key_translation);

fn mouse_button(button: theirs::MouseButton) -> Option<MouseButton> {
    match button {
        theirs::MouseButton::Left => Some(MouseButton::Left),
        theirs::MouseButton::Right => Some(MouseButton::Right),
        theirs::MouseButton::Middle => Some(MouseButton::Middle),
        theirs::MouseButton::Back => Some(MouseButton::Back),
        theirs::MouseButton::Forward => Some(MouseButton::Forward),
        theirs::MouseButton::Other(_) => None,
    }
}

fn touch_phase(phase: theirs::TouchPhase) -> TouchPhase {
    match phase {
        theirs::TouchPhase::Started => TouchPhase::Began,
        theirs::TouchPhase::Moved => TouchPhase::Moved,
        theirs::TouchPhase::Ended => TouchPhase::Ended,
        theirs::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}

pub(super) fn cursor_icon(icon: CursorIcon) -> winit::window::CursorIcon {
    use winit::window::CursorIcon as Theirs;
    match icon {
        CursorIcon::Arrow => Theirs::Default,
        CursorIcon::Crosshair => Theirs::Crosshair,
        CursorIcon::Hand => Theirs::Pointer,
        CursorIcon::Text => Theirs::Text,
        CursorIcon::Move => Theirs::Move,
        CursorIcon::Wait => Theirs::Wait,
        CursorIcon::NotAllowed => Theirs::NotAllowed,
        CursorIcon::ResizeHorizontal => Theirs::EwResize,
        CursorIcon::ResizeVertical => Theirs::NsResize,
        CursorIcon::ResizeRising => Theirs::NeswResize,
        CursorIcon::ResizeFalling => Theirs::NwseResize,
    }
}
