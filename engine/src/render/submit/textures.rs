//! Creates, updates and reads back the textures behind `Texture` handles.
//!
//! An image's top row is written first, which puts it at v = 0.

use std::cell::RefCell;

use super::state::Submitter;
use crate::base::{Error, ErrorKind, Result};
use crate::gpu::{Mipmaps, Owned, Region, TextureDesc, TextureFormat, TextureId};
use crate::graphics::{ColorSpace, Image, Texture, TextureOrigin, TextureStorage, TextureUsage};

/// What a texture is created from.
pub(crate) struct NewTexture<'a> {
    pub(crate) name: &'a str,
    pub(crate) contents: TextureContents<'a>,
    pub(crate) origin: TextureOrigin,
}

/// The usage of a new texture, with the pixels that it starts with.
#[derive(Clone, Copy)]
pub(crate) enum TextureContents<'a> {
    Static {
        image: &'a Image,
        premultiplied: bool,
    },
    /// A static texture with straight alpha, which is expected to be read as `ColorSpace::Srgb`.
    Srgb {
        image: &'a Image,
    },
    /// The image is premultiplied, as every update must be.
    Dynamic {
        image: &'a Image,
    },
    /// Starts transparent.
    RenderTarget {
        size: (u32, u32),
    },
}

impl<'a> TextureContents<'a> {
    /// A static texture that is expected to be read in `space`. It can be read in the other too, at the cost of a copy.
    pub(crate) fn static_in(space: ColorSpace, image: &'a Image, premultiplied: bool) -> Self {
        if space == ColorSpace::Srgb && !premultiplied {
            Self::Srgb { image }
        } else {
            Self::Static { image, premultiplied }
        }
    }

    pub(crate) fn size(self) -> (u32, u32) {
        match self {
            Self::Static { image, .. } | Self::Srgb { image } | Self::Dynamic { image } => image.size(),
            Self::RenderTarget { size } => size,
        }
    }
}

impl Submitter {
    pub(crate) fn create_texture(&mut self, new: NewTexture<'_>) -> Result<Texture> {
        let NewTexture { name, contents, origin } = new;
        let size = contents.size();
        if size.0 == 0 || size.1 == 0 {
            return Err(Error::new(ErrorKind::InvalidCall, "a texture needs at least one pixel"));
        }
        let color_space =
            if matches!(contents, TextureContents::Srgb { .. }) { ColorSpace::Srgb } else { ColorSpace::Stored };
        let (usage, stored) = match contents {
            TextureContents::Static { image, .. } | TextureContents::Srgb { image } => {
                (TextureUsage::Static, self.upload(image, color_space, Mipmaps::Generated)?)
            }
            TextureContents::Dynamic { image } => {
                (TextureUsage::Dynamic, self.upload(image, color_space, Mipmaps::None)?)
            }
            TextureContents::RenderTarget { size } => {
                (TextureUsage::RenderTarget, self.targets.create_cleared_texture(size.into())?)
            }
        };
        let mut texture = Texture { usage, color_space, ..Texture::new(name, size, origin, self.counted(stored)) };
        if let TextureContents::Static { image, .. } | TextureContents::Srgb { image } = contents {
            let premultiplied = matches!(contents, TextureContents::Static { premultiplied: true, .. });
            texture.premultiplied = premultiplied;
            if self.gpu.info().rasterizes {
                texture.needs_premultiplied_copy = !premultiplied && !image.is_opaque();
            } else if matches!(texture.origin, TextureOrigin::Pixels) {
                texture.null_driver_pixels = RefCell::new(Some(image.clone()));
            }
        }
        Ok(texture)
    }

    /// Writes `image` into this device's `texture`, with its top left corner at `x`, `y`.
    pub(crate) fn update_texture(&mut self, texture: &Texture, x: u32, y: u32, image: &Image) -> Result<()> {
        let invalid = |cause: String| Err(Error::new(ErrorKind::InvalidCall, cause).in_file(texture.name()));
        if texture.usage == TextureUsage::Static {
            return invalid("only a dynamic texture or a render target can be updated".to_owned());
        }
        let (width, height) = image.size();
        let (max_x, max_y) = texture.size();
        if x.saturating_add(width) > max_x || y.saturating_add(height) > max_y {
            return invalid(format!("{width}x{height} pixels at {x}, {y} do not fit in a texture of {max_x}x{max_y}"));
        }
        if width == 0 || height == 0 {
            return Ok(());
        }
        if !self.gpu.info().rasterizes {
            let is_whole = image.size() == texture.size();
            texture.null_driver_pixels.replace(if is_whole { Some(image.clone()) } else { None });
        }
        texture.note_change();
        self.gpu.backend()?.write_texture(texture.gpu_id().into(), Region { x, y, width, height }, image.rgba())
    }

    /// The pixels of level 0 of this device's `texture`. The Null driver has them only if they were given whole and
    /// came from no file.
    pub(crate) fn read_texture(&mut self, texture: &Texture) -> Result<Option<Image>> {
        if !self.gpu.info().rasterizes {
            return Ok(texture.null_driver_pixels.borrow().clone());
        }
        self.read_back(texture).map(Some)
    }

    /// The id of `texture` if 2D drawing can filter it, and otherwise that of a premultiplied copy, made on first use.
    pub(super) fn premultiplied_texture(&mut self, texture: &Texture) -> Result<TextureId> {
        if !texture.needs_premultiplied_copy {
            return self.texture_in(texture, ColorSpace::Stored);
        }
        if let Some(copy) = texture.premultiplied_copy.get() {
            return Ok(copy.texture.id());
        }
        let mut image = self.read_back(texture)?;
        image.premultiply();
        let copy = self.counted(self.upload(&image, ColorSpace::Stored, Mipmaps::Generated)?);
        Ok(texture.premultiplied_copy.get_or_init(|| copy).texture.id())
    }

    /// A texture of one white texel, made on first use.
    pub(super) fn white_texture(&mut self) -> Result<TextureId> {
        if let Some(texture) = &self.white_texture {
            return Ok(texture.id());
        }
        let texture =
            self.upload(&Image::from_rgba(1, 1, vec![u8::MAX; 4])?, ColorSpace::Stored, Mipmaps::Generated)?;
        Ok(self.white_texture.insert(texture).id())
    }

    pub(super) fn upload(&self, image: &Image, space: ColorSpace, mipmaps: Mipmaps) -> Result<Owned<TextureId>> {
        let desc = TextureDesc { mipmaps, ..TextureDesc::new(format_for(space), image.size().into()) };
        self.gpu.create_texture(&desc, Some(image.rgba()))
    }

    pub(super) fn read_back(&mut self, texture: &Texture) -> Result<Image> {
        self.targets.end_pass()?;
        let (width, height) = texture.size();
        Image::from_rgba(width, height, self.gpu.backend()?.read_texture(texture.gpu_id().into())?)
    }

    pub(super) fn counted(&self, texture: Owned<TextureId>) -> TextureStorage {
        TextureStorage { texture, _count: self.live_textures.token() }
    }
}

pub(super) fn format_for(space: ColorSpace) -> TextureFormat {
    match space {
        ColorSpace::Stored => TextureFormat::Rgba8,
        ColorSpace::Srgb => TextureFormat::Rgba8Srgb,
    }
}
