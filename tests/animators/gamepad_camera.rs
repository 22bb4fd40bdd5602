//! The first-person camera, steered by a gamepad.

use crate::support::*;

fn add_camera(scene: &SceneManager, controls: FpsCamera) -> CameraNode {
    let camera = scene.add_camera([0.0; 3], [0.0, 0.0, 10.0]);
    camera.add_animator(controls);
    camera
}

fn stick(id: u32, stick: Stick, x: f32, y: f32) -> Event {
    Event::GamepadStick(id, stick, vec2(x, y))
}

#[test]
fn the_left_stick_moves_it_by_its_tilt_and_never_faster_than_the_keys() {
    let (device, scene) = null_device();
    let camera = add_camera(&scene, FpsCamera::new(10.0));
    device.post_event(stick(0, Stick::Left, 0.6, 0.0));
    animate_at(&scene, 200);
    assert_near(camera.position(), [1.0, 0.0, 0.0]);
    device.post_events([stick(0, Stick::Left, 0.0, 1.0), Event::KeyDown(Key::W)]);
    animate_at(&scene, 400);
    assert_near(camera.position(), [1.0, 0.0, 2.0]);
    device.post_events([Event::KeyUp(Key::W), Event::GamepadDisconnected(0)]);
    device.post_event(Event::GamepadDown(1, GamepadButton::RightShoulder));
    animate_at(&scene, 600);
    assert_near(camera.position(), [1.0, 2.0, 2.0]);
}

#[test]
fn the_right_stick_turns_it_by_the_square_of_its_tilt() {
    let (device, scene) = null_device();
    let camera = add_camera(&scene, FpsCamera::new(10.0).with_stick_turn_speed(480.0));
    device.post_event(stick(0, Stick::Right, 0.6, 0.0));
    animate_at(&scene, 250);
    assert_near(camera.view().forward(), [0.5, 0.0, 0.866_025]);
    device.post_event(stick(0, Stick::Right, 0.0, 1.0));
    animate_at(&scene, 375);
    assert_near(camera.view().forward(), [0.25, 0.866_025, 0.433_013]);
}

#[test]
fn it_stops_even_if_the_sticks_return_was_consumed() {
    let (device, scene) = null_device();
    let camera = add_camera(&scene, FpsCamera::new(10.0));
    device.post_events([stick(0, Stick::Left, 1.0, 0.0), Event::GamepadDown(0, GamepadButton::LeftShoulder)]);
    device.set_event_receiver(|_: &Event| true);
    device.post_events([stick(0, Stick::Left, 0.0, 0.0), Event::GamepadUp(0, GamepadButton::LeftShoulder)]);
    animate_at(&scene, 200);
    assert_eq!(camera.position(), Vec3::zero());
}

#[test]
fn it_follows_only_its_own_pad_also_after_saving() -> Result<()> {
    for (id, expected) in [(Some(1), [0.0, 0.0, 2.0]), (None, [0.0; 3])] {
        let (_original, scene) = null_device();
        add_camera(&scene, FpsCamera::new(10.0).with_gamepad(id).with_stick_turn_speed(0.0));
        let folder = Folder::new();
        scene.save_scene(folder.path("camera.irr"))?;
        let (device, scene) = null_device();
        scene.load_scene(folder.path("camera.irr"))?;
        device.post_events([
            stick(1, Stick::Left, 0.0, 1.0),
            stick(1, Stick::Right, 1.0, 0.0),
            stick(0, Stick::Left, 1.0, 0.0),
        ]);
        animate_at(&scene, 200);
        assert_near(scene.active_camera().unwrap().position(), expected);
    }
    Ok(())
}
