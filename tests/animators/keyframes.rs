//! The keyframe animator: its tracks, its playback and its events.

use marshlight::testing::AnimatorCheck;

use crate::support::*;

const SIXTY_DAYS_MS: u64 = 60 * 24 * 60 * 60 * 1000;

/// Takes x from 0 to 100 in 100 ms, so that x tells the time among the keys.
fn slide() -> KeyframeAnimation {
    KeyframeAnimation::new().with_track(Property::POSITION.x(), Keyframes::linear([(0, 0.0), (100, 100.0)]))
}

/// `slide`, with events at its start, at 30 ms and at its end, which log their times.
fn slide_with_events(log: &Log<u64>) -> KeyframeAnimation {
    let mut animation = slide();
    for time_ms in [100, 0, 30] {
        let log = log.clone();
        animation = animation.with_event(time_ms, move |_| log.push(time_ms));
    }
    animation
}

/// Plays `animator` on a new node, with a frame at each of `times_ms`, and returns x in each frame.
fn play(animator: impl Into<Animator>, times_ms: impl IntoIterator<Item = u64>) -> Vec<f32> {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.add_animator(animator);
    let x_at = |time_ms| {
        animate_at(&scene, time_ms);
        node.position().x.round()
    };
    times_ms.into_iter().map(x_at).collect()
}

#[test]
fn playback_and_speed_map_the_time_alike_in_an_animator_and_in_an_action() {
    let times_ms = [0, 25, 125, 230, SIXTY_DAYS_MS + 10];
    for (playback, speed, expected) in [
        (Playback::Once, 1.0, [0.0, 25.0, 100.0, 100.0, 100.0]),
        (Playback::Once, -0.4, [100.0, 90.0, 50.0, 8.0, 0.0]),
        (Playback::Loop, 2.0, [0.0, 50.0, 50.0, 60.0, 20.0]),
        (Playback::PingPong, 1.0, [0.0, 25.0, 75.0, 30.0, 10.0]),
        (Playback::PingPongOnce, 1.0, [0.0, 25.0, 75.0, 0.0, 0.0]),
        (Playback::Once, 0.0, [0.0; 5]),
    ] {
        let animation = slide().with_playback(playback).with_speed(speed);
        assert_eq!(play(animation.clone(), times_ms), expected, "{playback:?} at {speed}");
        assert_eq!(play(Action::keyframes(animation), times_ms), expected, "{playback:?} at {speed}");
    }
    assert_eq!(play(Action::keyframes(slide()).reversed().unwrap(), [25]), [75.0]);
    assert_eq!(play(slide().with_min_duration_ms(200).with_playback(Playback::Loop), [150, 210]), [100.0, 10.0]);
}

#[test]
fn events_fire_once_for_each_crossing_at_any_frame_rate() {
    for (playback, speed, expected) in [
        (Playback::Once, 1.0, &[0, 30, 100][..]),
        (Playback::Once, -1.0, &[100, 30, 0]),
        (Playback::Loop, 1.0, &[0, 30, 100, 0, 30, 100, 0, 30]),
        (Playback::PingPong, 1.0, &[0, 30, 100, 30, 0, 30]),
        (Playback::PingPongAndHold, 1.0, &[0, 30, 100, 30, 0]),
    ] {
        for frame_ms in [1, 7, 50, 100, 1000] {
            let log = Log::new();
            let animation = slide_with_events(&log).with_playback(playback).with_speed(speed);
            for animator in [Animator::new(animation.clone()), Animator::new(Action::keyframes(animation))] {
                play(animator, (frame_ms..250).step_by(frame_ms as usize).chain([250]));
                assert_eq!(log.take(), expected, "{playback:?} at {speed}, every {frame_ms} ms");
            }
        }
    }
}

#[test]
fn a_clock_that_is_set_back_moves_the_node_and_fires_nothing_twice() {
    let log = Log::new();
    let looping = slide_with_events(&log).with_playback(Playback::Loop);
    let repeated = Action::keyframes(slide_with_events(&log)).repeat(5);
    for animator in [Animator::new(looping), Animator::new(repeated)] {
        assert_eq!(play(animator, [140, 20, 135, 210]), [40.0, 20.0, 35.0, 10.0]);
        assert_eq!(log.take(), [0, 30, 100, 0, 30, 100, 0]);
    }
}

#[test]
fn a_leap_fires_only_the_latest_events() {
    let log = Log::new();
    play(slide_with_events(&log).with_playback(Playback::Loop), [SIXTY_DAYS_MS + 50]);
    let fired = log.take();
    // 334 whole iterations, and two events of the present one.
    assert_eq!(fired.len(), 334 * 3 + 2);
    assert!(fired.ends_with(&[100, 0, 30]));

    play(slide_with_events(&log).with_playback(Playback::PingPong).with_speed(f32::MAX), [1, 1 << 62]);
    assert!(log.take().len() < 3000);
}

#[test]
fn an_event_may_remove_its_animator_or_panic() {
    let log = Log::new();
    play(slide_with_events(&log).with_event(10, SceneNode::remove_animators), [500]);
    assert_eq!(log.take(), [0]);

    let (_device, scene) = null_device();
    scene.add_empty().add_animator(slide_with_events(&log).with_event(10, |_| panic!("the callback's own")));
    assert!(panics(|| animate_at(&scene, 50)));
    animate_at(&scene, 60);
    assert_eq!(log.take(), [0, 30]);
}

#[test]
fn the_speed_changes_with_no_jump_and_the_animator_finishes() -> Result<()> {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    let animator = Animator::new(slide());
    node.add_animator(&animator);
    animate_at(&scene, 20);
    animator.with_mut(|animation: &mut KeyframeAnimation| animation.set_speed(3.0))?;
    animate_at(&scene, 30);
    assert_eq!((node.position().x, node.animators().len()), (50.0, 1));
    animate_at(&scene, 47);
    assert_eq!((node.position().x, node.animators().len()), (100.0, 0));
    Ok(())
}

#[test]
fn tracks_find_descendants_and_other_nodes_and_follow_a_duplicate() -> Result<()> {
    let (_device, scene) = null_device();
    let body = scene.add_empty();
    let [left_hand, right_hand] = ["left", "right"].map(|side| {
        let arm = body.add_empty();
        arm.set_name(side);
        let hand = arm.add_empty().add_empty();
        hand.set_name("hand");
        hand
    });
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 1.0]);
    let keys = Keyframes::linear([(0, 0.0), (100, 80.0)]);
    body.add_animator(
        KeyframeAnimation::new()
            .with_track_on("right/hand", Property::POSITION.x(), keys.clone())
            .with_track_on(&left_hand, Property::POSITION.y(), keys.clone())
            .with_track_on(&camera, Property::CAMERA_FOV, keys),
    );
    let copy = body.duplicate()?;
    body.remove_animators();
    animate_at(&scene, 50);
    let hand_of = |side| copy.find_by_name(side).unwrap().find_by_name("hand").unwrap().position();
    assert_eq!([hand_of("left"), hand_of("right")], [vec3(0.0, 40.0, 0.0), vec3(40.0, 0.0, 0.0)]);
    assert_eq!([left_hand.position(), right_hand.position()], [Vec3::zero(); 2]);
    assert_eq!(Property::CAMERA_FOV.get(&camera), Some(40.0));
    assert_eq!(left_hand.reference_count(), 2);
    Ok(())
}

#[test]
fn a_track_that_cannot_play_warns_once_and_the_others_play() {
    let keys = Keyframes::linear([(0, 0.0), (100, 1.0)]);
    let animation =
        slide().with_track_on("tail", Property::OPACITY, keys.clone()).with_track(Property::CAMERA_FOV, keys);
    let (positions, warnings) = with_warnings(|| play(animation, [10, 20]));
    assert_eq!(positions, [10.0, 20.0]);
    assert!(matches!(&warnings[..], [first, second] if first.contains("\"tail\"") && second.contains("camera.fov")));
}

#[test]
fn a_track_shows_the_node_that_it_hid() {
    let (_device, scene) = null_device();
    let node = scene.add_empty();
    node.add_animator(
        KeyframeAnimation::new().with_track(Property::VISIBLE, Keyframes::step([(0, false), (50, true)])),
    );
    for (time_ms, is_visible) in [(49, false), (50, true)] {
        animate_at(&scene, time_ms);
        assert_eq!(node.is_visible(), is_visible);
    }
}

#[test]
fn the_animator_keeps_the_rules() {
    let glow = || Keyframes::smooth([(0, Color::BLACK), (300, Color::RED), (700, Color::BLUE)]);
    let animation = || slide().with_track(Property::MATERIAL_EMISSIVE, glow()).with_playback(Playback::PingPong);
    AnimatorCheck::new(animation).assert_all();
}
