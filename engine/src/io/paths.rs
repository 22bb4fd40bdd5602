//! Path normalisation. Asset paths come with either slash, in any letter case, and in any Unicode normal form.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

/// The extension of `path` in lower case, or "" if it has none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder of `file` as an absolute path with symbolic links resolved. A folder that does not exist is left
/// unresolved.
pub(crate) fn canonical_folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    fs::canonicalize(&folder).unwrap_or(folder)
}

/// The path of `file` relative to the canonical `folder`. The result is absolute if they are on different drives.
pub(super) fn relative_path_from(folder: &Path, file: &Path) -> PathBuf {
    let target = canonical_folder_of(file);
    let common = folder.components().zip(target.components()).take_while(|(a, b)| a == b).count();
    let levels_up = if common == 0 { 0 } else { folder.components().count() - common };
    std::iter::repeat_n(Component::ParentDir, levels_up)
        .chain(target.components().skip(common))
        .chain(file.file_name().map(Component::Normal))
        .collect()
}

pub(super) fn with_forward_slashes(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.to_owned(), |text| text.replace('\\', "/").into())
}

/// The lookup key of an embedded or archived file. Slashes, `.`, `..` and letter case are normalised, without touching
/// the disk.
pub(super) fn virtual_path_key(path: &Path) -> String {
    let mut parts: Vec<String> = Vec::new();
    for component in with_forward_slashes(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => _ = parts.pop(),
            other => parts.push(fold_name(other.as_os_str())),
        }
    }
    parts.join("/")
}

/// Folds `name` to lower case and to Unicode NFC, for comparing file names. macOS writes accents decomposed.
pub(crate) fn fold_name(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().nfc().collect()
}
