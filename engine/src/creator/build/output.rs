//! A folder that appears whole or not at all, and only in place of one that we wrote.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::base::{Error, ErrorKind, Result};

/// Lists the folder's other files, one a line.
const MARKER: &str = ".marshlight-build";

pub(super) struct OutputFolder {
    /// Holds the new folder, and after the exchange the old one.
    workshop: TempDir,
    target: PathBuf,
    names: BTreeSet<String>,
    pub(super) bytes: u64,
}

impl OutputFolder {
    /// It must not lie in `forbidden`.
    pub(super) fn create(target: &Path, forbidden: &Path) -> Result<Self> {
        let create = || {
            let target = resolved(target)?;
            if fs::canonicalize(forbidden).is_ok_and(|forbidden| target.starts_with(forbidden)) {
                return Err(Error::new(ErrorKind::InvalidCall, "a build cannot go inside the project's assets/"));
            }
            ensure_ours(&target)?;
            let parent = target.parent().unwrap_or(&target);
            fs::create_dir_all(parent)?;
            let workshop = tempfile::Builder::new().prefix(".marshlight-unfinished-").tempdir_in(parent)?;
            Ok(Self { workshop, target, names: BTreeSet::new(), bytes: 0 })
        };
        create().map_err(|error: Error| error.in_file(target))
    }

    pub(super) fn file_count(&self) -> usize {
        self.names.len()
    }

    /// Names are made of uuids and checked file names alone, so none leads outside.
    pub(super) fn write(&mut self, name: String, bytes: &[u8]) -> Result<()> {
        let file = self.workshop.path().join("new").join(&name);
        let written = file.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(&file, bytes));
        written.map_err(|error| Error::from(error).in_file(self.target.join(&name)))?;
        self.bytes += bytes.len() as u64;
        self.names.insert(name);
        Ok(())
    }

    pub(super) fn commit(mut self) -> Result<()> {
        self.write(MARKER.into(), self.names.iter().flat_map(|name| [name, "\n"]).collect::<String>().as_bytes())?;
        let (new, old) = (self.workshop.path().join("new"), self.workshop.path().join("old"));
        let replace = || {
            ensure_ours(&self.target)?;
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

/// With no link and no `..`, though its end need not exist.
fn resolved(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        if part == std::path::Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
            resolved = fs::canonicalize(&resolved).unwrap_or(resolved);
        }
    }
    Ok(resolved)
}

fn ensure_ours(folder: &Path) -> Result<()> {
    if fs::symlink_metadata(folder).is_err() {
        return Ok(());
    }
    let marker = fs::read_to_string(folder.join(MARKER)).unwrap_or_default();
    let names = marker.lines().chain([MARKER]).flat_map(|name| Path::new(name).ancestors());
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
