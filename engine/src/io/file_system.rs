//! The places where files are looked for.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
use super::listing::{list_on_disk, relative_name};
use super::paths::{embedded_key, with_forward_slashes};
use super::spellings::Spellings;
use super::{File, Limits, Listed, Listing, Location};
use crate::base::{Error, ErrorKind, Result};

/// Finds files by name: among the embedded files, then in the added folders in order, then in the added archives in
/// order, then from the working directory. A `\` counts as `/`, and letter case matters only where it tells two files
/// apart.
///
/// ```
/// # use marshlight::prelude::*;
/// let files = FileSystem::new();
/// files.add_embedded("levels/one.txt", b"a cave");
/// assert_eq!(files.read(r"Levels\One.txt")?.text(), "a cave");
/// # Ok::<(), marshlight::Error>(())
/// ```
#[doc(alias = "IFileSystem")]
#[derive(Default)]
pub struct FileSystem {
    embedded: RefCell<HashMap<String, Location>>,
    folders: RefCell<Vec<PathBuf>>,
    archives: RefCell<Vec<Arc<Archive>>>,
    spellings: Spellings,
    limits: Cell<Limits>,
    texture_key: Cell<Option<u128>>,
}

impl FileSystem {
    /// A file system that sees only the working directory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also looks for relative paths under `folder`.
    ///
    /// # Errors
    /// There is no such folder.
    #[doc(alias = "addFolderFileArchive", alias = "addSearchPath")]
    pub fn add_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let found = self.spellings.find(&with_forward_slashes(folder.as_ref())).filter(|found| found.is_dir());
        let found = found.ok_or_else(|| Error::new(ErrorKind::NotFound, "there is no such folder").in_file(folder))?;
        self.folders.borrow_mut().push(found);
        Ok(())
    }

    /// Also looks for files in the zip or pk3 file `path`, which may itself be embedded or in an archive.
    ///
    /// An entry is found as `maps/keep.bsp`, and also through the archive's path, as `castle.pk3/maps/keep.bsp`. It is
    /// unpacked when it is read, and never past [`Limits::unpacked_bytes`]. Entries must be stored or deflated, and
    /// not encrypted. An archive on disk stays open.
    ///
    /// # Errors
    /// The file is missing, or is not a whole zip file.
    #[doc(alias = "addFileArchive", alias = "addZipFileArchive")]
    pub fn add_archive(&self, path: impl AsRef<Path>) -> Result<()> {
        let file = self.locate(path.as_ref())?;
        let archive = Archive::open(&file, &self.limits()).map_err(|error| error.in_file(&file.path))?;
        self.archives.borrow_mut().push(archive);
        Ok(())
    }

    /// Makes `bytes`, typically from `include_bytes!`, readable as the file `path`.
    pub fn add_embedded(&self, path: impl AsRef<Path>, bytes: &'static [u8]) {
        let path = with_forward_slashes(path.as_ref());
        self.embedded.borrow_mut().insert(embedded_key(&path), Location::embedded(path, bytes));
    }

    /// Whether `path` can be found.
    #[doc(alias = "existFile")]
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.find(path.as_ref()).is_some()
    }

    /// Reads a whole file.
    ///
    /// # Errors
    /// It is missing, unreadable, or larger than the [`Limits`].
    #[doc(alias = "createAndOpenFile")]
    pub fn read(&self, path: impl AsRef<Path>) -> Result<File> {
        self.locate(path.as_ref())?.read(&self.limits())
    }

    /// Reads a file that is named inside the file `referrer`, as a model names its textures.
    ///
    /// `path` is tried from the referrer's folder, then among the embedded files, added folders and archives, then by
    /// its last component alone in the referrer's folder (real files hold paths from their author's machine), and last
    /// from the working directory.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_beside(&self, referrer: impl AsRef<Path>, path: impl AsRef<Path>) -> Result<File> {
        self.locate_beside(referrer.as_ref(), path.as_ref())?.read(&self.limits())
    }

    /// The most that is accepted from a file.
    pub fn limits(&self) -> Limits {
        self.limits.get()
    }

    /// Changes the limits for all later loading.
    pub fn set_limits(&self, limits: Limits) {
        self.limits.set(limits);
    }

    /// Opens `.ccz` textures that TexturePacker has encrypted with this key. Write its 32 digits after `0x`.
    #[doc(alias = "setPvrEncryptionKey")]
    pub fn set_texture_key(&self, key: u128) {
        self.texture_key.set(Some(key));
    }

    pub(crate) fn texture_key(&self) -> Option<u128> {
        self.texture_key.get()
    }

    pub(crate) fn locate(&self, path: &Path) -> Result<Location> {
        self.find(path).ok_or_else(|| not_found(path))
    }

    pub(crate) fn locate_beside(&self, referrer: &Path, path: &Path) -> Result<Location> {
        let (folder, path) = (referrer.parent().unwrap_or(Path::new("")), with_forward_slashes(path));
        let from_folder = |relative: &Path| self.find(&folder.join(relative));
        from_folder(&path)
            .or_else(|| self.find_mounted(&path))
            .or_else(|| from_folder(path.file_name()?.as_ref()))
            .or_else(|| self.find(&path))
            .ok_or_else(|| not_found(&path))
    }

    /// The embedded and archived files under `folder`, or if there are none all that is under it on disk.
    pub(crate) fn list(&self, folder: &Path) -> Result<Listing> {
        let prefix = embedded_key(folder) + "/";
        let embedded = self.embedded.borrow();
        let below = embedded.iter().filter_map(|(key, file)| {
            let name = relative_name(&file.path, key.strip_prefix(&prefix)?.split('/').count());
            Some((name, Listed { location: file.clone(), is_folder: false, modified_ms: 0 }))
        });
        // Of equal names the last one stays, which must be the one that `find` gives.
        let archives = self.archives.borrow();
        let below = archives.iter().rev().flat_map(|archive| archive.list(&with_forward_slashes(folder))).chain(below);
        let no_folder = || Error::new(ErrorKind::NotFound, "there is no such folder").in_file(folder);
        let on_disk =
            || list_on_disk(&self.find(folder).filter(|found| found.path.is_dir()).ok_or_else(no_folder)?.path);
        Some(below.collect::<Listing>()).filter(|listing| !listing.is_empty()).map_or_else(on_disk, Ok)
    }

    fn find(&self, path: &Path) -> Option<Location> {
        let path = with_forward_slashes(path);
        self.find_mounted(&path).or_else(|| self.on_disk(&path))
    }

    fn on_disk(&self, path: &Path) -> Option<Location> {
        self.spellings.find(path).map(Location::on_disk)
    }

    fn find_mounted(&self, path: &Path) -> Option<Location> {
        let embedded = self.embedded.borrow().get(&embedded_key(path)).cloned();
        embedded
            .or_else(|| self.folders.borrow().iter().find_map(|folder| self.on_disk(&folder.join(path))))
            .or_else(|| self.archives.borrow().iter().find_map(|archive| archive.find(path)))
    }
}

impl std::fmt::Debug for FileSystem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let archives: Vec<_> = self.archives.borrow().iter().map(|archive| archive.path.clone()).collect();
        f.debug_struct("FileSystem")
            .field("folders", &self.folders.borrow())
            .field("archives", &archives)
            .finish_non_exhaustive()
    }
}

fn not_found(path: &Path) -> Error {
    Error::new(ErrorKind::NotFound, "there is no such file").in_file(path)
}
