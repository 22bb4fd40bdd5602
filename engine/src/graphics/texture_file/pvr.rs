//! The headers of PVR files, versions 2 and 3.
//!
//! Rows are used in the order in which they are stored, as in cocos2d-x. An orientation flag only gives a warning.

use super::block_compression::BlockFormat;
use super::pixel_format::PixelLayout;
use super::source::{Header, ImageCount, Source, u32_at, unknown_format};
use super::uncompressed::ChannelType;
use super::{Container, TextureFile};
use crate::base::Result;

const HEADER_BYTES: usize = 52;

/// Offsets of the fields in a version 2 header.
mod v2 {
    pub(super) const HEIGHT: usize = 4;
    pub(super) const WIDTH: usize = 8;
    /// The low byte is the pixel format.
    pub(super) const FLAGS: usize = 16;
    pub(super) const DATA_LENGTH: usize = 20;
    pub(super) const SURFACE_COUNT: usize = 48;
}

/// Offsets of the fields in a version 3 header.
mod v3 {
    pub(super) const FLAGS: usize = 4;
    /// Eight bytes. If the high four are zero, the low four are the code of a compressed format.
    pub(super) const PIXEL_FORMAT: usize = 8;
    pub(super) const CHANNEL_TYPE: usize = 20;
    pub(super) const HEIGHT: usize = 24;
    pub(super) const WIDTH: usize = 28;
    pub(super) const DEPTH: usize = 32;
    pub(super) const SURFACE_COUNT: usize = 36;
    pub(super) const FACE_COUNT: usize = 40;
    pub(super) const MIP_COUNT: usize = 44;
    pub(super) const METADATA_LENGTH: usize = 48;
}

pub(super) fn decode_version_2(source: Source<'_>) -> Result<TextureFile> {
    const CUBE_MAP: u32 = 0x1000;
    const IS_FLIPPED: u32 = 0x1_0000;
    let header = source.header::<HEADER_BYTES>()?;
    let field = |offset| u32_at(header, offset);
    let code = header[v2::FLAGS];
    let pixel_layout =
        layout_of_version_2(code).ok_or_else(|| unknown_format(v2::FLAGS as u64, format!("{code:#x}")))?;
    let size = (field(v2::WIDTH), field(v2::HEIGHT));
    let faces = if field(v2::FLAGS) & CUBE_MAP == 0 { 1 } else { 6 };
    source.warn_if_several_images(ImageCount { faces, layers: field(v2::SURFACE_COUNT), depth: 1 });
    if field(v2::FLAGS) & IS_FLIPPED != 0 {
        warn_of_flip(source);
    }
    let is_dxt2_or_dxt4 = matches!(code, 0x21 | 0x23);
    source.decode_level(Header {
        mip_levels: count_mip_levels(pixel_layout, size, field(v2::DATA_LENGTH).into()),
        premultiplied: is_dxt2_or_dxt4,
        ..Header::new(Container::Pvr2, pixel_layout, size, HEADER_BYTES)
    })
}

/// How many mip levels start within `data_length` bytes. The count in a version 2 header is unreliable.
fn count_mip_levels(pixel_layout: PixelLayout, (width, height): (u32, u32), data_length: u64) -> u32 {
    let mut levels = 0;
    let mut offset = 0u64;
    while levels < u32::BITS && offset < data_length {
        let level_size = ((width >> levels).max(1), (height >> levels).max(1));
        offset = offset.saturating_add(pixel_layout.level_bytes(level_size, 1));
        levels += 1;
    }
    levels
}

fn layout_of_version_2(code: u8) -> Option<PixelLayout> {
    match code {
        0x10 => PixelLayout::unorm("a4b4g4r4"),
        0x11 => PixelLayout::unorm("a1b5g5r5"),
        0x12 => PixelLayout::unorm("r8g8b8a8"),
        0x13 => PixelLayout::unorm("b5g6r5"),
        0x14 => PixelLayout::unorm("x1b5g5r5"),
        0x15 => PixelLayout::unorm("r8g8b8"),
        0x16 => PixelLayout::unorm("l8"),
        0x17 => PixelLayout::unorm("l8a8"),
        0x0C | 0x18 => Some(PixelLayout::Pvrtc2),
        0x0D | 0x19 => Some(PixelLayout::Pvrtc4),
        0x1A => PixelLayout::unorm("b8g8r8a8"),
        0x1B => PixelLayout::unorm("a8"),
        0x20 => Some(PixelLayout::Blocks(BlockFormat::Bc1 { has_alpha: true })),
        0x21 | 0x22 => Some(PixelLayout::Blocks(BlockFormat::Bc2)),
        0x23 | 0x24 => Some(PixelLayout::Blocks(BlockFormat::Bc3)),
        0x36 => Some(PixelLayout::Blocks(BlockFormat::Etc1)),
        _ => None,
    }
}

pub(super) fn decode_version_3(source: Source<'_>) -> Result<TextureFile> {
    const PREMULTIPLIED: u32 = 2;
    let header = source.header::<HEADER_BYTES>()?;
    let field = |offset| u32_at(header, offset);
    let channel_type = match field(v3::CHANNEL_TYPE) {
        1 | 3 | 5 | 7 | 9 | 11 => ChannelType::Snorm,
        12 | 13 => ChannelType::Float,
        _ => ChannelType::Unorm,
    };
    let format = header.as_chunks::<8>().0[v3::PIXEL_FORMAT / 8];
    let code = u64::from_le_bytes(format);
    let pixel_layout = match u32::try_from(code) {
        Ok(code) => compressed_layout(code, channel_type),
        Err(_) => uncompressed_layout(format, channel_type),
    };
    let pixel_layout = pixel_layout.ok_or_else(|| unknown_format(v3::PIXEL_FORMAT as u64, format!("{code:#x}")))?;
    source.warn_if_several_images(ImageCount {
        faces: field(v3::FACE_COUNT),
        layers: field(v3::SURFACE_COUNT),
        depth: field(v3::DEPTH),
    });
    let data_offset = HEADER_BYTES.saturating_add(field(v3::METADATA_LENGTH) as usize);
    if is_marked_as_flipped(source.bytes.get(HEADER_BYTES..data_offset).unwrap_or_default()) {
        warn_of_flip(source);
    }
    let is_dxt2_or_dxt4 = matches!(code, 8 | 10);
    source.decode_level(Header {
        mip_levels: field(v3::MIP_COUNT),
        premultiplied: field(v3::FLAGS) & PREMULTIPLIED != 0 || is_dxt2_or_dxt4,
        ..Header::new(Container::Pvr3, pixel_layout, (field(v3::WIDTH), field(v3::HEIGHT)), data_offset)
    })
}

/// Whether the orientation metadata (key 3 of the FourCC `PVR\x03`) reverses X or Y. Each entry of `metadata` is a
/// FourCC, a key and a length, of 4 bytes each, and then the value.
fn is_marked_as_flipped(mut metadata: &[u8]) -> bool {
    while let Some((entry, rest)) = metadata.split_at_checked(12) {
        let Some((value, rest)) = rest.split_at_checked(u32_at(entry, 8) as usize) else { break };
        if entry.starts_with(b"PVR\x03\x03\0\0\0") {
            return value.iter().take(2).any(|&is_reversed| is_reversed != 0);
        }
        metadata = rest;
    }
    false
}

fn warn_of_flip(source: Source<'_>) {
    log::warn!("{}: it is marked as flipped, but is taken as it is stored, as in cocos2d-x", source.path.display());
}

fn compressed_layout(code: u32, channel_type: ChannelType) -> Option<PixelLayout> {
    let is_signed = channel_type == ChannelType::Snorm;
    Some(PixelLayout::Blocks(match code {
        0 | 1 => return Some(PixelLayout::Pvrtc2),
        2 | 3 => return Some(PixelLayout::Pvrtc4),
        6 => BlockFormat::Etc1,
        7 => BlockFormat::Bc1 { has_alpha: true },
        8 | 9 => BlockFormat::Bc2,
        10 | 11 => BlockFormat::Bc3,
        12 => BlockFormat::Bc4 { is_signed },
        13 => BlockFormat::Bc5 { is_signed },
        14 => BlockFormat::Bc6h { is_signed },
        15 => BlockFormat::Bc7,
        19 => return PixelLayout::channels("r9g9b9e5", ChannelType::SharedExponent),
        22 => BlockFormat::Etc2Rgb,
        23 => BlockFormat::Etc2Rgba,
        24 => BlockFormat::Etc2Rgba1,
        25 => BlockFormat::EacR11 { is_signed },
        26 => BlockFormat::EacRg11 { is_signed },
        27.. => BlockFormat::nth_astc(code - 27)?,
        _ => return None,
    }))
}

/// Parses version 3's uncompressed pixel format: four channel letters and then four bit widths. Channels of whole bytes
/// are listed in memory order, and packed channels from the top bit down.
fn uncompressed_layout(format: [u8; 8], channel_type: ChannelType) -> Option<PixelLayout> {
    let (letters, bits) = format.split_at(4);
    if !letters.iter().all(|letter| b"rgbalix\0".contains(letter)) {
        return None;
    }
    let named = letters.iter().zip(bits).filter(|(letter, _)| **letter != 0);
    let mut parts: Vec<String> = named.map(|(&letter, bits)| format!("{}{bits}", char::from(letter))).collect();
    if bits.iter().any(|bits| bits % 8 != 0) {
        parts.reverse();
    }
    // Intensity is read as luminance.
    PixelLayout::channels(&parts.concat().replace('i', "l"), channel_type)
}
