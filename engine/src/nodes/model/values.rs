//! Applies a model's scalar channels and its material variant to the nodes of one copy.
//!
//! The channels hold glTF's numbers: radians, linear colours, candela and lux. What they change does not count as an
//! edit that a scene file should save.

use std::f32::consts::PI;

use super::ModelLink;
use super::link::ROUNDING;
use crate::base::Color;
use crate::mesh::model::Content;
use crate::mesh::model_data::{AnimatedValue, CameraValue, LightValue, MaterialValue, ValueTarget, texture_matrix_of};
use crate::nodes::{DeformedMesh, Light};
use crate::scene::{Camera, Projection, SceneNode};
use crate::video::{LightData, Material};

/// The most numbers that a value has, which is those of a texture transform.
const MAX_NUMBERS: usize = 5;

type Numbers = [f32; MAX_NUMBERS];

impl ModelLink {
    /// Applies the channels that have changed since the last call.
    pub(super) fn apply_channels(&mut self, posed: &[f32]) {
        let model = self.model.grab();
        let channels = if self.shows_base { &self.base.morph_weights[..] } else { posed };
        for &index in &model.layout.morphed_nodes {
            if let Content::DeformedMesh { weights, .. } = &model.layout.nodes[index].content
                && let Some(part) = self.node(index).and_then(|node| node.downcast::<DeformedMesh>())
            {
                part.set_animated_weights(&channels[weights.clone()]);
            }
        }
        for value in &model.layout.animated_values {
            let mut has_changed = false;
            for channel in value.channels.clone() {
                let rest = self.base.morph_weights[channel];
                let is_moved = posed[channel].is_finite() && (posed[channel] - rest).abs() > ROUNDING * rest.abs();
                let number = if is_moved && !self.shows_base { posed[channel] } else { rest };
                has_changed |= std::mem::replace(&mut self.applied_values[channel], number) != number;
            }
            if has_changed {
                self.apply_value(value);
            }
        }
    }

    /// Gives the parts the materials of `variant`. A mesh buffer whose material is the same in both variants is left
    /// as it is.
    pub(super) fn switch_variant(&mut self, variant: Option<usize>) {
        let before = std::mem::replace(&mut self.variant, variant);
        let layout = &self.model.layout;
        for mesh in &layout.meshes {
            if mesh.materials.iter().all(|part| part.in_variant(before) == part.in_variant(variant)) {
                continue;
            }
            for node in mesh.nodes.iter().filter_map(|&index| self.node(index)) {
                edit_materials_untracked(&node, |materials| {
                    for (material, part) in materials.iter_mut().zip(&mesh.materials) {
                        let index = part.in_variant(variant);
                        if index != part.in_variant(before) {
                            *material = index.map(|index| self.model.materials[index].clone()).unwrap_or_default();
                        }
                    }
                });
            }
        }
        for value in &layout.animated_values {
            let is_moved =
                self.applied_values[value.channels.clone()] != self.base.morph_weights[value.channels.clone()];
            if is_moved && matches!(value.target, ValueTarget::Material { .. }) {
                self.apply_value(value);
            }
        }
    }

    fn apply_value(&self, value: &AnimatedValue) {
        let layout = &self.model.layout;
        let applied = &self.applied_values[value.channels.clone()];
        let numbers: Numbers = std::array::from_fn(|index| applied.get(index).copied().unwrap_or(0.0));
        match value.target {
            ValueTarget::Material { material, value } => self.apply_to_material(material, value, numbers),
            ValueTarget::Light { node, value } => {
                if let Some(light) = layout.nodes[node].light.and_then(|light| self.node(light)?.downcast::<Light>()) {
                    _ = light.with_mut_untracked(|light| set_light_value(&mut light.0, value, numbers));
                    light.refresh_kind_traits();
                }
            }
            ValueTarget::Camera { node, value } => {
                if let Some(camera) = layout.nodes[node].camera.and_then(|camera| self.node(camera)?.downcast()) {
                    _ = camera.with_mut_untracked(|camera: &mut Camera| set_camera_value(camera, value, numbers[0]));
                }
            }
            ValueTarget::Visibility { node } => {
                if let Some(node) = self.node(node) {
                    node.set_visible(numbers[0] > 0.5);
                }
            }
        }
    }

    fn apply_to_material(&self, index: usize, value: MaterialValue, numbers: Numbers) {
        let layout = &self.model.layout;
        for mesh in layout.material_users[index].iter().map(|&mesh| &layout.meshes[mesh]) {
            for node in mesh.nodes.iter().filter_map(|&node| self.node(node)) {
                edit_materials_untracked(&node, |materials| {
                    for (material, part) in materials.iter_mut().zip(&mesh.materials) {
                        if part.in_variant(self.variant) == Some(index) {
                            set_material_value(material, value, numbers);
                        }
                    }
                });
            }
        }
    }
}

fn edit_materials_untracked(node: &SceneNode, edit: impl FnOnce(&mut [Material])) {
    let were_edited = node.edits().materials;
    node.edit_materials(edit);
    node.edit_flags(|edits| edits.materials = were_edited);
}

fn opaque_color([r, g, b, ..]: Numbers) -> Color {
    Color::from_linear([r, g, b, 1.0])
}

fn set_material_value(material: &mut Material, value: MaterialValue, numbers: Numbers) {
    let [number, g, b, a, _] = numbers;
    match value {
        MaterialValue::BaseColor => material.color = Color::from_linear([number, g, b, a]),
        MaterialValue::Emissive => material.emissive = opaque_color(numbers),
        MaterialValue::AlphaCutoff => material.alpha_cutoff = number,
        MaterialValue::TextureTransform(None) => material.texture_matrix = texture_matrix_of(numbers),
        // The program has put one of Irrlicht's materials here, which has none of the other values.
        _ if material.pbr.is_none() => {}
        MaterialValue::TextureTransform(Some(kind)) => {
            if let Some(map) = material.pbr_mut().map_mut(kind) {
                map.matrix = texture_matrix_of(numbers);
            }
        }
        MaterialValue::SpecularColor => material.pbr_mut().specular_color = opaque_color(numbers),
        MaterialValue::SheenColor => material.pbr_mut().sheen_color = opaque_color(numbers),
        MaterialValue::AttenuationColor => material.pbr_mut().attenuation_color = opaque_color(numbers),
        MaterialValue::Metallic => material.pbr_mut().metallic = number,
        MaterialValue::Roughness => material.pbr_mut().roughness = number,
        MaterialValue::NormalScale => material.pbr_mut().normal_scale = number,
        MaterialValue::OcclusionStrength => material.pbr_mut().occlusion_strength = number,
        MaterialValue::EmissiveStrength => material.pbr_mut().emissive_strength = number,
        MaterialValue::Ior => material.pbr_mut().ior = number,
        MaterialValue::Specular => material.pbr_mut().specular = number,
        MaterialValue::Clearcoat => material.pbr_mut().clearcoat = number,
        MaterialValue::ClearcoatRoughness => material.pbr_mut().clearcoat_roughness = number,
        MaterialValue::ClearcoatNormalScale => material.pbr_mut().clearcoat_normal_scale = number,
        MaterialValue::SheenRoughness => material.pbr_mut().sheen_roughness = number,
        MaterialValue::Anisotropy => material.pbr_mut().anisotropy = number,
        MaterialValue::AnisotropyRotation => material.pbr_mut().anisotropy_degrees = number.to_degrees(),
        MaterialValue::Iridescence => material.pbr_mut().iridescence = number,
        MaterialValue::IridescenceIor => material.pbr_mut().iridescence_ior = number,
        MaterialValue::IridescenceMinThickness => material.pbr_mut().iridescence_min_nm = number,
        MaterialValue::IridescenceMaxThickness => material.pbr_mut().iridescence_max_nm = number,
        MaterialValue::Transmission => material.pbr_mut().transmission = number,
        MaterialValue::Thickness => material.pbr_mut().thickness = number,
        MaterialValue::AttenuationDistance => material.pbr_mut().attenuation_distance = number,
    }
}

fn set_light_value(light: &mut LightData, value: LightValue, numbers: Numbers) {
    let number = numbers[0];
    match value {
        LightValue::Color => {
            light.diffuse = opaque_color(numbers);
            light.specular = light.diffuse;
        }
        LightValue::Intensity => light.intensity = number / PI,
        LightValue::Range => light.range = (number > 0.0).then_some(number),
        LightValue::InnerCone => light.inner_cone = Some(number.to_degrees()),
        LightValue::OuterCone => light.outer_cone = number.to_degrees(),
    }
}

fn set_camera_value(camera: &mut Camera, value: CameraValue, number: f32) {
    match (value, &mut camera.projection) {
        (CameraValue::FieldOfView, Projection::Perspective { fov_degrees }) => *fov_degrees = number.to_degrees(),
        (CameraValue::HalfHeight, Projection::Orthographic { height }) => *height = 2.0 * number.abs(),
        (CameraValue::FieldOfView | CameraValue::HalfHeight, _) => {}
        (CameraValue::Near, _) => camera.near = number,
        (CameraValue::Far, _) => camera.far = number,
    }
}
