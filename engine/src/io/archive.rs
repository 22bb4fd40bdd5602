//! Zip files, of which Quake's pk3 files are a kind. Only the directory is held; an entry is unpacked when it is read.

use std::fs;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;

use super::file::Source;
use super::listing::relative_name;
use super::paths::{embedded_key, with_forward_slashes};
use super::{Limits, Listed, Location};
use crate::base::{Error, ErrorKind, Place, Result};

/// The size of the record that ends a zip file and says where its directory is.
const END_RECORD_BYTES: u64 = 22;

trait Stream: Read + Seek + Send {}

impl<T: Read + Seek + Send> Stream for T {}

/// Its entries' paths go through it as if it were a folder: `castle.pk3/maps/keep.bsp`.
pub(super) struct Archive {
    pub(super) path: PathBuf,
    pub(super) identity: PathBuf,
    zip: Mutex<ZipArchive<Box<dyn Stream>>>,
    /// Sorted by key.
    entries: Vec<Entry>,
}

struct Entry {
    key: String,
    name: PathBuf,
    index_in_zip: usize,
    offset: u64,
}

impl Archive {
    pub(super) fn open(file: &Location, limits: &Limits) -> Result<Arc<Self>> {
        let (stream, length): (Box<dyn Stream>, u64) = if matches!(file.source, Source::Disk) && file.path.is_file() {
            let opened = fs::File::open(&file.path)?;
            let length = opened.metadata()?.len();
            (Box::new(BufReader::new(opened)), length)
        } else {
            let bytes = file.read(limits)?.into_bytes();
            let length = bytes.len() as u64;
            (Box::new(Cursor::new(bytes)), length)
        };
        let damaged = |error: ZipError| {
            let place = Place::Offset(length.saturating_sub(END_RECORD_BYTES));
            Error::new(kind_of(&error), format!("this is not a whole zip file: {error}")).at(place)
        };
        let zip = ZipArchive::new(stream).map_err(damaged)?;
        let mut entries = Vec::new();
        for index_in_zip in 0..zip.len() {
            let entry = zip.by_index_data(index_in_zip).map_err(damaged)?;
            if let Some(name) = inner_path(&entry.name().map_err(damaged)?).filter(|_| !entry.is_dir()) {
                entries.push(Entry { key: embedded_key(&name), name, index_in_zip, offset: entry.header_start() });
            }
        }
        entries.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(Arc::new(Self { path: file.path.clone(), identity: file.identity(), zip: Mutex::new(zip), entries }))
    }

    /// `path` counts from the archive's top, or goes through the archive's own path.
    pub(super) fn find(self: &Arc<Self>, path: &Path) -> Option<Location> {
        let path = self.inside(path);
        let key = embedded_key(path);
        let mut spellings = self.entries_from(&key).take_while(|(_, entry)| entry.key == key);
        let first = spellings.next()?;
        Some(self.location(spellings.find(|(_, entry)| entry.name == path).unwrap_or(first).0))
    }

    /// The files under `folder` at any depth, without the names that start with a dot.
    pub(super) fn list(self: &Arc<Self>, folder: &Path) -> Vec<(String, Listed)> {
        let key = embedded_key(self.inside(folder));
        let prefix = if key.is_empty() { key } else { key + "/" };
        let below = self.entries_from(&prefix).map_while(|(index, entry)| {
            let name = relative_name(&entry.name, entry.key.strip_prefix(&prefix)?.split('/').count());
            Some((name, Listed { location: self.location(index), is_folder: false, modified_ms: 0 }))
        });
        below.filter(|(name, _)| !name.split('/').any(|part| part.starts_with('.'))).collect()
    }

    pub(super) fn name_of(&self, index: usize) -> &Path {
        &self.entries[index].name
    }

    /// The size in the header is not believed: memory grows with what comes out, up to the limit.
    pub(super) fn unpack(&self, index: usize, limits: &Limits) -> Result<Vec<u8>> {
        let Entry { index_in_zip, offset, .. } = self.entries[index];
        let place = Place::Offset(offset);
        let check = |size| {
            limits.check_unpacked_bytes(size).and(limits.check_file_bytes(size)).map_err(|error| error.at(place))
        };
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = zip.by_index(index_in_zip).map_err(|error| {
            Error::new(kind_of(&error), format!("this entry of the archive cannot be opened: {error}")).at(place)
        })?;
        check(entry.size())?;
        let mut bytes = Vec::new();
        let most = limits.unpacked_bytes.min(limits.file_bytes);
        entry.take(most.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| {
            Error::malformed(place, format!("this entry of the archive is truncated or damaged: {error}"))
        })?;
        check(bytes.len() as u64).map(|()| bytes)
    }

    fn inside<'a>(&self, path: &'a Path) -> &'a Path {
        let mut rest = path.components();
        let start: PathBuf = rest.by_ref().take(self.path.components().count()).collect();
        if embedded_key(&start) == embedded_key(&self.path) { rest.as_path() } else { path }
    }

    fn entries_from(&self, key: &str) -> impl Iterator<Item = (usize, &Entry)> {
        let start = self.entries.partition_point(|entry| *entry.key < *key);
        (start..).zip(&self.entries[start..])
    }

    fn location(self: &Arc<Self>, index: usize) -> Location {
        Location { path: self.path.join(self.name_of(index)), source: Source::Archived(Arc::clone(self), index) }
    }
}

/// An entry's name as a relative path, unless it climbs out of the archive.
fn inner_path(name: &str) -> Option<PathBuf> {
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

fn kind_of(error: &ZipError) -> ErrorKind {
    match error {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => ErrorKind::Unsupported,
        _ => ErrorKind::Malformed,
    }
}
