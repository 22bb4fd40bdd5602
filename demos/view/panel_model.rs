//! The panel's sections for a model's material variants, and for the values of a physically based material.

use marshlight::egui_0_33::egui::{ComboBox, Ui};
use marshlight::prelude::*;
use marshlight::video::Pbr;

use super::panel::section;

pub fn show_variants(ui: &mut Ui, node: &ModelNode) {
    const DEFAULT: &str = "The file's default";
    let Some(model) = node.model().filter(|model| !model.variant_names().is_empty()) else { return };
    section(ui, "Variants", |ui| {
        let current = node.variant();
        ComboBox::from_id_salt("variant").selected_text(current.as_deref().unwrap_or(DEFAULT)).show_ui(ui, |ui| {
            for name in std::iter::once(None).chain(model.variant_names().iter().map(|name| Some(name.as_str()))) {
                if ui.selectable_label(current.as_deref() == name, name.unwrap_or(DEFAULT)).clicked()
                    && let Err(error) = node.set_variant(name)
                {
                    log::warn!("{error}");
                }
            }
        });
    });
}

/// The names and values of a material's numbers: metal and roughness, and those others that are not the default.
pub fn numbers_of(pbr: &Pbr) -> Vec<(&'static str, f32)> {
    let optional = |pbr: &Pbr| {
        [
            ("Emissive strength", pbr.emissive_strength),
            ("Normal scale", pbr.normal_scale),
            ("Occlusion strength", pbr.occlusion_strength),
            ("IOR", pbr.ior),
            ("Specular", pbr.specular),
            ("Clearcoat", pbr.clearcoat),
            ("Coat roughness", pbr.clearcoat_roughness),
            ("Sheen roughness", pbr.sheen_roughness),
            ("Anisotropy", pbr.anisotropy),
            ("Anisotropy angle", pbr.anisotropy_degrees),
            ("Iridescence", pbr.iridescence),
            ("Iridescence IOR", pbr.iridescence_ior),
            ("Transmission", pbr.transmission),
            ("Thickness", pbr.thickness),
            ("Attenuation distance", pbr.attenuation_distance),
        ]
    };
    let mut numbers = vec![("Metallic", pbr.metallic), ("Roughness", pbr.roughness)];
    numbers.extend(changed(optional, pbr));
    numbers
}

/// The names and values of a material's colours that are not the default.
pub fn colors_of(pbr: &Pbr) -> impl Iterator<Item = (&'static str, Color)> {
    let all = |pbr: &Pbr| {
        [("Specular colour", pbr.specular_color), ("Sheen", pbr.sheen_color), ("Attenuation", pbr.attenuation_color)]
    };
    changed(all, pbr)
}

fn changed<T: PartialEq, const COUNT: usize>(
    values_of: fn(&Pbr) -> [T; COUNT],
    pbr: &Pbr,
) -> impl Iterator<Item = T> + use<T, COUNT> {
    let pairs = values_of(pbr).into_iter().zip(values_of(&Pbr::default()));
    pairs.filter(|(value, default)| value != default).map(|(value, _)| value)
}
