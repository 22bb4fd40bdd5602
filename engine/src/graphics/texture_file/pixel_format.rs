//! Pixel formats: the size of a mip level in each, and decoding it to 8-bit RGBA.

use super::block_compression::BlockFormat;
use super::uncompressed::{ChannelLayout, ChannelType};
use crate::base::{Error, Place, Result};
use crate::graphics::Image;

/// How a file stores its pixels. All become 8-bit RGBA as they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum PixelFormat {
    Rgba8888,
    Bgra8888,
    Rgba4444,
    Rgba5551,
    Rgb888,
    Rgb565,
    I8,
    Ai88,
    A8,
    Pvrtc2,
    Pvrtc4,
    Etc1,
    Etc2,
    EacR11,
    EacRg11,
    Bc1,
    Bc2,
    Bc3,
    Bc4,
    Bc5,
    Bc6h,
    Bc7,
    Astc,
    Atc,
    /// Any of Basis Universal's codecs.
    Basis,
    /// Uncompressed integer channels, in a layout that has no variant of its own.
    Integer,
    /// Uncompressed floating-point channels.
    Float,
}

/// The exact encoding of a level's pixels. [`PixelFormat`] is its coarser, public summary.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum PixelLayout {
    Uncompressed(ChannelLayout),
    Blocks(BlockFormat),
    Pvrtc2,
    Pvrtc4,
}

impl PixelLayout {
    /// An uncompressed layout, such as `b5g6r5`. [`ChannelLayout::new`] explains the notation.
    pub(super) fn channels(layout: &str, channel_type: ChannelType) -> Option<Self> {
        ChannelLayout::new(layout, channel_type).map(Self::Uncompressed)
    }

    pub(super) fn unorm(layout: &str) -> Option<Self> {
        Self::channels(layout, ChannelType::Unorm)
    }

    pub(super) fn pixel_format(self) -> PixelFormat {
        match self {
            Self::Uncompressed(channels) => channels.pixel_format(),
            Self::Blocks(block_format) => block_format.pixel_format(),
            Self::Pvrtc2 => PixelFormat::Pvrtc2,
            Self::Pvrtc4 => PixelFormat::Pvrtc4,
        }
    }

    /// The size in bytes of a level of `size` pixels. Uncompressed rows are padded to a multiple of `row_alignment`
    /// bytes.
    pub(super) fn level_bytes(self, size: (u32, u32), row_alignment: u64) -> u64 {
        let [width, height] = <[u32; 2]>::from(size).map(u64::from);
        match self {
            Self::Uncompressed(channels) => {
                (width * channels.bytes_per_pixel as u64).next_multiple_of(row_alignment).saturating_mul(height)
            }
            Self::Blocks(block_format) => {
                let [block_width, block_height] = block_format.block_size().map(|side| side as u64);
                let blocks = width.div_ceil(block_width) * height.div_ceil(block_height);
                blocks.saturating_mul(block_format.bytes_per_block() as u64)
            }
            Self::Pvrtc2 | Self::Pvrtc4 => {
                let [width, height] = self.pvrtc_padded_size(size);
                width.saturating_mul(height) / if self == Self::Pvrtc2 { 4 } else { 2 }
            }
        }
    }

    /// The size at which a PVRTC level is stored: whole blocks, and at least two by two of them.
    fn pvrtc_padded_size(self, (width, height): (u32, u32)) -> [u64; 2] {
        let padded = |side: u32, block: u64| u64::from(side).div_ceil(block).max(2) * block;
        [padded(width, if self == Self::Pvrtc2 { 8 } else { 4 }), padded(height, 4)]
    }

    /// Decodes a level. `data` must be [`level_bytes`](Self::level_bytes) long, and neither side of `size` may be 0.
    /// `offset` is where `data` starts in the file, for error messages.
    pub(super) fn decode(self, data: &[u8], size: (u32, u32), offset: usize) -> Result<Image> {
        let [width, height] = <[u32; 2]>::from(size).map(|side| side as usize);
        let rgba = match self {
            Self::Uncompressed(channels) => channels.decode(data, width, data.len() / height),
            Self::Blocks(block_format) => block_format.decode(data, [width, height], offset)?,
            Self::Pvrtc2 | Self::Pvrtc4 => {
                let [stored_width, stored_height] = self.pvrtc_padded_size(size).map(|side| side as usize);
                let mut bgra = vec![0; stored_width * stored_height];
                texture2ddecoder::decode_pvrtc(data, stored_width, stored_height, &mut bgra, self == Self::Pvrtc2)
                    .map_err(|cause| Error::malformed(Place::Offset(offset as u64), cause))?;
                let pixels = bgra.chunks(stored_width).take(height).flat_map(|row| &row[..width]);
                pixels.map(|pixel| pixel.to_le_bytes()).flat_map(|[b, g, r, a]| [r, g, b, a]).collect()
            }
        };
        Image::from_rgba(width as u32, height as u32, rgba)
    }
}
