//! Loading assets onto a device with their dependencies, and releasing them.

mod asset;
mod background;
mod contents;
mod fonts;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use scopeguard::ScopeGuard;

pub use asset::Asset;

pub(super) use asset::{Content, TextureVariant};
pub(super) use fonts::has_channel_page;

use super::components::{Registry, instantiate};
use super::warnings::Warnings;
use super::{AssetDatabase, AssetType, IScript, Uuid};
use crate::base::{Error, Handle, Result, WeakHandle};
use crate::scene::SceneManager;
use crate::sprite::{Font, SpriteLayerNode};
use crate::video::Decoding;
use contents::DecodedAsset;

/// Loads the assets of a Creator project, library or build, from [`SceneManager::open_assets`].
///
/// An asset lives as long as it has an owner. An owner is a handle, a node that was saved with the asset, an asset that
/// depends on it, or this `Assets`, which retains what it was asked to load until that is [released](Self::release).
#[doc(alias = "cc.loader", alias = "cc.assetManager", alias = "cc.resources")]
pub struct Assets {
    loader: Rc<Loader>,
    retained: Rc<RefCell<HashMap<Uuid, Handle<Asset>>>>,
}

/// The state that all the assets of one database share. It is an owner of none of them.
pub(super) struct Loader {
    pub(super) database: Arc<AssetDatabase>,
    pub(super) registry: Registry,
    scene: WeakHandle<SceneManager>,
    decoding: Decoding,
    loaded: RefCell<HashMap<Uuid, WeakHandle<Asset>>>,
    /// The assets that could not be loaded. Each gives one warning, and is not tried again as a dependency.
    failed: RefCell<HashSet<Uuid>>,
}

impl SceneManager {
    /// Opens a Creator project, library or build, and warns of its [problems](AssetDatabase::problems).
    ///
    /// # Errors
    /// As for [`AssetDatabase::open`].
    pub fn open_assets(&self, folder: impl AsRef<Path>) -> Result<Handle<Assets>> {
        let database = AssetDatabase::open(&self.services.files, folder)?;
        for problem in database.problems() {
            log::warn!("{problem}");
        }
        Ok(Assets::new(self, database))
    }
}

impl Assets {
    /// Loads from a database that is already open.
    pub fn new(scene: &SceneManager, database: impl Into<Arc<AssetDatabase>>) -> Handle<Self> {
        let loader = Loader {
            database: database.into(),
            registry: Registry::default(),
            scene: scene.downgrade_self(),
            decoding: Decoding::of(&scene.services.files),
            loaded: RefCell::default(),
            failed: RefCell::default(),
        };
        Handle::new(Self { loader: Rc::new(loader), retained: Rc::default() })
    }

    /// The database that assets are loaded from.
    pub fn database(&self) -> &AssetDatabase {
        &self.loader.database
    }

    /// Makes an `S` for each component of a script that is instantiated from here on. `script` is the script's file
    /// name without the extension, or its uuid in any spelling.
    pub fn register_script<S: IScript>(&self, script: &str) {
        self.loader.registry.register::<S>(script);
    }

    /// Sets the font for labels that ask for the system font and are instantiated from here on. The default is the
    /// built-in font.
    pub fn set_system_font(&self, font: &Font) {
        self.loader.registry.system_font.replace(font.clone());
    }

    /// Loads an asset and its dependencies, unless it is already loaded. A dependency that fails to load is a warning.
    ///
    /// # Errors
    /// The asset is missing or damaged, or the device is closed.
    pub fn load(&self, uuid: Uuid) -> Result<Handle<Asset>> {
        let asset = self.loader.load(uuid)?;
        self.retain(&asset);
        Ok(asset)
    }

    /// Loads the asset at a [path under `resources/`](AssetDatabase::resource).
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    #[doc(alias = "loadRes")]
    pub fn load_resource(&self, asset_type: AssetType, path: &str) -> Result<Handle<Asset>> {
        self.load(self.database().resource(asset_type, path)?.uuid)
    }

    /// Loads the scene of this name, and adds it as an overlay that is fitted to the window as its Canvas says. The
    /// scene stays until the layer is removed, or handed to the [`Director`](crate::sprite::Director).
    ///
    /// # Errors
    /// The scene is missing or damaged, or one of its scripts fails. No node is then left.
    #[doc(alias = "loadScene")]
    pub fn add_scene(&self, name: &str) -> Result<SpriteLayerNode> {
        let scene = self.loader.load(self.database().find(AssetType::Scene, name)?.uuid)?;
        // The guard removes the layer after an error, and after a panic in a script's `create`.
        let layer = scopeguard::guard(self.loader.scene()?.add_sprite_layer(), |layer| layer.remove());
        instantiate(&scene, &layer)?;
        if scene.auto_releases() {
            self.release(scene.info().uuid);
        } else {
            self.retain(&scene);
        }
        Ok(ScopeGuard::into_inner(layer))
    }

    /// Stops retaining an asset. It is unloaded once it has no other owner, and so are the dependencies that only it
    /// used.
    pub fn release(&self, uuid: Uuid) {
        let _released = self.retained.borrow_mut().remove(&uuid);
    }

    /// Stops retaining every asset.
    pub fn release_all(&self) {
        self.retained.take();
    }

    /// The asset, if it is loaded.
    pub fn get(&self, uuid: Uuid) -> Option<Handle<Asset>> {
        self.loader.get(uuid)
    }

    fn retain(&self, asset: &Handle<Asset>) {
        self.retained.borrow_mut().insert(asset.info().uuid, asset.grab());
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Assets").field(self.database()).finish()
    }
}

impl Loader {
    pub(super) fn scene(&self) -> Result<Handle<SceneManager>> {
        let scene = self.scene.upgrade().ok_or_else(Error::closed)?;
        scene.services.driver.ensure_open()?;
        Ok(scene)
    }

    fn get(&self, uuid: Uuid) -> Option<Handle<Asset>> {
        self.loaded.borrow().get(&uuid)?.upgrade()
    }

    /// Loads the asset that a property refers to. `None` if it is missing or fails to load.
    pub(super) fn load_reference(self: &Rc<Self>, uuid: Uuid) -> Option<Handle<Asset>> {
        if let Some(asset) = self.get(uuid) {
            return Some(asset);
        }
        if self.database.get(uuid).is_none() || self.failed.borrow().contains(&uuid) {
            return None;
        }
        self.load(uuid).inspect_err(|error| self.mark_failed(uuid, error)).ok()
    }

    fn load(self: &Rc<Self>, uuid: Uuid) -> Result<Handle<Asset>> {
        if let Some(asset) = self.get(uuid) {
            return Ok(asset);
        }
        let decoded = DecodedAsset::read(&self.database, uuid, self.decoding)?;
        let mut dependencies = self.unloaded_dependencies(uuid);
        let mut deferred = Vec::new();
        if decoded.defers_textures() {
            deferred.extend(dependencies.extract_if(.., |&mut dependency| self.can_defer(dependency)));
        }
        let load = |uuid| self.finish_dependency(uuid, DecodedAsset::read(&self.database, uuid, self.decoding));
        // These handles keep the dependencies loaded until the asset owns them.
        let _held: Vec<_> = dependencies.into_iter().filter_map(load).collect();
        let asset = self.finish(uuid, decoded)?;
        self.defer_textures(deferred)?;
        Ok(asset)
    }

    /// Whether this is a texture that only sprite frames use. Any other asset needs its texture in order to be made.
    fn can_defer(&self, uuid: Uuid) -> bool {
        let is_frame = |&user: &Uuid| self.database.get(user).is_some_and(|user| user.is(AssetType::SpriteFrame));
        self.database.get(uuid).is_some_and(|info| info.is(AssetType::Texture) && info.users.iter().all(is_frame))
    }

    /// The assets that `root` needs and that are not loaded, each after its own dependencies. A scene is never loaded
    /// as a dependency.
    fn unloaded_dependencies(&self, root: Uuid) -> Vec<Uuid> {
        enum Visit {
            Enter(Uuid),
            /// Comes after all the asset's dependencies.
            Leave(Uuid),
        }

        let mut order = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![Visit::Enter(root)];
        while let Some(visit) = pending.pop() {
            match visit {
                Visit::Enter(uuid) => {
                    let Some(info) = self.database.get(uuid) else { continue };
                    let is_skipped =
                        uuid != root && (info.is(AssetType::Scene) || self.failed.borrow().contains(&uuid));
                    if !is_skipped && seen.insert(uuid) && self.get(uuid).is_none() {
                        pending.push(Visit::Leave(uuid));
                        pending.extend(info.dependencies.iter().copied().map(Visit::Enter));
                    }
                }
                Visit::Leave(uuid) if uuid != root => order.push(uuid),
                Visit::Leave(_) => {}
            }
        }
        order
    }

    /// As `finish`, but a failure is only a warning.
    fn finish_dependency(self: &Rc<Self>, uuid: Uuid, decoded: Result<DecodedAsset>) -> Option<Handle<Asset>> {
        decoded.and_then(|decoded| self.finish(uuid, decoded)).inspect_err(|error| self.mark_failed(uuid, error)).ok()
    }

    /// Makes the asset from its decoded files. Its dependencies must have been loaded first.
    fn finish(self: &Rc<Self>, uuid: Uuid, decoded: DecodedAsset) -> Result<Handle<Asset>> {
        if let Some(asset) = self.get(uuid) {
            return Ok(asset);
        }
        let info = self.database.require(uuid)?;
        // In a cycle, the asset that is loaded first finds the other missing, and so does not own it.
        let dependencies = info.dependencies.iter().filter_map(|&dependency| self.get(dependency)).collect();
        let warnings = Warnings::for_file(&info.file);
        let content = decoded.into_content(self, info, &warnings).map_err(|error| error.in_file(&info.file))?;
        let asset = Asset::new(self, info, content, warnings, dependencies);
        self.loaded.borrow_mut().insert(uuid, asset.downgrade());
        for user in info.users.iter().filter_map(|&user| self.get(user)) {
            user.receive_texture(&asset);
        }
        Ok(asset)
    }

    fn mark_failed(&self, uuid: Uuid, error: &Error) {
        if self.failed.borrow_mut().insert(uuid) {
            log::warn!("an asset is left out: {error}");
        }
    }
}
