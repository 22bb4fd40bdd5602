//! Loading textures from files, through the cache.

use std::path::Path;

use super::driver::VideoDriver;
use crate::base::{Color, Error, Handle, Result};
use crate::graphics::{Alpha, ColorSpace, Image, Texture, TextureFile, TextureOrigin};
use crate::io::{AssetFile, Location};
use crate::render::TextureContents;

/// The cache variant of a file that is taken as premultiplied, which may also be cached with straight alpha.
const PREMULTIPLIED_VARIANT: &str = "taken as premultiplied";

impl VideoDriver {
    /// The texture that was [added](Self::add_texture) under this name, or else the one in this file.
    ///
    /// A file is loaded once, however its path is spelled. A new texture has a count of 2: the handle and the cache.
    ///
    /// # Errors
    /// As for [`Image::load`], or the device is closed.
    #[doc(alias = "getTexture")]
    pub fn texture(&self, path: impl AsRef<Path>) -> Result<Handle<Texture>> {
        match self.texture_cache.get(path.as_ref()) {
            Some(added) => Ok(added),
            None => self.texture_at(&self.files.locate(path.as_ref())?, Alpha::AsStored),
        }
    }

    /// As [`texture`](Self::texture), for a file whose colours were multiplied by alpha in a format that cannot say so,
    /// such as PNG or PVR 2. Later loads of that file get this texture too. A texture that was loaded from the file
    /// before stays as it is.
    ///
    /// # Errors
    /// As for [`texture`](Self::texture).
    #[doc(alias = "setPVRImagesHavePremultipliedAlpha")]
    pub fn premultiplied_texture(&self, path: impl AsRef<Path>) -> Result<Handle<Texture>> {
        let file = self.files.locate(path.as_ref())?;
        let texture = self.texture_at(&file, Alpha::IsPremultiplied)?;
        self.texture_cache.set_default_variant(&file, PREMULTIPLIED_VARIANT, &texture);
        Ok(texture)
    }

    /// The cached texture of `file`, if `premultiplied_texture` declared the file to be premultiplied already.
    pub(crate) fn declared_premultiplied_texture(&self, file: &Location) -> Option<Handle<Texture>> {
        let cached = self.texture_cache.get(&file.identity())?;
        match cached.origin {
            TextureOrigin::File { alpha: Alpha::IsPremultiplied, .. } => Some(cached),
            _ => None,
        }
    }

    /// Loads a texture that the model or scene file `referrer` names. If that fails, this logs a warning and returns a
    /// white texture. `alpha` does not affect other loads of the same file.
    pub(crate) fn texture_beside_with(&self, referrer: &Path, path: &str, alpha: Alpha) -> Result<Handle<Texture>> {
        self.load_beside_or_white(referrer, path, alpha, |file| match alpha {
            Alpha::IsPremultiplied => self.texture_taken_as_premultiplied(file),
            Alpha::AsStored | Alpha::Premultiply => self.texture_at(file, alpha),
        })
    }

    /// As [`texture_beside_with`](Self::texture_beside_with), for a texture that will be read in `space`.
    pub(crate) fn texture_beside_in(&self, referrer: &Path, path: &str, space: ColorSpace) -> Result<Handle<Texture>> {
        self.load_beside_or_white(referrer, path, Alpha::AsStored, |file| {
            self.texture_cache.get_or_load(file, || {
                let decoded = TextureFile::read(&self.files, file)?;
                let contents = TextureContents::static_in(space, &decoded.image, decoded.premultiplied);
                let origin = TextureOrigin::File { file: AssetFile::found(file), alpha: Alpha::AsStored };
                self.create_texture_from(&file.path.to_string_lossy(), contents, origin)
            })
        })
    }

    fn load_beside_or_white(
        &self,
        referrer: &Path,
        path: &str,
        alpha: Alpha,
        load: impl FnOnce(&Location) -> Result<Handle<Texture>>,
    ) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        let location = self.files.locate_beside(referrer, path.as_ref());
        let loaded = location.clone().and_then(|file| load(&file));
        loaded.or_else(|error| self.white_in_place_of(referrer, path, location.ok().as_ref(), alpha, &error))
    }

    /// Warns that the texture which `referrer` names as `path` has failed with `error`, and returns a white one.
    pub(crate) fn white_in_place_of(
        &self,
        referrer: &Path,
        path: &str,
        location: Option<&Location>,
        alpha: Alpha,
        error: &Error,
    ) -> Result<Handle<Texture>> {
        log::warn!("{}: a texture is drawn white instead: {error}", referrer.display());
        let file = location.map_or_else(|| AssetFile::Missing(path.to_owned()), AssetFile::found);
        let white = TextureContents::Static { image: &Image::from_fn(1, 1, |_, _| Color::WHITE), premultiplied: false };
        let texture = self.create_texture_from(&path.replace('\\', "/"), white, TextureOrigin::File { file, alpha })?;
        texture.is_placeholder.set(true);
        Ok(texture)
    }

    /// Caches those of `textures` that a background load has reserved.
    pub(crate) fn adopt_textures<'a>(&self, textures: impl Iterator<Item = &'a Handle<Texture>>) {
        for texture in textures {
            if let TextureOrigin::File { file: AssetFile::Found(file), .. } = &texture.origin {
                self.texture_cache.adopt(file);
            }
        }
    }

    /// The texture of a located file, through the cache. `AsStored` and `Premultiply` return whichever texture of the
    /// file is cached already, since both are drawn alike.
    pub(crate) fn texture_at(&self, file: &Location, alpha: Alpha) -> Result<Handle<Texture>> {
        if alpha == Alpha::IsPremultiplied && self.texture_cache.get_or_reserved(&file.identity()).is_some() {
            return self.texture_taken_as_premultiplied(file);
        }
        self.texture_cache.get_or_load(file, || self.load_texture(file, alpha))
    }

    /// The texture of `file`, which is cached or else made by `decode`. `decode` must return the file's own
    /// pixels, premultiplied or not.
    pub(crate) fn cached_texture(
        &self,
        file: &Location,
        decode: impl FnOnce() -> Result<TextureFile>,
    ) -> Result<Handle<Texture>> {
        self.texture_cache.get_or_load(file, || {
            let decoded = decode()?;
            let alpha = if decoded.premultiplied { Alpha::Premultiply } else { Alpha::AsStored };
            self.upload_file(file, &decoded, TextureOrigin::File { file: AssetFile::found(file), alpha })
        })
    }

    /// A texture that `decode` derives from `file`, such as by a colour key. It is cached apart from the file's own
    /// texture, once for each `variant`.
    pub(crate) fn cached_texture_variant(
        &self,
        file: &Location,
        variant: &str,
        decode: impl FnOnce() -> Result<TextureFile>,
    ) -> Result<Handle<Texture>> {
        let load = || self.upload_file(file, &decode()?, TextureOrigin::Pixels);
        self.texture_cache.get_or_load_variant(file, variant, load)
    }

    /// The texture of `file` with `Alpha::IsPremultiplied`. The file's default entry in the cache stays as it is.
    fn texture_taken_as_premultiplied(&self, file: &Location) -> Result<Handle<Texture>> {
        if let Some(cached) = self.texture_cache.get(&file.identity())
            && let TextureOrigin::File { alpha, .. } = cached.origin
            && cached.is_premultiplied()
            && alpha != Alpha::Premultiply
        {
            return Ok(cached);
        }
        let load = || self.load_texture(file, Alpha::IsPremultiplied);
        self.texture_cache.get_or_load_variant(file, PREMULTIPLIED_VARIANT, load)
    }

    fn load_texture(&self, file: &Location, alpha: Alpha) -> Result<Handle<Texture>> {
        let decoded = alpha.apply(TextureFile::read(&self.files, file)?);
        self.upload_file(file, &decoded, TextureOrigin::File { file: AssetFile::found(file), alpha })
    }

    fn upload_file(&self, file: &Location, decoded: &TextureFile, origin: TextureOrigin) -> Result<Handle<Texture>> {
        let contents = TextureContents::Static { image: &decoded.image, premultiplied: decoded.premultiplied };
        self.create_texture_from(&file.path.to_string_lossy(), contents, origin)
    }
}
