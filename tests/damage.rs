//! Damaged versions of a file, and what a mesh loader owes each of them.

use crate::support::*;

/// At each length, from 0 up.
pub fn cut_short(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..whole.len()).map(|length| whole[..length].to_vec())
}

pub fn with_a_flipped_bit(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..whole.len() * 8).map(|bit| spliced(whole, bit / 8, 1, &[whole[bit / 8] ^ 1 << (bit % 8)]))
}

/// In a binary file at each place, and in a text for each digit.
pub fn with_a_huge_count(whole: &[u8]) -> impl Iterator<Item = Vec<u8>> {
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

/// For each version of a mesh file, why it is refused, if it is. That must name the file and a place, and either way
/// it may take no more than `most_bytes`.
pub fn refusals(
    scene: &SceneManager,
    name: &str,
    most_bytes: u64,
    versions: impl Iterator<Item = Vec<u8>>,
) -> Vec<Option<ErrorKind>> {
    let refusal = |(version, bytes): (usize, Vec<u8>)| {
        // From memory, because tens of thousands are tried.
        scene.file_system().add_embedded(name, bytes.leak());
        scene.mesh_cache().clear();
        let mut error = None;
        // Warnings that piled up in the tests' log would count as the loader's memory.
        let (spent, _) = with_warnings(|| allocation_counter::measure(|| error = scene.mesh(name).err()));
        assert!(spent.bytes_max < most_bytes, "{name}, version {version}: {} bytes", spent.bytes_max);
        let error = error?;
        let has_path = name.ends_with("gltf") && error.cause().split_once(": ").is_some_and(|it| !it.0.contains(' '));
        let is_placed = error.file().is_some_and(|file| file.ends_with(name)) && (error.place().is_some() || has_path);
        assert!(is_placed, "{name}, version {version}: {error}");
        Some(error.kind())
    };
    versions.enumerate().map(refusal).collect()
}
