//! Uploads keep to the budget, and give the pictures that a blocking load gives.

use marshlight::video::Capabilities;

use super::*;

fn largest_difference(a: &Image, b: &Image) -> u8 {
    a.rgba().iter().zip(b.rgba()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn a_large_texture_is_spread_over_frames_by_the_budget() {
    let folder = Folder::new();
    let path = write_square(&folder, 256, 256);
    let frames_with = |budget| {
        let (device, scene) = null_device();
        scene.set_loading_budget(budget);
        let loading = scene.load_mesh_in_background(&path, |_| {});
        let has_texture = || device.video_driver().gpu_resources().textures == 1;
        repeat_until(|| scene.animate().unwrap(), has_texture);
        finish(&scene, &loading).len()
    };
    // The levels have 256, 64, 16, 4 and 1 KiB, and four are smaller. Each step counts as at least 4 KiB, so a frame of
    // 32 KiB is followed by 8 + 2 frames for two levels, one for five more, and one for the rest and the vertices.
    assert_eq!(frames_with(32 << 10), 12);
    // One for each of the 511 rows, and one for the vertices.
    assert_eq!(frames_with(0), 512);
    assert_eq!(frames_with(usize::MAX), 0);
}

#[test]
fn strips_and_mipmaps_look_as_those_of_a_blocking_load() {
    for (width, height) in [(256, 256), (128, 4), (100, 75), (1, 1)] {
        let folder = Folder::new();
        let path = write_square(&folder, width, height);
        let pictures = |is_in_background| {
            let (device, scene) = gl_device();
            scene.set_loading_budget(20_000);
            let mesh = if is_in_background { load_mesh(&scene, &path) } else { scene.mesh(&path) }.unwrap();
            let mut material = Material::unlit();
            material.texture = mesh.buffers()[0].material().texture.clone();
            let node = scene.add_mesh(&mesh.with_material(material));
            [4.0, 1.0, 0.3, 0.1].map(|scale| {
                node.set_scale([scale, scale, 1.0]);
                screenshot(&device)
            })
        };
        for (background, blocking) in pictures(true).iter().zip(&pictures(false)) {
            assert!(largest_difference(background, blocking) <= 3, "{width}x{height}");
        }
    }
}

#[test]
fn the_first_draw_of_a_model_uploads_and_compiles_nothing() {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        let lit_device = || {
            let device = headless().size(64, 64).capabilities(capabilities).build().unwrap();
            device.timer().stop();
            device.scene_manager().add_camera([0.0, 1.0, -4.0], [0.0, 1.0, 0.0]);
            device.scene_manager().add_light([3.0, 5.0, -5.0], Color::WHITE, 100.0);
            device
        };
        let device = lit_device();
        let (driver, scene) = (device.video_driver(), device.scene_manager());
        let empty = screenshot(&device);
        let slot = Slot::new();
        let loading = scene.load_model_in_background(media("warden.glb"), slot.callback());
        repeat_until(|| assert_eq!(largest_difference(&screenshot(&device), &empty), 0), || loading.is_done());
        let before = driver.gpu_resources();
        scene.add_model(&slot.take().unwrap());
        let picture = screenshot(&device);
        assert_eq!(driver.gpu_resources(), before);
        assert!(largest_difference(&picture, &empty) > 30);

        let blocking = lit_device();
        blocking.scene_manager().add_model(&blocking.scene_manager().model(media("warden.glb")).unwrap());
        assert!(largest_difference(&picture, &screenshot(&blocking)) <= 3);
    }
}

#[test]
fn an_environment_is_prefiltered_over_frames_to_the_same_result() {
    let folder = Folder::new();
    write_square(&folder, 64, 32);
    let path = folder.path("paint.png");
    let picture = |is_in_background| {
        let (device, scene) = gl_device();
        if is_in_background {
            let slot = Slot::new();
            let loading = scene.load_environment_in_background(&path, slot.callback());
            let mut progress = Vec::new();
            let frame = || {
                screenshot(&device);
                progress.push(loading.progress());
            };
            repeat_until(frame, || loading.is_done());
            progress.dedup();
            assert!(progress.len() > 6, "{progress:?}");
            assert_eq!(slot.take().unwrap(), device.video_driver().environment(&path).unwrap());
        }
        scene.set_environment(&device.video_driver().environment(&path).unwrap()).unwrap();
        scene.add_mesh(&Mesh::sphere(30.0, 16, 8).with_material(Material::pbr(1.0, 0.4)));
        screenshot(&device)
    };
    assert_eq!(largest_difference(&picture(true), &picture(false)), 0);
}
