//! Finding files on disk in any letter case, without reading a folder again for each name that it lacks.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, UNIX_EPOCH};

use super::paths::lower_case;

/// The names in the folders that have been searched.
#[derive(Default)]
pub(super) struct Spellings(RefCell<HashMap<PathBuf, Names>>);

struct Names {
    by_lower_case: HashMap<String, OsString>,
    /// The folder's time of change, and when it was first seen to have that.
    modified: Option<Duration>,
    since: Instant,
    /// Changes within one tick of the disk's clock share a time, so only names that were read after that are trusted.
    is_settled: bool,
}

impl Spellings {
    /// The file at `path`, or else one whose path differs only in letter case.
    pub(super) fn find(&self, path: &Path) -> Option<PathBuf> {
        let mut found = PathBuf::new();
        for component in path.components() {
            let exact = found.join(component);
            found = if exact.exists() { exact } else { found.join(self.other(&found, component.as_os_str())?) };
        }
        found.exists().then_some(found)
    }

    fn other(&self, folder: &Path, name: &OsStr) -> Option<OsString> {
        let (folder, mut folders) = (std::path::absolute(Path::new(".").join(folder)).ok()?, self.0.borrow_mut());
        let modified = folder.metadata().ok()?.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
        let known = folders.get(&folder).filter(|known| known.modified == modified);
        if !known.is_some_and(|known| known.is_settled) {
            let since = known.map_or_else(Instant::now, |known| known.since);
            let is_settled = modified.is_some_and(|time| since.elapsed() > tick_of(time));
            let names = Names { by_lower_case: names_in(&folder)?, modified, since, is_settled };
            folders.insert(folder.clone(), names);
        }
        folders[&folder].by_lower_case.get(&lower_case(name)).cloned()
    }
}

/// At the most. FAT counts in pairs of seconds.
fn tick_of(time: Duration) -> Duration {
    Duration::from_millis(if time.subsec_nanos() == 0 { 2000 } else { 20 })
}

/// Of names that differ only in case, the least.
fn names_in(folder: &Path) -> Option<HashMap<String, OsString>> {
    let mut names: Vec<_> = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.file_name()).collect();
    names.sort_unstable();
    Some(names.into_iter().rev().map(|name| (lower_case(&name), name)).collect())
}
