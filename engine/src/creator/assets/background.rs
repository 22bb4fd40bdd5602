//! Loading assets in the background: a thread reads and decodes them, and each frame finishes a few.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use web_time::Instant;

use super::{Asset, Assets, DecodedAsset, Loader};
use crate::base::{DeferredPanic, Error, ErrorKind, Handle, ReadAhead, Result};
use crate::creator::Uuid;
use crate::scene::{SceneManager, UpdateStep, UpdateSystem};

/// Once finishing assets has taken this long in a frame, the rest wait for the next frame.
const TIME_BUDGET_PER_FRAME: Duration = Duration::from_millis(6);
/// How many decoded assets may wait to be finished. This bounds the memory that the thread uses.
const MAX_DECODED_AHEAD: usize = 64;

type OnProgress = Box<dyn FnMut(usize, usize)>;
type OnLoaded = Box<dyn FnOnce(Result<Handle<Asset>>)>;

struct LoadJob {
    loader: Rc<Loader>,
    /// Dependencies come first, and the requested asset is last.
    load_order: Vec<Uuid>,
    /// How many assets of `load_order` have been finished.
    done: usize,
    /// Receives from the decoding thread, which starts when the job's turn comes and ends when this is dropped.
    decoded: Option<ReadAhead<Result<DecodedAsset>>>,
    /// Keeps dependencies loaded until the asset that needs them becomes their owner.
    held: Vec<Handle<Asset>>,
    on_progress: OnProgress,
    /// `None` for a job of deferred textures, which nobody waits for.
    on_loaded: Option<OnLoaded>,
    /// The result for `on_loaded`, which waits here while `on_progress` is called for the last asset.
    outcome: Option<Result<Handle<Asset>>>,
}

#[derive(Default)]
struct LoadQueue(RefCell<VecDeque<LoadJob>>);

impl Assets {
    /// As [`load`](Self::load), but reads and decodes on another thread. During later calls of
    /// [`animate`](SceneManager::animate), `on_progress` is called with the number of finished assets and the total,
    /// and finally `on_loaded` is called. Requests are served in order. A scene that has been loaded this way can then
    /// be added without a wait.
    #[doc(alias = "preloadScene")]
    pub fn load_in_background(
        &self,
        uuid: Uuid,
        on_progress: impl FnMut(usize, usize) + 'static,
        on_loaded: impl FnOnce(Result<Handle<Asset>>) + 'static,
    ) {
        let retained = Rc::downgrade(&self.retained);
        let retain_and_notify = move |loaded: Result<Handle<Asset>>| {
            if let (Ok(asset), Some(retained)) = (&loaded, retained.upgrade()) {
                retained.borrow_mut().insert(uuid, asset.grab());
            }
            on_loaded(loaded);
        };
        if let Ok(scene) = self.loader.scene() {
            let job = LoadJob {
                on_progress: Box::new(on_progress),
                on_loaded: Some(Box::new(retain_and_notify)),
                ..LoadJob::new(&self.loader, vec![uuid])
            };
            scene.system(LoadQueue::default).0.borrow_mut().push_back(job);
        }
    }
}

impl Loader {
    /// Loads textures in the background. Each is then given to the sprite frames that wait for it.
    pub(super) fn defer_textures(self: &Rc<Self>, textures: Vec<Uuid>) -> Result<()> {
        if !textures.is_empty() {
            self.scene()?.system(LoadQueue::default).0.borrow_mut().push_back(LoadJob::new(self, textures));
        }
        Ok(())
    }
}

impl LoadJob {
    fn new(loader: &Rc<Loader>, load_order: Vec<Uuid>) -> Self {
        Self {
            loader: Rc::clone(loader),
            load_order,
            done: 0,
            decoded: None,
            held: Vec::new(),
            on_progress: Box::new(|_, _| {}),
            on_loaded: None,
            outcome: None,
        }
    }

    /// Completes the load order, and starts the decoding thread.
    fn start(&mut self) -> std::io::Result<ReadAhead<Result<DecodedAsset>>> {
        if self.on_loaded.is_some() && self.done == 0 {
            self.load_order.splice(..0, self.loader.unloaded_dependencies(self.load_order[0]));
            // Dependencies that are loaded already must not be released while the job runs.
            let infos = self.load_order.iter().filter_map(|&uuid| self.loader.database.get(uuid));
            let dependencies = infos.flat_map(|info| &info.dependencies);
            self.held.extend(dependencies.filter_map(|&uuid| self.loader.get(uuid)));
        }
        let database = Arc::clone(&self.loader.database);
        let decoding = self.loader.decoding;
        let decode = move |uuid| DecodedAsset::read(&database, uuid, decoding);
        let remaining = self.load_order.clone().into_iter().skip(self.done);
        ReadAhead::new("marshlight-assets", MAX_DECODED_AHEAD, remaining.map(decode))
    }

    fn is_finished(&self) -> bool {
        self.done == self.load_order.len() && self.on_loaded.is_none()
    }

    /// Finishes one asset and runs the callbacks. Returns `false` if no asset is decoded yet and it may not `wait`. The job's
    /// state is consistent before each callback, in case that panics.
    fn step(&mut self, wait: bool) -> bool {
        if self.done < self.load_order.len() {
            if !self.finish_next_asset(wait) {
                return false;
            }
            (self.on_progress)(self.done, self.load_order.len());
        }
        if let Some(outcome) = self.outcome.take()
            && let Some(on_loaded) = self.on_loaded.take()
        {
            on_loaded(outcome);
        }
        true
    }

    /// Returns `false` if the thread has no asset ready and this may not `wait`.
    fn finish_next_asset(&mut self, wait: bool) -> bool {
        let thread = self.decoded.take().map_or_else(|| self.start(), Ok);
        let decoded = match thread.map(|thread| self.decoded.insert(thread).take(wait)) {
            Ok(Poll::Pending) => return false,
            Ok(Poll::Ready(Some(decoded))) => decoded,
            Ok(Poll::Ready(None)) => Err(Error::new(ErrorKind::Io, "the loading thread has ended")),
            Err(error) => Err(error.into()),
        };
        let uuid = self.load_order[self.done];
        self.done += 1;
        if self.done == self.load_order.len() && self.on_loaded.is_some() {
            self.outcome = Some(decoded.and_then(|decoded| self.loader.finish(uuid, decoded)));
        } else {
            self.held.extend(self.loader.finish_dependency(uuid, decoded));
        }
        true
    }
}

impl LoadQueue {
    /// Works on the jobs for at most `limit`. With no limit, it waits for the thread until every job is done.
    fn work(&self, limit: Option<Duration>) {
        let start = Instant::now();
        // A job leaves the queue while it runs, so that its callbacks can add jobs.
        let next = || self.0.borrow_mut().pop_front();
        while let Some(mut job) = next() {
            let mut panic = DeferredPanic::default();
            let has_stepped = panic.catch(|| job.step(limit.is_none())) == Some(true);
            // The job goes on after one of its callbacks has panicked, but not after one has closed the device.
            let is_open = job.loader.scene().is_ok();
            if is_open && !job.is_finished() {
                self.0.borrow_mut().push_front(job);
            } else {
                panic.catch(|| drop(job));
            }
            panic.resume();
            if !has_stepped || !is_open || limit.is_some_and(|limit| start.elapsed() > limit) {
                return;
            }
        }
    }
}

impl UpdateSystem for LoadQueue {
    fn step(&self) -> UpdateStep {
        UpdateStep::Loads
    }

    fn run(&self, _: &SceneManager) {
        self.work(Some(TIME_BUDGET_PER_FRAME));
    }
}

impl SceneManager {
    /// Waits for all the Creator assets that are loading in the background or were deferred, and runs their callbacks.
    /// A screenshot or a test then does not depend on how fast they load.
    pub fn finish_loading_assets(&self) {
        self.system(LoadQueue::default).work(None);
    }
}
