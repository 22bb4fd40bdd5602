//! `FollowCamera`, and cameras that look where their nodes point.

use super::tracking::{add_restless_parent, assert_within, run_until};
use crate::support::*;

/// A level arm of 10 units, with a radius of 0.5.
fn level_arm(hero: &SceneNode) -> FollowCamera {
    FollowCamera::new(hero, 10.0).with_pitch(0.0)
}

#[test]
fn a_camera_that_follows_its_rotation_is_aimed_by_its_parent() {
    let (_device, scene) = null_device();
    let parent = scene.add_empty();
    let camera = parent.add_camera([0.0; 3], [0.0, 0.0, 4.0]);
    parent.set_rotation([0.0, 90.0, 0.0]);
    camera.set_rotation([0.0, 0.0, 90.0]);
    assert_near(camera.view().forward(), [0.0, 0.0, 1.0]);
    camera.set_follows_rotation(true);
    assert_near(camera.view().forward(), [1.0, 0.0, 0.0]);
    assert_near(camera.view().up(), [0.0, 0.0, 1.0]);
    assert_near(camera.target(), [4.0, 0.0, 0.0]);

    camera.set_target([0.0, 3.0, -4.0]);
    assert_near(camera.view().forward(), [0.0, 0.6, -0.8]);
    camera.set_follows_rotation(false);
    parent.set_rotation([0.0; 3]);
    assert_near(camera.target(), [0.0, 3.0, -4.0]);
}

#[test]
fn a_scene_file_keeps_whether_a_camera_follows_its_rotation() -> Result<()> {
    let folder = Folder::new();
    let (_device, scene) = null_device();
    let camera = scene.add_camera([1.0, 0.0, 0.0], [1.0, 0.0, 4.0]);
    camera.set_follows_rotation(true);
    camera.set_rotation([0.0, 90.0, 0.0]);
    scene.save_scene(folder.path("on.irr"))?;

    let (_device, scene) = null_device();
    scene.load_scene(folder.path("on.irr"))?;
    let camera = scene.active_camera().unwrap();
    assert!(camera.follows_rotation());
    assert_near(camera.target(), [5.0, 0.0, 0.0]);
    camera.set_follows_rotation(false);
    scene.save_scene(folder.path("off.irr"))?;

    let (_device, scene) = null_device();
    scene.load_scene(folder.path("off.irr"))?;
    assert!(!scene.active_camera().unwrap().follows_rotation());
    Ok(())
}

#[test]
fn it_starts_behind_its_target_and_swings_after_it_under_any_parent() {
    for frame_ms in [4, 300] {
        let (_device, scene) = null_device();
        let camera = add_restless_parent(&scene).add_camera([0.0; 3], [0.0; 3]);
        let hero = scene.add_cube(2.0);
        hero.set_rotation([0.0, 90.0, 0.0]);
        camera.add_animator(FollowCamera::new(&hero, 10.0).with_offset([0.0, 1.0, 0.0]).with_pitch(30.0));
        animate_at(&scene, 0);
        let back = 75f32.sqrt();
        assert_within(camera.absolute_position(), [-back, 6.0, 0.0], 1e-3);

        // The hero turns in no time, and one half-life later the camera has swung half way.
        hero.set_rotation([0.0, 180.0, 0.0]);
        animate_at(&scene, 0);
        run_until(&scene, 300, frame_ms);
        let diagonal = back * 0.5f32.sqrt();
        assert_within(camera.absolute_position(), [-diagonal, 6.0, diagonal], 1e-3);
        assert_within(camera.view().eye() + camera.view().forward() * 10.0, [0.0, 1.0, 0.0], 1e-3);
        assert!(camera.view().right().y.abs() < 1e-4);
    }
}

#[test]
fn a_wall_pulls_it_in_at_once_and_it_comes_back_out_smoothly() {
    for frame_ms in [5, 200] {
        assert_nothing_left_alive(|| {
            let (_device, scene) = null_device();
            let hero = scene.add_empty();
            let camera = scene.add_camera([0.0; 3], [0.0; 3]);
            camera.add_animator(level_arm(&hero));
            animate_at(&scene, 0);
            let wall = scene.add_cube(2.0);
            wall.set_position([0.0, 0.0, -5.5]);
            animate_at(&scene, 1);
            assert_within(camera.position(), [0.0, 0.0, -4.0], 1e-3);
            wall.remove();
            assert!(wall.drop());
            hero.remove();
            assert!(hero.drop());
            run_until(&scene, 201, frame_ms);
            assert_within(camera.position(), [0.0, 0.0, -7.0], 1e-3);
        });
    }
}

#[test]
fn a_lagging_pivot_stays_on_the_targets_side_of_a_wall() {
    let (_device, scene) = null_device();
    let hero = scene.add_empty();
    let wall = scene.add_cube(1.0);
    wall.set_transform(Transform::new([5.0, 0.0, 0.0], [0.0; 3], [1.0, 50.0, 50.0]));
    let camera = scene.add_camera([0.0; 3], [0.0; 3]);
    camera.add_animator(level_arm(&hero).with_damping(1000).with_walls(&wall));
    animate_at(&scene, 0);
    hero.set_position([10.0, 0.0, 0.0]);
    animate_at(&scene, 10);
    assert_within(camera.position(), [6.0, 0.0, -10.0], 0.01);
}

#[test]
fn the_mouse_orbits_it_within_its_pitch_limits() {
    let (device, scene) = null_device();
    let hero = scene.add_empty();
    let camera = scene.add_camera([0.0; 3], [0.0; 3]);
    camera.add_animator(level_arm(&hero).with_mouse_orbit(0.5).with_pitch_limits(0.0, 30.0));
    animate_at(&scene, 0);
    device.post_event(Event::MouseDown(MouseButton::Right, vec2(0.0, 0.0)));
    device.post_event(Event::MouseMoved(vec2(180.0, 500.0)));
    run_until(&scene, 1000, 100);
    assert_within(camera.position(), [-(75f32.sqrt()), 5.0, 0.0], 1e-3);
}

#[test]
fn a_shaken_camera_behind_a_body_on_a_platform_allocates_nothing() {
    let (_device, scene) = null_device();
    let platform = scene.add_cube(4.0);
    platform.add_animator(FlyCircle::new([0.0, -3.0, 0.0], 2.0));
    let hero = scene.add_empty();
    hero.set_position([-2.0, 0.0, 0.0]);
    hero.add_animator(CollisionResponse::new(&platform, [0.5, 1.0, 0.5]));
    let camera = scene.add_camera([0.0; 3], [0.0; 3]);
    camera.add_animator(level_arm(&hero));
    camera.add_animator(Shake::endless(0.1));
    run_until(&scene, 1000, 20);
    assert_eq!(allocation_counter::measure(|| run_until(&scene, 2000, 20)).count_total, 0);
    assert!(hero.position().y.abs() < 0.01);
}
