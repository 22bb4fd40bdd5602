//! Zip archives, including Quake's pk3 files. Only the central directory is kept in memory. An entry is decompressed
//! when it is read.

use std::fs;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use super::file::Source;
use super::listing::relative_name;
use super::paths::{virtual_path_key, with_forward_slashes};
use super::{Encoding, Limits, ListingEntry, Location};
use crate::base::{Error, ErrorKind, Place, Result};

/// The size of the record that ends a zip file and says where its directory is.
const END_OF_CENTRAL_DIRECTORY_BYTES: u64 = 22;
/// The "language encoding" bit of an entry's flags.
const UTF_8_FLAG: u16 = 1 << 11;

trait ReadSeek: Read + Seek + Send {}

impl<T: Read + Seek + Send> ReadSeek for T {}

/// A mounted zip file. The paths of its entries treat it as a folder: `castle.pk3/maps/keep.bsp`.
pub(super) struct Archive {
    pub(super) path: PathBuf,
    /// The archive file's own [`Location::identity`].
    pub(super) identity: PathBuf,
    zip: Mutex<ZipArchive<Box<dyn ReadSeek>>>,
    /// Sorted by key.
    entries: Vec<Entry>,
}

struct Entry {
    /// The [`virtual_path_key`] of `name`.
    key: String,
    name: PathBuf,
    index_in_zip: usize,
    header_offset: u64,
}

impl Archive {
    pub(super) fn open(file: &Location, limits: &Limits) -> Result<Arc<Self>> {
        let (stream, length): (Box<dyn ReadSeek>, u64) = if matches!(file.source, Source::Disk) && file.path.is_file() {
            let opened = fs::File::open(&file.path)?;
            let length = opened.metadata()?.len();
            (Box::new(BufReader::new(opened)), length)
        } else {
            let bytes = file.read(limits)?.into_bytes();
            let length = bytes.len() as u64;
            (Box::new(Cursor::new(bytes)), length)
        };
        let damaged = |error: ZipError| {
            let place = Place::Offset(length.saturating_sub(END_OF_CENTRAL_DIRECTORY_BYTES));
            Error::new(error_kind_of(&error), format!("this is not a whole zip file: {error}")).at(place)
        };
        let zip = ZipArchive::new(stream).map_err(damaged)?;
        let mut entries = Vec::new();
        for index_in_zip in 0..zip.len() {
            let entry = zip.by_index_data(index_in_zip).map_err(damaged)?;
            // The zip format specifies code page 437 for a name that is not flagged as UTF-8, but Windows writes the
            // system's code page.
            let is_in_code_page = file.encoding != Encoding::default() && entry.flags().as_u16() & UTF_8_FLAG == 0;
            let name =
                if is_in_code_page { file.encoding.decode(entry.name_raw()) } else { entry.name().map_err(damaged)? };
            if !entry.is_dir()
                && let Some(name) = sanitize_entry_name(&name)
            {
                entries.push(Entry {
                    key: virtual_path_key(&name),
                    name,
                    index_in_zip,
                    header_offset: entry.header_start(),
                });
            }
        }
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(Arc::new(Self { path: file.path.clone(), identity: file.identity(), zip: Mutex::new(zip), entries }))
    }

    /// Finds an entry. `path` is relative to the archive's root, or starts with the archive's own path. An exact match
    /// wins over one that differs in letter case.
    pub(super) fn find(self: &Arc<Self>, path: &Path) -> Option<Location> {
        let path = self.strip_archive_path(path);
        let key = virtual_path_key(path);
        let mut matches = self.entries_from(&key).take_while(|(_, entry)| entry.key == key);
        let first = matches.next()?;
        let (index, _) = matches.find(|(_, entry)| entry.name == path).unwrap_or(first);
        Some(self.location(index))
    }

    /// The files under `folder` at any depth, without the names that start with a dot.
    pub(super) fn list(self: &Arc<Self>, folder: &Path) -> Vec<(String, ListingEntry)> {
        let key = virtual_path_key(self.strip_archive_path(folder));
        let prefix = if key.is_empty() { key } else { key + "/" };
        let below = self.entries_from(&prefix).map_while(|(index, entry)| {
            let name = relative_name(&entry.name, entry.key.strip_prefix(&prefix)?.split('/').count());
            Some((name, ListingEntry { location: self.location(index), is_folder: false, modified_ms: 0 }))
        });
        below.filter(|(name, _)| !name.split('/').any(|part| part.starts_with('.'))).collect()
    }

    pub(super) fn name_of(&self, index: usize) -> &Path {
        &self.entries[index].name
    }

    /// Decompresses an entry. The size in its header is not trusted: the buffer grows with the actual output, up to the
    /// limit.
    pub(super) fn extract(&self, index: usize, limits: &Limits) -> Result<Vec<u8>> {
        let Entry { index_in_zip, header_offset, .. } = self.entries[index];
        let place = Place::Offset(header_offset);
        let check = |size| {
            limits.check_unpacked_bytes(size).and(limits.check_file_bytes(size)).map_err(|error| error.at(place))
        };
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(index_in_zip).map_err(|error| {
            Error::new(error_kind_of(&error), format!("this entry of the archive cannot be opened: {error}")).at(place)
        })?;
        check(entry.size())?;
        let mut bytes = Vec::new();
        let max_bytes = limits.unpacked_bytes.min(limits.file_bytes);
        entry.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| {
            Error::malformed(place, format!("this entry of the archive is truncated or damaged: {error}"))
        })?;
        check(bytes.len() as u64)?;
        Ok(bytes)
    }

    /// `path` without the archive's own path, if it starts with that.
    fn strip_archive_path<'a>(&self, path: &'a Path) -> &'a Path {
        let mut rest = path.components();
        let start: PathBuf = rest.by_ref().take(self.path.components().count()).collect();
        if virtual_path_key(&start) == virtual_path_key(&self.path) { rest.as_path() } else { path }
    }

    /// The entries whose keys sort at or after `key`, each with its index.
    fn entries_from(&self, key: &str) -> impl Iterator<Item = (usize, &Entry)> {
        let start = self.entries.partition_point(|entry| *entry.key < *key);
        (start..).zip(&self.entries[start..])
    }

    fn location(self: &Arc<Self>, index: usize) -> Location {
        Location::new(self.path.join(self.name_of(index)), Source::Archived { archive: Arc::clone(self), index })
    }
}

/// An entry's name as a relative path, or `None` if it has a `..` that could escape the archive.
fn sanitize_entry_name(name: &str) -> Option<PathBuf> {
    let mut path = PathBuf::new();
    for component in with_forward_slashes(name.as_ref()).components() {
        match component {
            Component::Normal(part) => path.push(part),
            Component::ParentDir => return None,
            Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
        }
    }
    path.file_name().is_some().then_some(path)
}

fn error_kind_of(error: &ZipError) -> ErrorKind {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => ErrorKind::Unsupported,
        _ => ErrorKind::Malformed,
    }
}
