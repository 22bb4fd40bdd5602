//! cocos2d's CCZ wrapper, and TexturePacker's encryption of it.

use crate::base::{Error, ErrorKind, Result};
use crate::io::{Limits, inflate};

const HEADER_BYTES: usize = 16;
const CHECKSUM_OFFSET: usize = 8;
/// Where the header has the decompressed length. Encryption starts here too.
const LENGTH_OFFSET: usize = 12;

/// The first this many 32-bit words are all encrypted.
const FULLY_ENCRYPTED_WORDS: usize = 512;
/// After those, one word in this many is encrypted.
const ENCRYPTION_STRIDE: usize = 64;
/// The checksum is the XOR of this many decrypted words.
const CHECKSUM_WORDS: usize = 128;
const XXTEA_DELTA: u32 = 0x9E37_79B9;

pub(super) fn decompress(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let (header, stream) = bytes.split_first_chunk::<HEADER_BYTES>().ok_or_else(truncated)?;
    if header[4..6] != [0, 0] {
        return Err(Error::new(ErrorKind::Unsupported, "this CCZ file's compression is not zlib"));
    }
    limits.check_unpacked_bytes(big_endian_u32_at(header, LENGTH_OFFSET).into())?;
    inflate(stream, limits)
}

/// Decrypts a `CCZp` file, by XORing its encrypted words with a key stream. The result is still compressed.
pub(super) fn decrypt(bytes: &[u8], key: Option<u128>) -> Result<Vec<u8>> {
    let header = bytes.first_chunk::<HEADER_BYTES>().ok_or_else(truncated)?;
    let Some(key) = key else {
        let cause = "this texture is encrypted: give FileSystem::set_texture_key its key";
        return Err(Error::new(ErrorKind::Unsupported, cause));
    };
    let mut decrypted = bytes.to_vec();
    let words = decrypted[LENGTH_OFFSET..].as_chunks_mut::<4>().0;
    let encrypted = (0..words.len()).filter(|index| *index < FULLY_ENCRYPTED_WORDS || index % ENCRYPTION_STRIDE == 0);
    for (index, mask) in encrypted.zip(key_stream(key).iter().cycle()) {
        words[index] = (u32::from_le_bytes(words[index]) ^ mask).to_le_bytes();
    }
    let checksum = words.iter().take(CHECKSUM_WORDS).fold(0, |sum, word| sum ^ u32::from_le_bytes(*word));
    if checksum != big_endian_u32_at(header, CHECKSUM_OFFSET) {
        return Err(Error::new(ErrorKind::Malformed, "the key does not open this texture"));
    }
    Ok(decrypted)
}

/// The key stream: a block of zeros, encrypted with six rounds of XXTEA. `y`, `z` and `sum` are the cipher's own names.
fn key_stream(key: u128) -> [u32; 1024] {
    let mut table = [0u32; 1024];
    let mut z = 0u32;
    for sum in (1..=6u32).map(|round| round.wrapping_mul(XXTEA_DELTA)) {
        for index in 0..table.len() {
            let y = table[(index + 1) % table.len()];
            let key_word = (key >> (96 - 32 * ((index as u32 ^ sum >> 2) & 3))) as u32;
            let mixed = (z >> 5 ^ y << 2).wrapping_add(y >> 3 ^ z << 4) ^ (sum ^ y).wrapping_add(key_word ^ z);
            table[index] = table[index].wrapping_add(mixed);
            z = table[index];
        }
    }
    table
}

fn big_endian_u32_at(header: &[u8; HEADER_BYTES], offset: usize) -> u32 {
    u32::from_be_bytes(header.as_chunks().0[offset / 4])
}

fn truncated() -> Error {
    Error::new(ErrorKind::Malformed, "the CCZ header is truncated")
}
