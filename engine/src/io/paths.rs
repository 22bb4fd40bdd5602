//! Paths as people write them: with either slash, and in any letter case.

use std::ffi::OsStr;
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The extension in lower case, or "".
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The folder of `file` as an absolute path with no links in it, if it exists.
pub(crate) fn real_folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    fs::canonicalize(&folder).unwrap_or(folder)
}

/// The way from the real `folder` to `file`. It is absolute if they are on different drives.
pub(super) fn way_from(folder: &Path, file: &Path) -> PathBuf {
    let target = real_folder_of(file);
    let shared = folder.components().zip(target.components()).take_while(|(own, other)| own == other).count();
    let ups = folder.components().skip(shared).map(|_| Component::ParentDir).filter(|_| shared > 0);
    ups.chain(target.components().skip(shared)).chain(file.file_name().map(Component::Normal)).collect()
}

pub(super) fn with_forward_slashes(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.to_owned(), |text| text.replace('\\', "/").into())
}

/// One spelling for all the ways to write a path that is not on disk.
pub(super) fn embedded_key(path: &Path) -> String {
    let mut parts: Vec<String> = Vec::new();
    for component in with_forward_slashes(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if parts.last().is_some_and(|last| last != "..") => _ = parts.pop(),
            other => parts.push(lower_case(other.as_os_str())),
        }
    }
    parts.join("/")
}

pub(super) fn lower_case(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase()
}
