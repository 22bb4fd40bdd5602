//! Listeners, and the arguments of their callbacks.

use std::any::Any;
use std::cell::Cell;
use std::path::Path;

use crate::base::{Event, TouchPhase, Vec2, Vec3};
use crate::scene::{Lifecycle, SceneManager, SceneNode};

/// The state of one finger in a touch event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The same from when the finger lands until it lifts. The mouse has the id `u64::MAX`.
    pub id: u64,
    /// What the finger did.
    pub phase: TouchPhase,
    /// Where the finger is, in the window's pixels. See [`SceneNode::window_to_node`].
    pub position: Vec2,
    /// Where the finger was in its previous event.
    pub previous_position: Vec2,
    /// Where the finger landed.
    pub start_position: Vec2,
}

/// A point in a scene's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameStage {
    /// The schedules, the animators and the kinds' updaters have run, and the queued nodes have been removed.
    #[doc(alias = "EVENT_AFTER_UPDATE")]
    AfterUpdate,
    /// The layers have been visited, and nothing has been drawn yet.
    #[doc(alias = "EVENT_AFTER_VISIT")]
    AfterVisit,
    /// Everything has been drawn.
    #[doc(alias = "EVENT_AFTER_DRAW")]
    AfterDraw,
}

/// The delivery of one event to one listener.
#[derive(Debug)]
pub struct Dispatch<'a> {
    pub(super) scene: &'a SceneManager,
    pub(super) node: Option<&'a SceneNode>,
    pub(super) is_stopped: &'a Cell<bool>,
}

impl Dispatch<'_> {
    /// The node that the listener was added to, or `None` for a listener with a fixed priority.
    #[doc(alias = "getCurrentTarget")]
    pub fn node(&self) -> Option<&SceneNode> {
        self.node
    }

    /// The scene that is dispatching the event.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }

    /// Consumes the event: no later listener gets it, and no animator.
    pub fn stop_propagation(&self) {
        self.is_stopped.set(true);
    }
}

/// What a listener is called with.
#[derive(Clone, Copy)]
pub(super) enum Payload<'a> {
    Touch(&'a Touch),
    Touches(&'a [Touch]),
    Event(&'a Event),
    Frame(FrameStage),
    Lifecycle(Lifecycle),
}

/// The sort of event that a listener wants. Listeners are stored by topic, so an event costs nothing for the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Touch,
    Touches,
    Keyboard,
    Mouse,
    Gamepad,
    DroppedFile,
    Acceleration,
    Focus,
    Custom,
    Frame,
    Lifecycle,
}

impl Topic {
    pub(super) fn of(event: &Event) -> Option<Self> {
        use Event::*;
        match event {
            KeyDown(_) | KeyRepeat(_) | KeyUp(_) | Text(_) | Shortcut(_) | Preedit { .. } | Commit(_) => {
                Some(Self::Keyboard)
            }
            MouseMoved(_) | MouseMotion(_) | MouseDown(..) | MouseUp(..) | MouseWheel(_) => Some(Self::Mouse),
            GamepadConnected { .. } | GamepadDisconnected(_) => Some(Self::Gamepad),
            GamepadDown(..) | GamepadUp(..) | GamepadStick(..) | GamepadTrigger(..) => Some(Self::Gamepad),
            FileDropped(_) => Some(Self::DroppedFile),
            FocusGained | FocusLost => Some(Self::Focus),
            Acceleration(_) => Some(Self::Acceleration),
            Custom(_) => Some(Self::Custom),
            Touch { .. } | Resized(..) | CloseRequested => None,
        }
    }
}

/// Returns whether the listener claims a touch.
pub(super) type Callback = Box<dyn FnMut(Payload<'_>, &Dispatch<'_>) -> bool>;

/// A callback for one sort of event, to add to an [`EventDispatcher`](super::EventDispatcher).
#[doc(alias = "EventListener")]
#[must_use = "a listener is not called until it is added to a dispatcher"]
pub struct Listener {
    pub(super) topic: Topic,
    pub(super) swallows: bool,
    pub(super) callback: Callback,
}

/// A listener that passes `$argument` to `$callback` for each payload that matches `$pattern`, and claims no touch.
macro_rules! listener {
    ($topic:ident, $callback:ident, $pattern:pat => $argument:expr) => {
        Self::new(Topic::$topic, move |payload, dispatch| {
            if let $pattern = payload
                && let Some(argument) = $argument
            {
                $callback(argument, dispatch);
            }
            false
        })
    };
}

impl Listener {
    /// Listens for touches one by one.
    ///
    /// The callback claims a touch by returning `true` as the touch begins. Only then does it get the rest of that
    /// touch, wherever the finger goes. Nothing tests whether the node was hit: use [`SceneNode::hit_test`].
    #[doc(alias = "EventListenerTouchOneByOne")]
    pub fn touch(mut callback: impl FnMut(&Touch, &Dispatch<'_>) -> bool + 'static) -> Self {
        Self::new(
            Topic::Touch,
            move |payload, dispatch| matches!(payload, Payload::Touch(touch) if callback(touch, dispatch)),
        )
    }

    /// Makes a touch listener keep the touches that it claims from all later listeners.
    #[doc(alias = "setSwallowTouches")]
    pub fn swallowing(self) -> Self {
        Self { swallows: true, ..self }
    }

    /// Listens for batches of simultaneous touches, less those that a one-by-one listener has swallowed.
    #[doc(alias = "EventListenerTouchAllAtOnce")]
    pub fn touches(mut callback: impl FnMut(&[Touch], &Dispatch<'_>) + 'static) -> Self {
        listener!(Touches, callback, Payload::Touches(touches) => Some(touches))
    }

    /// Listens for `KeyDown`, `KeyRepeat`, `KeyUp`, `Text` and `Shortcut`, and for an input method's `Preedit` and
    /// `Commit`.
    pub fn keyboard(mut callback: impl FnMut(&Event, &Dispatch<'_>) + 'static) -> Self {
        listener!(Keyboard, callback, Payload::Event(event) => Some(event))
    }

    /// Listens for the mouse's moves, buttons and wheel.
    pub fn mouse(mut callback: impl FnMut(&Event, &Dispatch<'_>) + 'static) -> Self {
        listener!(Mouse, callback, Payload::Event(event) => Some(event))
    }

    /// Listens for the buttons, sticks and triggers of gamepads, and for pads that are plugged in or unplugged.
    #[doc(alias = "EventListenerController")]
    pub fn gamepad(mut callback: impl FnMut(&Event, &Dispatch<'_>) + 'static) -> Self {
        listener!(Gamepad, callback, Payload::Event(event) => Some(event))
    }

    /// Listens for [`Event::FileDropped`].
    pub fn dropped_file(mut callback: impl FnMut(&Path, &Dispatch<'_>) + 'static) -> Self {
        listener!(DroppedFile, callback, Payload::Event(Event::FileDropped(path)) => Some(path))
    }

    /// Listens for [`Event::Acceleration`].
    pub fn acceleration(mut callback: impl FnMut(Vec3, &Dispatch<'_>) + 'static) -> Self {
        listener!(Acceleration, callback, Payload::Event(Event::Acceleration(acceleration)) => Some(*acceleration))
    }

    /// Listens for changes of the window's focus. The callback is given whether the window has the focus.
    pub fn focus(mut callback: impl FnMut(bool, &Dispatch<'_>) + 'static) -> Self {
        listener!(Focus, callback, Payload::Event(event) => Some(*event == Event::FocusGained))
    }

    /// Listens for each [`Event::custom`] that holds a `T`.
    #[doc(alias = "EventListenerCustom")]
    pub fn custom<T: Any>(mut callback: impl FnMut(&T, &Dispatch<'_>) + 'static) -> Self {
        listener!(Custom, callback, Payload::Event(Event::Custom(custom)) => custom.get())
    }

    /// Listens for the stages of each of the scene's frames.
    pub fn frame(mut callback: impl FnMut(FrameStage, &Dispatch<'_>) + 'static) -> Self {
        listener!(Frame, callback, Payload::Frame(stage) => Some(stage))
    }

    /// Listens for its node entering and leaving the running scene. If the node is in that scene already, the callback
    /// is called at once.
    #[doc(alias = "onEnter", alias = "onExit")]
    pub fn lifecycle(mut callback: impl FnMut(Lifecycle, &Dispatch<'_>) + 'static) -> Self {
        listener!(Lifecycle, callback, Payload::Lifecycle(stage) => Some(stage))
    }

    fn new(topic: Topic, callback: impl FnMut(Payload<'_>, &Dispatch<'_>) -> bool + 'static) -> Self {
        Self { topic, swallows: false, callback: Box::new(callback) }
    }
}

impl std::fmt::Debug for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Listener({:?})", self.topic)
    }
}
