//! The state of the keyboard, mouse and touch screen, tracked from input events.

use std::cell::RefCell;

use super::{Event, Key, MouseButton, TouchPhase, Vec2, vec2};

/// Input state for polling: which keys and buttons are held, and where the cursor is. Consumed events update it too.
#[derive(Debug)]
pub struct Input(RefCell<State>);

#[derive(Debug)]
struct State {
    keys: ButtonStates<Key>,
    buttons: ButtonStates<MouseButton>,
    mouse_position: Vec2,
    touches: Vec<ActiveTouch>,
    focused: bool,
}

#[derive(Debug)]
struct ActiveTouch {
    id: u64,
    position: Vec2,
}

/// The state of a set of keys or of mouse buttons.
#[derive(Debug)]
struct ButtonStates<T> {
    held: Vec<T>,
    pressed_for_this_frame: Vec<T>,
    pressed_for_next_frame: Vec<T>,
}

impl<T: Copy + PartialEq> ButtonStates<T> {
    fn new() -> Self {
        Self { held: Vec::new(), pressed_for_this_frame: Vec::new(), pressed_for_next_frame: Vec::new() }
    }

    /// Records a press, and returns whether `button` was up before.
    fn press(&mut self, button: T) -> bool {
        let was_up = !self.held.contains(&button);
        if was_up {
            self.held.push(button);
        }
        if was_up && !self.pressed_for_next_frame.contains(&button) {
            self.pressed_for_next_frame.push(button);
        }
        was_up
    }

    /// Records a release, and returns whether `button` was down before.
    fn release(&mut self, button: T) -> bool {
        let Some(index) = self.held.iter().position(|held| *held == button) else { return false };
        self.held.remove(index);
        true
    }

    fn start_frame(&mut self) {
        self.pressed_for_this_frame.clear();
        self.pressed_for_this_frame.append(&mut self.pressed_for_next_frame);
    }
}

impl Input {
    pub(crate) fn new() -> Self {
        Self(RefCell::new(State {
            keys: ButtonStates::new(),
            buttons: ButtonStates::new(),
            mouse_position: vec2(0.0, 0.0),
            touches: Vec::new(),
            focused: true,
        }))
    }

    /// Whether `key` is held.
    pub fn is_key_down(&self, key: Key) -> bool {
        self.0.borrow().keys.held.contains(&key)
    }

    /// True for one frame after `key` went down, however briefly.
    pub fn was_key_pressed(&self, key: Key) -> bool {
        self.0.borrow().keys.pressed_for_this_frame.contains(&key)
    }

    /// Whether `button` is held.
    pub fn is_button_down(&self, button: MouseButton) -> bool {
        self.0.borrow().buttons.held.contains(&button)
    }

    /// True for one frame after `button` went down, however briefly.
    pub fn was_button_pressed(&self, button: MouseButton) -> bool {
        self.0.borrow().buttons.pressed_for_this_frame.contains(&button)
    }

    /// The cursor's position, in pixels from the framebuffer's top left corner.
    pub fn mouse_position(&self) -> Vec2 {
        self.0.borrow().mouse_position
    }

    /// The id and position of each finger that is down, oldest first.
    pub fn touches(&self) -> Vec<(u64, Vec2)> {
        self.0.borrow().touches.iter().map(|touch| (touch.id, touch.position)).collect()
    }

    /// Whether the window has keyboard focus.
    pub fn has_focus(&self) -> bool {
        self.0.borrow().focused
    }

    pub(crate) fn start_frame(&self) {
        let mut state = self.0.borrow_mut();
        state.keys.start_frame();
        state.buttons.start_frame();
    }

    /// Updates the state from `event`, and calls `emit` with the events to dispatch. Presses and releases come out in
    /// pairs: an unmatched one is dropped, and losing focus releases everything that is held.
    pub(crate) fn record(&self, event: Event, mut emit: impl FnMut(Event)) {
        let state = &mut *self.0.borrow_mut();
        if let Event::MouseMoved(position) | Event::MouseDown(_, position) | Event::MouseUp(_, position) = event {
            state.mouse_position = position;
        }
        let is_consistent = match event {
            Event::KeyDown(key) if state.keys.held.contains(&key) => return emit(Event::KeyRepeat(key)),
            Event::KeyDown(key) => state.keys.press(key),
            Event::KeyRepeat(key) => state.keys.held.contains(&key),
            Event::KeyUp(key) => state.keys.release(key),
            Event::MouseDown(button, _) => state.buttons.press(button),
            Event::MouseUp(button, _) => state.buttons.release(button),
            Event::Touch { id, phase, position } => state.update_touch(id, phase, position),
            Event::FocusGained | Event::FocusLost => {
                state.focused = event == Event::FocusGained;
                if !state.focused {
                    for release in state.release_all() {
                        emit(release);
                    }
                }
                true
            }
            _ => true,
        };
        if is_consistent {
            emit(event);
        }
    }
}

impl State {
    /// Returns whether `phase` is possible for the touch `id`: only a new touch can begin, and only a known one can
    /// move or end.
    fn update_touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> bool {
        match (self.touches.iter().position(|touch| touch.id == id), phase) {
            (None, TouchPhase::Began) => self.touches.push(ActiveTouch { id, position }),
            (Some(index), TouchPhase::Moved) => self.touches[index].position = position,
            (Some(index), TouchPhase::Ended | TouchPhase::Cancelled) => _ = self.touches.remove(index),
            _ => return false,
        }
        true
    }

    fn release_all(&mut self) -> impl Iterator<Item = Event> {
        let cursor = self.mouse_position;
        let buttons = self.buttons.held.drain(..).map(move |button| Event::MouseUp(button, cursor));
        let cancel = |ActiveTouch { id, position }| Event::Touch { id, phase: TouchPhase::Cancelled, position };
        self.keys.held.drain(..).map(Event::KeyUp).chain(buttons).chain(self.touches.drain(..).map(cancel))
    }
}
