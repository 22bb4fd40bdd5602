//! Decides which input events the GUI consumes, and queues events for egui.
//!
//! A press captures its key, button or touch: whoever gets the press also gets the release, wherever the pointer or the
//! focus has moved.

use egui::{Context, Id, Order, Popup};

use super::translate::{QueuedEvent, ScreenMapping, modifiers};
use crate::base::{Event, Input, Key, MouseButton, TouchPhase, Vec2};
use crate::scene::Services;

/// Where the GUI was last drawn. Events arrive between frames, so they are hit-tested against this.
#[derive(Clone, Copy)]
pub(super) struct GuiArea {
    pub(super) mapping: ScreenMapping,
    /// The part of the screen that no panel covers.
    pub(super) uncovered: egui::Rect,
}

impl GuiArea {
    /// The part of the screen that no panel covers. Call this at the end of an egui pass.
    pub(super) fn uncovered_by_panels(context: &Context) -> egui::Rect {
        // egui reports a central panel's area as still available, so that windows can use it.
        let has_central_panel = context.read_response(Id::new((context.viewport_id(), "central_panel"))).is_some();
        if has_central_panel { egui::Rect::NOTHING } else { context.available_rect() }
    }

    /// Whether `pixel` is over a window or a panel. While a modal is open, the whole viewport counts.
    pub(super) fn covers(&self, context: &Context, pixel: Vec2) -> bool {
        let point = self.mapping.to_point(pixel);
        let is_covered = |point| match context.layer_id_at(point) {
            Some(layer) if layer.order == Order::Background => !self.uncovered.contains(point),
            layer => layer.is_some(),
        };
        // A window's edge can be dragged from slightly outside the window.
        let grab_area = egui::Rect::from_pos(point).expand(context.style().interaction.resize_grab_radius_side);
        let screen = self.mapping.screen_rect();
        let probes =
            [point, grab_area.left_top(), grab_area.right_top(), grab_area.left_bottom(), grab_area.right_bottom()];
        let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
        screen.contains(point) && (is_modal || probes.into_iter().any(|probe| is_covered(screen.clamp(probe))))
    }
}

/// Anything that can be pressed and released.
#[derive(Clone, Copy, PartialEq)]
enum Control {
    Key(Key),
    Button(MouseButton),
    Touch(u64),
}

struct Press {
    control: Control,
    /// Whether the GUI consumed the press.
    is_captured: bool,
}

#[derive(Default)]
pub(super) struct InputRouter {
    /// The presses that egui has been sent, and whose releases it has not.
    held: Vec<Press>,
    /// While an input method is composing text, whether the GUI consumed the start of that.
    composition: Option<bool>,
    /// The events for egui's next pass. Events that the GUI does not consume are included, because a click on the scene
    /// ends the editing of a text field.
    queue: Vec<QueuedEvent>,
}

impl InputRouter {
    /// Queues `event` for egui, and returns whether the GUI consumes it. `area` is `None` while the GUI is hidden.
    pub(super) fn consumes(
        &mut self,
        event: &Event,
        area: Option<GuiArea>,
        context: &Context,
        services: &Services,
    ) -> bool {
        let Some(is_consumed) = self.route(event, area, context, services) else { return false };
        self.queue.push(QueuedEvent { event: event.clone(), modifiers: modifiers(&services.input) });
        is_consumed
    }

    /// Returns whether the GUI consumes `event`, or `None` if the event is not even passed to egui.
    fn route(&mut self, event: &Event, area: Option<GuiArea>, context: &Context, services: &Services) -> Option<bool> {
        // Releases and moves follow their press, even while the GUI is hidden.
        match *event {
            Event::KeyUp(key) => return self.release(Control::Key(key)),
            Event::MouseUp(button, _) => return self.release(Control::Button(button)),
            Event::Touch { id, phase: TouchPhase::Moved, .. } => return self.is_captured(Control::Touch(id)),
            Event::Touch { id, phase: TouchPhase::Ended | TouchPhase::Cancelled, .. } => {
                return self.release(Control::Touch(id));
            }
            // A composition ends where it began, wherever the focus has moved.
            Event::Preedit { ref text, .. } if text.is_empty() => return self.composition.take(),
            Event::KeyRepeat(key) => {
                let is_captured = self.is_captured(Control::Key(key))?;
                return if is_captured || area.is_some() { Some(is_captured) } else { None };
            }
            _ => {}
        }

        let area = area?;
        let is_grabbed = services.cursor.is_grabbed();
        let wants_keys = context.wants_keyboard_input();
        // A press outside an open popup closes the popup, and must do nothing else.
        let takes_press_at = |pixel| area.covers(context, pixel) || Popup::is_any_open(context);
        match *event {
            // Tab would give a widget the keyboard focus, and there is no pointer to take the focus away again.
            Event::KeyDown(Key::Tab) if is_grabbed && !wants_keys => None,
            Event::KeyDown(key) => Some(self.press(Control::Key(key), wants_keys)),
            Event::Text(_) | Event::Shortcut(_) | Event::Commit(_) => Some(wants_keys),
            Event::Preedit { .. } => Some(*self.composition.get_or_insert(wants_keys)),
            Event::MouseDown(..) | Event::MouseMoved(_) | Event::MouseWheel(_) if is_grabbed => None,
            Event::MouseDown(button, pixel) => {
                Some(self.press(Control::Button(button), self.owns_mouse(takes_press_at(pixel))))
            }
            Event::MouseMoved(pixel) => Some(self.owns_mouse(area.covers(context, pixel))),
            Event::MouseWheel(_) => Some(self.owns_mouse(area.covers(context, services.input.mouse_position()))),
            Event::Touch { id, phase: TouchPhase::Began, position } => {
                Some(self.press(Control::Touch(id), takes_press_at(position)))
            }
            Event::FocusGained | Event::FocusLost => Some(false),
            _ => None,
        }
    }

    /// Whether mouse events go to the GUI. A drag stays with the side on which it began.
    pub(super) fn owns_mouse(&self, is_over_gui: bool) -> bool {
        let drag = self.held.iter().find(|press| matches!(press.control, Control::Button(_)));
        drag.map_or(is_over_gui, |press| press.is_captured)
    }

    /// Discards the events that were queued as the GUI was hidden. Releases are kept, or egui would think those still
    /// held.
    pub(super) fn discard_stale(&mut self) {
        self.queue.retain(|QueuedEvent { event, .. }| match event {
            Event::Touch { phase, .. } => matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled),
            Event::Preedit { text, .. } => text.is_empty(),
            _ => matches!(event, Event::KeyUp(_) | Event::MouseUp(..)),
        });
    }

    /// Takes the queued events. A release is appended for each held control that `input` says is up, because the
    /// program's event receiver may have consumed the real release.
    pub(super) fn take_queued(&mut self, input: &Input) -> Vec<QueuedEvent> {
        let position = input.mouse_position();
        self.held.retain(|press| {
            let release = match press.control {
                Control::Key(key) if !input.is_key_down(key) => Event::KeyUp(key),
                Control::Button(button) if !input.is_button_down(button) => Event::MouseUp(button, position),
                Control::Touch(id) if input.touches().iter().all(|&(touch_id, _)| touch_id != id) => {
                    Event::Touch { id, phase: TouchPhase::Cancelled, position }
                }
                _ => return true,
            };
            self.queue.push(QueuedEvent { event: release, modifiers: modifiers(input) });
            false
        });
        std::mem::take(&mut self.queue)
    }

    /// Records a press, and returns `is_captured`.
    fn press(&mut self, control: Control, is_captured: bool) -> bool {
        self.release(control);
        self.held.push(Press { control, is_captured });
        is_captured
    }

    /// Whether the GUI consumed the press of `control`. `None` if no press is recorded.
    fn is_captured(&self, control: Control) -> Option<bool> {
        self.held.iter().find(|press| press.control == control).map(|press| press.is_captured)
    }

    /// Forgets the press of `control`, and returns whether the GUI consumed it. `None` if no press is recorded.
    fn release(&mut self, control: Control) -> Option<bool> {
        let index = self.held.iter().position(|press| press.control == control)?;
        Some(self.held.remove(index).is_captured)
    }
}
