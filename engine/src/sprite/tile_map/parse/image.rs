//! Parses the image reference of a tile set, a tile or an image layer. The image itself is not decoded here.

use super::element::MapElement;
use super::parser::Parser;
use crate::base::Result;
use crate::io::from_base64;

pub(crate) struct ImageDocument {
    pub(crate) source: ImageSource,
    /// The RGB colour that is made transparent: `trans` in XML, `transparentcolor` in JSON.
    pub(crate) color_key: Option<[u8; 3]>,
}

pub(crate) enum ImageSource {
    /// A path, relative to the file that has the reference.
    File(String),
    /// An image file's bytes. `format` is the extension that the file would have.
    Embedded { bytes: Vec<u8>, format: String },
}

impl ImageDocument {
    /// The image's path, or an empty string if the image is embedded.
    pub(crate) fn name(&self) -> String {
        match &self.source {
            ImageSource::File(name) => name.clone(),
            ImageSource::Embedded { .. } => String::new(),
        }
    }
}

impl Parser<'_> {
    /// The image of `owner`, if it has one. XML has an `<image>` child, and JSON has members of `owner` itself.
    pub(super) fn image(&self, owner: MapElement<'_>) -> Result<Option<ImageDocument>> {
        let (image, name_field, key_field) = match (owner, owner.child("image")) {
            (_, None) => return Ok(None),
            (MapElement::Xml(_), Some(image)) => (image, "source", "trans"),
            (MapElement::Json(_), Some(_)) => (owner, "image", "transparentcolor"),
        };
        let embedded = |base64: &str, format: &str| match from_base64(base64) {
            Ok(bytes) => Ok(ImageSource::Embedded { bytes, format: format.to_owned() }),
            Err(error) => Err(image.locate(error)),
        };
        let source = match (image.optional_string(name_field)?, image.child("data")) {
            (Some(name), _) => match name.strip_prefix("data:").and_then(|uri| uri.split_once(";base64,")) {
                Some((media_type, base64)) => embedded(base64, media_type.trim_start_matches("image/"))?,
                None => ImageSource::File(name),
            },
            (None, Some(MapElement::Xml(data))) => embedded(&data.text, &image.keyword("format")?)?,
            (None, _) => return Ok(None),
        };
        let color_key = self.color(image, key_field)?.map(|color| {
            let [red, green, blue, _] = color.to_rgba8();
            [red, green, blue]
        });
        Ok(Some(ImageDocument { source, color_key }))
    }
}
