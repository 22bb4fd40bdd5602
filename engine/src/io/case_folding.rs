//! Case-insensitive lookup of files on disk, which also ignores the Unicode normal form.
//!
//! Folder listings are cached, so that a scene with many missing files does not read a folder again for each. A cached
//! listing must never hide a file that was created after it was read.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use super::paths::fold_name;

/// Whether the system's usual disks find a file by a name in another letter case.
const DISKS_IGNORE_CASE: bool = cfg!(any(windows, target_vendor = "apple"));

/// The coarsest resolution of modification times that are whole seconds. FAT counts in steps of two.
const COARSE_TIMESTAMP_RESOLUTION: Duration = Duration::from_secs(2);
/// The coarsest resolution of modification times that have a fraction of a second.
const FINE_TIMESTAMP_RESOLUTION: Duration = Duration::from_millis(20);

#[derive(Default)]
pub(super) struct CaseInsensitiveLookup {
    folders: RefCell<HashMap<PathBuf, CachedFolder>>,
}

struct CachedFolder {
    by_folded_name: HashMap<String, OsString>,
    /// The folder's modification time, since 1970.
    modified: Option<Duration>,
    /// When the folder was first seen with that modification time.
    first_seen: Instant,
    /// Whether the listing may be reused. Changes within one tick of the disk's clock share a modification time, so a
    /// listing is trusted only if it was read after that tick had passed.
    is_trusted: bool,
}

impl CaseInsensitiveLookup {
    /// The file at `path`, or else one whose path differs only in letter case or in how accents are composed.
    pub(super) fn find(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for component in path.components() {
            let exact = found.join(component);
            // A prefix of Windows, such as `\\server\share`, need not exist by itself.
            let is_kept = matches!(component, Component::Prefix(_)) || exact.exists();
            found = if is_kept { exact } else { found.join(self.find_folded(&found, component.as_os_str())?) };
        }
        if !found.exists() {
            return None;
        }
        Some(if DISKS_IGNORE_CASE { in_stored_case(found) } else { found })
    }

    /// The name in `folder` that equals `name` after case folding.
    fn find_folded(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let folder = std::path::absolute(Path::new(".").join(folder)).ok()?;
        let modified = folder.metadata().ok()?.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let mut folders = self.folders.borrow_mut();
        let cached = folders.get(&folder).filter(|cached| cached.modified == modified);
        if !cached.is_some_and(|cached| cached.is_trusted) {
            let first_seen = cached.map_or_else(Instant::now, |cached| cached.first_seen);
            let is_trusted = modified.is_some_and(|time| first_seen.elapsed() > timestamp_resolution(time));
            let by_folded_name = read_folded_names(&folder)?;
            folders.insert(folder.clone(), CachedFolder { by_folded_name, modified, first_seen, is_trusted });
        }
        folders[&folder].by_folded_name.get(&fold_name(name)).cloned()
    }
}

/// `path` with its names spelled as the disk stores them, from its end back to the last link or `..`. Otherwise saving
/// would rename the file, and a scene would refer to it by a name that other programs do not find on Linux.
fn in_stored_case(path: PathBuf) -> PathBuf {
    let Ok(canonical) = fs::canonicalize(&path) else { return path };
    let mut start = path.components();
    let mut stored_names = Vec::new();
    for stored in canonical.iter().rev() {
        match start.clone().next_back() {
            Some(Component::Normal(name)) if fold_name(name) == fold_name(stored) => stored_names.push(stored),
            _ => break,
        }
        start.next_back();
    }
    start.map(Component::as_os_str).chain(stored_names.into_iter().rev()).collect()
}

/// An upper bound on the resolution of the disk's clock, judged from one of its modification times.
fn timestamp_resolution(modified: Duration) -> Duration {
    if modified.subsec_nanos() == 0 { COARSE_TIMESTAMP_RESOLUTION } else { FINE_TIMESTAMP_RESOLUTION }
}

/// The names in `folder`, by folded name. If several fold to the same key, the one that sorts first is kept.
fn read_folded_names(folder: &Path) -> Option<HashMap<String, OsString>> {
    let mut names: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()).collect();
    names.sort_unstable();
    Some(names.into_iter().rev().map(|name| (fold_name(&name), name)).collect())
}
