//! An HDR scene among the rest of a frame: what is drawn before and after it, viewports, targets and failures.

use marshlight::Error;

use super::*;

fn every_effect(curve: ToneMapping) -> Hdr {
    Hdr::default()
        .with_tone_mapping(curve)
        .with_bloom(Bloom::default())
        .with_ambient_occlusion(AmbientOcclusion::default())
}

#[test]
fn what_was_drawn_before_keeps_its_bytes_where_nothing_covers_it() -> Result<()> {
    for samples in [0, 4] {
        let stage = Stage::new(headless().size(64, 64).multisampling(samples));
        let colors = Image::from_fn(64, 64, |x, y| {
            Color::rgb8((x % 16 * 17) as u8, (y % 16 * 17) as u8, (x / 16 * 68 + y / 16 * 17) as u8)
        });
        let backdrop =
            Material::unlit().with_texture(&stage.driver.add_texture("colors", &colors)?).with_filter(Filter::Nearest);
        for &curve in ToneMapping::ALL {
            for exposure in [1.0, 0.37, 1e-7, 1e9] {
                stage.camera.set_hdr(every_effect(curve).with_exposure(exposure));
                stage.driver.begin_scene(Color::BLACK)?;
                stage.driver.draw_full_screen(&backdrop)?;
                stage.scene.draw_all()?;
                assert!(stage.driver.screenshot()?.rgba() == colors.rgba(), "{curve:?} at {exposure}");
            }
        }
    }
    Ok(())
}

#[test]
fn a_faint_veil_leaves_the_background_nearly_as_it_was_under_any_curve() {
    on_each_preset(64, |stage| {
        stage.square(8.0, [0.0; 3], unlit(Color::gray(0.4))).set_opacity(0.01);
        for &curve in ToneMapping::ALL {
            stage.camera.set_hdr(Hdr::default().with_tone_mapping(curve));
            assert_color(at(&stage.picture_over(Color::rgb8(32, 90, 200)), 0.0, 0.0), [33, 90, 199]);
        }
    });
}

#[test]
fn each_half_of_a_split_screen_has_its_own_camera_and_no_glow_crosses() -> Result<()> {
    let stage = Stage::new(headless().size(64, 64).multisampling(4));
    stage.square(200.0, [0.0; 3], unlit(Color::gray(0.5)));
    stage.driver.begin_scene(Color::BLUE)?;
    for (viewport, hdr) in [
        (Viewport::new(0, 0, 32, 31), None),
        (Viewport::new(32, 1, 100, 30), Some(every_effect(ToneMapping::None).with_exposure(100.0))),
        (Viewport::new(3, 31, 29, 33), Some(every_effect(ToneMapping::None).with_exposure(2.0))),
        (Viewport::new(40, 40, 0, 0), Some(every_effect(ToneMapping::None))),
        (Viewport::new(63, 63, 1, 1), Some(every_effect(ToneMapping::None))),
    ] {
        stage.driver.set_viewport(viewport)?;
        stage.camera.set_hdr(hdr);
        stage.scene.draw_through(&stage.camera)?;
    }
    let picture = stage.driver.screenshot()?;
    for (x, y, expected) in [
        (31, 30, [128; 3]),
        (32, 30, [255; 3]),
        (31, 31, [175; 3]),
        (32, 31, [0, 0, 255]),
        (2, 63, [0, 0, 255]),
        (63, 63, [128; 3]),
    ] {
        let [r, g, b, _] = picture.pixel(x, y).unwrap();
        assert_color([r, g, b], expected);
    }
    Ok(())
}

#[test]
fn depth_from_before_hides_the_scene_and_the_scenes_hides_what_follows() -> Result<()> {
    let stage = Stage::new(headless().size(64, 64));
    let earlier = stage.square(8.0, [-16.0, 0.0, -5.0], unlit(Color::RED));
    stage.camera.set_hdr(None);
    stage.driver.begin_scene(Color::BLACK)?;
    stage.scene.draw()?;
    earlier.remove();
    stage.square(40.0, [0.0; 3], unlit(Color::gray(0.5)));
    stage.camera.set_hdr(plain().with_exposure(2.0).with_ambient_occlusion(AmbientOcclusion::default()));
    stage.scene.draw()?;
    stage.driver.draw_line([-32.0, 0.5, 5.0], [32.0, 0.5, 5.0], Color::gray(0.5));
    let picture = stage.driver.screenshot()?;
    for (x, expected) in [(-16.0, [255, 0, 0]), (0.0, [175; 3]), (24.0, [128; 3])] {
        assert_color(at(&picture, x, 0.0), expected);
    }
    Ok(())
}

#[test]
fn a_transparent_render_target_gets_the_scenes_coverage_and_a_post_effect_its_colours() -> Result<()> {
    let stage = Stage::new(headless().size(64, 64));
    stage.camera.set_hdr(plain().with_exposure(2.0));
    stage.square(16.0, [-16.0, 0.0, 0.0], unlit(Color::gray(0.5)));
    stage.square(16.0, [16.0, 0.0, 0.0], unlit(Color::gray(0.5))).set_opacity(0.5);
    let target = stage.driver.add_render_target("target", 32, 32)?;
    stage.driver.draw_into(&target, Color::BLACK.with_alpha(0.0), || stage.scene.draw())?;
    stage.driver.begin_scene(Color::BLUE)?;
    stage.driver.draw_full_screen(&Material::unlit().with_texture(&target).with_type(MaterialType::Alpha))?;
    let picture = stage.driver.screenshot()?;
    for (x, expected) in [(-16.0, [175; 3]), (0.0, [0, 0, 255]), (16.0, [88, 88, 215])] {
        assert_color(at(&picture, x, 0.0), expected);
    }

    let negative =
        "uniform sampler2D u_texture; in vec2 v_uv; out vec4 c; void main() { c = 1.0 - texture(u_texture, v_uv); }";
    stage.driver.begin_scene(Color::BLACK)?;
    stage.scene.draw()?;
    stage.driver.apply_post_effect(&stage.driver.add_shader(None, ShaderSource::new("negative.frag", negative))?)?;
    assert_color(at(&stage.driver.screenshot()?, -16.0, 0.0), [80; 3]);
    Ok(())
}

#[test]
fn an_error_or_a_panic_in_mid_scene_leaves_the_frame_ready_for_ordinary_drawing() -> Result<()> {
    let stage = Stage::new(headless().size(64, 64));
    stage.camera.set_hdr(every_effect(ToneMapping::Aces));
    let material = stage.glowing([1.0; 3]);
    let shader = material.shader.clone().unwrap();
    stage.square(8.0, [0.0; 3], material);
    for should_panic in [false, true] {
        shader.on_draw(
            move |_, _| if should_panic { panic!("on purpose") } else { Err(Error::new(ErrorKind::Io, "no")) },
        );
        stage.driver.begin_scene(Color::BLUE)?;
        assert_eq!(panics(|| assert!(stage.scene.draw().is_err())), should_panic);
        stage.driver.draw_2d(|canvas| canvas.fill_rect(Rect::new(0.0, 0.0, 8.0, 64.0), Color::gray(0.5)))?;
        let picture = stage.driver.screenshot()?;
        assert_color(at(&picture, -30.0, 0.0), [128; 3]);
        assert_color(at(&picture, 20.0, 0.0), [0, 0, 255]);
    }
    Ok(())
}

#[test]
fn a_callback_may_draw_into_a_render_target_in_mid_scene() -> Result<()> {
    let stage = Stage::new(headless().size(64, 64));
    stage.camera.set_hdr(plain().with_exposure(2.0));
    let target = stage.driver.add_render_target("target", 64, 64)?;
    let material = stage
        .shaded("uniform sampler2D u_texture; out vec4 c; void main() { c = texture(u_texture, vec2(0.5)); }")
        .with_texture(&target);
    let driver = stage.driver.grab();
    material.shader.as_ref().unwrap().on_draw(move |_, _| {
        driver.draw_into(&target, Color::RED, || driver.draw_full_screen(&unlit(Color::gray(0.5))))
    });
    stage.square(8.0, [0.0; 3], material);
    assert_color(at(&stage.picture(), 0.0, 0.0), [175; 3]);
    Ok(())
}

#[test]
fn the_null_driver_counts_an_hdr_scene_as_any_other() -> Result<()> {
    let stage = Stage::new(Device::builder().driver(DriverType::Null));
    stage.camera.set_hdr(every_effect(ToneMapping::Agx));
    stage.scene.add_cube(4.0);
    draw_frame_at(&stage.device, 0)?;
    assert_eq!(stage.driver.frame_stats().triangles, 12);
    Ok(())
}
