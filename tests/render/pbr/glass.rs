//! Transmission and volume.

use super::alpha::{LIT_WALL, wall_and_caster};
use super::*;

/// Smooth glass that reflects nothing, and lets `share` of the light through.
fn glass(share: f32) -> Material {
    matt(share).with_pbr(|pbr| (pbr.roughness, pbr.transmission) = (0.0, 1.0))
}

/// A wall that is black where x is negative, and has a radiance of 0.6 elsewhere. The pane is in front of it.
fn pane_before_an_edge(material: Material) -> (Handle<Device>, Handle<SceneManager>, MeshNode) {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 50.0, unlit_pbr(linear_gray(0.6))).set_position([32.0, 0.0, 50.0]);
    let pane = add_square(&scene, 48.0, 0.0, material);
    (device, scene, pane)
}

#[test]
fn thin_glass_tints_what_is_behind_it_with_any_number_of_samples() {
    let (device, _, _) = pane_before_an_edge(glass(0.5));
    for samples in [1, 4] {
        device.video_driver().set_multisampling(samples);
        assert_gray(&device, [-1, 0], 0.0);
        assert_gray(&device, [0, 0], 0.3);
    }
}

#[test]
fn a_solid_absorbs_by_its_thickness_in_world_units() {
    let absorbing = glass(1.0).with_pbr(|pbr| {
        (pbr.thickness, pbr.attenuation_distance, pbr.attenuation_color) = (3.0, 3.0, linear_gray(0.5));
    });
    let (device, scene, pane) = pane_before_an_edge(absorbing);
    assert_gray(&device, [8, 0], 0.3);
    pane.set_scale([2.0; 3]);
    assert_gray(&device, [8, 0], 0.15);
    // Two instances share a batch, and neither may lose its scale there.
    scene.add_mesh(&pane.mesh()).set_transform(Transform::new([0.0, 0.0, 1.0], [-90.0, 0.0, 0.0], [2.0; 3]));
    assert_gray(&device, [8, 0], 0.15);
}

/// At 45 degrees, an index of 1.5 bends a ray by 16.9 degrees, which over 20 units moves it 5.8 sideways.
#[test]
fn a_solid_refracts_by_snells_law() {
    let (device, scene, pane) = pane_before_an_edge(glass(1.0));
    pane.remove();
    let prism = square_corners().map(|corner| corner.with_normal([1.0, 0.0, -1.0]));
    scene.add_mesh(&square_mesh(prism, glass(1.0).with_pbr(|pbr| pbr.thickness = 20.0)));
    assert_gray(&device, [4, 0], 0.0);
    assert_gray(&device, [7, 0], 0.6);
}

#[test]
fn rough_glass_blurs_an_edge_and_keeps_an_even_colour() {
    let (device, _, _) = pane_before_an_edge(glass(1.0).with_pbr(|pbr| pbr.roughness = 0.4));
    let [left, right] = [-2, 1].map(|x| color_at(&device, x, 0)[0]);
    assert!(20 < left && left < right && right < shown([0.6; 3])[0] - 20, "{left} {right}");
    assert_gray(&device, [20, 0], 0.6);
    assert_gray(&device, [-20, 0], 0.0);
}

#[test]
fn blended_things_show_behind_glass_and_in_front_of_it() {
    let (device, scene, _) = pane_before_an_edge(glass(0.5));
    let blended = unlit_pbr(linear_gray(0.4)).with_type(MaterialType::Alpha);
    let square = add_square(&scene, 16.0, 10.0, blended);
    assert_gray(&device, [-4, 0], 0.2);
    square.set_position([0.0, 0.0, -10.0]);
    assert_gray(&device, [-4, 0], 0.4);
}

#[test]
fn glass_shows_its_own_viewport_and_its_own_render_target() -> Result<()> {
    let (device, scene, _) = pane_before_an_edge(glass(0.5));
    let driver = device.video_driver();
    let target = driver.add_render_target("target", 16, 16)?;
    driver.begin_scene(Color::BLUE)?;
    driver.draw_into(&target, Color::BLACK, || scene.draw_all())?;
    driver.set_viewport(Viewport::new(0, 0, 16, 16))?;
    driver.draw_full_screen(&Material::unlit().with_texture(&target))?;
    driver.set_viewport(Viewport::new(32, 8, 32, 32))?;
    scene.draw_all()?;
    driver.end_scene()?;
    let picture = driver.screenshot()?;
    let pixel = |x, y| picture.pixel(x, y).map(|[r, g, b, _]| [r, g, b]).unwrap();
    assert_color(pixel(6, 8), [0; 3]);
    assert_color(pixel(10, 8), shown([0.3; 3]));
    assert_color(pixel(50, 24), shown([0.3; 3]));
    assert!(pixel(46, 24)[2] > 150);
    Ok(())
}

#[test]
fn only_the_opaque_parts_of_glass_cast_shadows() {
    let (device, scene, caster) = wall_and_caster(square_corners());
    caster.set_material(glass(1.0));
    assert_pixel(&device, [16, 0], LIT_WALL);
    caster.set_material(glass(1.0).with_map(MapKind::Transmission, halves(&scene, Color::BLACK, Color::WHITE)));
    assert_pixel(&device, [12, 0], [0; 3]);
    assert_pixel(&device, [20, 0], LIT_WALL);
}

#[test]
fn a_faded_pane_is_blended_and_its_opaque_twin_is_not() {
    let (device, scene, pane) = pane_before_an_edge(glass(0.25));
    pane.set_position([16.0, 24.0, 0.0]);
    let faded = scene.add_mesh(&pane.mesh());
    faded.set_transform(Transform::new([16.0, -24.0, -1.0], [-90.0, 0.0, 0.0], [1.0; 3]));
    faded.set_opacity(0.5);
    assert_gray(&device, [16, 16], 0.15);
    assert_pixel(&device, [16, -16], [shown([0.15; 3])[0].midpoint(shown([0.6; 3])[0]); 3]);
}

#[test]
fn glass_passes_on_light_brighter_than_white_under_an_hdr_camera() {
    let (device, scene) = gl_device();
    let lamp = matt(0.0).with_emissive(Color::WHITE).with_pbr(|pbr| pbr.emissive_strength = 10.0);
    add_square(&scene, 64.0, 50.0, lamp);
    let pane = add_square(&scene, 48.0, 0.0, glass(0.05));
    scene.active_camera().unwrap().set_hdr(Hdr::default());
    for (samples, roughness) in [(1, 0.0), (4, 0.5)] {
        device.video_driver().set_multisampling(samples);
        pane.edit_materials(|materials| materials[0].pbr_mut().roughness = roughness);
        assert_gray(&device, [0, 0], 0.5);
    }
}

#[test]
fn glass_is_transparent_in_a_render_target() -> Result<()> {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let pane = add_square(&scene, 64.0, 0.0, glass(0.6));
    let target = driver.add_render_target("target", 8, 8)?;
    driver.draw_into(&target, Color::BLACK.with_alpha(0.0), || scene.draw_all())?;
    add_square(&scene, 64.0, 10.0, unlit(Color::WHITE));
    pane.set_material(Material::unlit().with_texture(&target).with_type(MaterialType::Alpha));
    assert_pixel(&device, [0, 0], [153; 3]);
    Ok(())
}
