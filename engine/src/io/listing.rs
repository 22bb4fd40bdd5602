//! All that is in a folder.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::UNIX_EPOCH;

use walkdir::WalkDir;

use super::Location;
use crate::base::{Error, ErrorKind, Result};

/// By the path under the folder, with `/` between its parts.
pub(crate) type Listing = BTreeMap<String, Listed>;

#[derive(Clone)]
pub(crate) struct Listed {
    pub(crate) location: Location,
    pub(crate) is_folder: bool,
    /// Since 1970; 0 for what is not on disk.
    pub(crate) modified_ms: u64,
}

/// At any depth, without the names that start with a dot.
pub(crate) fn list_on_disk(folder: &Path) -> Result<Listing> {
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let shown = walk.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let listed = shown.map(|entry| {
        let (metadata, entry) = entry.and_then(|entry| Ok((entry.metadata()?, entry))).map_err(|error| {
            let cause = error.io_error().map_or("this link leads back to its own folder".into(), ToString::to_string);
            Error::new(ErrorKind::Io, cause).in_file(error.path().unwrap_or(folder))
        })?;
        let name = relative_name(entry.path(), entry.depth());
        let (location, is_folder) = (Location::on_disk(entry.into_path()), metadata.is_dir());
        Ok((name, Listed { location, is_folder, modified_ms: modified_ms(&metadata) }))
    });
    listed.collect()
}

pub(crate) fn modified_ms(metadata: &std::fs::Metadata) -> u64 {
    let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    age.map_or(0, |age| age.as_millis() as u64)
}

/// The last `depth` parts of `path`.
pub(super) fn relative_name(path: &Path, depth: usize) -> String {
    let mut parts: Vec<_> = path.iter().rev().take(depth).map(|part| part.to_string_lossy()).collect();
    parts.reverse();
    parts.join("/")
}
