//! Users' shaders, render targets and post effects.

use marshlight::prelude::*;
use marshlight::{ErrorKind, Place};

use crate::support::*;

fn fragment(scene: &SceneManager, text: &str) -> marshlight::Result<Handle<Shader>> {
    scene.video_driver().add_shader(None, ShaderSource::new("mine.frag", text))
}

#[test]
fn a_shader_has_typed_uniforms_and_a_callback_that_may_use_the_scene() {
    let (device, scene) = gl_device();
    let text = "uniform vec4 paint; uniform float level, unused; uniform sampler2D mask; in vec2 v_uv; out vec4 pixel;
        void main() { pixel = paint * level * texture(mask, v_uv); }";
    let shader = fragment(&scene, text).unwrap();
    shader.set("paint", Color::YELLOW).unwrap();
    shader.set("mask", texture_of(&scene, "mask", Color::rgb(1.0, 0.5, 1.0))).unwrap();
    shader.set("unused", 1.0).unwrap();
    assert!(shader.set("level", 1).unwrap_err().to_string().contains("is of type float, not int"));
    assert!(shader.set("levle", 1.0).unwrap_err().to_string().contains("mine.frag"));
    let left = add_square(&scene, 8.0, 0.0, Material::unlit().with_shader(&shader));
    left.duplicate().unwrap().set_position([16.0, 0.0]);
    let weak = left.downgrade();
    let held = left.grab();
    shader.on_draw(move |shader, draw| {
        shader.set("level", if draw.to_world.w.x == held.position().x { 1.0 } else { 0.5 })
    });
    assert_color(color_at(&device, 0, 0), [255, 128, 0]);
    assert_color(color_at(&device, 16, 0), [128, 64, 0]);
    drop((left, device));
    assert!(weak.upgrade().is_none() && shader.set("level", 1.0).unwrap_err().kind() == ErrorKind::Closed);
}

#[test]
fn a_compile_error_has_the_users_file_and_line_and_leaves_nothing_behind() {
    let (device, scene) = gl_device();
    let folder = Folder::new();
    let good =
        folder.write("good.frag", "\u{feff}#version 330 core\r\nout vec4 pixel;\r\nvoid main() { pixel = vec4(1); }");
    for (start, line) in [("", 3), ("// Mine.\n#version 330 core\n", 5)] {
        let bad = folder.write("bad.glsl", format!("{start}void main() {{\n\n  oops = 1;\n}}"));
        for error in [device.video_driver().shader(Some(&bad), &good), device.video_driver().shader(None, &bad)]
            .map(Result::unwrap_err)
        {
            assert_eq!(
                (error.file(), error.place(), error.cause().contains("oops")),
                (Some(&*bad), Some(Place::Line(line)), true),
                "{error}"
            );
        }
    }
    assert_eq!(device.video_driver().gpu_resources().programs, 0);
    let text = "in vec3 a_position; in vec2 a_second_uv;
        void main() { gl_Position = vec4(a_position.xz + a_second_uv, 0, 1); }";
    let vertex = folder.write("own.vert", text);
    add_square(
        &scene,
        1.0,
        0.0,
        Material::unlit().with_shader(&device.video_driver().shader(Some(&vertex), &good).unwrap()),
    );
    assert_eq!([14, 18].map(|x| color_at(&device, x, 0)[0]), [255, 0]);
}

#[test]
fn a_render_target_holds_an_upright_picture_that_keeps_its_levels_and_its_alpha() {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let other = scene.create_scene_manager();
    let target = driver.add_render_target("tv", 16, 8).unwrap();
    let camera = other.add_camera([0.0, 0.0, -10.0], [0.0; 3]);
    camera.set_orthographic(8.0);
    add_square(&other, 4.0, 0.0, unlit(Color::rgb8(128, 128, 128))).set_position([-6.0, 2.0]);
    other.add_sprite_layer().add_color_rect([99.0; 2], Color::RED);
    add_square(&scene, 64.0, 0.0, Material::unlit().with_texture(&target).with_type(MaterialType::Alpha));
    add_square(&scene, 64.0, 5.0, unlit(Color::BLUE));
    assert_eq!(color_at(&device, -24, 16), [0, 0, 255]);
    driver.draw_into(&target, Color::TRANSPARENT, || other.draw_through(&camera)).unwrap();
    assert_eq!(
        [(-24, 16), (-24, -16), (-8, 16)].map(|(x, y)| color_at(&device, x, y)),
        [[128; 3], [0, 0, 255], [0, 0, 255]]
    );

    assert!(driver.draw_into(&target, Color::RED, || driver.end_scene()).is_err());
    assert!(driver.draw_into(&texture_of(&scene, "plain", Color::RED), Color::RED, || Ok(())).is_err());
    assert_eq!((color_at(&device, -24, 16), driver.screen_size()), ([128; 3], (64, 64)));
    driver.draw_into(&target, Color::BLACK, || scene.draw()).unwrap();
}

#[test]
fn a_post_effect_redraws_the_viewport() {
    let (device, scene) = gl_device();
    add_square(&scene, 16.0, 0.0, unlit(Color::RED)).set_position([-24.0, 24.0]);
    let invert = fragment(
        &scene,
        "uniform sampler2D u_texture; in vec2 v_uv; out vec4 pixel; void main() { pixel = 1.0 - texture(u_texture, v_uv); }",
    );
    let driver = device.video_driver();
    driver.begin_scene(Color::BLACK).and_then(|()| scene.draw_all()).unwrap();
    driver.set_viewport(Viewport::new(0, 0, 32, 48)).and_then(|()| driver.apply_post_effect(&invert?)).unwrap();
    let picture = driver.screenshot().unwrap();
    let expected = [[0, 255, 255, 255], [255; 4], [0, 0, 0, 255], [0, 0, 0, 255]];
    assert_eq!([(15, 15), (15, 16), (32, 8), (8, 48)].map(|(x, y)| picture.pixel(x, y).unwrap()), expected);
}

#[test]
fn set_knows_the_declarations_with_or_without_a_compiler() {
    let text = "struct Lamp { vec3 color; }; // uniform float old;
        uniform highp float weights[3], idle = max(1.0, 2.0); uniform Lamp lamp; /* uniform int older; */
        uniform vec2[2] spare; out vec4 pixel;
        void main() { pixel = vec4(lamp.color * vec3(weights[0], weights[1], weights[2]) / 2.0, 1); }";
    for (device, scene) in [null_device(), gl_device()] {
        let shader = fragment(&scene, text).unwrap();
        for name in ["weights", "weights[3]", "idle[0]", "old", "older", "pixel", "main", "spare[0]", ""] {
            assert!(shader.set(name, 1.0).is_err(), "{name}");
        }
        assert!(shader.set("idle", 1).is_err() && shader.set("weights[1]", true).is_err());
        for (name, value) in [("weights[0]", 2.0), ("weights[2]", 1.0), ("idle", 0.0)] {
            shader.set(name, value).unwrap();
        }
        shader.set("lamp.color", vec3(1.0, 1.0, 1.0)).and(shader.set("spare[1]", vec2(0.0, 0.0))).unwrap();
        add_square(&scene, 8.0, 0.0, Material::unlit().with_shader(&shader));
        if device.video_driver().driver_type() == DriverType::OpenGl {
            assert_color(color_at(&device, 0, 0), [255, 0, 128]);
        }
    }
}

#[test]
fn the_engines_inputs_and_uniforms_must_have_their_own_types() {
    let (device, _scene) = gl_device();
    let fragment = ShaderSource::new("mine.frag", "out vec4 pixel; void main() { pixel = vec4(1); }");
    for (text, cause) in [
        ("in vec4 a_position; void main() { gl_Position = a_position; }", "a_position must be of type vec3"),
        ("uniform vec4 u_eye; void main() { gl_Position = u_eye; }", "u_eye must be of type vec3"),
    ] {
        let vertex = Some(ShaderSource::new("mine.vert", text));
        let error = device.video_driver().add_shader(vertex, fragment.clone()).unwrap_err().to_string();
        assert!(error.starts_with("mine.vert") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_shader_sees_nothing_of_the_engines_own_uniforms_or_of_earlier_textures() {
    let (device, scene) = gl_device();
    let text = "uniform vec4 u_diffuse; uniform float u_ambient; uniform sampler2D u_texture; out vec4 pixel;
        void main() { pixel = u_diffuse * u_ambient * texture(u_texture, vec2(0)); }";
    let shader = fragment(&scene, text).unwrap();
    shader.set("u_diffuse", Color::YELLOW).and(shader.set("u_ambient", 0.5)).unwrap();
    add_square(&scene, 64.0, 5.0, Material::unlit().with_texture(&texture_of(&scene, "blue", Color::BLUE)));
    add_square(&scene, 8.0, 0.0, Material::lit().with_shader(&shader));
    assert_color(color_at(&device, 0, 0), [128, 128, 0]);
}

#[test]
fn a_render_target_shows_a_glow_and_a_solid_shader_as_the_screen_would() {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let brown = Color::rgb(0.5, 0.25, 0.0);
    let target = driver.add_render_target("tv", 8, 8).unwrap();
    add_square(&scene, 64.0, 5.0, unlit(Color::BLUE));
    let screen = add_square(&scene, 64.0, 0.0, Material::unlit().with_texture(&target));
    let glow = unlit(brown).with_type(MaterialType::Additive);
    driver.draw_into(&target, Color::TRANSPARENT, || driver.draw_full_screen(&glow)).unwrap();
    assert_color(color_at(&device, 0, 0), [128, 64, 0]);

    let shader = fragment(&scene, "out vec4 pixel; void main() { pixel = vec4(0.5, 0.25, 0, 0); }").unwrap();
    driver.draw_into(&target, Color::BLACK, || driver.apply_post_effect(&shader)).unwrap();
    screen.edit_materials(|materials| materials[0].material_type = MaterialType::Alpha);
    assert_color(color_at(&device, 0, 0), [128, 64, 0]);
}

#[test]
fn render_targets_nest_and_the_device_may_close_inside_one() {
    let (device, scene) = gl_device();
    let driver = device.video_driver();
    let [outer, inner] = ["outer", "inner"].map(|name| driver.add_render_target(name, 8, 8).unwrap());
    let nested = || {
        driver.draw_into(&inner, Color::YELLOW, || Ok(()))?;
        driver.draw_full_screen(&unlit(Color::rgb(0.0, 1.0, 1.0)).with_texture(&inner))
    };
    driver.draw_into(&outer, Color::RED, nested).unwrap();
    add_square(&scene, 8.0, 0.0, Material::unlit().with_texture(&outer));
    assert_eq!(color_at(&device, 0, 0), [0, 255, 0]);
    let closing = move || {
        drop(device);
        Ok(())
    };
    let outcome = driver.draw_into(&outer, Color::RED, || driver.draw_into(&inner, Color::RED, closing));
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Closed);
}

#[test]
fn a_post_effect_is_not_held_to_the_limits_on_image_files() -> marshlight::Result<()> {
    let (device, scene) = gl_device();
    let mut limits = device.file_system().limits();
    limits.image_side = 8;
    device.file_system().set_limits(limits);
    let red = fragment(&scene, "out vec4 pixel; void main() { pixel = vec4(1.0, 0.0, 0.0, 1.0); }")?;
    let driver = device.video_driver();
    driver.begin_scene(Color::BLACK)?;
    driver.apply_post_effect(&red)?;
    assert_eq!(driver.screenshot()?.pixel(20, 20), Some([255, 0, 0, 255]));
    Ok(())
}

#[test]
fn a_shader_may_be_given_more_textures_than_it_samples() -> marshlight::Result<()> {
    let text = "uniform sampler2D maps[40]; out vec4 pixel;
        void main() { pixel = texture(maps[0], vec2(0.0)) * texture(maps[1], vec2(0.0)); }";
    for (device, scene) in [null_device(), gl_device()] {
        let shader = fragment(&scene, text)?;
        let red = texture_of(&scene, "red", Color::RED);
        for index in 0..40 {
            shader.set(&format!("maps[{index}]"), red.grab())?;
        }
        let driver = device.video_driver();
        driver.begin_scene(Color::BLACK)?;
        driver.apply_post_effect(&shader)?;
        if driver.driver_type() == DriverType::OpenGl {
            assert_eq!(driver.screenshot()?.pixel(20, 20), Some([255, 0, 0, 255]));
        }
    }
    Ok(())
}

/// So that the browser's test of these shaders holds the translator to what desktop GLSL really does.
#[test]
fn the_shaders_that_a_browser_must_translate_are_valid_here() -> Result<()> {
    let (device, _scene) = gl_device();
    for (name, text) in desktop_glsl::SHADERS {
        assert_color(desktop_glsl::color_of(&device.video_driver(), name, text)?, desktop_glsl::EXPECTED);
    }
    Ok(())
}
