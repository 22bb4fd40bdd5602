//! glTF textures, samplers and images.

use std::collections::HashMap;

use serde_json::Value;

use super::buffers::Uri;
use super::document::{Document, Element};
use super::json::{extension, numbers_or};
use crate::base::{ErrorKind, Result};
use crate::io::Json;
use crate::mesh::model_data::texture_matrix_of;
use crate::video::{Decoding, Filter, Image, Sampler, TextureFile, TextureMap, Wrap};

/// The extensions that give a texture an image in another format. Its plain `source` is preferred, if it has one.
const SOURCE_EXTENSIONS: [&str; 2] = ["EXT_texture_webp", "KHR_texture_basisu"];

/// The images that the scene's materials use. Each embedded one is decoded once, at its first use.
#[derive(Default)]
pub(super) struct Textures {
    /// The embedded and the derived images, with their names.
    pub(super) images: Vec<(String, Image)>,
    /// Keyed by the index in the document's `images`. `None` for an embedded image that is damaged.
    image_names: HashMap<usize, Option<String>>,
    /// The index of each of `images`, by its name.
    image_indices: HashMap<String, usize>,
}

/// The five numbers of the `KHR_texture_transform` of a `textureInfo`: the offset, the rotation and the scale.
pub(super) fn transform_numbers(info: Json<'_>) -> Result<[f32; 5]> {
    let transform = extension(info, "KHR_texture_transform");
    let [x, y] = numbers_or(transform.get("offset"), [0.0; 2])?;
    let [width, height] = numbers_or(transform.get("scale"), [1.0; 2])?;
    Ok([x, y, transform.get("rotation").float()?, width, height])
}

/// The n of the `TEXCOORD_n` that a `textureInfo` reads.
pub(super) fn uv_set_number(info: Json<'_>) -> Result<usize> {
    extension(info, "KHR_texture_transform").get("texCoord").present().unwrap_or(info.get("texCoord")).count()
}

impl Textures {
    /// The map of a `textureInfo`, on the first uv set. `None` if `info` is absent or there is no image to use.
    pub(super) fn map(&mut self, document: &Document<'_>, info: Json<'_>) -> Result<Option<TextureMap<String>>> {
        if info.present().is_none() {
            return Ok(None);
        }
        let texture = document.find("textures", info.get("index"))?.json;
        let owners = [texture].into_iter().chain(SOURCE_EXTENSIONS.map(|name| extension(texture, name)));
        let Some(source) = owners.into_iter().find_map(|owner| owner.get("source").present()) else {
            document.omissions.add("textures that have no image");
            return Ok(None);
        };
        let Some(name) = self.image_name(document, source)? else { return Ok(None) };
        document.spend::<u8>(name.len(), source)?;
        let mut map = TextureMap::new(name);
        map.matrix = texture_matrix_of(transform_numbers(info)?);
        map.sampler = sampler(match texture.get("sampler").present() {
            Some(reference) => document.find("samplers", reference)?.json,
            None => Json::new(&Value::Null),
        })?;
        Ok(Some(map))
    }

    /// The embedded or derived image that has this name.
    pub(super) fn image(&self, name: &str) -> Option<&Image> {
        self.image_indices.get(name).map(|&index| &self.images[index].1)
    }

    pub(super) fn add_image(&mut self, name: String, image: Image) {
        self.image_indices.insert(name.clone(), self.images.len());
        self.images.push((name, image));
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
                self.add_image(name.clone(), decoded.image);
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
        (_, UNSET | NEAREST_MIPMAP_LINEAR | LINEAR_MIPMAP_LINEAR) => Filter::Trilinear,
        _ => Filter::Bilinear,
    };
    let mipmaps = !matches!(min_filter, NEAREST | LINEAR);
    Ok(Sampler { filter, mipmaps, wrap_u: wrap("wrapS")?, wrap_v: wrap("wrapT")?, ..Sampler::default() })
}
