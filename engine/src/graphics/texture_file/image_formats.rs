//! General-purpose image formats (PNG, JPEG, BMP, TGA, GIF, TIFF and WebP), decoded by the image crate.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{ColorType, DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::source::Source;
use super::{Container, PixelFormat, TextureFile, container_for_extension, png_chunks};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::graphics::Image;
use crate::io::extension_of;

const FORMATS: [(ImageFormat, Container); 7] = [
    (ImageFormat::Png, Container::Png),
    (ImageFormat::Jpeg, Container::Jpeg),
    (ImageFormat::Bmp, Container::Bmp),
    (ImageFormat::Tga, Container::Tga),
    (ImageFormat::Gif, Container::Gif),
    (ImageFormat::Tiff, Container::Tiff),
    (ImageFormat::WebP, Container::WebP),
];

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    let bytes = source.bytes;
    // Detect the format from the content, since files are often misnamed. A TGA has no signature, so fall back on the
    // extension.
    let known = match image::guess_format(bytes) {
        Ok(format) => FORMATS.iter().find(|(known, _)| *known == format),
        Err(_) => FORMATS.iter().find(|(_, known)| Some(*known) == container_for_extension(&extension_of(source.path))),
    };
    let Some(&(format, container)) = known else {
        let cause =
            "this is not a PNG, JPEG, BMP, TGA, GIF, TIFF, WebP, HDR, EXR, DDS, KTX, Basis, ASTC, PVR or PKM picture";
        return Err(Error::new(ErrorKind::Unsupported, cause));
    };
    if container == Container::Png && png_chunks::is_cgbi(bytes) {
        return decode_cgbi(source);
    }
    let decoded = decode_as(format, source)?;
    let mut premultiplied = false;
    match container {
        Container::Jpeg if jpeg_is_truncated(bytes) => {
            return Err(Error::malformed(Place::Offset(bytes.len() as u64), "the picture ends early"));
        }
        Container::Png if png_chunks::is_animated(bytes) => source.warn_first_image_only("an animation"),
        Container::Gif if gif_is_animated(bytes) => source.warn_first_image_only("an animation"),
        Container::WebP if webp_is_animated(bytes) => source.warn_first_image_only("an animation"),
        Container::Tiff => {
            let tags = TiffTags::read(bytes).unwrap_or_default();
            premultiplied = tags.has_associated_alpha;
            if tags.has_more_pages {
                source.warn_first_image_only("a file of several pages");
            }
        }
        _ => {}
    }
    let is_gray = matches!(decoded.color(), ColorType::L8 | ColorType::L16);
    let pixel_format = if is_gray { PixelFormat::I8 } else { PixelFormat::Rgba8888 };
    let image = Image::from_rgba(decoded.width(), decoded.height(), decoded.into_rgba8().into_raw())?;
    Ok(TextureFile { pixel_format, premultiplied, ..TextureFile::plain(image, container) })
}

/// Decodes Apple's CgBI variant of PNG, whose pixels are premultiplied BGRA.
fn decode_cgbi(source: Source<'_>) -> Result<TextureFile> {
    let png = png_chunks::cgbi_to_standard_png(source)?;
    let mut pixels = decode_as(ImageFormat::Png, Source { bytes: &png, ..source })?.into_rgba8();
    for pixel in pixels.pixels_mut() {
        pixel.0.swap(0, 2);
    }
    let image = Image::from_rgba(pixels.width(), pixels.height(), pixels.into_raw())?;
    Ok(TextureFile {
        pixel_format: PixelFormat::Bgra8888,
        premultiplied: true,
        ..TextureFile::plain(image, Container::Png)
    })
}

fn decode_as(format: ImageFormat, source: Source<'_>) -> Result<DynamicImage> {
    let mut cursor = Cursor::new(source.bytes);
    decode_from(format, &mut cursor, source).map_err(|error| match error.kind() {
        ErrorKind::Malformed => error.at(Place::Offset(cursor.position().min(source.bytes.len() as u64))),
        _ => error,
    })
}

fn decode_from(format: ImageFormat, bytes: &mut Cursor<&[u8]>, source: Source<'_>) -> Result<DynamicImage> {
    let damaged = |error: ImageError| match error {
        ImageError::IoError(_) => Error::new(ErrorKind::Malformed, "the picture ends early"),
        ImageError::Unsupported(_) => Error::new(ErrorKind::Unsupported, error),
        _ => Error::new(ErrorKind::Malformed, error.to_string().trim()),
    };
    let mut decoder = ImageReader::with_format(bytes, format).into_decoder().map_err(damaged)?;
    source.limits.check_image_size(decoder.dimensions())?;
    source.limits.check_image_bytes(decoder.total_bytes())?;
    if let Ok(Some(profile)) = decoder.icc_profile()
        && let Some(name) = wide_gamut_name(&profile)
    {
        log::warn!("{}: its colour profile, {name}, is not applied, so its colours look duller", source.path.display());
    }
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    // Exif orientation is not applied: texture coordinates, frames and tiles refer to the stored pixels, and glTF,
    // Tiled and cocos2d-x all ignore it. A TIFF's orientation is applied, because it is part of the format, as a TGA's
    // origin is.
    if format == ImageFormat::Tiff {
        decoded.apply_orientation(orientation);
    } else if orientation != Orientation::NoTransforms {
        log::warn!(
            "{}: its Exif orientation is not applied, so it is not turned as in a photo viewer",
            source.path.display()
        );
    }
    Ok(decoded)
}

/// The name of an ICC profile, if it is a wide-gamut one whose colours differ visibly from sRGB.
fn wide_gamut_name(profile: &[u8]) -> Option<&'static str> {
    // Newer profiles store their names in UTF-16. Dropping the zero bytes makes those searchable as ASCII.
    let ascii: Vec<u8> = profile.iter().copied().filter(|&byte| byte != 0).collect();
    let names = ["Adobe RGB", "ProPhoto", "Display P3", "BT.2020"];
    names.into_iter().find(|name| memchr::memmem::find(&ascii, name.as_bytes()).is_some())
}

fn gif_is_animated(bytes: &[u8]) -> bool {
    let mut options = gif::DecodeOptions::new();
    options.skip_frame_decoding(true);
    let Ok(mut decoder) = options.read_info(bytes) else { return false };
    (0..2).all(|_| matches!(decoder.read_next_frame(), Ok(Some(_))))
}

fn webp_is_animated(bytes: &[u8]) -> bool {
    const HAS_ANIMATION: u8 = 2;
    bytes.get(12..16) == Some(b"VP8X") && bytes.get(20).is_some_and(|flags| flags & HAS_ANIMATION != 0)
}

/// The facts in a TIFF's first image file directory (IFD) that the decoder does not report.
#[derive(Default)]
struct TiffTags {
    /// Whether the alpha is premultiplied, as in the images that Particle Designer embeds.
    has_associated_alpha: bool,
    has_more_pages: bool,
}

impl TiffTags {
    fn read(bytes: &[u8]) -> Option<Self> {
        const EXTRA_SAMPLES: usize = 338;
        const ASSOCIATED_ALPHA: usize = 1;
        const ENTRY_BYTES: usize = 12;
        let is_big_endian = bytes.starts_with(b"MM");
        let read_integer = |at: usize, length: usize| {
            let field = bytes.get(at..)?.get(..length)?.iter();
            let append = |value: usize, &byte: &u8| value << 8 | usize::from(byte);
            Some(if is_big_endian { field.fold(0, append) } else { field.rev().fold(0, append) })
        };
        let directory = read_integer(4, 4)?;
        let end = directory + 2 + read_integer(directory, 2)? * ENTRY_BYTES;
        let extra_samples =
            (directory + 2..end).step_by(ENTRY_BYTES).find(|&at| read_integer(at, 2) == Some(EXTRA_SAMPLES));
        Some(Self {
            has_associated_alpha: extra_samples.is_some_and(|at| read_integer(at + 8, 2) == Some(ASSOCIATED_ALPHA)),
            has_more_pages: read_integer(end, 4).is_some_and(|next| next != 0),
        })
    }
}

/// Whether a JPEG lacks its end marker. The decoder would silently fill the missing part with grey.
fn jpeg_is_truncated(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: u8 = 0xD9;
    // Skipping whole segments passes over thumbnails, which have an end marker of their own.
    let mut at = 2;
    while let Some(&[0xFF, marker, high, low]) = bytes.get(at..at + 4).filter(|head| head[1] != START_OF_SCAN) {
        at += if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
    }
    bytes.get(at..).is_none_or(|scans| memchr::memmem::find(scans, &[0xFF, END_OF_IMAGE]).is_none())
}

pub(super) fn jpeg_size(source: Source<'_>) -> Option<(u32, u32)> {
    if image::guess_format(source.bytes).ok()? != ImageFormat::Jpeg || jpeg_is_truncated(source.bytes) {
        return None;
    }
    let mut decoder = ImageReader::with_format(Cursor::new(source.bytes), ImageFormat::Jpeg).into_decoder().ok()?;
    source.limits.check_image_size(decoder.dimensions()).ok()?;
    source.limits.check_image_bytes(decoder.total_bytes()).ok()?;
    if decoder.orientation().ok()? == Orientation::NoTransforms { Some(decoder.dimensions()) } else { None }
}
