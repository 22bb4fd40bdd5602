//! What savers are given to work with: the paths of assets as the file spells them, and a way to warn.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::setting::TexturePath;
use super::{Attributes, shapes};
use crate::base::Handle;
use crate::io::real_folder_of;
use crate::mesh::Mesh;
use crate::scene::{SceneManager, SceneNode};
use crate::video::Texture;

/// The saving of one scene file, as a saver sees it.
#[derive(Debug)]
pub struct SaveContext<'a> {
    scene: &'a SceneManager,
    file: &'a Path,
    folder: PathBuf,
    /// The place of each node in the file, where the root is 0.
    pub(super) numbers: HashMap<SceneNode, usize>,
    /// By the file that names it, if one does, and the path. `None` for one that leads nowhere.
    paths: RefCell<HashMap<(PathBuf, PathBuf), Option<String>>>,
    /// The name of the node that is being saved.
    pub(super) subject: RefCell<String>,
    warnings: RefCell<HashMap<String, Occasions>>,
}

#[derive(Debug)]
struct Occasions {
    order: usize,
    first_subject: String,
    count: usize,
}

impl<'a> SaveContext<'a> {
    pub(super) fn new(scene: &'a SceneManager, file: &'a Path) -> Self {
        let (numbers, paths, subject, warnings) = Default::default();
        Self { scene, file, folder: real_folder_of(file), numbers, paths, subject, warnings }
    }

    /// The scene that is being saved.
    pub fn scene(&self) -> &SceneManager {
        self.scene
    }

    /// The scene file.
    pub fn file(&self) -> &Path {
        self.file
    }

    /// How the scene file names what the file system finds at `path`: from its own folder, or for an embedded or
    /// archived file by its name there. If nothing is found: a warning, and `path` as it is.
    pub fn path(&self, path: impl AsRef<Path>) -> String {
        let path = path.as_ref();
        self.path_beside(Path::new(""), path).unwrap_or_else(|| {
            self.warn(format!("{path:?} is not a file, so only its name is saved"));
            path.to_string_lossy().into_owned()
        })
    }

    /// The [path](Self::path) of a texture's file. One that has no file is warned of, and goes by its name.
    pub fn texture_path(&self, texture: &Handle<Texture>) -> String {
        self.path(texture.name())
    }

    /// The [path](Self::path) of a mesh's file. For one that has no file: a warning, and "".
    pub fn mesh_path(&self, mesh: &Handle<Mesh>) -> String {
        if mesh.file().is_none() && !mesh.buffers().is_empty() {
            self.warn("a mesh that has no file is left out");
        }
        mesh.file().map(|file| self.path(file)).unwrap_or_default()
    }

    /// Reports something that the file will lack. Each message is logged once, with the first node that it is about.
    pub fn warn(&self, message: impl Into<String>) {
        let mut warnings = self.warnings.borrow_mut();
        let order = warnings.len();
        let first = || Occasions { order, first_subject: self.subject.borrow().clone(), count: 0 };
        warnings.entry(message.into()).or_insert_with(first).count += 1;
    }

    /// The value of a `<texture>` attribute.
    pub(super) fn texture(&self, texture: Option<&Handle<Texture>>) -> TexturePath {
        TexturePath(texture.map(|texture| self.texture_path(texture)).unwrap_or_default())
    }

    /// Sets `Mesh` to its file, or describes it if it is a generated shape.
    pub(super) fn set_mesh(&self, mesh: &Handle<Mesh>, attributes: &mut Attributes) {
        let shape = shapes::description(mesh);
        attributes.set("Mesh", if shape.is_some() { String::new() } else { self.mesh_path(mesh) });
        shape.into_iter().for_each(|shape| attributes.set(shapes::ATTRIBUTE, shape));
    }

    /// As [`path`](Self::path), for one that the file `referrer` names, or with "" none does.
    pub(super) fn path_beside(&self, referrer: &Path, path: impl AsRef<Path>) -> Option<String> {
        let (files, path) = (&self.scene.services.files, path.as_ref());
        let look_up = || {
            let found =
                if referrer == Path::new("") { files.locate(path) } else { files.locate_beside(referrer, path) };
            Some(found.ok().filter(|found| !found.path.is_dir() && path != Path::new(""))?.name_from(&self.folder))
        };
        self.paths.borrow_mut().entry((referrer.to_owned(), path.to_owned())).or_insert_with(look_up).clone()
    }

    pub(super) fn log_warnings(&self) {
        let mut warnings: Vec<_> = self.warnings.take().into_iter().collect();
        warnings.sort_by_key(|(_, occasions)| occasions.order);
        for (message, Occasions { first_subject, count, .. }) in warnings {
            let node = if first_subject.is_empty() { String::new() } else { format!(", node {first_subject:?}") };
            let times = if count > 1 { format!(" ({count} times)") } else { String::new() };
            log::warn!("{}{node}: {message}{times}", self.file.display());
        }
    }
}
