//! The panel's section for an animated mesh: its layers, with their clips, weights and masks, and its parameters.

use marshlight::egui_0_33::egui::{ComboBox, Grid, ProgressBar, Slider, SliderClamping, Ui};
use marshlight::nodes::MixerLayer;
use marshlight::prelude::*;

use super::model::FADE_MS;
use super::panel::section;

const SLIDER_WIDTH: f32 = 120.0;
const MAX_SPEED: f32 = 2.0;

pub fn show(ui: &mut Ui, node: &AnimatedMeshNode) {
    section(ui, "Mixer", |ui| {
        ui.spacing_mut().slider_width = SLIDER_WIDTH;
        let layers = node.layers();
        for &layer in &layers {
            Grid::new(("layer", layer.index())).num_columns(2).show(ui, |ui| show_layer(ui, node, layer));
            for clip in layer.playing() {
                let text = format!("{}  {:.2} s", clip.name, clip.time_ms as f64 / 1000.0);
                ui.add(ProgressBar::new(clip.weight * layer.weight()).desired_height(14.0).text(text));
            }
        }
        if ui.button("Add a layer").clicked() {
            let top = layers.last().map_or(0, |layer| layer.index());
            node.layer(top.saturating_add(1)).set_weight(1.0);
        }
        for name in node.parameter_names() {
            let mut value = node.parameter(&name);
            if ui.add(Slider::new(&mut value, -1.0..=1.0).clamping(SliderClamping::Never).text(&name)).changed() {
                node.set_parameter(&name, value);
            }
        }
    });
}

fn show_layer(ui: &mut Ui, node: &AnimatedMeshNode, layer: MixerLayer<'_>) {
    let current = layer.playing().into_iter().find(|clip| !clip.is_fading_out);
    ui.label(format!("Layer {}", layer.index()));
    ComboBox::from_id_salt(("clip", layer.index()))
        .selected_text(current.as_ref().map_or("None", |clip| &clip.name))
        .show_ui(ui, |ui| {
            if ui.selectable_label(current.is_none(), "None").clicked() {
                layer.stop(FADE_MS);
            }
            for (index, name) in node.clip_names().iter().enumerate() {
                if ui.selectable_label(layer.is_playing(name), format!("{}  {name}", index + 1)).clicked() {
                    warn_if_failed(layer.play(Motion::clip_at(index).with_fade_ms(FADE_MS)));
                }
            }
        });
    ui.end_row();

    let mut weight = layer.weight();
    ui.weak("Weight");
    if ui.add(Slider::new(&mut weight, 0.0..=1.0)).changed() {
        layer.set_weight(weight);
    }
    ui.end_row();

    let mut speed = layer.speed();
    ui.weak("Speed");
    if ui.add(Slider::new(&mut speed, -MAX_SPEED..=MAX_SPEED).clamping(SliderClamping::Edits)).changed() {
        layer.set_speed(speed);
    }
    ui.end_row();

    let mut is_additive = layer.is_additive();
    if ui.checkbox(&mut is_additive, "Additive").changed() {
        layer.set_additive(is_additive);
    }
    show_mask(ui, node, layer);
    ui.end_row();
}

fn show_mask(ui: &mut Ui, node: &AnimatedMeshNode, layer: MixerLayer<'_>) {
    const NO_MASK: &str = "All joints";
    let mesh = node.mesh();
    // Parents come first, so the first joint that a mask lets through is its top.
    let top = mesh.joint_names().find(|joint| layer.mask_weight(joint).is_ok_and(|weight| weight > 0.0));
    let is_masked = mesh.joint_names().any(|joint| layer.mask_weight(joint).is_ok_and(|weight| weight < 1.0));
    let selected = if is_masked { top.unwrap_or("No joints") } else { NO_MASK };
    ComboBox::from_id_salt(("mask", layer.index())).selected_text(selected).show_ui(ui, |ui| {
        if ui.selectable_label(!is_masked, NO_MASK).clicked() {
            layer.clear_mask();
        }
        for joint in mesh.joint_names() {
            if ui.selectable_label(joint == selected, joint).clicked() {
                warn_if_failed(layer.set_mask(joint));
            }
        }
    });
}

fn warn_if_failed(result: marshlight::Result<()>) {
    if let Err(error) = result {
        log::warn!("{error}");
    }
}
