//! What the window and the user tell the program.

use std::any::Any;
use std::rc::Rc;

use super::{Key, Vec2, Vec3};

/// Something that happened. Positions are in pixels of the picture, from its top left corner.
///
/// Presses and releases always come in pairs: losing the focus releases whatever is held.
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
    /// A character was typed, with the keyboard's layout and modifiers applied.
    Text(char),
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
    /// A finger did something.
    Touch {
        /// The same from when the finger lands until it lifts.
        id: u64,
        /// What it did.
        phase: TouchPhase,
        /// Where it is.
        position: Vec2,
    },
    /// The window got the keyboard.
    FocusGained,
    /// The window lost the keyboard.
    FocusLost,
    /// The picture has this new width and height in pixels.
    Resized(u32, u32),
    /// The user wants the window closed. Unless something consumes this, `Device::run` returns `false`.
    CloseRequested,
    /// The device is accelerated by this many g. No window reports it: post it from your own sensor.
    Acceleration(Vec3),
    /// Something of the program's own, made by [`Event::custom`].
    Custom(CustomEvent),
}

impl Event {
    /// An event that carries `value`. Listeners choose these by their type, where cocos2d-x's go by a name.
    #[doc(alias = "EventCustom")]
    pub fn custom(value: impl Any) -> Self {
        Self::Custom(CustomEvent(Rc::new(value)))
    }
}

/// A value of any type, shared by all who hear of it. It is equal only to its own clones.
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
    /// The finger landed.
    Began,
    /// It slid.
    Moved,
    /// It lifted.
    Ended,
    /// The system took the touch away.
    Cancelled,
}

/// Gets every event first. A closure `|event: &Event| -> bool` is a receiver too.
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
