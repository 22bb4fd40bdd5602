//! Damaged versions of a file, and the checks that a mesh loader must pass on each.

use crate::support::*;

/// The file cut to each length, from 0 up.
pub fn truncations(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..whole.len()).map(|length| whole[..length].to_vec())
}

/// One version for each bit in an exhaustive run. Otherwise every ninth bit, which takes the eight positions in turn.
pub fn bit_flips(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..whole.len() * 8)
        .step_by(if is_exhaustive() { 1 } else { 9 })
        .map(|bit| spliced(whole, bit / 8, 1, &[whole[bit / 8] ^ 1 << (bit % 8)]))
}

/// The file with a huge number at each offset, if it is binary, or in place of each digit, if it is text.
pub fn huge_counts(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let is_text = !whole.contains(&0) && str::from_utf8(whole).is_ok();
    let in_text = (0..whole.len()).filter(move |&at| is_text && whole[at].is_ascii_digit());
    let counts = [i32::MAX.to_le_bytes().to_vec(), 50_000_000_i32.to_le_bytes().to_vec(), vec![0xFF; 2]];
    let in_binary = counts
        .into_iter()
        .filter(move |_| !is_text)
        .flat_map(move |count| (0..=whole.len() - count.len()).map(move |at| spliced(whole, at, count.len(), &count)));
    in_text.map(|at| spliced(whole, at, 1, b"2000000000")).chain(in_binary)
}

fn spliced(whole: &[u8], at: usize, length: usize, new: &[u8]) -> Vec<u8> {
    [&whole[..at], new, &whole[at + length..]].concat()
}

/// Loads each version of a mesh file, and returns the kind of its error, if it has one. Asserts that each error names
/// the file and a place, and that no load takes `max_bytes` of memory.
pub fn load_errors(
    scene: &SceneManager,
    name: &str,
    max_bytes: u64,
    versions: impl Iterator<Item = Vec<u8>>,
) -> Vec<Option<ErrorKind>> {
    let error_of = |(version, bytes): (usize, Vec<u8>)| {
        // From memory, because tens of thousands are tried.
        scene.file_system().add_embedded(name, bytes.leak());
        scene.mesh_cache().clear();
        let mut error = None;
        // Warnings that piled up in the tests' log would count as the loader's memory.
        let (memory, _) = with_warnings(|| allocation_counter::measure(|| error = scene.mesh(name).err()));
        assert!(memory.bytes_max < max_bytes, "{name}, version {version}: {} bytes", memory.bytes_max);
        let error = error?;
        let has_path =
            name.ends_with("gltf") && error.cause().split_once(": ").is_some_and(|parts| !parts.0.contains(' '));
        // A fault that is found after an FBX file has been parsed is placed by the name of its object.
        let has_path = has_path || (name.ends_with("fbx") && error.cause().contains(" of \""));
        // Damage may leave a sound FBX file with nothing in it.
        let has_path = has_path || (name.ends_with("fbx") && error.cause().contains("has no triangles"));
        let is_located = error.file().is_some_and(|file| file.ends_with(name)) && (error.place().is_some() || has_path);
        assert!(is_located, "{name}, version {version}: {error}");
        Some(error.kind())
    };
    versions.enumerate().map(error_of).collect()
}
