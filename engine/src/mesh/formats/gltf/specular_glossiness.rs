//! Converts `KHR_materials_pbrSpecularGlossiness` to metal and roughness, with no loss.
//!
//! A dielectric whose index of refraction is 0, which stands for infinity, reflects exactly its specular colour. So the
//! diffuse and specular colours and their textures are kept, and only glossiness needs a new image.

use super::document::Document;
use super::json::{color_of, numbers_or};
use super::material_properties::pbr;
use super::textures::Textures;
use crate::base::{ErrorKind, Result};
use crate::io::Json;
use crate::mesh::MaterialData;
use crate::video::{Decoding, Image, MapKind, TextureFile};

pub(super) const EXTENSION: &str = "KHR_materials_pbrSpecularGlossiness";

/// Applies the extension `json` to `material`, which has the specular-glossiness texture as its specular colour map.
pub(super) fn convert(
    document: &Document<'_>,
    json: Json<'_>,
    material: &mut MaterialData,
    textures: &mut Textures,
) -> Result<()> {
    material.color = color_of(&numbers_or(json.get("diffuseFactor"), [1.0; 4])?);
    let glossiness = json.get("glossinessFactor").float_or(1.0)?.clamp(0.0, 1.0);
    let pbr = pbr(material);
    pbr.metallic = 0.0;
    pbr.roughness = 1.0 - glossiness;
    pbr.ior = 0.0;
    pbr.specular = 1.0;
    pbr.specular_color = color_of(&numbers_or(json.get("specularFactor"), [1.0; 3])?);

    let Some(mut map) = pbr.map(MapKind::SpecularColor).cloned() else { return Ok(()) };
    // Saved scenes hold this name, so it must stay the same from one load to the next.
    let name = format!("{}#roughness{glossiness}", map.texture);
    if textures.image(&name).is_none() {
        let image = match textures.image(&map.texture) {
            Some(embedded) => Some(roughness_image(document, json, embedded, glossiness)?),
            None => read_beside(document, json, &map.texture)?
                .map(|external| roughness_image(document, json, &external, glossiness))
                .transpose()?,
        };
        let Some(image) = image else { return Ok(()) };
        textures.add_image(name.clone(), image);
    }
    map.texture = name;
    pbr.roughness = 1.0;
    pbr.set_map(MapKind::MetallicRoughness, map);
    Ok(())
}

/// `None` for an image that is missing or damaged. Loading it as the specular colour map warns about that.
fn read_beside(document: &Document<'_>, json: Json<'_>, path: &str) -> Result<Option<Image>> {
    let Ok(file) = document.files.read_beside(document.file.path(), path) else { return Ok(None) };
    document.spend::<u8>(file.bytes().len(), json)?;
    match TextureFile::decode(file.bytes(), file.path(), Decoding::of(document.files)) {
        Ok(decoded) => Ok(Some(decoded.image)),
        Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(json.locate(error)),
        Err(_) => Ok(None),
    }
}

/// A metal and roughness map from the glossiness in the alpha of `source`.
fn roughness_image(document: &Document<'_>, json: Json<'_>, source: &Image, glossiness: f32) -> Result<Image> {
    document.spend::<u8>(source.rgba().len(), json)?;
    let pixels = source.rgba().as_chunks().0.iter().flat_map(|&[_, _, _, alpha]| {
        let roughness = u8::MAX - (f32::from(alpha) * glossiness).round() as u8;
        [0, roughness, 0, u8::MAX]
    });
    let (width, height) = source.size();
    Image::from_rgba(width, height, pixels.collect())
}
