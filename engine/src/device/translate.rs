//! winit's events and names in the engine's terms.

use winit::dpi::PhysicalPosition;
use winit::event::{self as winit_event, ElementState, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

use crate::base::{CursorIcon, Event, Key, MouseButton, TouchPhase, Vec2, vec2, with_key_names};

/// How far a touchpad scrolls for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

/// Appends the engine's events for one of winit's to `events`.
pub(super) fn window_event(event: WindowEvent, mouse_position: Vec2, events: &mut Vec<Event>) {
    match event {
        WindowEvent::CloseRequested | WindowEvent::Destroyed => events.push(Event::CloseRequested),
        WindowEvent::Focused(true) => events.push(Event::FocusGained),
        WindowEvent::Focused(false) => events.push(Event::FocusLost),
        // Synthetic key events come with a change of focus, which `Input` handles alike on every system.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => key_event(&event, events),
        WindowEvent::CursorMoved { position, .. } => {
            // Consecutive moves are merged. Otherwise a slow frame would gather more, making the next slower still.
            events.pop_if(|last| matches!(last, Event::MouseMoved(_)));
            events.push(Event::MouseMoved(point(position)));
        }
        WindowEvent::MouseInput { state, button, .. } => {
            let make = if state == ElementState::Pressed { Event::MouseDown } else { Event::MouseUp };
            events.extend(mouse_button(button).map(|button| make(button, mouse_position)));
        }
        WindowEvent::MouseWheel { delta, .. } => events.push(Event::MouseWheel(match delta {
            MouseScrollDelta::LineDelta(x, y) => vec2(x, y),
            MouseScrollDelta::PixelDelta(pixels) => point(pixels) / PIXELS_PER_NOTCH,
        })),
        WindowEvent::Touch(winit_event::Touch { id, phase, location, .. }) => {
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
    if event.state == ElementState::Pressed
        && let Some(text) = &event.text
    {
        events.extend(text.chars().filter(|character| !character.is_control()).map(Event::Text));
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

fn mouse_button(button: winit_event::MouseButton) -> Option<MouseButton> {
    match button {
        winit_event::MouseButton::Left => Some(MouseButton::Left),
        winit_event::MouseButton::Right => Some(MouseButton::Right),
        winit_event::MouseButton::Middle => Some(MouseButton::Middle),
        winit_event::MouseButton::Back => Some(MouseButton::Back),
        winit_event::MouseButton::Forward => Some(MouseButton::Forward),
        winit_event::MouseButton::Other(_) => None,
    }
}

fn touch_phase(phase: winit_event::TouchPhase) -> TouchPhase {
    match phase {
        winit_event::TouchPhase::Started => TouchPhase::Began,
        winit_event::TouchPhase::Moved => TouchPhase::Moved,
        winit_event::TouchPhase::Ended => TouchPhase::Ended,
        winit_event::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}

pub(super) fn cursor_icon(icon: CursorIcon) -> winit::window::CursorIcon {
    use winit::window::CursorIcon as WinitIcon;
    match icon {
        CursorIcon::Arrow => WinitIcon::Default,
        CursorIcon::Crosshair => WinitIcon::Crosshair,
        CursorIcon::Hand => WinitIcon::Pointer,
        CursorIcon::Text => WinitIcon::Text,
        CursorIcon::Move => WinitIcon::Move,
        CursorIcon::Wait => WinitIcon::Wait,
        CursorIcon::NotAllowed => WinitIcon::NotAllowed,
        CursorIcon::ResizeHorizontal => WinitIcon::EwResize,
        CursorIcon::ResizeVertical => WinitIcon::NsResize,
        CursorIcon::ResizeRising => WinitIcon::NeswResize,
        CursorIcon::ResizeFalling => WinitIcon::NwseResize,
    }
}
