//! The header of PKM files, which hold ETC1, ETC2 or EAC.

use super::block_compression::BlockFormat;
use super::pixel_format::PixelLayout;
use super::source::{Header, Source, unknown_format};
use super::{Container, TextureFile};
use crate::base::Result;

const HEADER_BYTES: usize = 16;
const FORMAT_OFFSET: usize = 6;
// The image's own size. The size padded to whole blocks comes before it.
const WIDTH_OFFSET: usize = 12;
const HEIGHT_OFFSET: usize = 14;

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    let header = source.header::<HEADER_BYTES>()?;
    let big_endian_u16_at = |offset: usize| u32::from(u16::from_be_bytes(header.as_chunks().0[offset / 2]));
    let block_format = match big_endian_u16_at(FORMAT_OFFSET) {
        0 => BlockFormat::Etc1,
        1 | 9 => BlockFormat::Etc2Rgb,
        2 | 3 | 10 => BlockFormat::Etc2Rgba,
        4 | 11 => BlockFormat::Etc2Rgba1,
        code @ (5 | 7) => BlockFormat::EacR11 { is_signed: code == 7 },
        code @ (6 | 8) => BlockFormat::EacRg11 { is_signed: code == 8 },
        code => return Err(unknown_format(FORMAT_OFFSET as u64, format!("{code:#x}"))),
    };
    let size = (big_endian_u16_at(WIDTH_OFFSET), big_endian_u16_at(HEIGHT_OFFSET));
    source.decode_level(Header::new(Container::Pkm, PixelLayout::Blocks(block_format), size, HEADER_BYTES))
}
