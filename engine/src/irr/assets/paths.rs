//! Choosing the paths by which a scene file that is being saved refers to other files.
//!
//! A path is written only after it has been resolved as loading will resolve it, because a search folder or another
//! file of the same name could shadow it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::io::{FileSystem, Location, canonical_folder_of, server_of};
use crate::irr::format::source_file::SourceFile;

#[derive(Debug)]
pub(crate) struct AssetPaths<'a> {
    files: &'a FileSystem,
    scene_file: &'a Path,
    /// The scene file's canonical folder.
    folder: PathBuf,
    /// For each path that has been tried, the [`Location::identity`] of the file that it resolves to, if any.
    resolved: RefCell<HashMap<String, Option<PathBuf>>>,
    /// A cache of the facts about each asset file, by its location's path.
    targets: RefCell<HashMap<PathBuf, Target>>,
}

#[derive(Clone, Debug)]
struct Target {
    identity: PathBuf,
    relative_path: String,
}

impl<'a> AssetPaths<'a> {
    pub(crate) fn new(files: &'a FileSystem, scene_file: &'a Path) -> Self {
        let folder = canonical_folder_of(scene_file);
        Self { files, scene_file, folder, resolved: RefCell::default(), targets: RefCell::default() }
    }

    /// The path of `location` relative to the scene file's folder, or else its absolute path. `None` if neither
    /// resolves to it.
    pub(crate) fn path_to(&self, location: &Location) -> Option<String> {
        let relative = self.target(location).relative_path;
        if self.resolves_to(&relative, location) {
            return Some(relative);
        }
        let absolute = location.identity().to_string_lossy().into_owned();
        self.resolves_to(&absolute, location).then_some(absolute)
    }

    /// The path that would lead to `location` if its file were still there.
    pub(crate) fn last_known_path(&self, location: &Location) -> String {
        self.target(location).relative_path
    }

    /// Whether loading the scene file would resolve `path` to `location`.
    pub(crate) fn resolves_to(&self, path: &str, location: &Location) -> bool {
        let mut resolved = self.resolved.borrow_mut();
        let identity = resolved.entry(path.to_owned()).or_insert_with(|| {
            let found = self.files.locate_beside(self.scene_file, path.as_ref()).ok();
            found.filter(|found| !found.path.is_dir()).map(|found| found.identity())
        });
        identity.as_ref() == Some(&self.target(location).identity)
    }

    /// Whether the path `original`, from the file `source`, means the same in the new scene file.
    pub(crate) fn is_still_valid(&self, source: Option<&SourceFile>, original: &str) -> bool {
        let path = Path::new(original);
        source.is_some_and(|source| source.folder.as_ref() == Some(&self.folder))
            || path.is_absolute() && server_of(path).is_none() && path.exists()
    }

    /// Rewrites the path `original`, from the file `source`, for the new scene file. The path of a missing file is
    /// unchanged, because there is no telling whether it starts at the folder, in an archive or on its author's
    /// machine.
    pub(crate) fn rebased(&self, source: &SourceFile, original: &str) -> String {
        if original.is_empty() || self.is_still_valid(Some(source), original) {
            return original.to_owned();
        }
        let found = self.files.locate_beside(&source.path, original.as_ref()).ok();
        found.and_then(|found| self.path_to(&found)).unwrap_or_else(|| original.to_owned())
    }

    fn target(&self, location: &Location) -> Target {
        let find =
            || Target { identity: location.identity(), relative_path: location.relative_name_from(&self.folder) };
        self.targets.borrow_mut().entry(location.path.clone()).or_insert_with(find).clone()
    }
}
