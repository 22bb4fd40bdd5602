//! The manifest, `library/marshlight.json`: which files of a library the last import needed, and which it wrote.
//!
//! The field names here are those of the stored file.

use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::creator::project::ImageMetricsCache;
use crate::io::{FileSystem, parse_json};

pub(in crate::creator) const MANIFEST_FILE: &str = "marshlight.json";
pub(in crate::creator) const LIBRARY_VERSION: u32 = 2;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::creator) struct Manifest {
    /// 0 for a library that has no manifest.
    pub(in crate::creator) version: u32,
    /// How many files an import of version 1 wrote into `imports/`. That version stores nothing else.
    #[serde(rename = "files", skip_serializing)]
    pub(in crate::creator) file_count: usize,
    /// Keyed by path under `library/`.
    pub(in crate::creator) contents: BTreeMap<String, ManifestEntry>,
    #[serde(rename = "pictures")]
    pub(in crate::creator) image_metrics: ImageMetricsCache,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::creator) struct ManifestEntry {
    pub(in crate::creator) checksum: u64,
    /// Whether an import wrote the file. False for a file that was already there, as in a library that Creator made.
    pub(in crate::creator) is_ours: bool,
}

impl Manifest {
    /// A manifest that cannot be read is empty. Every image is then decoded, and no file counts as written by an
    /// import.
    pub(in crate::creator) fn read(files: &FileSystem, library: &Path) -> Self {
        let file = files.read(library.join(MANIFEST_FILE));
        file.and_then(|file| parse_json(&file.unicode_text())).unwrap_or_default()
    }
}

/// A hash for detecting that a file has changed. If the hash function changes, files only seem changed, which is safe.
///
/// CRC-32 would not do: a PNG holds the CRCs of its own chunks, which cancel half of the bits of the whole file's CRC.
pub(in crate::creator) fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    hasher.write(bytes);
    hasher.finish()
}
