//! Loading assets onto a device, and letting them go.

mod asset;
mod background;
mod contents;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

pub use asset::Asset;

pub(super) use asset::Content;

use super::components::{Registry, instantiate};
use super::{AssetDatabase, AssetType, IScript, Uuid};
use crate::base::{Error, Handle, Result, WeakHandle};
use crate::scene::SceneManager;
use crate::sprite::{Font, SpriteLayerNode};
use crate::video::Decoding;
use contents::Prepared;

/// Loads the assets of a Creator project, library or build, from [`SceneManager::open_assets`].
///
/// An asset lives as long as it has an owner: a handle, a node that was saved with it, an asset that depends on it,
/// or this, which keeps what it was asked to load until that is [released](Self::release).
#[doc(alias = "cc.loader", alias = "cc.assetManager", alias = "cc.resources")]
pub struct Assets {
    loader: Rc<Loader>,
    kept: Rc<RefCell<HashMap<Uuid, Handle<Asset>>>>,
}

/// What every asset shares. It owns none of them.
pub(super) struct Loader {
    pub(super) database: Arc<AssetDatabase>,
    pub(super) registry: Registry,
    scene: WeakHandle<SceneManager>,
    decoding: Decoding,
    alive: RefCell<HashMap<Uuid, WeakHandle<Asset>>>,
    /// Each is warned of once, and not tried again for the sake of another.
    failed: RefCell<HashSet<Uuid>>,
}

impl SceneManager {
    /// Opens a Creator project, library or build, and warns of its [problems](AssetDatabase::problems).
    ///
    /// # Errors
    /// As for [`AssetDatabase::open`].
    pub fn open_assets(&self, folder: impl AsRef<Path>) -> Result<Handle<Assets>> {
        let database = AssetDatabase::open(&self.services.files, folder)?;
        database.problems().iter().for_each(|problem| log::warn!("{problem}"));
        Ok(Assets::new(self, database))
    }
}

impl Assets {
    /// For a database that is open already.
    pub fn new(scene: &SceneManager, database: impl Into<Arc<AssetDatabase>>) -> Handle<Self> {
        let loader = Loader {
            database: database.into(),
            registry: Registry::default(),
            scene: scene.downgrade_self(),
            decoding: Decoding::of(&scene.services.files),
            alive: RefCell::default(),
            failed: RefCell::default(),
        };
        Handle::new(Self { loader: Rc::new(loader), kept: Rc::default() })
    }

    /// What there is to load.
    pub fn database(&self) -> &AssetDatabase {
        &self.loader.database
    }

    /// Has each later component of a script become an `S`. `script` is its file's name without the extension, or its
    /// uuid in any spelling.
    pub fn register_script<S: IScript>(&self, script: &str) {
        self.loader.registry.register::<S>(script);
    }

    /// The font of later labels that ask for the system's. It is the built-in one unless set.
    pub fn set_system_font(&self, font: &Font) {
        self.loader.registry.system_font.replace(font.clone());
    }

    /// Loads an asset with all that it depends on, unless it is loaded. A dependency that cannot be is a warning.
    ///
    /// # Errors
    /// The asset is missing or damaged, or the device is closed.
    pub fn load(&self, uuid: Uuid) -> Result<Handle<Asset>> {
        self.loader.load(uuid).inspect(|asset| self.keep(asset))
    }

    /// Loads the asset at a [path under `resources/`](AssetDatabase::resource).
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    #[doc(alias = "loadRes")]
    pub fn load_resource(&self, asset_type: AssetType, path: &str) -> Result<Handle<Asset>> {
        self.load(self.database().resource(asset_type, path)?.uuid)
    }

    /// Loads the scene of this name, and adds it as an overlay that is fitted as its Canvas says. It is there until the
    /// layer is removed, or handed to the [`Director`](crate::sprite::Director).
    ///
    /// # Errors
    /// It is missing or damaged, or one of its scripts fails. No node is then left.
    #[doc(alias = "loadScene")]
    pub fn add_scene(&self, name: &str) -> Result<SpriteLayerNode> {
        let scene = self.loader.load(self.database().find(AssetType::Scene, name)?.uuid)?;
        let layer = self.loader.scene()?.add_sprite_layer();
        instantiate(&scene, &layer).inspect_err(|_| layer.remove())?;
        if scene.releases_itself() {
            self.release(scene.info().uuid);
        } else {
            self.keep(&scene);
        }
        Ok(layer)
    }

    /// Stops keeping an asset. It goes once nothing else owns it, and so do the dependencies that only it had.
    pub fn release(&self, uuid: Uuid) {
        let _released = self.kept.borrow_mut().remove(&uuid);
    }

    /// Stops keeping any.
    pub fn release_all(&self) {
        self.kept.take();
    }

    /// The asset, if it is loaded.
    pub fn get(&self, uuid: Uuid) -> Option<Handle<Asset>> {
        self.loader.get(uuid)
    }

    fn keep(&self, asset: &Handle<Asset>) {
        self.kept.borrow_mut().insert(asset.info().uuid, asset.grab());
    }
}

impl std::fmt::Debug for Assets {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Assets").field(self.database()).finish()
    }
}

impl Loader {
    pub(super) fn scene(&self) -> Result<Handle<SceneManager>> {
        self.scene.upgrade().ok_or_else(Error::closed)
    }

    fn get(&self, uuid: Uuid) -> Option<Handle<Asset>> {
        self.alive.borrow().get(&uuid)?.upgrade()
    }

    /// For a reference, which may lead nowhere.
    pub(super) fn follow(self: &Rc<Self>, uuid: Uuid) -> Option<Handle<Asset>> {
        let is_wanted = || self.database.get(uuid).is_some() && !self.failed.borrow().contains(&uuid);
        self.get(uuid)
            .or_else(|| is_wanted().then(|| self.load(uuid).inspect_err(|error| self.give_up(uuid, error)).ok())?)
    }

    fn load(self: &Rc<Self>, uuid: Uuid) -> Result<Handle<Asset>> {
        if let Some(asset) = self.get(uuid) {
            return Ok(asset);
        }
        let prepared = Prepared::read(&self.database, uuid, self.decoding)?;
        let (mut steps, mut deferred) = (self.plan(uuid), Vec::new());
        if prepared.defers_textures() {
            // Whatever is not a plain frame needs its texture in order to be made.
            let is_frame = |uuid: &Uuid| self.database.get(*uuid).is_some_and(|it| it.is(AssetType::SpriteFrame));
            let can_wait = |step: &mut Uuid| {
                self.database.get(*step).is_some_and(|it| it.is(AssetType::Texture) && it.users.iter().all(is_frame))
            };
            deferred.extend(steps.extract_if(.., can_wait));
        }
        let finish = |step| self.finish_dependency(step, Prepared::read(&self.database, step, self.decoding));
        let loaded: Vec<_> = steps.into_iter().filter_map(finish).collect();
        let asset = self.finish(uuid, prepared)?;
        self.load_textures_later(deferred).map(|()| drop(loaded)).map(|()| asset)
    }

    /// What `root` needs and is not loaded, each after its own dependencies. Scenes are only loaded when asked for.
    fn plan(&self, root: Uuid) -> Vec<Uuid> {
        let (mut order, mut seen, mut pending) = (Vec::new(), HashSet::new(), vec![(root, false)]);
        while let Some((uuid, is_ready)) = pending.pop() {
            if is_ready {
                order.extend((uuid != root).then_some(uuid));
            } else if let Some(info) = self.database.get(uuid).filter(|it| uuid == root || !it.is(AssetType::Scene))
                && seen.insert(uuid)
                && self.get(uuid).is_none()
                && (uuid == root || !self.failed.borrow().contains(&uuid))
            {
                pending.push((uuid, true));
                pending.extend(info.dependencies.iter().map(|&dependency| (dependency, false)));
            }
        }
        order
    }

    fn finish_dependency(self: &Rc<Self>, uuid: Uuid, prepared: Result<Prepared>) -> Option<Handle<Asset>> {
        prepared.and_then(|prepared| self.finish(uuid, prepared)).inspect_err(|error| self.give_up(uuid, error)).ok()
    }

    fn finish(self: &Rc<Self>, uuid: Uuid, prepared: Prepared) -> Result<Handle<Asset>> {
        if let Some(asset) = self.get(uuid) {
            return Ok(asset);
        }
        let info = self.database.require(uuid)?;
        // In a cycle one asset comes first, and so does not own the other.
        let dependencies = info.dependencies.iter().filter_map(|&dependency| self.get(dependency)).collect();
        let content = prepared.into_content(self, info).map_err(|error| error.in_file(&info.file))?;
        let asset = Asset::new(self, info, content, dependencies);
        self.alive.borrow_mut().insert(uuid, asset.downgrade());
        info.users.iter().filter_map(|&user| self.get(user)).for_each(|user| user.receive_texture(&asset));
        Ok(asset)
    }

    fn give_up(&self, uuid: Uuid, error: &Error) {
        if self.failed.borrow_mut().insert(uuid) {
            log::warn!("an asset is left out: {error}");
        }
    }
}
