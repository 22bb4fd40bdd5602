//! Decompression and base64 decoding of data inside files. Output is bounded by [`Limits::unpacked_bytes`].

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};

use super::Limits;
use crate::base::{Error, ErrorKind, Result};

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1F, 0x8B])
}

/// Decompresses a gzip or zlib stream. Fails as soon as the output passes the limit.
pub(crate) fn inflate(compressed: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let stream: Box<dyn Read> =
        if is_gzip(compressed) { Box::new(GzDecoder::new(compressed)) } else { Box::new(ZlibDecoder::new(compressed)) };
    read_within_limit(stream, limits)
}

/// Decompresses a Zstandard frame. Fails as soon as the output passes the limit.
pub(crate) fn unpack_zstd(compressed: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    read_within_limit(ruzstd::decoding::StreamingDecoder::new(compressed).map_err(corrupt_data)?, limits)
}

fn read_within_limit(stream: impl Read, limits: &Limits) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limits.unpacked_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(corrupt_data)?;
    limits.check_unpacked_bytes(bytes.len() as u64)?;
    Ok(bytes)
}

fn corrupt_data(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Malformed, format!("the compressed data is truncated or damaged: {cause}"))
}

/// Decodes base64, ignoring white space and missing padding.
pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(text.split_ascii_whitespace().collect::<String>());
    decoded.map_err(|error| Error::new(ErrorKind::Malformed, format!("the data is not base64: {error}")))
}
