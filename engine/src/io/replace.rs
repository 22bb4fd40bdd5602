//! Putting a finished staging file in the place of its target.
//!
//! A rename does that in one step. But Windows refuses to rename over a file that another program has open, though it
//! lets that file be written. Only then is the target overwritten in place.

use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fs, io, thread};

use tempfile::NamedTempFile;

/// The pauses before a refused rename is tried again. Virus scanners and indexers open each new file for a moment.
const RETRY_PAUSES_MS: [u64; 6] = [1, 2, 4, 8, 16, 32];

/// Gives `target` the content of `staging`, which is gone afterwards.
pub(super) fn replace(target: &Path, mut staging: NamedTempFile) -> io::Result<()> {
    // Unlike tempfile's `persist`, `fs::rename` takes long paths on Windows, and replaces more of the open files.
    let mut renamed = fs::rename(&staging, target);
    for pause_ms in RETRY_PAUSES_MS {
        if !renamed.as_ref().is_err_and(is_open_elsewhere) {
            break;
        }
        thread::sleep(Duration::from_millis(pause_ms));
        renamed = fs::rename(&staging, target);
    }
    match renamed {
        Ok(()) => {
            // The staging file's name may be another writer's by now.
            staging.disable_cleanup(true);
            Ok(())
        }
        Err(error) if is_open_elsewhere(&error) && target.is_file() => overwrite(target, staging.path()),
        Err(error) => Err(error),
    }
}

fn is_open_elsewhere(error: &io::Error) -> bool {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

fn overwrite(target: &Path, staging: &Path) -> io::Result<()> {
    /// Keeps two threads that save one file from mixing their bytes.
    static OVERWRITING: Mutex<()> = Mutex::new(());

    let _turn = OVERWRITING.lock().unwrap_or_else(PoisonError::into_inner);
    let mut source = fs::File::open(staging)?;
    let mut destination = fs::File::options().write(true).open(target)?;
    // The length comes first, so that a full disk or a memory-mapped target fails while the old content is whole.
    destination.set_len(source.metadata()?.len())?;
    io::copy(&mut source, &mut destination)?;
    flush_to_disk(&destination)
}

pub(super) fn flush_to_disk(file: &fs::File) -> io::Result<()> {
    let flushed = file.sync_all();
    // On macOS `sync_all` asks for `F_FULLFSYNC`, which network shares and some other disks refuse.
    #[cfg(target_vendor = "apple")]
    if flushed.is_err() {
        return Ok(rustix::fs::fsync(file)?);
    }
    flushed
}
