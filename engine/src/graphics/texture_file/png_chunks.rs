//! PNG features that the decoder does not handle: detecting animation (APNG), and reading Apple's CgBI variant.
//!
//! Xcode rewrites the PNGs of an iOS app. It adds a `CgBI` chunk, drops the zlib header and checksum from the pixel
//! stream, swaps red with blue, and multiplies the colours by alpha.

use std::io::{Read, Write};

use flate2::read::DeflateDecoder;
use flate2::write::ZlibEncoder;
use flate2::{Compression, Crc};

use super::source::Source;
use crate::base::{Error, Place, Result};

const SIGNATURE_BYTES: usize = 8;

struct Chunk<'a> {
    name: &'a [u8],
    data: &'a [u8],
}

/// The chunks of a PNG file, up to the first one that is truncated.
fn chunks(bytes: &[u8]) -> impl Iterator<Item = Chunk<'_>> {
    let mut rest = bytes.get(SIGNATURE_BYTES..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (length, after_length) = rest.split_first_chunk()?;
        let (name, after_name) = after_length.split_at_checked(4)?;
        let (data, after_data) = after_name.split_at_checked(u32::from_be_bytes(*length) as usize)?;
        rest = after_data.get(4..)?;
        Some(Chunk { name, data })
    })
}

pub(super) fn is_animated(bytes: &[u8]) -> bool {
    let has_frames = |data: &[u8]| data.first_chunk().is_some_and(|frames| u32::from_be_bytes(*frames) > 1);
    chunks(bytes).any(|chunk| chunk.name == b"acTL" && has_frames(chunk.data))
}

pub(super) fn is_cgbi(bytes: &[u8]) -> bool {
    chunks(bytes).next().is_some_and(|chunk| chunk.name == b"CgBI")
}

/// Rewrites a CgBI file as a standard PNG. Its pixels are still premultiplied BGRA.
pub(super) fn cgbi_to_standard_png(source: Source<'_>) -> Result<Vec<u8>> {
    let mut stream = Vec::new();
    let mut png = source.bytes[..SIGNATURE_BYTES].to_vec();
    for chunk in chunks(source.bytes) {
        match chunk.name {
            b"IDAT" => stream.extend_from_slice(chunk.data),
            b"IHDR" | b"PLTE" | b"tRNS" => write_chunk(&mut png, &chunk),
            _ => {}
        }
    }
    let mut rows = Vec::new();
    let max_bytes = source.limits.unpacked_bytes.saturating_add(1);
    DeflateDecoder::new(&*stream).take(max_bytes).read_to_end(&mut rows).map_err(|error| {
        Error::malformed(Place::Offset(SIGNATURE_BYTES as u64), format!("the pixels are truncated or damaged: {error}"))
    })?;
    source.limits.check_unpacked_bytes(rows.len() as u64)?;
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::none());
    zlib.write_all(&rows)?;
    write_chunk(&mut png, &Chunk { name: b"IDAT", data: &zlib.finish()? });
    write_chunk(&mut png, &Chunk { name: b"IEND", data: &[] });
    Ok(png)
}

fn write_chunk(png: &mut Vec<u8>, Chunk { name, data }: &Chunk<'_>) {
    let mut checksum = Crc::new();
    checksum.update(name);
    checksum.update(data);
    for part in [&(data.len() as u32).to_be_bytes(), *name, *data, &checksum.sum().to_be_bytes()] {
        png.extend_from_slice(part);
    }
}
