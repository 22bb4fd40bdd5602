//! Recursive folder listings.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::UNIX_EPOCH;

use walkdir::WalkDir;

use super::{Encoding, Location};
use crate::base::{Error, ErrorKind, Result};

const LINK_CYCLE: &str = "leads to a folder that it is in";

/// The files and folders under a folder, keyed by relative path with `/` as the separator.
pub(crate) type Listing = BTreeMap<String, ListingEntry>;

#[derive(Clone)]
pub(crate) struct ListingEntry {
    pub(crate) location: Location,
    pub(crate) is_folder: bool,
    /// The modification time in milliseconds since 1970, or 0 for a file that is not on disk.
    pub(crate) modified_ms: u64,
}

/// Lists `folder` recursively, without the names that start with a dot. Symbolic links are followed. A dangling link,
/// or one to its own ancestor, is skipped with a warning.
pub(crate) fn list_on_disk(folder: &Path) -> Result<Listing> {
    let canonical_folder = fs::canonicalize(folder).map_err(|error| Error::from(error).in_file(folder))?;
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let mut walk = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    let mut listing = Listing::new();
    while let Some(found) = walk.next() {
        let (metadata, entry) = match found.and_then(|entry| Ok((entry.metadata()?, entry))) {
            Ok(found) => found,
            Err(error) => {
                let path = error.path().unwrap_or(folder);
                match error.io_error() {
                    _ if error.depth() > 0 && is_hidden(path) => {}
                    None => warn_of_link(path, LINK_CYCLE),
                    Some(_) if path.is_symlink() && !path.exists() => warn_of_link(path, "leads nowhere"),
                    Some(cause) => return Err(Error::new(ErrorKind::Io, cause).in_file(path)),
                }
                continue;
            }
        };
        let links_to_ancestor = entry.path_is_symlink()
            && fs::canonicalize(entry.path()).is_ok_and(|target| canonical_folder.starts_with(target));
        if links_to_ancestor || is_hidden(entry.path()) {
            if !is_hidden(entry.path()) {
                warn_of_link(entry.path(), LINK_CYCLE);
            }
            if metadata.is_dir() {
                walk.skip_current_dir();
            }
            continue;
        }
        let name = relative_name(entry.path(), entry.depth());
        let location = Location::on_disk(entry.into_path());
        listing
            .insert(name, ListingEntry { location, is_folder: metadata.is_dir(), modified_ms: modified_ms(&metadata) });
    }
    Ok(listing)
}

fn warn_of_link(link: &Path, problem: &str) {
    log::warn!("{}: this link {problem}, so it is left out", link.display());
}

pub(crate) fn modified_ms(metadata: &fs::Metadata) -> u64 {
    let age = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    age.map_or(0, |age| age.as_millis() as u64)
}

/// The last `depth` components of `path`, joined by `/`. Invalid UTF-8 is escaped, so distinct names stay distinct.
pub(crate) fn relative_name(path: &Path, depth: usize) -> String {
    let parts = path.iter().rev().take(depth);
    let mut parts: Vec<_> = parts.map(|part| Encoding::default().decode(part.as_encoded_bytes())).collect();
    parts.reverse();
    parts.join("/")
}
