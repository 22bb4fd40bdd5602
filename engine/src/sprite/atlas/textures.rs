//! Finds the textures that atlases and bitmap fonts name, and loads the pages of an atlas.

use std::path::Path;

use super::data::AtlasPage;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::{FileSystem, Location, NOT_UTF_8_ADVICE, has_undecoded_bytes};
use crate::video::{Alpha, Image, Texture, TextureFile, VideoDriver};

/// Finds the texture `name` of the atlas or font `referrer`. Such a file is useless without its texture, so a missing
/// texture is an error here, where for a model it is a warning.
pub(in crate::sprite) fn locate_texture(files: &FileSystem, referrer: &Path, name: &str) -> Result<Location> {
    files.locate_beside(referrer, name.as_ref()).map_err(|_| {
        let advice = if has_undecoded_bytes(name) { format!(": {NOT_UTF_8_ADVICE}") } else { String::new() };
        Error::new(ErrorKind::NotFound, format!("its texture {name:?} cannot be found{advice}")).in_file(referrer)
    })
}

impl AtlasPage {
    /// Loads this page's texture. An alpha-only or premultiplied page is cached apart from the plain texture of its
    /// file, so the result does not depend on what loaded that file first.
    pub(in crate::sprite) fn load(
        &self,
        driver: &VideoDriver,
        files: &FileSystem,
        atlas: &Path,
    ) -> Result<Handle<Texture>> {
        let file = locate_texture(files, atlas, &self.texture)?;
        let variant = match (self.is_alpha_only, self.premultiplied) {
            (true, _) => "alpha only",
            (false, true) => "premultiplied page",
            (false, false) => return driver.texture_at(&file, Alpha::Premultiply),
        };
        driver.cached_texture_variant(&file, variant, || {
            let mut decoded = TextureFile::read(files, &file)?;
            if self.is_alpha_only {
                decoded.image = to_alpha_only(&decoded.image)?;
            }
            decoded.premultiplied = true;
            Ok(decoded)
        })
    }
}

/// A black image with the alpha of `image`. If `image` is opaque, its red channel becomes the alpha.
fn to_alpha_only(image: &Image) -> Result<Image> {
    let pixels = image.rgba().as_chunks::<4>().0;
    let channel = if pixels.iter().all(|pixel| pixel[3] == u8::MAX) { 0 } else { 3 };
    let (width, height) = image.size();
    Image::from_rgba(width, height, pixels.iter().flat_map(|pixel| [0, 0, 0, pixel[channel]]).collect())
}
