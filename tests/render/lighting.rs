//! Lights and fog, with colours worked out by hand.

use marshlight::Result;

use crate::support::*;

/// A white wall at z = 0, of two triangles.
fn wall() -> (Handle<Device>, Handle<SceneManager>, MeshNode) {
    let (device, scene) = gl_device();
    let wall = add_square(&scene, 64.0, 0.0, Material::lit());
    (device, scene, wall)
}

#[test]
fn with_no_light_a_lit_surface_shows_only_ambient_and_emissive_colour() {
    let (device, scene, wall) = wall();
    assert_color(color_at(&device, 0, 0), [0; 3]);
    scene.set_ambient_light(Color::rgb(0.2, 0.4, 0.0));
    wall.edit_materials(|materials| materials[0].emissive = Color::rgb(0.2, 0.0, 0.6));
    assert_color(color_at(&device, 0, 0), [102, 102, 153]);
}

#[test]
fn a_directional_light_goes_by_the_cosine_and_out_with_its_node() {
    let (device, scene, _) = wall();
    let light = scene.add_directional_light([0.8, 0.0, 0.6], Color::WHITE);
    assert_color(color_at(&device, 20, 20), [153; 3]);
    light.set_visible(false);
    assert_color(color_at(&device, 20, 20), [0; 3]);
}

#[test]
fn a_point_light_fades_pixel_by_pixel() {
    let (device, scene, _) = wall();
    scene.add_light([0.5, 0.5, -15.0], Color::WHITE, 12.0);
    assert_color(color_at(&device, 0, 0), [204; 3]);
    // 12 / 25 for the distance, times 15 / 25 for the angle.
    assert_color(color_at(&device, 20, 0), [73; 3]);
}

#[test]
fn a_spot_light_ends_at_its_cone() {
    let (device, scene, _) = wall();
    let spot = scene.add_spot_light([0.5, 0.5, -20.0], [0.5, 0.5, 0.0], Color::WHITE, 20.0);
    assert_color(color_at(&device, 0, 0), [255; 3]);
    // The cosine, 0.8, once for the distance, once for the angle, and twice for the falloff.
    assert_color(color_at(&device, 15, 0), [104; 3]);
    spot.edit_light_data(|data| data.outer_cone = 36.0);
    assert_color(color_at(&device, 15, 0), [0; 3]);
}

#[test]
fn a_highlight_is_added_after_the_texture() {
    let (device, scene, wall) = wall();
    scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    wall.set_material(
        Material::lit().with_texture(&texture_of(&scene, "black", Color::BLACK)).with_specular(Color::GREEN, 128.0),
    );
    assert_color(color_at(&device, 0, 0), [0, 255, 0]);
    assert!(color_at(&device, 31, 31)[1] < 20);
}

#[test]
fn a_ninth_light_puts_out_no_other() {
    let (device, scene, _) = wall();
    scene.add_light([0.5, 0.5, -10.0], Color::RED, 0.8);
    for count in 1..=9 {
        scene.add_light([0.5, 0.5, -50.0], Color::BLUE, 5.0);
        assert_color(color_at(&device, 0, 0), [20, 0, (25.5 * count as f32) as u8]);
    }
}

#[test]
fn intensity_range_and_inner_cone_are_saved() -> Result<()> {
    let (_device, scene) = null_device();
    let folder = Folder::new();
    let path = folder.write("lights.irr", "");
    let spot = scene.add_spot_light([0.0; 3], [0.0, 0.0, 1.0], Color::WHITE, 10.0);
    spot.set_intensity(2.5);
    spot.set_range(12.0);
    spot.set_inner_cone(20.0);
    let reloaded = |scene: &SceneManager| -> Result<_> {
        scene.save_scene(&path)?;
        let other = scene.create_scene_manager();
        other.load_scene(&path)?;
        let spot: LightNode = other.root().children()[0].downcast().unwrap();
        Ok((other, spot))
    };
    let (second_scene, second) = reloaded(&scene)?;
    assert_eq!(second.light_data(), spot.light_data());

    second.set_intensity(1.0);
    second.set_range(None);
    second.set_inner_cone(None);
    let (_third_scene, third) = reloaded(&second_scene)?;
    assert_eq!(third.light_data(), second.light_data());
    Ok(())
}

#[test]
fn fog_covers_only_the_materials_that_ask_for_it() {
    let (device, scene, wall) = wall();
    let fogs = [
        (Fog::linear(Color::RED, 50.0, 250.0), 64),
        (Fog::exp(Color::RED, 0.005), 100),
        (Fog::exp2(Color::RED, 0.005), 56),
    ];
    for (fog, red) in fogs {
        scene.set_fog(fog);
        wall.set_material(unlit(Color::BLUE));
        assert_color(color_at(&device, 0, 0), [0, 0, 255]);
        wall.set_material(unlit(Color::BLUE).with_fog(true));
        assert_color(color_at(&device, 0, 0), [red, 0, 255 - red]);
    }
}
