//! What `view` and `inspect` need to know of a file's name.

use std::path::Path;

/// The extension in lower case.
pub fn format_of(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn is_scene(file: &Path) -> bool {
    format_of(file) == "irr"
}

/// Without its folders.
pub fn file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
