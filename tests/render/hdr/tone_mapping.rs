//! Exposure and the curves, with and without a float target.

use super::*;

/// Radiances of 0.18, 1 and 4 through each curve's formula and then sRGB's.
const GRAYS: [(ToneMapping, [u8; 3]); 5] = [
    (ToneMapping::Neutral, [105, 240, 253]),
    (ToneMapping::Aces, [127, 226, 250]),
    (ToneMapping::Agx, [128, 202, 240]),
    (ToneMapping::Reinhard, [109, 188, 231]),
    (ToneMapping::None, [118, 255, 255]),
];

const COLUMNS: [f32; 3] = [-16.0, 0.0, 16.0];

fn check_grays(stage: &Stage, exposure: f32) {
    for (x, radiance) in COLUMNS.into_iter().zip([0.18, 1.0, 4.0]) {
        stage.square(8.0, [x, 0.0, 0.0], stage.glowing([radiance / exposure; 3]));
    }
    for (curve, expected) in GRAYS {
        stage.camera.set_hdr(Hdr::default().with_tone_mapping(curve).with_exposure(exposure));
        let picture = stage.picture();
        for (x, level) in COLUMNS.into_iter().zip(expected) {
            assert!(at(&picture, x, 0.0).iter().all(|byte| byte.abs_diff(level) <= 1), "{curve:?} at {x}");
        }
    }
}

#[test]
fn each_curve_maps_grays_as_its_formula_says() {
    on_each_preset(64, |stage| check_grays(stage, 1.0));
}

#[test]
fn exposure_multiplies_the_light_before_the_curve() {
    on_each_preset(64, |stage| check_grays(stage, 0.001));
    on_each_preset(64, |stage| check_grays(stage, 50.0));
}

#[test]
fn a_bright_colour_whitens_under_neutral_and_is_cut_off_with_no_curve() {
    on_each_preset(64, |stage| {
        stage.square(8.0, [0.0; 3], stage.glowing([2.0, 0.5, 0.1]));
        for (curve, expected) in [
            (ToneMapping::Neutral, [250, 154, 108]),
            (ToneMapping::Reinhard, [213, 156, 85]),
            (ToneMapping::None, [255, 188, 89]),
        ] {
            stage.camera.set_hdr(Hdr::default().with_tone_mapping(curve));
            assert_color(at(&stage.picture(), 0.0, 0.0), expected);
        }
        stage.camera.set_hdr(None);
        assert_color(at(&stage.picture(), 0.0, 0.0), [250, 154, 108]);
    });
}

#[test]
fn with_no_float_targets_each_surface_is_exposed_and_tone_mapped_and_nothing_blooms() {
    let mut capabilities = Capabilities::GPU;
    capabilities.float_render_targets = false;
    let stage = Stage::new(headless().size(64, 64).capabilities(capabilities));
    check_grays(&stage, 0.25);
    // White is a radiance of 1, which is exposed as 0.25.
    stage.square(8.0, [0.0, 16.0, 0.0], unlit(Color::WHITE));
    stage.camera.set_hdr(plain().with_exposure(0.25).with_bloom(Bloom::default().with_strength(1.0)));
    let picture = stage.picture_over(Color::rgb8(10, 20, 30));
    assert_color(at(&picture, 0.0, 16.0), [137; 3]);
    assert_eq!(at(&picture, 21.0, 0.0), [10, 20, 30]);
}

#[test]
fn a_very_bright_edge_is_still_smooth_with_multisampling() {
    for (radiance, exposure) in [(1.0, 1.0), (1000.0, 1.0), (1000.0, 0.01)] {
        let stage = Stage::new(headless().size(64, 64).multisampling(4));
        stage.camera.set_hdr(plain().with_exposure(exposure));
        // The right edge covers half of the pixel from 8 to 9, which is half of white's light.
        stage.square(17.0, [0.0; 3], stage.glowing([radiance; 3]));
        let picture = stage.picture();
        assert_eq!([7.0, 9.0].map(|x| at(&picture, x, 0.0)), [[255; 3], [0; 3]]);
        assert_color(at(&picture, 8.0, 0.0), [188; 3]);
    }
}

#[test]
fn a_bright_red_edge_on_blue_has_half_of_each() {
    let stage = Stage::new(headless().size(64, 64).multisampling(4));
    stage.square(17.0, [0.0; 3], stage.glowing([100.0, 0.0, 0.0]));
    assert_color(at(&stage.picture_over(Color::BLUE), 8.0, 0.0), [188, 0, 188]);
}
