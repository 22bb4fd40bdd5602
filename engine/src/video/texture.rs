//! Textures, and the driver's calls that make and cache them.

use std::path::Path;
use std::rc::Rc;

use super::gl::GpuTexture;
use super::pool::Resident;
use super::{Image, VideoDriver};
use crate::base::{Color, Error, ErrorKind, Handle, Result};
use crate::io::{Cache, Location};

/// A picture on the GPU, with mipmaps. It belongs to one device, and leaves the GPU with its last handle.
#[doc(alias = "ITexture")]
pub struct Texture {
    name: String,
    size: (u32, u32),
    pub(super) gpu: Resident<GpuTexture>,
}

impl Texture {
    /// The path that it was found at, or the name that it was added under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({:?}, {}x{})", self.name, self.size.0, self.size.1)
    }
}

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
            None => self.texture_at(&self.files.locate(path.as_ref())?),
        }
    }

    /// Makes a texture from pixels, and caches it under `name` in place of any other.
    ///
    /// # Errors
    /// The picture is empty or too large, or the device is closed.
    #[doc(alias = "addTexture")]
    pub fn add_texture(&self, name: &str, image: &Image) -> Result<Handle<Texture>> {
        let texture = self.upload(name, image).map_err(|error| error.in_file(name))?;
        self.texture_cache.insert(name.into(), &texture);
        Ok(texture)
    }

    /// The cache, for removing textures.
    pub fn texture_cache(&self) -> &Cache<Texture> {
        &self.texture_cache
    }

    /// A texture that the model or scene `referrer` names. If it cannot be loaded: a warning, and a white one.
    pub(crate) fn texture_beside(&self, referrer: &Path, path: &str) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        let loaded = self.files.locate_beside(referrer, path.as_ref()).and_then(|file| self.texture_at(&file));
        loaded.or_else(|error| {
            log::warn!("{}: a texture is drawn white instead: {error}", referrer.display());
            self.upload(&path.replace('\\', "/"), &Image::from_fn(1, 1, |_, _| Color::WHITE))
        })
    }

    fn texture_at(&self, file: &Location) -> Result<Handle<Texture>> {
        let limits = self.files.limits();
        let load = || self.upload(&file.path.to_string_lossy(), &Image::decode(&file.read(&limits)?, &limits)?);
        self.texture_cache.get_or_load(file, load)
    }

    fn upload(&self, name: &str, image: &Image) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        self.files.limits().check_image_size(image.size())?;
        if image.rgba().is_empty() {
            return Err(Error::new(ErrorKind::InvalidCall, "a texture needs at least one pixel"));
        }
        let gpu = self.renderer.borrow().as_ref().map(|renderer| renderer.upload_texture(image)).transpose()?;
        let gpu = self.textures.admit(gpu.map(Rc::new));
        let texture = Handle::new(Texture { name: name.to_owned(), size: image.size(), gpu });
        texture.set_debug_name(name);
        Ok(texture)
    }
}
