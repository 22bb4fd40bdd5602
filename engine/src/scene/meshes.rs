//! Loading meshes through the cache, with the built-in loaders and custom ones.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use super::SceneManager;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::{AssetFile, Cache, Location, extension_of};
use crate::mesh::{BuiltInLoader, IMeshLoader, Mesh};

/// A device's mesh loaders, oldest first.
struct Loaders(RefCell<Vec<Rc<dyn IMeshLoader>>>);

impl Default for Loaders {
    fn default() -> Self {
        Self(RefCell::new(vec![Rc::new(BuiltInLoader)]))
    }
}

impl SceneManager {
    /// The mesh in a file: glTF, GLB, OBJ, MD2, MD3, B3D, X, MS3D, 3DS, PLY, STL, irrmesh, BSP, or a format that a loader
    /// was [added](Self::add_mesh_loader) for.
    ///
    /// A file is loaded once, however its path is spelled. A new mesh has a count of 2: the handle and the cache.
    /// A missing texture or material library is only a logged warning.
    ///
    /// # Errors
    /// The file is missing, malformed or of an unknown format, or the device is closed. The caches are then unchanged.
    #[doc(alias = "getMesh")]
    pub fn mesh(&self, path: impl AsRef<Path>) -> Result<Handle<Mesh>> {
        self.mesh_at(&self.services.files.locate(path.as_ref())?)
    }

    /// The device's mesh cache, for removing meshes.
    pub fn mesh_cache(&self) -> Handle<Cache<Mesh>> {
        self.services.meshes.grab()
    }

    /// Adds a mesh format to all scenes of this device. For each extension, the newest loader is used.
    #[doc(alias = "addExternalMeshLoader")]
    pub fn add_mesh_loader(&self, loader: impl IMeshLoader) {
        self.services.extension::<Loaders>().0.borrow_mut().push(Rc::new(loader));
    }

    pub(crate) fn mesh_loader_for(&self, extension: &str) -> Option<Rc<dyn IMeshLoader>> {
        let loaders = self.services.extension::<Loaders>().0.borrow().clone();
        loaders.into_iter().rfind(|loader| loader.reads_extension(extension))
    }

    pub(crate) fn mesh_at(&self, location: &Location) -> Result<Handle<Mesh>> {
        let files = &self.services.files;
        let driver = &self.services.driver;
        driver.ensure_open()?;
        self.mesh_cache().get_or_load(location, || {
            let extension = extension_of(&location.path);
            let Some(loader) = self.mesh_loader_for(&extension) else {
                return Err(Error::new(
                    ErrorKind::Unsupported,
                    format!("no mesh loader reads files with the extension {extension:?}"),
                ));
            };
            let data = loader.load(&location.read(&files.limits())?, files)?;
            let mesh = data.into_mesh(&location.path, driver)?;
            mesh.set_asset_file(AssetFile::found(location));
            Ok(mesh)
        })
    }
}
