//! KTX 1 files, which identify their pixel formats by OpenGL enums.

use image::metadata::Orientation;
use ktx::KtxInfo;
use ktx::header::KtxHeader;

use super::block_compression::BlockFormat;
use super::pixel_format::PixelLayout;
use super::source::{Header, ImageCount, Source, orientation_from_flips, reorient, u32_at, unknown_format};
use super::uncompressed::ChannelType;
use super::{Container, TextureFile};
use crate::base::Result;

pub(super) const SIGNATURE: &[u8] = b"\xABKTX 11\xBB\r\n\x1A\n";
const HEADER_BYTES: usize = 64;
const INTERNAL_FORMAT_OFFSET: u64 = 28;

// The values of `glType`.
const GL_BYTE: u32 = 0x1400;
const GL_UNSIGNED_BYTE: u32 = 0x1401;
const GL_SHORT: u32 = 0x1402;
const GL_UNSIGNED_SHORT: u32 = 0x1403;
const GL_FLOAT: u32 = 0x1406;
const GL_HALF_FLOAT: u32 = 0x140B;
const GL_HALF_FLOAT_OES: u32 = 0x8D61;
const GL_UNSIGNED_SHORT_4_4_4_4: u32 = 0x8033;
const GL_UNSIGNED_SHORT_5_5_5_1: u32 = 0x8034;
const GL_UNSIGNED_INT_8_8_8_8: u32 = 0x8035;
const GL_UNSIGNED_SHORT_5_6_5: u32 = 0x8363;
const GL_UNSIGNED_SHORT_4_4_4_4_REV: u32 = 0x8365;
const GL_UNSIGNED_SHORT_1_5_5_5_REV: u32 = 0x8366;
const GL_UNSIGNED_INT_8_8_8_8_REV: u32 = 0x8367;
const GL_UNSIGNED_INT_2_10_10_10_REV: u32 = 0x8368;
const GL_UNSIGNED_INT_10F_11F_11F_REV: u32 = 0x8C3B;
const GL_UNSIGNED_INT_5_9_9_9_REV: u32 = 0x8C3E;

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    let ktx = KtxHeader::new(source.header::<HEADER_BYTES>()?);
    let read_u32 = |bytes: &[u8], at| if ktx.big_endian() { u32_at(bytes, at).swap_bytes() } else { u32_at(bytes, at) };
    let pixel_layout =
        compressed_layout(ktx.gl_internal_format()).or_else(|| uncompressed_layout(ktx.gl_format(), ktx.gl_type()));
    let pixel_layout = pixel_layout
        .ok_or_else(|| unknown_format(INTERNAL_FORMAT_OFFSET, format!("{:#x}", ktx.gl_internal_format())))?;
    let key_values = source.bytes[HEADER_BYTES..].get(..ktx.bytes_of_key_value_data() as usize);
    let key_values = key_values.ok_or_else(|| source.truncated("metadata"))?;
    source.warn_if_several_images(ImageCount {
        faces: ktx.faces(),
        layers: ktx.array_elements(),
        depth: ktx.pixel_depth(),
    });

    let size = (ktx.pixel_width(), ktx.pixel_height().max(1));
    let level_start = HEADER_BYTES + key_values.len();
    // Rows should be padded to 4 bytes, but some writers leave that out. The level's `imageSize` shows which is the
    // case.
    let is_unpadded = u64::from(read_u32(source.bytes, level_start)) == pixel_layout.level_bytes(size, 1);
    let header = Header {
        row_alignment: if is_unpadded { 1 } else { 4 },
        mip_levels: ktx.mipmap_levels(),
        ..Header::new(Container::Ktx1, pixel_layout, size, level_start + 4)
    };
    let mut file = if ktx.big_endian() && matches!(ktx.gl_type_size(), 2 | 4) {
        let mut data = source.bytes.get(header.data_offset..).unwrap_or_default().to_vec();
        for value in data.chunks_exact_mut(ktx.gl_type_size() as usize) {
            value.reverse();
        }
        source.decode_data(&data, header)?
    } else {
        source.decode_level(header)?
    };
    file.image = reorient(file.image, orientation(key_values, read_u32))?;
    Ok(file)
}

/// Reads the `KTXorientation` metadata, such as `S=r,T=u`. Without it the top row is first, as games assume.
fn orientation(mut key_values: &[u8], read_u32: impl Fn(&[u8], usize) -> u32) -> Orientation {
    while let Some(entry) = key_values.get(4..).and_then(|rest| rest.get(..read_u32(key_values, 0) as usize)) {
        // The first edition of the specification spelled the key `KTXOrientation`.
        if let Some(value) = entry.to_ascii_lowercase().strip_prefix(b"ktxorientation\0") {
            let has = |part: &[u8]| memchr::memmem::find(value, part).is_some();
            return orientation_from_flips(has(b"s=l"), has(b"t=u"));
        }
        key_values = key_values.get(4 + entry.len().next_multiple_of(4)..).unwrap_or_default();
    }
    Orientation::NoTransforms
}

/// The layout for a compressed `glInternalFormat`. The second value in an arm is the format's sRGB or signed variant.
fn compressed_layout(internal_format: u32) -> Option<PixelLayout> {
    Some(PixelLayout::Blocks(match internal_format {
        0x83F0 | 0x8C4C => BlockFormat::Bc1 { has_alpha: false },
        0x83F1 | 0x8C4D => BlockFormat::Bc1 { has_alpha: true },
        0x83F2 | 0x8C4E => BlockFormat::Bc2,
        0x83F3 | 0x8C4F => BlockFormat::Bc3,
        0x8DBB | 0x8DBC => BlockFormat::Bc4 { is_signed: internal_format == 0x8DBC },
        0x8DBD | 0x8DBE => BlockFormat::Bc5 { is_signed: internal_format == 0x8DBE },
        0x8E8F | 0x8E8E => BlockFormat::Bc6h { is_signed: internal_format == 0x8E8E },
        0x8E8C | 0x8E8D => BlockFormat::Bc7,
        0x8D64 => BlockFormat::Etc1,
        0x9270 | 0x9271 => BlockFormat::EacR11 { is_signed: internal_format == 0x9271 },
        0x9272 | 0x9273 => BlockFormat::EacRg11 { is_signed: internal_format == 0x9273 },
        0x9274 | 0x9275 => BlockFormat::Etc2Rgb,
        0x9276 | 0x9277 => BlockFormat::Etc2Rgba1,
        0x9278 | 0x9279 => BlockFormat::Etc2Rgba,
        0x93B0..=0x93BD | 0x93D0..=0x93DD => BlockFormat::nth_astc(internal_format & 0xF)?,
        0x8C92 => BlockFormat::AtcRgb,
        0x8C93 => BlockFormat::AtcExplicitAlpha,
        0x87EE => BlockFormat::AtcInterpolatedAlpha,
        0x8C01 | 0x8A54 | 0x8C03 | 0x8A56 => return Some(PixelLayout::Pvrtc2),
        0x8C00 | 0x8A55 | 0x8C02 | 0x8A57 => return Some(PixelLayout::Pvrtc4),
        _ => return None,
    }))
}

/// The layout for an uncompressed `glFormat` and `glType`.
fn uncompressed_layout(gl_format: u32, gl_type: u32) -> Option<PixelLayout> {
    let letters = match gl_format {
        0x1903 | 0x8D94 => "r",             // RED, RED_INTEGER
        0x8227 | 0x8228 => "rg",            // RG, RG_INTEGER
        0x1907 | 0x8C40 | 0x8D98 => "rgb",  // RGB, SRGB, RGB_INTEGER
        0x1908 | 0x8C42 | 0x8D99 => "rgba", // RGBA, SRGB_ALPHA, RGBA_INTEGER
        0x80E0 => "bgr",                    // BGR
        0x80E1 => "bgra",                   // BGRA
        0x1906 => "a",                      // ALPHA
        0x1909 => "l",                      // LUMINANCE
        0x190A => "la",                     // LUMINANCE_ALPHA
        _ => return None,
    };
    let parts = |bits: &[u32]| -> Vec<String> {
        letters.chars().zip(bits).map(|(letter, bits)| format!("{letter}{bits}")).collect()
    };
    let from_low_bit = |bits: &[u32], channel_type| PixelLayout::channels(&parts(bits).concat(), channel_type);
    let from_top_bit = |bits: &[u32]| PixelLayout::unorm(&parts(bits).into_iter().rev().collect::<String>());
    match gl_type {
        GL_BYTE => from_low_bit(&[8; 4], ChannelType::Snorm),
        GL_UNSIGNED_BYTE | GL_UNSIGNED_INT_8_8_8_8_REV => from_low_bit(&[8; 4], ChannelType::Unorm),
        GL_SHORT => from_low_bit(&[16; 4], ChannelType::Snorm),
        GL_UNSIGNED_SHORT => from_low_bit(&[16; 4], ChannelType::Unorm),
        GL_FLOAT => from_low_bit(&[32; 4], ChannelType::Float),
        GL_HALF_FLOAT | GL_HALF_FLOAT_OES => from_low_bit(&[16; 4], ChannelType::Float),
        GL_UNSIGNED_SHORT_4_4_4_4 => from_top_bit(&[4; 4]),
        GL_UNSIGNED_SHORT_5_5_5_1 => from_top_bit(&[5, 5, 5, 1]),
        GL_UNSIGNED_INT_8_8_8_8 => from_top_bit(&[8; 4]),
        GL_UNSIGNED_SHORT_5_6_5 => from_top_bit(&[5, 6, 5]),
        GL_UNSIGNED_SHORT_4_4_4_4_REV => from_low_bit(&[4; 4], ChannelType::Unorm),
        GL_UNSIGNED_SHORT_1_5_5_5_REV => from_low_bit(&[5, 5, 5, 1], ChannelType::Unorm),
        GL_UNSIGNED_INT_2_10_10_10_REV => from_low_bit(&[10, 10, 10, 2], ChannelType::Unorm),
        GL_UNSIGNED_INT_10F_11F_11F_REV => from_low_bit(&[11, 11, 10], ChannelType::Float),
        GL_UNSIGNED_INT_5_9_9_9_REV => PixelLayout::channels("r9g9b9e5", ChannelType::SharedExponent),
        _ => None,
    }
}
