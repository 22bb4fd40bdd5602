//! The panel's sections for the selected node: its transform, mixer, animators and materials.

use marshlight::egui_0_33::egui::{self, CollapsingHeader, Color32, DragValue, Grid, Label, Ui};
use marshlight::prelude::*;

use super::panel::section;
use super::panel_tree::title;
use super::{panel_mixer, panel_model};

/// Shows `node`. It must be the panel's only handle to that node, because one is subtracted from the reference count.
pub fn show(ui: &mut Ui, node: &SceneNode) {
    section(ui, "Node", |ui| {
        ui.horizontal(|ui| {
            let mut is_visible = node.is_visible();
            if ui.checkbox(&mut is_visible, "Visible").changed() {
                node.set_visible(is_visible);
            }
            ui.weak("Reference count");
            ui.label((node.reference_count() - 1).to_string());
        });
        Grid::new("transform").spacing([4.0, 3.0]).show(ui, |ui| {
            let step = (node.absolute_bounds().size().magnitude() / 200.0).max(0.01);
            edit_vector(ui, "Position", node.position(), step, |position| node.set_position(position));
            edit_vector(ui, "Rotation", node.rotation(), 0.5, |degrees| node.set_rotation(degrees));
            edit_vector(ui, "Scale", node.scale(), 0.01, |scale| node.set_scale(scale));
        });
    });
    if let Some(model) = node.as_model() {
        panel_model::show_variants(ui, &model);
    }
    if let Some(animated_mesh) = node.downcast::<AnimatedMesh>() {
        panel_mixer::show(ui, &animated_mesh);
    }
    let animators = node.animators();
    section(ui, "Animators", |ui| {
        if animators.is_empty() {
            ui.weak("None");
        }
        for animator in animators {
            let name = title(animator.type_name(), &animator.debug_name());
            let count = animator.reference_count() - 1;
            ui.add(Label::new(format!("{name}, count {count}")).truncate());
        }
    });
    for (index, material) in node.materials().iter().enumerate() {
        let header = CollapsingHeader::new(egui::RichText::new(format!("Material {index}")).strong());
        header.default_open(index == 0).show_unindented(ui, |ui| show_material(ui, material));
    }
}

fn edit_vector(ui: &mut Ui, name: &str, vector: Vec3, step: f32, set: impl FnOnce(Vec3)) {
    ui.weak(name);
    let mut edited = vector;
    let mut edit = |axis| ui.add_sized([58.0, 18.0], DragValue::new(&mut edited[axis]).speed(step)).changed();
    if [0, 1, 2].map(&mut edit).contains(&true) {
        set(edited);
    }
    ui.end_row();
}

fn show_material(ui: &mut Ui, material: &Material) {
    let file_of = |texture: &Handle<Texture>| {
        let name = texture.name().rsplit(['/', '\\']).next().unwrap_or_default();
        let (width, height) = texture.size();
        format!("{name}, {width}x{height}")
    };
    let lighting = match (material.lighting, &material.pbr) {
        (false, _) => "unlit".to_owned(),
        (true, Some(_)) => "physically based".to_owned(),
        (true, None) => format!("shininess {}", material.shininess),
    };
    let mut lines = vec![("Type".to_owned(), format!("{:?}, {lighting}", material.material_type))];
    for (name, texture) in [("Texture", &material.texture), ("Second", &material.second_texture)] {
        lines.extend(texture.as_ref().map(|texture| (name.to_owned(), file_of(texture))));
    }
    let Material { color, ambient, diffuse, specular, emissive, .. } = *material;
    let mut colors = vec![("Colour", color), ("Emissive", emissive)];
    match &material.pbr {
        Some(pbr) => {
            let numbers = panel_model::numbers_of(pbr);
            lines.extend(numbers.into_iter().map(|(name, number)| (name.to_owned(), format!("{number:.3}"))));
            lines.extend(pbr.maps().map(|(kind, map)| (format!("{kind:?} map"), file_of(&map.texture))));
            colors.extend(panel_model::colors_of(pbr));
        }
        None => colors.extend([("Ambient", ambient), ("Diffuse", diffuse), ("Specular", specular)]),
    }
    Grid::new("material").num_columns(2).show(ui, |ui| {
        for (name, value) in lines {
            ui.weak(name);
            ui.add(Label::new(value).truncate());
            ui.end_row();
        }
        for (name, color) in colors {
            let [r, g, b, a] = color.to_rgba8();
            ui.weak(name);
            ui.horizontal(|ui| {
                egui::color_picker::show_color(ui, Color32::from_rgb(r, g, b), egui::vec2(28.0, 14.0));
                ui.monospace(format!("{r:02x}{g:02x}{b:02x}{a:02x}"));
            });
            ui.end_row();
        }
    });
}
