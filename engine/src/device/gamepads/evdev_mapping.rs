//! The Linux kernel's codes for a gamepad's controls, in the engine's terms.
//!
//! The kernel's gamepad specification names each control by its place. Drivers depart from it in two ways, which
//! `Mapping` allows for: the face buttons of Xbox pads, and the axes of pads that have no driver of their own.

use std::ops::RangeInclusive;

use evdev::{AbsoluteAxisCode as Axis, EventSummary, KeyCode};

use crate::base::{Event, GamepadButton, Stick, Trigger, Vec2, vec2};

/// The USB vendors whose drivers name the face buttons by their places: Sony and Nintendo.
const VENDORS_WITH_PLACED_BUTTONS: [u16; 2] = [0x054c, 0x057e];

/// Translates one pad's events.
pub(super) struct Mapping {
    id: u32,
    /// Whether the buttons are named by an Xbox pad's letters. The code of X is that of north, but X is in the west.
    has_lettered_buttons: bool,
    ranges: Vec<(Axis, RangeInclusive<i32>)>,
    right_stick: [Axis; 2],
    /// The left trigger's axis and the right one's. `None` if the triggers are only buttons.
    triggers: Option<[Axis; 2]>,
    sticks: [Vec2; 2],
    /// Whether each stick has moved in the report that is being read. Its two axes make one event, at the end.
    has_moved: [bool; 2],
}

impl Mapping {
    pub(super) fn new(id: u32, vendor: u16, ranges: Vec<(Axis, RangeInclusive<i32>)>) -> Self {
        let has = |pair: &[Axis; 2]| pair.iter().all(|axis| ranges.iter().any(|(code, _)| code == axis));
        let specified_stick = [Axis::ABS_RX, Axis::ABS_RY];
        let z_axes = [Axis::ABS_Z, Axis::ABS_RZ];
        let right_stick = if has(&specified_stick) { specified_stick } else { z_axes };
        let trigger_pairs = [[Axis::ABS_BRAKE, Axis::ABS_GAS], [Axis::ABS_HAT2Y, Axis::ABS_HAT2X], z_axes];
        Self {
            id,
            has_lettered_buttons: !VENDORS_WITH_PLACED_BUTTONS.contains(&vendor),
            right_stick,
            triggers: trigger_pairs.into_iter().find(|pair| has(pair) && *pair != right_stick),
            sticks: [vec2(0.0, 0.0); 2],
            has_moved: [false; 2],
            ranges,
        }
    }

    /// Appends the engine's events for one of the kernel's to `events`.
    pub(super) fn translate(&mut self, event: EventSummary, events: &mut Vec<Event>) {
        match event {
            EventSummary::Key(_, code, value) => events.extend(self.key_event(code, value != 0)),
            EventSummary::AbsoluteAxis(_, axis, value) => self.move_axis(axis, value, events),
            EventSummary::Synchronization(..) => {
                for stick in [Stick::Left, Stick::Right] {
                    if std::mem::take(&mut self.has_moved[stick as usize]) {
                        events.push(Event::GamepadStick(self.id, stick, self.sticks[stick as usize]));
                    }
                }
            }
            _ => {}
        }
    }

    fn key_event(&self, code: KeyCode, is_down: bool) -> Option<Event> {
        let button = match code {
            KeyCode::BTN_TL2 | KeyCode::BTN_TR2 if self.triggers.is_none() => {
                let trigger = if code == KeyCode::BTN_TL2 { Trigger::Left } else { Trigger::Right };
                return Some(Event::GamepadTrigger(self.id, trigger, f32::from(is_down)));
            }
            KeyCode::BTN_SOUTH => GamepadButton::South,
            KeyCode::BTN_EAST => GamepadButton::East,
            KeyCode::BTN_NORTH if self.has_lettered_buttons => GamepadButton::West,
            KeyCode::BTN_WEST if self.has_lettered_buttons => GamepadButton::North,
            KeyCode::BTN_NORTH => GamepadButton::North,
            KeyCode::BTN_WEST => GamepadButton::West,
            KeyCode::BTN_TL => GamepadButton::LeftShoulder,
            KeyCode::BTN_TR => GamepadButton::RightShoulder,
            KeyCode::BTN_THUMBL => GamepadButton::LeftStick,
            KeyCode::BTN_THUMBR => GamepadButton::RightStick,
            KeyCode::BTN_SELECT | KeyCode::KEY_BACK => GamepadButton::Select,
            KeyCode::BTN_START => GamepadButton::Start,
            KeyCode::BTN_MODE | KeyCode::KEY_HOMEPAGE => GamepadButton::Home,
            // The second codes are those of wireless Xbox 360 pads.
            KeyCode::BTN_DPAD_LEFT | KeyCode::BTN_TRIGGER_HAPPY1 => GamepadButton::DPadLeft,
            KeyCode::BTN_DPAD_RIGHT | KeyCode::BTN_TRIGGER_HAPPY2 => GamepadButton::DPadRight,
            KeyCode::BTN_DPAD_UP | KeyCode::BTN_TRIGGER_HAPPY3 => GamepadButton::DPadUp,
            KeyCode::BTN_DPAD_DOWN | KeyCode::BTN_TRIGGER_HAPPY4 => GamepadButton::DPadDown,
            _ => return None,
        };
        Some(self.button_event(button, is_down))
    }

    fn button_event(&self, button: GamepadButton, is_down: bool) -> Event {
        if is_down { Event::GamepadDown(self.id, button) } else { Event::GamepadUp(self.id, button) }
    }

    fn move_axis(&mut self, axis: Axis, value: i32, events: &mut Vec<Event>) {
        let Some((_, range)) = self.ranges.iter().find(|(code, _)| *code == axis) else { return };
        let (min, max) = (*range.start() as f32, *range.end() as f32);
        if min >= max {
            return;
        }
        let fraction = (value as f32 - min) / (max - min);
        let tilt = fraction * 2.0 - 1.0;
        for (stick, [x, y]) in [(Stick::Left, [Axis::ABS_X, Axis::ABS_Y]), (Stick::Right, self.right_stick)] {
            if axis == x {
                self.sticks[stick as usize].x = tilt;
            } else if axis == y {
                // The kernel has y down.
                self.sticks[stick as usize].y = -tilt;
            }
            self.has_moved[stick as usize] |= axis == x || axis == y;
        }
        for (trigger, code) in [Trigger::Left, Trigger::Right].into_iter().zip(self.triggers.into_iter().flatten()) {
            if axis == code {
                events.push(Event::GamepadTrigger(self.id, trigger, fraction));
            }
        }
        let [negative, positive] = match axis {
            Axis::ABS_HAT0X => [GamepadButton::DPadLeft, GamepadButton::DPadRight],
            Axis::ABS_HAT0Y => [GamepadButton::DPadUp, GamepadButton::DPadDown],
            _ => return,
        };
        // The release comes first. `Input` drops one that has no press.
        let mut changes = [(negative, tilt < -0.5), (positive, tilt > 0.5)];
        changes.sort_by_key(|&(_, is_down)| is_down);
        events.extend(changes.map(|(button, is_down)| self.button_event(button, is_down)));
    }
}

#[cfg(test)]
mod tests {
    use evdev::{EventType, InputEvent};

    use super::*;

    const MICROSOFT: u16 = 0x045e;
    const STICK_RANGE: RangeInclusive<i32> = -100..=100;

    fn mapping(vendor: u16, sticks: &[Axis], triggers: &[Axis]) -> Mapping {
        let sticks = [Axis::ABS_X, Axis::ABS_Y].iter().chain(sticks).map(|&axis| (axis, STICK_RANGE));
        let triggers = triggers.iter().map(|&axis| (axis, 0..=1000));
        Mapping::new(7, vendor, sticks.chain(triggers).chain([(Axis::ABS_HAT0Y, -1..=1)]).collect())
    }

    /// The events for one report of the kernel's.
    fn report(mapping: &mut Mapping, keys: &[KeyCode], axes: &[(Axis, i32)]) -> Vec<Event> {
        let keys = keys.iter().map(|key| InputEvent::new(EventType::KEY.0, key.0, 1));
        let axes = axes.iter().map(|&(axis, value)| InputEvent::new(EventType::ABSOLUTE.0, axis.0, value));
        let mut events = Vec::new();
        for event in keys.chain(axes).chain([InputEvent::new(EventType::SYNCHRONIZATION.0, 0, 0)]) {
            mapping.translate(event.destructure(), &mut events);
        }
        events
    }

    #[test]
    fn an_xbox_pad_has_the_same_controls_by_cable_and_by_bluetooth() {
        let cable = ([Axis::ABS_RX, Axis::ABS_RY], [Axis::ABS_Z, Axis::ABS_RZ]);
        let bluetooth = ([Axis::ABS_Z, Axis::ABS_RZ], [Axis::ABS_BRAKE, Axis::ABS_GAS]);
        for (stick, triggers) in [cable, bluetooth] {
            let mut pad = mapping(MICROSOFT, &stick, &triggers);
            let moves = [(stick[0], 50), (stick[1], -100), (triggers[1], 250)];
            let expected = [
                Event::GamepadDown(7, GamepadButton::West),
                Event::GamepadTrigger(7, Trigger::Right, 0.25),
                Event::GamepadStick(7, Stick::Right, vec2(0.5, 1.0)),
            ];
            assert_eq!(report(&mut pad, &[KeyCode::BTN_NORTH, KeyCode::BTN_TR2], &moves), expected);
        }
    }

    #[test]
    fn a_switch_pad_has_its_buttons_by_place_and_buttons_for_triggers() {
        let mut pad = mapping(0x057e, &[Axis::ABS_RX, Axis::ABS_RY], &[]);
        let expected = [Event::GamepadDown(7, GamepadButton::North), Event::GamepadTrigger(7, Trigger::Left, 1.0)];
        assert_eq!(report(&mut pad, &[KeyCode::BTN_NORTH, KeyCode::BTN_TL2], &[]), expected);
    }

    #[test]
    fn a_hat_releases_one_way_before_it_presses_the_other() {
        let mut pad = mapping(MICROSOFT, &[], &[]);
        let expected = [Event::GamepadUp(7, GamepadButton::DPadDown), Event::GamepadDown(7, GamepadButton::DPadUp)];
        assert_eq!(report(&mut pad, &[], &[(Axis::ABS_HAT0Y, -1)]), expected);
    }
}
