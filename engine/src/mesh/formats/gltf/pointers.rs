//! The targets of animation channels: a node's own properties, and the JSON pointers of `KHR_animation_pointer`.

use std::collections::HashMap;
use std::f32::consts::FRAC_PI_4;
use std::ops::Range;

use super::document::Document;
use super::json::{at, extension, numbers_like};
use super::lights;
use super::material_properties::{BASE_COLOR_MAP, FACTORS, MAPS};
use super::materials::Materials;
use super::nodes::Tree;
use super::textures::transform_numbers;
use crate::base::Result;
use crate::io::Json;
use crate::mesh::model_data::{AnimatedValue, CameraValue, LightValue, MaterialValue, ModelData, ValueTarget};

/// What an animation channel changes. A node is an index into [`ModelData::nodes`].
pub(super) enum Target {
    Translation(usize),
    Rotation(usize),
    Scale(usize),
    /// A range of [`ModelData::weights`], from an accessor of scalars.
    Scalars(Range<usize>),
    /// A range of [`ModelData::weights`], from an accessor with as many components.
    Vector(Range<usize>),
    /// Something that the scene does not show, or that is not read.
    Nothing,
}

const LIGHT_VALUES: [(&str, LightValue, &[f32]); 5] = [
    ("color", LightValue::Color, &[1.0; 3]),
    ("intensity", LightValue::Intensity, &[1.0]),
    ("range", LightValue::Range, &[0.0]),
    ("spot/innerConeAngle", LightValue::InnerCone, &[0.0]),
    ("spot/outerConeAngle", LightValue::OuterCone, &[FRAC_PI_4]),
];

/// `None` for the width of the view, which follows the shape of the picture.
const CAMERA_VALUES: [(&str, Option<CameraValue>); 8] = [
    ("perspective/yfov", Some(CameraValue::FieldOfView)),
    ("perspective/znear", Some(CameraValue::Near)),
    ("perspective/zfar", Some(CameraValue::Far)),
    ("perspective/aspectRatio", None),
    ("orthographic/ymag", Some(CameraValue::HalfHeight)),
    ("orthographic/znear", Some(CameraValue::Near)),
    ("orthographic/zfar", Some(CameraValue::Far)),
    ("orthographic/xmag", None),
];

/// Where each property of `KHR_texture_transform` is among a transform's five numbers.
const TRANSFORM_PROPERTIES: [(&str, Range<usize>); 3] = [("offset", 0..2), ("rotation", 2..3), ("scale", 3..5)];

/// Resolves targets, and gives each animated value its channels in the model at its first use.
pub(super) struct Targets<'a> {
    document: &'a Document<'a>,
    tree: &'a Tree<'a>,
    materials: &'a Materials,
    model: &'a mut ModelData,
    /// The channels of each animated value, by the JSON pointer to it.
    channels: HashMap<String, Range<usize>>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(
        document: &'a Document<'a>,
        tree: &'a Tree<'a>,
        materials: &'a Materials,
        model: &'a mut ModelData,
    ) -> Self {
        Self { document, tree, materials, model, channels: HashMap::new() }
    }

    /// Resolves a channel's `target`. One that is not understood is reported.
    pub(super) fn resolve(&mut self, json: Json<'_>) -> Result<Target> {
        let (target, name) = if let Some(reference) = json.get("node").present() {
            let path = json.get("path").text()?;
            (self.node_target(self.tree.find(self.document, reference)?, path)?, path)
        } else if let Some(pointer) = extension(json, "KHR_animation_pointer").get("pointer").optional_text()? {
            (self.pointer_target(pointer)?, pointer)
        } else {
            return Ok(Target::Nothing);
        };
        Ok(target.unwrap_or_else(|| {
            self.document.omissions.add(&format!("the animation of {name:.120}"));
            Target::Nothing
        }))
    }

    fn pointer_target(&mut self, pointer: &str) -> Result<Option<Target>> {
        let root = self.document.root;
        let (owner, rest) = match pointer.strip_prefix("/extensions/KHR_lights_punctual") {
            Some(rest) => (extension(root, lights::EXTENSION), rest),
            None => (root, pointer),
        };
        let &["", array, index, path] = &rest.splitn(4, '/').collect::<Vec<_>>()[..] else { return Ok(None) };
        let Ok(index) = index.parse::<usize>() else { return Ok(None) };
        let Some(json) = owner.get(array).item(index) else { return Ok(None) };
        match (array, rest.len() == pointer.len()) {
            ("nodes", true) => self.node_target(self.tree.indices[index], path),
            ("materials", true) => self.material_target(index, json, path),
            ("cameras", true) => self.camera_target(index, json, path),
            ("lights", false) => self.light_target(index, json, path),
            _ => Ok(None),
        }
    }

    fn node_target(&mut self, node: usize, path: &str) -> Result<Option<Target>> {
        let mut weights = self.model.nodes[node].morph_weights.clone();
        Ok(match path {
            "translation" => Some(Target::Translation(node)),
            "rotation" => Some(Target::Rotation(node)),
            "scale" => Some(Target::Scale(node)),
            "weights" => Some(Target::Scalars(weights)),
            "extensions/KHR_node_visibility/visible" => {
                let rest = f32::from(self.model.nodes[node].is_visible);
                let targets = [ValueTarget::Visibility { node }];
                Some(Target::Scalars(self.channels(format!("/nodes/{node}"), &[rest], targets)))
            }
            _ => {
                let weight = path.strip_prefix("weights/").and_then(|index| weights.nth(index.parse().ok()?));
                weight.map(|weight| Target::Scalars(weight..weight + 1))
            }
        })
    }

    fn material_target(&mut self, index: usize, json: Json<'_>, path: &str) -> Result<Option<Target>> {
        let Some(material) = self.materials.converted_index(index) else { return Ok(Some(Target::Nothing)) };
        if let Some(factor) = FACTORS.iter().find(|factor| factor.path == path) {
            let rest = numbers_like(at(json, path), factor.default)?;
            let targets = [ValueTarget::Material { material, value: factor.value }];
            return Ok(Some(Target::Vector(self.channels(format!("/materials/{index}/{path}"), &rest, targets))));
        }
        let Some((map_path, property)) = path.split_once("/extensions/KHR_texture_transform/") else { return Ok(None) };
        let kind = match MAPS.into_iter().find(|&(_, other)| other == map_path) {
            Some((kind, _)) => Some(kind),
            None if map_path == BASE_COLOR_MAP => None,
            None => return Ok(None),
        };
        let Some((_, numbers)) = TRANSFORM_PROPERTIES.into_iter().find(|(name, _)| *name == property) else {
            return Ok(None);
        };
        let rest = transform_numbers(at(json, map_path))?;
        let targets = [ValueTarget::Material { material, value: MaterialValue::TextureTransform(kind) }];
        let first = self.channels(format!("/materials/{index}/{map_path}"), &rest, targets).start;
        Ok(Some(Target::Vector(first + numbers.start..first + numbers.end)))
    }

    fn light_target(&mut self, index: usize, json: Json<'_>, path: &str) -> Result<Option<Target>> {
        let Some((_, value, default)) = LIGHT_VALUES.into_iter().find(|row| row.0 == path) else { return Ok(None) };
        let Some(nodes) = self.tree.light_nodes.get(&index) else { return Ok(Some(Target::Nothing)) };
        let rest = numbers_like(at(json, path), default)?;
        let targets = nodes.iter().map(|&node| ValueTarget::Light { node, value });
        Ok(Some(Target::Vector(self.channels(format!("/lights/{index}/{path}"), &rest, targets))))
    }

    fn camera_target(&mut self, index: usize, json: Json<'_>, path: &str) -> Result<Option<Target>> {
        let Some((_, value)) = CAMERA_VALUES.into_iter().find(|row| row.0 == path) else { return Ok(None) };
        let (Some(value), Some(nodes)) = (value, self.tree.camera_nodes.get(&index)) else {
            return Ok(Some(Target::Nothing));
        };
        // A property that has no default can be animated only if the camera gives it.
        let Some(rest) = at(json, path).present() else { return Ok(None) };
        let targets = nodes.iter().map(|&node| ValueTarget::Camera { node, value });
        Ok(Some(Target::Vector(self.channels(format!("/cameras/{index}/{path}"), &[rest.float()?], targets))))
    }

    /// The channels of the value that `key` identifies. At its first use they start at `rest`, and drive `targets`.
    fn channels(&mut self, key: String, rest: &[f32], targets: impl IntoIterator<Item = ValueTarget>) -> Range<usize> {
        let ModelData { weights, animated_values, .. } = self.model;
        let channels = self.channels.entry(key).or_insert_with(|| {
            let channels = weights.len()..weights.len() + rest.len();
            weights.extend(rest);
            animated_values
                .extend(targets.into_iter().map(|target| AnimatedValue { target, channels: channels.clone() }));
            channels
        });
        channels.clone()
    }
}
