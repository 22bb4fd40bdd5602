//! What is kept from frame to frame, and must never show: shadow maps, and the instances that the driver has.

use marshlight::video::Capabilities;

use crate::support::*;

/// A floor with two cubes far apart, each under a shadowing spot light that reaches only that cube.
fn two_lamps() -> (Handle<Device>, Handle<SceneManager>, [MeshNode; 2], [LightNode; 2]) {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 10.0, Material::lit());
    let cubes = [-16.0, 16.0].map(|x| {
        let cube = scene.add_mesh(&Mesh::cube(4.0).with_material(Material::lit()));
        cube.set_position([x, 0.0, 4.0]);
        cube
    });
    let lamps = [-16.0, 16.0].map(|x| {
        let lamp = scene.add_light([x, 0.0, -4.0], Color::WHITE, 30.0);
        lamp.edit_light_data(|data| {
            data.light_type = LightType::Spot;
            data.range = Some(22.0);
            data.shadows = Some(Shadows::default().with_resolution(64));
        });
        lamp
    });
    (device, scene, cubes, lamps)
}

/// Draws a frame, checks it against one with every map drawn afresh, and returns how many maps the first drew.
#[track_caller]
fn maps_drawn(device: &Device) -> usize {
    let driver = device.video_driver();
    let picture = screenshot(device);
    let count = driver.frame_stats().shadow_maps;
    driver.set_capabilities(driver.capabilities());
    assert!(screenshot(device).rgba() == picture.rgba() && driver.frame_stats().shadow_maps > 0);
    count
}

#[test]
fn a_shadow_map_is_drawn_again_only_if_its_light_or_its_casters_have_changed() {
    let (device, scene, [left, right], [lamp, _]) = two_lamps();
    assert_eq!([maps_drawn(&device), maps_drawn(&device)], [2, 0]);
    let edits: [(&dyn Fn(), usize); 9] = [
        (&|| left.rotate([0.0, 0.0, 30.0]), 1),
        (&|| lamp.translate([1.0, 0.0, 0.0]), 1),
        (&|| scene.active_camera().unwrap().set_orthographic(70.0), 0),
        (&|| scene.add_cube(1.0).set_position([0.0, 0.0, 900.0]), 0),
        (&|| right.set_tint(Color::RED), 0),
        (&|| right.set_mesh(&Mesh::sphere(2.0, 8, 8).with_material(Material::lit())), 1),
        (&|| right.set_opacity(0.5), 1),
        (&|| left.set_visible(false), 1),
        (&|| left.set_visible(true), 1),
    ];
    for (index, (edit, expected)) in edits.into_iter().enumerate() {
        edit();
        assert_eq!(maps_drawn(&device), expected, "edit {index}");
    }
}

#[test]
fn a_cut_out_shadow_follows_the_pixels_of_its_texture() -> Result<()> {
    let (device, _scene, [left, _], _) = two_lamps();
    let driver = device.video_driver();
    let target = driver.add_render_target("holes", 2, 2)?;
    left.set_material(Material::lit().with_texture(&target).with_type(MaterialType::AlphaTest));
    assert_eq!([maps_drawn(&device), maps_drawn(&device)], [2, 0]);
    driver.draw_into(&target, Color::WHITE, || Ok(()))?;
    assert_eq!(maps_drawn(&device), 1);
    Ok(())
}

#[test]
fn a_skin_that_moves_and_another_scenes_shadows_have_the_maps_drawn_again() -> Result<()> {
    let (device, scene, _, [lamp, _]) = two_lamps();
    let flag = skinned_flag::add_flag(&scene);
    flag.set_position(lamp.position() + vec3(0.0, 0.0, 6.0));
    assert_eq!([maps_drawn(&device), maps_drawn(&device)], [2, 0]);
    scene.timer().set_time_ms(100);
    assert!(maps_drawn(&device) > 0);

    let other = scene.create_scene_manager();
    other.add_cube(5.0);
    other.add_camera([0.0, 0.0, -20.0], [0.0; 3]);
    other.add_directional_light([1.0, -1.0, 1.0], Color::WHITE).edit_light_data(|data| {
        data.shadows = Some(Shadows::default().with_resolution(32));
    });
    device.video_driver().begin_scene(Color::BLACK)?;
    other.draw_all()?;
    assert_eq!(maps_drawn(&device), 2);
    Ok(())
}

#[test]
fn only_the_instances_that_changed_are_sent_again() {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let mesh = Mesh::cube(2.0).with_material(unlit(Color::WHITE));
    let add = |index: usize| {
        let cube = scene.add_mesh(&mesh);
        cube.set_position([(index % 20) as f32 * 3.0 - 30.0, (index / 20) as f32 * 3.0 - 30.0, 0.0]);
        cube
    };
    let mut cubes: Vec<_> = (0..300).map(add).collect();
    let sent = || {
        driver.set_capabilities(Capabilities::GPU);
        let picture = screenshot(&device);
        let count = driver.frame_stats().instances_sent;
        let mut streaming = Capabilities::GPU;
        streaming.keep_instances = false;
        driver.set_capabilities(streaming);
        assert!(screenshot(&device).rgba() == picture.rgba());
        count
    };
    assert_eq!([sent(), sent()], [300, 0]);
    cubes[7].translate([1.0, 0.0, 0.0]);
    cubes[100].set_tint(Color::RED);
    cubes[290].set_scale([-1.0, 0.5, 1.0]);
    scene.active_camera().unwrap().set_orthographic(70.0);
    assert_eq!(sent(), 3);
    cubes.swap_remove(50).remove();
    add(399);
    assert_eq!(sent(), 1);
}

#[test]
fn a_light_whose_range_is_out_of_view_lights_the_scene_once_it_moves_in() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 10.0, Material::lit());
    let lights: Vec<_> =
        (0..12).map(|index| scene.add_light([100.0 + index as f32, 0.0, 5.0], Color::WHITE, 50.0)).collect();
    for light in &lights {
        light.set_range(20.0);
    }
    assert_eq!(color_at(&device, 30, 0), [0; 3]);
    lights[3].set_position([40.0, 0.0, 5.0]);
    assert!(color_at(&device, 30, 0)[0] > 50);
    lights[3].set_visible(false);
    assert_eq!(color_at(&device, 30, 0), [0; 3]);
    lights[0].set_range(500.0);
    assert!(color_at(&device, 30, 0)[0] > 5);
}
