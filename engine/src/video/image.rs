//! Pictures in memory, and their files.

use std::io::{Cursor, Write};
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use crate::base::{Color, Error, ErrorKind, Place, Result};
use crate::io::{File, FileSystem, Limits, OutputFile};

/// A picture in memory: red, green, blue and straight alpha at a byte each, top row first.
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

    /// Reads a PNG, JPEG, BMP, TGA or GIF file.
    ///
    /// # Errors
    /// The file is missing, damaged, of another format, or past the [`Limits`].
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::decode(&files.read(path)?, &files.limits())
    }

    pub(crate) fn decode(file: &File, limits: &Limits) -> Result<Self> {
        decode(file, limits).map(Self).map_err(|error| error.in_file(file.path()))
    }

    /// Writes the picture in the format that the extension names. The file appears whole or not at all.
    ///
    /// # Errors
    /// The extension is not that of a format which [`load`](Self::load) reads, or the file cannot be written.
    #[doc(alias = "writeImageToFile")]
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let (format, output) = (Self::format_for(path.as_ref())?, OutputFile::create(path.as_ref())?);
        let mut picture = DynamicImage::from(self.0.clone());
        if format == ImageFormat::Jpeg || self.0.pixels().all(|pixel| pixel[3] == u8::MAX) {
            picture = picture.into_rgb8().into();
        }
        let mut encoded = Cursor::new(Vec::new());
        picture.write_to(&mut encoded, format).map_err(|error| output.error(error))?;
        output.writer()?.write_all(encoded.get_ref()).map_err(|error| output.error(error))?;
        output.commit()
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

fn decode(file: &File, limits: &Limits) -> Result<RgbaImage> {
    // The content decides, since files are often misnamed, but a TGA has no signature.
    let format = image::guess_format(file.bytes()).or_else(|_| ImageFormat::from_path(file.path()));
    let Some(format) = format.ok().filter(ImageFormat::reading_enabled) else {
        return Err(Error::new(ErrorKind::Unsupported, "this is not a PNG, JPEG, BMP, TGA or GIF picture"));
    };
    let mut cursor = Cursor::new(file.bytes());
    let pixels = decode_as(format, &mut cursor, limits).map_err(|error| match error.kind() {
        ErrorKind::Malformed => error.at(Place::Offset(cursor.position().min(file.bytes().len() as u64))),
        _ => error,
    })?;
    if format == ImageFormat::Jpeg && jpeg_is_cut_short(file.bytes()) {
        return Err(Error::malformed(Place::Offset(file.bytes().len() as u64), "the picture ends early"));
    }
    Ok(pixels)
}

fn decode_as(format: ImageFormat, bytes: &mut Cursor<&[u8]>, limits: &Limits) -> Result<RgbaImage> {
    let damaged = |error: ImageError| match error {
        ImageError::IoError(_) => Error::new(ErrorKind::Malformed, "the picture ends early"),
        ImageError::Unsupported(_) => Error::new(ErrorKind::Unsupported, error),
        _ => Error::new(ErrorKind::Malformed, error.to_string().trim()),
    };
    let decoder = ImageReader::with_format(bytes, format).into_decoder().map_err(damaged)?;
    limits.check_image_size(decoder.dimensions())?;
    Ok(DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8())
}

/// The JPEG decoder fills a missing end with grey and does not say so.
fn jpeg_is_cut_short(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    // Skipping whole segments passes over thumbnails, which have an end marker of their own.
    let mut at = 2;
    while let Some(&[0xFF, marker, high, low]) = bytes.get(at..at + 4).filter(|head| head[1] != START_OF_SCAN) {
        at += if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
    }
    bytes.get(at..).is_none_or(|scans| memchr::memmem::find(scans, &[0xFF, 0xD9]).is_none())
}
