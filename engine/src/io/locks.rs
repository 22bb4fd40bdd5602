//! Files that show whether the process that made them still runs. The system releases a lock when its process ends.

use std::path::Path;
use std::time::Duration;
use std::{fs, io};

/// Where files cannot be locked, a file counts as abandoned when it has not changed for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// Creates a new file and locks it. The lock lasts until the file is closed or the process ends.
pub(crate) fn create_locked(path: &Path) -> io::Result<fs::File> {
    let file = fs::File::create_new(path)?;
    // Between creation and locking, another writer may mistake the new file for an abandoned one and take it.
    if try_lock(&file, path) == Some(false) {
        return Err(io::ErrorKind::AlreadyExists.into());
    }
    Ok(file)
}

/// Locks and returns a file made by [`create_locked`], if the process that made it has ended.
pub(crate) fn lock_if_abandoned(path: &Path) -> Option<fs::File> {
    let metadata = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
    let file = open_to_lock(path).ok()?;
    let is_old = || metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > ABANDONED_AFTER));
    try_lock(&file, path).unwrap_or_else(is_old).then_some(file)
}

#[cfg(not(windows))]
fn open_to_lock(path: &Path) -> io::Result<fs::File> {
    fs::File::open(path)
}

/// On Windows an open handle is the lock: opening a file without sharing it fails while anyone else has it open.
#[cfg(windows)]
fn open_to_lock(path: &Path) -> io::Result<fs::File> {
    use std::os::windows::fs::OpenOptionsExt;

    /// Lets the holder of the lock remove the file.
    const FILE_SHARE_DELETE: u32 = 4;
    fs::File::options().read(true).share_mode(FILE_SHARE_DELETE).open(path)
}

/// Tries to lock `file`. Returns whether it is locked and still has the name `path`, or `None` if the file system has
/// no locks.
#[cfg(unix)]
fn try_lock(file: &fs::File, path: &Path) -> Option<bool> {
    use std::os::unix::fs::MetadataExt;

    match rustix::fs::flock(file, rustix::fs::FlockOperation::NonBlockingLockExclusive) {
        Ok(()) => {
            let inode = file.metadata().ok()?.ino();
            Some(path.symlink_metadata().is_ok_and(|named| named.ino() == inode))
        }
        Err(rustix::io::Errno::WOULDBLOCK) => Some(false),
        Err(_) => None,
    }
}

/// On Windows, opening the file has locked it. Other systems have no locks.
#[cfg(not(unix))]
fn try_lock(_: &fs::File, _: &Path) -> Option<bool> {
    cfg!(windows).then_some(true)
}
