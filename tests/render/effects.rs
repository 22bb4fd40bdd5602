//! Layered materials, normal maps, many lights and shadows.

use marshlight::prelude::*;
use marshlight::video::BlendFactor;

use crate::support::*;

/// A texture that is two texels wide.
fn halves(scene: &SceneManager, left: Color, right: Color) -> Handle<Texture> {
    scene.video_driver().add_texture("halves", &Image::from_fn(2, 1, |x, _| if x == 0 { left } else { right })).unwrap()
}

#[test]
fn two_layers_combine_as_their_type_says() {
    let (device, scene) = gl_device();
    let [first, second] =
        [Color::rgb(0.4, 0.8, 0.2), Color::rgb(0.6, 0.2, 0.4)].map(|color| texture_of(&scene, "layer", color));
    add_square(&scene, 64.0, 5.0, unlit(Color::gray(0.2)));
    let square = add_square(&scene, 32.0, 0.0, Material::unlit());
    let cases = [
        (MaterialType::Lightmap { gain: 2, shaded: false }, [122, 82, 41]),
        (MaterialType::Lightmap { gain: 4, shaded: true }, [122, 82, 41]),
        (MaterialType::LightmapAdd, [255, 255, 153]),
        (MaterialType::DetailMap, [77, 26, 0]),
        (MaterialType::TwoLayers, [70, 45, 45]),
        (MaterialType::Reflection, [31, 20, 10]),
        (MaterialType::TransparentReflection, [46, 43, 41]),
        (MaterialType::Blend(BlendFunc::new(BlendFactor::DestinationColor, BlendFactor::SourceAlpha)), [23, 33, 18]),
    ];
    for (material_type, expected) in cases {
        square.set_material(
            unlit(Color::gray(0.5).with_alpha(0.25))
                .with_texture(&first)
                .with_second_texture(&second)
                .with_type(material_type),
        );
        assert_color(color_at(&device, 0, 0), expected);
    }
}

#[test]
fn a_texture_matrix_scrolls_and_a_sphere_map_follows_the_normal() {
    let (device, scene) = gl_device();
    let material =
        Material::unlit().with_texture(&halves(&scene, Color::RED, Color::BLUE)).with_filter(Filter::Nearest);
    let square = add_square(
        &scene,
        32.0,
        0.0,
        material.clone().with_texture_matrix(TextureMatrix::new([0.5, 0.0], 0.0, [2.0, 1.0])),
    );
    assert_eq!([-12, -4, 4, 12].map(|x| color_at(&device, x, 0)[0]), [0, 255, 0, 255]);
    square.set_material(material.with_type(MaterialType::SphereMap));
    for (degrees, red) in [(30.0, 255), (-30.0, 0)] {
        square.set_rotation([-90.0, degrees, 0.0]);
        assert_eq!([-8, 8].map(|x| color_at(&device, x, 0)[0]), [red; 2]);
    }
}

#[test]
fn a_normal_map_turns_a_flat_surface_towards_the_light() {
    let (device, scene) = gl_device();
    let right = Color::rgb(0.8, 0.5, 0.9);
    let up = Color::rgb(0.5, 0.8, 0.9);
    let square = add_square(&scene, 64.0, 0.0, Material::lit().with_normal_map(&halves(&scene, right, up)));
    let light = scene.add_directional_light([-0.6, 0.0, 0.8], Color::WHITE);
    let levels = || [-16, 16].map(|x| color_at(&device, x, 0)[0] / 8);
    assert_eq!(levels(), [31, 20]);
    light.point_at([0.0, -0.6, 0.8]);
    assert_eq!(levels(), [20, 31]);
    square.edit_materials(|materials| materials[0].relief = Relief::None);
    assert_eq!(levels(), [25, 25]);
}

#[test]
fn parallax_shifts_what_is_high_as_it_is_seen_aslant() {
    let (device, scene) = gl_device();
    let colors = halves(&scene, Color::RED, Color::BLUE);
    let high = texture_of(&scene, "high", Color::rgb(0.5, 0.5, 1.0));
    let square = add_square(
        &scene,
        64.0,
        0.0,
        Material::lit().with_texture(&colors).with_filter(Filter::Nearest).with_normal_map(&high),
    );
    square.set_rotation([-90.0, 45.0, 0.0]);
    scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    let reds = || [-3, 3].map(|x| color_at(&device, x, 0)[0] > 100);
    assert_eq!(reds(), [true, false]);
    square.edit_materials(|materials| materials[0].relief = Relief::Parallax { depth: 0.4 });
    assert_eq!(reds(), [false, false]);
}

#[test]
fn each_of_many_objects_is_lit_by_the_light_beside_it() {
    let (device, scene) = gl_device();
    let places: Vec<_> = (0..25).map(|index| (index % 5 * 12 - 24, index / 5 * 12 - 24)).collect();
    let first = add_square(&scene, 4.0, 0.0, Material::lit());
    for &(x, y) in &places {
        first.duplicate().unwrap().set_position([x as f32, y as f32]);
        scene
            .add_light([x as f32 + 0.5, y as f32 + 0.5, -1.0], Color::WHITE, 1.0)
            .edit_light_data(|it| it.attenuation = vec3(0.0, 0.0, 2.0));
    }
    for &(x, y) in places.iter() {
        assert_color(color_at(&device, x, y), [128; 3]);
    }
}

#[test]
fn spot_and_directional_lights_cast_filtered_shadows_also_from_outside_the_picture() {
    for is_spot in [false, true] {
        let (device, scene) = gl_device();
        add_square(&scene, 64.0, 0.0, Material::lit());
        let caster = add_square(&scene, 10.0, 0.0, Material::lit().with_culling(Culling::Front));
        caster.set_position([-45.0, 0.0, -45.0]);
        let light = scene.add_spot_light([-200.0, 0.0, -200.0], [0.0; 3], Color::WHITE, 283.0);
        light.edit_light_data(|data| {
            (data.light_type, data.outer_cone) = (if is_spot { LightType::Spot } else { LightType::Directional }, 15.0)
        });
        let unshaded = screenshot(&device);
        light.set_casts_shadows(true);
        light.edit_light_data(|data| data.shadows = data.shadows.map(|shadows| shadows.with_resolution(128)));
        let shaded = screenshot(&device);
        let row: Vec<u8> = (32..44).map(|x| shaded.pixel(x, 32).unwrap()[0]).collect();
        assert!(row[0] == 0 && row[11] > 150 && row.iter().any(|level| (10..150).contains(level)), "{row:?}");
        let far_from_it = (0..64).flat_map(|x| (0..20).map(move |y| (x, y)));
        assert!(
            unshaded.pixel(32, 32).unwrap()[0] > 150
                && far_from_it.into_iter().all(|(x, y)| shaded.pixel(x, y) == unshaded.pixel(x, y))
        );
        caster.edit_materials(|materials| materials[0].casts_shadows = false);
        assert!(screenshot(&device) == unshaded);
    }
}

#[test]
fn a_skinned_mesh_casts_the_shadow_of_its_pose() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 20.0, Material::lit());
    scene.add_directional_light([1.0, 0.0, 1.0], Color::WHITE).set_casts_shadows(true);
    let flag = crate::support::skinned_flag::add_flag(&scene);
    flag.play("up").unwrap();
    let is_dark = || [0, 10].map(|y| color_at(&device, 20, y)[0] == 0);
    assert_eq!(is_dark(), [true, false]);
    flag.set_frame(9.0);
    assert_eq!(is_dark(), [true, true]);
}

#[test]
fn the_sun_casts_shadows_however_remote_the_far_plane_is() {
    let (device, scene) = gl_device();
    let camera = scene.add_camera([0.0, 0.0, -100.0], [0.0; 3]);
    camera.set_near_and_far(0.125, 1e9);
    scene.set_active_camera(&camera).unwrap();
    add_square(&scene, 200.0, 0.0, Material::lit());
    add_square(&scene, 10.0, 0.0, Material::lit()).set_position([-20.0, 0.0, -20.0]);
    scene.add_directional_light([1.0, 0.0, 1.0], Color::WHITE).set_casts_shadows(true);
    assert_eq!([0, 12].map(|x| color_at(&device, x, 0)[0] == 0), [true, false]);
}

#[test]
fn a_spot_in_the_midst_of_a_scene_casts_shadows_on_its_far_side() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, Material::lit());
    add_square(&scene, 10.0, 0.0, Material::lit()).set_position([-20.0, 0.0, -20.0]);
    scene.add_cube(1.0).set_position([-90.0, 0.0, -90.0]);
    scene.add_spot_light([-60.0, 0.0, -60.0], [0.0; 3], Color::WHITE, 85.0).set_casts_shadows(true);
    assert_eq!([0, 12].map(|x| color_at(&device, x, 0)[0] == 0), [true, false]);
}

#[test]
fn a_billboard_shades_the_ground_from_any_height_and_never_itself() {
    for height in [15, 50] {
        let (device, scene) = gl_device();
        add_square(&scene, 64.0, 0.0, Material::lit());
        let billboard = scene.add_billboard([10.0, 10.0]);
        billboard.set_material(Material::lit());
        billboard.set_position([(25 - height) as f32, 0.0, -height as f32]);
        scene.add_directional_light([1.0, 0.0, 1.0], Color::WHITE).set_casts_shadows(true);
        let is_dark = [25, 22 - height, 28 - height].map(|x| color_at(&device, x, 0)[0] < 150);
        assert_eq!(is_dark, [true, false, false], "{height}");
    }
}
