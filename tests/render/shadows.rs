//! Cascades, the shadows of point lights, and the atlas that all shadow maps share.

use marshlight::video::{Capabilities, View};

use crate::support::*;

const PRESETS: [Capabilities; 2] = [Capabilities::GPU, Capabilities::SOFTWARE];

/// Falls on a level floor at a cosine of 2 / √6, which lights it to 208.
const SUNSHINE: [f32; 3] = [1.0, -2.0, 1.0];

/// Logs the view of each shadow map that is drawn. It has no bounds, so every view holds it.
#[derive(Clone)]
struct ShadowViews(Log<View>);

impl ISceneNode for ShadowViews {
    fn render(&self, _: &SceneNode, context: &mut DrawContext<'_>) {
        if context.is_for_shadows() {
            self.0.push(context.view().clone());
        }
    }

    fn create_clone(&self) -> Box<dyn ISceneNode> {
        Box::new(self.clone())
    }
}

fn shadow_views(device: &Device) -> Vec<View> {
    let log = Log::new();
    let probe = device.scene_manager().add_node(ShadowViews(log.clone()));
    draw_frame_at(device, 0).unwrap();
    probe.remove();
    log.take()
}

fn device_with(capabilities: Capabilities, side: u32) -> (Handle<Device>, Handle<SceneManager>) {
    let device = Device::builder().headless(true).size(side, side).capabilities(capabilities).build().unwrap();
    let scene = device.scene_manager();
    (device, scene)
}

fn both_kinds_of_material() -> [Material; 2] {
    [Material::lit(), Material::pbr(0.0, 1.0)]
}

fn set_shadows(light: &LightNode, shadows: impl Into<Option<Shadows>>) {
    light.edit_light_data(|data| data.shadows = shadows.into());
}

fn add_floor(scene: &SceneManager, side: f32) -> MeshNode {
    scene.add_mesh(&Mesh::plane([side, side], [1, 1], [1.0, 1.0]).with_material(Material::lit()))
}

/// Adds a wide floor, the sun, and a camera four units up that looks along +Z from depth 1, with a quarter turn in view.
fn add_plain(scene: &SceneManager, sunshine: [f32; 3]) -> (MeshNode, LightNode, CameraNode) {
    let camera = scene.add_camera([0.0, 4.0, 0.0], [0.0, 4.0, 1.0]);
    camera.set_perspective(90.0);
    camera.set_aspect_ratio(1.0);
    camera.set_near_and_far(1.0, 500.0);
    (add_floor(scene, 2000.0), scene.add_directional_light(sunshine, Color::WHITE), camera)
}

fn four_cascades() -> Shadows {
    Shadows::default().with_cascades(4).with_distance(81.0).with_resolution(256)
}

/// A light that is as strong at any distance.
fn add_lamp(scene: &SceneManager, position: impl Into<Vec3>, color: Color) -> LightNode {
    let lamp = scene.add_light(position.into(), color, 1.0);
    lamp.edit_light_data(|data| data.attenuation = vec3(1.0, 0.0, 0.0));
    lamp
}

fn red_at(picture: &Image, camera: &CameraNode, point: Vec3) -> u8 {
    let pixel = camera.view().to_screen(point).unwrap();
    picture.pixel(pixel.x as u32, pixel.y as u32).unwrap()[0]
}

fn pixels(side: u32) -> impl Iterator<Item = (u32, u32)> {
    (0..side).flat_map(move |y| (0..side).map(move |x| (x, y)))
}

/// The width of an orthographic shadow map in the world.
fn width_of(map: &View) -> f32 {
    2.0 / map.projection_matrix().x.x
}

/// The world's Z at the middle of the map of a light that shines straight down.
fn middle_z_of(map: &View) -> f32 {
    let offset = map.projection_matrix().w;
    -(map.right().z * offset.x + map.up().z * offset.y) * width_of(map) / 2.0
}

#[track_caller]
fn assert_about(actual: impl Iterator<Item = f32>, expected: &[f32]) {
    let actual: Vec<f32> = actual.collect();
    let is_near = actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.1);
    assert!(is_near, "{actual:?} is not {expected:?}");
}

#[test]
fn cascades_end_three_quarters_of_the_way_from_even_splits_to_logarithmic_ones() {
    let (device, scene) = null_device();
    let (_, sun, _) = add_plain(&scene, [0.0, -1.0, 0.0]);
    set_shadows(&sun, four_cascades().with_resolution(2048));
    // From 1 to 81, even splits are 21, 41 and 61, and logarithmic ones 3, 9 and 27. So wide a slice has its sphere
    // centred on its far end, with a diameter of √8 times that depth. Widths are rounded up to powers of 1.25.
    let maps = shadow_views(&device);
    assert_about(maps.iter().map(middle_z_of), &[7.5, 17.0, 35.5, 81.0]);
    assert_about(maps.iter().map(width_of), &[22.74, 55.51, 108.42, 264.7]);

    set_shadows(&sun, four_cascades().with_resolution(2048).with_cascades(2));
    assert_about(shadow_views(&device).iter().map(middle_z_of), &[17.0, 81.0]);
    for (asked, drawn) in [(0, 1), (1, 1), (3, 3), (u32::MAX, 4)] {
        set_shadows(&sun, Shadows::default().with_cascades(asked));
        assert_eq!(shadow_views(&device).len(), drawn);
    }
}

#[test]
fn an_orthographic_camera_has_even_splits() {
    let (device, scene) = null_device();
    let (_, sun, camera) = add_plain(&scene, [0.0, -1.0, 0.0]);
    camera.set_orthographic(20.0);
    set_shadows(&sun, four_cascades().with_resolution(2048));
    // The slices end at 21, 41, 61 and 81, and each starts 2 before the last has ended, for the blend.
    assert_about(shadow_views(&device).iter().map(middle_z_of), &[11.0, 30.0, 50.0, 70.0]);
}

#[test]
fn cascades_keep_their_width_and_move_by_whole_texels_as_the_camera_moves_and_turns() {
    let (device, scene) = null_device();
    let (_, sun, camera) = add_plain(&scene, SUNSHINE);
    for distance in [Some(81.0), None] {
        let mut shadows = four_cascades();
        shadows.distance = distance;
        set_shadows(&sun, shadows);
        let widths: Vec<f32> = shadow_views(&device).iter().map(width_of).collect();
        for step in 0..20 {
            let (eye, turn) = (vec3(0.37, 0.0, -0.21) * step as f32 + vec3(0.0, 4.0, 0.0), step as f32 * 0.7);
            camera.set_position(eye);
            camera.set_target(eye + vec3(turn.sin(), -0.2, turn.cos()));
            let maps = shadow_views(&device);
            assert_eq!(maps.iter().map(width_of).collect::<Vec<_>>(), widths);
            for origin in maps.iter().map(|map| (map.projection_matrix() * map.view_matrix()).w * 128.0) {
                assert!([origin.x, origin.y].iter().all(|texels| (texels - texels.round()).abs() < 1e-3), "{origin:?}");
            }
        }
    }
}

#[test]
fn a_shadow_falls_in_its_place_in_each_cascade_and_across_each_border() {
    for (capabilities, material) in PRESETS.into_iter().flat_map(|it| both_kinds_of_material().map(|kind| (it, kind))) {
        let (device, scene) = device_with(capabilities, 256);
        let (floor, sun, camera) = add_plain(&scene, SUNSHINE);
        floor.set_material(material);
        let unshaded = screenshot(&device);
        set_shadows(&sun, four_cascades().with_resolution(512));
        for depth in [6.0, 7.2, 12.0, 16.5, 26.0, 34.5, 55.0] {
            let middle = vec3(0.2 * depth, 0.0, depth);
            let caster = add_floor(&scene, 0.3 * depth);
            caster.set_position(middle - Vec3::from(SUNSHINE) * 10.0);
            let picture = screenshot(&device);
            for (x, z) in [(1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0)] {
                let [inside, outside] = [0.05, 0.28].map(|share| middle + vec3(x, 0.0, z) * share * depth);
                assert_eq!(red_at(&picture, &camera, inside), 0, "{inside:?}");
                let lit = red_at(&unshaded, &camera, outside);
                assert!(lit > 190 && red_at(&picture, &camera, outside) == lit, "{outside:?}");
            }
            caster.remove();
        }
    }
}

#[test]
fn cascades_shade_without_a_gap_and_fade_out_over_the_last_tenth_of_the_last() {
    for capabilities in PRESETS {
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        let camera = scene.active_camera().unwrap();
        add_square(&scene, 1000.0, -105.0, Material::lit());
        let wall = add_square(&scene, 200.0, 0.0, Material::lit());
        set_shadows(&scene.add_directional_light([1.0, 0.0, 1.0], Color::WHITE), four_cascades());
        camera.set_near_and_far(1.0, 500.0);
        let assert_level = |depth: f32, level: u8| {
            wall.set_position([0.0, 0.0, depth - 100.0]);
            assert_color(color_at(&device, 0, 0), [level; 3]);
        };
        // Full light is 255 / √2. The orthographic fade runs from 79 to 81, and the other from 76.45.
        for (depth, level) in [(10.0, 0), (20.0, 0), (40.5, 0), (70.0, 0), (80.0, 90), (82.0, 180)] {
            assert_level(depth, level);
        }
        camera.set_perspective(60.0);
        for (depth, level) in [(7.2, 0), (16.5, 0), (34.5, 0), (76.0, 0), (78.725, 90), (82.0, 180)] {
            assert_level(depth, level);
        }
    }
}

#[test]
fn near_the_camera_cascades_are_sharper_than_one_map_and_soften_gradually() {
    for capabilities in PRESETS {
        let (device, scene) = device_with(capabilities, 256);
        let (_, sun, _) = add_plain(&scene, [0.0, -1.0, 0.0]);
        add_floor(&scene, 400.0).set_position([200.0, 20.0, 0.0]);
        // The width, in pixels, of the shadow's edge at a depth. The floor at depth z is 512 / z rows below the middle.
        let blur_at = |picture: &Image, depth: f32| {
            let row = 128 + (512.0 / depth) as u32;
            (0..256).filter(|&x| (1..255).contains(&picture.pixel(x, row).unwrap()[0])).count()
        };
        set_shadows(&sun, four_cascades().with_cascades(1));
        let one_map = screenshot(&device);
        set_shadows(&sun, four_cascades());
        let cascaded = screenshot(&device);
        // The filter spreads an edge over 2.25 texels. At depth 5 a unit is 25.6 pixels, and the maps have 256 texels
        // for 22.7 units and for 169.4.
        assert!((4..=6).contains(&blur_at(&cascaded, 5.0)), "{}", blur_at(&cascaded, 5.0));
        assert!((36..=40).contains(&blur_at(&one_map, 5.0)), "{}", blur_at(&one_map, 5.0));
        // From 6.85 to 7.5 the first cascade gives way to the second, whose edge is wider: its shade grows row by row.
        let shade_beside_edge = [6.7, 7.05, 7.3, 7.6].map(|depth| {
            let row = 128 + (512.0 / depth) as u32;
            (0..126).map(|x| 255 - u32::from(cascaded.pixel(x, row).unwrap()[0])).sum::<u32>()
        });
        assert!(shade_beside_edge.is_sorted_by(|a, b| a < b), "{shade_beside_edge:?}");
    }
}

#[test]
fn a_bare_floor_has_no_acne_in_any_cascade_or_under_a_lamp() {
    for capabilities in PRESETS {
        let (device, scene) = device_with(capabilities, 96);
        let (_, sun, _) = add_plain(&scene, SUNSHINE);
        scene.add_cube(1.0).set_position([0.0, -50.0, 0.0]);
        for sunshine in [SUNSHINE, [0.3, -0.1, -1.0], [0.0, -1.0, 0.0]] {
            sun.point_at(sunshine);
            set_shadows(&sun, None);
            let unshaded = screenshot(&device);
            for cascades in 2..=4 {
                set_shadows(&sun, four_cascades().with_cascades(cascades));
                assert!(screenshot(&device) == unshaded, "{sunshine:?}, {cascades}");
            }
        }
        sun.remove();
        for height in [0.3, 3.0, 40.0] {
            let lamp = add_lamp(&scene, [1.0, height, 9.0], Color::WHITE);
            let unshaded = screenshot(&device);
            for resolution in [256, 2048] {
                set_shadows(&lamp, Shadows::default().with_resolution(resolution));
                assert!(screenshot(&device) == unshaded, "{height}, {resolution}");
            }
            lamp.remove();
        }
    }
}

#[test]
fn a_point_light_casts_a_whole_shadow_through_each_face_edge_and_corner_of_its_cube() {
    for (capabilities, material) in PRESETS.into_iter().flat_map(|it| both_kinds_of_material().map(|kind| (it, kind))) {
        let (device, scene) = device_with(capabilities, 64);
        let middle = vec3(3.0, -2.0, 5.0);
        let lamp = add_lamp(&scene, middle, Color::WHITE);
        let camera = scene.add_camera([0.0; 3], middle);
        camera.set_orthographic(16.0);
        let ball = scene.add_mesh(&Mesh::sphere(2.0, 32, 16));
        let turntable = scene.add_empty();
        turntable.add_child(&add_square(&scene, 40.0, 20.0, material)).unwrap();
        turntable.set_position(middle);
        for index in (0..27).filter(|&index| index != 13) {
            let toward = Vec3::from([index % 3, index / 3 % 3, index / 9].map(|step| step as f32 - 1.0));
            let toward = toward / toward.x.hypot(toward.y).hypot(toward.z);
            turntable.point_at(middle + toward);
            ball.set_position(middle + toward * 10.0);
            camera.set_position(middle + toward * 15.0);
            camera.set_target(middle + toward * 20.0);
            lamp.set_casts_shadows(false);
            let unshaded = screenshot(&device);
            lamp.set_casts_shadows(true);
            let picture = screenshot(&device);
            // The shadow's radius is 20 tan(asin 0.2) = 4.08 units, or 16.3 pixels.
            for (x, y) in pixels(64) {
                let radius = (x as f32 - 31.5).hypot(y as f32 - 31.5);
                let [level, lit] = [&picture, &unshaded].map(|image| image.pixel(x, y).unwrap()[0]);
                let is_right = lit > 190 && (radius > 15.0 || level == 0) && (radius < 17.5 || level == lit);
                assert!(is_right, "{level} of {lit} at {x}, {y} towards {toward:?}");
            }
        }
    }
}

#[test]
fn a_closed_box_around_a_lamp_lets_no_light_out_even_on_a_vast_floor() {
    for capabilities in PRESETS {
        let (device, scene) = device_with(capabilities, 96);
        scene.add_camera([0.0, 20.0, -3.0], [0.0; 3]);
        add_floor(&scene, 20_000.0);
        let lamp = add_lamp(&scene, [0.0, 2.0, 0.0], Color::WHITE);
        scene.add_cube(1.0).set_position([0.1, 2.2, 0.0]);
        assert!(screenshot(&device).pixel(30, 30).unwrap()[0] > 50);
        for resolution in [128, 2048] {
            set_shadows(&lamp, Shadows::default().with_resolution(resolution));
            let picture = screenshot(&device);
            assert!(pixels(96).all(|(x, y)| picture.pixel(x, y).unwrap()[0] == 0), "{resolution}");
        }
    }
}

#[test]
fn a_point_light_draws_only_the_faces_that_hold_something_which_the_camera_may_see() {
    let (device, scene) = null_device();
    let camera = scene.add_camera([0.0, 50.0, -1.0], [0.0; 3]);
    add_floor(&scene, 200.0);
    let lamp = add_lamp(&scene, [0.0, 5.0, 0.0], Color::WHITE);
    lamp.set_casts_shadows(true);
    let faces = || shadow_views(&device).iter().map(|face| face.forward().into()).collect::<Vec<[f32; 3]>>();
    // Nothing is above the lamp.
    assert_eq!(faces(), [[1.0, 0.0, 0.0], [-1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]]);
    assert!(shadow_views(&device).iter().all(|face| face.viewport().width == 512));

    camera.set_position([30.0, 5.0, 0.0]);
    camera.set_target([40.0, 5.0, 0.0]);
    camera.set_perspective(30.0);
    assert_eq!(faces(), [[1.0, 0.0, 0.0]]);
    lamp.edit_light_data(|data| data.range = Some(20.0));
    assert!(faces().is_empty());
}

#[test]
fn blended_surfaces_cast_no_shadow() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, Material::lit());
    let caster = add_square(&scene, 10.0, 0.0, Material::lit());
    caster.set_position([-20.0, 0.0, -20.0]);
    add_lamp(&scene, [-40.0, 0.0, -40.0], Color::WHITE).set_casts_shadows(true);
    for (material, level) in [(Material::pbr(0.0, 0.0), 0), (Material::lit().with_type(MaterialType::Alpha), 179)] {
        caster.set_material(material);
        assert_color(color_at(&device, 0, 0), [level; 3]);
    }
}

#[test]
fn lights_of_all_types_and_resolutions_share_the_atlas_without_touching_each_other() {
    for capabilities in PRESETS {
        let (device, scene) = device_with(capabilities, 96);
        scene.add_camera([0.0, 45.0, -10.0], [0.0; 3]);
        add_floor(&scene, 100.0);
        scene.add_cube(4.0).set_position([3.0, 4.0, 0.0]);
        let spot = scene.add_spot_light([0.0, 15.0, 0.0], [0.0; 3], Color::rgb(1.0, 0.0, 0.0), 15.0);
        let sun = scene.add_directional_light(SUNSHINE, Color::rgb(0.0, 1.0, 0.0));
        let lamp = add_lamp(&scene, [-5.0, 9.0, 4.0], Color::rgb(0.0, 0.0, 1.0));
        let lights = [
            (spot, Shadows::default().with_resolution(20)),
            (sun, Shadows::default().with_resolution(100).with_cascades(3)),
            (lamp, Shadows::default().with_resolution(300)),
        ];
        let unshaded = screenshot(&device);
        let alone = lights.each_ref().map(|(light, shadows)| {
            set_shadows(light, *shadows);
            let picture = screenshot(&device);
            set_shadows(light, None);
            picture
        });
        for (light, shadows) in &lights {
            set_shadows(light, *shadows);
        }
        let together = screenshot(&device);
        assert!(alone.iter().all(|picture| *picture != unshaded));
        for (x, y) in pixels(96) {
            let [r, g, b, _] = together.pixel(x, y).unwrap();
            assert_color([r, g, b], [0, 1, 2].map(|channel| alone[channel].pixel(x, y).unwrap()[channel]));
        }
    }
}

#[test]
fn the_nearest_four_point_lights_and_four_other_lights_get_shadows() {
    let (device, scene) = null_device();
    scene.add_camera([0.0, 5.0, -30.0], [0.0; 3]);
    add_floor(&scene, 200.0);
    for z in [9.0, 7.0, 5.0, 3.0, 1.0] {
        add_lamp(&scene, [0.0, 5.0, z], Color::WHITE).set_casts_shadows(true);
        scene.add_spot_light([0.0, 5.0, z + 10.0], [0.0; 3], Color::WHITE, 5.0).set_casts_shadows(true);
    }
    let mut places: Vec<f32> = shadow_views(&device).iter().map(|map| map.eye().z).collect();
    places.dedup();
    assert_eq!(places, [11.0, 13.0, 15.0, 17.0, 1.0, 3.0, 5.0, 7.0]);
}

#[test]
fn each_of_eight_lights_casts_its_own_shadow_among_few_lights_and_among_many() {
    for (capabilities, dark_lamps) in PRESETS.into_iter().flat_map(|it| [(it, 0), (it, 20)]) {
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        add_square(&scene, 64.0, 0.0, Material::lit());
        add_square(&scene, 2.0, -10.0, Material::lit());
        for x in 0..dark_lamps {
            add_lamp(&scene, [x as f32, 0.0, -90.0], Color::BLACK);
        }
        // A light that is twice as high as the caster throws its shadow to the point opposite its own.
        let places = [(-12, -12), (0, -12), (12, -12), (-12, 0), (12, 0), (-12, 12), (0, 12), (12, 12)];
        let lights = places.map(|(x, y)| {
            let light = add_lamp(&scene, [x as f32, y as f32, -20.0], Color::BLACK);
            light.point_at([0.0; 3]);
            light.edit_light_data(|data| {
                data.light_type = if x * y == 0 { LightType::Spot } else { LightType::Point };
                (data.outer_cone, data.falloff) = (75.0, 0.0);
            });
            set_shadows(&light, Shadows::default().with_resolution(512));
            light
        });
        for (light, (x, y)) in lights.iter().zip(places) {
            light.set_color(Color::WHITE);
            let picture = screenshot(&device);
            let is_dark = |&(x, y): &(i32, i32)| picture.pixel((32 + x) as u32, (31 - y) as u32).unwrap()[0] < 50;
            assert_eq!(places.into_iter().filter(is_dark).collect::<Vec<_>>(), [(-x, -y)]);
            light.set_color(Color::BLACK);
        }
    }
}

#[test]
fn maps_that_do_not_fit_the_atlas_are_halved_and_still_cast_their_shadows() {
    for mut capabilities in PRESETS {
        capabilities.max_shadow_atlas_size = 512;
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        add_square(&scene, 64.0, 0.0, Material::lit());
        add_square(&scene, 10.0, 0.0, Material::lit()).set_position([-20.0, 0.0, -20.0]);
        let sun = scene.add_directional_light([1.0, 0.0, 1.0], Color::rgb(1.0, 0.0, 0.0));
        set_shadows(&sun, Shadows::default().with_resolution(u32::MAX));
        assert_eq!(shadow_views(&device)[0].viewport().width, 512);

        add_lamp(&scene, [-40.0, 0.0, -40.0], Color::rgb(0.0, 1.0, 0.0)).set_casts_shadows(true);
        // The sun's 256 x 256 beside the lamp's 256 x 384.
        let mut resolutions: Vec<u32> = shadow_views(&device).iter().map(|map| map.viewport().width).collect();
        resolutions.dedup();
        assert_eq!(resolutions, [256, 128]);
        assert_color(color_at(&device, 0, 0), [0; 3]);
        // The lamp's cosine at (20.5, 0.5) is 40 / 72.5.
        assert_color(color_at(&device, 20, 0), [180, 141, 0]);
    }
}

#[test]
fn shadow_settings_are_saved() -> Result<()> {
    let (_device, scene) = null_device();
    let settings = [four_cascades(), Shadows::default()];
    let lights = [scene.add_directional_light(SUNSHINE, Color::WHITE), add_lamp(&scene, [0.0; 3], Color::WHITE)];
    for ((light, shadows), name) in lights.iter().zip(settings).zip(["sun", "lamp"]) {
        light.set_name(name);
        set_shadows(light, shadows);
    }
    let folder = Folder::new();
    scene.save_scene(folder.path("lights.irr"))?;
    let (_device, copy) = null_device();
    copy.load_scene(folder.path("lights.irr"))?;
    let shadows_of = |name| copy.find_by_name(name)?.downcast::<Light>()?.light_data().shadows;
    assert_eq!(["sun", "lamp"].map(shadows_of), settings.map(Some));
    Ok(())
}
