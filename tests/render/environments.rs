//! Environments: which way they face, how they are blurred, the sky that shows them, and who owns them.

use std::f32::consts::{PI, TAU};

use marshlight::video::Capabilities;

use crate::support::*;

/// Both presets, and a renderer that cannot draw into floats.
fn all_capabilities() -> [Capabilities; 3] {
    let mut without_floats = Capabilities::GPU;
    without_floats.float_render_targets = false;
    [Capabilities::SOFTWARE, Capabilities::GPU, without_floats]
}

/// The pixel for a grey radiance below 0.8: PBR Neutral's offset, and then sRGB.
fn shown(radiance: f32) -> [u8; 3] {
    let offset = if radiance < 0.08 { radiance - 6.25 * radiance * radiance } else { 0.04 };
    [Color::from_linear([radiance - offset; 4]).to_rgba8()[0]; 3]
}

/// The middle of the picture, through a narrow lens that looks along `direction`.
fn seen_towards(device: &Device, direction: impl IntoVec3) -> [u8; 3] {
    let camera = device.scene_manager().active_camera().unwrap();
    camera.set_perspective(2.0);
    camera.set_target(camera.position() + direction.into_vec3() * 100.0);
    color_at(device, 0, 0)
}

const AXES: [[f32; 3]; 6] =
    [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];

/// A radiance of 0.4 + 0.1 x + 0.2 y + 0.3 z.
fn slope() -> HdrImage {
    HdrImage::from_directions(128, |towards| [0.4 + towards.dot(vec3(0.1, 0.2, 0.3)); 3])
}

#[test]
fn the_middle_of_a_panorama_is_along_z_three_quarters_across_along_x_and_the_top_up() -> Result<()> {
    let (device, scene) = gl_device();
    let panorama = HdrImage::from_fn(16, 8, |x, y| match (x, y) {
        (_, 0) => [0.1; 3],
        (_, 7) => [0.2; 3],
        (7 | 8, _) => [0.3; 3],
        (11 | 12, _) => [0.4; 3],
        (3 | 4, _) => [0.5; 3],
        _ => [0.6; 3],
    });
    scene.set_environment(&device.video_driver().create_environment("compass", panorama)?)?;
    assert_eq!(color_at(&device, 0, 0), [0; 3], "an environment is drawn only by a sky");
    let sky = scene.add_environment_sky();
    for blur in [0.0, 0.06] {
        sky.set_blur(blur);
        for (axis, radiance) in AXES.into_iter().zip([0.4, 0.5, 0.1, 0.2, 0.3, 0.6]) {
            assert_color(seen_towards(&device, axis), shown(radiance));
        }
    }
    Ok(())
}

#[test]
fn the_sky_follows_the_scenes_rotation_and_intensity_and_its_own_node() -> Result<()> {
    let (device, scene) = gl_device();
    let environment = device.video_driver().create_environment("slope", slope())?;
    scene.set_environment(&environment)?;
    let sky = scene.add_environment_sky();
    // A quarter turn about Y takes +Z to +X.
    scene.set_environment_rotation([0.0, 90.0, 0.0]);
    assert_color(seen_towards(&device, [1.0, 0.0, 0.0]), shown(0.7));
    scene.set_environment_intensity(0.5);
    assert_color(seen_towards(&device, [1.0, 0.0, 0.0]), shown(0.35));
    sky.set_rotation([0.0, 90.0, 0.0]);
    assert_color(seen_towards(&device, [0.0, 0.0, -1.0]), shown(0.35));
    sky.set_environment(&environment);
    assert_color(seen_towards(&device, [1.0, 0.0, 0.0]), shown(0.7));
    sky.set_opacity(0.5);
    assert_color(seen_towards(&device, [1.0, 0.0, 0.0]), shown(0.7).map(|level| level / 2));
    Ok(())
}

#[test]
fn an_orthographic_camera_sees_thirty_degrees_of_sky_to_each_corner_behind_the_scene() -> Result<()> {
    let (device, scene) = gl_device();
    scene.set_environment(&device.video_driver().create_environment("slope", slope())?)?;
    scene.add_environment_sky();
    add_square(&scene, 8.0, 500.0, unlit(Color::RED));
    assert_eq!(color_at(&device, 0, 0), [255, 0, 0]);
    // The top right corner looks along (0.354, 0.354, 0.866).
    assert_color(color_at(&device, 31, 31), shown(0.766));
    assert_color(color_at(&device, -32, -32), shown(0.554));
    Ok(())
}

#[test]
fn the_sky_is_as_sharp_as_its_file() -> Result<()> {
    let (device, scene) = gl_device();
    let stripes = HdrImage::from_fn(4096, 2, |x, _| [if x % 2 == 0 { 0.7 } else { 0.1 }; 3]);
    scene.set_environment(&device.video_driver().create_environment("stripes", stripes)?)?;
    scene.add_environment_sky();
    let camera = scene.active_camera().unwrap();
    // A stripe is one pixel wide.
    camera.set_perspective(64.0 * 360.0 / 4096.0);
    assert_color(color_at(&device, 0, 0), shown(0.7));
    assert_color(color_at(&device, 1, 0), shown(0.1));
    camera.set_perspective(90.0);
    for x in 0..4 {
        assert_color(color_at(&device, x, 0), shown(0.4));
    }
    Ok(())
}

#[test]
fn an_even_environment_stays_even_at_every_blur_and_brightness() -> Result<()> {
    let (device, scene) = gl_device();
    let sky = scene.add_environment_sky();
    scene.active_camera().unwrap().set_perspective(150.0);
    for (capabilities, radiance) in all_capabilities().into_iter().zip([0.5, 1e9, 1e-6]) {
        device.video_driver().set_capabilities(capabilities);
        let even = HdrImage::from_fn(1, 1, |_, _| [radiance; 3]);
        scene.set_environment(&device.video_driver().create_environment("even", even)?)?;
        scene.set_environment_intensity(0.5 / radiance);
        for blur in [0.15, 0.3, 0.6, 1.0] {
            sky.set_blur(blur);
            for &[r, g, b, _] in screenshot(&device).rgba().as_chunks::<4>().0 {
                assert_color([r, g, b], shown(0.5));
            }
        }
    }
    Ok(())
}

#[test]
fn a_sun_of_one_pixel_keeps_its_energy_and_spreads_by_the_ggx_lobe_with_no_ringing() -> Result<()> {
    let (device, scene) = gl_device();
    let sky = scene.add_environment_sky();
    // At the middle of a cube's face, at its corner, and on the panorama's seam.
    for (capabilities, (x, y)) in all_capabilities().into_iter().zip([(128, 64), (160, 39), (0, 80)]) {
        device.video_driver().set_capabilities(capabilities);
        let (east, north) = (TAU * ((x as f32 + 0.5) / 256.0 - 0.5)).sin_cos();
        let (out, up) = (PI * (y as f32 + 0.5) / 128.0).sin_cos();
        let sun = vec3(out * east, up, out * north);
        let power = 1e6 * out * (PI / 128.0).powi(2);
        let panorama = HdrImage::from_fn(256, 128, |column, row| [if (column, row) == (x, y) { 1e6 } else { 0.0 }; 3]);
        scene.set_environment(&device.video_driver().create_environment("sun", panorama)?)?;
        let across = sun.cross(Vec3::unit_y()).normalize();
        let around = |degrees: f32| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            [across, -across, across.cross(sun), sun.cross(across)].map(|side| sun * cos + side * sin)
        };
        // The blur, an angle from the sun, and there the lobe D(θ/2) cos θ divided by its integral over the sphere.
        for (blur, degrees, lobe) in [(1.0, 0.0, 1.0 / PI), (1.0, 60.0, 0.5 / PI), (0.5, 45.0, 0.1156)] {
            sky.set_blur(blur);
            scene.set_environment_intensity(0.3 / (power * lobe));
            for direction in around(degrees) {
                let level = seen_towards(&device, direction)[0];
                assert!((shown(0.27)[0]..=shown(0.35)[0]).contains(&level), "{x}, {y}; {blur}, {degrees}: {level}");
            }
            assert_eq!(around(125.0).map(|direction| seen_towards(&device, direction)), [[0; 3]; 4]);
        }
    }
    Ok(())
}

#[test]
fn an_environment_is_cached_by_file_and_freed_with_its_last_handle() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let environment = driver.environment(folder.write_image("grey.png", Color::rgb8(188, 188, 188)))?;
    assert!(environment == driver.environment(folder.path("./grey.png"))?);
    scene.set_environment(&environment)?;
    assert_eq!((environment.size(), driver.gpu_resources().textures), ((4, 4), 1));
    scene.add_environment_sky();
    assert_color(color_at(&device, 0, 0), shown(0.5));
    assert_eq!((environment.reference_count(), driver.gpu_resources().textures), (3, 2));
    scene.set_environment(None)?;
    driver.environment_cache().clear();
    assert!(environment.drop());
    assert_eq!((color_at(&device, 0, 0), driver.gpu_resources().textures), ([0; 3], 0));
    Ok(())
}

#[test]
fn an_environment_is_refused_by_another_device_and_outlives_its_own() -> Result<()> {
    let (owner, owners_scene) = gl_device();
    let driver = owner.video_driver();
    let environment = driver.neutral_environment()?;
    assert!(environment == driver.neutral_environment()?);
    let empty = HdrImage::from_rgb(0, 0, &[])?;
    assert_eq!(driver.create_environment("empty", empty).unwrap_err().kind(), ErrorKind::InvalidCall);
    for (device, scene) in [null_device(), gl_device()] {
        assert_eq!(scene.set_environment(&environment).unwrap_err().kind(), ErrorKind::WrongDevice);
        scene.add_camera([0.0; 3], [1.0; 3]);
        scene.add_environment_sky().set_environment(&environment);
        assert_eq!(draw_frame_at(&device, 0).unwrap_err().kind(), ErrorKind::WrongDevice);
        device.close();
    }
    owners_scene.set_environment(&environment)?;
    owner.close();
    assert_eq!((environment.name(), environment.reference_count()), ("neutral", 1));
    assert_eq!(driver.neutral_environment().unwrap_err().kind(), ErrorKind::Closed);
    Ok(())
}

#[test]
fn environments_from_files_from_code_and_the_neutral_one_are_saved_with_their_skies() -> Result<()> {
    let folder = Folder::new();
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let from_file = driver.environment(folder.write_image("art/blue.png", Color::BLUE))?;
    scene.set_environment_intensity(0.75);
    scene.set_environment_rotation([10.0, 20.0, 30.0]);
    scene.add_environment_sky().set_blur(0.25);
    let veil = scene.add_environment_sky();
    veil.set_environment(&driver.create_environment("veil", HdrImage::from_fn(1, 1, |_, _| [0.0, 0.5, 0.0]))?);
    veil.set_opacity(0.25);
    for environment in [driver.create_environment("slope", slope())?, driver.neutral_environment()?, from_file] {
        scene.set_environment(&environment)?;
        scene.save_scene(folder.path("a.irr"))?;
        let (other_device, other_scene) = gl_device();
        let (loaded, warnings) = with_warnings(|| other_scene.load_scene(folder.path("a.irr")));
        assert_eq!((loaded?.nodes().len(), warnings), (3, vec![]));
        assert_eq!(other_scene.environment().unwrap().size(), environment.size());
        assert!(screenshot(&other_device) == screenshot(&device), "{}", environment.name());
    }

    std::fs::remove_file(folder.path("art/blue.png"))?;
    let (_device, scene) = null_device();
    let (_, warnings) = with_warnings(|| scene.load_scene(folder.path("a.irr")).unwrap());
    assert!(warnings[0].contains("an environment is left out") && scene.environment().is_none());
    scene.save_scene(folder.path("b.irr"))?;
    assert!(std::fs::read_to_string(folder.path("b.irr"))?.contains("art/blue.png"));
    Ok(())
}
