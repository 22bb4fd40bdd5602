//! What listeners hear, and what they are told beside it.

use std::any::Any;
use std::cell::Cell;

use crate::base::{Event, TouchPhase, Vec2, Vec3};
use crate::scene::{Lifecycle, SceneManager, SceneNode};

/// One finger's part in an event.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The same from when the finger lands until it lifts. The mouse's is `u64::MAX`.
    pub id: u64,
    /// What it did.
    pub phase: TouchPhase,
    /// Where it is, in the window's pixels. See [`SceneNode::window_to_node`].
    pub position: Vec2,
    /// Where it was in its last event.
    pub previous_position: Vec2,
    /// Where it landed.
    pub start_position: Vec2,
}

/// A point in a scene's frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameStage {
    /// The schedules and the animators have run.
    #[doc(alias = "EVENT_AFTER_UPDATE")]
    AfterUpdate,
    /// The layers have been visited, and nothing has been drawn yet.
    #[doc(alias = "EVENT_AFTER_VISIT")]
    AfterVisit,
    /// All has been drawn.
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
    /// The node that the listener was added to, if it was.
    #[doc(alias = "getCurrentTarget")]
    pub fn node(&self) -> Option<&SceneNode> {
        self.node
    }

    /// The scene.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }

    /// Consumes the event: no later listener hears it, and no animator.
    pub fn stop_propagation(&self) {
        self.is_stopped.set(true);
    }
}

#[derive(Clone, Copy)]
pub(super) enum Notice<'a> {
    Touch(&'a Touch),
    Touches(&'a [Touch]),
    Event(&'a Event),
    Frame(FrameStage),
    Lifecycle(Lifecycle),
}

/// Listeners are kept apart by this, so that an event only costs those that may want it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Topic {
    Touch,
    Touches,
    Keyboard,
    Mouse,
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
            KeyDown(_) | KeyRepeat(_) | KeyUp(_) | Text(_) => Some(Self::Keyboard),
            MouseMoved(_) | MouseMotion(_) | MouseDown(..) | MouseUp(..) | MouseWheel(_) => Some(Self::Mouse),
            FocusGained | FocusLost => Some(Self::Focus),
            Acceleration(_) => Some(Self::Acceleration),
            Custom(_) => Some(Self::Custom),
            Touch { .. } | Resized(..) | CloseRequested => None,
        }
    }
}

/// Returns whether it claims a touch.
pub(super) type Callback = Box<dyn FnMut(Notice<'_>, &Dispatch<'_>) -> bool>;

/// A callback for one sort of event, to add to an [`EventDispatcher`](super::EventDispatcher).
#[doc(alias = "EventListener")]
#[must_use = "a listener hears nothing until it is added to a dispatcher"]
pub struct Listener {
    pub(super) topic: Topic,
    pub(super) swallows: bool,
    pub(super) callback: Callback,
}

/// A listener that hands `$callback` the notices which match a pattern, and claims nothing.
macro_rules! hearing {
    ($topic:ident, $callback:ident, $pattern:pat => $heard:expr) => {
        Self::new(Topic::$topic, move |notice, dispatch| {
            if let $pattern = notice
                && let Some(heard) = $heard
            {
                $callback(heard, dispatch);
            }
            false
        })
    };
}

impl Listener {
    /// Hears touches one by one. It claims a touch by returning `true` as that begins, and only then hears the rest of
    /// it, wherever it goes. Nothing tests whether the node was hit: ask [`SceneNode::hit_test`].
    #[doc(alias = "EventListenerTouchOneByOne")]
    pub fn touch(mut callback: impl FnMut(&Touch, &Dispatch<'_>) -> bool + 'static) -> Self {
        Self::new(
            Topic::Touch,
            move |notice, dispatch| matches!(notice, Notice::Touch(touch) if callback(touch, dispatch)),
        )
    }

    /// Keeps the touches that it claims from all later listeners.
    #[doc(alias = "setSwallowTouches")]
    pub fn swallowing(self) -> Self {
        Self { swallows: true, ..self }
    }

    /// Hears the touches that come together and were not swallowed, after all one-by-one listeners.
    #[doc(alias = "EventListenerTouchAllAtOnce")]
    pub fn touches(mut callback: impl FnMut(&[Touch], &Dispatch<'_>) + 'static) -> Self {
        hearing!(Touches, callback, Notice::Touches(touches) => Some(touches))
    }

    /// Hears `KeyDown`, `KeyRepeat`, `KeyUp` and `Text`.
    pub fn keyboard(mut callback: impl FnMut(&Event, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Keyboard, callback, Notice::Event(event) => Some(event))
    }

    /// Hears the mouse's moves, buttons and wheel.
    pub fn mouse(mut callback: impl FnMut(&Event, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Mouse, callback, Notice::Event(event) => Some(event))
    }

    /// Hears [`Event::Acceleration`].
    pub fn acceleration(mut callback: impl FnMut(Vec3, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Acceleration, callback, Notice::Event(Event::Acceleration(acceleration)) => Some(*acceleration))
    }

    /// Hears whether the window has the focus, when that changes.
    pub fn focus(mut callback: impl FnMut(bool, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Focus, callback, Notice::Event(event) => Some(*event == Event::FocusGained))
    }

    /// Hears each [`Event::custom`] that holds a `T`.
    #[doc(alias = "EventListenerCustom")]
    pub fn custom<T: Any>(mut callback: impl FnMut(&T, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Custom, callback, Notice::Event(Event::Custom(custom)) => custom.get())
    }

    /// Hears the stages of each of the scene's frames.
    pub fn frame(mut callback: impl FnMut(FrameStage, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Frame, callback, Notice::Frame(stage) => Some(stage))
    }

    /// Hears its node enter and leave the running scene. If the node is there already, it hears that at once.
    #[doc(alias = "onEnter", alias = "onExit")]
    pub fn lifecycle(mut callback: impl FnMut(Lifecycle, &Dispatch<'_>) + 'static) -> Self {
        hearing!(Lifecycle, callback, Notice::Lifecycle(stage) => Some(stage))
    }

    fn new(topic: Topic, callback: impl FnMut(Notice<'_>, &Dispatch<'_>) -> bool + 'static) -> Self {
        Self { topic, swallows: false, callback: Box::new(callback) }
    }
}

impl std::fmt::Debug for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Listener({:?})", self.topic)
    }
}
