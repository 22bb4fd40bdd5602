//! What a background load works with, and the ways in which it waits.

use std::cell::RefCell;
use std::collections::HashSet;
use std::future::poll_fn;
use std::path::PathBuf;
use std::pin::Pin;
use std::rc::{Rc, Weak};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::Poll;

use super::budget::{Budget, STEP_BYTES, WHOLE_FRAME};
use super::warm_up::WarmUpDraw;
use super::worker::{Reply, Worker};
use super::{AssetKind, Loading, Share};
use crate::base::{Error, Handle, Result, WeakHandle};
use crate::io::{FileSystem, Location};
use crate::scene::{SceneManager, Services};

/// How many of a list's items are in flight together. More would hold more decoded files in memory, and fewer would
/// leave the loading thread idle between frames.
const ITEMS_IN_FLIGHT: usize = 6;

/// What the loads of one scene share.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) worker: Worker,
    pub(super) budget: Budget,
    /// The files that are being loaded, by identity.
    claims: RefCell<HashSet<(AssetKind, PathBuf)>>,
    pub(super) warm_up_draw: RefCell<Weak<WarmUpDraw>>,
}

/// The context of one background load.
pub(crate) struct Task {
    pub(super) shared: Rc<Shared>,
    pub(super) services: Rc<Services>,
    pub(super) loading: Loading,
    /// Weak, because the scene owns the load.
    scene: WeakHandle<SceneManager>,
    /// The file system as it was at the request. Only the loading thread locks it.
    files: Arc<Mutex<FileSystem>>,
}

impl Task {
    pub(super) fn new(scene: &SceneManager, loading: &Loading) -> Self {
        Self {
            shared: Rc::clone(&scene.background.shared),
            services: Rc::clone(&scene.services),
            loading: loading.clone(),
            scene: scene.downgrade_self(),
            files: Arc::new(Mutex::new(scene.services.files.snapshot())),
        }
    }

    /// The scene, unless user code has cancelled the load in this very step. Never hold it across an `await`.
    pub(crate) fn scene(&self) -> Result<Handle<SceneManager>> {
        self.scene.upgrade().filter(|_| !self.loading.is_done()).ok_or_else(Error::closed)
    }

    /// Runs `work` on the loading thread. Its errors name `file`.
    pub(crate) fn on_worker<T: Send + 'static>(
        &self,
        file: &Location,
        work: impl FnOnce(&Location, &FileSystem) -> Result<T> + Send + 'static,
    ) -> Reply<T> {
        let files = Arc::clone(&self.files);
        let file = file.clone();
        let path = file.path.clone();
        self.shared.worker.run(path, move || work(&file, &files.lock().unwrap_or_else(PoisonError::into_inner)))
    }

    /// Waits for a frame in which the loads have done nothing yet, and takes all its budget.
    pub(crate) async fn take_whole_frame(&self) {
        self.shared.budget.spend(WHOLE_FRAME).await;
    }

    /// Waits until no other load of the scene is working on `file`, and keeps them off it until the result is dropped.
    /// They then find the object in the cache, so the file is parsed once.
    pub(super) async fn claim(&self, kind: AssetKind, file: &Location) -> Claim<'_> {
        self.shared.budget.spend(STEP_BYTES).await;
        let key = (kind, file.identity());
        poll_fn(|_| if self.shared.claims.borrow().contains(&key) { Poll::Pending } else { Poll::Ready(()) }).await;
        self.shared.claims.borrow_mut().insert(key.clone());
        Claim { shared: &self.shared, kind, identity: key.1 }
    }
}

pub(super) struct Claim<'a> {
    shared: &'a Shared,
    kind: AssetKind,
    pub(super) identity: PathBuf,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.shared.claims.borrow_mut().remove(&(self.kind, std::mem::take(&mut self.identity)));
    }
}

/// Runs `load` on every item, a few at a time, each with an equal part of `share`. The results are in no order. The
/// first error stops the rest.
pub(super) async fn load_all<I, T, F: Future<Output = Result<T>>>(
    items: Vec<I>,
    mut share: Share,
    load: impl Fn(I, Share) -> F,
) -> Result<Vec<T>> {
    let mut waiting = items.into_iter();
    let mut running: Vec<Pin<Box<F>>> = Vec::new();
    let mut results = Vec::new();
    poll_fn(|context| {
        let mut index = 0;
        while index < ITEMS_IN_FLIGHT {
            if index == running.len() {
                let Some(item) = waiting.next() else { break };
                running.push(Box::pin(load(item, share.split(1, waiting.len() + 1))));
            }
            match running[index].as_mut().poll(context) {
                Poll::Pending => index += 1,
                Poll::Ready(Err(error)) => return Poll::Ready(Err(error)),
                Poll::Ready(Ok(result)) => {
                    results.push(result);
                    drop(running.remove(index));
                }
            }
        }
        if running.is_empty() { Poll::Ready(Ok(std::mem::take(&mut results))) } else { Poll::Pending }
    })
    .await
}
