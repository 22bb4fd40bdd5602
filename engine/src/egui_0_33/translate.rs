//! Converts the engine's events and coordinates to egui's, and egui's cursor icons to the engine's.

use egui::{ImeEvent, Modifiers, PointerButton, Pos2, pos2};

use crate::base::{CursorIcon, Event, Input, Key, MouseButton, Rect, TouchPhase, Vec2, vec2};
use crate::scene::Services;
use crate::video::Viewport;

/// A pointer that is moved here before its release has moved too far for egui to report a click.
const CANCEL_CLICK_POSITION: Pos2 = pos2(-1e5, -1e5);

/// An engine event that waits for egui's next pass.
pub(super) struct QueuedEvent {
    pub(super) event: Event,
    /// The modifier keys that were down when the event arrived.
    pub(super) modifiers: Modifiers,
}

/// Converts between egui's points, the window's pixels and the 2D canvas.
#[derive(Clone, Copy)]
pub(super) struct ScreenMapping {
    pub(super) viewport: Viewport,
    pub(super) pixels_per_point: f32,
}

impl ScreenMapping {
    pub(super) fn screen_rect(self) -> egui::Rect {
        let pixels = egui::vec2(self.viewport.width.max(1) as f32, self.viewport.height.max(1) as f32);
        egui::Rect::from_min_size(Pos2::ZERO, pixels / self.pixels_per_point)
    }

    /// Converts a pixel of the window to egui's points.
    pub(super) fn to_point(self, pixel: Vec2) -> Pos2 {
        pos2(pixel.x - self.viewport.x as f32, pixel.y - self.viewport.y as f32) / self.pixels_per_point
    }

    /// Converts a rectangle in egui's points to the window's pixels.
    pub(super) fn to_pixels(self, points: egui::Rect) -> Rect {
        let pixels = points * self.pixels_per_point;
        Rect::new(
            self.viewport.x as f32 + pixels.min.x,
            self.viewport.y as f32 + pixels.min.y,
            pixels.width(),
            pixels.height(),
        )
    }

    /// Converts egui's points to the canvas's pixels, which have y up.
    pub(super) fn to_canvas(self, point: Pos2) -> Vec2 {
        vec2(point.x * self.pixels_per_point, self.viewport.height as f32 - point.y * self.pixels_per_point)
    }
}

#[derive(Default)]
pub(super) struct EventTranslator {
    /// The id of the touch that also acts as the mouse pointer.
    primary_touch: Option<u64>,
}

impl EventTranslator {
    pub(super) fn translate(
        &mut self,
        queue: Vec<QueuedEvent>,
        mapping: ScreenMapping,
        services: &Services,
    ) -> Vec<egui::Event> {
        let mut events = Vec::new();
        for QueuedEvent { event, modifiers } in queue {
            let button_events = |button, pixel, pressed| {
                let pos = mapping.to_point(pixel);
                let button = pointer_button(button);
                [egui::Event::PointerMoved(pos), egui::Event::PointerButton { pos, button, pressed, modifiers }]
            };
            match event {
                Event::KeyDown(key) | Event::KeyRepeat(key) => {
                    let pressed = || key_event(key, true, modifiers, &services.input);
                    events.extend(clipboard_event(key, modifiers, services).or_else(pressed));
                }
                Event::KeyUp(key) => events.extend(key_event(key, false, modifiers, &services.input)),
                Event::Text(letter) => events.push(egui::Event::Text(letter.into())),
                // egui ignores Backspace and the arrows while its input method is enabled, so that is kept short.
                Event::Preedit { text, .. } if text.is_empty() => {
                    events.extend([ImeEvent::Preedit(text), ImeEvent::Disabled].map(egui::Event::Ime));
                }
                Event::Preedit { text, .. } => {
                    events.extend([ImeEvent::Enabled, ImeEvent::Preedit(text)].map(egui::Event::Ime))
                }
                // egui drops a commit unless the caret is where it was at the last `Enabled`.
                Event::Commit(text) => {
                    events
                        .extend([ImeEvent::Enabled, ImeEvent::Commit(text), ImeEvent::Disabled].map(egui::Event::Ime));
                }
                Event::MouseMoved(pixel) => events.push(egui::Event::PointerMoved(mapping.to_point(pixel))),
                Event::MouseDown(button, pixel) => events.extend(button_events(button, pixel, true)),
                Event::MouseUp(button, pixel) => events.extend(button_events(button, pixel, false)),
                Event::MouseWheel(notches) => events.push(egui::Event::MouseWheel {
                    unit: egui::MouseWheelUnit::Line,
                    delta: egui::vec2(notches.x, notches.y),
                    modifiers,
                }),
                Event::Touch { id, phase, position } => {
                    let pos = mapping.to_point(position);
                    events.push(touch_event(id, phase, pos));
                    if phase == TouchPhase::Began {
                        self.primary_touch.get_or_insert(id);
                    }
                    if self.primary_touch != Some(id) {
                        continue;
                    }
                    match phase {
                        TouchPhase::Began => events.extend(button_events(MouseButton::Left, position, true)),
                        TouchPhase::Moved => events.push(egui::Event::PointerMoved(pos)),
                        TouchPhase::Ended | TouchPhase::Cancelled => {
                            self.primary_touch = None;
                            // egui has no event to cancel a press: `PointerGone` leaves the button down, and a plain
                            // release would be a click.
                            if phase == TouchPhase::Cancelled {
                                events.push(egui::Event::PointerMoved(CANCEL_CLICK_POSITION));
                            }
                            events.extend(button_events(MouseButton::Left, position, false));
                            events.push(egui::Event::PointerGone);
                        }
                    }
                }
                Event::FocusGained => events.push(egui::Event::WindowFocused(true)),
                Event::FocusLost => events.extend([egui::Event::WindowFocused(false), egui::Event::PointerGone]),
                _ => {}
            }
        }
        events
    }
}

/// The event for a key that cuts, copies or pastes.
fn clipboard_event(key: Key, modifiers: Modifiers, services: &Services) -> Option<egui::Event> {
    let is_shortcut = modifiers.command && !modifiers.alt;
    let is_shifted = modifiers.shift_only() && !services.input.has_mac_shortcuts();
    match services.input.key_in_layout(key) {
        Key::C | Key::Insert if is_shortcut => Some(egui::Event::Copy),
        Key::X if is_shortcut => Some(egui::Event::Cut),
        Key::Delete if is_shifted => Some(egui::Event::Cut),
        Key::V if is_shortcut => Some(egui::Event::Paste(services.clipboard.text())),
        Key::Insert if is_shifted => Some(egui::Event::Paste(services.clipboard.text())),
        _ => None,
    }
}

pub(super) fn modifiers(input: &Input) -> Modifiers {
    let crate::base::Modifiers { shift, control, alt, command } = input.modifiers();
    Modifiers { alt, shift, command, ctrl: control, mac_cmd: command && input.has_mac_shortcuts() }
}

/// `repeat` is always false, because egui detects repeated presses itself.
fn key_event(key: Key, pressed: bool, modifiers: Modifiers, input: &Input) -> Option<egui::Event> {
    let physical_key = egui_key(key);
    Some(egui::Event::Key { key: egui_key(input.key_in_layout(key))?, physical_key, pressed, repeat: false, modifiers })
}

fn egui_key(key: Key) -> Option<egui::Key> {
    Some(match key {
        Key::BracketLeft => egui::Key::OpenBracket,
        Key::BracketRight => egui::Key::CloseBracket,
        Key::NumpadEnter => egui::Key::Enter,
        Key::NumpadAdd => egui::Key::Plus,
        Key::NumpadSubtract => egui::Key::Minus,
        Key::NumpadDivide => egui::Key::Slash,
        Key::NumpadDecimal => egui::Key::Period,
        // The other keys have their W3C names, which egui can parse.
        _ => egui::Key::from_name(&format!("{key:?}"))?,
    })
}

fn touch_event(id: u64, phase: TouchPhase, pos: Pos2) -> egui::Event {
    let phase = match phase {
        TouchPhase::Began => egui::TouchPhase::Start,
        TouchPhase::Moved => egui::TouchPhase::Move,
        TouchPhase::Ended => egui::TouchPhase::End,
        TouchPhase::Cancelled => egui::TouchPhase::Cancel,
    };
    egui::Event::Touch { device_id: egui::TouchDeviceId(0), id: egui::TouchId(id), phase, pos, force: None }
}

fn pointer_button(button: MouseButton) -> PointerButton {
    match button {
        MouseButton::Left => PointerButton::Primary,
        MouseButton::Right => PointerButton::Secondary,
        MouseButton::Middle => PointerButton::Middle,
        MouseButton::Back => PointerButton::Extra1,
        MouseButton::Forward => PointerButton::Extra2,
    }
}

/// The engine's icon for egui's. `None` for egui's default icon, which leaves the choice to the program.
pub(super) fn cursor_icon(icon: egui::CursorIcon) -> Option<CursorIcon> {
    use egui::CursorIcon::*;
    Some(match icon {
        Default => return Option::None,
        PointingHand => CursorIcon::Hand,
        Text | VerticalText => CursorIcon::Text,
        Crosshair | Cell => CursorIcon::Crosshair,
        Move | AllScroll | Grab | Grabbing => CursorIcon::Move,
        Wait | Progress => CursorIcon::Wait,
        NotAllowed | NoDrop => CursorIcon::NotAllowed,
        ResizeHorizontal | ResizeColumn | ResizeEast | ResizeWest => CursorIcon::ResizeHorizontal,
        ResizeVertical | ResizeRow | ResizeNorth | ResizeSouth => CursorIcon::ResizeVertical,
        ResizeNeSw | ResizeNorthEast | ResizeSouthWest => CursorIcon::ResizeRising,
        ResizeNwSe | ResizeNorthWest | ResizeSouthEast => CursorIcon::ResizeFalling,
        _ => CursorIcon::Arrow,
    })
}
