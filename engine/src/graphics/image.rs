//! Images in memory, and reading and writing their files.

use std::io::Cursor;
use std::path::Path;

use cgmath::InnerSpace;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageFormat, RgbaImage};

use super::texture_file::TextureFile;
use crate::base::{Color, Error, ErrorKind, Result, vec3};
use crate::io::{FileSystem, OutputFile};

const MAX_SIDE: u32 = 1 << 16;
const MAX_PIXELS: u64 = 1 << 28;

/// An image in memory: red, green, blue and alpha at a byte each, top row first.
#[doc(alias = "IImage")]
#[derive(Clone, PartialEq, Eq)]
pub struct Image(RgbaImage);

impl Image {
    /// An image from four bytes a pixel.
    ///
    /// # Errors
    /// `rgba` is not `width * height * 4` bytes long.
    pub fn from_rgba(width: u32, height: u32, rgba: Vec<u8>) -> Result<Self> {
        let length = rgba.len();
        match RgbaImage::from_raw(width, height, rgba) {
            Some(pixels) if length == width as usize * height as usize * 4 => Ok(Self(pixels)),
            _ => {
                let cause = format!("{length} bytes are not {width}x{height} pixels of 4 bytes each");
                Err(Error::new(ErrorKind::InvalidCall, cause))
            }
        }
    }

    /// An image whose pixel in column x and row y is `color_at(x, y)`.
    ///
    /// A side of over 65,536 pixels, or over a gigabyte in all, is a warning and gives an empty image.
    pub fn from_fn(width: u32, height: u32, mut color_at: impl FnMut(u32, u32) -> Color) -> Self {
        let (width, height) = size_or_empty("Image::from_fn", width, height);
        Self(RgbaImage::from_fn(width, height, |x, y| color_at(x, y).to_rgba8().into()))
    }

    /// Reads an image file, as [`TextureFile::load`] does.
    ///
    /// # Errors
    /// As for [`TextureFile::load`].
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        TextureFile::load(files, path).map(|file| file.image)
    }

    /// Writes the image in the format that the extension names. The file appears whole or not at all.
    ///
    /// # Errors
    /// The extension is not that of PNG, JPEG, BMP, TGA, GIF or TIFF, or the file cannot be written.
    #[doc(alias = "writeImageToFile")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let encoded = self.encode(Self::format_for(path.as_ref())?).map_err(|error| error.in_file(&path))?;
        OutputFile::write(path.as_ref(), &encoded)
    }

    pub(crate) fn encode(&self, format: ImageFormat) -> Result<Vec<u8>> {
        let mut pixels = DynamicImage::from(self.0.clone());
        if format == ImageFormat::Jpeg || self.is_opaque() {
            pixels = pixels.into_rgb8().into();
        }
        let mut encoded = Cursor::new(Vec::new());
        pixels
            .write_to(&mut encoded, format)
            .map_err(|error| Error::new(ErrorKind::Io, format!("cannot be written: {error}")))?;
        Ok(encoded.into_inner())
    }

    pub(super) fn from_pixels(pixels: RgbaImage) -> Self {
        Self(pixels)
    }

    pub(crate) fn into_pixels(self) -> RgbaImage {
        self.0
    }

    pub(crate) fn format_for(path: &Path) -> Result<ImageFormat> {
        let takes_bytes = |format: &ImageFormat| !matches!(format, ImageFormat::Hdr | ImageFormat::OpenExr);
        let format = ImageFormat::from_path(path).ok().filter(ImageFormat::writing_enabled).filter(takes_bytes);
        let cause = "a picture's name must end in .png, .jpg, .bmp, .tga or .gif";
        format.ok_or_else(|| Error::new(ErrorKind::Unsupported, cause).in_file(path))
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    /// Red, green, blue and alpha in column `x` and row `y`, if that is inside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[u8; 4]> {
        self.0.get_pixel_checked(x, y).map(|pixel| pixel.0)
    }

    /// The bytes of all the pixels, row by row.
    pub fn rgba(&self) -> &[u8] {
        &self.0
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.0.pixels().all(|pixel| pixel[3] == u8::MAX)
    }

    pub(crate) fn premultiply(&mut self) {
        for image::Rgba([r, g, b, alpha]) in self.0.pixels_mut() {
            [*r, *g, *b] = [*r, *g, *b].map(|level| ((u16::from(level) * u16::from(*alpha) + 127) / 255) as u8);
        }
    }

    /// Turns colours that were multiplied by alpha as they are stored into colours that were multiplied in linear light.
    pub(crate) fn premultiply_again_in_linear_light(&mut self) {
        for image::Rgba(pixel) in self.0.pixels_mut().filter(|pixel| !matches!(pixel[3], 0 | u8::MAX)) {
            let stored = Color::rgba8(pixel[0], pixel[1], pixel[2], pixel[3]);
            let [r, g, b, alpha] = (stored * stored.a.recip()).to_linear();
            *pixel = Color::from_linear([r * alpha, g * alpha, b * alpha, alpha]).to_rgba8();
        }
    }

    /// A tiling normal map for [`Relief`](crate::video::Relief), from this image as a height map in which white stands
    /// `height` pixels above black. The heights go into alpha.
    #[doc(alias = "makeNormalMapTexture")]
    #[must_use]
    pub fn to_normal_map(&self, height: f32) -> Self {
        let (width, rows) = self.size();
        let level = |x: u32, y: u32| {
            self.0[(x % width, y % rows)].0[..3].iter().map(|&level| f32::from(level)).sum::<f32>() / (3.0 * 255.0)
        };
        Self::from_fn(width, rows, |x, y| {
            let slope_right = level(x + 1, y) - level(x + width - 1, y);
            let slope_up = level(x, y + rows - 1) - level(x, y + 1);
            let normal = vec3(-slope_right * height, -slope_up * height, 2.0).normalize() / 2.0;
            Color::rgba(0.5 + normal.x, 0.5 + normal.y, 0.5 + normal.z, level(x, y))
        })
    }

    /// A smoothly scaled copy. Its size has the same limits as in [`from_fn`](Self::from_fn).
    #[must_use]
    pub fn resized(&self, width: u32, height: u32) -> Self {
        let (width, height) = size_or_empty("Image::resized", width, height);
        let resize = |image: &RgbaImage, width, height| imageops::resize(image, width, height, FilterType::Triangle);
        // `resize` changes the height first, into a buffer of floats that could be far larger than either image.
        if width < self.0.width() && height > self.0.height() {
            return Self(resize(&resize(&self.0, width, self.0.height()), width, height));
        }
        Self(resize(&self.0, width, height))
    }
}

pub(super) fn size_or_empty(caller: &str, width: u32, height: u32) -> (u32, u32) {
    if width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= MAX_PIXELS {
        return (width, height);
    }
    log::warn!("{caller} was asked for {width}x{height} pixels, which is too many; the picture is empty");
    (0, 0)
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.0.width(), self.0.height())
    }
}
