//! A file that has been found, and one that has been read.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Limits;
use super::archive::Archive;
use super::paths::{way_from, with_forward_slashes};
use crate::base::{Error, ErrorKind, Result};

/// The whole content of a file, from [`FileSystem::read`](super::FileSystem::read).
#[doc(alias = "IReadFile")]
#[derive(Clone)]
pub struct File {
    path: PathBuf,
    bytes: Cow<'static, [u8]>,
}

impl File {
    /// Where the file was found, as it is spelled there.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content as text: UTF-8, or UTF-16 after a byte order mark. Invalid bytes become U+FFFD.
    pub fn text(&self) -> Cow<'_, str> {
        decode_text(&self.bytes)
    }

    pub(super) fn into_bytes(self) -> Cow<'static, [u8]> {
        self.bytes
    }
}

impl std::fmt::Debug for File {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "File({:?}, {} bytes)", self.path, self.bytes.len())
    }
}

pub(crate) fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Where a file is. Caches ask for this first, and read only what they lack.
#[derive(Clone)]
pub(crate) struct Location {
    pub(crate) path: PathBuf,
    pub(super) source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    Disk,
    Embedded(&'static [u8]),
    /// With the entry's number.
    Archived(Arc<Archive>, usize),
}

impl Location {
    pub(crate) fn on_disk(path: PathBuf) -> Self {
        Self { path, source: Source::Disk }
    }

    pub(crate) fn embedded(path: PathBuf, bytes: &'static [u8]) -> Self {
        Self { path, source: Source::Embedded(bytes) }
    }

    /// The same for every path that leads to this file.
    pub(crate) fn identity(&self) -> PathBuf {
        match &self.source {
            Source::Disk => fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone()),
            Source::Embedded(_) => self.path.clone(),
            Source::Archived(archive, index) => archive.identity.join(archive.name_of(*index)),
        }
    }

    /// What a file in the real `folder` calls this one.
    pub(crate) fn name_from(&self, folder: &Path) -> String {
        let name = match &self.source {
            Source::Disk => way_from(folder, &self.path),
            Source::Embedded(_) => self.path.clone(),
            Source::Archived(archive, index) => archive.name_of(*index).into(),
        };
        with_forward_slashes(&name).to_string_lossy().into_owned()
    }

    pub(crate) fn read(&self, limits: &Limits) -> Result<File> {
        let bytes = match self.source {
            Source::Embedded(bytes) => limits.check_file_bytes(bytes.len() as u64).map(|()| Cow::Borrowed(bytes)),
            Source::Disk => read_from_disk(&self.path, limits).map(Cow::Owned),
            Source::Archived(ref archive, index) => archive.unpack(index, limits).map(Cow::Owned),
        };
        Ok(File { path: self.path.clone(), bytes: bytes.map_err(|error| error.in_file(&self.path))? })
    }
}

fn read_from_disk(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    // A pipe or a device could be read for ever.
    if !metadata.is_file() {
        return Err(Error::new(ErrorKind::Io, "this is a folder or a device, not a file"));
    }
    limits.check_file_bytes(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(bytes)
}
