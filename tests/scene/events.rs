//! The route of an event, and the polled input.

use crate::support::*;

#[derive(Clone)]
struct Listener(&'static str, Key, Log<&'static str>);

impl ISceneNodeAnimator for Listener {
    fn animate_node(&mut self, _: &SceneNode, _: u64) {}

    fn on_event(&mut self, _: &SceneNode, event: &Event) -> bool {
        self.2.push(self.0);
        *event == Event::KeyDown(self.1)
    }

    fn create_clone(&self) -> Box<dyn ISceneNodeAnimator> {
        Box::new(self.clone())
    }
}

fn record_events(device: &Device) -> Log<Event> {
    let log = Log::new();
    let held = log.clone();
    device.set_event_receiver(move |event: &Event| {
        held.push(event.clone());
        false
    });
    log
}

#[test]
fn an_event_goes_to_the_receiver_and_then_the_animators_until_one_consumes_it() {
    let (device, scene) = null_device();
    let log = Log::new();
    let mut receiver = Listener("r", Key::R, log.clone());
    device.set_event_receiver(move |event: &Event| receiver.on_event(&SceneNode::new(), event));
    scene.add_empty().add_animator(Listener("a", Key::A, log.clone()));
    scene.add_empty().add_animator(Listener("b", Key::B, log.clone()));
    for (key, expected) in [(Key::R, "r"), (Key::A, "ra"), (Key::X, "rab")] {
        device.post_event(Event::KeyDown(key));
        assert_eq!(log.take().concat(), expected);
        assert!(device.input().is_key_down(key));
    }
}

#[test]
fn an_event_raised_inside_a_callback_waits_for_its_return() {
    let (device, _) = null_device();
    let log = Log::new();
    let weak = device.downgrade();
    let held = log.clone();
    device.set_event_receiver(move |event: &Event| {
        held.push("enter");
        if *event == Event::Text('a') {
            weak.upgrade().unwrap().post_event(Event::Text('b'));
        }
        held.push("leave");
        false
    });
    device.post_event(Event::Text('a'));
    assert_eq!(log.take(), ["enter", "leave", "enter", "leave"]);
}

#[test]
fn losing_focus_releases_everything_once_and_no_release_comes_without_its_press() {
    let (device, _) = null_device();
    let log = record_events(&device);
    let at = vec2(3.0, 4.0);
    let touch = |phase| Event::Touch { id: 9, phase, position: at };
    for event in [
        Event::KeyDown(Key::W),
        Event::KeyDown(Key::ShiftLeft),
        Event::MouseDown(MouseButton::Left, at),
        touch(TouchPhase::Began),
    ] {
        device.post_event(event);
    }
    log.take();
    device.post_event(Event::FocusLost);
    let releases = [
        Event::KeyUp(Key::W),
        Event::KeyUp(Key::ShiftLeft),
        Event::MouseUp(MouseButton::Left, at),
        touch(TouchPhase::Cancelled),
    ];
    assert_eq!(log.take(), [&releases[..], &[Event::FocusLost]].concat());
    assert!(!device.input().is_key_down(Key::W) && !device.input().has_focus() && device.input().touches().is_empty());
    for event in releases {
        device.post_event(event);
    }
    assert_eq!(log.take(), []);
}

#[test]
fn a_tap_between_two_frames_is_seen_for_one_frame() {
    let (device, _) = null_device();
    device.post_event(Event::KeyDown(Key::Space));
    device.post_event(Event::KeyUp(Key::Space));
    assert_eq!([(); 2].map(|()| device.run() && device.input().was_key_pressed(Key::Space)), [true, false]);
}

#[test]
fn a_request_to_close_ends_the_loop_unless_it_is_consumed() {
    let (device, _) = null_device();
    device.set_event_receiver(|_: &Event| true);
    device.post_event(Event::CloseRequested);
    assert!(device.run());
    device.remove_event_receiver();
    device.post_event(Event::CloseRequested);
    assert!(!device.run());
}

#[test]
fn with_no_window_moving_the_cursor_and_resizing_still_give_events() -> Result<()> {
    let (device, _) = null_device();
    let log = record_events(&device);
    device.set_size(30, 20)?;
    device.cursor().set_position([5.0, 6.0]);
    device.run();
    assert_eq!(log.take(), [Event::Resized(30, 20), Event::MouseMoved(vec2(5.0, 6.0))]);
    assert_eq!((device.video_driver().screen_size(), device.input().mouse_position()), ((30, 20), vec2(5.0, 6.0)));
    Ok(())
}

#[test]
fn an_animator_that_listens_is_still_heard_beside_one_that_does_not() {
    let (device, scene) = null_device();
    let log = Log::new();
    let node = scene.add_empty();
    node.add_animator(Rotation::new([0.0; 3]));
    device.post_event(Event::Text('x'));
    node.add_animator(Listener("a", Key::A, log.clone()));
    for _ in 0..3 {
        device.post_event(Event::Text('x'));
    }
    assert_eq!(log.take().concat(), "aaa");
}
