//! cocos2d's CCZ wrapper, and TexturePacker's encryption of it.

use crate::base::{Error, ErrorKind, Result};
use crate::io::{Limits, inflate};

const HEADER_BYTES: usize = 16;

pub(super) fn unpack(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let (header, stream) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or_else(truncated)?;
    if header[4..6] != [0, 0] {
        return Err(Error::new(ErrorKind::Unsupported, "this CCZ file's compression is not zlib"));
    }
    limits.check_unpacked_bytes(word_at(header, 12).into())?;
    inflate(stream, limits)
}

/// The first 512 words from offset 12, and then every 64th, are XORed with a table that is made from the key.
pub(super) fn decrypt(bytes: &[u8], key: Option<u128>) -> Result<Vec<u8>> {
    let header = bytes.first_chunk::<HEADER_BYTES>().ok_or_else(truncated)?;
    let no_key =
        || Error::new(ErrorKind::Unsupported, "this texture is encrypted: give FileSystem::set_texture_key its key");
    let (table, mut plain) = (key_table(key.ok_or_else(no_key)?), bytes.to_vec());
    let words = plain[12..].as_chunks_mut::<4>().0;
    let encrypted = words.iter_mut().enumerate().filter(|(index, _)| *index < 512 || index % 64 == 0);
    for ((_, word), mask) in encrypted.zip(table.iter().cycle()) {
        *word = (u32::from_le_bytes(*word) ^ mask).to_le_bytes();
    }
    if words.iter().take(128).fold(0, |sum, word| sum ^ u32::from_le_bytes(*word)) != word_at(header, 8) {
        return Err(Error::new(ErrorKind::Malformed, "the key does not open this texture"));
    }
    Ok(plain)
}

/// Zeros, encrypted with six rounds of XXTEA.
fn key_table(key: u128) -> [u32; 1024] {
    let (mut table, mut z) = ([0u32; 1024], 0u32);
    for sum in (1..=6u32).map(|round| round.wrapping_mul(0x9E37_79B9)) {
        for at in 0..table.len() {
            let y = table[(at + 1) % table.len()];
            let part = (key >> (96 - 32 * ((at as u32 ^ sum >> 2) & 3))) as u32;
            let mixed = (z >> 5 ^ y << 2).wrapping_add(y >> 3 ^ z << 4) ^ (sum ^ y).wrapping_add(part ^ z);
            table[at] = table[at].wrapping_add(mixed);
            z = table[at];
        }
    }
    table
}

fn word_at(header: &[u8; HEADER_BYTES], at: usize) -> u32 {
    u32::from_be_bytes(header.as_chunks().0[at / 4])
}

fn truncated() -> Error {
    Error::new(ErrorKind::Malformed, "the CCZ header is truncated")
}
