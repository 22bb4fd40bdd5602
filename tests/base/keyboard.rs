//! Shortcuts, input methods, the clipboard and dropped files, with no window.

use std::path::{Path, PathBuf};

use crate::support::*;

/// A device whose key of shortcuts is Ctrl, and a log of what a keyboard listener hears.
fn with_keyboard() -> (Handle<Device>, Handle<Input>, Log<Event>) {
    let (device, scene) = null_device();
    let heard = Log::new();
    let log = heard.clone();
    scene.event_dispatcher().add_with_priority(1, Listener::keyboard(move |event, _| log.push(event.clone())));
    scene.input().set_mac_shortcuts(false);
    (device, scene.input(), heard)
}

/// The shortcuts and the text that come of pressing `keys` in order, of which the last types `x`.
fn outcome_of(device: &Device, heard: &Log<Event>, keys: &[Key]) -> Vec<Event> {
    device.post_events(keys.iter().copied().map(Event::KeyDown).chain([Event::Text('x')]));
    device.post_events(keys.iter().copied().map(Event::KeyUp));
    heard.take().into_iter().filter(|event| matches!(event, Event::Shortcut(_) | Event::Text(_))).collect()
}

fn preedit(text: &str) -> Event {
    Event::Preedit { text: text.to_owned(), cursor: None }
}

#[test]
fn a_key_has_the_name_of_its_label_or_else_its_own() {
    let french = [
        (Key::W, 'z', Key::Z),
        (Key::Semicolon, 'm', Key::M),
        (Key::M, ',', Key::Comma),
        (Key::Digit6, '-', Key::Digit6),
    ];
    let german = [(Key::Y, 'z', Key::Z), (Key::BracketRight, '+', Key::Equal), (Key::Quote, 'ä', Key::Quote)];
    let greek = [(Key::Z, 'ζ', Key::Z), (Key::Q, ';', Key::Q), (Key::W, 'ς', Key::W)];
    let dvorak =
        [(Key::Slash, 'z', Key::Z), (Key::Z, ';', Key::Semicolon), (Key::NumpadDivide, '/', Key::NumpadDivide)];
    // One device has them all, as when the user switches layouts.
    let (_device, input, _) = with_keyboard();
    for (key, label, expected) in [&french[..], &german, &greek, &dvorak].concat() {
        input.set_key_label(key, label);
        assert_eq!(input.key_in_layout(key), expected, "{key:?} types {label:?}");
    }
}

#[test]
fn a_shortcut_follows_its_key_repeats_with_it_and_is_polled_for_one_frame() {
    let (device, input, heard) = with_keyboard();
    input.set_key_label(Key::W, 'z');
    let [control, w] = [Key::ControlRight, Key::W].map(Event::KeyDown);
    let undo = Event::Shortcut(Shortcut::UNDO);
    device.post_events([control.clone(), w.clone(), Event::KeyRepeat(Key::W)]);
    assert_eq!(heard.take(), [control, w, undo.clone(), Event::KeyRepeat(Key::W), undo]);
    assert_eq!([(); 2].map(|()| device.run() && input.was_shortcut_pressed(Shortcut::UNDO)), [true, false]);
    assert!(input.is_key_down(Key::W) && !input.is_key_down(Key::Z));
}

#[test]
fn the_command_key_is_ctrl_or_a_macs_cmd_and_types_no_text() {
    use Key::{AltLeft, ControlLeft, ShiftLeft, SuperLeft, X};
    let (device, input, heard) = with_keyboard();
    let outcome = |keys: &[Key]| outcome_of(&device, &heard, keys);
    assert_eq!(outcome(&[ShiftLeft, X]), [Event::Text('x')]);
    assert_eq!(outcome(&[ControlLeft, ShiftLeft, X]), [Event::Shortcut(Shortcut::CUT.with_shift())]);
    assert_eq!(outcome(&[ControlLeft, AltLeft, X]), [Event::Shortcut(Shortcut::CUT.with_alt()), Event::Text('x')]);
    input.set_mac_shortcuts(true);
    assert_eq!(outcome(&[SuperLeft, X]), [Event::Shortcut(Shortcut::CUT)]);
    assert_eq!(outcome(&[ControlLeft, X]), []);
    assert_eq!(outcome(&[AltLeft, X]), [Event::Text('x')]);
}

#[test]
fn every_composition_ends_with_an_empty_text_and_leaves_no_key_stuck() {
    let (device, _, heard) = with_keyboard();
    let commit = Event::Commit("你".to_owned());
    device.post_events([Key::ShiftLeft, Key::A].map(Event::KeyDown));
    heard.take();
    device.post_events([preedit(""), preedit("ni"), commit.clone(), preedit(""), Event::Commit(String::new())]);
    assert_eq!(heard.take(), [Event::KeyUp(Key::A), preedit("ni"), preedit(""), commit]);
    device.post_events([preedit("h"), Event::FocusLost]);
    assert_eq!(heard.take(), [preedit("h"), Event::KeyUp(Key::ShiftLeft), preedit("")]);
}

#[test]
fn text_input_stays_on_until_it_is_stopped() {
    let (device, input, _) = with_keyboard();
    assert_eq!(input.text_input_caret(), None);
    let caret = Rect::new(10.0, 20.0, 1.0, 16.0);
    input.start_text_input(caret);
    let ((), warnings) = with_warnings(|| input.start_text_input(Rect::new(f32::NAN, 0.0, 1.0, 1.0)));
    assert!(device.run());
    assert_eq!((input.text_input_caret(), warnings.len()), (Some(caret), 1));
    input.stop_text_input();
    assert_eq!(input.text_input_caret(), None);
}

#[test]
fn with_no_window_each_device_has_a_clipboard_of_its_own() {
    let (device, scene) = null_device();
    let (other, _) = null_device();
    device.clipboard().set_text("one\r\ntwo");
    assert!(device.run());
    assert_eq!([scene.clipboard().text(), other.clipboard().text()], ["one\ntwo", ""]);
}

#[test]
fn dropped_files_reach_a_listener_and_are_polled_for_one_frame() {
    let (device, scene) = null_device();
    let heard = Log::new();
    let log = heard.clone();
    scene
        .event_dispatcher()
        .add_with_priority(1, Listener::dropped_file(move |path: &Path, _| log.push(path.to_owned())));
    let paths = ["ship.obj", "ship.png"].map(PathBuf::from);
    device.post_events(paths.clone().map(Event::FileDropped));
    assert_eq!(heard.take(), paths);
    let polled = [(); 2].map(|()| device.run().then(|| device.input().dropped_files()).unwrap());
    assert_eq!(polled, [paths.to_vec(), vec![]]);
}
