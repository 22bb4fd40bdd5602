//! Everything that draws in the 3D scene gives its light to an HDR camera.

use super::*;

/// The stored colour 0.5 is a radiance of 0.214. Exposed twice as much, that is this byte.
const DOUBLED_GRAY: [u8; 3] = [175; 3];

#[test]
fn stored_colours_are_decoded_and_exposed_but_overlays_are_not() {
    on_each_preset(64, |stage| {
        let gray = Color::gray(0.5);
        stage.camera.set_hdr(plain().with_exposure(2.0));
        stage.square(8.0, [-24.0, 0.0, 0.0], unlit(gray));
        stage.scene.add_billboard([8.0, 8.0]).set_material(unlit(gray));
        let plane = stage.scene.add_sprite_plane([8.0, 8.0]);
        plane.set_position([12.0, 12.0, 0.0]);
        plane.add_color_rect([8.0, 8.0], gray).set_anchor([0.5, 0.5]);
        stage.scene.add_sprite_layer().add_color_rect([8.0, 8.0], gray);

        stage.driver.begin_scene(Color::BLACK).unwrap();
        stage.driver.draw_line([-30.0, 24.5, 0.0], [30.0, 24.5, 0.0], gray);
        stage.scene.draw_all().unwrap();
        stage.driver.draw_2d(|canvas| canvas.fill_rect(Rect::new(56.0, 0.0, 8.0, 64.0), gray)).unwrap();
        let picture = stage.driver.screenshot().unwrap();
        for (x, y) in [(-24.0, 0.0), (0.0, 0.0), (12.0, 12.0), (0.0, 24.0)] {
            assert_color(at(&picture, x, y), DOUBLED_GRAY);
        }
        assert_color(at(&picture, -31.0, -31.0), [128; 3]);
        assert_color(at(&picture, 30.0, 0.0), [128; 3]);
    });
}

#[test]
fn blending_mixes_light_and_additive_surfaces_add_beyond_white() {
    on_each_preset(64, |stage| {
        stage.square(8.0, [-16.0, 0.0, 0.0], unlit(Color::WHITE)).set_opacity(0.5);
        for z in [0.0, 1.0, 2.0] {
            stage.square(8.0, [0.0, 0.0, z], unlit(Color::WHITE).with_type(MaterialType::Additive));
        }
        assert_color(at(&stage.picture(), -16.0, 0.0), [188; 3]);
        stage.camera.set_hdr(Hdr::default().with_tone_mapping(ToneMapping::Reinhard));
        assert_color(at(&stage.picture(), 0.0, 0.0), [225; 3]);
    });
}

#[test]
fn a_users_shader_writes_stored_colours_however_it_is_spelled() {
    let stage = Stage::new(headless().size(64, 64));
    stage.camera.set_hdr(plain().with_exposure(2.0));
    let square = stage.square(8.0, [0.0; 3], Material::unlit());
    for source in [
        "out vec4 pixel; void main() { pixel = vec4(0.5, 0.5, 0.5, 0.0); } // No line break follows.",
        "#version 330 core\r\nlayout(location = 0) out highp vec3 color;\r\nvoid main(void) { color = vec3(0.5); }",
        "/* out vec4 old; */ void set(out float x) { x = 0.5; } out vec4 c;
         void main() { float x; set(x); c = vec4(x); if (x > 0.0) return; c = vec4(0.0); }",
        "#define scale 0.5\n#define color pixel\nout vec4 pixel; float srgb_to_linear(vec3 c) { return c.x; }
         void main() { color = vec4(srgb_to_linear(vec3(scale))); }",
        "#include <color>\nout vec4 pixel; void main() { pixel = vec4(linear_to_srgb(vec3(0.214)), 1.0); }",
        "#include <color>\nout vec4 pixel; void main() { pixel = vec4(output_stored(vec3(0.5)), 1.0); }",
        "void main() { gl_FragColor = vec4(0.5); }",
    ] {
        // Only some compilers still know `gl_FragColor`.
        match stage.driver.add_shader(None, ShaderSource::new("mine.frag", source)) {
            Ok(shader) => square.set_material(Material::unlit().with_shader(&shader)),
            Err(error) => assert!(source.contains("gl_FragColor"), "{error}"),
        }
        assert_color(at(&stage.picture_over(Color::RED), 0.0, 0.0), DOUBLED_GRAY);
    }
}

#[test]
fn a_physically_based_surface_looks_the_same_under_the_default_settings() {
    on_each_preset(64, |stage| {
        stage.scene.set_ambient_light(Color::gray(0.4));
        stage.scene.add_directional_light([1.0, -1.0, 1.0], Color::WHITE);
        stage.scene.add_mesh(&Mesh::cube(30.0).with_material(Material::pbr(0.3, 0.4))).set_rotation([30.0, 40.0, 0.0]);
        let [ordinary, high] = [None, Some(Hdr::default())].map(|hdr| {
            stage.camera.set_hdr(hdr);
            stage.picture_over(Color::BLUE)
        });
        assert!(at(&ordinary, 0.0, 0.0)[0] > 50);
        assert!(ordinary.rgba().iter().zip(high.rgba()).all(|(a, b)| a.abs_diff(*b) <= 1));
    });
}

#[test]
fn glass_passes_on_light_beyond_white_and_the_background() {
    for samples in [0, 4] {
        let stage = Stage::new(headless().size(64, 64).multisampling(samples));
        stage.camera.set_hdr(Hdr::default().with_tone_mapping(ToneMapping::Reinhard));
        stage.square(16.0, [-16.0, 0.0, 10.0], stage.glowing([8.0; 3]));
        let mut glass = Material::pbr(0.0, 0.0).with_color(Color::from_linear([0.5, 1.0, 1.0, 1.0]));
        glass.pbr_mut().transmission = 1.0;
        glass.pbr_mut().specular = 0.0;
        stage.square(60.0, [0.0; 3], glass);
        let picture = stage.picture_over(Color::rgb8(0, 100, 160));
        // Radiances of 4 and 8 become 4/5 and 8/9.
        assert_color(at(&picture, -16.0, 0.0), [231, 242, 242]);
        assert_color(at(&picture, 16.0, 0.0), [0, 100, 160]);
    }
}

#[test]
fn stored_colours_below_the_highlights_keep_their_bytes_under_the_default_settings() {
    on_each_preset(64, |stage| {
        stage.camera.set_hdr(Hdr::default());
        let square = stage.square(8.0, [0.0; 3], Material::unlit());
        for [r, g, b] in [[0, 0, 0], [32, 32, 32], [76, 61, 61], [220, 120, 10]] {
            square.set_material(unlit(Color::rgb8(r, g, b)));
            assert_color(at(&stage.picture(), 0.0, 0.0), [r, g, b]);
        }
    });
}

#[test]
fn tint_and_fog_are_alike_on_both_kinds_of_material_under_both_kinds_of_camera() {
    on_each_preset(64, |stage| {
        let tint = Color::rgb(1.0, 0.2, 1.0);
        // The squares are half way into the fog.
        stage.scene.set_fog(Fog::linear(Color::rgb8(20, 40, 60), 50.0, 150.0));
        stage.square(8.0, [-16.0, 0.0, 0.0], unlit(Color::rgb8(200, 100, 0)).with_fog(true)).set_tint(tint);
        let glowing = Material::pbr(0.0, 1.0).with_emissive(Color::rgb8(200, 100, 0));
        stage.square(8.0, [16.0, 0.0, 0.0], glowing.with_fog(true)).set_tint(tint);
        for hdr in [None, Some(Hdr::default())] {
            stage.camera.set_hdr(hdr);
            let picture = stage.picture();
            assert_color(at(&picture, -16.0, 0.0), [110, 30, 30]);
            assert_color(at(&picture, 16.0, 0.0), [110, 30, 30]);
        }
    });
}
