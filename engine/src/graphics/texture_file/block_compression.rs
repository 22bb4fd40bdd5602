//! Block-compressed formats (BCn, ETC, EAC, ATC and ASTC), decoded by texture2ddecoder and bcdec_rs.
//!
//! PVRTC is not here, because its blocks cannot be decoded one at a time.

use texture2ddecoder as decoder;

use super::PixelFormat;
use crate::base::{Error, Place, Result};

/// ASTC's block sizes, in the order in which every container numbers them.
const ASTC_BLOCKS: [[usize; 2]; 14] = [
    [4, 4],
    [5, 4],
    [5, 5],
    [6, 5],
    [6, 6],
    [8, 5],
    [8, 6],
    [8, 8],
    [10, 5],
    [10, 6],
    [10, 8],
    [10, 10],
    [12, 10],
    [12, 12],
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum BlockFormat {
    Bc1 { has_alpha: bool },
    Bc2,
    Bc3,
    Bc4 { is_signed: bool },
    Bc5 { is_signed: bool },
    Bc6h { is_signed: bool },
    Bc7,
    Etc1,
    Etc2Rgb,
    Etc2Rgba1,
    Etc2Rgba,
    EacR11 { is_signed: bool },
    EacRg11 { is_signed: bool },
    AtcRgb,
    AtcExplicitAlpha,
    AtcInterpolatedAlpha,
    Astc { width: usize, height: usize },
}

impl BlockFormat {
    /// The ASTC format whose block size is `ASTC_BLOCKS[index]`.
    pub(super) fn nth_astc(index: u32) -> Option<Self> {
        ASTC_BLOCKS.get(index as usize).map(|&[width, height]| Self::Astc { width, height })
    }

    pub(super) fn astc(width: usize, height: usize) -> Option<Self> {
        ASTC_BLOCKS.contains(&[width, height]).then_some(Self::Astc { width, height })
    }

    pub(super) fn pixel_format(self) -> PixelFormat {
        match self {
            Self::Bc1 { .. } => PixelFormat::Bc1,
            Self::Bc2 => PixelFormat::Bc2,
            Self::Bc3 => PixelFormat::Bc3,
            Self::Bc4 { .. } => PixelFormat::Bc4,
            Self::Bc5 { .. } => PixelFormat::Bc5,
            Self::Bc6h { .. } => PixelFormat::Bc6h,
            Self::Bc7 => PixelFormat::Bc7,
            Self::Etc1 => PixelFormat::Etc1,
            Self::Etc2Rgb | Self::Etc2Rgba1 | Self::Etc2Rgba => PixelFormat::Etc2,
            Self::EacR11 { .. } => PixelFormat::EacR11,
            Self::EacRg11 { .. } => PixelFormat::EacRg11,
            Self::AtcRgb | Self::AtcExplicitAlpha | Self::AtcInterpolatedAlpha => PixelFormat::Atc,
            Self::Astc { .. } => PixelFormat::Astc,
        }
    }

    pub(super) fn block_size(self) -> [usize; 2] {
        if let Self::Astc { width, height } = self { [width, height] } else { [4, 4] }
    }

    pub(super) fn bytes_per_block(self) -> usize {
        match self {
            Self::Bc1 { .. } | Self::Bc4 { .. } | Self::Etc1 | Self::Etc2Rgb | Self::Etc2Rgba1 => 8,
            Self::EacR11 { .. } | Self::AtcRgb => 8,
            _ => 16,
        }
    }

    /// Decodes a level to 8-bit RGBA. `offset` is where `data` starts in the file, for error messages.
    pub(super) fn decode(self, data: &[u8], [width, height]: [usize; 2], offset: usize) -> Result<Vec<u8>> {
        let [block_width, block_height] = self.block_size();
        let columns = width.div_ceil(block_width);
        let mut rgba = vec![0; width * height * 4];
        let mut bgra = vec![0; block_width * block_height];
        for (index, block) in data.chunks_exact(self.bytes_per_block()).enumerate() {
            if !self.is_valid(block) {
                let place = Place::Offset((offset + index * block.len()) as u64);
                return Err(Error::malformed(place, "this is not a block of ASTC"));
            }
            self.decode_block(block, &mut bgra);
            let left = index % columns * block_width;
            let top = index / columns * block_height;
            for (y, row) in (top..height).zip(bgra.chunks(block_width)) {
                let target = &mut rgba.as_chunks_mut::<4>().0[y * width + left..(y + 1) * width];
                for (pixel, decoded) in target.iter_mut().zip(row) {
                    let [blue, green, red, alpha] = decoded.to_le_bytes();
                    *pixel = [red, green, blue, alpha];
                }
            }
        }
        Ok(rgba)
    }

    /// Whether `block` can be decoded. Only ASTC has illegal encodings, and texture2ddecoder indexes out of bounds on
    /// them.
    fn is_valid(self, block: &[u8]) -> bool {
        match (self, block.first_chunk()) {
            (Self::Astc { width, height }, Some(block)) => {
                basisu::astc::unpack::unpack_block(block, width as u32, height as u32).is_some()
            }
            _ => true,
        }
    }

    fn decode_block(self, block: &[u8], bgra: &mut [u32]) {
        match self {
            Self::Bc1 { has_alpha: true } => decoder::decode_bc1a_block(block, bgra),
            Self::Bc1 { has_alpha: false } => decoder::decode_bc1_block(block, bgra),
            Self::Bc2 => decoder::decode_bc2_block(&in_four_color_order(block), bgra),
            Self::Bc3 => decoder::decode_bc3_block(&in_four_color_order(block), bgra),
            Self::Bc4 { is_signed } | Self::Bc5 { is_signed } => {
                decode_channels(block, bgra, |half| decode_bc4_channel(half, is_signed));
            }
            Self::Bc6h { is_signed } => {
                let mut colors = [[0.0; 3]; 16];
                bcdec_rs::bc6h_float(block, colors.as_flattened_mut(), 4 * 3, is_signed);
                for (pixel, color) in bgra.iter_mut().zip(colors) {
                    let [red, green, blue] = color.map(|value| (value * 255.0).round() as u8);
                    *pixel = u32::from_le_bytes([blue, green, red, u8::MAX]);
                }
            }
            Self::Bc7 => decoder::decode_bc7_block(block, bgra),
            Self::Etc1 => decoder::decode_etc1_block(block, bgra),
            Self::Etc2Rgb => decoder::decode_etc2_rgb_block(block, bgra),
            Self::Etc2Rgba1 => decoder::decode_etc2_rgba1_block(block, bgra),
            Self::Etc2Rgba => decoder::decode_etc2_rgba8_block(block, bgra),
            Self::EacR11 { is_signed } | Self::EacRg11 { is_signed } => {
                decode_channels(block, bgra, |half| decode_eac_channel(half, is_signed));
            }
            Self::AtcRgb => decoder::decode_atc_rgb4_block(block, bgra),
            Self::AtcInterpolatedAlpha => decoder::decode_atc_rgba8_block(block, bgra),
            Self::AtcExplicitAlpha => {
                // ATC's explicit alpha is stored as in BC2.
                let mut alphas = [0; 16];
                decoder::decode_bc2_block(block, &mut alphas);
                decoder::decode_atc_rgb4_block(&block[8..], bgra);
                for (pixel, alpha) in bgra.iter_mut().zip(alphas) {
                    *pixel = *pixel & 0x00FF_FFFF | alpha & 0xFF00_0000;
                }
            }
            Self::Astc { width, height } => decoder::decode_astc_block(block, width, height, bgra),
        }
    }
}

/// Rewrites a BC2 or BC3 block so that its first endpoint colour is the greater. These formats have four colours in
/// either order, but texture2ddecoder decodes the other order as BC1's mode of three colours and black.
fn in_four_color_order(block: &[u8]) -> [u8; 16] {
    let mut block: [u8; 16] = std::array::from_fn(|index| block[index]);
    let [first, second] = [8, 10].map(|at| u16::from_le_bytes([block[at], block[at + 1]]));
    if first == second {
        block[12..].fill(0);
    } else if first < second {
        block[8..12].rotate_left(2);
        for indices in &mut block[12..] {
            *indices ^= 0x55;
        }
    }
    block
}

/// Decodes a block of one or two channels. One channel (8 bytes) becomes grey. Two channels (16 bytes) become red and
/// green.
fn decode_channels(block: &[u8], bgra: &mut [u32], decode_channel: impl Fn([u8; 8]) -> [u8; 16]) {
    let halves = block.as_chunks::<8>().0;
    let red = decode_channel(halves[0]);
    let [green, blue] = halves.get(1).map_or([red; 2], |&half| [decode_channel(half), [0; 16]]);
    for (index, pixel) in bgra.iter_mut().enumerate() {
        *pixel = u32::from_le_bytes([blue[index], green[index], red[index], u8::MAX]);
    }
}

fn decode_bc4_channel(mut block: [u8; 8], is_signed: bool) -> [u8; 16] {
    if is_signed {
        block[0] ^= 0x80;
        block[1] ^= 0x80;
    }
    let mut bgra = [0; 16];
    decoder::decode_bc4_block(&block, &mut bgra);
    bgra.map(|pixel| pixel.to_le_bytes()[2])
}

/// Decodes an EAC channel with the decoder of ETC2's alpha, which is the same encoding at 8 bits of precision.
/// texture2ddecoder's own EAC decoder reads the indices in the wrong byte order.
fn decode_eac_channel(mut block: [u8; 8], is_signed: bool) -> [u8; 16] {
    if is_signed {
        block[0] ^= 0x80;
    }
    let mut bgra = [0; 16];
    decoder::decode_etc2_a8_block(&block, &mut bgra);
    bgra.map(|pixel| pixel.to_le_bytes()[3])
}
