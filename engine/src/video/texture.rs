//! Textures, and the driver's calls that make and cache them.

use std::cell::OnceCell;
use std::path::Path;
use std::rc::Rc;

use super::gl::GpuTexture;
use super::pool::Resident;
use super::{Decoding, Image, Renderer, TextureFile, VideoDriver};
use crate::base::{Color, Error, ErrorKind, Handle, Result};
use crate::io::{Cache, Location};

/// A picture on the GPU, with mipmaps. It belongs to one device, and leaves the GPU with its last handle.
#[doc(alias = "ITexture")]
pub struct Texture {
    name: String,
    size: (u32, u32),
    premultiplied: bool,
    pub(super) is_render_target: bool,
    pub(super) gpu: Resident<GpuTexture>,
    /// Whether 2D drawing needs a premultiplied copy, which is made on first use.
    pub(super) needs_twin: bool,
    pub(super) twin: OnceCell<Resident<GpuTexture>>,
}

/// What is done about alpha as a file is loaded.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alpha {
    AsStored,
    /// For 2D, which then needs no twin.
    Premultiply,
    /// The file is premultiplied, though it cannot say so.
    IsPremultiplied,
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

    /// Whether its colours are stored multiplied by alpha. It is drawn the same either way.
    #[doc(alias = "hasPremultipliedAlpha")]
    pub fn is_premultiplied(&self) -> bool {
        self.premultiplied
    }
}

impl Alpha {
    /// Needs no driver, so it can run on any thread.
    pub(crate) fn read(self, file: &Location, decoding: Decoding) -> Result<TextureFile> {
        let decoded = TextureFile::decode(file.read(&decoding.limits)?.bytes(), &file.path, decoding)?;
        Ok(match self {
            Self::AsStored => decoded,
            Self::Premultiply => decoded.into_premultiplied(),
            Self::IsPremultiplied => TextureFile { premultiplied: true, ..decoded },
        })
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
            None => self.texture_at(&self.files.locate(path.as_ref())?, Alpha::AsStored),
        }
    }

    /// As [`texture`](Self::texture), for a file whose colours were multiplied by alpha in a format that cannot say so,
    /// such as PNG or PVR 2. Call it before anything else loads that file.
    ///
    /// # Errors
    /// As there.
    #[doc(alias = "setPVRImagesHavePremultipliedAlpha")]
    pub fn premultiplied_texture(&self, path: impl AsRef<Path>) -> Result<Handle<Texture>> {
        self.texture_at(&self.files.locate(path.as_ref())?, Alpha::IsPremultiplied)
    }

    /// Makes a texture from pixels, and caches it under `name` in place of any other.
    ///
    /// # Errors
    /// The picture is empty or too large, or the device is closed.
    #[doc(alias = "addTexture")]
    pub fn add_texture(&self, name: &str, image: &Image) -> Result<Handle<Texture>> {
        let texture = self.upload(name, image, false).map_err(|error| error.in_file(name))?;
        self.texture_cache.insert(name.into(), &texture);
        Ok(texture)
    }

    /// The cache, for removing textures.
    pub fn texture_cache(&self) -> Handle<Cache<Texture>> {
        self.texture_cache.grab()
    }

    /// A texture that the model or scene `referrer` names. If it cannot be loaded: a warning, and a white one.
    pub(crate) fn texture_beside(&self, referrer: &Path, path: &str) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        let loaded =
            self.files.locate_beside(referrer, path.as_ref()).and_then(|file| self.texture_at(&file, Alpha::AsStored));
        loaded.or_else(|error| {
            log::warn!("{}: a texture is drawn white instead: {error}", referrer.display());
            self.upload(&path.replace('\\', "/"), &Image::from_fn(1, 1, |_, _| Color::WHITE), false)
        })
    }

    pub(crate) fn texture_at(&self, file: &Location, alpha: Alpha) -> Result<Handle<Texture>> {
        self.cached_texture(file, || alpha.read(file, Decoding::of(&self.files)))
    }

    /// The texture of `file`, for which `decode` is only called if it is not cached.
    pub(crate) fn cached_texture(
        &self,
        file: &Location,
        decode: impl FnOnce() -> Result<TextureFile>,
    ) -> Result<Handle<Texture>> {
        self.texture_cache.get_or_load(file, || {
            decode()
                .and_then(|decoded| self.upload(&file.path.to_string_lossy(), &decoded.image, decoded.premultiplied))
        })
    }

    /// Replaces a part of a texture's largest level.
    pub(crate) fn update_texture(&self, texture: &Texture, (x, y): (u32, u32), image: &Image) {
        texture.gpu.get().inspect(|gpu| super::gl::write_pixels(gpu, (x, y), image));
    }

    pub(super) fn ensure_own(&self, texture: &Texture) -> Result<()> {
        if self.textures.owns(&texture.gpu) {
            return Ok(());
        }
        let cause = "this texture belongs to another device; load it again with this device's driver";
        Err(Error::new(ErrorKind::WrongDevice, cause).in_file(texture.name()))
    }

    /// Makes a texture that no cache holds.
    pub(crate) fn upload(&self, name: &str, image: &Image, premultiplied: bool) -> Result<Handle<Texture>> {
        self.make_texture(name, image.size(), Some((image, premultiplied)))
    }

    /// With no pixels, it is a render target.
    pub(super) fn make_texture(
        &self,
        name: &str,
        size: (u32, u32),
        pixels: Option<(&Image, bool)>,
    ) -> Result<Handle<Texture>> {
        self.ensure_open()?;
        self.files.limits().check_image_size(size)?;
        if size.0 == 0 || size.1 == 0 {
            return Err(Error::new(ErrorKind::InvalidCall, "a texture needs at least one pixel"));
        }
        let make = |renderer: &Renderer| {
            pixels.map_or_else(|| renderer.make_render_target(size), |(image, _)| renderer.upload_texture(image))
        };
        let gpu = self.textures.admit(self.renderer.borrow().as_ref().map(make).transpose()?.map(Rc::new));
        let (premultiplied, is_render_target) = (pixels.is_none_or(|pixels| pixels.1), pixels.is_none());
        let (needs_twin, twin) =
            (!premultiplied && pixels.is_some_and(|(image, _)| !image.is_opaque()), OnceCell::new());
        let texture = Handle::new(Texture {
            name: name.to_owned(),
            size,
            premultiplied,
            is_render_target,
            gpu,
            needs_twin,
            twin,
        });
        texture.set_debug_name(name);
        Ok(texture)
    }
}
