//! Surfaces under an environment.

use super::*;

/// Lights the scene with a radiance of 0.4 + 0.1 x + 0.2 y + 0.3 z.
fn set_slope(scene: &SceneManager) -> Result<()> {
    let slope = HdrImage::from_directions(128, |towards| [0.4 + towards.dot(vec3(0.1, 0.2, 0.3)); 3]);
    scene.set_environment(&scene.video_driver().create_environment("slope", slope)?)
}

fn set_even(scene: &SceneManager, radiance: f32) -> Result<()> {
    scene.set_environment(
        &scene.video_driver().create_environment("even", HdrImage::from_fn(1, 1, |_, _| [radiance; 3]))?,
    )
}

#[test]
fn a_white_sphere_of_any_kind_vanishes_in_an_even_environment() -> Result<()> {
    let (device, scene) = gl_device();
    set_even(&scene, 0.5)?;
    scene.add_environment_sky();
    let sphere = scene.add_sphere(30.0);
    for (metallic, roughness) in [(0.0, 0.0), (0.0, 1.0), (1.0, 0.0), (1.0, 0.45), (1.0, 1.0)] {
        sphere.set_material(Material::pbr(metallic, roughness));
        for &[r, g, b, _] in screenshot(&device).rgba().as_chunks::<4>().0 {
            assert_color([r, g, b], shown([0.5; 3]));
        }
    }
    Ok(())
}

#[test]
fn a_matt_surface_takes_two_thirds_of_a_slope_with_the_rotation_the_intensity_and_the_ambient_light() -> Result<()> {
    let (device, scene) = gl_device();
    set_slope(&scene)?;
    add_square(&scene, 16.0, 0.0, matt(1.0));
    assert_gray(&device, [0, 0], 0.4 - 0.2);
    // This turn takes +X to -Z, which the square faces.
    scene.set_environment_rotation([0.0, 90.0, 0.0]);
    assert_gray(&device, [0, 0], 0.467);
    scene.set_environment_intensity(0.5);
    scene.set_ambient_light(linear_gray(0.2));
    assert_gray(&device, [0, 0], 0.433);
    Ok(())
}

#[test]
fn a_mirror_shows_the_reflected_direction() -> Result<()> {
    let (device, scene) = gl_device();
    set_slope(&scene)?;
    let mirror = scene.add_mesh(&square_mesh(square_corners(), Material::pbr(1.0, 0.0)));
    for (rotation, radiance) in [([0.0, 0.0, 0.0], 0.1), ([0.0, 45.0, 0.0], 0.3), ([45.0, 0.0, 0.0], 0.6)] {
        mirror.set_rotation(rotation);
        assert_gray(&device, [0, 0], radiance);
    }
    Ok(())
}

#[test]
fn rough_grey_metal_reflects_by_the_split_sum_and_its_further_bounces() -> Result<()> {
    let (device, scene) = gl_device();
    set_even(&scene, 1.0)?;
    add_square(&scene, 16.0, 0.0, Material::pbr(1.0, 1.0).with_color(linear_gray(0.5)));
    // Seen head on, one bounce returns 1 - ln 2 of the light, and so 0.153 here. The further bounces add 0.088.
    assert_gray(&device, [0, 0], 0.241);
    Ok(())
}

#[test]
fn lines_are_lit_only_if_they_have_normals() -> Result<()> {
    let (device, scene) = gl_device();
    set_even(&scene, 0.5)?;
    for (y, normal_z, radiance) in [(0, -1.0, 0.3), (4, 0.0, 0.6)] {
        let end = |x: f32| Vertex::new([x, y as f32 + 0.5]).with_normal([0.0, 0.0, normal_z]);
        let line = Geometry::lines(vec![end(-8.0), end(8.0)], vec![0, 1])?;
        scene.add_mesh(&Mesh::new([MeshBuffer::new(&line, matt(0.6))]));
        assert_gray(&device, [0, y], radiance);
    }
    Ok(())
}
