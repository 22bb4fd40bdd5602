//! Compressed and base64 data inside files.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};

use super::Limits;
use crate::base::{Error, ErrorKind, Result};

pub(crate) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1F, 0x8B])
}

/// Unpacks a gzip or a zlib stream, and stops as soon as that passes the limit.
pub(crate) fn inflate(packed: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let stream: Box<dyn Read> =
        if is_gzip(packed) { Box::new(GzDecoder::new(packed)) } else { Box::new(ZlibDecoder::new(packed)) };
    let mut bytes = Vec::new();
    stream.take(limits.unpacked_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| {
        Error::new(ErrorKind::Malformed, format!("the compressed data is truncated or damaged: {error}"))
    })?;
    limits.check_unpacked_bytes(bytes.len() as u64).map(|()| bytes)
}

/// White space and missing padding do not matter.
pub(crate) fn from_base64(text: &str) -> Result<Vec<u8>> {
    let config = GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true);
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config)
        .decode(text.split_ascii_whitespace().collect::<String>());
    decoded.map_err(|error| Error::new(ErrorKind::Malformed, format!("the data is not base64: {error}")))
}
