//! Pictures in memory, and their files.

use std::io::Cursor;
use std::path::Path;

use cgmath::InnerSpace;
use image::{DynamicImage, ImageFormat, RgbaImage};

use super::TextureFile;
use crate::base::{Color, Error, ErrorKind, Result, vec3};
use crate::io::{FileSystem, OutputFile};

/// A picture in memory: red, green, blue and alpha at a byte each, top row first.
#[doc(alias = "IImage")]
#[derive(Clone, PartialEq, Eq)]
pub struct Image(RgbaImage);

impl Image {
    /// A picture from four bytes a pixel.
    ///
    /// # Errors
    /// `rgba` is not `width * height * 4` bytes long.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        let length = rgba.len();
        let pixels =
            RgbaImage::from_raw(width, height, rgba).filter(|_| length == width as usize * height as usize * 4);
        let cause = || format!("{length} bytes are not {width}x{height} pixels of 4 bytes each");
        pixels.map(Self).ok_or_else(|| Error::new(ErrorKind::InvalidCall, cause()))
    }

    /// A picture whose pixel in column x and row y is `color_at(x, y)`.
    pub fn from_fn(width: u32, height: u32, mut color_at: impl FnMut(u32, u32) -> Color) -> Self {
        Self(RgbaImage::from_fn(width, height, |x, y| color_at(x, y).to_rgba8().into()))
    }

    /// Reads a picture file, as [`TextureFile::load`] does.
    ///
    /// # Errors
    /// As there.
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        TextureFile::load(files, path).map(|file| file.image)
    }

    /// Writes the picture in the format that the extension names. The file appears whole or not at all.
    ///
    /// # Errors
    /// The extension is not that of PNG, JPEG, BMP, TGA, GIF or TIFF, or the file cannot be written.
    #[doc(alias = "writeImageToFile")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let encoded = self.encode(Self::format_for(path.as_ref())?).map_err(|error| error.in_file(&path))?;
        OutputFile::write(path.as_ref(), &encoded)
    }

    pub(crate) fn encode(&self, format: ImageFormat) -> Result<Vec<u8>> {
        let mut picture = DynamicImage::from(self.0.clone());
        if format == ImageFormat::Jpeg || self.is_opaque() {
            picture = picture.into_rgb8().into();
        }
        let mut encoded = Cursor::new(Vec::new());
        picture
            .write_to(&mut encoded, format)
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot be written: {error}")))?;
        Ok(encoded.into_inner())
    }

    pub(crate) fn into_pixels(self) -> RgbaImage {
        self.0
    }

    pub(crate) fn format_for(path: &Path) -> Result<ImageFormat> {
        let format = ImageFormat::from_path(path).ok().filter(ImageFormat::writing_enabled);
        let cause = "a picture's name must end in .png, .jpg, .bmp, .tga or .gif";
        format.ok_or_else(|| Error::new(ErrorKind::Unsupported, cause).in_file(path))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    /// Red, green, blue and alpha in column `x` and row `y`, if that is inside the picture.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        self.0.get_pixel_checked(x, y).map(|pixel| pixel.0)
    }

    /// All the pixels' bytes.
    pub fn rgba(&self) -> &[u8] {
        &self.0
    }

    pub(super) fn is_opaque(&self) -> bool {
        self.0.pixels().all(|pixel| pixel[3] == u8::MAX)
    }

    pub(crate) fn premultiply(&mut self) {
        for image::Rgba([r, g, b, alpha]) in self.0.pixels_mut() {
            [*r, *g, *b] = [*r, *g, *b].map(|level| ((u16::from(level) * u16::from(*alpha) + 127) / 255) as u8);
        }
    }

    /// A tiling [relief](super::Relief) of this picture, whose white stands `height` pixels above its black.
    #[doc(alias = "makeNormalMapTexture")]
    #[must_use]
    pub fn to_normal_map(&self, height: f32) -> Self {
        let (width, rows) = self.size();
        let level = |x: u32, y: u32| {
            self.0[(x % width, y % rows)].0[..3].iter().map(|&level| f32::from(level)).sum::<f32>() / 765.0
        };
        Self::from_fn(width, rows, |x, y| {
            let (right, up) = (level(x + 1, y) - level(x + width - 1, y), level(x, y + rows - 1) - level(x, y + 1));
            let normal = vec3(-right * height, -up * height, 2.0).normalize() / 2.0;
            Color::rgba(0.5 + normal.x, 0.5 + normal.y, 0.5 + normal.z, level(x, y))
        })
    }

    /// A smoothly scaled copy.
    #[must_use]
    pub fn resized(&self, width: u32, height: u32) -> Self {
        Self(image::imageops::resize(&self.0, width, height, image::imageops::FilterType::Triangle))
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.0.width(), self.0.height())
    }
}
