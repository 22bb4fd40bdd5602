//! Detecting skeleton files and their format, and guessing the names of their atlases.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::binary;
use crate::io::{Encoding, File, extension_of};

/// Unity and some web servers need one of these added to a file's name, or put in place of its extension.
const WRAPPER_EXTENSIONS: [&str; 3] = ["bytes", "bin", "txt"];

/// What follows a skeleton's name in the name of its atlas. Spine's examples have `-pma`, and Creator takes `.txt`.
const ATLAS_ENDINGS: [&str; 6] = [".atlas", ".atlas.txt", ".atlas.bytes", "-pma.atlas", "-pma.atlas.txt", ".txt"];

/// Spine's examples are exported once for each edition, as `hero-pro` and `hero-ess`, beside one `hero.atlas`.
const EDITION_SUFFIXES: [&str; 2] = ["-pro", "-ess"];

/// Whether `file` is a skeleton's export, in JSON or binary. A damaged one counts, so that it fails as a skeleton.
pub(crate) fn is_skeleton(file: &File) -> bool {
    let extension = extension_of(&without_wrapper(file.path()));
    if extension == "skel" {
        return true;
    }
    let may_be_skeleton = extension == "json" || has_wrapper(file.path());
    may_be_skeleton
        && (binary::has_version_header(file.bytes()) || (starts_as_json(file) && has_bones(&file.unicode_text())))
}

/// Whether a skeleton's export is binary rather than JSON. The file's name decides only if its content does not.
pub(super) fn is_binary(file: &File) -> bool {
    let has_version_header = binary::has_version_header(file.bytes());
    if has_version_header != starts_as_json(file) {
        return has_version_header;
    }
    match &*extension_of(&without_wrapper(file.path())) {
        "skel" => true,
        "json" => false,
        _ => matches!(&*extension_of(file.path()), "bytes" | "bin"),
    }
}

/// Where the atlas of `skeleton` may be, the likeliest first.
pub(super) fn atlas_paths(skeleton: &Path) -> Vec<PathBuf> {
    let mut stem = without_wrapper(skeleton);
    if !has_wrapper(skeleton) || matches!(&*extension_of(&stem), "skel" | "json") {
        stem.set_extension("");
    }
    let name = stem.file_name().unwrap_or_default().to_string_lossy();
    let shared_stem = EDITION_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix));
    let shared_stem = shared_stem.map(|name| stem.with_file_name(name));
    let mut paths = Vec::new();
    for ending in ATLAS_ENDINGS {
        for stem in [&stem].into_iter().chain(&shared_stem) {
            let mut path = stem.clone().into_os_string();
            path.push(ending);
            paths.push(PathBuf::from(path));
        }
    }
    paths
}

fn has_wrapper(path: &Path) -> bool {
    WRAPPER_EXTENSIONS.contains(&&*extension_of(path))
}

fn without_wrapper(path: &Path) -> PathBuf {
    if has_wrapper(path) { path.with_extension("") } else { path.to_owned() }
}

fn starts_as_json(file: &File) -> bool {
    const SNIFFED_BYTES: usize = 1024;
    let start = &file.bytes()[..file.bytes().len().min(SNIFFED_BYTES)];
    Encoding::default().decode(start).trim_start().starts_with('{')
}

fn has_bones(json: &str) -> bool {
    match serde_json::from_str::<HashMap<String, IgnoredAny>>(json) {
        Ok(keys) => keys.contains_key("bones"),
        Err(_) => json.contains("\"bones\"") || json.contains("\"spine\""),
    }
}
