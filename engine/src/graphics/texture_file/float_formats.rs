//! Radiance (`.hdr`) and OpenEXR files, whose pixels are linear floating-point numbers.

use std::io::Cursor;

use image::codecs::hdr::HdrDecoder;
use image::codecs::openexr::OpenExrDecoder;
use image::{ImageDecoder, ImageError};

use super::source::{Source, u32_at};
use super::{Container, PixelFormat, TextureFile};
use crate::base::{Color, Error, ErrorKind, Place, Result};
use crate::graphics::Image;

const EXR_SIGNATURE: &[u8] = &[0x76, 0x2F, 0x31, 0x01];

/// The pixels of a file, from the top row down.
pub(super) struct FloatPixels {
    pub(super) size: (u32, u32),
    /// 3, or 4 with alpha, by which the colours are then premultiplied.
    pub(super) channels: usize,
    pub(super) values: Vec<f32>,
}

/// Which of the two formats `bytes` are in, if either.
pub(super) fn detect(bytes: &[u8]) -> Option<Container> {
    match bytes {
        [b'#', b'?', name, ..] if name.is_ascii_uppercase() => Some(Container::Hdr),
        _ if bytes.starts_with(EXR_SIGNATURE) => Some(Container::Exr),
        _ => None,
    }
}

/// Decodes a file as an ordinary picture: in sRGB, with straight alpha.
pub(super) fn decode(source: Source<'_>, container: Container) -> Result<TextureFile> {
    let FloatPixels { size, channels, values } = decode_floats(source, container)?;
    if values.iter().any(|&value| value > 1.0) {
        source.warn_hdr_clamped();
    }
    let mut rgba = Vec::with_capacity(values.len() / channels * 4);
    for pixel in values.chunks_exact(channels) {
        let alpha = pixel.get(3).copied().unwrap_or(1.0);
        let coverage = if alpha > 0.0 { alpha.min(1.0) } else { 1.0 };
        rgba.extend(
            Color::from_linear([pixel[0] / coverage, pixel[1] / coverage, pixel[2] / coverage, alpha]).to_rgba8(),
        );
    }
    let image = Image::from_rgba(size.0, size.1, rgba)?;
    Ok(TextureFile { pixel_format: PixelFormat::Float, ..TextureFile::plain(image, container) })
}

pub(super) fn decode_floats(source: Source<'_>, container: Container) -> Result<FloatPixels> {
    let mut cursor = Cursor::new(source.bytes);
    let decoded = if container == Container::Exr {
        check_exr_headers(source)?;
        OpenExrDecoder::new(&mut cursor).map_err(damaged).and_then(|decoder| read_pixels(decoder, source))
    } else {
        // The strict decoder refuses the common signature `#?RGBE`.
        HdrDecoder::new_nonstrict(&mut cursor).map_err(damaged).and_then(|decoder| read_pixels(decoder, source))
    };
    decoded.map_err(|error| match error.kind() {
        ErrorKind::Malformed => error.at(Place::Offset(cursor.position().min(source.bytes.len() as u64))),
        _ => error,
    })
}

fn read_pixels(decoder: impl ImageDecoder, source: Source<'_>) -> Result<FloatPixels> {
    let size = decoder.dimensions();
    source.check_size(size)?;
    source.limits.check_image_bytes(decoder.total_bytes())?;
    let channels = usize::from(decoder.color_type().channel_count());
    let mut values = vec![0.0_f32; size.0 as usize * size.1 as usize * channels];
    decoder.read_image(bytemuck::cast_slice_mut(&mut values)).map_err(damaged)?;
    Ok(FloatPixels { size, channels, values })
}

fn damaged(error: ImageError) -> Error {
    match error {
        ImageError::IoError(_) => Error::new(ErrorKind::Malformed, "the picture ends early"),
        ImageError::Unsupported(_) => Error::new(ErrorKind::Unsupported, error),
        _ => Error::new(ErrorKind::Malformed, error.to_string().trim()),
    }
}

/// Holds the data window and the tiles of each part to the limits. The decoder allocates by those, but reports only the
/// display window. What is damaged in other ways is left for the decoder to report.
fn check_exr_headers(source: Source<'_>) -> Result<()> {
    const IS_MULTIPART: u32 = 0x1000;
    let is_multipart = u32_at(source.bytes, 4) & IS_MULTIPART != 0;
    let mut rest = source.bytes.get(8..).unwrap_or_default();
    loop {
        let mut channels = 0_u64;
        let mut most_pixels = 0_u64;
        while let Some((name, value)) = next_exr_attribute(&mut rest) {
            let extent = |min: usize, max: usize| {
                u32_at(value, max).cast_signed().abs_diff(u32_at(value, min).cast_signed()).saturating_add(1)
            };
            let size = match name {
                b"dataWindow" | b"displayWindow" => (extent(0, 8), extent(4, 12)),
                b"tiles" => (u32_at(value, 0), u32_at(value, 4)),
                b"channels" => {
                    channels = channels.max(count_exr_channels(value));
                    continue;
                }
                _ => continue,
            };
            source.limits.check_image_size(size)?;
            most_pixels = most_pixels.max(u64::from(size.0) * u64::from(size.1));
        }
        source.limits.check_image_bytes(most_pixels.saturating_mul(channels * 4))?;
        if !is_multipart || rest.first().is_none_or(|&byte| byte == 0) {
            return Ok(());
        }
    }
}

/// Takes the name and the value of an attribute from the start of `bytes`. `None` at the end of a header.
fn next_exr_attribute<'a>(bytes: &mut &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
    let name = take_c_string(bytes).filter(|name| !name.is_empty())?;
    let _type_name = take_c_string(bytes)?;
    let length = u32_at(bytes.split_off(..4)?, 0);
    Some((name, bytes.split_off(..length as usize)?))
}

fn count_exr_channels(mut list: &[u8]) -> u64 {
    const BYTES_AFTER_NAME: usize = 16;
    let mut count = 0;
    while take_c_string(&mut list).is_some() && list.split_off(..BYTES_AFTER_NAME).is_some() {
        count += 1;
    }
    count
}

/// Takes the bytes up to a NUL. If there is none, `bytes` is left empty.
fn take_c_string<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let all = std::mem::take(bytes);
    let end = memchr::memchr(0, all)?;
    *bytes = &all[end + 1..];
    Some(&all[..end])
}
