//! Zip files, built byte by byte so that their headers can lie.

use std::io::Write;

use flate2::write::DeflateEncoder;

/// A zip file of deflated entries.
pub fn zip(entries: &[(&str, &[u8])]) -> Vec<u8> {
    zip_with_declared_size(entries, None)
}

/// A zip file whose headers declare `size` as each entry's unpacked size, in place of the true one.
pub fn zip_with_declared_size(entries: &[(&str, &[u8])], size: Option<u32>) -> Vec<u8> {
    let mut file = Vec::new();
    let mut directory = Vec::new();
    for (name, content) in entries {
        let mut encoder = DeflateEncoder::new(Vec::new(), Default::default());
        let mut crc = flate2::Crc::new();
        encoder.write_all(content).unwrap();
        crc.update(content);
        let packed = encoder.finish().unwrap();
        let numbers = [crc.sum(), packed.len() as u32, size.unwrap_or(content.len() as u32), name.len() as u32];
        let header = [&[20, 0, 0, 0, 8, 0, 0, 0, 33, 0], numbers.map(u32::to_le_bytes).as_flattened()].concat();
        let offset = (file.len() as u32).to_le_bytes();
        directory.extend([&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &offset, name.as_bytes()].concat());
        file.extend([&b"PK\x03\x04"[..], &header, name.as_bytes(), &packed].concat());
    }
    let end = [0, entries.len() as u32 * 0x1_0001, directory.len() as u32, file.len() as u32].map(u32::to_le_bytes);
    [&file[..], &directory, b"PK\x05\x06", end.as_flattened(), &[0, 0]].concat()
}
