//! Decompresses the `tzip` and `bzip` formats of X files. Both are MSZIP: deflate blocks that may refer back to earlier
//! blocks.

use std::io::Read;

use flate2::bufread::DeflateDecoder;

use super::tokens::HEADER_BYTES;
use crate::base::{Place, Result};
use crate::io::{Limits, Reader};

/// The size of deflate's sliding window, which is also the most that one block holds.
const WINDOW_BYTES: usize = 1 << 15;

/// The decompressed file, with a header that names the uncompressed format. `None` if the file is not compressed.
pub(super) fn decompress(file: &[u8], limits: &Limits) -> Result<Option<Vec<u8>>> {
    let Some(header) = file.get(..HEADER_BYTES) else { return Ok(None) };
    let plain_format = match header.to_ascii_lowercase().as_slice() {
        [b'x', b'o', b'f', b' ', _, _, _, _, b't', b'z', b'i', b'p', ..] => b"txt ",
        [b'x', b'o', b'f', b' ', _, _, _, _, b'b', b'z', b'i', b'p', ..] => b"bin ",
        _ => return Ok(None),
    };
    let mut plain = [&header[..8], plain_format, &header[12..]].concat();
    let mut blocks = Reader::new(file).skipped(HEADER_BYTES)?;
    let total_bytes = blocks.u32()? as usize;
    let mut block_count = 0;
    // Writers disagree on whether the total counts the header.
    while plain.len() < total_bytes || blocks.remaining() > 4 {
        // Decoding a block copies a whole window, however little the block holds, so it is charged that much.
        let limit = limits.check_unpacked_bytes(block_count * WINDOW_BYTES as u64);
        limit.map_err(|error| error.at(Place::Offset(blocks.offset() as u64)))?;
        block_count += 1;
        let window = &plain[plain.len().saturating_sub(WINDOW_BYTES).max(HEADER_BYTES)..];
        let block = decompress_block(&mut blocks, window)?;
        plain.extend(block);
    }
    Ok(Some(plain))
}

/// Decompresses the next block. `window` is the output that came before it.
fn decompress_block(blocks: &mut Reader<'_>, window: &[u8]) -> Result<Vec<u8>> {
    let start = *blocks;
    let plain_bytes = usize::from(blocks.u16()?);
    let compressed_bytes = usize::from(blocks.u16()?);
    let compressed = blocks.bytes(compressed_bytes)?.strip_prefix(b"CK");
    let compressed = compressed.ok_or_else(|| start.error("a compressed block starts with `CK`, and this does not"))?;
    // The window is prepended as a stored (uncompressed) deflate block, which gives any inflater a preset dictionary.
    let length = window.len() as u16;
    let stream = [&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), window, compressed].concat();
    let mut output = vec![0; window.len() + plain_bytes];
    let read = DeflateDecoder::new(stream.as_slice()).read_exact(&mut output);
    read.map_err(|error| start.error(format!("the compressed data is truncated or damaged: {error}")))?;
    Ok(output.split_off(window.len()))
}
