//! Bloom moves light and adds none, and looks the same at any size and wherever its source lies among the pixels.

use super::*;

fn set_bloom(stage: &Stage, strength: f32) {
    stage.camera.set_hdr(plain().with_bloom(Bloom::default().with_strength(strength)));
}

fn total_light(picture: &Image) -> f32 {
    picture.rgba().chunks(4).map(|pixel| linear(pixel[0])).sum()
}

#[test]
fn an_even_picture_stays_as_it_is_at_an_odd_size() {
    on_each_preset(101, |stage| {
        stage.square(80.0, [0.0; 3], stage.glowing([0.5; 3]));
        set_bloom(stage, 1.0);
        assert!(stage.picture().rgba().chunks(4).all(|pixel| pixel[0].abs_diff(188) <= 1));
    });
}

#[test]
fn a_pixel_keeps_what_the_strength_leaves_and_the_picture_keeps_all_its_light() {
    on_each_preset(320, |stage| {
        set_bloom(stage, 0.5);
        // A unit is five pixels. Next to nothing of one pixel's scattered half falls back on itself.
        let dot = stage.square(0.2, [0.1, 0.1, 0.0], stage.glowing([1.0; 3]));
        assert_color(at(&stage.picture(), 0.1, 0.1), [188; 3]);
        dot.remove();

        stage.square(8.0, [0.0; 3], stage.glowing([1.0; 3]));
        let picture = stage.picture();
        assert_within(total_light(&picture), 40.0 * 40.0, 24.0);
        let falling = [4.5, 8.0, 14.0, 31.0].map(|x| at(&picture, x, 0.0)[0]);
        assert!(falling.is_sorted_by(|a, b| a > b) && falling[3] <= 3, "{falling:?}");
    });
}

#[test]
fn the_glow_is_the_same_at_any_resolution() {
    let glow_at = |side| {
        let stage = Stage::new(headless().size(side, side));
        stage.square(4.0, [0.0; 3], stage.glowing([50.0; 3]));
        set_bloom(&stage, 0.1);
        let picture = stage.picture();
        // Each value is between the two pixels that meet at that distance.
        [5.0, 8.0, 12.0]
            .map(|x| [x - 0.01, x + 0.01].map(|x| f32::from(at(&picture, x, 0.0)[0])).iter().sum::<f32>() / 2.0)
    };
    let expected = glow_at(256);
    assert!(expected[2] > 10.0, "{expected:?}");
    for side in [128, 384, 704] {
        for (actual, expected) in glow_at(side).into_iter().zip(expected) {
            assert_within(actual, expected, 5.0);
        }
    }
}

#[test]
fn one_bright_pixel_glows_steadily_as_it_moves_and_no_more_however_bright() {
    on_each_preset(128, |stage| {
        set_bloom(stage, 0.5);
        let dot = stage.square(0.5, [0.25, 0.25, 0.0], stage.glowing([128.0; 3]));
        let glow_round = |x: f32| {
            dot.set_position([x, 0.25, 0.0]);
            let picture = stage.picture();
            [-6.0, 3.0, 10.0].map(|offset| at(&picture, x + offset, 0.25)[0])
        };
        let expected = glow_round(0.25);
        assert!(expected[0] > 10, "{expected:?}");
        dot.set_material(stage.glowing([60_000.0; 3]));
        for step in 0..9 {
            let actual = glow_round(0.25 + step as f32 / 2.0);
            assert!((0..3).all(|i| actual[i].abs_diff(expected[i]) <= 4), "{actual:?} is not {expected:?}");
        }
    });
}

#[test]
fn pixels_that_are_not_finite_spoil_no_others() {
    for samples in [0, 4] {
        let stage = Stage::new(headless().size(64, 64).multisampling(samples));
        stage.square(80.0, [0.0, 0.0, 5.0], stage.glowing([0.5; 3]));
        let source = "uniform float zero, top; out vec4 pixel; void main() { pixel = vec4(top / zero); }";
        for (x, top) in [(-20.5, 0.0), (0.5, -1.0), (20.5, 1.0)] {
            let material = stage.shaded(source).with_type(MaterialType::Alpha);
            material.shader.as_ref().unwrap().set("top", top).unwrap();
            stage.square(1.0, [x, 0.5, 0.0], material);
        }
        stage.camera.set_hdr(plain().with_bloom(Bloom::default()).with_ambient_occlusion(AmbientOcclusion::default()));
        let picture = stage.picture();
        for (x, y) in [(-19.0, 0.0), (2.0, 0.0), (20.0, 24.0), (-31.0, -31.0)] {
            assert_color(at(&picture, x, y), [188; 3]);
        }
    }
}

#[test]
fn the_background_takes_a_glow_and_gives_none() {
    on_each_preset(64, |stage| {
        set_bloom(stage, 1.0);
        let square = stage.square(8.0, [0.0; 3], unlit(Color::BLACK));
        let picture = stage.picture_over(Color::WHITE);
        assert_eq!([3.0, 4.0].map(|x| at(&picture, x, 0.0)), [[0; 3], [255; 3]]);
        square.set_material(stage.glowing([4.0, 0.0, 0.0]));
        let [red, green, blue] = at(&stage.picture_over(Color::BLUE), 5.0, 0.0);
        assert!(red > 60 && [green, blue] == [0, 255], "{red} {green} {blue}");
    });
}
