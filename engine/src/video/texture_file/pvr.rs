//! The headers of PVR files, versions 2 and 3, and of PKM files.

use super::{Container, PixelFormat, TextureFile};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::io::Limits;

const PVR_HEADER_BYTES: usize = 52;
const PKM_HEADER_BYTES: usize = 16;

/// Each format's number in version 2, if it has one, and its eight bytes in version 3.
const FORMATS: [(PixelFormat, Option<u8>, [u8; 8]); 14] = [
    (PixelFormat::Rgba4444, Some(0x10), *b"rgba\x04\x04\x04\x04"),
    (PixelFormat::Rgba5551, Some(0x11), *b"rgba\x05\x05\x05\x01"),
    (PixelFormat::Rgba8888, Some(0x12), *b"rgba\x08\x08\x08\x08"),
    (PixelFormat::Rgb565, Some(0x13), *b"rgb\0\x05\x06\x05\0"),
    (PixelFormat::Rgb888, Some(0x15), *b"rgb\0\x08\x08\x08\0"),
    (PixelFormat::I8, Some(0x16), *b"l\0\0\0\x08\0\0\0"),
    (PixelFormat::Ai88, Some(0x17), *b"la\0\0\x08\x08\0\0"),
    (PixelFormat::Bgra8888, Some(0x1A), *b"bgra\x08\x08\x08\x08"),
    (PixelFormat::A8, Some(0x1B), *b"a\0\0\0\x08\0\0\0"),
    (PixelFormat::Pvrtc2, Some(0x18), 0u64.to_le_bytes()),
    (PixelFormat::Pvrtc2, None, 1u64.to_le_bytes()),
    (PixelFormat::Pvrtc4, Some(0x19), 2u64.to_le_bytes()),
    (PixelFormat::Pvrtc4, None, 3u64.to_le_bytes()),
    (PixelFormat::Etc1, None, 6u64.to_le_bytes()),
];

struct Header {
    container: Container,
    format: PixelFormat,
    size: (u32, u32),
    mip_levels: u32,
    premultiplied: bool,
    data_offset: usize,
}

/// `None` if it is of none of these formats.
pub(super) fn decode(bytes: &[u8], limits: &Limits) -> Option<Result<TextureFile>> {
    let header = match bytes {
        [b'P', b'V', b'R', 3, ..] => header_of(bytes).and_then(version_3),
        [b'P', b'K', b'M', b' ', ..] => header_of(bytes).and_then(pkm),
        _ if bytes.get(44..48) == Some(b"PVR!") => header_of(bytes).and_then(version_2),
        _ => return None,
    };
    Some(header.and_then(|Header { container, format, size, mip_levels, premultiplied, data_offset }| {
        limits.check_image_size(size)?;
        let (data, needed) = (bytes.get(data_offset..).unwrap_or_default(), format.bytes_of(size));
        let Some(level) = usize::try_from(needed).ok().and_then(|needed| data.get(..needed)) else {
            return Err(truncated(bytes, &format!("pixel data, which has {} of its {needed} bytes,", data.len())));
        };
        let image = format.decode(level, size).map_err(|error| error.at(Place::Offset(data_offset as u64)))?;
        Ok(TextureFile { pixel_format: format, mip_levels, premultiplied, ..TextureFile::plain(image, container) })
    }))
}

fn version_2(header: &[u8; PVR_HEADER_BYTES]) -> Result<Header> {
    let format = FORMATS
        .iter()
        .find(|format| format.1 == Some(header[16]))
        .ok_or_else(|| unknown_format(16, header[16].into()))?
        .0;
    let size = (word(header, 8), word(header, 4));
    // The header's own count of levels is unreliable.
    let level_starts = (0..32).scan(0u64, |offset, level| {
        let bytes = format.bytes_of(((size.0 >> level).max(1), (size.1 >> level).max(1)));
        Some(std::mem::replace(offset, offset.saturating_add(bytes)))
    });
    let mip_levels = level_starts.take_while(|&start| start < word(header, 20).into()).count().max(1) as u32;
    Ok(Header {
        container: Container::Pvr2,
        format,
        size,
        mip_levels,
        premultiplied: false,
        data_offset: PVR_HEADER_BYTES,
    })
}

fn version_3(header: &[u8; PVR_HEADER_BYTES]) -> Result<Header> {
    let code = header.as_chunks::<8>().0[1];
    Ok(Header {
        container: Container::Pvr3,
        format: FORMATS
            .iter()
            .find(|format| format.2 == code)
            .ok_or_else(|| unknown_format(8, u64::from_le_bytes(code)))?
            .0,
        size: (word(header, 28), word(header, 24)),
        mip_levels: word(header, 44).max(1),
        premultiplied: word(header, 4) & 2 != 0,
        data_offset: PVR_HEADER_BYTES.saturating_add(word(header, 48) as usize),
    })
}

fn pkm(header: &[u8; PKM_HEADER_BYTES]) -> Result<Header> {
    let half_word = |at: usize| u32::from(u16::from_be_bytes(header.as_chunks().0[at / 2]));
    if half_word(6) != 0 {
        return Err(unknown_format(6, half_word(6).into()));
    }
    let (container, format, size) = (Container::Pkm, PixelFormat::Etc1, (half_word(12), half_word(14)));
    Ok(Header { container, format, size, mip_levels: 1, premultiplied: false, data_offset: PKM_HEADER_BYTES })
}

fn header_of<const SIZE: usize>(bytes: &[u8]) -> Result<&[u8; SIZE]> {
    bytes.first_chunk().ok_or_else(|| truncated(bytes, "header"))
}

fn word(header: &[u8; PVR_HEADER_BYTES], at: usize) -> u32 {
    u32::from_le_bytes(header.as_chunks().0[at / 4])
}

fn truncated(bytes: &[u8], part: &str) -> Error {
    Error::malformed(Place::Offset(bytes.len() as u64), format!("the {part} is truncated"))
}

fn unknown_format(at: u64, code: u64) -> Error {
    let cause = format!("pixel format {code:#x} is not read; the uncompressed ones, PVRTC and ETC1 are");
    Error::new(ErrorKind::Unsupported, cause).at(Place::Offset(at))
}
