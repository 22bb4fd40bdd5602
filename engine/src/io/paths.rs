//! Path normalisation. Asset paths come with either slash, in any letter case, and in any Unicode normal form.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

/// The extension of `path` in lower case, or "" if it has none.
pub(crate) fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// As `fs::canonicalize`, but on Windows in the form that people and other programs know: `C:\a`, not `\\?\C:\a`.
pub(crate) fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    let canonical = fs::canonicalize(path)?;
    Ok(canonical.to_str().and_then(without_verbatim_prefix).map_or(canonical, PathBuf::from))
}

/// The plain form of a Windows path that starts with `\\?\` and a drive or a network share. Either slash is accepted.
///
/// After that prefix Windows takes neither `/` nor `..`. It is needed only for long paths, and there `std` adds it.
fn without_verbatim_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\").or_else(|| path.strip_prefix("//?/"))?;
    match rest.as_bytes() {
        [drive, b':', ..] if drive.is_ascii_alphabetic() => Some(rest.to_owned()),
        [b'U', b'N', b'C', slash @ (b'\\' | b'/'), ..] => Some(format!("{}{}", char::from(*slash), &rest[3..])),
        _ => None,
    }
}

/// The folder of `file` as an absolute path with symbolic links resolved. A folder that does not exist is left
/// unresolved.
pub(crate) fn canonical_folder_of(file: &Path) -> PathBuf {
    let folder = Path::new(".").join(file.parent().unwrap_or(Path::new("")));
    canonicalize(&folder).unwrap_or(folder)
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
    let Some(text) = path.to_str() else { return path.to_owned() };
    without_verbatim_prefix(text).as_deref().unwrap_or(text).replace('\\', "/").into()
}

/// The server that `path` names on Windows, as `\\server\share` does. For a device's path it is `.`, `?` or `??`.
pub(crate) fn server_of(path: &Path) -> Option<String> {
    let text = with_forward_slashes(path).to_string_lossy().to_lowercase();
    let rest = text.strip_prefix("//").or_else(|| text.strip_prefix('/').filter(|rest| rest.starts_with("??/")))?;
    rest.split('/').next().filter(|_| cfg!(windows)).map(str::to_owned)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verbatim_prefix_goes_from_a_drive_or_a_share_and_nothing_else() {
        for (path, expected) in [
            (r"\\?\C:\game\a.png", "C:/game/a.png"),
            ("//?/d:/a.png", "d:/a.png"),
            (r"\\?\UNC\server\share\a.png", "//server/share/a.png"),
            (r"\\server\share\a.png", "//server/share/a.png"),
            (r"\\?\Volume{1}\a.png", "//?/Volume{1}/a.png"),
            (r"\\?\", "//?/"),
        ] {
            assert_eq!(with_forward_slashes(path.as_ref()).as_os_str(), expected);
        }
    }
}
