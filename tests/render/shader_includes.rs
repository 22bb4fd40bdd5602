//! Users' shaders that include the engine's lights, shadows, environment and fog.

use marshlight::video::Capabilities;
use marshlight::{Place, Result};

use crate::support::*;

const LIT_AND_FOGGED: &str = "#include <blinn_phong>
    #include <fog> // The material must ask for it.
    in vec3 v_position, v_normal; uniform vec3 paint; out vec4 pixel;
    void main() { pixel = vec4(apply_fog(blinn_phong(paint, v_position, v_normal), v_position), 1.0); }";

fn fragment(scene: &SceneManager, text: &str) -> Result<Handle<Shader>> {
    scene.video_driver().add_shader(None, ShaderSource::new("mine.frag", text))
}

fn add_wall(scene: &SceneManager, shader: &Handle<Shader>) -> MeshNode {
    add_square(scene, 64.0, 0.0, Material::lit().with_shader(shader))
}

/// Enough lights to be clustered, which give 0.4 of blue to the point `x`, `y` of the wall and none 5 away from it.
fn add_blue_lamps(scene: &SceneManager, x: f32, y: f32) {
    for _ in 0..20 {
        scene.add_light([x, y, -1.0], Color::BLUE, 0.02).set_range(5.0);
    }
}

#[test]
fn one_shader_follows_the_scenes_lights_shadows_and_fog() -> Result<()> {
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        let (device, scene) = gl_device();
        device.video_driver().set_capabilities(capabilities);
        let shader = fragment(&scene, LIT_AND_FOGGED)?;
        shader.set("paint", vec3(1.0, 0.5, 1.0))?;
        let wall = add_wall(&scene, &shader);
        scene.set_ambient_light(Color::rgb(0.2, 0.2, 0.0));
        assert_color(color_at(&device, 20, 0), [51, 26, 0]);

        let sun = scene.add_directional_light([0.8, 0.0, 0.6], Color::YELLOW);
        add_square(&scene, 8.0, 0.0, Material::lit()).set_position([-20.0, 0.0, -30.0]);
        assert_color(color_at(&device, 20, 0), [204, 102, 0]);
        sun.set_casts_shadows(true);
        assert_color(color_at(&device, 20, 0), [51, 26, 0]);
        add_blue_lamps(&scene, 20.5, 0.5);
        assert_color(color_at(&device, 20, 0), [51, 26, 102]);
        assert_color(color_at(&device, 20, 20), [204, 102, 0]);

        // The wall is a quarter of the way into the fog.
        scene.set_fog(Fog::linear(Color::BLUE, 50.0, 250.0));
        wall.edit_materials(|materials| materials[0].fog = true);
        assert_color(color_at(&device, 20, 20), [153, 77, 64]);
    }
    Ok(())
}

#[test]
fn a_shader_reads_the_environment_and_the_ambient_light() -> Result<()> {
    let text = "#include <environment>\nout vec4 pixel;
        void main() {
            vec2 mirror = environment_brdf(1.0, 0.0);
            float above = environment_radiance(vec3(0, 1, 0), 0.0).r;
            pixel = vec4(above, environment_irradiance(vec3(1, 0, 0)).r, 0.4 * (mirror.x + mirror.y), 1);
        }";
    for capabilities in [Capabilities::SOFTWARE, Capabilities::GPU] {
        let (device, scene) = gl_device();
        let driver = device.video_driver();
        driver.set_capabilities(capabilities);
        add_wall(&scene, &fragment(&scene, text)?);
        scene.set_ambient_light(Color::from_linear([0.2, 0.2, 0.2, 1.0]));
        assert_color(color_at(&device, 0, 0), [51, 51, 102]);

        // An upright surface faces half of the bright sky.
        let sky = HdrImage::from_directions(128, |towards| [if towards.y > 0.0 { 0.4 } else { 0.0 }; 3]);
        scene.set_environment(&driver.create_environment("sky", sky)?)?;
        assert_color(color_at(&device, 0, 0), [153, 102, 102]);
    }
    Ok(())
}

#[test]
fn a_highlight_is_that_of_the_engines_shader() -> Result<()> {
    let (device, scene) = gl_device();
    scene.add_light([5.0, 0.0, -30.0], Color::WHITE, 12.0);
    let wall = add_square(&scene, 64.0, 0.0, Material::lit().with_specular(Color::GREEN, 30.0));
    let expected = [0, 8, 16].map(|x| color_at(&device, x, 0));
    let text = "#version 330 core\n#include <blinn_phong>\nin vec3 v_position, v_normal; out vec4 pixel;
        void main() { pixel = vec4(blinn_phong(vec3(1), v_position, v_normal, vec3(0, 1, 0), 30.0), 1); }";
    wall.set_material(Material::unlit().with_shader(&fragment(&scene, text)?));
    for (x, expected) in [0, 8, 16].into_iter().zip(expected) {
        assert!(expected[1] > expected[0]);
        assert_color(color_at(&device, x, 0), expected);
    }
    Ok(())
}

#[test]
fn a_texture_that_only_the_loop_over_lights_reads_is_bound() -> Result<()> {
    let (device, scene) = gl_device();
    let text =
        "#include <lights>\n#include <lights>\nin vec3 v_position, v_normal; uniform sampler2D ramp; out vec4 pixel;
        void main() {
            pixel = vec4(0, 0, 0, 1);
            int count = light_count(v_position);
            for (int i = 0; i < count; i++) {
                Light light = light_at(i, v_position, normalize(v_normal));
                pixel.rgb += light.diffuse * textureLod(ramp, vec2(light.attenuation), 0.0).rgb;
            }
        }";
    let shader = fragment(&scene, text)?;
    shader.set("ramp", texture_of(&scene, "ramp", Color::rgb(0.2, 0.4, 1.0)))?;
    add_wall(&scene, &shader);
    scene.add_light([0.0, 0.0, -10.0], Color::YELLOW, 5.0);
    assert_color(color_at(&device, 0, 0), [51, 102, 0]);
    Ok(())
}

#[test]
fn a_vertex_shader_gets_the_lights_of_a_vertex_off_the_screen() -> Result<()> {
    let (device, scene) = gl_device();
    let vertex = "#include <blinn_phong>\nin vec3 a_position; uniform mat4 u_model, u_view_projection; out vec3 lit;
        void main() {
            vec4 position = u_model * vec4(a_position, 1);
            lit = blinn_phong(vec3(1), position.xyz, vec3(0, 0, -1));
            gl_Position = u_view_projection * position;
        }";
    let fragment = ShaderSource::new("mine.frag", "in vec3 lit; out vec4 pixel; void main() { pixel = vec4(lit, 1); }");
    let shader = device.video_driver().add_shader(Some(ShaderSource::new("mine.vert", vertex)), fragment)?;
    add_square(&scene, 200.0, 0.0, Material::lit().with_shader(&shader));
    for [x, y] in [[-100.0, -100.0], [-100.0, 100.0], [100.0, -100.0], [100.0, 100.0]] {
        add_blue_lamps(&scene, x, y);
    }
    assert_color(color_at(&device, 0, 0), [0, 0, 102]);
    Ok(())
}

#[test]
fn an_error_has_the_users_line() {
    let (_device, scene) = gl_device();
    for (text, line, word) in [
        ("#include <lights>\n#include <fog>\nvoid main() {\n oops = 1;\n}", 4, "oops"),
        ("#version 330\r\n#if 0\r\n#include <lights>\r\n#endif\r\nvoid main() { oops = 1; }", 5, "oops"),
        ("\n#include <lihgts>\nvoid main() {}", 2, "no chunk lihgts"),
        ("struct Light { int mine; };\n\n#include <lights>\nvoid main() {}", 3, ""),
    ] {
        let error = fragment(&scene, text).unwrap_err();
        assert_eq!((error.file(), error.place()), (Some("mine.frag".as_ref()), Some(Place::Line(line))), "{error}");
        assert!(error.cause().contains(word), "{error}");
    }
}

#[test]
fn a_shader_that_includes_nothing_keeps_its_own_names() -> Result<()> {
    let (device, scene) = gl_device();
    let text = "/*\n#include <fog>\n*/\n#if 0\n#include <other>\n#endif
        struct Light { float power; }; uniform float u_fog_color, light_count; out vec4 pixel;
        float fog_factor(vec3 position) { return u_fog_color; }
        void main() { pixel = vec4(fog_factor(vec3(0)), light_count, 0, 1); }";
    let shader = fragment(&scene, text)?;
    shader.set("u_fog_color", 0.2)?;
    shader.set("light_count", 0.4)?;
    add_wall(&scene, &shader).edit_materials(|materials| materials[0].fog = true);
    add_blue_lamps(&scene, 0.5, 0.5);
    assert_color(color_at(&device, 0, 0), [51, 102, 0]);
    Ok(())
}

#[test]
fn a_shader_with_includes_is_saved_as_it_was_written() -> Result<()> {
    let folder = Folder::new();
    let path = folder.write("lit.irr", "");
    {
        let (_device, scene) = null_device();
        let shader = fragment(&scene, LIT_AND_FOGGED)?;
        shader.set("paint", vec3(1.0, 0.5, 0.0))?;
        add_wall(&scene, &shader);
        scene.add_directional_light([0.8, 0.0, 0.6], Color::WHITE);
        scene.save_scene(&path)?;
    }
    assert!(!std::fs::read_to_string(&path).unwrap().contains("light_count"));
    let (device, scene) = gl_device();
    scene.load_scene(&path)?;
    assert_color(color_at(&device, 0, 0), [153, 77, 0]);
    Ok(())
}
