//! Ambient occlusion in a groove of two walls at right angles, where each hides half of the other's sky.

use super::*;

const RADIUS: f32 = 16.0;

/// Adds the groove, with its crease on the Y axis, under a white ambient light.
fn add_groove(stage: &Stage, material: &Material) -> [MeshNode; 2] {
    stage.scene.set_ambient_light(Color::WHITE);
    set_occlusion(stage, AmbientOcclusion::default().with_radius(RADIUS));
    [-1.0, 1.0].map(|side: f32| {
        let along = 50.0 * std::f32::consts::FRAC_1_SQRT_2;
        let wall = stage.square(100.0, [side * along, 0.0, -along], material.clone());
        wall.set_rotation([-90.0, side * 45.0, 0.0]);
        wall
    })
}

fn set_occlusion(stage: &Stage, occlusion: AmbientOcclusion) {
    stage.camera.set_hdr(plain().with_ambient_occlusion(occlusion));
}

fn light_at(stage: &Stage, x: f32) -> f32 {
    linear(at(&stage.picture(), x, 0.0)[0])
}

#[test]
fn a_crease_has_half_of_the_ambient_light_and_a_wall_beyond_the_radius_has_all() {
    on_each_preset(256, |stage| {
        add_groove(stage, &Material::lit());
        for is_perspective in [false, true] {
            if is_perspective {
                // This shows the same square at the crease's distance.
                stage.camera.set_perspective(2.0 * 0.32f32.atan().to_degrees());
            }
            let picture = stage.picture();
            assert_within(linear(at(&picture, 0.0, 0.0)[0]), 0.53, 0.04);
            let rising = [0.0, 3.0, 6.0, 14.0].map(|x| at(&picture, x, 0.0)[0]);
            assert!(rising.is_sorted_by(|a, b| a < b), "{rising:?}");
            assert_eq!([-31.9, -14.0, 14.0, 31.9].map(|x| at(&picture, x, 20.0)[0]), [255; 4]);
        }
        let crease = light_at(stage, 0.0);
        set_occlusion(stage, AmbientOcclusion::default().with_radius(RADIUS).with_intensity(2.0));
        assert_within(light_at(stage, 0.0), crease * crease, 0.01);
        set_occlusion(stage, AmbientOcclusion::default().with_radius(RADIUS / 4.0));
        assert_eq!(light_at(stage, 4.0), 1.0);
    });
}

#[test]
fn only_the_ambient_share_of_the_light_is_darkened() {
    on_each_preset(128, |stage| {
        let walls = add_groove(stage, &Material::lit());
        let open_share = light_at(stage, 0.0);
        let set_material = |material: Material| walls.iter().for_each(|wall| wall.set_material(material.clone()));

        // Half is emitted and half is ambient, as stored colours. The emitted half alone is a radiance of 0.214.
        stage.scene.set_ambient_light(Color::gray(0.5));
        set_material(Material::lit().with_emissive(Color::gray(0.5)));
        assert_within(light_at(stage, 0.0), 0.214 + 0.786 * open_share, 0.015);

        set_material(Material::unlit());
        assert_eq!(light_at(stage, 0.0), 1.0);

        // Each wall has the light at 45 degrees.
        set_material(Material::lit());
        stage.scene.set_ambient_light(Color::BLACK);
        stage.scene.add_directional_light([0.0, 0.0, 1.0], Color::WHITE);
        assert_color(at(&stage.picture(), 0.0, 0.0), [180; 3]);

        set_material(stage.shaded(
            "#include <color>\nout vec4 pixel; void main() {
                pixel = vec4(output_radiance(vec3(1.0)), output_opaque_alpha(vec3(1.0), vec3(0.25))); }",
        ));
        assert_within(light_at(stage, 0.0), 0.75 + 0.25 * open_share, 0.015);
    });
}

#[test]
fn what_is_in_front_of_a_crease_is_not_darkened_and_casts_no_halo() {
    for samples in [0, 4] {
        let stage = Stage::new(headless().size(128, 128).multisampling(samples));
        add_groove(&stage, &Material::lit());
        let open_share = light_at(&stage, 0.0);
        assert_within(open_share, 0.55, 0.06);

        let veil = stage.square(8.0, [0.0, 0.0, -60.0], Material::unlit());
        veil.set_opacity(0.5);
        assert_within(light_at(&stage, 0.0), 0.5 + 0.5 * open_share, 0.015);
        veil.remove();

        // The first square's edge lies over the crease, and the second lies over an open part of a wall.
        stage.square(8.0, [4.0, 0.0, -60.0], Material::lit());
        stage.square(4.0, [-24.0, 0.0, -60.0], Material::lit());
        assert_eq!([0.0, -21.9, -26.4].map(|x| light_at(&stage, x)), [1.0; 3]);
    }
}

#[test]
fn a_physically_based_crease_keeps_its_emission() {
    on_each_preset(128, |stage| {
        let walls = add_groove(stage, &Material::lit());
        let open_share = light_at(stage, 0.0);
        let quarter = Color::from_linear([0.25, 0.25, 0.25, 1.0]);
        let mut matt = Material::pbr(0.0, 1.0).with_color(quarter).with_emissive(quarter);
        matt.pbr_mut().specular = 0.0;
        for wall in walls {
            wall.set_material(matt.clone());
        }
        assert_within(light_at(stage, 24.0), 0.5, 0.01);
        assert_within(light_at(stage, 0.0), 0.25 + 0.25 * open_share, 0.01);
    });
}
