//! Materials, as far as the engine's have a place for them: base colour, alpha, sides and lighting.

use std::collections::HashMap;

use super::buffers::Uri;
use super::{Document, name_of, numbers_or};
use crate::base::{Color, ErrorKind, Result, Vec2, vec2};
use crate::io::Json;
use crate::mesh::MaterialData;
use crate::video::{ColorMaterial, Culling, Decoding, Filter, Image, MaterialType, Sampler, TextureFile, Wrap};

/// The materials and embedded pictures that are in use.
#[derive(Default)]
pub(super) struct Materials {
    pub(super) converted: Vec<MaterialData>,
    pub(super) images: Vec<(String, Image)>,
    by_number: HashMap<usize, (usize, Mapping)>,
    /// `None` for a picture that is damaged.
    image_names: HashMap<usize, Option<String>>,
}

/// Where the texture coordinates of a material's picture come from.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub(super) set: usize,
    offset: Vec2,
    scale: Vec2,
    sin_cos: (f32, f32),
}

impl Mapping {
    pub(super) const PLAIN: Self = Self { set: 0, offset: vec2(0.0, 0.0), scale: vec2(1.0, 1.0), sin_cos: (0.0, 1.0) };

    fn read(texture: Json<'_>) -> Result<Self> {
        let transform = texture.get("extensions").get("KHR_texture_transform");
        Ok(Self {
            set: transform.get("texCoord").present().unwrap_or(texture.get("texCoord")).count()?,
            offset: numbers_or(transform.get("offset"), [0.0; 2])?.into(),
            scale: numbers_or(transform.get("scale"), [1.0; 2])?.into(),
            sin_cos: transform.get("rotation").float()?.sin_cos(),
        })
    }

    pub(super) fn apply(&self, [u, v]: [f32; 2]) -> Vec2 {
        let (u, v, (sin, cos)) = (u * self.scale.x, v * self.scale.y, self.sin_cos);
        self.offset + vec2(cos * u + sin * v, cos * v - sin * u)
    }
}

/// Like all the engine's colours, it is used as it is stored.
pub(super) fn color_of(levels: [f32; 4]) -> Color {
    let [r, g, b, a] = levels.map(|level| level.clamp(0.0, 1.0));
    Color::rgba(r, g, b, a)
}

impl Materials {
    /// The index among the converted materials of the one whose number is `reference`.
    pub(super) fn find(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<(usize, Mapping)> {
        let (number, json) = document.find("materials", reference)?;
        if !self.by_number.contains_key(&number) {
            let (material, mapping) = self.convert(document, json)?;
            self.by_number.insert(number, (self.converted.len(), mapping));
            self.converted.push(material);
        }
        Ok(self.by_number[&number])
    }

    fn convert(&mut self, document: &Document<'_>, json: Json<'_>) -> Result<(MaterialData, Mapping)> {
        let (extensions, metallic) = (json.get("extensions"), json.get("pbrMetallicRoughness"));
        let (factor, picture) = match extensions.get("KHR_materials_pbrSpecularGlossiness").present() {
            Some(glossy) => (glossy.get("diffuseFactor"), glossy.get("diffuseTexture")),
            None => (metallic.get("baseColorFactor"), metallic.get("baseColorTexture")),
        };
        let mut material = MaterialData {
            name: Some(name_of(json)?).filter(|name| !name.is_empty()).map(str::to_owned),
            lighting: extensions.get("KHR_materials_unlit").present().is_none(),
            color: color_of(numbers_or(factor, [1.0; 4])?),
            color_material: ColorMaterial::DiffuseAndAmbient,
            culling: if json.get("doubleSided").flag()? { Culling::None } else { Culling::Back },
            ..MaterialData::default()
        };
        // Without the picture that says where, the whole surface would glow.
        if json.get("emissiveTexture").present().is_none() {
            let [r, g, b] = numbers_or(json.get("emissiveFactor"), [0.0; 3])?;
            material.emissive = color_of([r, g, b, 1.0]);
        }
        if picture.present().is_some() {
            let texture = document.find("textures", picture.get("index"))?.1;
            let webp = texture.get("extensions").get("EXT_texture_webp").get("source");
            if let Some(source) = texture.get("source").present().or(webp.present()) {
                material.texture = self.image_name(document, source)?;
                document.spend::<u8>(material.texture.as_ref().map_or(0, String::len), source)?;
            }
            if let Some(reference) = texture.get("sampler").present() {
                material.sampler = sampler(document.find("samplers", reference)?.1)?;
            }
        }
        set_alpha_mode(&mut material, json)?;
        Ok((material, Mapping::read(picture)?))
    }

    fn image_name(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<Option<String>> {
        let (number, json) = document.find("images", reference)?;
        if !self.image_names.contains_key(&number) {
            let name = match json.get("uri").present().map(Uri::read).transpose()? {
                Some(Uri::Path(path)) => Some(path),
                Some(Uri::Data(bytes)) => self.embed(document, (number, json), &bytes)?,
                None => {
                    let mut view = document.view(json.get("bufferView"))?.0;
                    self.embed(document, (number, json), view.bytes(view.remaining())?)?
                }
            };
            self.image_names.insert(number, name);
        }
        Ok(self.image_names[&number].clone())
    }

    /// Like a picture in a file of its own, a damaged one is only worth a warning.
    fn embed(&mut self, document: &Document<'_>, image: (usize, Json<'_>), bytes: &[u8]) -> Result<Option<String>> {
        let ((number, json), path) = (image, document.file.path());
        let name = format!("{}#image{number}", path.file_name().unwrap_or_default().to_string_lossy());
        match TextureFile::decode(bytes, name.as_ref(), Decoding::of(document.files)) {
            Ok(decoded) => {
                document.spend::<u8>(decoded.image.rgba().len(), json)?;
                self.images.push((name.clone(), decoded.image));
                Ok(Some(name))
            }
            Err(error) if error.kind() == ErrorKind::LimitExceeded => Err(json.locate(error)),
            Err(error) => {
                log::warn!("{}: a texture is left out: {error}", path.display());
                Ok(None)
            }
        }
    }
}

fn set_alpha_mode(material: &mut MaterialData, json: Json<'_>) -> Result<()> {
    let modes = [("OPAQUE", MaterialType::Solid), ("MASK", MaterialType::AlphaTest), ("BLEND", MaterialType::Alpha)];
    let (cutoff, alpha) = (json.get("alphaCutoff").float_or(0.5)?, material.color.a);
    (material.material_type, material.color.a) = match json.get("alphaMode").choice(&modes)? {
        // The engine cuts at one half and glTF keeps what is just at the cutoff, so alpha is scaled to suit.
        MaterialType::AlphaTest if cutoff > 0.0 => (MaterialType::AlphaTest, (alpha * 0.5001 / cutoff).min(1.0)),
        // The engine blends by the picture's alpha or by the colour's, not by both.
        MaterialType::Alpha if material.texture.is_some() && alpha == 1.0 => (MaterialType::Alpha, alpha),
        MaterialType::Alpha => (MaterialType::VertexAlpha, alpha),
        _ => (MaterialType::Solid, 1.0),
    };
    Ok(())
}

/// The numbers are OpenGL's.
fn sampler(json: Json<'_>) -> Result<Sampler> {
    let wrap = |key| {
        json.get(key).count().map(|number| match number {
            33071 => Wrap::Clamp,
            33648 => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    };
    let (larger, smaller) = (json.get("magFilter").count()?, json.get("minFilter").count()?);
    let filter = match (larger, smaller) {
        (9728, _) | (0, 9728 | 9984) => Filter::Nearest,
        (_, 9986 | 9987) => Filter::Trilinear,
        _ => Filter::Bilinear,
    };
    let mipmaps = !matches!(smaller, 9728 | 9729);
    Ok(Sampler { filter, mipmaps, wrap_u: wrap("wrapS")?, wrap_v: wrap("wrapT")?, ..Sampler::default() })
}
