//! glTF materials, textures and images. The base colour, alpha mode, sidedness and unlit flag are converted.

use std::collections::HashMap;

use super::alpha_mode::AlphaMode;
use super::buffers::Uri;
use super::document::{Document, Element};
use super::json::{name_of, numbers_or};
use super::unsupported;
use crate::base::{Color, ErrorKind, Result, Vec2, vec2};
use crate::io::Json;
use crate::mesh::MaterialData;
use crate::video::{ColorMaterial, Culling, Decoding, Filter, Image, Sampler, TextureFile, Wrap};

/// The materials and embedded images that the scene uses. Each is converted at its first use.
#[derive(Default)]
pub(super) struct Materials {
    pub(super) converted: Vec<MaterialData>,
    pub(super) images: Vec<(String, Image)>,
    /// Keyed by the index in the document's `materials`.
    by_index: HashMap<usize, ConvertedMaterial>,
    /// Keyed by the index in the document's `images`. `None` for an embedded image that is damaged.
    image_names: HashMap<usize, Option<String>>,
}

#[derive(Clone, Copy)]
pub(super) struct ConvertedMaterial {
    /// An index into [`Materials::converted`].
    pub(super) index: usize,
    pub(super) uv_mapping: UvMapping,
}

/// The texture coordinates of a material's base colour texture: a `TEXCOORD_n` set and its `KHR_texture_transform`.
/// The transform is baked into the vertices.
#[derive(Clone, Copy)]
pub(super) struct UvMapping {
    pub(super) set: usize,
    offset: Vec2,
    scale: Vec2,
    rotation_sin: f32,
    rotation_cos: f32,
}

impl UvMapping {
    pub(super) const IDENTITY: Self =
        Self { set: 0, offset: vec2(0.0, 0.0), scale: vec2(1.0, 1.0), rotation_sin: 0.0, rotation_cos: 1.0 };

    fn read(texture_info: Json<'_>) -> Result<Self> {
        let transform = texture_info.get("extensions").get("KHR_texture_transform");
        let set = transform.get("texCoord").present().unwrap_or(texture_info.get("texCoord")).count()?;
        let offset = numbers_or(transform.get("offset"), [0.0; 2])?.into();
        let scale = numbers_or(transform.get("scale"), [1.0; 2])?.into();
        let (rotation_sin, rotation_cos) = transform.get("rotation").float()?.sin_cos();
        Ok(Self { set, offset, scale, rotation_sin, rotation_cos })
    }

    pub(super) fn apply(&self, [u, v]: [f32; 2]) -> Vec2 {
        let Self { rotation_sin: sin, rotation_cos: cos, .. } = *self;
        let u = u * self.scale.x;
        let v = v * self.scale.y;
        self.offset + vec2(cos * u + sin * v, cos * v - sin * u)
    }
}

/// Clamps a glTF colour. Like every colour in the engine it is used as stored, with no conversion from linear to sRGB.
pub(super) fn color_of(channels: [f32; 4]) -> Color {
    let [r, g, b, a] = channels.map(|channel| channel.clamp(0.0, 1.0));
    Color::rgba(r, g, b, a)
}

impl Materials {
    /// The material whose index is the value of `reference`. It is converted if this is its first use.
    pub(super) fn find(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<ConvertedMaterial> {
        let Element { index, json } = document.find("materials", reference)?;
        if let Some(&material) = self.by_index.get(&index) {
            return Ok(material);
        }
        let material = self.convert(document, json)?;
        self.by_index.insert(index, material);
        Ok(material)
    }

    fn convert(&mut self, document: &Document<'_>, json: Json<'_>) -> Result<ConvertedMaterial> {
        let extensions = json.get("extensions");
        let metallic = json.get("pbrMetallicRoughness");
        let (factor, texture_info) = match extensions.get("KHR_materials_pbrSpecularGlossiness").present() {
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
        if material.lighting {
            unsupported::report_material(json, document.omissions);
        }
        // Emissive textures are not supported. Applying the factor without its texture would make the whole surface
        // glow.
        if json.get("emissiveTexture").present().is_none() {
            let [r, g, b] = numbers_or(json.get("emissiveFactor"), [0.0; 3])?;
            material.emissive = color_of([r, g, b, 1.0]);
        }
        if texture_info.present().is_some() {
            let texture = document.find("textures", texture_info.get("index"))?.json;
            let webp = texture.get("extensions").get("EXT_texture_webp").get("source");
            if let Some(source) = texture.get("source").present().or(webp.present()) {
                material.texture = self.image_name(document, source)?;
                document.spend::<u8>(material.texture.as_ref().map_or(0, String::len), source)?;
            }
            if let Some(reference) = texture.get("sampler").present() {
                material.sampler = sampler(document.find("samplers", reference)?.json)?;
            }
        }
        AlphaMode::read(json)?.apply(&mut material, document.omissions);
        let converted = ConvertedMaterial { index: self.converted.len(), uv_mapping: UvMapping::read(texture_info)? };
        self.converted.push(material);
        Ok(converted)
    }

    /// The texture name for the image whose index is the value of `reference`: a path, or an embedded image's name.
    fn image_name(&mut self, document: &Document<'_>, reference: Json<'_>) -> Result<Option<String>> {
        let image = document.find("images", reference)?;
        if !self.image_names.contains_key(&image.index) {
            let name = match image.json.get("uri").present().map(Uri::read).transpose()? {
                Some(Uri::Path(path)) => Some(path),
                Some(Uri::Data(bytes)) => self.decode_embedded(document, image, &bytes)?,
                None => {
                    let mut view = document.buffer_view(image.json.get("bufferView"))?.bytes;
                    self.decode_embedded(document, image, view.bytes(view.remaining())?)?
                }
            };
            self.image_names.insert(image.index, name);
        }
        Ok(self.image_names[&image.index].clone())
    }

    /// Decodes an embedded image, and returns the name that it gets. A damaged image gives a warning and `None`, as a
    /// damaged external image does not fail the load either.
    fn decode_embedded(&mut self, document: &Document<'_>, image: Element<'_>, bytes: &[u8]) -> Result<Option<String>> {
        let Element { index, json } = image;
        let path = document.file.path();
        let name = format!("{}#image{index}", path.file_name().unwrap_or_default().to_string_lossy());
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

fn sampler(json: Json<'_>) -> Result<Sampler> {
    // glTF uses OpenGL's enumerants.
    const UNSET: usize = 0;
    const NEAREST: usize = 9728;
    const LINEAR: usize = 9729;
    const NEAREST_MIPMAP_NEAREST: usize = 9984;
    const NEAREST_MIPMAP_LINEAR: usize = 9986;
    const LINEAR_MIPMAP_LINEAR: usize = 9987;
    const CLAMP_TO_EDGE: usize = 33071;
    const MIRRORED_REPEAT: usize = 33648;

    let wrap = |key| {
        json.get(key).count().map(|mode| match mode {
            CLAMP_TO_EDGE => Wrap::Clamp,
            MIRRORED_REPEAT => Wrap::Mirror,
            _ => Wrap::Repeat,
        })
    };
    let mag_filter = json.get("magFilter").count()?;
    let min_filter = json.get("minFilter").count()?;
    let filter = match (mag_filter, min_filter) {
        (NEAREST, _) | (UNSET, NEAREST | NEAREST_MIPMAP_NEAREST) => Filter::Nearest,
        (_, NEAREST_MIPMAP_LINEAR | LINEAR_MIPMAP_LINEAR) => Filter::Trilinear,
        _ => Filter::Bilinear,
    };
    let mipmaps = !matches!(min_filter, NEAREST | LINEAR);
    Ok(Sampler { filter, mipmaps, wrap_u: wrap("wrapS")?, wrap_v: wrap("wrapT")?, ..Sampler::default() })
}
