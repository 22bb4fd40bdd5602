//! Which events are the GUI's. Whoever gets a press gets its release, wherever the pointer or the focus has gone.

use egui::{Context, Id, Modifiers, Order, Popup};

use super::translate::{Placement, modifiers};
use crate::base::{Event, Input, Key, MouseButton, TouchPhase, Vec2};
use crate::scene::Services;

/// Where the GUI was drawn. Events come between frames, so they are judged by this.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub(super) placement: Placement,
    pub(super) uncovered: egui::Rect,
}

impl Layout {
    /// Call it at the end of a pass.
    pub(super) fn uncovered_by_panels(context: &Context) -> egui::Rect {
        // egui leaves a central panel's room available, for windows.
        let has_central_panel = context.read_response(Id::new((context.viewport_id(), "central_panel"))).is_some();
        if has_central_panel { egui::Rect::NOTHING } else { context.available_rect() }
    }

    pub(super) fn covers(&self, context: &Context, pixel: Vec2) -> bool {
        let point = self.placement.to_point(pixel);
        let is_covered = |point| match context.layer_id_at(point) {
            Some(layer) if layer.order == Order::Background => !self.uncovered.contains(point),
            layer => layer.is_some(),
        };
        // An edge can be dragged from a little outside.
        let reach = egui::Rect::from_pos(point).expand(context.style().interaction.resize_grab_radius_side);
        let screen = self.placement.screen_rect();
        let probes = [point, reach.left_top(), reach.right_top(), reach.left_bottom(), reach.right_bottom()];
        let is_modal = context.memory(|memory| memory.top_modal_layer().is_some());
        screen.contains(point) && (is_modal || probes.into_iter().any(|probe| is_covered(screen.clamp(probe))))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Switch {
    Key(Key),
    Button(MouseButton),
    Finger(u64),
}

struct Press {
    switch: Switch,
    is_claimed: bool,
}

#[derive(Default)]
pub(super) struct Claims {
    /// What egui knows to be down.
    held: Vec<Press>,
    /// What egui has yet to hear. That includes the scene's events: a click there ends the editing of a text.
    heard: Vec<(Event, Modifiers)>,
}

impl Claims {
    /// `layout` is `None` while the GUI is not shown.
    pub(super) fn consumes(
        &mut self,
        event: &Event,
        layout: Option<Layout>,
        context: &Context,
        services: &Services,
    ) -> bool {
        let claim = self.claim(event, layout, context, services);
        self.heard.extend(claim.map(|_| (event.clone(), modifiers(&services.input))));
        claim == Some(true)
    }

    /// `None` if egui is not even to hear of it.
    fn claim(&mut self, event: &Event, layout: Option<Layout>, context: &Context, services: &Services) -> Option<bool> {
        let covers = |pixel| layout.map(|layout| layout.covers(context, pixel));
        let under_mouse = |pixel| covers(pixel).filter(|_| !services.cursor.is_grabbed());
        let wants_keys = layout.map(|_| context.wants_keyboard_input());
        // A press beside an open menu closes that, and does no more.
        let or_closes_menu = |is_over: bool| is_over || Popup::is_any_open(context);
        match *event {
            // It would give a widget the keyboard, with no mouse to take that away again.
            Event::KeyDown(Key::Tab) if services.cursor.is_grabbed() && wants_keys == Some(false) => None,
            Event::KeyDown(key) => Some(self.press(Switch::Key(key), wants_keys?)),
            Event::KeyRepeat(key) => self.is_claimed(Switch::Key(key)).filter(|&claimed| claimed || layout.is_some()),
            Event::KeyUp(key) => self.release(Switch::Key(key)),
            Event::Text(_) => wants_keys,
            Event::MouseDown(button, pixel) => {
                Some(self.press(Switch::Button(button), self.has_mouse(or_closes_menu(under_mouse(pixel)?))))
            }
            Event::MouseUp(button, _) => self.release(Switch::Button(button)),
            Event::MouseMoved(pixel) => Some(self.has_mouse(under_mouse(pixel)?)),
            Event::MouseWheel(_) => Some(self.has_mouse(under_mouse(services.input.mouse_position())?)),
            Event::Touch { id, phase, position } => match phase {
                TouchPhase::Began => Some(self.press(Switch::Finger(id), or_closes_menu(covers(position)?))),
                TouchPhase::Moved => self.is_claimed(Switch::Finger(id)),
                TouchPhase::Ended | TouchPhase::Cancelled => self.release(Switch::Finger(id)),
            },
            Event::FocusGained | Event::FocusLost => layout.map(|_| false),
            _ => None,
        }
    }

    /// A drag stays with whoever it began on.
    pub(super) fn has_mouse(&self, is_over_gui: bool) -> bool {
        let drag = self.held.iter().find(|press| matches!(press.switch, Switch::Button(_)));
        drag.map_or(is_over_gui, |press| press.is_claimed)
    }

    /// Forgets what came as the GUI was being hidden, but for the releases of what egui may think is down.
    pub(super) fn forget_stale(&mut self) {
        self.heard.retain(|(event, _)| match event {
            Event::Touch { phase, .. } => matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled),
            _ => matches!(event, Event::KeyUp(_) | Event::MouseUp(..)),
        });
    }

    /// The events since the last call, and then the releases that the receiver kept to itself.
    pub(super) fn take_heard(&mut self, input: &Input) -> Vec<(Event, Modifiers)> {
        let position = input.mouse_position();
        self.held.retain(|press| {
            let release = match press.switch {
                Switch::Key(key) if !input.is_key_down(key) => Event::KeyUp(key),
                Switch::Button(button) if !input.is_button_down(button) => Event::MouseUp(button, position),
                Switch::Finger(id) if input.touches().iter().all(|touch| touch.0 != id) => {
                    Event::Touch { id, phase: TouchPhase::Cancelled, position }
                }
                _ => return true,
            };
            self.heard.push((release, modifiers(input)));
            false
        });
        std::mem::take(&mut self.heard)
    }

    fn press(&mut self, switch: Switch, is_claimed: bool) -> bool {
        self.release(switch);
        self.held.push(Press { switch, is_claimed });
        is_claimed
    }

    fn is_claimed(&self, switch: Switch) -> Option<bool> {
        self.held.iter().find(|press| press.switch == switch).map(|press| press.is_claimed)
    }

    fn release(&mut self, switch: Switch) -> Option<bool> {
        self.held.iter().position(|press| press.switch == switch).map(|index| self.held.remove(index).is_claimed)
    }
}
