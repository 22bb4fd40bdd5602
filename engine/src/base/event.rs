//! Window and input events.

use std::any::Any;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use super::{GamepadButton, Key, Shortcut, Stick, Trigger, Vec2, Vec3};

/// A window, input or custom event. Positions are in pixels from the framebuffer's top left corner.
///
/// Presses and releases always come in pairs: losing the focus, or a gamepad, releases whatever is held.
#[doc(alias = "SEvent")]
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// A key went down.
    KeyDown(Key),
    /// A key that is held repeats.
    KeyRepeat(Key),
    /// A key came up.
    KeyUp(Key),
    /// A character was typed, with the keyboard's layout and modifiers applied. A shortcut types none.
    Text(char),
    /// A key went down or repeats while Ctrl, or a Mac's Cmd, is held. It follows that key's own event.
    Shortcut(Shortcut),
    /// An input method is composing text. Show the text at the caret, in place of the last such event's.
    ///
    /// It comes only while [text input](super::Input::start_text_input) is on. Every composition ends with an empty
    /// text, also when the focus is lost.
    #[doc(alias = "IME")]
    Preedit {
        /// The text so far, such as the Latin letters of a Chinese word.
        text: String,
        /// The input method's caret or selection in `text`, in bytes. `None` if it shows none.
        cursor: Option<Range<usize>>,
    },
    /// An input method has finished this text. Insert it at the caret: it does not come as [`Text`](Self::Text) too.
    Commit(String),
    /// The cursor moved to this position.
    MouseMoved(Vec2),
    /// The mouse moved by this much while the [cursor is grabbed](super::Cursor::set_grabbed).
    MouseMotion(Vec2),
    /// A button went down, with the cursor at this position.
    MouseDown(MouseButton, Vec2),
    /// A button came up, with the cursor at this position.
    MouseUp(MouseButton, Vec2),
    /// The wheel turned by this many notches; y is positive away from the user.
    MouseWheel(Vec2),
    /// A touch began, moved, ended or was cancelled.
    Touch {
        /// Identifies the touch. It stays the same until the finger lifts.
        id: u64,
        /// What happened to the touch.
        phase: TouchPhase,
        /// The position of the finger.
        position: Vec2,
    },
    /// A gamepad was plugged in, or was there when the window opened.
    ///
    /// A test need not post this: a pad's first press or move connects it, with an empty name.
    GamepadConnected {
        /// Identifies the pad for as long as it is connected.
        id: u32,
        /// The name of its model.
        name: String,
    },
    /// The gamepad with this id was unplugged. Its buttons have been released, and its sticks put at rest.
    GamepadDisconnected(u32),
    /// A button of the gamepad with this id went down.
    GamepadDown(u32, GamepadButton),
    /// A button of the gamepad with this id came up.
    GamepadUp(u32, GamepadButton),
    /// A stick of the gamepad with this id has this [tilt](super::Gamepad::stick) now.
    ///
    /// Post the hardware's value, from -1 to 1 on each axis. The event is delivered with the dead zone applied.
    GamepadStick(u32, Stick, Vec2),
    /// A trigger of the gamepad with this id is pulled this far now, from 0 to 1. It has a dead zone as a stick does.
    GamepadTrigger(u32, Trigger, f32),
    /// A file or a folder was dragged onto the window and let go. Each of several has an event of its own.
    FileDropped(PathBuf),
    /// The window gained keyboard focus.
    FocusGained,
    /// The window lost keyboard focus.
    FocusLost,
    /// The framebuffer has this new width and height in pixels.
    Resized(u32, u32),
    /// The user asked to close the window. Unless this event is consumed, `Device::run` returns `false`.
    CloseRequested,
    /// An accelerometer reading, in g. No window reports this event: post it from your own sensor.
    Acceleration(Vec3),
    /// An event defined by the program, made by [`Event::custom`].
    Custom(CustomEvent),
}

impl Event {
    /// An event that carries `value`. Listeners select custom events by the value's type, where cocos2d-x uses a name.
    #[doc(alias = "EventCustom")]
    pub fn custom(value: impl Any) -> Self {
        Self::Custom(CustomEvent(Rc::new(value)))
    }
}

/// The payload of a custom event: a value of any type, shared by all listeners. It is equal only to its own clones.
#[derive(Clone, Debug)]
pub struct CustomEvent(Rc<dyn Any>);

impl CustomEvent {
    /// The value, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.downcast_ref()
    }
}

impl PartialEq for CustomEvent {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum MouseButton {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

/// A stage of a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TouchPhase {
    /// The finger touched the screen.
    Began,
    /// The finger moved.
    Moved,
    /// The finger left the screen.
    Ended,
    /// The operating system cancelled the touch.
    Cancelled,
}

/// Receives every event before listeners and animators do. A closure `|event: &Event| -> bool` is a receiver too.
pub trait IEventReceiver: 'static {
    /// Returns `true` to consume the event, which then reaches no listener and no animator.
    #[doc(alias = "OnEvent")]
    fn on_event(&mut self, event: &Event) -> bool;
}

impl<F: FnMut(&Event) -> bool + 'static> IEventReceiver for F {
    fn on_event(&mut self, event: &Event) -> bool {
        self(event)
    }
}
