//! Opening, resizing and closing devices, and keeping them apart.

use crate::support::*;

fn device_showing(color: Color) -> Handle<Device> {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, Material::unlit().with_texture(&texture_of(&scene, "own", color)));
    device
}

#[test]
fn devices_live_side_by_side_on_one_thread_and_on_many() {
    let take_turns = || {
        let mut red = device_showing(Color::RED);
        for _ in 0..3 {
            let blue = device_showing(Color::BLUE);
            assert_eq!(
                [&red, &blue, &red].map(|device| color_at(device, 0, 0)),
                [[255, 0, 0], [0, 0, 255], [255, 0, 0]]
            );
            red = device_showing(Color::RED);
            assert_eq!(color_at(&blue, 0, 0), [0, 0, 255]);
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(take_turns);
        }
    });
}

#[test]
fn nodes_and_textures_do_not_mix_between_devices_but_meshes_do() {
    let (first, one) = gl_device();
    let (second, other) = gl_device();
    let mesh = Mesh::cube(10.0).with_material(unlit(Color::GREEN));
    let own = one.add_mesh(&mesh);
    let foreign = other.add_mesh(&mesh);
    assert_eq!([color_at(&first, 0, 0), color_at(&second, 0, 0)], [[0, 255, 0]; 2]);
    own.set_texture(&texture_of(&other, "foreign", Color::RED));
    let refused =
        [own.add_child(&foreign), one.set_active_camera(&other.active_camera().unwrap()), draw_frame_at(&first, 0)];
    assert_eq!(refused.map(|outcome| outcome.unwrap_err().kind()), [ErrorKind::WrongDevice; 3]);
    first.drop();
    assert_eq!(color_at(&second, 0, 0), [0, 255, 0]);
}

#[test]
fn an_early_return_inside_a_frame_reports_its_own_error() {
    let program = || -> Result<()> {
        let device = device_showing(Color::RED);
        device.video_driver().begin_scene(Color::BLACK)?;
        device.scene_manager().draw_all()?;
        device.video_driver().texture("missing.png")?;
        device.video_driver().end_scene()
    };
    assert_eq!(program().unwrap_err().to_string(), "missing.png: there is no such file");
}

#[test]
fn drawing_outside_a_frame_is_an_error() {
    let (device, scene) = null_device();
    for outcome in [scene.draw(), device.video_driver().end_scene(), device.video_driver().screenshot().map(drop)] {
        assert_eq!(outcome.unwrap_err().kind(), ErrorKind::InvalidCall);
    }
}

#[test]
fn frames_succeed_at_any_size_and_restoring_brings_the_picture_back() -> Result<()> {
    let device = device_showing(Color::RED);
    let before = screenshot(&device);
    for (width, height) in [(0, 0), (1, 720), (1280, 0), (64, 64)] {
        device.set_size(width, height)?;
        assert!(device.run());
        draw_frame_at(&device, 0)?;
    }
    assert_eq!(screenshot(&device), before);
    assert_eq!(device.set_size(40_000, 1).unwrap_err().kind(), ErrorKind::LimitExceeded);
    Ok(())
}

#[test]
fn at_any_scale_factor_the_picture_is_filled_and_points_map_to_what_is_drawn() -> Result<()> {
    for (factor, size) in [(1.0, (80, 40)), (1.5, (120, 60)), (2.0, (160, 80))] {
        let device = Device::builder().headless(true).size(80, 40).scale_factor(factor).build()?;
        let scene = device.scene_manager();
        let camera = scene.add_camera([0.0, 0.0, -30.0], [0.0; 3]);
        add_square(&scene, 500.0, 5.0, unlit(Color::BLUE));
        let red = add_square(&scene, 4.0, 0.0, unlit(Color::RED));
        red.translate([25.0, 10.0, 0.0]);
        let picture = screenshot(&device);
        let at = camera.view().to_screen([25.0, 10.0, 0.0]).unwrap();
        assert_eq!(picture.size(), size);
        assert_eq!(picture.pixel(at.x as u32, at.y as u32), Some([255, 0, 0, 255]));
        assert_eq!([picture.pixel(0, 0), picture.pixel(size.0 - 1, size.1 - 1)], [Some([0, 0, 255, 255]); 2]);
        let hit = scene.cast_ray(camera.view().ray_through(at), &NodeFilter::all());
        assert_eq!(hit.unwrap().node.as_ref(), Some(&*red));
    }
    Ok(())
}

#[test]
fn options_that_make_no_sense_are_refused() {
    let null = || Device::builder().driver(DriverType::Null);
    let refused = [null().scale_factor(f64::NAN), null().size(1, u32::MAX), null().screenshot("never.png")];
    let kinds = refused.map(|builder| builder.build().unwrap_err().kind());
    assert_eq!(kinds, [ErrorKind::InvalidCall, ErrorKind::LimitExceeded, ErrorKind::InvalidCall]);
}
