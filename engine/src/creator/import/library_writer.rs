//! Writing an import's files into `library/`, without losing any file that another program put there.
//!
//! The manifest lists a file before that is written, and until after it is deleted. So whenever an import is killed,
//! the next one knows which files are its own.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::base::{Error, Result};
use crate::creator::Uuid;
use crate::creator::database::{LIBRARY_VERSION, MANIFEST_FILE, MTIME_FILE, Manifest, ManifestEntry, checksum};
use crate::creator::project::ImageMetricsCache;
use crate::io::{Limits, Location, OutputFile, relative_name};

/// A folder under `library/`. A file that no import wrote is moved there if its name is needed.
const REPLACED_FOLDER: &str = "replaced";

pub(super) enum FileContent<'a> {
    Bytes(Cow<'a, [u8]>),
    /// The file is read only when it is needed, because a project's files may not fit in memory together.
    CopyOf(&'a Location),
}

struct OutdatedFile<'a> {
    /// The path under `library/`.
    name: String,
    content: FileContent<'a>,
}

pub(super) struct LibraryWriter<'a> {
    folder: &'a Path,
    limits: Limits,
    old: Manifest,
    /// Keyed by path under `library/`.
    wanted: BTreeMap<String, ManifestEntry>,
    /// The wanted files that are missing or different.
    outdated: Vec<OutdatedFile<'a>>,
}

impl<'a> LibraryWriter<'a> {
    pub(super) fn new(folder: &'a Path, mut old: Manifest, limits: Limits) -> Self {
        if old.version == 1 {
            old.contents = contents_of_version_1(folder, old.file_count, &limits);
        }
        Self { folder, limits, old, wanted: BTreeMap::new(), outdated: Vec::new() }
    }

    /// Adds a file that the library must have, and returns whether it will have to be written. Nothing is written yet.
    pub(super) fn add(&mut self, name: String, content: FileContent<'a>) -> Result<bool> {
        let stored = stored_checksum(&self.folder.join(&name), &self.limits);
        let checksum = content.with_bytes(&self.limits, |bytes| Ok(checksum(bytes)))?;
        let is_outdated = stored != Some(checksum);
        self.wanted.insert(name.clone(), ManifestEntry { checksum, is_ours: is_outdated || self.is_ours(&name) });
        if is_outdated {
            self.outdated.push(OutdatedFile { name, content });
        }
        Ok(is_outdated)
    }

    /// Keeps a file of this name that no import wrote, if there is one. Returns whether there is.
    pub(super) fn keep_foreign(&mut self, name: &str) -> bool {
        let foreign = if self.is_ours(name) { None } else { stored_checksum(&self.folder.join(name), &self.limits) };
        if let Some(checksum) = foreign {
            self.wanted.insert(name.to_owned(), ManifestEntry { checksum, is_ours: false });
        }
        foreign.is_some()
    }

    /// Writes the outdated files, deletes the files of earlier imports that are not wanted, and writes the manifest.
    pub(super) fn commit(self, image_metrics: ImageMetricsCache) -> Result<()> {
        let manifest =
            Manifest { version: LIBRARY_VERSION, file_count: 0, contents: self.wanted.clone(), image_metrics };
        if !self.outdated.is_empty() {
            self.move_foreign_files_aside()?;
            let mut interim_manifest = Manifest { contents: self.old.contents.clone(), ..manifest.clone() };
            interim_manifest.contents.extend(self.wanted.clone());
            self.write_manifest(&interim_manifest)?;
        }
        for OutdatedFile { name, content } in &self.outdated {
            content.with_bytes(&self.limits, |bytes| write(&self.folder.join(name), bytes))?;
        }
        self.delete_unwanted()?;
        if !self.outdated.is_empty() || manifest != self.old {
            self.write_manifest(&manifest)?;
        }
        Ok(())
    }

    fn is_ours(&self, name: &str) -> bool {
        self.old.contents.get(name).is_some_and(|entry| entry.is_ours) && !self.folder.join(name).is_symlink()
    }

    fn move_foreign_files_aside(&self) -> Result<()> {
        let is_in_the_way = |name: &&String| !self.is_ours(name) && path_exists(&self.folder.join(name));
        let foreign: Vec<_> = self.outdated.iter().map(|file| &file.name).filter(is_in_the_way).collect();
        if foreign.is_empty() {
            return Ok(());
        }
        let mut candidates = (1..).map(|number| self.folder.join(REPLACED_FOLDER).join(number.to_string()));
        let backup_folder = candidates.find(|folder| !path_exists(folder)).unwrap_or_default();
        for name in &foreign {
            let from = self.folder.join(name);
            let to = backup_folder.join(name);
            create_parent(&to)?;
            fs::rename(&from, to).map_err(|error| Error::from(error).in_file(from))?;
        }
        let count = foreign.len();
        log::warn!("{}: {count} files that no import wrote were in the way, and are now here", backup_folder.display());
        Ok(())
    }

    /// The names come from the disk and not from the manifest, so none can lead out of the library.
    fn delete_unwanted(&self) -> Result<()> {
        for StoredFile { name, path } in stored_files(self.folder) {
            let Some(entry) = self.old.contents.get(&name) else { continue };
            if !entry.is_ours || self.wanted.contains_key(&name) {
                continue;
            }
            if stored_checksum(&path, &self.limits) == Some(entry.checksum) {
                fs::remove_file(&path).map_err(|error| Error::from(error).in_file(&path))?;
                // This removes the file's folder only if that is empty.
                _ = fs::remove_dir(path.with_file_name(""));
            }
        }
        Ok(())
    }

    fn write_manifest(&self, manifest: &Manifest) -> Result<()> {
        write(&self.folder.join(MANIFEST_FILE), &serde_json::to_vec(manifest).unwrap_or_default())
    }
}

impl FileContent<'_> {
    fn with_bytes<R>(&self, limits: &Limits, read: impl FnOnce(&[u8]) -> Result<R>) -> Result<R> {
        match self {
            Self::Bytes(bytes) => read(bytes),
            Self::CopyOf(file) => read(file.read(limits)?.bytes()),
        }
    }
}

struct StoredFile {
    /// The path under `library/`.
    name: String,
    path: PathBuf,
}

/// The plain files under `imports/`.
fn stored_files(library: &Path) -> Vec<StoredFile> {
    let entries = WalkDir::new(library.join("imports")).into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file());
    files
        .map(|file| StoredFile { name: relative_name(file.path(), file.depth() + 1), path: file.into_path() })
        .collect()
}

/// Reconstructs the file list for a manifest of version 1, which has only a count. That version left nothing in
/// `imports/` but its own files, and never wrote a script. If the count differs, its own files are those that are no
/// newer than its manifest.
fn contents_of_version_1(library: &Path, count: usize, limits: &Limits) -> BTreeMap<String, ManifestEntry> {
    let modified = |path: &Path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok();
    let is_of_an_asset = |name: &str| {
        let uuid = name.split(['/', '.']).nth(2).and_then(Uuid::parse);
        uuid.is_some() && !name.ends_with(".js") && !name.ends_with(".js.map")
    };
    let mut files = stored_files(library);
    files.retain(|file| is_of_an_asset(&file.name));
    if files.len() != count {
        let manifest_time = modified(&library.join(MANIFEST_FILE));
        files.retain(|file| modified(&file.path) <= manifest_time);
    }
    files.push(StoredFile { name: MTIME_FILE.to_owned(), path: library.join(MTIME_FILE) });
    let entry_of = |path: &Path| Some(ManifestEntry { checksum: stored_checksum(path, limits)?, is_ours: true });
    files.into_iter().filter_map(|file| Some((file.name, entry_of(&file.path)?))).collect()
}

fn stored_checksum(path: &Path, limits: &Limits) -> Option<u64> {
    Location::on_disk(path.to_owned()).read(limits).ok().map(|file| checksum(file.bytes()))
}

/// Unlike `Path::exists`, this is also true for a broken symbolic link.
fn path_exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn create_parent(file: &Path) -> Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all).map_err(|error| Error::from(error).in_file(file))
}

fn write(file: &Path, bytes: &[u8]) -> Result<()> {
    create_parent(file)?;
    OutputFile::write(file, bytes)
}
