//! Atomic file writes: a file is replaced whole or not at all.
//!
//! The bytes go into a numbered staging file in the same folder, which is then renamed. The writer holds a lock on its
//! staging file. An unlocked one was left by a killed process, and the next writer in that folder removes it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::locks::{create_locked, lock_if_abandoned};
use super::replace::{flush_to_disk, replace};
use crate::base::{Error, ErrorKind, Result};

/// The longest chain of symbolic links that is followed. Linux has the same limit.
const MAX_SYMLINKS: usize = 40;

/// How many files can be in the middle of being written in one folder.
const MAX_STAGING_FILES: usize = 4096;

/// A file being written, which appears under its name only on `commit`. Dropping it before that leaves nothing behind.
///
/// A symbolic link stays a link, and the file that it leads to is replaced. A read-only file is never replaced.
pub(crate) struct OutputFile {
    staging: NamedTempFile,
    /// The path as the caller gave it, for error messages.
    path: PathBuf,
    /// `path` with its symbolic links resolved.
    target: PathBuf,
}

impl OutputFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let create = || -> io::Result<Self> {
            let target = follow_symlinks(path)?;
            let replaced = target.metadata().ok();
            if let Some(replaced) = &replaced {
                ensure_replaceable(&target, replaced)?;
            }
            let staging = create_staging_file(&Path::new(".").join(target.parent().unwrap_or(Path::new(""))))?;
            if let Some(replaced) = &replaced {
                copy_owner_and_permissions(replaced, staging.as_file())?;
            }
            Ok(Self { staging, path: path.to_owned(), target })
        };
        create().map_err(|error| cannot_write(path, error))
    }

    /// Writes `bytes` as the whole content of the file `path`.
    #[cfg(target_family = "wasm")]
    pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        super::browser_disk::save(path, bytes)
    }

    /// Writes `bytes` as the whole content of the file `path`.
    #[cfg(not(target_family = "wasm"))]
    pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
        use std::io::Write;

        let output = Self::create(path)?;
        output.staging.as_file().write_all(bytes).map_err(|error| output.error(error))?;
        output.commit()
    }

    /// A handle to the staging file, for streaming into it.
    pub(crate) fn writer(&self) -> Result<fs::File> {
        self.staging.as_file().try_clone().map_err(|error| self.error(error))
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        cannot_write(&self.path, cause)
    }

    /// Renames the staging file to the target.
    pub(crate) fn commit(self) -> Result<()> {
        // Flush before replacing a file, or a power cut could lose both the old and the new content. A new file is not
        // flushed, because a first import writes too many to wait for each.
        if self.target.exists() {
            flush_to_disk(self.staging.as_file()).map_err(|error| self.error(error))?;
        }
        replace(&self.target, self.staging).map_err(|error| cannot_write(&self.path, error))
    }
}

/// Resolves a chain of symbolic links. Unlike `canonicalize`, this also follows a link to a file that does not exist
/// yet.
fn follow_symlinks(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..MAX_SYMLINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = target.parent().unwrap_or(Path::new("")).join(target.read_link()?);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Fails unless `file` is a writable regular file. A rename checks only the folder's permissions, not the file's.
fn ensure_replaceable(file: &Path, metadata: &fs::Metadata) -> io::Result<()> {
    // Committing would replace a device such as /dev/null with a plain file.
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder or a device"));
    }
    // The superuser may open any file, so the permission bits are read too.
    let is_denied = |error: io::Error| error.kind() == io::ErrorKind::PermissionDenied;
    if metadata.permissions().readonly() || fs::File::options().write(true).open(file).is_err_and(is_denied) {
        return Err(io::Error::other("it is read-only"));
    }
    Ok(())
}

fn copy_owner_and_permissions(from: &fs::Metadata, to: &fs::File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only the superuser may change a file's owner. For other users, copy just the group if that is allowed.
        _ = fchown(to, Some(from.uid()), Some(from.gid())).or_else(|_| fchown(to, None, Some(from.gid())));
    }
    to.set_permissions(from.permissions())
}

fn staging_name(number: usize) -> String {
    format!(".marshlight-{number}.part")
}

/// Creates a staging file with the first free number. Removes the abandoned staging files before it and directly after
/// it.
fn create_staging_file(folder: &Path) -> io::Result<NamedTempFile> {
    for number in 0..MAX_STAGING_FILES {
        let name = staging_name(number);
        remove_if_abandoned(&folder.join(&name));
        // `make_in` gives the usual permissions, where `new_in` would make the file private.
        match tempfile::Builder::new().prefix(&name).rand_bytes(0).make_in(folder, create_locked) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            // Windows denies access to the name of a file that has been deleted but is still open.
            Err(_) if folder.join(&name).symlink_metadata().is_ok() => {}
            created => {
                let later = (number + 1..MAX_STAGING_FILES).map(|number| folder.join(staging_name(number)));
                for path in later.take_while(|path| path.exists()) {
                    remove_if_abandoned(&path);
                }
                return created;
            }
        }
    }
    Err(io::Error::other("too many files are being written in its folder"))
}

fn remove_if_abandoned(path: &Path) {
    if let Some(_lock) = lock_if_abandoned(path) {
        _ = fs::remove_file(path);
    }
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Io, format!("cannot be written: {cause}")).in_file(path)
}
