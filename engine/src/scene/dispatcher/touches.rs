//! Claiming and swallowing touches.

use std::cell::Cell;
use std::rc::Rc;

use super::listener::{Notice, Topic};
use super::{Entry, EventDispatcher, Touch};
use crate::base::{Event, MouseButton, TouchPhase};
use crate::scene::SceneManager;

const MOUSE: u64 = u64::MAX;

impl EventDispatcher {
    /// A touch that is swallowed or stopped is taken out of `events`, and so is the mouse event that stood for one.
    pub(super) fn offer_touches(&self, scene: &SceneManager, events: &mut Vec<Event>) {
        let touches: Vec<Touch> = events.iter().filter_map(|event| self.follow_finger(event)).collect();
        if touches.is_empty() {
            return;
        }
        let (listeners, is_stopped) = (self.in_order(Topic::Touch), Cell::new(false));
        let is_heard = |_: &&Touch| !self.is_suspended.get() && !is_stopped.get();
        let free: Vec<Touch> = touches
            .iter()
            .filter(|touch| !(is_heard(touch) && is_swallowed(touch, &listeners, scene, &is_stopped)))
            .copied()
            .collect();
        for touch in touches.iter().filter(|touch| has_lifted(touch.phase)) {
            listeners.iter().for_each(|entry| entry.claims.borrow_mut().retain(|&id| id != touch.id));
        }
        if is_stopped.get()
            || (free.first().is_some_and(|touch| is_heard(&touch))
                && self.tell_all(scene, Topic::Touches, Notice::Touches(&free)))
        {
            return events.clear();
        }
        let id_of = |event: &Event| if let Event::Touch { id, .. } = event { *id } else { MOUSE };
        events.retain(|event| free.iter().any(|touch| touch.id == id_of(event)));
    }

    fn follow_finger(&self, event: &Event) -> Option<Touch> {
        let (id, phase, position) = match *event {
            Event::Touch { id, phase, position } => (id, phase, position),
            Event::MouseDown(MouseButton::Left, position) if self.mouse_is_touch.get() => {
                (MOUSE, TouchPhase::Began, position)
            }
            Event::MouseMoved(position) => (MOUSE, TouchPhase::Moved, position),
            Event::MouseUp(MouseButton::Left, position) => (MOUSE, TouchPhase::Ended, position),
            _ => return None,
        };
        let mut fingers = self.fingers.borrow_mut();
        let touch = match (fingers.remove(&id), phase) {
            (_, TouchPhase::Began) => {
                Touch { id, phase, position, previous_position: position, start_position: position }
            }
            (last, _) => last.map(|last| Touch { phase, position, previous_position: last.position, ..last })?,
        };
        fingers.extend((!has_lifted(phase)).then_some((id, touch)));
        Some(touch)
    }
}

fn has_lifted(phase: TouchPhase) -> bool {
    matches!(phase, TouchPhase::Ended | TouchPhase::Cancelled)
}

fn is_swallowed(touch: &Touch, listeners: &[Rc<Entry>], scene: &SceneManager, is_stopped: &Cell<bool>) -> bool {
    listeners.iter().take_while(|_| !is_stopped.get()).any(|entry| {
        let mut claims = entry.claims.borrow_mut();
        if touch.phase == TouchPhase::Began {
            claims.retain(|&id| id != touch.id);
            claims.extend(entry.tell(scene, Notice::Touch(touch), is_stopped).then_some(touch.id));
        } else if claims.contains(&touch.id) {
            entry.tell(scene, Notice::Touch(touch), is_stopped);
        }
        entry.swallows && claims.contains(&touch.id)
    })
}
