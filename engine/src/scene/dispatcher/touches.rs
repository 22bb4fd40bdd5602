//! Dispatching touches: one by one to the listeners that claim them, and then together to the others.

use std::cell::Cell;
use std::rc::Rc;

use super::EventDispatcher;
use super::listener::{Payload, Topic, Touch};
use super::registry::Entry;
use crate::base::{Event, MouseButton, TouchPhase};
use crate::scene::SceneManager;

/// The touch id of the left mouse button.
const MOUSE_ID: u64 = u64::MAX;

impl EventDispatcher {
    /// Removes from `events` each touch that is swallowed or stopped, and each mouse event that stood for such a touch.
    pub(super) fn offer_touches(&self, scene: &SceneManager, events: &mut Vec<Event>) {
        let touches: Vec<Touch> = events.iter().filter_map(|event| self.track_touch(event)).collect();
        if touches.is_empty() {
            return;
        }
        let listeners = self.sorted_listeners(Topic::Touch);
        let is_stopped = Cell::new(false);
        let mut unswallowed = Vec::new();
        for touch in &touches {
            let is_swallowed = !self.is_suspended.get() && offer_one_by_one(touch, &listeners, scene, &is_stopped);
            if !is_swallowed {
                unswallowed.push(*touch);
            }
        }
        for touch in touches.iter().filter(|touch| has_ended(touch.phase)) {
            for listener in &listeners {
                listener.claimed_touches.borrow_mut().retain(|&id| id != touch.id);
            }
        }

        if !is_stopped.get() && !self.is_suspended.get() && !unswallowed.is_empty() {
            is_stopped.set(self.dispatch(scene, Topic::Touches, Payload::Touches(&unswallowed)));
        }
        if is_stopped.get() {
            events.clear();
        } else {
            let id_of = |event: &Event| if let Event::Touch { id, .. } = event { *id } else { MOUSE_ID };
            events.retain(|event| unswallowed.iter().any(|touch| touch.id == id_of(event)));
        }
    }

    /// Updates `active_touches` with `event`. Returns `None` if the event is no part of a touch that has begun.
    fn track_touch(&self, event: &Event) -> Option<Touch> {
        let (id, phase, position) = match *event {
            Event::Touch { id, phase, position } => (id, phase, position),
            Event::MouseDown(MouseButton::Left, position) if self.mouse_is_touch.get() => {
                (MOUSE_ID, TouchPhase::Began, position)
            }
            Event::MouseMoved(position) => (MOUSE_ID, TouchPhase::Moved, position),
            Event::MouseUp(MouseButton::Left, position) => (MOUSE_ID, TouchPhase::Ended, position),
            _ => return None,
        };
        let mut active_touches = self.active_touches.borrow_mut();
        let touch = if phase == TouchPhase::Began {
            Touch { id, phase, position, previous_position: position, start_position: position }
        } else {
            let last = active_touches.remove(&id)?;
            Touch { phase, position, previous_position: last.position, ..last }
        };
        if !has_ended(phase) {
            active_touches.insert(id, touch);
        }
        Some(touch)
    }
}

fn has_ended(phase: TouchPhase) -> bool {
    matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled)
}

/// Offers a new touch to each listener, and any other to those that claimed it. Returns whether one swallowed it.
fn offer_one_by_one(touch: &Touch, listeners: &[Rc<Entry>], scene: &SceneManager, is_stopped: &Cell<bool>) -> bool {
    for listener in listeners {
        if is_stopped.get() {
            break;
        }
        let mut claimed = listener.claimed_touches.borrow_mut();
        if touch.phase == TouchPhase::Began {
            claimed.retain(|&id| id != touch.id);
            if listener.call(scene, Payload::Touch(touch), is_stopped) {
                claimed.push(touch.id);
            }
        } else if claimed.contains(&touch.id) {
            listener.call(scene, Payload::Touch(touch), is_stopped);
        }
        if listener.swallows && claimed.contains(&touch.id) {
            return true;
        }
    }
    false
}
