//! winit's events and names in the engine's terms.

use winit::dpi::PhysicalPosition;
use winit::event::{self as winit_event, ElementState, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key as LogicalKey, KeyCode, KeyLocation, ModifiersState, NamedKey, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::base::{CursorIcon, Event, Input, Key, MouseButton, TouchPhase, Vec2, vec2, with_key_names};

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f32 = 40.0;

/// Appends the engine's events for one of winit's to `events`. A key's event also tells `input` of the layout.
pub(super) fn window_event(
    event: WindowEvent,
    mouse_position: Vec2,
    scale_factor: f64,
    input: &Input,
    events: &mut Vec<Event>,
) {
    match event {
        WindowEvent::CloseRequested | WindowEvent::Destroyed => events.push(Event::CloseRequested),
        WindowEvent::Focused(true) => events.push(Event::FocusGained),
        WindowEvent::Focused(false) => events.push(Event::FocusLost),
        WindowEvent::KeyboardInput { event, is_synthetic, .. } => key_event(&event, is_synthetic, input, events),
        // macOS keeps the releases of its own shortcuts, such as Cmd+Shift+4, but does tell the modifiers later.
        WindowEvent::ModifiersChanged(modifiers) if cfg!(target_os = "macos") => {
            release_modifiers(modifiers.state(), events)
        }
        WindowEvent::Ime(Ime::Preedit(text, cursor)) => {
            let cursor = cursor.map(|(start, end)| start.min(end)..start.max(end));
            let cursor = cursor.filter(|range| text.get(range.clone()).is_some());
            events.push(Event::Preedit { text, cursor });
        }
        WindowEvent::Ime(Ime::Commit(text)) => events.push(Event::Commit(text.replace(char::is_control, ""))),
        WindowEvent::Ime(Ime::Disabled) => events.push(Event::Preedit { text: String::new(), cursor: None }),
        WindowEvent::DroppedFile(path) => events.push(Event::FileDropped(path)),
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
            MouseScrollDelta::PixelDelta(pixels) => point(pixels) / (POINTS_PER_NOTCH * scale_factor as f32),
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

fn key_event(event: &KeyEvent, is_synthetic: bool, input: &Input, events: &mut Vec<Event>) {
    let key = key(event.physical_key);
    if event.state == ElementState::Released {
        // Synthetic releases come with a loss of focus, which `Input` handles alike on every system.
        return events.extend(key.filter(|_| !is_synthetic).map(Event::KeyUp));
    }
    // Windows reports the keys that an input method has used.
    if event.logical_key == NamedKey::Process {
        return;
    }
    // Synthetic presses are of keys that were held as the focus came. Only Ctrl and Shift count, for the next key's
    // sake: the Alt or Super that switched windows is often released unreported.
    if is_synthetic && !matches!(event.logical_key, LogicalKey::Named(NamedKey::Control | NamedKey::Shift)) {
        return;
    }
    if let Some(key) = key {
        learn_layout(event, key, input);
        events.push(if event.repeat { Event::KeyRepeat(key) } else { Event::KeyDown(key) });
    }
    if let Some(text) = &event.text {
        events.extend(text.chars().filter(|character| !character.is_control()).map(Event::Text));
    }
}

/// Releases the modifier keys that are not among `held`. `Input` drops the releases of those that were up already.
fn release_modifiers(held: ModifiersState, events: &mut Vec<Event>) {
    for (modifier, keys) in [
        (ModifiersState::SHIFT, [Key::ShiftLeft, Key::ShiftRight]),
        (ModifiersState::CONTROL, [Key::ControlLeft, Key::ControlRight]),
        (ModifiersState::ALT, [Key::AltLeft, Key::AltRight]),
        (ModifiersState::SUPER, [Key::SuperLeft, Key::SuperRight]),
    ] {
        if !held.contains(modifier) {
            events.extend(keys.map(Event::KeyUp));
        }
    }
}

/// Tells `input` what the physical `key` stands for in the layout.
fn learn_layout(event: &KeyEvent, key: Key, input: &Input) {
    let by_side = |left, right| if event.location == KeyLocation::Right { right } else { left };
    let unmodified = event.key_without_modifiers();
    let meaning = match unmodified {
        LogicalKey::Named(NamedKey::Control) => by_side(Key::ControlLeft, Key::ControlRight),
        LogicalKey::Named(NamedKey::Shift) => by_side(Key::ShiftLeft, Key::ShiftRight),
        LogicalKey::Named(NamedKey::Alt) => by_side(Key::AltLeft, Key::AltRight),
        LogicalKey::Named(NamedKey::Super) => by_side(Key::SuperLeft, Key::SuperRight),
        LogicalKey::Named(NamedKey::CapsLock) => Key::CapsLock,
        LogicalKey::Named(NamedKey::Escape) => Key::Escape,
        LogicalKey::Named(NamedKey::Backspace) => Key::Backspace,
        _ => key,
    };
    input.set_key_meaning(key, meaning);
    if let LogicalKey::Character(text) = unmodified
        && let Some(label) = text.chars().next()
    {
        input.set_key_label(key, label);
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
