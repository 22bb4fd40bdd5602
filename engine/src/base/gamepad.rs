//! A gamepad's controls, their state in one frame, and rumble.

use cgmath::InnerSpace;

use super::{Vec2, vec2};

/// A button of a gamepad. The four face buttons are named by where they are, because makers disagree on the letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GamepadButton {
    /// A on an Xbox pad, the cross on a PlayStation's, and B on Nintendo's.
    South,
    /// B on an Xbox pad, the circle on a PlayStation's, and A on Nintendo's.
    East,
    /// X on an Xbox pad, the square on a PlayStation's, and Y on Nintendo's.
    West,
    /// Y on an Xbox pad, the triangle on a PlayStation's, and X on Nintendo's.
    North,
    /// LB or L1.
    LeftShoulder,
    /// RB or R1.
    RightShoulder,
    /// Down while the left trigger is pulled past half way.
    LeftTrigger,
    /// Down while the right trigger is pulled past half way.
    RightTrigger,
    /// The left stick, pressed in.
    LeftStick,
    /// The right stick, pressed in.
    RightStick,
    /// Back, View, Share or Minus.
    Select,
    /// Start, Menu, Options or Plus.
    Start,
    /// The button with the maker's logo, which some systems keep for themselves.
    Home,
    /// Up on the directional pad.
    DPadUp,
    /// Down on the directional pad.
    DPadDown,
    /// Left on the directional pad.
    DPadLeft,
    /// Right on the directional pad.
    DPadRight,
}

impl GamepadButton {
    pub(super) fn bit(self) -> u32 {
        1 << self as u32
    }
}

/// A stick of a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Stick {
    Left,
    Right,
}

/// A trigger of a gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum Trigger {
    Left,
    Right,
}

/// A copy of a gamepad's state, from [`Input::gamepad`](super::Input::gamepad). The default is a pad at rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gamepad {
    /// A bit for each button.
    pub(super) held: u32,
    pub(super) pressed: u32,
    pub(super) sticks: [Vec2; 2],
    pub(super) triggers: [f32; 2],
}

impl Default for Gamepad {
    fn default() -> Self {
        Self { held: 0, pressed: 0, sticks: [vec2(0.0, 0.0); 2], triggers: [0.0; 2] }
    }
}

impl Gamepad {
    /// Whether `button` is held.
    pub fn is_down(&self, button: GamepadButton) -> bool {
        self.held & button.bit() != 0
    }

    /// True for one frame after `button` went down, however briefly.
    pub fn was_pressed(&self, button: GamepadButton) -> bool {
        self.pressed & button.bit() != 0
    }

    /// The stick's tilt, with x to the right and y up. Its length is 0 inside the dead zone, and at most 1.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        self.sticks[stick as usize]
    }

    /// How far the trigger is pulled, from 0 to 1.
    pub fn trigger(&self, trigger: Trigger) -> f32 {
        self.triggers[trigger as usize]
    }

    /// The directional pad as a direction: x and y are each -1, 0 or 1, with y up.
    pub fn dpad(&self) -> Vec2 {
        let axis = |negative, positive| f32::from(self.is_down(positive)) - f32::from(self.is_down(negative));
        vec2(
            axis(GamepadButton::DPadLeft, GamepadButton::DPadRight),
            axis(GamepadButton::DPadDown, GamepadButton::DPadUp),
        )
    }

    /// The buttons of both pads, and of each stick and trigger the one that is further from rest.
    pub(super) fn merged(self, other: Self) -> Self {
        let further = |a: Vec2, b: Vec2| if b.magnitude2() > a.magnitude2() { b } else { a };
        Self {
            held: self.held | other.held,
            pressed: self.pressed | other.pressed,
            sticks: [0, 1].map(|side| further(self.sticks[side], other.sticks[side])),
            triggers: [0, 1].map(|side| self.triggers[side].max(other.triggers[side])),
        }
    }
}

/// A vibration of a gamepad's two motors, for [`Input::rumble`](super::Input::rumble).
#[doc(alias = "ForceFeedback", alias = "Vibration")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rumble {
    /// The strength of the heavy motor, which thuds, from 0 to 1.
    pub strong: f32,
    /// The strength of the light motor, which buzzes, from 0 to 1.
    pub weak: f32,
    /// How long it lasts in real time, up to a minute.
    pub duration_ms: u64,
}

impl Rumble {
    /// Stops the motors.
    pub const STOP: Self = Self::new(0.0, 0.0, 0);
    /// Linux counts a rumble's milliseconds in 16 bits.
    const MAX_DURATION_MS: u64 = 60_000;

    /// A rumble with these strengths, each from 0 to 1.
    pub const fn new(strong: f32, weak: f32, duration_ms: u64) -> Self {
        Self { strong, weak, duration_ms }
    }

    pub(super) fn clamped(self) -> Self {
        Self::new(self.strong.clamp(0.0, 1.0), self.weak.clamp(0.0, 1.0), self.duration_ms.min(Self::MAX_DURATION_MS))
    }
}
