//! Physically based materials, from ufbx's one description of Lambert, Phong and the tools' own shaders.
//!
//! In FBX a texture replaces the value of its slot, where in the engine it multiplies it.

use std::collections::HashMap;

use ufbx::{Exporter, MaterialMap, ShaderType};

use super::Document;
use super::space::finite_or;
use super::textures::Textures;
use crate::base::{Color, Result};
use crate::mesh::MaterialData;
use crate::mesh::formats::derived_images::OpacityChannel;
use crate::mesh::formats::derived_images::metallic_roughness::MetallicRoughnessMaps;
use crate::mesh::model_data::ModelData;
use crate::video::{Culling, MapKind, MaterialType, Pbr, TextureMap};

/// How a file's colours are stored. FBX does not say, so it follows from the tool.
#[derive(Clone, Copy)]
pub(super) enum ColorSpace {
    Linear,
    Srgb,
}

impl ColorSpace {
    pub(super) fn of_tool(document: &Document<'_>) -> Self {
        let metadata = &document.scene.metadata;
        let is_blender = matches!(metadata.exporter, Exporter::BlenderBinary | Exporter::BlenderAscii);
        if is_blender || metadata.original_application.name.contains("Maya") { Self::Linear } else { Self::Srgb }
    }

    /// The colour `rgb`, with its light multiplied by `factor`.
    pub(super) fn color(self, rgb: [f64; 3], factor: f32) -> Color {
        let [r, g, b] = rgb.map(|channel| finite_or(channel, 0.0).clamp(0.0, 1.0));
        let [r, g, b, _] = match self {
            Self::Linear => [r, g, b, 1.0],
            Self::Srgb => Color::rgb(r, g, b).to_linear(),
        };
        let [r, g, b] = [r, g, b].map(|channel| (channel * factor).clamp(0.0, 1.0));
        Color::from_linear([r, g, b, 1.0])
    }
}

/// The materials that the meshes use. Each is converted at its first use.
pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    textures: Textures<'a>,
    converted: Vec<MaterialData>,
    /// Keyed by the material's id and, if a texture of it reads the mesh's second uv set, by that set's name.
    by_id: HashMap<(Option<u32>, Option<String>), usize>,
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        Self { document, textures: Textures::new(document), converted: Vec::new(), by_id: HashMap::new() }
    }

    /// The index of `material` as it lies on `mesh`. `None` gives a plain white one.
    pub(super) fn find(&mut self, material: Option<&ufbx::Material>, mesh: &ufbx::Mesh) -> Result<usize> {
        let textures = || material.iter().flat_map(|it| it.textures.iter()).flat_map(|it| &it.texture.file_textures);
        self.document.budget.spend::<usize>(textures().count().saturating_mul(mesh.uv_sets.len() + 1))?;
        let is_read = |set: &&ufbx::UvSet| {
            *set.name != *mesh.uv_sets[0].name && textures().any(|texture| *texture.uv_set == *set.name)
        };
        if mesh.uv_sets.iter().skip(2).any(|set| is_read(&set)) {
            self.document.omissions.add("a mesh's third uv set");
        }
        let second_uv_set = mesh.uv_sets.get(1).filter(is_read).map(|set| &*set.name);
        let key = (material.map(|material| material.element.element_id), second_uv_set.map(str::to_owned));
        if let Some(&index) = self.by_id.get(&key) {
            return Ok(index);
        }
        let converted = match material {
            Some(source) => {
                Conversion { document: self.document, textures: &mut self.textures, source, second_uv_set }.run()?
            }
            None => MaterialData { pbr: Some(Box::default()), ..MaterialData::default() },
        };
        self.by_id.insert(key, self.converted.len());
        self.converted.push(converted);
        Ok(self.converted.len() - 1)
    }

    pub(super) fn normal_map(&self, material: usize) -> Option<&TextureMap<String>> {
        self.converted[material].pbr.as_ref()?.map(MapKind::Normal)
    }

    pub(super) fn finish(self, model: &mut ModelData) {
        model.images = self.textures.images.into_images_of(&self.converted);
        model.materials = self.converted;
    }
}

fn number(slot: &MaterialMap, default: f32) -> f32 {
    if slot.has_value { finite_or(slot.value_vec4.x, default) } else { default }
}

fn fraction(slot: &MaterialMap, default: f32) -> f32 {
    number(slot, default).clamp(0.0, 1.0)
}

fn rgb(slot: &MaterialMap, default: f64) -> [f64; 3] {
    let ufbx::Vec4 { x, y, z, .. } = slot.value_vec4;
    match (slot.has_value, slot.value_components) {
        (false, _) => [default; 3],
        (true, 1) => [x; 3],
        (true, _) => [x, y, z],
    }
}

fn mean(slot: &MaterialMap, default: f64) -> f32 {
    finite_or(rgb(slot, default).iter().sum::<f64>() / 3.0, default as f32).clamp(0.0, 1.0)
}

fn has_texture(slot: &MaterialMap) -> bool {
    slot.texture_enabled && slot.texture.is_some()
}

/// The conversion of one material.
struct Conversion<'a, 'b> {
    document: &'a Document<'a>,
    textures: &'b mut Textures<'a>,
    source: &'b ufbx::Material,
    second_uv_set: Option<&'b str>,
}

impl Conversion<'_, '_> {
    fn run(mut self) -> Result<MaterialData> {
        let source = self.source;
        let mut pbr = Pbr::default();
        let mut material = MaterialData {
            name: Some(source.element.name.to_string()).filter(|name| !name.is_empty()),
            lighting: !source.features.unlit.enabled,
            culling: if source.features.double_sided.enabled { Culling::None } else { Culling::Back },
            ..MaterialData::default()
        };
        self.read_base_color(&mut material, &mut pbr)?;
        self.read_opacity(&mut material, &mut pbr)?;
        self.read_emission(&mut material, &mut pbr)?;
        self.read_metalness_and_roughness(&mut pbr)?;
        self.read_specular(&mut pbr)?;
        self.read_normal_map(&mut pbr)?;
        pbr.set_map(MapKind::Occlusion, self.map(&source.pbr.ambient_occlusion)?);
        if !self.is_lambert_or_phong() {
            self.read_layers(&mut pbr)?;
        }
        self.report_omissions();
        material.pbr = Some(Box::new(pbr));
        Ok(material)
    }

    fn is_lambert_or_phong(&self) -> bool {
        matches!(self.source.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong)
    }

    fn color_space(&self) -> ColorSpace {
        if self.is_lambert_or_phong() { ColorSpace::of_tool(self.document) } else { ColorSpace::Linear }
    }

    fn map(&mut self, slot: &MaterialMap) -> Result<Option<TextureMap<String>>> {
        self.textures.map(slot, self.second_uv_set)
    }

    fn read_base_color(&mut self, material: &mut MaterialData, pbr: &mut Pbr<String>) -> Result<()> {
        let slots = &self.source.pbr;
        let mut color = rgb(&slots.base_color, 0.8);
        if let Some(map) = self.map(&slots.base_color)? {
            color = [1.0; 3];
            lay_base_texture(&map, material, pbr);
            material.texture = Some(map.texture);
        }
        material.color = self.color_space().color(color, fraction(&slots.base_factor, 1.0));
        Ok(())
    }

    fn read_opacity(&mut self, material: &mut MaterialData, pbr: &mut Pbr<String>) -> Result<()> {
        let ufbx::Material { fbx, pbr: slots, element, .. } = self.source;
        let mut map = self.map(&slots.opacity)?;
        if self.is_lambert_or_phong() || self.source.shader_type == ShaderType::BlenderPhong {
            // Whatever the slots' names say, tools put maps of opacity there.
            for slot in [&fbx.transparency_color, &fbx.transparency_factor] {
                if map.is_none() {
                    map = self.map(slot)?;
                }
            }
        }
        if let Some(map) = map {
            let is_base_texture = material.texture.as_ref() == Some(&map.texture);
            if material.texture.is_none() {
                lay_base_texture(&map, material, pbr);
            } else if map.matrix != material.texture_matrix || map.uv_set != pbr.base_color_uv_set {
                self.document.omissions.add("an opacity map's own placement");
            }
            let channel = if is_base_texture { OpacityChannel::Alpha } else { OpacityChannel::Automatic };
            self.textures.images.apply_opacity(material, &map.texture, channel);
            return Ok(());
        }
        let opacity = if !self.is_lambert_or_phong() {
            mean(&slots.opacity, 1.0)
        } else if let Some(opacity) = element.props.find_prop("Opacity") {
            // Maya keeps transparency in the colour and 3ds Max in the factor, but both write the result here.
            finite_or(opacity.value_vec4.x, 1.0).clamp(0.0, 1.0)
        } else {
            // Exporters that write full transparency mean none.
            let transparency = fraction(&fbx.transparency_factor, 0.0) * mean(&fbx.transparency_color, 1.0);
            if transparency < 1.0 { 1.0 - transparency } else { 1.0 }
        };
        if opacity < 1.0 {
            material.color.a = opacity;
            material.material_type = MaterialType::Alpha;
        }
        Ok(())
    }

    fn read_emission(&mut self, material: &mut MaterialData, pbr: &mut Pbr<String>) -> Result<()> {
        let slots = &self.source.pbr;
        let map = self.map(&slots.emission_color)?;
        let color = if map.is_some() { [1.0; 3] } else { rgb(&slots.emission_color, 0.0) };
        let factor = number(&slots.emission_factor, 1.0).max(0.0);
        material.emissive = self.color_space().color(color, factor.min(1.0));
        pbr.emissive_strength = factor.max(1.0);
        pbr.set_map(MapKind::Emissive, map);
        Ok(())
    }

    fn read_metalness_and_roughness(&mut self, pbr: &mut Pbr<String>) -> Result<()> {
        let slots = &self.source.pbr;
        pbr.metallic = fraction(&slots.metalness, 0.0);
        pbr.roughness = fraction(&slots.roughness, if self.is_lambert_or_phong() { 1.0 } else { 0.5 });
        let metalness = self.map(&slots.metalness)?;
        let gloss = self.map(&slots.glossiness)?;
        // Phong's map is of shininess.
        let is_gloss = gloss.is_some() || self.is_lambert_or_phong();
        let roughness = if gloss.is_some() { gloss } else { self.map(&slots.roughness)? };
        let packed = self.textures.images.pack(MetallicRoughnessMaps {
            metalness: metalness.as_ref().map(|map| &*map.texture),
            roughness: roughness.as_ref().map(|map| &*map.texture),
            is_gloss,
        });
        if let (Some(packed), Some(mut map)) = (packed, roughness.or(metalness)) {
            if packed.has_metalness {
                pbr.metallic = 1.0;
            }
            if packed.has_roughness {
                pbr.roughness = 1.0;
            }
            map.texture = packed.name;
            pbr.set_map(MapKind::MetallicRoughness, map);
        }
        Ok(())
    }

    fn read_specular(&mut self, pbr: &mut Pbr<String>) -> Result<()> {
        let slots = &self.source.pbr;
        let map = self.map(&slots.specular_color)?;
        if self.is_lambert_or_phong() {
            // The tools' default highlight, a half, stands for an ordinary dielectric's. Lambert has none.
            let brightness = if map.is_some() { 1.0 } else { mean(&slots.specular_color, 0.0) };
            pbr.specular = (2.0 * brightness * fraction(&slots.specular_factor, 1.0)).min(1.0);
        } else {
            pbr.specular = fraction(&slots.specular_factor, 1.0);
            if map.is_none() {
                pbr.specular_color = ColorSpace::Linear.color(rgb(&slots.specular_color, 1.0), 1.0);
            }
            pbr.ior = number(&slots.specular_ior, 1.5).max(1.0);
        }
        pbr.set_map(MapKind::SpecularColor, map);
        Ok(())
    }

    fn read_normal_map(&mut self, pbr: &mut Pbr<String>) -> Result<()> {
        let ufbx::Material { fbx, pbr: slots, shader_type, .. } = self.source;
        let strength = number(&fbx.bump_factor, 1.0);
        if let Some(map) = self.map(&fbx.normal_map)? {
            pbr.set_map(MapKind::Normal, map);
            if *shader_type == ShaderType::BlenderPhong && strength > 0.0 {
                pbr.normal_scale = strength;
            }
            return Ok(());
        }
        // These slots may hold heights or normals.
        let slot = if has_texture(&slots.normal_map) { &slots.normal_map } else { &fbx.bump };
        if let Some(mut map) = self.map(slot)?
            && let Some(name) = self.textures.images.normal_map(&map.texture, 1.0)
        {
            map.texture = name;
            pbr.set_map(MapKind::Normal, map);
        }
        Ok(())
    }

    /// Reads what only physically based shaders have.
    fn read_layers(&mut self, pbr: &mut Pbr<String>) -> Result<()> {
        let slots = &self.source.pbr;
        let factors = [
            (&slots.transmission_factor, MapKind::Transmission),
            (&slots.coat_factor, MapKind::Clearcoat),
            (&slots.coat_roughness, MapKind::ClearcoatRoughness),
        ];
        let mut values = [0.0; 3];
        for (value, (slot, kind)) in values.iter_mut().zip(factors) {
            let map = self.map(slot)?;
            *value = if map.is_some() { 1.0 } else { fraction(slot, 0.0) };
            pbr.set_map(kind, map);
        }
        [pbr.transmission, pbr.clearcoat, pbr.clearcoat_roughness] = values;

        let sheen_map = self.map(&slots.sheen_color)?;
        let sheen = if sheen_map.is_some() { [1.0; 3] } else { rgb(&slots.sheen_color, 0.0) };
        pbr.sheen_color = ColorSpace::Linear.color(sheen, fraction(&slots.sheen_factor, 1.0));
        pbr.sheen_roughness = fraction(&slots.sheen_roughness, 0.3);
        pbr.set_map(MapKind::SheenColor, sheen_map);
        Ok(())
    }

    fn report_omissions(&self) {
        let ufbx::Material { fbx, pbr, .. } = self.source;
        let features = [
            (has_texture(&pbr.displacement_map) || has_texture(&fbx.displacement), "displacement maps"),
            (has_texture(&fbx.reflection_color), "reflection maps"),
            (has_texture(&fbx.ambient_color), "ambient colour maps"),
            (has_texture(&pbr.specular_factor) || has_texture(&fbx.specular_factor), "specular level maps"),
            (has_texture(&pbr.base_factor) || has_texture(&pbr.emission_factor), "maps of a colour's weight"),
            (has_texture(&pbr.coat_normal), "a coat's normal map"),
            (number(&pbr.subsurface_factor, 0.0) > 0.0, "subsurface scattering"),
        ];
        for (is_used, what) in features {
            if is_used {
                self.document.omissions.add(what);
            }
        }
    }
}

/// Lays the material's base colour texture on the surface as `map` is laid.
fn lay_base_texture(map: &TextureMap<String>, material: &mut MaterialData, pbr: &mut Pbr<String>) {
    material.sampler = map.sampler;
    material.texture_matrix = map.matrix;
    pbr.base_color_uv_set = map.uv_set;
}
