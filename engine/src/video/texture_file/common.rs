//! The everyday picture formats, through the image crate.

use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbaImage};

use super::{Container, TextureFile};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::Limits;
use crate::video::Image;

pub(super) fn decode(bytes: &[u8], path: &Path, limits: &Limits) -> Result<TextureFile> {
    // The content decides, since files are often misnamed, but a TGA has no signature.
    let (format, container) = match image::guess_format(bytes).or_else(|_| ImageFormat::from_path(path)) {
        Ok(format @ ImageFormat::Png) => (format, Container::Png),
        Ok(format @ ImageFormat::Jpeg) => (format, Container::Jpeg),
        Ok(format @ ImageFormat::Bmp) => (format, Container::Bmp),
        Ok(format @ ImageFormat::Tga) => (format, Container::Tga),
        Ok(format @ ImageFormat::Gif) => (format, Container::Gif),
        Ok(format @ ImageFormat::Tiff) => (format, Container::Tiff),
        Ok(format @ ImageFormat::WebP) => (format, Container::WebP),
        _ => {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "this is not a PNG, JPEG, BMP, TGA, GIF, TIFF, WebP, PVR or PKM picture",
            ));
        }
    };
    let mut cursor = Cursor::new(bytes);
    let pixels = decode_as(format, &mut cursor, limits).map_err(|error| match error.kind() {
        ErrorKind::Malformed => error.at(Place::Offset(cursor.position().min(bytes.len() as u64))),
        _ => error,
    })?;
    if format == ImageFormat::Jpeg && jpeg_is_cut_short(bytes) {
        return Err(Error::malformed(Place::Offset(bytes.len() as u64), "the picture ends early"));
    }
    Ok(TextureFile::plain(Image::from_rgba(pixels.width(), pixels.height(), pixels.into_raw())?, container))
}

fn decode_as(format: ImageFormat, bytes: &mut Cursor<&[u8]>, limits: &Limits) -> Result<RgbaImage> {
    let damaged = |error: ImageError| match error {
        ImageError::IoError(_) => Error::new(ErrorKind::Malformed, "the picture ends early"),
        ImageError::Unsupported(_) => Error::new(ErrorKind::Unsupported, error),
        _ => Error::new(ErrorKind::Malformed, error.to_string().trim()),
    };
    let decoder = ImageReader::with_format(bytes, format).into_decoder().map_err(damaged)?;
    limits.check_image_size(decoder.dimensions())?;
    limits.check_image_bytes(decoder.total_bytes())?;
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
