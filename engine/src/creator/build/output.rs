//! A build's output folder, which appears atomically, and only in place of an earlier build.
//!
//! The files are written to a staging folder beside the target. A running build holds a lock in that folder, so the
//! next build can recognize and remove what a killed one left behind.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::base::{Error, ErrorKind, Result};
use crate::io::{canonicalize, create_locked, lock_if_abandoned};

/// The file that lists a build's other files, one on each line. It marks them as safe to replace.
const FILE_LIST: &str = ".marshlight-build";

const STAGING_PREFIX: &str = ".marshlight-unfinished-";
/// The lock in a staging folder.
const LOCK_FILE: &str = "lock";

pub(super) struct OutputFolder {
    /// Declared before `staging`, so that the lock is closed before its folder is removed.
    _lock: fs::File,
    /// Holds the new folder, and after the exchange the old one.
    staging: TempDir,
    target: PathBuf,
    names: BTreeSet<String>,
    pub(super) bytes: u64,
}

impl OutputFolder {
    /// Fails if `target` lies inside `forbidden`, or holds a file that no build wrote.
    pub(super) fn create(target: &Path, forbidden: &Path) -> Result<Self> {
        let create = || {
            let target = resolved(target)?;
            if canonicalize(forbidden).is_ok_and(|forbidden| target.starts_with(forbidden)) {
                return Err(Error::new(ErrorKind::InvalidCall, "a build cannot go inside the project's assets/"));
            }
            ensure_replaceable(&target)?;
            let parent = target.parent().unwrap_or(&target);
            fs::create_dir_all(parent)?;
            remove_abandoned_builds(parent);
            let staging = tempfile::Builder::new().prefix(STAGING_PREFIX).tempdir_in(parent)?;
            let lock = create_locked(&staging.path().join(LOCK_FILE))?;
            Ok(Self { _lock: lock, staging, target, names: BTreeSet::new(), bytes: 0 })
        };
        create().map_err(|error: Error| error.in_file(target))
    }

    pub(super) fn file_count(&self) -> usize {
        self.names.len()
    }

    /// Names are made only of uuids and checked file names, so none can lead out of the folder.
    pub(super) fn write(&mut self, name: String, bytes: &[u8]) -> Result<()> {
        let file = self.staging.path().join("new").join(&name);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, bytes));
        written.map_err(|error| Error::from(error).in_file(self.target.join(&name)))?;
        self.bytes += bytes.len() as u64;
        self.names.insert(name);
        Ok(())
    }

    /// Moves the new folder to the target. Where the system can, the two are exchanged in one step.
    pub(super) fn commit(mut self) -> Result<()> {
        self.write(FILE_LIST.into(), self.names.iter().flat_map(|name| [name, "\n"]).collect::<String>().as_bytes())?;
        let new = self.staging.path().join("new");
        let old = self.staging.path().join("old");
        let replace = || {
            ensure_replaceable(&self.target)?;
            if !self.target.exists() {
                return Ok(fs::rename(&new, &self.target)?);
            }
            #[cfg(any(target_os = "linux", target_os = "macos"))]
            if rustix::fs::renameat_with(
                rustix::fs::CWD,
                &new,
                rustix::fs::CWD,
                &self.target,
                rustix::fs::RenameFlags::EXCHANGE,
            )
            .is_ok()
            {
                return Ok(());
            }
            fs::rename(&self.target, &old)?;
            Ok(fs::rename(&new, &self.target).inspect_err(|_| _ = fs::rename(&old, &self.target))?)
        };
        replace().map_err(|error: Error| error.in_file(&self.target))
    }
}

fn remove_abandoned_builds(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let is_staging = entry.file_name().as_encoded_bytes().starts_with(STAGING_PREFIX.as_bytes())
            && entry.file_type().is_ok_and(|kind| kind.is_dir());
        if is_staging && is_abandoned(&entry.path()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Whether a killed build left this staging folder behind. A folder with no lock is either from a release that took
/// none, or so new that its build has yet to lock it.
fn is_abandoned(staging: &Path) -> bool {
    /// A build locks its folder long before the folder is this old.
    const GRACE_SECONDS: u64 = 60;

    let names: Vec<_> = fs::read_dir(staging).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
    if !names.iter().all(|name| ["new", "old", LOCK_FILE].iter().any(|expected| name == expected)) {
        return false;
    }
    if names.iter().any(|name| name == LOCK_FILE) {
        return lock_if_abandoned(&staging.join(LOCK_FILE)).is_some();
    }
    let age = fs::metadata(staging).ok().and_then(|metadata| metadata.modified().ok()?.elapsed().ok());
    !names.is_empty() || age.is_some_and(|age| age.as_secs() > GRACE_SECONDS)
}

/// The absolute path with no symbolic link and no `..`. Unlike with `canonicalize`, its last parts need not exist.
fn resolved(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            // A drive's letter alone would resolve to the working directory on that drive.
            if resolved.has_root() {
                resolved = canonicalize(&resolved).unwrap_or(resolved);
            }
        }
    }
    Ok(resolved)
}

/// Fails if `folder` holds anything that its file list does not name.
fn ensure_replaceable(folder: &Path) -> Result<()> {
    if fs::symlink_metadata(folder).is_err() {
        return Ok(());
    }
    let marker = fs::read_to_string(folder.join(FILE_LIST)).unwrap_or_default();
    let names = marker.lines().chain([FILE_LIST]).flat_map(|name| Path::new(name).ancestors());
    let known: BTreeSet<PathBuf> = names.map(|name| folder.join(name)).collect();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.map_err(|error| Error::new(ErrorKind::Io, error))?;
        let is_ours = if entry.depth() == 0 { entry.file_type().is_dir() } else { known.contains(entry.path()) };
        if !is_ours && entry.file_name() != ".DS_Store" {
            let cause = format!(
                "this is not replaced, because no build wrote {}; choose an empty folder",
                entry.path().display()
            );
            return Err(Error::new(ErrorKind::InvalidCall, cause));
        }
    }
    Ok(())
}
