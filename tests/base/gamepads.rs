//! Gamepads, played with posted events.

use marshlight::base::GamepadButton::{DPadLeft, DPadUp, RightTrigger, South, Start};

use crate::support::*;

/// A device with the pad 0 plugged in, and a log of what a gamepad listener hears.
fn with_pad() -> (Handle<Device>, Handle<Input>, Log<Event>) {
    let (device, scene) = null_device();
    device.post_event(connected(0, "first"));
    let heard = Log::new();
    let log = heard.clone();
    scene.event_dispatcher().add_with_priority(1, Listener::gamepad(move |event, _| log.push(event.clone())));
    (device, scene.input(), heard)
}

fn connected(id: u32, name: &str) -> Event {
    Event::GamepadConnected { id, name: name.to_owned() }
}

fn left_stick(id: u32, x: f32, y: f32) -> Event {
    Event::GamepadStick(id, Stick::Left, vec2(x, y))
}

#[test]
fn a_tap_between_two_frames_is_seen_for_one_frame_and_unmatched_events_are_dropped() {
    let (device, input, heard) = with_pad();
    let [down, up] = [Event::GamepadDown(0, South), Event::GamepadUp(0, South)];
    device.post_events([up.clone(), down.clone(), down.clone(), up.clone(), connected(0, "again")]);
    device.post_events([Event::GamepadUp(5, South), Event::GamepadDisconnected(5)]);
    assert_eq!(heard.take(), [down, up]);
    let pressed = [(); 2].map(|()| device.run() && input.gamepad(0).was_pressed(South));
    assert_eq!((pressed, input.gamepad(0).is_down(South)), ([true, false], false));
    assert_eq!((input.gamepads(), input.gamepad_name(0)), (vec![0], Some("first".to_owned())));
}

#[test]
fn the_dead_zone_is_round_and_the_rest_of_the_travel_reaches_one() {
    let (device, input, heard) = with_pad();
    let tilt_for = |x, y| {
        device.post_event(left_stick(0, x, y));
        input.gamepad(0).stick(Stick::Left).extend(0.0)
    };
    assert_eq!((tilt_for(0.1, -0.15), heard.take()), (Vec3::zero(), vec![]));
    assert_near(tilt_for(0.36, -0.48), [0.3, -0.4, 0.0]);
    assert!(matches!(heard.take()[..], [Event::GamepadStick(0, Stick::Left, tilt)] if (tilt.x - 0.3).abs() < 1e-5));
    for corner in [1.0, f32::MAX] {
        assert_near(tilt_for(corner, corner), [0.5_f32.sqrt(), 0.5_f32.sqrt(), 0.0]);
    }
    assert_near(tilt_for(f32::NAN, 0.0), [0.5_f32.sqrt(), 0.5_f32.sqrt(), 0.0]);
    input.set_dead_zones(0.0, 0.0);
    assert_eq!([tilt_for(0.0, 0.0), tilt_for(0.125, 0.0)], [Vec3::zero(), vec3(0.125, 0.0, 0.0)]);
    input.set_dead_zones(7.0, 7.0);
    assert_eq!([tilt_for(0.9, 0.0), tilt_for(1.0, 0.0)], [Vec3::zero(), Vec3::unit_x()]);
}

#[test]
fn a_trigger_is_a_button_too_which_does_not_chatter() {
    let (device, input, _) = with_pad();
    let state_at = |raw| {
        device.post_event(Event::GamepadTrigger(0, Trigger::Right, raw));
        let pad = input.gamepad(0);
        ((pad.trigger(Trigger::Right) * 100.0).round(), pad.is_down(RightTrigger))
    };
    let expected = [(0.0, false), (45.0, false), (60.0, true), (45.0, true), (30.0, false), (100.0, true)];
    assert_eq!([0.05, 0.505, 0.64, 0.505, 0.37, 3.0].map(state_at), expected);
}

#[test]
fn unplugging_releases_everything_first_and_leaves_other_pads_alone() {
    let (device, input, heard) = with_pad();
    device.post_events([Event::GamepadDown(3, Start), Event::GamepadDown(0, South), left_stick(0, 1.0, 0.0)]);
    device.post_event(Event::GamepadTrigger(0, Trigger::Right, 1.0));
    assert_eq!(heard.take()[..2], [connected(3, ""), Event::GamepadDown(3, Start)]);
    device.post_event(Event::GamepadDisconnected(0));
    let expected = [
        Event::GamepadUp(0, South),
        Event::GamepadUp(0, RightTrigger),
        left_stick(0, 0.0, 0.0),
        Event::GamepadTrigger(0, Trigger::Right, 0.0),
        Event::GamepadDisconnected(0),
    ];
    assert_eq!(heard.take(), expected);
    assert_eq!((input.gamepads(), input.gamepad(0), input.active_gamepad()), (vec![3], Gamepad::default(), None));
    assert!(input.gamepad(3).is_down(Start));
}

#[test]
fn without_the_focus_pads_rest_and_a_held_stick_comes_back_with_it() {
    let (device, input, heard) = with_pad();
    device.post_events([Event::GamepadDown(0, South), left_stick(0, 1.0, 0.0)]);
    heard.take();
    device.post_event(Event::FocusLost);
    assert_eq!(heard.take(), [Event::GamepadUp(0, South), left_stick(0, 0.0, 0.0)]);
    device.post_events([Event::GamepadUp(0, South), Event::GamepadDown(0, Start), left_stick(0, 0.0, 1.0)]);
    device.post_event(connected(1, "second"));
    assert_eq!((heard.take(), input.any_gamepad()), (vec![connected(1, "second")], Gamepad::default()));
    device.post_events([Event::FocusGained, Event::GamepadUp(0, Start)]);
    assert_eq!(heard.take(), [left_stick(0, 0.0, 1.0)]);
}

#[test]
fn all_pads_read_as_one_and_the_last_used_is_the_active_one() {
    let (device, input, _) = with_pad();
    assert_eq!(input.active_gamepad(), None);
    device.post_events([Event::GamepadDown(0, DPadUp), left_stick(0, -1.0, 0.0), Event::GamepadDown(1, DPadLeft)]);
    device.post_events([left_stick(1, 0.0, 0.5), left_stick(2, 0.3, 0.0)]);
    let pad = input.any_gamepad();
    assert_eq!((pad.dpad(), pad.stick(Stick::Left)), (vec2(-1.0, 1.0), vec2(-1.0, 0.0)));
    assert_eq!(input.active_gamepad(), Some(1), "a drifting stick is not in use");
    device.post_event(Event::KeyDown(Key::W));
    assert_eq!(input.active_gamepad(), None);
}

#[test]
fn rumble_is_kept_in_range_and_stops_with_the_focus() {
    let (device, input, _) = with_pad();
    input.rumble(9, Rumble::new(1.0, 1.0, 100));
    assert_eq!([input.last_rumble(0), input.last_rumble(9)], [None, None]);
    input.rumble(0, Rumble::new(2.0, -1.0, u64::MAX));
    let ((), warnings) = with_warnings(|| input.rumble(0, Rumble::new(f32::NAN, 0.0, 1)));
    assert_eq!((input.last_rumble(0), warnings.len()), (Some(Rumble::new(1.0, 0.0, 60_000)), 1));
    device.post_event(Event::FocusLost);
    input.rumble(0, Rumble::new(1.0, 1.0, 100));
    assert_eq!(input.last_rumble(0), Some(Rumble::STOP));
}
