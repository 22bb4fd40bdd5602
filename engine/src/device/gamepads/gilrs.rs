//! Gamepads through gilrs, on every system but Linux. Values are passed on raw, and `Input` applies the dead zones.

use std::cell::RefCell;
use std::collections::HashMap;
use std::mem::ManuallyDrop;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Ticks};
use gilrs::{Axis, Button, EventType, Filter, GamepadId, Gilrs, GilrsBuilder};

use crate::base::{Event, GamepadButton, Input, Rumble, Stick, Trigger, vec2};

thread_local! {
    /// The contexts of closed windows, for later windows to use: each has a thread that never ends. They are never
    /// dropped, because that joins another thread, which Windows does not allow while a thread is ending.
    static SPARE_CONTEXTS: ManuallyDrop<RefCell<Vec<Gilrs>>> = const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// One window's connection to the gamepads.
pub(in crate::device) struct Gamepads {
    /// `None` if the system offers no gamepads.
    gilrs: Option<Gilrs>,
    has_announced_pads: bool,
    /// The rumble that each pad last played. Dropping one stops it.
    effects: HashMap<GamepadId, Effect>,
}

impl Gamepads {
    pub(in crate::device) fn new() -> Self {
        let gilrs = SPARE_CONTEXTS.with(|spare| spare.borrow_mut().pop()).or_else(connect);
        Self { gilrs, has_announced_pads: false, effects: HashMap::new() }
    }

    /// Plays the rumbles that `input` was asked for, and appends the events since the last call to `events`.
    pub(in crate::device) fn poll(&mut self, input: &Input, events: &mut Vec<Event>) {
        let Some(gilrs) = &mut self.gilrs else { return };
        if !std::mem::replace(&mut self.has_announced_pads, true) {
            // What was pressed before the first frame, or while no window was open, is stale.
            while next_event(gilrs).is_some() {}
            events.extend(gilrs.gamepads().filter_map(|(_, pad)| translate(EventType::Connected, &pad)));
        }
        while let Some(gilrs::Event { id, event, .. }) = next_event(gilrs) {
            events.extend(translate(event, &gilrs.gamepad(id)));
        }
        for (number, rumble) in input.take_rumble_requests() {
            let Some(id) = gilrs.gamepads().map(|(id, _)| id).find(|&id| number_of(id) == number) else { continue };
            self.effects.remove(&id);
            if rumble.duration_ms > 0 && gilrs.gamepad(id).is_ff_supported() {
                match play(gilrs, id, rumble) {
                    Ok(effect) => _ = self.effects.insert(id, effect),
                    Err(error) => log::debug!("a gamepad cannot rumble: {error}"),
                }
            }
        }
    }
}

impl Drop for Gamepads {
    fn drop(&mut self) {
        SPARE_CONTEXTS.with(|spare| spare.borrow_mut().extend(self.gilrs.take()));
    }
}

fn connect() -> Option<Gilrs> {
    // gilrs's own filters would add a second dead zone.
    match GilrsBuilder::new().with_default_filters(false).set_update_state(false).build() {
        Ok(gilrs) => Some(gilrs),
        Err(error) => {
            log::warn!("gamepads cannot be used: {error}");
            None
        }
    }
}

/// The next event, with a directional pad that reports axes turned into buttons.
fn next_event(gilrs: &mut Gilrs) -> Option<gilrs::Event> {
    let event = gilrs.next_event().filter_ev(&gilrs::ev::filter::axis_dpad_to_button, gilrs)?;
    gilrs.update(&event);
    Some(event)
}

fn number_of(id: GamepadId) -> u32 {
    usize::from(id) as u32
}

fn translate(event: EventType, pad: &gilrs::Gamepad<'_>) -> Option<Event> {
    let id = number_of(pad.id());
    let stick = |stick, x, y| Event::GamepadStick(id, stick, vec2(pad.value(x), pad.value(y)));
    Some(match event {
        EventType::Connected => Event::GamepadConnected { id, name: pad.name().to_owned() },
        EventType::Disconnected => Event::GamepadDisconnected(id),
        EventType::ButtonPressed(pressed, _) => Event::GamepadDown(id, button(pressed)?),
        EventType::ButtonReleased(released, _) => Event::GamepadUp(id, button(released)?),
        EventType::ButtonChanged(Button::LeftTrigger2, pull, _) => Event::GamepadTrigger(id, Trigger::Left, pull),
        EventType::ButtonChanged(Button::RightTrigger2, pull, _) => Event::GamepadTrigger(id, Trigger::Right, pull),
        EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
            stick(Stick::Left, Axis::LeftStickX, Axis::LeftStickY)
        }
        EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
            stick(Stick::Right, Axis::RightStickX, Axis::RightStickY)
        }
        _ => return None,
    })
}

/// The triggers are left out, because `Input` presses their buttons by how far they are pulled.
fn button(button: Button) -> Option<GamepadButton> {
    Some(match button {
        Button::South => GamepadButton::South,
        Button::East => GamepadButton::East,
        Button::West => GamepadButton::West,
        Button::North => GamepadButton::North,
        Button::LeftTrigger => GamepadButton::LeftShoulder,
        Button::RightTrigger => GamepadButton::RightShoulder,
        Button::LeftThumb => GamepadButton::LeftStick,
        Button::RightThumb => GamepadButton::RightStick,
        Button::Select => GamepadButton::Select,
        Button::Start => GamepadButton::Start,
        Button::Mode => GamepadButton::Home,
        Button::DPadUp => GamepadButton::DPadUp,
        Button::DPadDown => GamepadButton::DPadDown,
        Button::DPadLeft => GamepadButton::DPadLeft,
        Button::DPadRight => GamepadButton::DPadRight,
        _ => return None,
    })
}

fn play(gilrs: &mut Gilrs, id: GamepadId, rumble: Rumble) -> Result<Effect, gilrs::ff::Error> {
    let magnitude = |strength: f32| (strength * f32::from(u16::MAX)) as u16;
    let motor = |kind| BaseEffect { kind, ..BaseEffect::default() };
    let effect = EffectBuilder::new()
        .add_effect(motor(BaseEffectType::Strong { magnitude: magnitude(rumble.strong) }))
        .add_effect(motor(BaseEffectType::Weak { magnitude: magnitude(rumble.weak) }))
        .repeat(Repeat::For(Ticks::from_ms(rumble.duration_ms as u32)))
        .gamepads(&[id])
        .finish(gilrs)?;
    effect.play()?;
    Ok(effect)
}
