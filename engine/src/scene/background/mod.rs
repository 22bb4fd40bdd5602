//! Loading in the background.
//!
//! A load is a future that `animate` polls once a frame, so no waker is needed. It waits for the loading thread
//! (`worker.rs`) and for room in the frame's budget (`budget.rs`). What it makes is only reserved in the caches. Its
//! last step is the blocking call, which adopts that. So dropping the future is all that cancelling takes.

mod assets;
mod budget;
mod loading;
mod task;
mod textures;
mod uploads;
mod warm_up;
mod worker;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::path::Path;
use std::rc::Rc;

pub(crate) use assets::{AssetKind, SceneAsset};
pub use loading::Loading;
pub(crate) use loading::Share;
pub(crate) use task::Task;

use super::SceneManager;
use super::mesh_assets::MeshAsset;
use crate::base::{DeferredPanic, Handle, Result, for_each_despite_panics};
use crate::io::Location;
use crate::mesh::{Mesh, Model};
use crate::video::Environment;
use task::Shared;
use textures::TextureRequest;

/// A scene's background loads.
#[derive(Default)]
pub(super) struct BackgroundLoader {
    shared: Rc<Shared>,
    /// Oldest first, which is the order in which they may use the budget.
    loads: RefCell<Vec<Loading>>,
    textures: RefCell<VecDeque<TextureRequest>>,
}

impl BackgroundLoader {
    pub(super) fn cancel_all(&self) {
        let mut panic = DeferredPanic::default();
        panic.catch(|| for_each_despite_panics(self.textures.take(), drop));
        panic.catch(|| for_each_despite_panics(self.loads.take(), |load| load.cancel()));
        self.shared.worker.stop();
        panic.resume();
    }
}

impl SceneManager {
    /// Loads a mesh over the next frames. `callback` is given what [`mesh`](Self::mesh) would return. It runs in a later
    /// [`animate`](Self::animate), never at once.
    pub fn load_mesh_in_background(
        &self,
        path: impl AsRef<Path>,
        callback: impl FnOnce(Result<Handle<Mesh>>) + 'static,
    ) -> Loading {
        self.load_mesh_asset_in_background(path.as_ref(), AssetKind::Mesh, callback)
    }

    /// Loads a model over the next frames. `callback` is given what [`model`](Self::model) would return. It runs in a
    /// later [`animate`](Self::animate), never at once.
    #[doc(alias = "load_async")]
    pub fn load_model_in_background(
        &self,
        path: impl AsRef<Path>,
        callback: impl FnOnce(Result<Handle<Model>>) + 'static,
    ) -> Loading {
        self.load_mesh_asset_in_background(path.as_ref(), AssetKind::Model, callback)
    }

    /// Loads an environment over the next frames. `callback` is given what
    /// [`VideoDriver::environment`](crate::video::VideoDriver::environment) would return. It runs in a later
    /// [`animate`](Self::animate), never at once.
    pub fn load_environment_in_background(
        &self,
        path: impl AsRef<Path>,
        callback: impl FnOnce(Result<Handle<Environment>>) + 'static,
    ) -> Loading {
        let load = async |task: &Task, file: Location, share: Share| {
            let _reserved = task.environment(&file, share).await?;
            task.scene()?.services.driver.environment_at(&file)
        };
        self.start_background_load(path.as_ref(), load, callback)
    }

    /// How many bytes this scene's background loads may upload in one [`animate`](Self::animate).
    pub fn loading_budget(&self) -> usize {
        self.background.shared.budget.bytes_per_frame.get()
    }

    /// Sets the [`loading_budget`](Self::loading_budget). The default is 2 MiB. Each frame takes at least one step,
    /// however small the budget is.
    pub fn set_loading_budget(&self, bytes_per_frame: usize) {
        self.background.shared.budget.bytes_per_frame.set(bytes_per_frame);
    }

    fn load_mesh_asset_in_background<T: MeshAsset>(
        &self,
        path: &Path,
        kind: AssetKind,
        callback: impl FnOnce(Result<Handle<T>>) + 'static,
    ) -> Loading {
        let load = async move |task: &Task, file: Location, mut share: Share| {
            let reserved = task.mesh_asset::<T>(kind, &file, share.split(4, 5)).await?;
            if reserved.is_new {
                task.warm_up(T::meshes(&reserved.asset), share).await;
            }
            task.scene()?.services.mesh_asset_at(&file)
        };
        self.start_background_load(path, load, callback)
    }

    /// Finds `path` now, and runs `load` on it from the next frame on.
    pub(crate) fn start_background_load<T: 'static>(
        &self,
        path: &Path,
        load: impl AsyncFnOnce(&Task, Location, Share) -> Result<T> + 'static,
        callback: impl FnOnce(Result<T>) + 'static,
    ) -> Loading {
        let loading = Loading(Rc::default());
        if self.services.driver.ensure_open().is_err() {
            // A closed device is never animated, and must not keep user code.
            loading.cancel();
            return loading;
        }
        let file = self.services.files.locate(path);
        let task = Task::new(self, &loading);
        loading.start(async move {
            let result = match file {
                Ok(file) => load(&task, file, task.loading.whole_share()).await,
                Err(error) => Err(error),
            };
            if !task.loading.is_done() {
                task.loading.complete();
                callback(result);
            }
        });
        self.background.loads.borrow_mut().push(loading.clone());
        loading
    }

    /// Advances every load by one frame. A load that a callback starts here waits for the next frame.
    pub(super) fn finish_background_loads(&self) {
        let BackgroundLoader { shared, loads, .. } = &self.background;
        let running = loads.borrow().clone();
        shared.worker.run_unthreaded_jobs();
        self.finish_texture_requests();
        if running.is_empty() {
            return;
        }
        shared.budget.begin_frame();
        let mut panic = DeferredPanic::default();
        for load in running {
            if panic.catch(|| load.advance()).is_none() {
                load.cancel();
            }
        }
        loads.borrow_mut().retain(|load| !load.is_done());
        panic.resume();
    }
}
