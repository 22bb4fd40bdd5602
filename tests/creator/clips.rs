//! Creator's clips as animators.

use marshlight::creator::WrapMode;
use marshlight::prelude::*;
use serde_json::{Value, json};

use crate::support::creator_projects::*;
use crate::support::*;

/// A player of a clip that is one second long.
fn player(scene: &SceneManager, curves: Value, events: &[(f64, &str)]) -> ClipPlayer {
    let (folder, events): (_, Vec<_>) =
        (empty_project(), events.iter().map(|(frame, name)| json!({ "frame": frame, "func": name })).collect());
    add_asset(
        &folder,
        "a.anim",
        1,
        json!({ "__type__": "cc.AnimationClip", "_duration": 1, "curveData": curves, "events": events }),
    );
    ClipPlayer::new(&scene.open_assets(folder.path("game")).unwrap().load(uuid(1).parse().unwrap()).unwrap()).unwrap()
}

#[test]
fn a_clip_moves_a_descendant_and_ends() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let keys = json!([{ "frame": 0, "value": 0, "curve": "quadIn" }, { "frame": 1, "value": 100 }]);
    let arm = node.add_empty();
    arm.set_name("arm");
    let paths = json!({ "arm": { "props": { "x": keys, "rotation": keys } }, "leg": { "props": { "x": keys } } });
    node.add_animator(player(&scene, json!({ "paths": paths }), &[]).with_speed(2.0));
    animate_at(&scene, 250);
    assert_eq!((arm.position().x, arm.angle(), node.animators().len()), (25.0, -25.0, 1));
    animate_at(&scene, 9000);
    assert_eq!((arm.position().x, node.animators().len()), (100.0, 0));
}

#[test]
fn a_motion_path_is_travelled_at_an_even_speed() {
    let (_device, scene) = null_device();
    let keys = json!([{ "frame": 0, "value": [0, 0], "motionPath": [[30, 0, 30, 0, 30, 0]] }, { "frame": 1, "value": [30, 70] }]);
    let node = scene.add_empty();
    node.add_animator(player(&scene, json!({ "props": { "position": keys } }), &[]));
    for (time_ms, place) in [(100, vec2(10.0, 0.0)), (300, vec2(30.0, 0.0)), (800, vec2(30.0, 50.0))] {
        animate_at(&scene, time_ms);
        assert!(node.position().truncate().distance(place) < 0.01, "{:?}", node.position());
    }
}

#[test]
fn events_fire_once_each_time_that_they_are_passed_at_any_frame_rate() {
    let cases = [
        (WrapMode::Normal, "amz"),
        (WrapMode::Reverse, "zma"),
        (WrapMode::Loop, "amzamzam"),
        (WrapMode::PingPong, "amzmam"),
    ];
    for ((mode, expected), step_ms) in cases.into_iter().flat_map(|case| [10, 250, 2500].map(|step| (case, step))) {
        let (_device, scene) = null_device();
        let calls = Log::new();
        let log = calls.clone();
        scene
            .event_dispatcher()
            .add_with_priority(1, Listener::custom(move |call: &Call, _| log.push(call.handler.clone())));
        scene
            .add_empty()
            .add_animator(player(&scene, json!({}), &[(0.0, "a"), (0.4, "m"), (1.0, "z")]).with_wrap_mode(mode));
        for time_ms in (0..=2500).step_by(step_ms).chain([0, 2500]) {
            animate_at(&scene, time_ms);
        }
        assert_eq!(calls.take().concat(), expected, "{mode:?} in steps of {step_ms}");
    }
}

#[test]
fn a_leap_of_sixty_days_fires_a_bounded_number_of_events() {
    let (_device, scene) = null_device();
    let calls = Log::new();
    let log = calls.clone();
    scene.event_dispatcher().add_with_priority(1, Listener::custom(move |_: &Call, _| log.push(())));
    let events: Vec<_> = (0..200).map(|step| (f64::from(step) / 200.0, "step")).collect();
    scene.add_empty().add_animator(player(&scene, json!({}), &events).with_wrap_mode(WrapMode::Loop));
    animate_at(&scene, 0);
    calls.take();
    animate_at(&scene, 60 * 24 * 60 * 60 * 1000);
    assert_eq!(calls.take().len(), 6 * 200);
}

#[test]
fn the_instant_between_two_loops_is_the_end_of_the_first() {
    let (_device, scene) = null_device();
    let calls = Log::new();
    let log = calls.clone();
    scene
        .event_dispatcher()
        .add_with_priority(1, Listener::custom(move |call: &Call, _| log.push(call.handler.clone())));
    let curves = json!({ "props": { "x": [{ "frame": 0, "value": 0 }, { "frame": 1, "value": 1000 }] } });
    let node = scene.add_empty();
    // An event beyond the clip's end counts as at the end.
    node.add_animator(player(&scene, curves, &[(0.0, "a"), (7.0, "z")]).with_wrap_mode(WrapMode::Loop));
    for (time_ms, x, expected) in [(0, 0.0, "a"), (1000, 1000.0, "z"), (1250, 250.0, "a")] {
        animate_at(&scene, time_ms);
        assert_eq!((node.position().x, calls.take().concat()), (x, expected.to_owned()), "at {time_ms} ms");
    }
}

#[test]
fn an_ease_that_overshoots_does_not_bring_the_next_flag_early() {
    let (_device, scene) = null_device();
    let keys = json!([{ "frame": 0, "value": true, "curve": "backOut" }, { "frame": 1, "value": false }]);
    let node = scene.add_empty();
    node.add_animator(player(&scene, json!({ "props": { "active": keys } }), &[]));
    for (time_ms, is_visible) in [(700, true), (1000, false)] {
        animate_at(&scene, time_ms);
        assert_eq!(node.is_visible(), is_visible, "at {time_ms} ms");
    }
}
