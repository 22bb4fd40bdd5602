//! Once a scene has warmed up, and while no node comes or goes, a frame allocates nothing.

use crate::support::*;

/// Everything in these scenes repeats within this many frames.
const LAP_FRAMES: u64 = 50;
const LAP_MS: u64 = LAP_FRAMES * 20;

#[track_caller]
fn assert_steady(device: &Device) {
    let (driver, scene) = (device.video_driver(), device.scene_manager());
    let allocations = |laps: std::ops::Range<u64>| {
        let frames = || {
            for frame in laps.start * LAP_FRAMES..laps.end * LAP_FRAMES {
                assert!(device.run());
                scene.timer().set_time_ms(frame * 20);
                driver.begin_scene(Color::BLACK).and_then(|()| scene.draw_all()).unwrap();
                driver.end_scene().unwrap();
            }
        };
        allocation_counter::measure(frames).count_total
    };
    assert!(allocations(0..3) > 0 && driver.frame_stats().triangles > 0);
    assert_eq!(allocations(3..5), 0);
}

fn add_roving_camera(scene: &SceneManager) {
    scene.add_camera([0.0; 3], [0.0; 3]).add_animator(FlyCircle::new([0.0, 9.0, 0.0], 30.0).with_lap_ms(LAP_MS));
}

#[test]
fn with_shuffled_relatives_many_materials_and_users_animators() {
    let (device, scene) = null_device();
    let random = Randomizer::new(7);
    let cube = Mesh::cube(1.0);
    let mut cubes: Vec<_> = (0..1000).map(|_| scene.add_mesh(&cube)).collect();
    for index in 1..cubes.len() {
        cubes.swap(index, random.index(index + 1));
    }
    for (index, cube) in cubes.iter().enumerate() {
        cube.set_material(unlit(Color::gray(index as f32 / 1000.0)));
        cube.set_position(random.direction() * 15.0);
        cube.set_opacity(if index % 9 == 0 { 0.5 } else { 1.0 });
        if let Some(parent) = (index / 10).checked_sub(1) {
            cubes[parent].add_child(cube).unwrap();
        }
        match index % 3 {
            0 => cube.add_animator(Rotation::new([0.0, 360.0, 0.0])),
            1 => cube.add_animator(Animator::from_fn(|node, time_ms| node.set_angle((time_ms % LAP_MS) as f32))),
            _ => {}
        }
    }
    add_roving_camera(&scene);
    assert_steady(&device);
}

#[test]
fn with_many_lights_and_shadows() {
    let (device, scene) = null_device();
    for index in 0..12 {
        scene.add_cube(2.0).set_position([index as f32 * 3.0 - 18.0, 0.0, 0.0]);
        scene.add_light([index as f32 * 3.0 - 18.0, 4.0, 0.0], Color::WHITE, 5.0);
    }
    scene.add_directional_light([1.0, -2.0, 1.0], Color::WHITE).set_casts_shadows(true);
    let moon = scene.add_directional_light([-1.0, -2.0, 1.0], Color::WHITE);
    moon.edit_light_data(|data| data.shadows = Some(Shadows::default().with_cascades(4)));
    scene.add_light([0.0, 4.0, 0.0], Color::WHITE, 5.0).set_casts_shadows(true);
    scene.add_billboard([2.0, 2.0]);
    add_roving_camera(&scene);
    assert_steady(&device);
}

#[test]
fn with_keyframes_on_materials() {
    let (device, scene) = null_device();
    let glow = Keyframes::linear([(0, Color::BLACK), (LAP_MS, Color::WHITE)]);
    // The shininess never repeats, so no cache can have seen a frame's materials before.
    let polish = Keyframes::linear([(0, 1.0), (10 * LAP_MS, 100.0)]);
    let mesh = Mesh::cube(5.0);
    for node in [scene.add_mesh(&mesh), scene.add_mesh(&mesh), scene.add_mesh(&scene.mesh(media("ruins.glb")).unwrap())]
    {
        let glowing = KeyframeAnimation::new().with_track(Property::MATERIAL_EMISSIVE, glow.clone());
        node.add_animator(glowing.with_playback(Playback::Loop));
        node.add_animator(KeyframeAnimation::new().with_track(Property::MATERIAL_SHININESS.at(0), polish.clone()));
    }
    add_roving_camera(&scene);
    assert_steady(&device);
}

#[test]
fn with_combinators() {
    let (device, scene) = null_device();
    let cube = scene.add_cube(5.0);
    let spin = || Animator::new(Rotation::new([0.0, 360.0, 0.0]));
    cube.add_animator(Animator::pure(|time_ms, transform| transform.position.y = (time_ms % LAP_MS) as f32 / 500.0));
    cube.add_animator(spin().weighted(0.5).time_warped(|time_ms| time_ms * 2).additive());
    cube.add_animator(spin().weighted(0.5));
    cube.add_animator(Action::from_animator(spin(), LAP_MS).forever());
    add_roving_camera(&scene);
    assert_steady(&device);
}

#[test]
fn with_a_skinned_character() {
    let (device, scene) = null_device();
    scene.add_animated_mesh(&scene.mesh(media("warden.glb")).unwrap()).play("walk").unwrap();
    scene.video_driver().set_skinning(marshlight::video::Skinning::Shader);
    add_roving_camera(&scene);
    assert_steady(&device);
}

#[test]
fn with_sprites_labels_actions_and_schedules() {
    let (device, scene) = null_device();
    let layer = scene.add_sprite_layer();
    let frame = SpriteFrame::whole(&texture_of(&scene, "dot", Color::RED));
    let hop = Action::jump_by(LAP_MS / 2, [40.0, 0.0], 20.0, 1).alongside(Action::rotate_by(LAP_MS / 2, 90.0));
    layer.add_sprite(&frame).add_animator(hop.clone().then(hop.reversed().unwrap()).forever());
    layer.add_label("Score", &Font::default()).set_position([100.0, 100.0]);
    scene.scheduler().schedule_update(&layer, 0, |_| {});
    scene.scheduler().schedule(&layer, "beat", Timing::every(100), |_| {});
    assert_steady(&device);
}

#[test]
fn with_models_that_play_node_and_skin_animations() {
    let (device, scene) = null_device();
    let house = house::add_house(&scene);
    house.play("wave").unwrap();
    house.layer(1).play("open").unwrap();
    house.layer(1).set_mask("walls").unwrap();
    house.duplicate().unwrap().add_animator(Rotation::new([0.0, 360.0, 0.0]));
    add_roving_camera(&scene);
    assert_steady(&device);
}
