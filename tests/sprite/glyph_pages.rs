//! The pages that outline fonts are rasterised into, counted as text comes and goes.

use super::fonts::enlarged_hanzi;
use crate::support::*;

/// A glyph of this size takes about a ninth of a page.
const LARGE: f32 = 330.0;

fn page_count(device: &Device) -> usize {
    draw_frame_at(device, 0).unwrap();
    device.video_driver().gpu_resources().textures
}

#[test]
fn text_that_keeps_changing_reuses_its_page_and_other_text_keeps_its_glyphs() {
    let (device, scene, layer) = gl_device_2d();
    scene.add_billboard_text("B", &Font::default(), 20.0).set_position([-16.0, 0.0, 0.0]);
    layer.add_label("L", &Font::default()).set_position([16.0, 0.0]);
    let before = screenshot(&device);
    let changing = layer.add_label("W", &Font::default());
    changing.set_position([5000.0, 0.0]);
    let mut kept = Vec::new();
    for step in 0..30 {
        changing.set_font(&Font::default().with_size(LARGE + step as f32));
        // Each of these would keep a page of its own alive, if pages were only ever added to.
        kept.push(layer.add_label("x", &Font::default().with_size(8.0 + step as f32)));
        kept[step].set_position([5000.0, 0.0]);
        assert!(page_count(&device) <= 2, "at step {step}");
    }
    assert!(screenshot(&device) == before);
}

#[test]
fn pages_are_added_for_live_text_and_given_back_after_it() {
    let (device, scene) = null_device();
    let layer = scene.add_sprite_layer();
    let label = layer.add_label("ABCDEFGHKMNOPQRSUVWXYZ", &Font::default().with_size(LARGE + 100.0));
    assert!(page_count(&device) >= 3);
    label.set_text("W");
    for step in 0..20 {
        label.set_font(&Font::default().with_size(LARGE + step as f32));
        page_count(&device);
    }
    assert_eq!(page_count(&device), 1);
}

#[test]
fn a_new_glyph_costs_its_own_pixels() {
    let (device, _, layer) = gl_device_2d();
    let label = layer.add_label("abcdefghijklmnopqrstuvwxyz0123456789", &Font::default().with_size(10.0));
    page_count(&device);
    label.set_font(&Font::default().with_size(11.0));
    let allocated = allocation_counter::measure(|| _ = page_count(&device)).bytes_total;
    assert!(allocated < 1024 * 1024, "{allocated} bytes, where a page has 4 MiB");
}

#[test]
fn a_glyph_that_no_page_could_hold_is_magnified() {
    let (device, scene, layer) = gl_device_2d();
    let folder = Folder::new();
    let font = scene.font(folder.write("a.ttf", enlarged_hanzi(8))).unwrap().with_size(4096.0);
    layer.add_label("山", &font).set_scale([0.001; 2]);
    assert!(screenshot(&device).rgba().chunks(4).any(|pixel| pixel[0] > 200));
    assert_eq!(page_count(&device), 1);
}

#[test]
fn absurd_windows_sizes_and_spacings_do_not_overflow() {
    let (device, scene) = null_device();
    let layer = scene.add_sprite_layer();
    let small = layer.add_label("山", &scene.font(media("hanzi.ttf")).unwrap().with_size(12.0));
    small.set_outline(Color::BLACK, 0.01);
    let spread_out = layer.add_label(&".".repeat(600), &Font::default().with_size(-f32::MAX));
    spread_out.set_letter_spacing(f32::MAX);
    spread_out.set_line_height(f32::MAX);
    for (design, window) in [([1920.0, 1080.0], (1, 1)), ([1e9, 1.0], (64, 1)), ([0.01, 0.01], (64, 64))] {
        layer.set_design_resolution(design, FitPolicy::ShowAll);
        device.set_size(window.0, window.1).unwrap();
        assert!(page_count(&device) <= 2);
    }
}

#[test]
fn shrunken_text_in_a_trilinear_layer_keeps_its_ink_as_it_moves() {
    let (device, _, layer) = gl_device_2d();
    layer.set_filter(marshlight::video::Filter::Trilinear);
    let label = layer.add_label("l", &Font::default().with_size(96.0));
    // Its stroke is then about half a pixel wide, and could fall between two pixels' middles.
    label.set_scale([1.0 / 16.0; 2]);
    let inks = [0.0, 0.25, 0.5, 0.75].map(|x| {
        label.set_position([x, 0.0]);
        screenshot(&device).rgba().iter().step_by(4).map(|&red| u32::from(red)).sum::<u32>()
    });
    assert!(inks.iter().all(|&ink| ink > 300 && ink.abs_diff(inks[0]) < inks[0] / 5), "{inks:?}");
}
