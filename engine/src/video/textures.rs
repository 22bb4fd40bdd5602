//! The driver's calls that create textures from pixels, update them and read them back.

use super::driver::VideoDriver;
use crate::base::{Handle, Result};
use crate::graphics::{ColorSpace, Image, Texture, TextureOrigin};
use crate::io::Cache;
use crate::render::{NewTexture, TextureContents};

impl VideoDriver {
    /// Creates a texture from an image with straight alpha, and caches it under `name` in place of any other.
    ///
    /// # Errors
    /// The image is empty or too large, or the device is closed.
    #[doc(alias = "addTexture")]
    pub fn add_texture(&self, name: &str, image: &Image) -> Result<Handle<Texture>> {
        let texture = self.create_texture(name, image, false).map_err(|error| error.in_file(name))?;
        self.texture_cache.insert(name.into(), &texture);
        Ok(texture)
    }

    /// Creates a texture that no cache holds. `premultiplied` says whether the image's colours are already multiplied
    /// by its alpha.
    ///
    /// # Errors
    /// As for [`add_texture`](Self::add_texture).
    pub fn create_texture(&self, name: &str, image: &Image, premultiplied: bool) -> Result<Handle<Texture>> {
        self.create_texture_from(name, TextureContents::Static { image, premultiplied }, TextureOrigin::Pixels)
    }

    /// As [`create_texture`](Self::create_texture), for an image with straight alpha that will be read in `space`.
    pub(crate) fn create_texture_in(&self, name: &str, image: &Image, space: ColorSpace) -> Result<Handle<Texture>> {
        self.create_texture_from(name, TextureContents::static_in(space, image, false), TextureOrigin::Pixels)
    }

    /// Creates a texture that can be [updated](Self::update_texture), such as a page of glyphs. It has no mipmaps, and
    /// no cache holds it. The colours of `image`, and of every update, must be premultiplied by alpha.
    ///
    /// # Errors
    /// As for [`add_texture`](Self::add_texture).
    pub fn create_dynamic_texture(&self, name: &str, image: &Image) -> Result<Handle<Texture>> {
        self.create_texture_from(name, TextureContents::Dynamic { image }, TextureOrigin::Pixels)
    }

    /// Writes `image` into a [dynamic texture](Self::create_dynamic_texture) or a render target, with its top left
    /// corner in column `x` and row `y`. Its colours must be premultiplied by alpha.
    ///
    /// # Errors
    /// The image does not fit there, the texture is of another kind or another device's, or the device is closed.
    pub fn update_texture(&self, texture: &Texture, x: u32, y: u32, image: &Image) -> Result<()> {
        self.renderer().update_texture(texture, x, y, image)
    }

    /// The cache of textures, for removing them.
    pub fn texture_cache(&self) -> Handle<Cache<Texture>> {
        self.texture_cache.grab()
    }

    /// The pixels of a texture's largest mip level. Under the Null driver it is `None` for a texture that has a file or
    /// was only drawn into.
    pub(crate) fn read_texture(&self, texture: &Texture) -> Result<Option<Image>> {
        self.renderer().read_texture(texture)
    }

    /// Every texture that a program or a file asks for is created here, so that each keeps to the file system's limit
    /// on the size of images.
    pub(super) fn create_texture_from(
        &self,
        name: &str,
        contents: TextureContents<'_>,
        origin: TextureOrigin,
    ) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        self.files.limits().check_image_size(contents.size())?;
        self.renderer().create_texture(NewTexture { name, contents, origin })
    }
}
