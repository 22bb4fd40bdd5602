//! Uploads keep to the budget, and give the pictures that a blocking load gives.

use marshlight::video::{Capabilities, MapKind, Pbr, TextureMap};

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

/// Writes a grid of 40 by 40 squares as one mesh buffer, whose indices alone have 38,400 bytes.
fn write_grid(folder: &Folder) -> PathBuf {
    write_square(folder, 4, 4);
    let mut lines = vec!["mtllib square.mtl\nusemtl paint".to_owned()];
    for index in 0..41 * 41 {
        let (x, y) = (index % 41, index / 41);
        lines.push(format!("v {} {} 0\nvt {} {}", x - 20, y - 20, f64::from(x) / 40.0, f64::from(y) / 40.0));
    }
    for corner in (0..40 * 41).filter(|index| index % 41 < 40) {
        let [a, b, c, d] = [1, 2, 43, 42].map(|offset| corner + offset);
        lines.push(format!("f {a}/{a} {b}/{b} {c}/{c} {d}/{d}"));
    }
    folder.write("grid.obj", lines.join("\n") + "\n")
}

#[test]
fn a_large_mesh_buffer_is_spread_over_frames_and_looks_the_same() {
    let folder = Folder::new();
    let path = write_grid(&folder);
    let load_with = |budget| {
        let (device, scene) = gl_device();
        scene.set_loading_budget(budget);
        let slot = Slot::new();
        let loading = scene.load_mesh_in_background(&path, slot.callback());
        repeat_until(|| scene.animate().unwrap(), || device.video_driver().gpu_resources().geometries == 1);
        let frames = finish(&scene, &loading).len();
        let mesh = slot.take().unwrap();
        let mut material = Material::unlit();
        material.texture = mesh.buffers()[0].material().texture.clone();
        material.culling = marshlight::video::Culling::None;
        let empty = screenshot(&device);
        scene.add_mesh(&mesh.with_material(material));
        let picture = screenshot(&device);
        assert!(largest_difference(&picture, &empty) > 10);
        (frames, picture)
    };
    let (frames, whole) = load_with(usize::MAX);
    assert!(frames <= 2, "{frames}");
    // A vertex has at least the 12 bytes of its position, and a step writes at least 4 KiB.
    let least_bytes = 41 * 41 * 12 + 38_400;
    for budget in [0, 10_000] {
        let (frames, picture) = load_with(budget);
        assert!(frames >= least_bytes / budget.max(4096), "{frames}");
        assert_eq!(largest_difference(&picture, &whole), 0);
    }
}

#[test]
fn cancelling_frees_a_mesh_buffer_that_is_partly_written() {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let before = driver.gpu_resources();
    scene.set_loading_budget(0);
    let loading = scene.load_mesh_in_background(write_grid(&folder), |_| {});
    repeat_until(|| scene.animate().unwrap(), || driver.gpu_resources().geometries == 1);
    scene.animate().unwrap();
    loading.cancel();
    assert_eq!(driver.gpu_resources(), before);
}

#[test]
fn skinned_vertices_that_are_written_in_parts_keep_their_weights() {
    let picture = |budget| {
        let device = headless().size(64, 64).capabilities(Capabilities::GPU).build().unwrap();
        device.timer().stop();
        let scene = device.scene_manager();
        scene.add_camera([0.0, 1.0, -4.0], [0.0, 1.0, 0.0]);
        scene.add_light([3.0, 5.0, -5.0], Color::WHITE, 100.0);
        scene.set_loading_budget(budget);
        let slot = Slot::new();
        finish(&scene, &scene.load_model_in_background(media("warden.glb"), slot.callback()));
        scene.add_model(&slot.take().unwrap());
        screenshot(&device)
    };
    assert_eq!(largest_difference(&picture(0), &picture(usize::MAX)), 0);
}

#[test]
fn the_colour_maps_of_a_scene_file_need_no_second_copy() {
    let folder = Folder::new();
    let (author, scene) = gl_device();
    let driver = author.video_driver();
    let texture = |name, color| driver.texture(folder.write_image(name, color)).unwrap();
    let mut material = Material::pbr(0.0, 1.0);
    material.texture = Some(texture("base.png", Color::rgb8(200, 120, 40)));
    material.emissive = Color::WHITE;
    let stored = driver.add_texture("tint", &Image::from_fn(2, 2, |_, _| Color::rgb8(90, 90, 200))).unwrap();
    let mut pbr = Pbr::default();
    for (kind, texture) in [
        (MapKind::Emissive, texture("glow.png", Color::rgb8(128, 60, 190))),
        (MapKind::MetallicRoughness, texture("rough.png", Color::rgb8(0, 128, 0))),
        (MapKind::SpecularColor, stored),
    ] {
        pbr.set_map(kind, TextureMap::new(texture));
    }
    material.pbr = Some(Rc::new(pbr));
    scene.add_mesh(&Mesh::cube(30.0).with_material(material));
    scene.add_light([0.0, 0.0, -80.0], Color::WHITE, 200.0);
    let path = folder.path("level.irr");
    scene.save_scene(&path).unwrap();
    let expected = screenshot(&author);
    // Three of the author's four textures were copied, to be read as sRGB.
    let with_copies = driver.gpu_resources().textures;

    for is_in_background in [false, true] {
        let (device, scene) = gl_device();
        if is_in_background {
            finish(&scene, &scene.load_scene_in_background(&path, |loaded| drop(loaded.unwrap())));
        } else {
            scene.load_scene(&path).unwrap();
        }
        assert!(largest_difference(&screenshot(&device), &expected) <= 1);
        assert_eq!(device.video_driver().gpu_resources().textures, with_copies - 3);
    }
}

#[test]
fn a_closed_device_keeps_no_callback_of_a_texture_request() {
    let (device, scene) = null_device();
    device.close();
    let slot = Slot::new();
    scene.load_texture_in_background("paint.png", slot.callback());
    assert!(slot.was_dropped_uncalled());
}
