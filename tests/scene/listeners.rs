//! The event dispatcher.

use std::cell::Cell;
use std::rc::Rc;

use crate::support::*;

struct Ping;

fn logging_listener(log: &Log<String>, label: impl ToString) -> Listener {
    let log = log.clone();
    let label = label.to_string();
    Listener::custom(move |_: &Ping, _| log.push(label.clone()))
}

fn listeners_called(device: &Device, log: &Log<String>) -> String {
    device.post_event(Event::custom(Ping));
    log.take().concat()
}

fn two_fingers(device: &Device, log: &Log<String>, phase: TouchPhase) -> String {
    device.post_events([1, 2].map(|id| Event::Touch { id, phase, position: vec2(1.0, 1.0) }));
    log.take().join(" ")
}

fn touch_listener(log: &Log<String>, name: char, claims: fn(&Touch, &Dispatch<'_>) -> bool) -> Listener {
    let log = log.clone();
    Listener::touch(move |touch, dispatch| {
        log.push(format!("{name}{}", touch.id));
        claims(touch, dispatch)
    })
}

#[test]
fn fixed_priorities_go_around_the_nodes_which_go_front_to_back() {
    let (device, scene) = null_device();
    let log = Log::new();
    let dispatcher = scene.event_dispatcher();
    let family = add_z_order_tree(&scene.add_sprite_layer(), SceneNode::add_empty);
    let fixed = [(-1, "F"), (1, "G"), (-5, "H")]
        .map(|(priority, name)| dispatcher.add_with_priority(priority, logging_listener(&log, name)));
    for node in &family {
        _ = dispatcher.add_to_node(node, logging_listener(&log, node.name()));
    }
    assert_eq!(listeners_called(&device, &log), "HFDCAaPBG");

    let [_, a, b, c, ..] = family;
    b.set_global_z(1.0);
    a.set_paused(true);
    c.remove();
    dispatcher.set_enabled(fixed[0], false);
    assert_eq!(listeners_called(&device, &log), "HBDPG");
    dispatcher.add_to_node(&b, Listener::custom(|_: &Ping, dispatch| dispatch.stop_propagation()));
    assert_eq!(listeners_called(&device, &log), "HB");
    device.post_event(Event::custom("of another type"));
    assert!(log.take().is_empty());
}

#[test]
fn touches_are_claimed_and_swallowed_one_by_one() {
    let (device, scene) = null_device();
    let log = Log::new();
    let dispatcher = scene.event_dispatcher();
    let all = log.clone();
    let together = Listener::touches(move |touches, _| {
        all.push(format!("M{:?}", touches.iter().map(|it| it.id).collect::<Vec<_>>()))
    });
    let swallower = touch_listener(&log, 'Y', |touch, _| touch.id == 1).swallowing();
    for listener in
        [together, touch_listener(&log, 'X', |_, _| true), swallower, touch_listener(&log, 'Z', |_, _| true)]
    {
        dispatcher.add_with_priority(1, listener);
    }
    assert_eq!(two_fingers(&device, &log, TouchPhase::Began), "X1 Y1 X2 Y2 Z2 M[2]");
    assert_eq!(two_fingers(&device, &log, TouchPhase::Moved), "X1 Y1 X2 Z2 M[2]");
    assert_eq!(two_fingers(&device, &log, TouchPhase::Ended), "X1 Y1 X2 Z2 M[2]");
    dispatcher.add_with_priority(-1, touch_listener(&log, 'S', |_, dispatch| (dispatch.stop_propagation(), true).1));
    assert_eq!(two_fingers(&device, &log, TouchPhase::Began), "S1");
}

#[test]
fn edits_during_a_dispatch_wait_but_removals_do_not() {
    let (device, scene) = null_device();
    let log = Log::new();
    let b = Rc::new(Cell::new(None));
    let dispatcher = scene.event_dispatcher();
    let doomed = b.clone();
    let captured_log = log.clone();
    let a = Listener::custom(move |_: &Ping, dispatch| {
        captured_log.push("A".to_owned());
        if let Some(b) = doomed.take() {
            dispatch.scene().event_dispatcher().remove(b);
            dispatch.scene().event_dispatcher().add_with_priority(4, logging_listener(&captured_log, "D"));
            dispatch.scene().post_event(Event::custom(Ping));
        }
    });
    dispatcher.add_with_priority(1, a);
    b.set(Some(dispatcher.add_with_priority(2, logging_listener(&log, "B"))));
    dispatcher.add_with_priority(3, logging_listener(&log, "C"));
    assert_eq!(listeners_called(&device, &log), "ACACD");
}

#[test]
fn the_mouse_is_a_finger_unless_told_otherwise() {
    let (device, scene) = null_device();
    let log = Log::new();
    let captured_log = log.clone();
    let at = vec2(3.0, 4.0);
    scene.event_dispatcher().add_with_priority(
        1,
        Listener::touch(move |touch, _| (captured_log.push((touch.phase, touch.start_position)), true).1),
    );
    let left = MouseButton::Left;
    let drag = || {
        device.post_events([
            Event::MouseMoved(at),
            Event::MouseDown(left, at),
            Event::MouseMoved(at * 2.0),
            Event::MouseUp(left, at * 2.0),
        ])
    };
    drag();
    assert_eq!(log.take(), [TouchPhase::Began, TouchPhase::Moved, TouchPhase::Ended].map(|phase| (phase, at)));
    scene.event_dispatcher().set_mouse_as_touch(false);
    drag();
    assert!(log.take().is_empty());
}

#[test]
fn each_sort_of_listener_hears_only_its_sort() {
    let (device, scene) = null_device();
    let log = Log::new();
    let [a, b, c, d, e] = [(); 5].map(|()| log.clone());
    let listeners = [
        Listener::keyboard(move |event, _| a.push(format!("{event:?}"))),
        Listener::mouse(move |_, _| b.push("mouse".to_owned())),
        Listener::acceleration(move |g, _| c.push(format!("{}g", g.y))),
        Listener::focus(move |has_focus, _| d.push(has_focus.to_string())),
        Listener::frame(move |stage, _| e.push(format!("{stage:?}"))),
    ];
    for listener in listeners {
        _ = scene.event_dispatcher().add_with_priority(1, listener);
    }
    device.post_events([
        Event::Text('a'),
        Event::MouseWheel(vec2(0.0, 1.0)),
        Event::Acceleration(vec3(0.0, 2.0, 0.0)),
        Event::FocusLost,
    ]);
    draw_frame_at(&device, 0).unwrap();
    assert_eq!(log.take().join(" "), "Text('a') mouse 2g false AfterUpdate AfterVisit AfterDraw");
}

#[test]
fn a_listener_does_not_own_its_node_and_dies_with_it() {
    let (_device, scene) = null_device();
    let held = Handle::new(());
    let node = scene.add_empty();
    let captured = held.grab();
    scene.event_dispatcher().add_to_node(&node, Listener::keyboard(move |_, _| drop(captured.grab())));
    node.remove();
    assert!(node.drop());
    assert_eq!(held.reference_count(), 1);
}
