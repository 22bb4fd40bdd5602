//! Loading meshes and models through their caches, with the built-in loaders and custom ones.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::mesh_assets::{Loader, MeshAsset, SharedLoader};
use super::{SceneManager, Services};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::{Cache, Location, extension_of};
use crate::mesh::{BuiltInLoader, IMeshLoader, Mesh, Model, Prepared, load_textures};
use crate::video::Material;

/// The mesh loaders that were added to a device, oldest first.
#[derive(Default)]
struct Loaders(RefCell<Vec<Loader>>);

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
    ///
    /// The loader always runs on the device's thread, even in a background load.
    #[doc(alias = "addExternalMeshLoader")]
    pub fn add_mesh_loader(&self, loader: impl IMeshLoader) {
        self.services.extension::<Loaders>().0.borrow_mut().push(Loader::Local(Rc::new(loader)));
    }

    /// As [`add_mesh_loader`](Self::add_mesh_loader), but a background load runs the loader on the loading thread.
    pub fn add_thread_safe_mesh_loader(&self, loader: impl IMeshLoader + Send + Sync) {
        let loader = Loader::Shared(SharedLoader::Added(Arc::new(loader)));
        self.services.extension::<Loaders>().0.borrow_mut().push(loader);
    }

    pub(crate) fn reads_mesh_extension(&self, extension: &str) -> bool {
        self.services.mesh_loader_for(extension).is_ok()
    }

    pub(crate) fn mesh_at(&self, location: &Location) -> Result<Handle<Mesh>> {
        self.services.mesh_asset_at(location)
    }

    pub(crate) fn model_at(&self, location: &Location) -> Result<Handle<Model>> {
        self.services.mesh_asset_at(location)
    }
}

impl Services {
    pub(super) fn mesh_loader_for(&self, extension: &str) -> Result<Loader> {
        let loaders = self.extension::<Loaders>().0.borrow().clone();
        let added = loaders.into_iter().rfind(|loader| loader.reads_extension(extension));
        let built_in = || BuiltInLoader.reads_extension(extension).then_some(Loader::Shared(SharedLoader::BuiltIn));
        added.or_else(built_in).ok_or_else(|| {
            Error::new(ErrorKind::Unsupported, format!("no mesh loader reads files with the extension {extension:?}"))
        })
    }

    /// The blocking load. `background/assets.rs` takes the same steps, over several frames.
    pub(super) fn mesh_asset_at<T: MeshAsset>(&self, location: &Location) -> Result<Handle<T>> {
        let Self { files, driver, .. } = self;
        driver.ensure_open()?;
        if let Some(asset) = T::cache(self).adopt(location) {
            driver.adopt_textures(asset.materials().flat_map(Material::textures));
            return Ok(asset);
        }
        T::cache(self).get_or_load(location, || {
            let loader = self.mesh_loader_for(&extension_of(&location.path))?;
            let file = location.read(&files.limits())?;
            let Prepared { asset, textures } = match loader {
                Loader::Shared(loader) => T::parse(&loader, file, files)?,
                Loader::Local(loader) => T::prepare(loader.load(&file, files)?, &files.limits())?,
            };
            T::finish(asset, location, &load_textures(textures, &location.path, driver)?)
        })
    }
}
