//! The connected gamepads, tracked from their events.
//!
//! An event comes in with the hardware's value, and goes out with the dead zone applied. So a posted event is treated
//! exactly as a real pad's is.

use cgmath::{InnerSpace, Zero};

use super::{Event, Finite, Gamepad, GamepadButton, Rumble, Stick, Trigger, Vec2};

/// A trigger's button goes down at the first of these values and up at the second. The gap keeps it from chattering.
const TRIGGER_PRESS: f32 = 0.5;
const TRIGGER_RELEASE: f32 = 0.4;
/// A stick or a trigger that is moved less than this is not in use, but may be drifting.
const DELIBERATE_MOVE: f32 = 0.5;

#[derive(Debug)]
pub(super) struct GamepadTracker {
    /// Oldest first.
    pads: Vec<Pad>,
    pub(super) stick_dead_zone: f32,
    pub(super) trigger_dead_zone: f32,
    pub(super) last_used: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Pad {
    pub(super) id: u32,
    pub(super) name: String,
    pub(super) state: Gamepad,
    /// In the order in which they went down.
    held: Vec<GamepadButton>,
    pressed_for_next_frame: u32,
    /// The hardware's values. They are kept without the focus too, since a stick that is held still sends no event.
    raw_sticks: [Vec2; 2],
    pub(super) last_rumble: Option<Rumble>,
    is_rumble_pending: bool,
}

impl GamepadTracker {
    pub(super) fn new() -> Self {
        Self { pads: Vec::new(), stick_dead_zone: 0.2, trigger_dead_zone: 0.1, last_used: None }
    }

    pub(super) fn pads(&self) -> &[Pad] {
        &self.pads
    }

    pub(super) fn pad(&self, id: u32) -> Option<&Pad> {
        self.pads.iter().find(|pad| pad.id == id)
    }

    pub(super) fn start_frame(&mut self) {
        for pad in &mut self.pads {
            pad.state.pressed = std::mem::take(&mut pad.pressed_for_next_frame);
        }
    }

    /// Updates the state from a gamepad's `event`, and calls `emit` with the events to dispatch. Without the focus,
    /// pads come and go but stay at rest.
    pub(super) fn record(&mut self, event: Event, has_focus: bool, emit: &mut impl FnMut(Event)) {
        match event {
            Event::GamepadConnected { id, name } => _ = self.connect(id, name, emit),
            Event::GamepadDisconnected(id) => {
                if let Some(index) = self.pads.iter().position(|pad| pad.id == id) {
                    self.pads.remove(index).release_all(emit);
                    self.last_used.take_if(|last_used| *last_used == id);
                    emit(event);
                }
            }
            Event::GamepadDown(id, button) if has_focus => {
                self.connect(id, String::new(), emit).press(button, emit);
                self.last_used = Some(id);
            }
            Event::GamepadUp(id, button) => {
                if let Some(pad) = self.pads.iter_mut().find(|pad| pad.id == id) {
                    pad.release(button, emit);
                }
            }
            Event::GamepadStick(id, stick, raw) if raw.is_all_finite() => {
                let tilt = tilt_outside(self.stick_dead_zone, raw);
                let pad = self.connect(id, String::new(), emit);
                pad.raw_sticks[stick as usize] = raw;
                if has_focus {
                    pad.move_stick(stick, tilt, emit);
                    self.note_move(id, tilt.magnitude());
                }
            }
            Event::GamepadTrigger(id, trigger, raw) if has_focus && raw.is_finite() => {
                let pull = distance_outside(self.trigger_dead_zone, raw);
                self.connect(id, String::new(), emit).move_trigger(trigger, pull, emit);
                self.note_move(id, pull);
            }
            _ => {}
        }
    }

    /// Puts every pad at rest and stops its motors, as the focus is lost.
    pub(super) fn release_all(&mut self, emit: &mut impl FnMut(Event)) {
        for pad in &mut self.pads {
            pad.release_all(emit);
            if pad.last_rumble.is_some() {
                pad.request_rumble(Rumble::STOP);
            }
        }
    }

    /// Reports the sticks that are tilted, as the focus is gained.
    pub(super) fn restore_sticks(&mut self, emit: &mut impl FnMut(Event)) {
        for pad in &mut self.pads {
            for stick in [Stick::Left, Stick::Right] {
                pad.move_stick(stick, tilt_outside(self.stick_dead_zone, pad.raw_sticks[stick as usize]), emit);
            }
        }
    }

    /// Forgets where the sticks are, so that gaining the focus leaves them at rest.
    pub(super) fn center_sticks(&mut self) {
        for pad in &mut self.pads {
            pad.raw_sticks = [Vec2::zero(); 2];
        }
    }

    pub(super) fn request_rumble(&mut self, id: u32, rumble: Rumble) {
        if let Some(pad) = self.pads.iter_mut().find(|pad| pad.id == id) {
            pad.request_rumble(rumble);
        }
    }

    pub(super) fn take_rumble_requests(&mut self) -> Vec<(u32, Rumble)> {
        let take = |pad: &mut Pad| {
            let is_pending = std::mem::take(&mut pad.is_rumble_pending);
            if is_pending { Some((pad.id, pad.last_rumble?)) } else { None }
        };
        self.pads.iter_mut().filter_map(take).collect()
    }

    /// The pad `id`, which is connected under `name` if it is new.
    fn connect(&mut self, id: u32, name: String, emit: &mut impl FnMut(Event)) -> &mut Pad {
        let index = self.pads.iter().position(|pad| pad.id == id).unwrap_or(self.pads.len());
        if index == self.pads.len() {
            emit(Event::GamepadConnected { id, name: name.clone() });
            self.pads.push(Pad::new(id, name));
        }
        &mut self.pads[index]
    }

    fn note_move(&mut self, id: u32, distance: f32) {
        if distance > DELIBERATE_MOVE {
            self.last_used = Some(id);
        }
    }
}

impl Pad {
    fn new(id: u32, name: String) -> Self {
        Self {
            id,
            name,
            state: Gamepad::default(),
            held: Vec::new(),
            pressed_for_next_frame: 0,
            raw_sticks: [Vec2::zero(); 2],
            last_rumble: None,
            is_rumble_pending: false,
        }
    }

    fn press(&mut self, button: GamepadButton, emit: &mut impl FnMut(Event)) {
        if !self.state.is_down(button) {
            self.held.push(button);
            self.state.held |= button.bit();
            self.pressed_for_next_frame |= button.bit();
            emit(Event::GamepadDown(self.id, button));
        }
    }

    fn release(&mut self, button: GamepadButton, emit: &mut impl FnMut(Event)) {
        if self.state.is_down(button) {
            self.held.retain(|&held| held != button);
            self.state.held &= !button.bit();
            emit(Event::GamepadUp(self.id, button));
        }
    }

    fn move_stick(&mut self, stick: Stick, tilt: Vec2, emit: &mut impl FnMut(Event)) {
        if std::mem::replace(&mut self.state.sticks[stick as usize], tilt) != tilt {
            emit(Event::GamepadStick(self.id, stick, tilt));
        }
    }

    fn move_trigger(&mut self, trigger: Trigger, pull: f32, emit: &mut impl FnMut(Event)) {
        if std::mem::replace(&mut self.state.triggers[trigger as usize], pull) == pull {
            return;
        }
        emit(Event::GamepadTrigger(self.id, trigger, pull));
        let button = match trigger {
            Trigger::Left => GamepadButton::LeftTrigger,
            Trigger::Right => GamepadButton::RightTrigger,
        };
        if pull >= TRIGGER_PRESS {
            self.press(button, emit);
        } else if pull <= TRIGGER_RELEASE {
            self.release(button, emit);
        }
    }

    fn release_all(&mut self, emit: &mut impl FnMut(Event)) {
        for button in std::mem::take(&mut self.held) {
            self.release(button, emit);
        }
        for stick in [Stick::Left, Stick::Right] {
            self.move_stick(stick, Vec2::zero(), emit);
        }
        for trigger in [Trigger::Left, Trigger::Right] {
            self.move_trigger(trigger, 0.0, emit);
        }
    }

    fn request_rumble(&mut self, rumble: Rumble) {
        self.last_rumble = Some(rumble);
        self.is_rumble_pending = true;
    }
}

/// Maps the range from `dead_zone` to 1 onto 0 to 1, so that there is no jump at the dead zone's edge.
fn distance_outside(dead_zone: f32, distance: f32) -> f32 {
    ((distance - dead_zone) / (1.0 - dead_zone)).clamp(0.0, 1.0)
}

/// The dead zone is round. One for each axis would pull a diagonal towards the nearer axis.
fn tilt_outside(dead_zone: f32, raw: Vec2) -> Vec2 {
    let raw = raw.map(|axis| axis.clamp(-1.0, 1.0));
    let length = raw.magnitude();
    if length > dead_zone { raw / length * distance_outside(dead_zone, length) } else { Vec2::zero() }
}
