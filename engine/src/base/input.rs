//! The state of keyboard, mouse and touch screen, kept from the events that pass.

use std::cell::RefCell;

use super::{Event, Key, MouseButton, TouchPhase, Vec2, vec2};

/// What is held down and where the cursor is, for programs that poll. Consumed events count too.
#[derive(Debug)]
pub struct Input(RefCell<State>);

#[derive(Debug)]
struct State {
    keys: Switches<Key>,
    buttons: Switches<MouseButton>,
    mouse_position: Vec2,
    touches: Vec<(u64, Vec2)>,
    focused: bool,
}

#[derive(Debug)]
struct Switches<T> {
    held: Vec<T>,
    pressed_for_this_frame: Vec<T>,
    pressed_for_next_frame: Vec<T>,
}

impl<T: Copy + PartialEq> Switches<T> {
    fn new() -> Self {
        Self { held: Vec::new(), pressed_for_this_frame: Vec::new(), pressed_for_next_frame: Vec::new() }
    }

    /// Whether it was up.
    fn press(&mut self, switch: T) -> bool {
        let was_up = !self.held.contains(&switch);
        if was_up {
            self.held.push(switch);
        }
        if was_up && !self.pressed_for_next_frame.contains(&switch) {
            self.pressed_for_next_frame.push(switch);
        }
        was_up
    }

    /// Whether it was down.
    fn release(&mut self, switch: T) -> bool {
        self.held.iter().position(|held| *held == switch).map(|index| self.held.remove(index)).is_some()
    }

    fn start_frame(&mut self) {
        self.pressed_for_this_frame.clear();
        self.pressed_for_this_frame.append(&mut self.pressed_for_next_frame);
    }
}

impl Input {
    pub(crate) fn new() -> Self {
        let (keys, buttons) = (Switches::new(), Switches::new());
        Self(RefCell::new(State { keys, buttons, mouse_position: vec2(0.0, 0.0), touches: Vec::new(), focused: true }))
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

    /// The cursor, in pixels from the picture's top left corner.
    pub fn mouse_position(&self) -> Vec2 {
        self.0.borrow().mouse_position
    }

    /// The id and position of each finger that is down, oldest first.
    pub fn touches(&self) -> Vec<(u64, Vec2)> {
        self.0.borrow().touches.clone()
    }

    /// Whether the window has the keyboard.
    pub fn has_focus(&self) -> bool {
        self.0.borrow().focused
    }

    pub(crate) fn start_frame(&self) {
        let mut state = self.0.borrow_mut();
        state.keys.start_frame();
        state.buttons.start_frame();
    }

    /// Takes note of `event`, and passes on what listeners should hear, so that presses and releases pair up.
    pub(crate) fn record(&self, event: Event, mut pass_on: impl FnMut(Event)) {
        let state = &mut *self.0.borrow_mut();
        if let Event::MouseMoved(position) | Event::MouseDown(_, position) | Event::MouseUp(_, position) = event {
            state.mouse_position = position;
        }
        let makes_sense = match event {
            Event::KeyDown(key) if state.keys.held.contains(&key) => return pass_on(Event::KeyRepeat(key)),
            Event::KeyDown(key) => state.keys.press(key),
            Event::KeyRepeat(key) => state.keys.held.contains(&key),
            Event::KeyUp(key) => state.keys.release(key),
            Event::MouseDown(button, _) => state.buttons.press(button),
            Event::MouseUp(button, _) => state.buttons.release(button),
            Event::Touch { id, phase, position } => state.touch(id, phase, position),
            Event::FocusGained | Event::FocusLost => {
                state.focused = event == Event::FocusGained;
                if !state.focused {
                    state.release_everything().for_each(&mut pass_on);
                }
                true
            }
            _ => true,
        };
        if makes_sense {
            pass_on(event);
        }
    }
}

impl State {
    fn touch(&mut self, id: u64, phase: TouchPhase, position: Vec2) -> bool {
        match (self.touches.iter().position(|touch| touch.0 == id), phase) {
            (None, TouchPhase::Began) => self.touches.push((id, position)),
            (Some(index), TouchPhase::Moved) => self.touches[index].1 = position,
            (Some(index), TouchPhase::Ended | TouchPhase::Cancelled) => _ = self.touches.remove(index),
            _ => return false,
        }
        true
    }

    fn release_everything(&mut self) -> impl Iterator<Item = Event> {
        let cursor = self.mouse_position;
        let buttons = self.buttons.held.drain(..).map(move |button| Event::MouseUp(button, cursor));
        let cancel = |(id, position)| Event::Touch { id, phase: TouchPhase::Cancelled, position };
        self.keys.held.drain(..).map(Event::KeyUp).chain(buttons).chain(self.touches.drain(..).map(cancel))
    }
}
