//! The virtual file system: embedded files, search folders and mounted archives, in front of the working directory.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::archive::Archive;
#[cfg(target_family = "wasm")]
use super::browser_disk::BrowserDisk as Disk;
#[cfg(not(target_family = "wasm"))]
use super::case_folding::CaseInsensitiveLookup as Disk;
use super::listing::{list_on_disk, relative_name};
use super::paths::{canonical_folder_of, canonicalize, server_of, virtual_path_key, with_forward_slashes};
use super::{Encoding, File, Limits, Listing, ListingEntry, Location, NOT_UTF_8_ADVICE, has_undecoded_bytes};
use crate::base::{Error, ErrorKind, Result};

/// A virtual file system. A path is looked up among the embedded files, then in the added folders in order, then in the
/// added archives in order, then from the working directory. A `\` counts as `/`. Letter case, and whether accents are
/// composed, matter only where they tell two files apart.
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
    /// The embedded files, by [`virtual_path_key`].
    embedded: RefCell<HashMap<String, Location>>,
    folders: RefCell<Vec<PathBuf>>,
    archives: RefCell<Vec<Arc<Archive>>>,
    disk: Disk,
    limits: Cell<Limits>,
    encoding: Cell<Encoding>,
    texture_key: Cell<Option<u128>>,
}

impl FileSystem {
    /// A file system that sees only the working directory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `folder` to the search path for relative paths.
    ///
    /// # Errors
    /// There is no such folder.
    #[doc(alias = "addFolderFileArchive", alias = "addSearchPath")]
    pub fn add_folder(&self, folder: impl AsRef<Path>) -> Result<()> {
        let path = with_forward_slashes(folder.as_ref());
        // A browser has no folders, only the names of files, which may be fetched later.
        let found = if cfg!(target_family = "wasm") {
            Some(path)
        } else {
            self.disk.find(&path).filter(|found| found.is_dir())
        };
        let found = found.ok_or_else(|| no_such_folder(folder.as_ref()))?;
        self.folders.borrow_mut().push(found);
        Ok(())
    }

    /// Mounts the zip or pk3 file `path`, which may itself be embedded or in an archive.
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
        self.embedded.borrow_mut().insert(virtual_path_key(&path), Location::embedded(path, bytes));
    }

    /// Whether `path` can be found.
    #[doc(alias = "existFile")]
    pub fn exists(&self, path: impl AsRef<Path>) -> bool {
        self.find(path.as_ref()).is_some()
    }

    /// Reads a whole file.
    ///
    /// # Errors
    /// The file is missing, unreadable, or larger than the [`Limits`].
    #[doc(alias = "createAndOpenFile")]
    pub fn read(&self, path: impl AsRef<Path>) -> Result<File> {
        self.locate(path.as_ref())?.read(&self.limits())
    }

    /// Reads a file that is named inside the file `referrer`, as a model names its textures.
    ///
    /// `path` is tried in this order:
    ///
    /// 1. Relative to the referrer's folder.
    /// 2. Among the embedded files, the added folders and the archives.
    /// 3. By its file name alone in the referrer's folder, because real files hold paths from their author's machine.
    /// 4. Relative to the working directory.
    ///
    /// On Windows, a path on another server than the referrer's or an added folder's is tried only by its file name.
    ///
    /// # Errors
    /// As for [`read`](Self::read).
    pub fn read_beside(&self, referrer: impl AsRef<Path>, path: impl AsRef<Path>) -> Result<File> {
        self.locate_beside(referrer.as_ref(), path.as_ref())?.read(&self.limits())
    }

    /// The limits on the size of input.
    pub fn limits(&self) -> Limits {
        self.limits.get()
    }

    /// Changes the limits for all later loading.
    pub fn set_limits(&self, limits: Limits) {
        self.limits.set(limits);
    }

    /// Sets the code page of text that does not declare its encoding, for all later loading: OBJ, MTL, `.fnt`,
    /// `.atlas`, XML with no `encoding`, and the names inside binary models. The default is `"utf-8"`.
    ///
    /// # Errors
    /// `label` is not one of the WHATWG Encoding Standard's, such as `"gbk"` or `"windows-1252"`.
    pub fn set_encoding(&self, label: &str) -> Result<()> {
        self.encoding.set(Encoding::for_label(label)?);
        Ok(())
    }

    /// Sets the key for decrypting `.ccz` textures that TexturePacker has encrypted. Write the key's 32 digits after
    /// `0x`.
    #[doc(alias = "setPvrEncryptionKey")]
    pub fn set_texture_key(&self, key: u128) {
        self.texture_key.set(Some(key));
    }

    /// A copy for another thread, which finds the same files and has the same settings. Archives are shared.
    pub(crate) fn snapshot(&self) -> Self {
        let Self { embedded, folders, archives, disk: _, limits, encoding, texture_key } = self;
        Self {
            embedded: embedded.clone(),
            folders: folders.clone(),
            archives: archives.clone(),
            disk: Default::default(),
            limits: limits.clone(),
            encoding: encoding.clone(),
            texture_key: texture_key.clone(),
        }
    }

    #[cfg(target_family = "wasm")]
    pub(super) fn added_folders(&self) -> Vec<PathBuf> {
        self.folders.borrow().clone()
    }

    pub(crate) fn texture_key(&self) -> Option<u128> {
        self.texture_key.get()
    }

    /// Resolves `path` without reading the file.
    pub(crate) fn locate(&self, path: &Path) -> Result<Location> {
        self.find(path).ok_or_else(|| not_found(path))
    }

    /// Resolves `path` as [`read_beside`](Self::read_beside) does, without reading the file.
    pub(crate) fn locate_beside(&self, referrer: &Path, path: &Path) -> Result<Location> {
        let folder = referrer.parent().unwrap_or(Path::new(""));
        let path = with_forward_slashes(path);
        let from_folder = |relative: &Path| self.find(&folder.join(relative));
        if let Some(server) = server_of(&path).filter(|server| !self.is_server_in_use(server, referrer)) {
            return path.file_name().and_then(|name| from_folder(name.as_ref())).ok_or_else(|| {
                let cause = format!("the server {server} is not asked for it. Add a folder of that server to allow it");
                Error::new(ErrorKind::NotFound, cause).in_file(&path)
            });
        }
        from_folder(&path)
            .or_else(|| self.find_mounted(&path))
            .or_else(|| from_folder(path.file_name()?.as_ref()))
            .or_else(|| self.find(&path))
            .ok_or_else(|| not_found(&path))
    }

    /// Windows logs in to any server that a path names, so a downloaded model could send a stranger the user's password
    /// hash. A file may therefore name only its own server, or that of an added folder.
    fn is_server_in_use(&self, server: &str, referrer: &Path) -> bool {
        let folders = self.folders.borrow();
        let added = folders.iter().filter_map(|folder| canonicalize(folder).ok());
        added.chain([canonical_folder_of(referrer)]).any(|folder| server_of(&folder).as_deref() == Some(server))
    }

    /// Where to write a file so that reading `path` finds it: over the file that `path` finds now, or else into the
    /// folder that `path` names from the working directory or from an added folder.
    pub(crate) fn locate_for_writing(&self, path: &Path) -> Result<PathBuf> {
        let path = with_forward_slashes(path);
        match self.find(&path) {
            Some(found) if found.is_on_disk() => return Ok(found.path),
            Some(_) => {
                let cause = "cannot be written: an embedded or archived file has this name, and would be loaded in \
                    its place. Save under another name, or by an absolute path";
                return Err(Error::new(ErrorKind::Io, cause).in_file(path));
            }
            None => {}
        }
        let folders = self.folders.borrow();
        let mut candidates = std::iter::once(path.clone()).chain(folders.iter().map(|folder| folder.join(&path)));
        let in_existing_folder = candidates.find_map(|candidate| {
            let folder = candidate.parent()?;
            let folder = if folder.as_os_str().is_empty() { PathBuf::new() } else { self.disk.find(folder)? };
            Some(folder.join(candidate.file_name()?))
        });
        Ok(in_existing_folder.unwrap_or(path))
    }

    /// The code page of text that does not declare its encoding.
    pub(crate) fn encoding(&self) -> Encoding {
        self.encoding.get()
    }

    /// Lists the embedded and archived files under `folder`. If there are none, lists that folder on disk.
    pub(crate) fn list(&self, folder: &Path) -> Result<Listing> {
        // A later entry replaces an earlier one of the same name, so go through the sources in the reverse of the
        // order that `find` uses.
        let mut listing = Listing::new();
        for archive in self.archives.borrow().iter().rev() {
            listing.extend(archive.list(&with_forward_slashes(folder)));
        }
        let prefix = virtual_path_key(folder) + "/";
        for (key, file) in self.embedded.borrow().iter() {
            if let Some(rest) = key.strip_prefix(&prefix) {
                let name = relative_name(&file.path, rest.split('/').count());
                listing.insert(name, ListingEntry { location: file.clone(), is_folder: false, modified_ms: 0 });
            }
        }
        if listing.is_empty() {
            let found = self.find(folder).filter(|found| found.path.is_dir());
            listing = list_on_disk(&found.ok_or_else(|| no_such_folder(folder))?.path)?;
        }
        for entry in listing.values_mut() {
            entry.location.encoding = self.encoding.get();
        }
        Ok(listing)
    }

    fn find(&self, path: &Path) -> Option<Location> {
        let path = with_forward_slashes(path);
        self.find_mounted(&path).or_else(|| self.find_on_disk(&path))
    }

    fn find_on_disk(&self, path: &Path) -> Option<Location> {
        self.disk.find(path).map(|found| self.with_encoding(Location::on_disk(found)))
    }

    fn with_encoding(&self, file: Location) -> Location {
        Location { encoding: self.encoding.get(), ..file }
    }

    /// Finds `path` among the embedded files, the added folders and the archives, but not from the working directory.
    fn find_mounted(&self, path: &Path) -> Option<Location> {
        let embedded = self.embedded.borrow().get(&virtual_path_key(path)).cloned();
        embedded
            .or_else(|| self.folders.borrow().iter().find_map(|folder| self.find_on_disk(&folder.join(path))))
            .or_else(|| self.archives.borrow().iter().find_map(|archive| archive.find(path)))
            .map(|file| self.with_encoding(file))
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

fn no_such_folder(folder: &Path) -> Error {
    Error::new(ErrorKind::NotFound, "there is no such folder").in_file(folder)
}

fn not_found(path: &Path) -> Error {
    if has_undecoded_bytes(&path.to_string_lossy()) {
        return Error::new(ErrorKind::NotFound, format!("this name cannot be read: {NOT_UTF_8_ADVICE}")).in_file(path);
    }
    Error::new(ErrorKind::NotFound, "there is no such file").in_file(path)
}
