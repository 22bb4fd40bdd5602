//! DDS files, with the legacy header or Direct3D 10's.

use ddsfile::{AlphaMode, Caps2, DxgiFormat, Header10, MiscFlag};

use super::block_compression::BlockFormat;
use super::pixel_format::PixelLayout;
use super::source::{Header, ImageCount, Source, u32_at, unknown_format};
use super::uncompressed::{ChannelLayout, ChannelType};
use super::{Container, TextureFile};
use crate::base::{Error, Place, Result};
use crate::graphics::Image;

const HEADER_BYTES: usize = 128;
const DX10_HEADER_BYTES: usize = HEADER_BYTES + 20;
const PALETTE_BYTES: usize = 256 * 4;

// Offsets of DDS_PIXELFORMAT's fields in the file. ddsfile knows only some of its flags, and keeps the masks only for
// RGB formats, so the structure is read here.
const PF_SIZE: usize = 76;
const PF_FLAGS: usize = 80;
const PF_FOUR_CC: usize = 84;
const PF_BIT_COUNT: usize = 88;
const PF_RGBA_MASKS: [usize; 4] = [92, 96, 100, 104];

// DDS_PIXELFORMAT's flags.
const DDPF_ALPHAPIXELS: u32 = 0x1;
const DDPF_ALPHA: u32 = 0x2;
const ANY_ALPHA: u32 = DDPF_ALPHAPIXELS | DDPF_ALPHA;
const DDPF_FOURCC: u32 = 0x4;
const DDPF_PALETTEINDEXED8: u32 = 0x20;
const DDPF_YUV: u32 = 0x200;
const DDPF_ALPHAPREMULT: u32 = 0x8000;
const DDPF_LUMINANCE: u32 = 0x2_0000;
/// The channels are signed.
const DDPF_BUMPDUDV: u32 = 0x8_0000;

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    let bytes = source.header::<HEADER_BYTES>()?;
    let damaged = |at, error: ddsfile::Error| Error::malformed(Place::Offset(at), format!("the DDS header: {error}"));
    // Some writers give the header or its pixel format a wrong size, which ddsfile would refuse.
    let mut patched = *bytes;
    patched[4..8].copy_from_slice(&124u32.to_le_bytes());
    patched[PF_SIZE..PF_FLAGS].copy_from_slice(&32u32.to_le_bytes());
    let legacy = ddsfile::Header::read(&patched[4..]).map_err(|error| damaged(4, error))?;
    let size = (legacy.width, legacy.height);
    let flags = u32_at(bytes, PF_FLAGS);
    let four_cc = if flags & DDPF_FOURCC == 0 { [0; 4] } else { u32_at(bytes, PF_FOUR_CC).to_le_bytes() };
    let faces = if legacy.caps2.contains(Caps2::CUBEMAP) { 6 } else { 1 };
    let mut count = ImageCount { faces, layers: 1, depth: legacy.depth.unwrap_or(1) };

    let mut header = if &four_cc == b"DX10" {
        let extension = Header10::read(&source.header::<DX10_HEADER_BYTES>()?[HEADER_BYTES..])
            .map_err(|error| damaged(HEADER_BYTES as u64, error))?;
        let format = extension.dxgi_format;
        let pixel_layout =
            layout_from_dxgi(format).ok_or_else(|| unknown_format(HEADER_BYTES as u64, format!("{format:?}")))?;
        count.layers = extension.array_size;
        if extension.misc_flag.contains(MiscFlag::TEXTURECUBE) {
            count.faces = 6;
        }
        let premultiplied = extension.alpha_mode == AlphaMode::PreMultiplied;
        Header { premultiplied, ..Header::new(Container::Dds, pixel_layout, size, DX10_HEADER_BYTES) }
    } else {
        let pixel_layout =
            if four_cc == [0; 4] { layout_from_masks(bytes, flags) } else { layout_from_four_cc(four_cc) };
        let pixel_layout = pixel_layout.ok_or_else(|| match four_cc {
            [0, 0, 0, 0] => {
                unknown_format(PF_FLAGS as u64, format!("{flags:#x} of {} bits", u32_at(bytes, PF_BIT_COUNT)))
            }
            _ => unknown_format(PF_FOUR_CC as u64, four_cc.escape_ascii()),
        })?;
        let premultiplied = matches!(&four_cc, b"DXT2" | b"DXT4") || flags & DDPF_ALPHAPREMULT != 0;
        Header { premultiplied, ..Header::new(Container::Dds, pixel_layout, size, HEADER_BYTES) }
    };
    source.warn_if_several_images(count);
    header.mip_levels = legacy.mip_map_count.unwrap_or(1);
    // Some old writers pad rows to 4 bytes, which shows in the pitch.
    if legacy.pitch.map(u64::from) == Some(header.pixel_layout.level_bytes((legacy.width, 1), 4)) {
        let padded_end = header.pixel_layout.level_bytes(size, 4).saturating_add(header.data_offset as u64);
        if padded_end <= source.bytes.len() as u64 {
            header.row_alignment = 4;
        }
    }
    if four_cc == [0; 4] && flags & DDPF_PALETTEINDEXED8 != 0 {
        return decode_with_palette(source, header, flags & ANY_ALPHA != 0);
    }
    source.decode_level(header)
}

fn decode_with_palette(source: Source<'_>, header: Header, has_alpha: bool) -> Result<TextureFile> {
    let palette = source.header::<{ HEADER_BYTES + PALETTE_BYTES }>()?[HEADER_BYTES..].as_chunks::<4>().0;
    // The fourth byte of an entry is alpha in some files, and unused in others.
    let has_alpha = has_alpha || palette.iter().any(|color| color[3] != 0);
    let indices = source.decode_level(Header { data_offset: HEADER_BYTES + PALETTE_BYTES, ..header })?;
    let colors = indices.image.rgba().iter().step_by(4).flat_map(|&index| {
        let [red, green, blue, alpha] = palette[usize::from(index)];
        [red, green, blue, if has_alpha { alpha } else { u8::MAX }]
    });
    let (width, height) = indices.image.size();
    let image = Image::from_rgba(width, height, colors.collect())?;
    Ok(TextureFile { mip_levels: indices.mip_levels, ..TextureFile::plain(image, Container::Dds) })
}

fn layout_from_masks(header: &[u8], flags: u32) -> Option<PixelLayout> {
    let bits = u32_at(header, PF_BIT_COUNT);
    if flags & DDPF_YUV != 0 {
        return None;
    }
    if flags & DDPF_PALETTEINDEXED8 != 0 {
        return PixelLayout::unorm("l8");
    }
    let [red, green, blue, alpha] = PF_RGBA_MASKS.map(|at| u32_at(header, at));
    let alpha = if flags & (ANY_ALPHA | DDPF_BUMPDUDV) == 0 { 0 } else { alpha };
    // Writers disagree about the masks of luminance, but not about its layout.
    if flags & DDPF_LUMINANCE != 0 {
        return match (bits, alpha) {
            (8, 0xF0) => PixelLayout::unorm("l4a4"),
            (8, _) => PixelLayout::unorm("l8"),
            (16, 0) => PixelLayout::unorm("l16"),
            (16, _) => PixelLayout::unorm("l8a8"),
            _ => None,
        };
    }
    let masks = [red, green, blue, alpha];
    let channel_type = if flags & DDPF_BUMPDUDV == 0 { ChannelType::Unorm } else { ChannelType::Snorm };
    if masks == [0; 4] {
        None
    } else {
        ChannelLayout::from_masks(bits, masks, channel_type).map(PixelLayout::Uncompressed)
    }
}

fn layout_from_four_cc(four_cc: [u8; 4]) -> Option<PixelLayout> {
    Some(PixelLayout::Blocks(match &four_cc {
        b"DXT1" => BlockFormat::Bc1 { has_alpha: true },
        b"DXT2" | b"DXT3" => BlockFormat::Bc2,
        b"DXT4" | b"DXT5" => BlockFormat::Bc3,
        b"ATI1" | b"BC4U" => BlockFormat::Bc4 { is_signed: false },
        b"BC4S" => BlockFormat::Bc4 { is_signed: true },
        b"ATI2" | b"BC5U" => BlockFormat::Bc5 { is_signed: false },
        b"BC5S" => BlockFormat::Bc5 { is_signed: true },
        b"ETC " | b"ETC1" => BlockFormat::Etc1,
        b"ETC2" => BlockFormat::Etc2Rgb,
        b"ATC " => BlockFormat::AtcRgb,
        b"ATCA" => BlockFormat::AtcExplicitAlpha,
        b"ATCI" => BlockFormat::AtcInterpolatedAlpha,
        // The remaining codes are D3DFORMAT values, for 16-bit and floating-point channels.
        [36, 0, 0, 0] => return PixelLayout::unorm("r16g16b16a16"),
        [110, 0, 0, 0] => return PixelLayout::channels("r16g16b16a16", ChannelType::Snorm),
        [code @ 111..=116, 0, 0, 0] => {
            let layouts = ["r16", "r16g16", "r16g16b16a16", "r32", "r32g32", "r32g32b32a32"];
            return PixelLayout::channels(layouts[usize::from(code - 111)], ChannelType::Float);
        }
        _ => return None,
    }))
}

fn layout_from_dxgi(format: DxgiFormat) -> Option<PixelLayout> {
    use DxgiFormat::*;
    let blocks = |block_format| Some(PixelLayout::Blocks(block_format));
    let snorm = |layout| PixelLayout::channels(layout, ChannelType::Snorm);
    let float = |layout| PixelLayout::channels(layout, ChannelType::Float);
    match format {
        BC1_Typeless | BC1_UNorm | BC1_UNorm_sRGB => blocks(BlockFormat::Bc1 { has_alpha: true }),
        BC2_Typeless | BC2_UNorm | BC2_UNorm_sRGB => blocks(BlockFormat::Bc2),
        BC3_Typeless | BC3_UNorm | BC3_UNorm_sRGB => blocks(BlockFormat::Bc3),
        BC4_Typeless | BC4_UNorm | BC4_SNorm => blocks(BlockFormat::Bc4 { is_signed: format == BC4_SNorm }),
        BC5_Typeless | BC5_UNorm | BC5_SNorm => blocks(BlockFormat::Bc5 { is_signed: format == BC5_SNorm }),
        BC6H_Typeless | BC6H_UF16 | BC6H_SF16 => blocks(BlockFormat::Bc6h { is_signed: format == BC6H_SF16 }),
        BC7_Typeless | BC7_UNorm | BC7_UNorm_sRGB => blocks(BlockFormat::Bc7),
        R8G8B8A8_Typeless | R8G8B8A8_UNorm | R8G8B8A8_UNorm_sRGB | R8G8B8A8_UInt => PixelLayout::unorm("r8g8b8a8"),
        B8G8R8A8_Typeless | B8G8R8A8_UNorm | B8G8R8A8_UNorm_sRGB => PixelLayout::unorm("b8g8r8a8"),
        B8G8R8X8_Typeless | B8G8R8X8_UNorm | B8G8R8X8_UNorm_sRGB => PixelLayout::unorm("b8g8r8x8"),
        R8G8_Typeless | R8G8_UNorm | R8G8_UInt => PixelLayout::unorm("r8g8"),
        R8_Typeless | R8_UNorm | R8_UInt => PixelLayout::unorm("r8"),
        A8_UNorm => PixelLayout::unorm("a8"),
        B5G6R5_UNorm => PixelLayout::unorm("b5g6r5"),
        B5G5R5A1_UNorm => PixelLayout::unorm("b5g5r5a1"),
        B4G4R4A4_UNorm => PixelLayout::unorm("b4g4r4a4"),
        R10G10B10A2_Typeless | R10G10B10A2_UNorm => PixelLayout::unorm("r10g10b10a2"),
        R16G16B16A16_UNorm => PixelLayout::unorm("r16g16b16a16"),
        R16G16_UNorm => PixelLayout::unorm("r16g16"),
        R16_UNorm | D16_UNorm => PixelLayout::unorm("r16"),
        R8G8B8A8_SNorm => snorm("r8g8b8a8"),
        R8G8_SNorm => snorm("r8g8"),
        R8_SNorm => snorm("r8"),
        R16G16B16A16_SNorm => snorm("r16g16b16a16"),
        R16G16_SNorm => snorm("r16g16"),
        R16_SNorm => snorm("r16"),
        R32G32B32A32_Float => float("r32g32b32a32"),
        R32G32B32_Float => float("r32g32b32"),
        R32G32_Float => float("r32g32"),
        R32_Float | D32_Float => float("r32"),
        R16G16B16A16_Float => float("r16g16b16a16"),
        R16G16_Float => float("r16g16"),
        R16_Float => float("r16"),
        R11G11B10_Float => float("r11g11b10"),
        R9G9B9E5_SharedExp => PixelLayout::channels("r9g9b9e5", ChannelType::SharedExponent),
        // DXGI gives each ASTC block size four consecutive values.
        _ => blocks(BlockFormat::nth_astc((format as u32).checked_sub(ASTC_4x4_Typeless as u32)? / 4)?),
    }
}
