//! Follows an effect's `<texture>` through its sampler and surface to an image.

use std::collections::HashMap;

use super::document::{Document, Identity, descendant, descendants, number_in};
use crate::base::{Result, vec2};
use crate::io::{Element, Encoding};
use crate::mesh::formats::assembly::texture_matrix_with_v_up;
use crate::mesh::formats::derived_images::DerivedImages;
use crate::mesh::formats::texture_search::find_texture;
use crate::mesh::formats::uri::percent_decoded;
use crate::video::{TextureMap, Wrap};

pub(super) struct Textures<'a> {
    document: &'a Document<'a>,
    pub(super) images: DerivedImages<'a>,
    /// The name of each `<image>`: a path, or the name of an embedded image.
    names: HashMap<Identity, Option<String>>,
}

/// The `<newparam>` of `effect` that has this `sid`.
pub(super) fn parameter<'a>(effect: &'a Element, sid: &str) -> Option<&'a Element> {
    descendants(effect).find(|element| element.is("newparam") && element.attribute("sid") == Some(sid.trim()))
}

impl<'a> Textures<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> Self {
        let images = DerivedImages::new(document.file.path(), document.files, document.omissions);
        Self { document, images, names: HashMap::new() }
    }

    /// The texture in `slot`, which is an element of `effect` such as `<diffuse>`.
    pub(super) fn map(&mut self, effect: &Element, slot: Option<&Element>) -> Result<Option<TextureMap<String>>> {
        let Some(texture) = slot.and_then(|slot| slot.child("texture")) else { return Ok(None) };
        let reference = texture.attribute("texture").unwrap_or_default();
        let sampler = parameter(effect, reference).and_then(|parameter| parameter.child("sampler2D"));
        // Collada 1.5 names the image in the sampler, and 1.4 in a surface. Some exporters name it directly.
        let in_sampler = || sampler?.child("instance_image")?.attribute("url");
        let in_surface = || Some(&*descendant(parameter(effect, &sampler?.child("source")?.text)?, "init_from")?.text);
        let id = in_sampler().or_else(in_surface).unwrap_or(reference);
        let Some(image) = self.document.find("image", id) else {
            self.document.omissions.add(&format!("the image \"{id:.60}\", which is not in this file"));
            return Ok(None);
        };
        let Some(name) = self.name_of(image)? else { return Ok(None) };

        let wrap = |tag| match sampler.and_then(|sampler| sampler.child(tag)).map(|mode| mode.text.trim()) {
            Some("MIRROR") => Wrap::Mirror,
            Some("CLAMP") => Wrap::Clamp,
            Some("BORDER") => Wrap::ClampToBorder,
            Some("MIRROR_ONCE") => Wrap::MirrorClamp,
            _ => Wrap::Repeat,
        };
        let mut map = TextureMap::new(name);
        map.sampler.wrap_u = wrap("wrap_s");
        map.sampler.wrap_v = wrap("wrap_t");
        // The placement is an extension of Maya's, which other tools write too.
        for placement in texture.all("extra").flat_map(|extra| extra.all("technique")) {
            let number = |tag, default| number_in(placement, tag).map(|number| number.unwrap_or(default));
            let scale = vec2(number("repeatU", 1.0)?, number("repeatV", 1.0)?);
            let offset = vec2(number("offsetU", 0.0)?, number("offsetV", 0.0)?);
            if scale != vec2(1.0, 1.0) || offset != vec2(0.0, 0.0) {
                map.matrix = texture_matrix_with_v_up(scale, offset);
            }
            if number("rotateUV", 0.0)? != 0.0 {
                self.document.omissions.add("a texture's rotation");
            }
        }
        Ok(Some(map))
    }

    fn name_of(&mut self, image: &Element) -> Result<Option<String>> {
        let identity: Identity = image;
        if let Some(name) = self.names.get(&identity) {
            return Ok(name.clone());
        }
        let name = if let Some(data) = descendant(image, "hex").or(image.child("data")) {
            let format = data.attribute("format").or(image.attribute("format")).unwrap_or_default();
            self.images.embed(self.names.len(), &format!("image.{format}"), &hex_bytes(data)?)?
        } else {
            let uri = descendant(image, "ref").or(image.child("init_from")).map_or("", |it| it.text.trim());
            let path = without_scheme(uri);
            // Many exporters do not escape the path, so a `%` may be part of it.
            let bytes = percent_decoded(path);
            let unescaped = Encoding::default().decode(&bytes);
            find_texture(self.document.files, self.document.file.path(), &[&unescaped, path])
        };
        self.names.insert(identity, name.clone());
        Ok(name)
    }
}

/// The path in a `file:` URI. Exporters put any number of slashes before a drive's letter.
fn without_scheme(uri: &str) -> &str {
    let path = uri.strip_prefix("file://").or(uri.strip_prefix("file:")).unwrap_or(uri);
    let trimmed = path.trim_start_matches('/');
    if trimmed.as_bytes().get(1) == Some(&b':') { trimmed } else { path }
}

fn hex_bytes(element: &Element) -> Result<Vec<u8>> {
    let digits = element.text.chars().filter(|digit| !digit.is_ascii_whitespace()).map(|digit| {
        digit
            .to_digit(16)
            .map(|value| value as u8)
            .ok_or_else(|| element.error(format!("{digit:?} is no hexadecimal digit")))
    });
    Ok(digits.collect::<Result<Vec<_>>>()?.as_chunks().0.iter().map(|&[high, low]| high * 16 + low).collect())
}
