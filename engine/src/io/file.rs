//! [`Location`], a file that has been found, and [`File`], a file that has been read.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
#[cfg(target_family = "wasm")]
use super::browser_disk::read_from_disk;
use super::paths::{canonicalize, relative_path_from, with_forward_slashes};
use super::{Encoding, Limits, Reader};
use crate::base::Result;

/// The whole content of a file, from [`FileSystem::read`](super::FileSystem::read).
#[doc(alias = "IReadFile")]
#[derive(Clone)]
pub struct File {
    path: PathBuf,
    bytes: Cow<'static, [u8]>,
    encoding: Encoding,
}

impl File {
    /// The path at which the file was found, in the letter case that it has there.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's content.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The content as text, in the encoding of its byte order mark or else
    /// [the file system's](super::FileSystem::set_encoding).
    /// A byte that is not valid UTF-8 becomes U+FFFD and its two hexadecimal digits.
    pub fn text(&self) -> Cow<'_, str> {
        self.encoding.decode(&self.bytes)
    }

    /// The content of a format that is always Unicode, such as JSON or GLSL, to which no code page applies.
    pub(crate) fn unicode_text(&self) -> Cow<'_, str> {
        Encoding::default().decode(&self.bytes)
    }

    /// The content as XML, which may declare its encoding.
    pub(crate) fn xml_text(&self) -> Result<Cow<'_, str>> {
        self.encoding.decode_xml(&self.bytes)
    }

    /// The encoding of names inside a binary file.
    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// A reader of a binary file, which decodes names in the file system's encoding.
    pub(crate) fn reader(&self) -> Reader<'_> {
        Reader::new(&self.bytes).with_encoding(self.encoding)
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

/// A resolved file: on disk, embedded or in an archive. Caches resolve a path first, and read the file only on a miss.
#[derive(Clone)]
pub(crate) struct Location {
    pub(crate) path: PathBuf,
    pub(super) source: Source,
    pub(super) encoding: Encoding,
}

#[derive(Clone)]
pub(super) enum Source {
    Disk,
    Embedded(&'static [u8]),
    /// Entry `index` of `archive`.
    Archived {
        archive: Arc<Archive>,
        index: usize,
    },
}

/// The source file of a loaded texture, mesh or height map. A saved scene refers to the asset by this file.
#[derive(Clone, Debug)]
pub(crate) enum AssetFile {
    Found(Location),
    /// The file was not found, and the asset is a placeholder. Holds the path as the referring file spelled it.
    Missing(String),
}

impl AssetFile {
    pub(crate) fn found(location: &Location) -> Self {
        Self::Found(location.to_absolute())
    }
}

impl std::fmt::Debug for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Location").field(&self.path).finish()
    }
}

impl Location {
    pub(super) fn new(path: PathBuf, source: Source) -> Self {
        // Joining paths on Windows mixes the two slashes, and this path appears in messages and names.
        let path = if cfg!(windows) { with_forward_slashes(&path) } else { path };
        Self { path, source, encoding: Encoding::default() }
    }

    pub(crate) fn on_disk(path: PathBuf) -> Self {
        Self::new(path, Source::Disk)
    }

    pub(crate) fn embedded(path: PathBuf, bytes: &'static [u8]) -> Self {
        Self::new(path, Source::Embedded(bytes))
    }

    /// This location with an absolute path, so that it survives a change of the working directory.
    pub(crate) fn to_absolute(&self) -> Self {
        let mut absolute_location = self.clone();
        if self.is_on_disk()
            && let Ok(absolute) = std::path::absolute(&self.path)
        {
            absolute_location.path = absolute;
        }
        absolute_location
    }

    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self.source, Source::Disk)
    }

    /// The file's canonical path, for use as a cache key. It is the same for every path that leads to the file.
    pub(crate) fn identity(&self) -> PathBuf {
        match &self.source {
            Source::Disk => canonicalize(&self.path).unwrap_or_else(|_| self.path.clone()),
            Source::Embedded(_) => self.path.clone(),
            Source::Archived { archive, index } => archive.identity.join(archive.name_of(*index)),
        }
    }

    /// The path by which a file in the canonical `folder` refers to this file, with forward slashes.
    pub(crate) fn relative_name_from(&self, folder: &Path) -> String {
        let name = match &self.source {
            Source::Disk => relative_path_from(folder, &self.path),
            Source::Embedded(_) => self.path.clone(),
            Source::Archived { archive, index } => archive.name_of(*index).into(),
        };
        with_forward_slashes(&name).to_string_lossy().into_owned()
    }

    pub(crate) fn read(&self, limits: &Limits) -> Result<File> {
        let bytes = match self.source {
            Source::Embedded(bytes) => limits.check_file_bytes(bytes.len() as u64).map(|()| Cow::Borrowed(bytes)),
            Source::Disk => read_from_disk(&self.path, limits).map(Cow::Owned),
            Source::Archived { ref archive, index } => archive.extract(index, limits).map(Cow::Owned),
        };
        let bytes = bytes.map_err(|error| error.in_file(&self.path))?;
        Ok(File { path: self.path.clone(), bytes, encoding: self.encoding })
    }
}

#[cfg(not(target_family = "wasm"))]
fn read_from_disk(path: &Path, limits: &Limits) -> Result<Vec<u8>> {
    use std::fs;
    use std::io::Read;

    use crate::base::{Error, ErrorKind};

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
