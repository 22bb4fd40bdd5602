//! Loading meshes and models through their caches, with the built-in loaders and custom ones.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

use super::SceneManager;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::{AssetFile, Cache, Location, extension_of};
use crate::mesh::{BuiltInLoader, IMeshLoader, Mesh, Model, ModelSource};

/// The mesh loaders that were added to a device, oldest first.
#[derive(Default)]
struct Loaders(RefCell<Vec<Rc<dyn IMeshLoader>>>);

impl SceneManager {
    /// The mesh in a file: glTF, GLB, FBX, Collada, OBJ, MD2, MD3, B3D, X, MS3D, 3DS, PLY, STL, irrmesh, BSP, or a format that a loader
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

    /// The model in a file, from which `add_model` makes a node for each of the file's. It reads all that
    /// [`mesh`](Self::mesh) does. A format that has no tree of nodes gives a node for each part and each joint.
    ///
    /// A file is loaded once, however its path is spelled. A new model has a count of 2: the handle and the cache.
    ///
    /// # Errors
    /// As for [`mesh`](Self::mesh), or the model has more nodes than the [limits](crate::io::Limits) allow.
    #[doc(alias = "load_gltf", alias = "prefab")]
    pub fn model(&self, path: impl AsRef<Path>) -> Result<Handle<Model>> {
        self.model_at(&self.services.files.locate(path.as_ref())?)
    }

    /// The device's model cache, for removing models.
    pub fn model_cache(&self) -> Handle<Cache<Model>> {
        self.services.models.grab()
    }

    /// Adds a mesh format to all scenes of this device. For each extension, the newest loader is used.
    #[doc(alias = "addExternalMeshLoader")]
    pub fn add_mesh_loader(&self, loader: impl IMeshLoader) {
        self.services.extension::<Loaders>().0.borrow_mut().push(Rc::new(loader));
    }

    pub(crate) fn mesh_loader_for(&self, extension: &str) -> Option<Rc<dyn IMeshLoader>> {
        let built_in = || BuiltInLoader.reads_extension(extension).then(|| Rc::new(BuiltInLoader) as _);
        self.added_loader_for(extension).or_else(built_in)
    }

    fn added_loader_for(&self, extension: &str) -> Option<Rc<dyn IMeshLoader>> {
        let loaders = self.services.extension::<Loaders>().0.borrow().clone();
        loaders.into_iter().rfind(|loader| loader.reads_extension(extension))
    }

    pub(crate) fn mesh_at(&self, location: &Location) -> Result<Handle<Mesh>> {
        let files = &self.services.files;
        let driver = &self.services.driver;
        driver.ensure_open()?;
        self.mesh_cache().get_or_load(location, || {
            let data = self.require_loader(location)?.load(&location.read(&files.limits())?, files)?;
            let mesh = data.into_mesh(&location.path, driver)?;
            mesh.set_asset_file(AssetFile::found(location));
            Ok(mesh)
        })
    }

    pub(crate) fn model_at(&self, location: &Location) -> Result<Handle<Model>> {
        self.services.driver.ensure_open()?;
        self.model_cache()
            .get_or_load(location, || self.parse_model(location)?.into_model(location, &self.services.driver))
    }

    fn parse_model(&self, location: &Location) -> Result<ModelSource> {
        let files = &self.services.files;
        let limits = files.limits();
        let extension = extension_of(&location.path);
        if BuiltInLoader.reads_model_extension(&extension) && self.added_loader_for(&extension).is_none() {
            ModelSource::from_model_data(BuiltInLoader.load_model(&location.read(&limits)?, files)?, &limits)
        } else {
            ModelSource::from_mesh_data(self.require_loader(location)?.load(&location.read(&limits)?, files)?, &limits)
        }
    }

    fn require_loader(&self, location: &Location) -> Result<Rc<dyn IMeshLoader>> {
        let extension = extension_of(&location.path);
        self.mesh_loader_for(&extension).ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, format!("no mesh loader reads files with the extension {extension:?}"))
        })
    }
}
