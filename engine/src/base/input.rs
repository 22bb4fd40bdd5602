//! The state of the keyboard, mouse, touch screen and gamepads, tracked from input events, and what a program asks of
//! them. The window applies those requests at the start of each frame.

use std::cell::RefCell;
use std::path::PathBuf;

use super::gamepad_tracker::GamepadTracker;
use super::shortcut::{Layout, is_modifier};
use super::{
    Event, Gamepad, Key, Modifiers, MouseButton, Rect, Rumble, Shortcut, TouchPhase, Vec2, check_finite, vec2,
};

/// A larger dead zone would leave a stick next to no travel.
const MAX_DEAD_ZONE: f32 = 0.95;

/// Input state for polling: which keys and buttons are held, and where the cursor and the sticks are. Consumed events
/// update it too.
#[derive(Debug)]
pub struct Input(RefCell<State>);

#[derive(Debug)]
struct State {
    keys: ButtonStates<Key>,
    layout: Layout,
    has_mac_shortcuts: bool,
    shortcuts: FrameList<Shortcut>,
    buttons: ButtonStates<MouseButton>,
    mouse_position: Vec2,
    touches: Vec<ActiveTouch>,
    gamepads: GamepadTracker,
    dropped_files: FrameList<PathBuf>,
    /// The caret of the program's own text field, while it has text input on.
    caret: Option<Rect>,
    /// The caret of a GUI's text field. It lapses with each frame, so a GUI that is no longer drawn has none.
    gui_caret: Option<Rect>,
    is_composing: bool,
    focused: bool,
}

#[derive(Debug)]
struct ActiveTouch {
    id: u64,
    position: Vec2,
}

/// Things that happened before the current frame began, and those that have happened since.
#[derive(Debug)]
struct FrameList<T> {
    for_this_frame: Vec<T>,
    for_next_frame: Vec<T>,
}

impl<T: PartialEq> FrameList<T> {
    fn new() -> Self {
        Self { for_this_frame: Vec::new(), for_next_frame: Vec::new() }
    }

    fn add(&mut self, item: T) {
        if !self.for_next_frame.contains(&item) {
            self.for_next_frame.push(item);
        }
    }

    fn start_frame(&mut self) {
        self.for_this_frame.clear();
        self.for_this_frame.append(&mut self.for_next_frame);
    }
}

/// The state of a set of keys or of mouse buttons.
#[derive(Debug)]
struct ButtonStates<T> {
    held: Vec<T>,
    pressed: FrameList<T>,
}

impl<T: Copy + PartialEq> ButtonStates<T> {
    fn new() -> Self {
        Self { held: Vec::new(), pressed: FrameList::new() }
    }

    /// Records a press, and returns whether `button` was up before.
    fn press(&mut self, button: T) -> bool {
        let was_up = !self.held.contains(&button);
        if was_up {
            self.held.push(button);
            self.pressed.add(button);
        }
        was_up
    }

    /// Records a release, and returns whether `button` was down before.
    fn release(&mut self, button: T) -> bool {
        let Some(index) = self.held.iter().position(|held| *held == button) else { return false };
        self.held.remove(index);
        true
    }
}

impl Input {
    pub(crate) fn new() -> Self {
        Self(RefCell::new(State {
            keys: ButtonStates::new(),
            layout: Layout::default(),
            has_mac_shortcuts: cfg!(target_os = "macos"),
            shortcuts: FrameList::new(),
            buttons: ButtonStates::new(),
            mouse_position: vec2(0.0, 0.0),
            touches: Vec::new(),
            gamepads: GamepadTracker::new(),
            dropped_files: FrameList::new(),
            caret: None,
            gui_caret: None,
            is_composing: false,
            focused: true,
        }))
    }

    /// Whether `key` is held.
    pub fn is_key_down(&self, key: Key) -> bool {
        self.0.borrow().keys.held.contains(&key)
    }

    /// True for one frame after `key` went down, however briefly.
    pub fn was_key_pressed(&self, key: Key) -> bool {
        self.0.borrow().keys.pressed.for_this_frame.contains(&key)
    }

    /// Whether `button` is held.
    pub fn is_button_down(&self, button: MouseButton) -> bool {
        self.0.borrow().buttons.held.contains(&button)
    }

    /// True for one frame after `button` went down, however briefly.
    pub fn was_button_pressed(&self, button: MouseButton) -> bool {
        self.0.borrow().buttons.pressed.for_this_frame.contains(&button)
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

    /// The files and folders that were dropped on the window, for one frame.
    pub fn dropped_files(&self) -> Vec<PathBuf> {
        self.0.borrow().dropped_files.for_this_frame.clone()
    }
}

/// Shortcuts and text.
impl Input {
    /// True for one frame after `shortcut` was pressed, and after each time that it repeats.
    pub fn was_shortcut_pressed(&self, shortcut: Shortcut) -> bool {
        self.0.borrow().shortcuts.for_this_frame.contains(&shortcut)
    }

    /// The modifier keys that are held.
    pub fn modifiers(&self) -> Modifiers {
        self.0.borrow().modifiers()
    }

    /// The name that the physical `key` has in the keyboard's layout: on AZERTY, `Key::W` gives `Key::Z`.
    ///
    /// A digit's key keeps its own name, and so does a key that types no Latin letter and no sign that a [`Key`] is
    /// named after. The layout is learnt from each press, so ask this about a key that has just gone down.
    pub fn key_in_layout(&self, key: Key) -> Key {
        self.0.borrow().layout.meaning_of(key)
    }

    /// Says that the physical `key` types `label` when no modifier is held. A window does this before each press, and a
    /// test does it to try another layout.
    pub fn set_key_label(&self, key: Key, label: char) {
        self.0.borrow_mut().layout.set_label(key, label);
    }

    /// Whether the key of shortcuts is Cmd, as on a Mac, and not Ctrl.
    pub fn has_mac_shortcuts(&self) -> bool {
        self.0.borrow().has_mac_shortcuts
    }

    /// Makes Cmd the key of shortcuts, or else Ctrl. The default is the system's own.
    pub fn set_mac_shortcuts(&self, has_mac_shortcuts: bool) {
        self.0.borrow_mut().has_mac_shortcuts = has_mac_shortcuts;
    }

    /// Turns the system's input method on, for a text field of your own, or moves its list of candidates.
    ///
    /// The list appears beside `caret`, which is in pixels from the framebuffer's top left corner. Keys that the input
    /// method uses make [`Event::Preedit`] and [`Event::Commit`] in place of their own events. So it is off by default,
    /// or it would take W, A, S and D from a game.
    #[doc(alias = "IME")]
    pub fn start_text_input(&self, caret: Rect) {
        if check_finite("Input::start_text_input", &caret) {
            self.0.borrow_mut().caret = Some(caret);
        }
    }

    /// Undoes [`start_text_input`](Self::start_text_input). [`Event::Text`] still comes.
    pub fn stop_text_input(&self) {
        self.0.borrow_mut().caret = None;
    }

    /// Where the caret is while text input is on, for the program or for a GUI that was drawn in this frame.
    pub fn text_input_caret(&self) -> Option<Rect> {
        let state = self.0.borrow();
        state.gui_caret.or(state.caret)
    }

    /// Turns text input on until the next frame has begun, whatever the program has asked for.
    #[cfg(feature = "egui-0-33")]
    pub(crate) fn set_gui_caret(&self, caret: Rect) {
        self.0.borrow_mut().gui_caret = Some(caret);
    }

    /// Says that the layout makes the physical `key` another that types nothing, as when Caps Lock is made a Ctrl.
    pub(crate) fn set_key_meaning(&self, key: Key, meaning: Key) {
        self.0.borrow_mut().layout.set_meaning(key, meaning);
    }
}

/// Gamepads. While the window lacks the focus, all are at rest.
impl Input {
    /// The ids of the gamepads that are connected, oldest first.
    pub fn gamepads(&self) -> Vec<u32> {
        self.0.borrow().gamepads.pads().iter().map(|pad| pad.id).collect()
    }

    /// The name of the model of the gamepad `id`, or `None` if it is not connected.
    pub fn gamepad_name(&self, id: u32) -> Option<String> {
        self.0.borrow().gamepads.pad(id).map(|pad| pad.name.clone())
    }

    /// The state of the gamepad `id`. One that is not connected is at rest.
    #[doc(alias = "joystick")]
    pub fn gamepad(&self, id: u32) -> Gamepad {
        self.0.borrow().gamepads.pad(id).map(|pad| pad.state).unwrap_or_default()
    }

    /// All gamepads as one, so that a single player may pick up whichever they like.
    pub fn any_gamepad(&self) -> Gamepad {
        self.0.borrow().gamepads.pads().iter().map(|pad| pad.state).fold(Gamepad::default(), Gamepad::merged)
    }

    /// The id of the gamepad in the player's hands: the last to be used, unless a key or a mouse button was pressed
    /// since.
    pub fn active_gamepad(&self) -> Option<u32> {
        self.0.borrow().gamepads.last_used
    }

    /// Sets how far sticks and triggers must move before they count, from 0 to 0.95. The defaults are 0.2 and 0.1. The
    /// rest of the travel is spread over 0 to 1. It holds from each control's next move.
    pub fn set_dead_zones(&self, sticks: f32, triggers: f32) {
        if check_finite("Input::set_dead_zones", &vec2(sticks, triggers)) {
            let gamepads = &mut self.0.borrow_mut().gamepads;
            gamepads.stick_dead_zone = sticks.clamp(0.0, MAX_DEAD_ZONE);
            gamepads.trigger_dead_zone = triggers.clamp(0.0, MAX_DEAD_ZONE);
        }
    }

    /// Shakes the gamepad `id` from the start of the next frame, in place of any earlier rumble.
    ///
    /// Nothing happens if the pad has no motors or is not connected, or while the window lacks the focus.
    pub fn rumble(&self, id: u32, rumble: Rumble) {
        let mut state = self.0.borrow_mut();
        if check_finite("Input::rumble", &vec2(rumble.strong, rumble.weak)) && state.focused {
            state.gamepads.request_rumble(id, rumble.clamped());
        }
    }

    /// The last rumble that the gamepad `id` was asked for, for a test to check. Losing the focus asks for
    /// [`Rumble::STOP`].
    pub fn last_rumble(&self, id: u32) -> Option<Rumble> {
        self.0.borrow().gamepads.pad(id)?.last_rumble
    }

    /// The rumbles that were asked for since the last call, with their pads' ids, for the window to play.
    pub(crate) fn take_rumble_requests(&self) -> Vec<(u32, Rumble)> {
        self.0.borrow_mut().gamepads.take_rumble_requests()
    }
}

impl Input {
    pub(crate) fn start_frame(&self) {
        let mut state = self.0.borrow_mut();
        state.keys.pressed.start_frame();
        state.buttons.pressed.start_frame();
        state.shortcuts.start_frame();
        state.dropped_files.start_frame();
        state.gamepads.start_frame();
        state.gui_caret = None;
    }

    /// Releases everything that is held and centres the sticks, with no event.
    pub(crate) fn reset(&self) {
        self.record(Event::FocusLost, drop);
        self.0.borrow_mut().gamepads.center_sticks();
        self.record(Event::FocusGained, drop);
    }

    /// The keys that are down, in the order in which they were pressed.
    pub(crate) fn held_keys(&self) -> Vec<Key> {
        self.0.borrow().keys.held.clone()
    }

    /// Updates the state from `event`, and calls `emit` with the events to dispatch. Presses and releases come out in
    /// pairs: an unmatched one is dropped, and losing focus releases everything that is held.
    pub(crate) fn record(&self, event: Event, mut emit: impl FnMut(Event)) {
        let state = &mut *self.0.borrow_mut();
        if let Event::MouseMoved(position) | Event::MouseDown(_, position) | Event::MouseUp(_, position) = event {
            state.mouse_position = position;
        }
        if let Event::KeyDown(_) | Event::MouseDown(..) = event {
            state.gamepads.last_used = None;
        }
        let is_consistent = match event {
            Event::KeyRepeat(key) if !state.keys.held.contains(&key) => false,
            Event::KeyDown(key) | Event::KeyRepeat(key) => return state.press_key(key, &mut emit),
            Event::KeyUp(key) => state.keys.release(key),
            Event::Text(_) => state.types_text(),
            Event::Shortcut(shortcut) => {
                state.shortcuts.add(shortcut);
                true
            }
            Event::Preedit { ref text, .. } => state.set_composing(!text.is_empty(), &mut emit),
            Event::Commit(ref text) => {
                state.end_composition(&mut emit);
                !text.is_empty()
            }
            Event::MouseDown(button, _) => state.buttons.press(button),
            Event::MouseUp(button, _) => state.buttons.release(button),
            Event::Touch { id, phase, position } => state.update_touch(id, phase, position),
            Event::GamepadConnected { .. }
            | Event::GamepadDisconnected(_)
            | Event::GamepadDown(..)
            | Event::GamepadUp(..)
            | Event::GamepadStick(..)
            | Event::GamepadTrigger(..) => return state.gamepads.record(event, state.focused, &mut emit),
            Event::FileDropped(ref path) => {
                state.dropped_files.add(path.clone());
                true
            }
            Event::FocusGained => {
                state.focused = true;
                emit(event);
                return state.gamepads.restore_sticks(&mut emit);
            }
            Event::FocusLost => {
                state.focused = false;
                for release in state.release_all() {
                    emit(release);
                }
                state.gamepads.release_all(&mut emit);
                state.end_composition(&mut emit);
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
    fn modifiers(&self) -> Modifiers {
        let either = |keys: [Key; 2]| self.keys.held.iter().any(|&key| keys.contains(&self.layout.meaning_of(key)));
        let control = either([Key::ControlLeft, Key::ControlRight]);
        Modifiers {
            shift: either([Key::ShiftLeft, Key::ShiftRight]),
            control,
            alt: either([Key::AltLeft, Key::AltRight]),
            command: if self.has_mac_shortcuts { either([Key::SuperLeft, Key::SuperRight]) } else { control },
        }
    }

    /// Whether a key types text with the modifiers that are held. Windows takes Ctrl and Alt together for AltGr.
    fn types_text(&self) -> bool {
        let Modifiers { control, alt, command, .. } = self.modifiers();
        if self.has_mac_shortcuts { !command && !control } else { !control || alt }
    }

    /// Emits a press or a repeat of `key`, and then any shortcut that it makes.
    fn press_key(&mut self, key: Key, emit: &mut impl FnMut(Event)) {
        emit(if self.keys.press(key) { Event::KeyDown(key) } else { Event::KeyRepeat(key) });
        let Modifiers { shift, alt, command, .. } = self.modifiers();
        let key = self.layout.meaning_of(key);
        if command && !is_modifier(key) {
            let shortcut = Shortcut { key, shift, alt };
            self.shortcuts.add(shortcut);
            emit(Event::Shortcut(shortcut));
        }
    }

    /// Returns whether a pre-edit event has anything to tell: an empty one only ends a composition.
    fn set_composing(&mut self, is_composing: bool, emit: &mut impl FnMut(Event)) -> bool {
        let was_composing = std::mem::replace(&mut self.is_composing, is_composing);
        if is_composing && !was_composing {
            // An input method also takes the releases of keys that went down before it began.
            for key in self.keys.held.extract_if(.., |key| !is_modifier(self.layout.meaning_of(*key))) {
                emit(Event::KeyUp(key));
            }
        }
        is_composing || was_composing
    }

    fn end_composition(&mut self, emit: &mut impl FnMut(Event)) {
        if std::mem::take(&mut self.is_composing) {
            emit(Event::Preedit { text: String::new(), cursor: None });
        }
    }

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
