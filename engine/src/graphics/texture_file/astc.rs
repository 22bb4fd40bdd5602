//! The header of `.astc` files.

use super::block_compression::BlockFormat;
use super::pixel_format::PixelLayout;
use super::source::{Header, ImageCount, Source, unknown_format};
use super::{Container, TextureFile};
use crate::base::Result;

const HEADER_BYTES: usize = 16;

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    let header = source.header::<HEADER_BYTES>()?;
    // After the signature come the block's size in three bytes, and the image's size in three 24-bit numbers.
    let [block_width, block_height, block_depth] = [header[4], header[5], header[6]];
    let [width, height, depth] =
        [7, 10, 13].map(|at| u32::from_le_bytes([header[at], header[at + 1], header[at + 2], 0]));
    let format = if block_depth <= 1 { BlockFormat::astc(block_width.into(), block_height.into()) } else { None };
    let format = format.ok_or_else(|| unknown_format(4, format!("ASTC {block_width}x{block_height}x{block_depth}")))?;
    source.warn_if_several_images(ImageCount { faces: 1, layers: 1, depth });
    source.decode_level(Header::new(Container::Astc, PixelLayout::Blocks(format), (width, height), HEADER_BYTES))
}
