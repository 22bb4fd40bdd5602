//! Common-profile effects (constant, Lambert, Phong and Blinn) as materials of Irrlicht's kind.

use std::collections::HashMap;

use super::document::{Document, Identity, descendant, descendants, name_of, number_in, numbers};
use super::textures::{Textures, parameter};
use crate::base::{Color, Result};
use crate::io::Element;
use crate::mesh::MaterialData;
use crate::mesh::formats::derived_images::OpacityChannel;
use crate::mesh::model_data::ModelData;
use crate::video::{ColorMaterial, Culling, MaterialType};

/// A material as one instance of a geometry binds it.
#[derive(Default)]
pub(super) struct BoundMaterial<'a> {
    pub(super) index: Option<usize>,
    /// The `set` of the texture coordinates that its texture reads.
    pub(super) uv_set: Option<&'a str>,
}

#[derive(Clone, Copy)]
struct Converted<'a> {
    index: usize,
    /// The effect's own name for the texture coordinates.
    texcoord: Option<&'a str>,
}

/// The materials that the meshes use. Each is converted at its first use.
pub(super) struct Materials<'a> {
    document: &'a Document<'a>,
    textures: Textures<'a>,
    converted: Vec<MaterialData>,
    /// Keyed by the `<material>`, and by whether the geometry is double-sided.
    by_element: HashMap<(Identity, bool), Converted<'a>>,
    /// Exporters older than the `opaque` attribute write a `<transparency>` of 0 for an opaque surface, which by the
    /// specification is invisible. A file that has one is read their way.
    zero_is_opaque: bool,
}

pub(super) fn is_double_sided(element: &Element) -> bool {
    descendants(element).any(|it| it.is("double_sided") && matches!(it.text.trim(), "1" | "true"))
}

fn opaque_mode(shader: &Element) -> Option<&str> {
    shader.child("transparent")?.attribute("opaque")
}

impl<'a> Materials<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        let zero_is_opaque = document.root.all("library_effects").flat_map(descendants).any(|shader| {
            let transparency = shader.child("transparency").and_then(|it| number_in(it, "float").ok().flatten());
            transparency == Some(0.0) && opaque_mode(shader).is_none()
        });
        let textures = Textures::new(document);
        Self { document, textures, converted: Vec::new(), by_element: HashMap::new(), zero_is_opaque }
    }

    pub(super) fn finish(self, model: &mut ModelData) {
        model.images = self.textures.images.into_images_of(&self.converted);
        model.materials = self.converted;
    }

    /// The material of faces that name `symbol`, which `instance` binds. With no instance, the symbol is tried as an id.
    pub(super) fn find(
        &mut self,
        symbol: Option<&str>,
        instance: Option<&'a Element>,
        double_sided: bool,
    ) -> Result<BoundMaterial<'a>> {
        let target = instance.and_then(|instance| instance.attribute("target"));
        let Some(element) = target.or(symbol).and_then(|url| self.document.find("material", url)) else {
            if let Some(url) = target {
                self.document.omissions.add(&format!("the material \"{url:.60}\", which is not in this file"));
            }
            return Ok(BoundMaterial::default());
        };
        let key = (std::ptr::from_ref(element), double_sided);
        let converted = match self.by_element.get(&key) {
            Some(&converted) => converted,
            None => self.convert(element, double_sided)?,
        };
        self.by_element.insert(key, converted);
        if let Some(instance) = instance {
            self.document.spend_on_reading(instance)?;
        }
        let mut inputs = instance.into_iter().flat_map(|instance| instance.all("bind_vertex_input"));
        let input = inputs.find(|input| input.attribute("semantic") == converted.texcoord);
        Ok(BoundMaterial { index: Some(converted.index), uv_set: input.and_then(|input| input.attribute("input_set")) })
    }

    fn convert(&mut self, element: &'a Element, double_sided: bool) -> Result<Converted<'a>> {
        let document = self.document;
        let mut material = MaterialData { name: Some(name_of(element).to_owned()), ..MaterialData::default() };
        let mut texcoord = None;
        let effect = element.child("instance_effect").and_then(|instance| document.instantiated(instance, "effect"));
        if let Some(effect) = effect {
            document.spend_on_reading(effect)?;
            let is_shader = |it: &&Element| ["phong", "blinn", "lambert", "constant"].iter().any(|tag| it.is(tag));
            match effect.all("profile_COMMON").flat_map(descendants).find(is_shader) {
                Some(shader) => texcoord = self.read_shader(Shader { effect, shader }, &mut material)?,
                None => document.omissions.add("effects that are only shader programs"),
            }
        }
        if double_sided || effect.is_some_and(is_double_sided) {
            material.culling = Culling::None;
        }
        self.converted.push(material);
        Ok(Converted { index: self.converted.len() - 1, texcoord })
    }

    /// Returns the effect's name for the coordinates of the material's texture.
    fn read_shader(&mut self, slots: Shader<'a>, material: &mut MaterialData) -> Result<Option<&'a str>> {
        let Shader { effect, shader } = slots;
        material.lighting = !shader.is("constant");
        let base = if material.lighting || shader.child("emission").is_none() { "diffuse" } else { "emission" };
        material.color = slots.color(base)?.unwrap_or(Color::WHITE).with_alpha(1.0);
        if let Some(map) = self.textures.map(effect, shader.child(base))? {
            material.color = Color::WHITE;
            material.texture = Some(map.texture);
            material.sampler = map.sampler;
            material.texture_matrix = map.matrix;
        }
        if material.lighting {
            material.emissive = slots.color("emission")?.unwrap_or(Color::BLACK).with_alpha(1.0);
            material.specular = slots.color("specular")?.unwrap_or(Color::BLACK).with_alpha(1.0);
            // Some tools write a glossiness from 0 to 1 in place of the exponent.
            let shininess = slots.number("shininess")?.unwrap_or(0.0);
            material.shininess = if shininess < 1.0 { shininess * 128.0 } else { shininess }.clamp(0.0, 128.0);
            // Tools that have no ambient colour write black, with which the scene's ambient light would do nothing.
            match slots.color("ambient")?.filter(|ambient| ambient.to_rgb() != [0.0; 3]) {
                Some(ambient) => material.ambient = ambient.with_alpha(1.0),
                None => material.color_material = ColorMaterial::DiffuseAndAmbient,
            }
        }
        self.read_transparency(slots, material)?;
        if let Some(map) = self.textures.map(effect, descendant(effect, "bump"))? {
            self.textures.images.apply_bump(material, &map.texture, 1.0);
            material.second_sampler = map.sampler;
            material.second_texture_matrix = map.matrix;
        }
        let texture_in = |slot| shader.child(slot)?.child("texture");
        let image_in = |slot| texture_in(slot)?.attribute("texture");
        for slot in ["emission", "ambient", "specular", "reflective"] {
            if texture_in(slot).is_some() && image_in(slot) != image_in(base) {
                self.document.omissions.add(&format!("the {slot} map"));
            }
        }
        Ok(texture_in(base).and_then(|texture| texture.attribute("texcoord")))
    }

    fn read_transparency(&mut self, slots: Shader<'a>, material: &mut MaterialData) -> Result<()> {
        let Shader { effect, shader } = slots;
        let mode = opaque_mode(shader).unwrap_or(if self.zero_is_opaque { "A_ZERO" } else { "A_ONE" });
        let map = self.textures.map(effect, shader.child("transparent"))?;
        let factor = slots.number("transparency")?.unwrap_or(if mode == "A_ZERO" && opaque_mode(shader).is_none() {
            0.0
        } else {
            1.0
        });
        let color = slots.color("transparent")?;
        let luminance = |color: Color| 0.212_671 * color.r + 0.715_16 * color.g + 0.072_169 * color.b;
        let opacity = match mode {
            "RGB_ZERO" | "A_ZERO" if map.is_some() => 1.0,
            "RGB_ZERO" => 1.0 - color.map_or(0.0, luminance) * factor,
            "RGB_ONE" => color.map_or(1.0, luminance) * factor,
            "A_ZERO" => 1.0 - color.map_or(1.0, |color| color.a) * factor,
            _ => color.map_or(1.0, |color| color.a) * factor,
        };
        // The weights of the luminance do not add up to exactly 1.
        if opacity < 0.999 {
            material.color.a = opacity.max(0.0);
            material.material_type = MaterialType::VertexAlpha;
        }
        if let Some(map) = map {
            let channel = match mode {
                _ if material.texture.as_ref() == Some(&map.texture) => OpacityChannel::Alpha,
                "RGB_ZERO" => OpacityChannel::InverseLuminance,
                "RGB_ONE" => OpacityChannel::Luminance,
                _ => OpacityChannel::Automatic,
            };
            self.textures.images.apply_opacity(material, &map.texture, channel);
        }
        Ok(())
    }
}

/// A `<phong>` or the like, and the effect that holds its parameters.
#[derive(Clone, Copy)]
struct Shader<'a> {
    effect: &'a Element,
    shader: &'a Element,
}

impl Shader<'_> {
    /// The numbers in a slot, or in the parameter that the slot refers to.
    fn numbers(self, slot: &str) -> Result<Vec<f64>> {
        let Some(slot) = self.shader.child(slot) else { return Ok(Vec::new()) };
        let referred = || parameter(self.effect, slot.child("param")?.attribute("ref")?);
        let holder = referred().unwrap_or(slot);
        ["color", "float", "float3", "float4"].iter().find_map(|tag| holder.child(tag)).map_or(Ok(Vec::new()), numbers)
    }

    fn number(self, slot: &str) -> Result<Option<f32>> {
        Ok(self.numbers(slot)?.first().map(|&number| number as f32))
    }

    fn color(self, slot: &str) -> Result<Option<Color>> {
        let numbers = self.numbers(slot)?;
        let [r, g, b, a] = [0, 1, 2, 3].map(|index| numbers.get(index).map_or(1.0, |it| it.clamp(0.0, 1.0) as f32));
        Ok((numbers.len() >= 3).then_some(Color::rgba(r, g, b, a)))
    }
}
