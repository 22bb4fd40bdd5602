//! The first-person and orbit cameras, driven by posted events.

use crate::support::*;

fn controlled_camera(controls: impl Into<Animator>) -> (Handle<Device>, Handle<SceneManager>, CameraNode) {
    let (device, scene) = null_device();
    let camera = scene.add_camera([0.0, 0.0, -10.0], [0.0; 3]);
    camera.add_animator(controls);
    (device, scene, camera)
}

fn drag(device: &Device, button: MouseButton, x: f32, y: f32) {
    let from = vec2(100.0, 100.0);
    let to = vec2(100.0 + x, 100.0 + y);
    for event in [Event::MouseDown(button, from), Event::MouseMoved(to), Event::MouseUp(button, to)] {
        device.post_event(event);
    }
    device.scene_manager().animate().unwrap();
}

#[test]
fn walking_covers_the_same_way_at_any_frame_rate() {
    for step_ms in [4, 40, 200] {
        let (device, scene, camera) = controlled_camera(FpsCamera::new(5.0));
        device.post_event(Event::KeyDown(Key::W));
        for time_ms in (0..=1000).step_by(step_ms) {
            animate_at(&scene, time_ms);
        }
        device.post_event(Event::KeyUp(Key::W));
        device.post_event(Event::KeyDown(Key::Left));
        for time_ms in (1000..=1400).step_by(step_ms) {
            animate_at(&scene, time_ms);
        }
        assert_near(camera.position(), [-2.0, 0.0, -5.0]);
        assert_near(camera.view().forward(), [0.0, 0.0, 1.0]);
    }
}

#[test]
fn after_a_hitch_it_catches_up_a_quarter_of_a_second() {
    let (device, scene, camera) = controlled_camera(FpsCamera::new(4.0));
    device.post_event(Event::KeyDown(Key::D));
    animate_at(&scene, 60_000);
    assert_near(camera.position(), [1.0, 0.0, -10.0]);
}

#[test]
fn the_mouse_turns_it_but_never_past_straight_up() {
    let (device, scene, camera) = controlled_camera(FpsCamera::new(4.0).with_turn_speed(1.0).with_level_movement(true));
    drag(&device, MouseButton::Left, 90.0, 0.0);
    assert_near(camera.view().forward(), [1.0, 0.0, 0.0]);
    device.post_event(Event::MouseMotion(vec2(0.0, -500.0)));
    device.post_event(Event::KeyDown(Key::W));
    animate_at(&scene, 250);
    assert_near(camera.view().forward(), [0.01745, 0.99985, 0.0]);
    assert_near(camera.position(), [1.0, 0.0, -10.0]);
}

#[test]
fn it_stops_when_the_release_was_consumed_and_when_another_camera_is_active() {
    let (device, scene, camera) = controlled_camera(FpsCamera::new(4.0));
    device.set_event_receiver(|event: &Event| matches!(event, Event::KeyUp(_)));
    device.post_event(Event::KeyDown(Key::W));
    device.post_event(Event::KeyUp(Key::W));
    animate_at(&scene, 100);
    scene.add_camera([0.0; 3], [1.0; 3]);
    device.post_event(Event::KeyDown(Key::W));
    animate_at(&scene, 200);
    assert_eq!(camera.position(), vec3(0.0, 0.0, -10.0));
}

#[test]
fn moving_the_camera_from_code_keeps_its_heading() {
    let (_device, scene, camera) = controlled_camera(FpsCamera::new(4.0));
    animate_at(&scene, 0);
    camera.set_position([50.0, 0.0, 50.0]);
    animate_at(&scene, 10);
    assert_near(camera.view().forward(), [0.0, 0.0, 1.0]);
}

#[test]
fn the_orbit_camera_circles_zooms_and_slides() {
    let (device, scene, camera) = controlled_camera(OrbitCamera::new().with_distance_limits(5.0, 20.0));
    drag(&device, MouseButton::Left, 300.0, 0.0);
    assert_near(camera.position(), [-10.0, 0.0, 0.0]);
    device.post_event(Event::MouseWheel(vec2(0.0, 50.0)));
    animate_at(&scene, 0);
    assert_near(camera.position(), [-5.0, 0.0, 0.0]);
    drag(&device, MouseButton::Right, 40.0, -30.0);
    assert_near(camera.view().to_screen([0.0; 3]).unwrap().map(f32::round), [440.0, 270.0]);
}

#[test]
fn the_orbit_camera_follows_a_finger_and_spins_when_left_alone() {
    let (device, scene, camera) = controlled_camera(OrbitCamera::new().with_spin(450.0));
    device.post_event(Event::Touch { id: 4, phase: TouchPhase::Began, position: vec2(0.0, 0.0) });
    device.post_event(Event::Touch { id: 4, phase: TouchPhase::Moved, position: vec2(300.0, 0.0) });
    animate_at(&scene, 200);
    assert_near(camera.position(), [-10.0, 0.0, 0.0]);
    device.post_event(Event::FocusLost);
    animate_at(&scene, 400);
    assert_near(camera.position(), [0.0, 0.0, 10.0]);
}
