//! The handle to a texture, and how its pixels were loaded.

use std::cell::{Cell, OnceCell, RefCell};

use super::counter::CountToken;
use super::image::Image;
use super::texture_file::{Decoding, TextureFile};
use crate::base::Result;
use crate::gpu::{Owned, TextureId};
use crate::io::{AssetFile, Location};

/// An image on the GPU. A texture belongs to one device, and is freed with its last handle.
#[doc(alias = "ITexture")]
pub struct Texture {
    pub(crate) name: String,
    pub(crate) size: (u32, u32),
    pub(crate) premultiplied: bool,
    pub(crate) origin: TextureOrigin,
    pub(crate) usage: TextureUsage,
    pub(crate) storage: TextureStorage,
    /// That of `storage`. Only a static texture with straight alpha starts as `Srgb`.
    pub(crate) color_space: ColorSpace,
    /// The texture in the other colour space, made when it is first read in that.
    pub(crate) converted_copy: OnceCell<TextureStorage>,
    /// Whether the pixels have changed since `converted_copy` was filled.
    pub(crate) is_copy_stale: Cell<bool>,
    /// How many times the pixels have changed, with wrapping.
    pub(crate) revision: Cell<u32>,
    /// Whether the texture has straight alpha below 1. Filtering that darkens edges, so 2D drawing uses a copy.
    pub(crate) needs_premultiplied_copy: bool,
    /// Made when the texture is first drawn in 2D.
    pub(crate) premultiplied_copy: OnceCell<TextureStorage>,
    /// The Null driver cannot read a texture back, so it keeps the pixels that no file has, for saving scenes.
    pub(crate) null_driver_pixels: RefCell<Option<Image>>,
    /// Whether this is the white texture that stands in for a missing or damaged file.
    pub(crate) is_placeholder: Cell<bool>,
}

/// How a shader reads a texture's red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ColorSpace {
    /// As they are stored: for Irrlicht's materials, for 2D, and for maps that hold numbers.
    Stored,
    /// Decoded from sRGB to linear light, before they are filtered or averaged into mipmaps.
    Srgb,
}

/// A back end's texture that `GpuResources` counts.
pub(crate) struct TextureStorage {
    pub(crate) texture: Owned<TextureId>,
    pub(crate) _count: CountToken,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextureUsage {
    /// Never changes, and has mipmaps.
    Static,
    /// Updated region by region. It has no mipmaps, which would all be computed again after every update.
    Dynamic,
    /// Drawn into or updated. It has no mipmaps.
    RenderTarget,
}

/// Where a texture's pixels came from, which decides how a scene file saves the texture.
pub(crate) enum TextureOrigin {
    /// Loading `file` with this treatment of alpha gives the same texture.
    File { file: AssetFile, alpha: Alpha },
    /// The pixels were made in code, embedded in a model, or derived from a file.
    Pixels,
}

/// How alpha is treated as a texture file is loaded.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Alpha {
    /// The colours stay as they are, and the file says whether they are premultiplied.
    AsStored,
    /// The colours are multiplied by alpha, so that 2D drawing needs no premultiplied copy.
    Premultiply,
    /// The colours are taken to be premultiplied already, in a format that cannot say so.
    IsPremultiplied,
}

impl Texture {
    /// A static, premultiplied texture that is read as it is stored.
    pub(crate) fn new(name: &str, size: (u32, u32), origin: TextureOrigin, storage: TextureStorage) -> Self {
        Self {
            name: name.to_owned(),
            size,
            premultiplied: true,
            origin,
            usage: TextureUsage::Static,
            storage,
            color_space: ColorSpace::Stored,
            converted_copy: OnceCell::new(),
            is_copy_stale: Cell::new(false),
            revision: Cell::new(0),
            needs_premultiplied_copy: false,
            premultiplied_copy: OnceCell::new(),
            null_driver_pixels: RefCell::new(None),
            is_placeholder: Cell::new(false),
        }
    }

    /// The path that the texture was loaded from, or the name that it was added under.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// Whether the colours are stored multiplied by alpha. The texture is drawn the same either way.
    #[doc(alias = "hasPremultipliedAlpha")]
    pub fn is_premultiplied(&self) -> bool {
        self.premultiplied
    }

    /// Call this whenever the pixels change.
    pub(crate) fn note_change(&self) {
        self.is_copy_stale.set(true);
        self.revision.set(self.revision.get().wrapping_add(1));
    }

    pub(crate) fn is_render_target(&self) -> bool {
        self.usage == TextureUsage::RenderTarget
    }

    /// The id in the back end of the texture's own device. It means something else to any other back end.
    /// To read colours, use `Submitter::texture_in`.
    pub(crate) fn gpu_id(&self) -> TextureId {
        self.storage.texture.id()
    }
}

impl Alpha {
    /// Reads and decodes `file` with this treatment. It needs no driver, so it can run on any thread.
    pub(crate) fn read(self, file: &Location, decoding: Decoding) -> Result<TextureFile> {
        Ok(self.apply(TextureFile::decode(file.read(&decoding.limits)?.bytes(), &file.path, decoding)?))
    }

    pub(crate) fn apply(self, decoded: TextureFile) -> TextureFile {
        match self {
            Self::AsStored => decoded,
            Self::Premultiply => decoded.into_premultiplied(),
            Self::IsPremultiplied => TextureFile { premultiplied: true, ..decoded },
        }
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (width, height) = self.size;
        write!(f, "Texture({:?}, {width}x{height})", self.name)
    }
}
