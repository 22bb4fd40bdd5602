//! Ranges, soft cones and clustered lights, against values worked out by hand or summed light by light.

use marshlight::video::Capabilities;

use crate::support::*;

/// Runs `test` under both presets, with a white wall of two triangles at z = 0.
fn on_a_wall(test: impl Fn(&Device, &SceneManager)) {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        add_square(&scene, 64.0, 0.0, Material::lit());
        test(&device, &scene);
    }
}

/// Runs `check` with the scene's lights as uniforms, and again with enough others far away to have them clustered.
fn alone_and_clustered(scene: &SceneManager, check: impl Fn()) {
    check();
    let others = [(); 9].map(|()| scene.add_light([500.0, 0.0, 0.0], Color::WHITE, 1.0));
    for light in &others {
        light.set_range(1.0);
    }
    check();
    for light in others {
        light.remove();
    }
}

/// A light whose strength is `strength` / d².
fn add_lamp(scene: &SceneManager, position: impl IntoVec3, color: Color, strength: f32) -> LightNode {
    let light = scene.add_light(position, color, 1.0);
    light.edit_light_data(|data| data.attenuation = vec3(0.0, 0.0, 1.0 / strength));
    light
}

/// The level of red that lamps give a white surface, by the formulas of the manual.
fn summed_red(lamps: &[LightNode], point: Vec3, normal: Vec3) -> f32 {
    let red_of = |lamp: &LightNode| {
        let data = lamp.light_data();
        let offset = lamp.absolute_position() - point;
        let distance = offset.magnitude();
        let window = data.range.map_or(1.0, |range| (1.0 - (distance / range).powi(4)).max(0.0));
        let cone = data.inner_cone.map_or(1.0, |inner| {
            let axis = lamp.absolute_orientation() * Vec3::unit_z();
            let cos = -axis.dot(offset) / distance;
            let [inner, outer] = [inner, data.outer_cone].map(|degrees| degrees.to_radians().cos());
            ((cos - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2) * cos * cos
        });
        let facing = (normal.dot(offset) / distance).max(0.0);
        data.diffuse.r * facing * window * cone / (data.attenuation.z * distance * distance)
    };
    255.0 * lamps.iter().map(red_of).sum::<f32>().min(1.0)
}

#[test]
fn intensity_multiplies_a_light_and_a_range_fades_it_out() {
    on_a_wall(|device, scene| {
        let light = scene.add_light([0.5, 0.5, -15.0], Color::WHITE, 6.0);
        light.set_intensity(2.0);
        alone_and_clustered(scene, || assert_color(color_at(device, 0, 0), [204; 3]));
        light.set_range(30.0);
        alone_and_clustered(scene, || {
            // 0.8 × (1 − (15 / 30)⁴), and 12 / 25 × 15 / 25 × (1 − (25 / 30)⁴).
            assert_color(color_at(device, 0, 0), [191; 3]);
            assert_color(color_at(device, 20, 0), [38; 3]);
            assert_eq!(color_at(device, 27, 0), [0; 3]);
        });
        light.set_range(0.0);
        alone_and_clustered(scene, || assert_eq!(color_at(device, 0, 0), [0; 3]));
    });
}

#[test]
fn a_soft_cone_fades_by_the_square_of_the_way_between_the_cosines() {
    on_a_wall(|device, scene| {
        let spot = scene.add_spot_light([0.5, 0.5, -20.0], [0.5, 0.5, 0.0], Color::WHITE, 20.0);
        spot.edit_light_data(|data| (data.outer_cone, data.falloff) = (0.7f32.acos().to_degrees(), 0.0));
        spot.set_inner_cone(0.9f32.acos().to_degrees());
        alone_and_clustered(scene, || {
            assert_color(color_at(device, 0, 0), [255; 3]);
            // The cosine 0.8 is half way, which leaves a quarter of 0.8 for the distance times 0.8 for the angle.
            assert_color(color_at(device, 15, 0), [41; 3]);
            assert_eq!(color_at(device, 21, 0), [0; 3]);
        });
    });
}

#[test]
fn suns_ambient_colours_highlights_and_shadows_are_the_same_when_clustered() {
    on_a_wall(|device, scene| {
        scene.add_directional_light([0.8, 0.0, 0.6], Color::RED).set_casts_shadows(true);
        add_square(scene, 8.0, 0.0, Material::lit().with_specular(Color::WHITE, 20.0))
            .set_position([-20.0, 0.0, -30.0]);
        let lamp = scene.add_light([-19.5, 0.5, -50.0], Color::BLACK, 10.0);
        lamp.edit_light_data(|data| (data.ambient, data.specular) = (Color::BLUE, Color::GREEN));
        alone_and_clustered(scene, || {
            assert_color(color_at(device, 20, 0), [0, 0, 40]);
            assert_color(color_at(device, 20, 20), [153, 0, 38]);
            // The lamp is 20 away, and its half vector is 7.8 degrees off the normal: 0.5 × 0.9908²⁰ of green.
            let [_, green, blue] = color_at(device, -20, 0);
            assert_color([0, green, blue], [0, 106, 128]);
        });
    });
}

#[test]
fn three_hundred_lights_with_no_range_all_shine_on_one_quad() {
    on_a_wall(|device, scene| {
        let place = |index: i32| [(index % 20 * 3 - 30) as f32 + 0.5, (index / 20 * 4 - 30) as f32 + 0.5, -0.75];
        let lamps: Vec<_> = (0..300).map(|index| add_lamp(scene, place(index), Color::RED, 0.3)).collect();
        let picture = screenshot(device);
        for (x, y) in (0..64 * 64).step_by(5).map(|index| (index % 64, index / 64)) {
            let expected = summed_red(&lamps, vec3(x as f32 - 31.5, 31.5 - y as f32, 0.0), -Vec3::unit_z());
            let actual = picture.pixel(x, y).unwrap()[0];
            assert!((f32::from(actual) - expected).abs() <= 1.5, "{actual} at {x}, {y} is not {expected}");
        }
    });
}

#[test]
fn lights_too_faint_to_see_add_up() {
    on_a_wall(|device, scene| {
        for _ in 0..500 {
            add_lamp(scene, [0.5, 0.5, -15.0], Color::WHITE, 0.225);
        }
        // Each gives a quarter of a level here, and together 500 × 0.225 / 15². Further out, 0.18 × 15 / 25.
        assert_color(color_at(device, 0, 0), [128; 3]);
        assert_color(color_at(device, 20, 0), [28; 3]);
    });
}

#[test]
fn no_cluster_lacks_a_light_through_any_camera_or_viewport() {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        let device = headless().size(256, 160).capabilities(capabilities).build().unwrap();
        let (driver, scene) = (device.video_driver(), device.scene_manager());
        scene.add_mesh(&Mesh::plane([400.0, 400.0], [1, 1], [1.0, 1.0]).with_material(Material::lit()));
        let lamps: Vec<_> = (0..120).map(|index| add_scattered_lamp(&scene, index)).collect();
        // The eye, the near plane, the height of an orthographic view, and the viewport.
        let cameras = [
            (vec3(3.0, 6.0, -20.0), 1.0, None, Viewport::new(0, 0, 128, 96)),
            (vec3(1.0, 1.5, 2.0), 0.001, None, Viewport::new(128, 0, 128, 96)),
            (vec3(30.0, 30.0, 10.0), 1.0, Some(25.0), Viewport::new(0, 96, 176, 64)),
            (vec3(0.0, 1.0, -1.0), -100.0, Some(40.0), Viewport::new(176, 96, 80, 64)),
        ];
        driver.begin_scene(Color::BLACK).unwrap();
        for (eye, near, height, viewport) in cameras {
            let camera = scene.add_camera(eye, [0.0; 3]);
            camera.set_near_and_far(near, 1000.0);
            if let Some(height) = height {
                camera.set_orthographic(height);
            }
            driver.set_viewport(viewport).and_then(|()| scene.draw_through(&camera)).unwrap();
        }
        let picture = driver.screenshot().unwrap();
        for (eye, _, height, viewport) in cameras {
            let mut lit_pixels = 0;
            for index in (0..viewport.width * viewport.height).step_by(7) {
                let (x, y) = (index % viewport.width, index / viewport.width);
                let Some(point) = floor_point(eye, height, viewport, x, y) else { continue };
                let expected = summed_red(&lamps, point, Vec3::unit_y());
                let actual = picture.pixel(viewport.x + x, viewport.y + y).unwrap()[0];
                assert!((f32::from(actual) - expected).abs() <= 3.0, "{actual} at {point:?} is not {expected}");
                lit_pixels += u32::from(actual > 20);
            }
            assert!(lit_pixels > 100, "{lit_pixels} in {viewport:?}");
        }
    }
}

/// Lamps of several ranges over a square of side 50. Every other one is a spot, narrow or wide.
fn add_scattered_lamp(scene: &SceneManager, index: u32) -> LightNode {
    let scatter = |step: f32| (index as f32 * step).fract() - 0.5;
    let position = vec3(50.0 * scatter(0.7549), 2.5 + scatter(0.31), 50.0 * scatter(0.5698));
    let lamp = add_lamp(scene, position, Color::RED, 2.0);
    lamp.set_range(if index == 0 { 90.0 } else { 6.0 + 4.0 * scatter(0.414) });
    if index % 2 == 1 {
        let outer_cone = 50.0 + 60.0 * scatter(0.618);
        lamp.edit_light_data(|data| (data.light_type, data.outer_cone) = (LightType::Spot, outer_cone));
        lamp.set_inner_cone(outer_cone / 2.0);
        lamp.point_at(position + vec3(3.0 * scatter(0.23), -1.0, 3.0 * scatter(0.87)));
    }
    lamp
}

/// The point of the plane y = 0, within 60 of the origin, that a pixel of a camera aimed at the origin shows.
fn floor_point(eye: Vec3, orthographic_height: Option<f32>, viewport: Viewport, x: u32, y: u32) -> Option<Vec3> {
    let forward = -eye.normalize();
    let right = Vec3::unit_y().cross(forward).normalize();
    let across = x as f32 + 0.5 - viewport.width as f32 / 2.0;
    let up = viewport.height as f32 / 2.0 - y as f32 - 0.5;
    let offset = (right * across + forward.cross(right) * up) / viewport.height as f32;
    let (origin, direction) = match orthographic_height {
        Some(height) => (eye + offset * height - forward * 50.0, forward),
        None => (eye, forward + offset * 2.0 * 36f32.to_radians().tan()),
    };
    let point = origin - direction * (origin.y / direction.y);
    (direction.y < 0.0 && point.magnitude() < 60.0).then_some(point)
}

#[test]
fn past_the_limit_the_weakest_lights_are_dropped() {
    on_a_wall(|device, scene| {
        let add = |color, strength| add_lamp(scene, [0.5, 0.5, -1.0], color, strength).set_range(5.0);
        for _ in 0..4095 {
            add(Color::GREEN, 0.5 / 4095.0);
        }
        for _ in 0..1000 {
            add(Color::BLUE, 0.0001);
        }
        add(Color::RED, 0.8);
        assert_color(color_at(device, 0, 0), [204, 128, 0]);
    });
}

#[test]
fn many_lights_do_not_split_a_batch() {
    let (device, scene) = gl_device();
    let cube = Mesh::cube(1.0).with_material(Material::lit());
    for index in 0..30 {
        let x = 2.0 * index as f32 - 30.0;
        scene.add_mesh(&cube).set_position([x, 0.0, 0.0]);
        add_lamp(&scene, [x, 0.0, -2.0], Color::WHITE, 1.0);
    }
    screenshot(&device);
    assert_eq!(device.video_driver().frame_stats().batches, 1);
}

#[test]
fn absurd_lights_and_cameras_are_drawn_without_an_error() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, Material::lit());
    let numbers = [0.0, -1.0, 1e-38, 1e-9, 3.0, 1e11, -3e38, 3e38];
    let mut state = 1u32;
    let mut number = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        numbers[(state >> 29) as usize]
    };
    let lights = [(); 12].map(|()| scene.add_spot_light([0.0; 3], [0.0, 0.0, 1.0], Color::WHITE, 1.0));
    for round in 0..60 {
        for light in &lights {
            light.set_position([number(), number(), number()]);
            light.edit_light_data(|data| {
                data.attenuation = vec3(number(), number(), number());
                (data.intensity, data.outer_cone, data.falloff) = (number(), number(), number());
            });
            light.set_range((number() != 0.0).then(&mut number));
            light.set_inner_cone(number());
        }
        let camera = scene.add_camera([0.0, number(), -100.0], [0.0; 3]);
        if round % 2 == 0 {
            camera.set_orthographic(number())
        } else {
            camera.set_perspective(number())
        }
        screenshot(&device);
    }
}
