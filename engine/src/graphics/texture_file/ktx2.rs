//! KTX 2 files, which identify their pixel formats by Vulkan's `VkFormat`.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::ZlibDecoder;
use ktx2::{Format, Reader, SupercompressionScheme};
use ruzstd::decoding::StreamingDecoder;

use super::block_compression::BlockFormat;
use super::pixel_format::PixelLayout;
use super::source::{Header, ImageCount, Source, orientation_from_flips, reorient, u32_at, unknown_format};
use super::uncompressed::ChannelType;
use super::{Container, TextureFile, basis};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::graphics::Image;

pub(super) const SIGNATURE: &[u8] = &ktx2::MAGIC;
const VK_FORMAT_OFFSET: u64 = 12;
const LAYER_COUNT_OFFSET: u64 = 32;

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    let reader = Reader::new(source.bytes).map_err(|error| {
        Error::malformed(Place::Offset(0), format!("this KTX 2 file is truncated or damaged: {error}"))
    })?;
    let ktx = reader.header();
    let size = (ktx.pixel_width, ktx.pixel_height.max(1));
    source.check_size(size)?;
    // The decoders allocate memory for every image that the header claims, so check the claim first.
    if u64::from(ktx.face_count) * u64::from(ktx.layer_count.max(1)) > source.bytes.len() as u64 {
        return Err(Error::malformed(
            Place::Offset(LAYER_COUNT_OFFSET),
            "the header claims more pictures than the file has room for",
        ));
    }
    source.warn_if_several_images(ImageCount {
        faces: ktx.face_count,
        layers: ktx.layer_count,
        depth: ktx.pixel_depth,
    });
    let level = reader.levels().next().ok_or_else(|| source.truncated("index of levels"))?;
    source.limits.check_unpacked_bytes(level.uncompressed_byte_length)?;
    // The level index follows the header, and starts with the base level's offset.
    let data_offset = u32_at(source.bytes, ktx2::Header::LENGTH) as usize;
    let decompressed = || {
        decompress_level(level.data, ktx.supercompression_scheme, level.uncompressed_byte_length)
            .map_err(|error| error.at(Place::Offset(data_offset as u64)))
    };

    let mut file = match ktx.format {
        Some(format) => {
            let pixel_layout =
                layout_from_vk_format(format).ok_or_else(|| unknown_format(VK_FORMAT_OFFSET, format!("{format:?}")))?;
            let header =
                Header { mip_levels: ktx.level_count, ..Header::new(Container::Ktx2, pixel_layout, size, data_offset) };
            source.decode_data(&decompressed()?, header)?
        }
        None => {
            // No `VkFormat` means Basis Universal. Its transcoder decompresses without a limit, so first verify that
            // the level has the length that it declares.
            if ktx.supercompression_scheme == Some(SupercompressionScheme::Zstandard) {
                decompressed()?;
            }
            basis::transcode(source, Container::Ktx2)?
        }
    };
    file.premultiplied = reader.is_alpha_premultiplied().unwrap_or(false);
    for (key, value) in reader.key_value_data() {
        match (key, value) {
            ("KTXorientation", [x_direction, y_direction, ..]) => {
                file.image = reorient(file.image, orientation_from_flips(*x_direction == b'l', *y_direction == b'u'))?;
            }
            ("KTXswizzle", &[red, green, blue, alpha, ..]) => {
                file.image = swizzled(file.image, [red, green, blue, alpha])?
            }
            _ => {}
        }
    }
    Ok(file)
}

/// Undoes a level's supercompression. Fails unless the result is exactly `length` bytes.
fn decompress_level(data: &[u8], scheme: Option<SupercompressionScheme>, length: u64) -> Result<Cow<'_, [u8]>> {
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Malformed, format!("the compressed level is truncated or damaged: {cause}"))
    };
    let stream: Box<dyn Read> = match scheme {
        None => return Ok(data.into()),
        Some(SupercompressionScheme::Zstandard) => {
            Box::new(StreamingDecoder::new(data).map_err(|error| damaged(&error))?)
        }
        Some(SupercompressionScheme::ZLIB) => Box::new(ZlibDecoder::new(data)),
        Some(other) => {
            let cause = format!("supercompression {other:?} is not read; Zstandard, zlib and BasisLZ are");
            return Err(Error::new(ErrorKind::Unsupported, cause));
        }
    };
    let mut bytes = Vec::new();
    stream.take(length.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    if bytes.len() as u64 != length {
        return Err(damaged(&format!("it does not unpack to the {length} bytes that the index gives")));
    }
    Ok(bytes.into())
}

/// Applies `KTXswizzle` metadata. Each byte of `swizzle` is one of `rgba01`, and names the source of that output
/// channel.
fn swizzled(image: Image, swizzle: [u8; 4]) -> Result<Image> {
    let (width, height) = image.size();
    let mut rgba = image.into_pixels().into_raw();
    for pixel in rgba.as_chunks_mut::<4>().0 {
        let [red, green, blue, alpha] = *pixel;
        *pixel = swizzle.map(|letter| match letter {
            b'r' => red,
            b'g' => green,
            b'b' => blue,
            b'a' => alpha,
            b'0' => 0,
            _ => u8::MAX,
        });
    }
    Image::from_rgba(width, height, rgba)
}

fn layout_from_vk_format(format: Format) -> Option<PixelLayout> {
    use Format as F;
    let blocks = |block_format| Some(PixelLayout::Blocks(block_format));
    let snorm = |layout| PixelLayout::channels(layout, ChannelType::Snorm);
    let float = |layout| PixelLayout::channels(layout, ChannelType::Float);
    match format {
        F::R8_UNORM | F::R8_SRGB | F::R8_UINT => PixelLayout::unorm("r8"),
        F::R8G8_UNORM | F::R8G8_SRGB | F::R8G8_UINT => PixelLayout::unorm("r8g8"),
        F::R8G8B8_UNORM | F::R8G8B8_SRGB | F::R8G8B8_UINT => PixelLayout::unorm("r8g8b8"),
        F::B8G8R8_UNORM | F::B8G8R8_SRGB => PixelLayout::unorm("b8g8r8"),
        F::R8G8B8A8_UNORM | F::R8G8B8A8_SRGB | F::R8G8B8A8_UINT => PixelLayout::unorm("r8g8b8a8"),
        F::A8B8G8R8_UNORM_PACK32 | F::A8B8G8R8_SRGB_PACK32 => PixelLayout::unorm("r8g8b8a8"),
        F::B8G8R8A8_UNORM | F::B8G8R8A8_SRGB => PixelLayout::unorm("b8g8r8a8"),
        F::R4G4B4A4_UNORM_PACK16 => PixelLayout::unorm("a4b4g4r4"),
        F::B4G4R4A4_UNORM_PACK16 => PixelLayout::unorm("a4r4g4b4"),
        F::R5G6B5_UNORM_PACK16 => PixelLayout::unorm("b5g6r5"),
        F::B5G6R5_UNORM_PACK16 => PixelLayout::unorm("r5g6b5"),
        F::R5G5B5A1_UNORM_PACK16 => PixelLayout::unorm("a1b5g5r5"),
        F::B5G5R5A1_UNORM_PACK16 => PixelLayout::unorm("a1r5g5b5"),
        F::A1R5G5B5_UNORM_PACK16 => PixelLayout::unorm("b5g5r5a1"),
        F::A2R10G10B10_UNORM_PACK32 => PixelLayout::unorm("b10g10r10a2"),
        F::A2B10G10R10_UNORM_PACK32 => PixelLayout::unorm("r10g10b10a2"),
        F::R16_UNORM => PixelLayout::unorm("r16"),
        F::R16G16_UNORM => PixelLayout::unorm("r16g16"),
        F::R16G16B16_UNORM => PixelLayout::unorm("r16g16b16"),
        F::R16G16B16A16_UNORM => PixelLayout::unorm("r16g16b16a16"),
        F::R8_SNORM => snorm("r8"),
        F::R8G8_SNORM => snorm("r8g8"),
        F::R8G8B8A8_SNORM => snorm("r8g8b8a8"),
        F::R16_SFLOAT => float("r16"),
        F::R16G16_SFLOAT => float("r16g16"),
        F::R16G16B16_SFLOAT => float("r16g16b16"),
        F::R16G16B16A16_SFLOAT => float("r16g16b16a16"),
        F::R32_SFLOAT => float("r32"),
        F::R32G32_SFLOAT => float("r32g32"),
        F::R32G32B32_SFLOAT => float("r32g32b32"),
        F::R32G32B32A32_SFLOAT => float("r32g32b32a32"),
        F::B10G11R11_UFLOAT_PACK32 => float("r11g11b10"),
        F::E5B9G9R9_UFLOAT_PACK32 => PixelLayout::channels("r9g9b9e5", ChannelType::SharedExponent),
        F::BC1_RGB_UNORM_BLOCK | F::BC1_RGB_SRGB_BLOCK => blocks(BlockFormat::Bc1 { has_alpha: false }),
        F::BC1_RGBA_UNORM_BLOCK | F::BC1_RGBA_SRGB_BLOCK => blocks(BlockFormat::Bc1 { has_alpha: true }),
        F::BC2_UNORM_BLOCK | F::BC2_SRGB_BLOCK => blocks(BlockFormat::Bc2),
        F::BC3_UNORM_BLOCK | F::BC3_SRGB_BLOCK => blocks(BlockFormat::Bc3),
        F::BC4_UNORM_BLOCK | F::BC4_SNORM_BLOCK => blocks(BlockFormat::Bc4 { is_signed: format == F::BC4_SNORM_BLOCK }),
        F::BC5_UNORM_BLOCK | F::BC5_SNORM_BLOCK => blocks(BlockFormat::Bc5 { is_signed: format == F::BC5_SNORM_BLOCK }),
        F::BC6H_UFLOAT_BLOCK => blocks(BlockFormat::Bc6h { is_signed: false }),
        F::BC6H_SFLOAT_BLOCK => blocks(BlockFormat::Bc6h { is_signed: true }),
        F::BC7_UNORM_BLOCK | F::BC7_SRGB_BLOCK => blocks(BlockFormat::Bc7),
        F::ETC2_R8G8B8_UNORM_BLOCK | F::ETC2_R8G8B8_SRGB_BLOCK => blocks(BlockFormat::Etc2Rgb),
        F::ETC2_R8G8B8A1_UNORM_BLOCK | F::ETC2_R8G8B8A1_SRGB_BLOCK => blocks(BlockFormat::Etc2Rgba1),
        F::ETC2_R8G8B8A8_UNORM_BLOCK | F::ETC2_R8G8B8A8_SRGB_BLOCK => blocks(BlockFormat::Etc2Rgba),
        F::EAC_R11_UNORM_BLOCK => blocks(BlockFormat::EacR11 { is_signed: false }),
        F::EAC_R11_SNORM_BLOCK => blocks(BlockFormat::EacR11 { is_signed: true }),
        F::EAC_R11G11_UNORM_BLOCK => blocks(BlockFormat::EacRg11 { is_signed: false }),
        F::EAC_R11G11_SNORM_BLOCK => blocks(BlockFormat::EacRg11 { is_signed: true }),
        _ => match format.value() {
            // ASTC: each block size has a UNORM and an SRGB value, and an SFLOAT value in an extension's range.
            code @ 157..=184 => blocks(BlockFormat::nth_astc((code - 157) / 2)?),
            code @ 1_000_066_000.. => blocks(BlockFormat::nth_astc(code - 1_000_066_000)?),
            // PVRTC 1, from VK_IMG_format_pvrtc: UNORM and SRGB.
            1_000_054_000 | 1_000_054_004 => Some(PixelLayout::Pvrtc2),
            1_000_054_001 | 1_000_054_005 => Some(PixelLayout::Pvrtc4),
            _ => None,
        },
    }
}
