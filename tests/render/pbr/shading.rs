//! The reflection of each layer, and what the rest of a material does to it.

use super::*;

/// A wall in the beam of a white light that shines along the camera's axis. Its irradiance is π.
fn wall_lit_head_on(material: Material) -> (Handle<Device>, Handle<SceneManager>, MeshNode) {
    let (device, scene) = gl_device();
    scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    let wall = add_square(&scene, 64.0, 0.0, material);
    (device, scene, wall)
}

fn black(roughness: f32) -> Material {
    Material::pbr(0.0, roughness).with_color(Color::BLACK)
}

#[test]
fn a_white_surface_of_any_kind_reflects_all_of_an_even_light() {
    // Of the 0.04 that tone mapping takes off, a light of 0.5 gets half back.
    let (device, scene) = gl_device();
    scene.set_ambient_light(linear_gray(0.5));
    let ball = scene.add_sphere(30.0);
    let kinds = [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 1.0), (0.5, 0.6)];
    let plain = kinds.map(|(metallic, roughness)| Material::pbr(metallic, roughness));
    let cloth = matt(1.0).with_pbr(|pbr| (pbr.sheen_color, pbr.sheen_roughness) = (Color::WHITE, 0.7));
    let paint = matt(1.0).with_pbr(|pbr| pbr.clearcoat = 1.0);
    for material in plain.into_iter().chain([cloth, paint]) {
        ball.set_material(material);
        assert_gray(&device, [0, 0], 0.52);
        assert_gray(&device, [25, 0], 0.52);
    }
}

#[test]
fn diffuse_light_goes_by_the_albedo_and_the_cosine_in_linear_light() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, matt(0.5));
    let light = scene.add_directional_light([0.8, 0.0, 0.6], linear_gray(0.8));
    assert_gray(&device, [0, 0], 0.5 * 0.6 * 0.8);
    light.edit_light_data(|data| data.ambient = linear_gray(0.2));
    // An ambient light of 0.2 gets back 0.8 of the 0.04 that tone mapping takes off.
    assert_gray(&device, [0, 0], 0.5 * (0.6 * 0.8 + 0.2) + 0.032);
}

/// Head on, a highlight is F / (4 roughness⁴).
#[test]
fn a_highlight_follows_the_roughness_the_index_of_refraction_and_the_specular_values() {
    let (device, _, wall) = wall_lit_head_on(black(0.5));
    assert_gray(&device, [0, 0], 0.16);
    wall.set_material(black(0.4));
    assert_gray(&device, [0, 0], 0.39);
    wall.set_material(black(0.5).with_pbr(|pbr| pbr.ior = 2.0));
    assert_gray(&device, [0, 0], 0.45);
    wall.set_material(black(0.4).with_pbr(|pbr| (pbr.specular, pbr.specular_color) = (0.5, Color::RED)));
    assert_pixel(&device, [0, 0], shown([0.195, 0.0, 0.0]));
}

#[test]
fn a_clear_coat_adds_its_highlight_and_takes_four_percent() {
    let coated = matt(0.5).with_pbr(|pbr| (pbr.clearcoat, pbr.clearcoat_roughness) = (1.0, 0.5));
    assert_gray(&wall_lit_head_on(coated).0, [0, 0], 0.5 * 0.96 + 0.16);
}

#[test]
fn anisotropy_stretches_a_highlight_along_its_direction() {
    let (device, scene) = gl_device();
    let wall = add_square(&scene, 64.0, 0.0, black(0.5));
    scene.add_directional_light([-0.6, -0.6, 0.8], Color::WHITE).edit_light_data(|data| data.intensity = 8.0);
    let brightness = |degrees| {
        wall.set_material(black(0.5).with_pbr(|pbr| (pbr.anisotropy, pbr.anisotropy_degrees) = (1.0, degrees)));
        color_at(&device, 0, 0)[0]
    };
    // The light is up and to the right, so 45 degrees anticlockwise points at it.
    assert!(brightness(45.0) > brightness(-45.0) + 60);
    assert_eq!(brightness(0.0), brightness(90.0));
}

/// Each face of a film of index 1.22 on glass reflects 1%. The two cancel where the film is a quarter of a wavelength
/// thick, and add up to 4% where it is half of one.
#[test]
fn a_thin_film_interferes_by_its_thickness() {
    let (device, _, wall) = wall_lit_head_on(black(0.4));
    let green_with = |film_nm| {
        let film = |pbr: &mut marshlight::video::Pbr| {
            (pbr.iridescence, pbr.iridescence_ior, pbr.iridescence_max_nm) = (1.0, 1.2247, film_nm);
        };
        wall.set_material(black(0.4).with_pbr(film));
        color_at(&device, 0, 0)[1]
    };
    let bare = shown([0.39; 3])[1];
    // Only one wavelength cancels exactly, which leaves under a twentieth of the light.
    assert!(green_with(550.0 / 4.0 / 1.2247) < 38);
    assert!(green_with(550.0 / 2.0 / 1.2247).abs_diff(bare) < 8);
    assert!(green_with(0.0).abs_diff(bare) <= 2);
}

#[test]
fn emission_is_scaled_in_linear_light_and_an_unlit_surface_has_only_its_base_colour() {
    let (device, scene) = gl_device();
    let glowing = matt(0.3).with_emissive(linear_gray(0.1)).with_pbr(|pbr| pbr.emissive_strength = 5.0);
    let wall = add_square(&scene, 64.0, 0.0, glowing);
    assert_gray(&device, [0, 0], 0.5);
    wall.edit_materials(|materials| materials[0].lighting = false);
    assert_gray(&device, [0, 0], 0.3);
}

#[test]
fn the_back_of_a_two_sided_surface_is_lit_from_its_own_side_even_in_a_mirror() {
    let (device, scene) = gl_device();
    scene.add_directional_light([0.8, 0.0, 0.6], Color::WHITE);
    let mesh = square_mesh(square_corners(), matt(1.0).with_culling(Culling::None));
    let places = [(-24, 0.0, 1.0), (-8, 180.0, 1.0), (8, 0.0, -1.0), (24, 180.0, -1.0)];
    for (x, degrees, scale_x) in places {
        scene.add_mesh(&mesh).set_transform(Transform::new([x as f32, 0.0], [0.0, degrees, 0.0], [scale_x, 1.0, 1.0]));
    }
    for (x, ..) in places {
        assert_gray(&device, [x, 0], 0.6);
    }
}

#[test]
fn flat_shading_and_missing_normals_light_the_face() {
    let (device, scene) = gl_device();
    scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
    let with_normal = |normal: [f32; 3]| square_mesh(square_corners().map(|it| it.with_normal(normal)), matt(0.5));
    let tilted = scene.add_mesh(&with_normal([0.8, 0.0, -0.6]));
    assert_gray(&device, [0, 0], 0.3);
    tilted.edit_materials(|materials| materials[0].flat_shading = true);
    assert_gray(&device, [0, 0], 0.5);
    scene.add_mesh(&with_normal([0.0; 3])).set_position([20.0, 0.0]);
    assert_gray(&device, [20, 0], 0.5);
}

#[test]
fn a_line_is_lit_only_if_it_has_normals() -> Result<()> {
    let (device, scene) = gl_device();
    scene.add_directional_light([0.8, 0.0, 0.6], Color::WHITE);
    let material = matt(0.5).with_emissive(linear_gray(0.1)).with_culling(Culling::None);
    for (y, normal_z, radiance) in [(0, -1.0, 0.5 * 0.6 + 0.1), (8, 0.0, 0.5 + 0.1)] {
        let ends = [-16.0, 16.0].map(|x| Vertex::new([x, y as f32 + 0.5]).with_normal([0.0, 0.0, normal_z]));
        scene.add_mesh(&Mesh::new([MeshBuffer::new(&Geometry::lines(ends.into(), vec![0, 1])?, material.clone())]));
        assert_gray(&device, [0, y], radiance);
    }
    Ok(())
}

#[test]
fn vertex_colours_multiply_linear_light_and_tints_the_finished_colour() {
    let (device, scene) = gl_device();
    let even = square_corners().map(|corner| corner.with_color(linear_gray(0.5)));
    let ramp = square_corners().map(|corner| corner.with_color(Color::gray(corner.uv.x)));
    let [even, ramp] = [even, ramp].map(|corners| square_mesh(corners, unlit_pbr(linear_gray(0.8))));
    scene.add_mesh(&ramp);
    scene.add_mesh(&even).set_position([-20.0, 0.0]);
    let tinted = scene.add_mesh(&even);
    tinted.set_position([20.0, 0.0]);
    tinted.set_tint(Color::gray(0.5));
    assert_gray(&device, [0, 0], 0.8 * 8.5 / 16.0);
    assert_gray(&device, [-20, 0], 0.4);
    // A tint multiplies the finished pixel, and a radiance of 0.4 is the byte 162.
    assert_pixel(&device, [20, 0], [81; 3]);
}

#[test]
fn full_fog_has_the_same_colour_as_on_any_material() {
    let (device, scene, _) = wall_lit_head_on(matt(0.5).with_fog(true));
    scene.set_fog(Fog::linear(Color::rgb8(200, 100, 50), 10.0, 50.0));
    assert_pixel(&device, [0, 0], [200, 100, 50]);
}

#[test]
fn absurd_values_leave_the_emission_to_be_seen() {
    let (device, scene, wall) = wall_lit_head_on(matt(1.0));
    scene.set_ambient_light(Color::WHITE);
    let normals = plain_map(&scene, Color::rgb(0.8, 0.5, 0.9));
    for value in [f32::MAX, f32::MIN, 0.0, 1e-38, 1.0] {
        let material = matt(1.0).with_emissive(Color::WHITE).with_map(MapKind::Normal, normals.clone());
        wall.set_material(material.with_pbr(|pbr| {
            (pbr.roughness, pbr.normal_scale, pbr.ior, pbr.specular) = (value, value, value, value);
            (pbr.clearcoat, pbr.clearcoat_roughness, pbr.anisotropy, pbr.anisotropy_degrees) = (1.0, value, 1.0, value);
            (pbr.iridescence, pbr.iridescence_ior, pbr.iridescence_max_nm) = (1.0, value, value);
            (pbr.sheen_color, pbr.sheen_roughness) = (Color::gray(value), value);
            (pbr.transmission, pbr.thickness, pbr.attenuation_distance) = (0.5, value, value);
            pbr.attenuation_color = Color::gray(value);
        }));
        // A NaN would be drawn black.
        assert!(color_at(&device, 0, 0).iter().all(|&level| level > 200), "{value}");
    }
}

#[test]
fn the_values_are_animatable_on_physically_based_materials_only() -> Result<()> {
    let (_device, scene) = null_device();
    let geometry = Mesh::cube(1.0).buffers()[0].geometry().grab();
    let buffers = [Material::lit(), Material::lit(), matt(1.0)].map(|material| MeshBuffer::new(&geometry, material));
    let node = scene.add_mesh(&Mesh::new(buffers));
    Property::PBR_ROUGHNESS.set(&node, 0.25);
    assert_eq!([0, 2].map(|index| Property::PBR_ROUGHNESS.at(index).get(&node)), [None, Some(0.25)]);
    assert!(node.animatable_properties().iter().any(|property| property.name() == "pbr.roughness[2]"));
    assert!(node.animatable_property("pbr.normal_matrix").is_err());

    let mapped = matt(1.0).with_map(MapKind::Normal, plain_map(&scene, Color::WHITE));
    let scrolled = TextureMatrix::new([0.5, 0.0], 0.0, [1.0, 1.0]);
    node.set_material(mapped.clone());
    Property::PBR_NORMAL_MATRIX.set(&node, scrolled);
    assert_eq!(node.material_at(1).pbr, mapped.with_texture_matrix(scrolled).pbr);
    Ok(())
}

#[test]
fn twelve_lights_all_shine_with_their_intensity_and_range() {
    let (device, scene) = gl_device();
    add_square(&scene, 64.0, 0.0, matt(0.5));
    for _ in 0..12 {
        let light = scene.add_light([0.5, 0.5, -10.0], linear_gray(0.5), 1.0);
        light.edit_light_data(|data| data.attenuation = vec3(0.0, 0.0, 1.0));
        light.set_intensity(16.0);
        light.set_range(20.0);
    }
    // 0.5 × 12 × 0.5 × 16 / 10² × (1 − (10 / 20)⁴)
    assert_gray(&device, [0, 0], 0.45);
    assert_gray(&device, [18, 0], 0.0);
}

/// Irrlicht's materials give 0.5 × 0.3, which is the byte 38. Here the radiance is 0.214 × 0.0732 = 0.0157. It is raised
/// 93% of the way to √(0.0157 / 6.25), to 0.0476, which the curve turns into 0.0141.
#[test]
fn a_dim_ambient_light_leaves_neither_paint_nor_metal_black() {
    let (device, scene) = gl_device();
    scene.set_ambient_light(Color::gray(0.3));
    let square = add_square(&scene, 64.0, 0.0, Material::lit());
    for material in [matt(1.0), Material::pbr(1.0, 0.0)] {
        square.set_material(material.with_color(Color::gray(0.5)));
        assert_pixel(&device, [0, 0], [31; 3]);
    }
    square.set_material(matt(1.0));
    for (level, byte) in [(0.2, 50), (0.0, 0)] {
        scene.set_ambient_light(Color::gray(level));
        assert_pixel(&device, [0, 0], [byte; 3]);
    }
}
