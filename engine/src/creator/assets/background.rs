//! Loading while frames go on.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use super::{Asset, Assets, Loader, Prepared};
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::creator::Uuid;
use crate::scene::{SceneManager, ScenePart};

/// After this much of a frame, the rest of what is ready waits for the next.
const MOST_TIME_A_FRAME: Duration = Duration::from_millis(6);
/// How many assets may be decoded and waiting.
const MOST_WAITING: usize = 64;

type OnProgress = Box<dyn FnMut(usize, usize)>;
type OnLoaded = Box<dyn FnOnce(Result<Handle<Asset>>)>;

struct Job {
    loader: Rc<Loader>,
    /// What was asked for is the last.
    steps: Vec<Uuid>,
    done: usize,
    /// The thread starts when the job's turn comes, and ends when this is dropped.
    prepared: Option<mpsc::Receiver<Result<Prepared>>>,
    /// Until the asset that needs them owns them.
    held: Vec<Handle<Asset>>,
    on_progress: OnProgress,
    on_loaded: Option<OnLoaded>,
}

#[derive(Default)]
struct Jobs(RefCell<VecDeque<Job>>);

impl Assets {
    /// As [`load`](Self::load), with the reading and decoding on another thread. In later calls of
    /// [`animate`](SceneManager::animate), `on_progress` is told how many assets are done and of how many, and then
    /// `on_loaded` is called. Requests are served in order. A scene that is loaded so can then be added with no wait.
    #[doc(alias = "preloadScene")]
    pub fn load_in_background(
        &self,
        uuid: Uuid,
        on_progress: impl FnMut(usize, usize) + 'static,
        on_loaded: impl FnOnce(Result<Handle<Asset>>) + 'static,
    ) {
        let kept = Rc::downgrade(&self.kept);
        let keep_and_tell = move |loaded: Result<Handle<Asset>>| {
            if let (Ok(asset), Some(kept)) = (&loaded, kept.upgrade()) {
                kept.borrow_mut().insert(uuid, asset.grab());
            }
            on_loaded(loaded);
        };
        if let Ok(scene) = self.loader.scene() {
            let job = Job {
                on_progress: Box::new(on_progress),
                on_loaded: Some(Box::new(keep_and_tell)),
                ..Job::new(&self.loader, vec![uuid])
            };
            scene.part(Jobs::default).0.borrow_mut().push_back(job);
        }
    }
}

impl Loader {
    /// Each goes to the frames that wait for it.
    pub(super) fn load_textures_later(self: &Rc<Self>, textures: Vec<Uuid>) -> Result<()> {
        if !textures.is_empty() {
            self.scene()?.part(Jobs::default).0.borrow_mut().push_back(Job::new(self, textures));
        }
        Ok(())
    }
}

impl Job {
    fn new(loader: &Rc<Loader>, steps: Vec<Uuid>) -> Self {
        let (loader, on_progress) = (Rc::clone(loader), Box::new(|_, _| {}));
        Self { loader, steps, done: 0, prepared: None, held: Vec::new(), on_progress, on_loaded: None }
    }

    fn start(&mut self) -> mpsc::Receiver<Result<Prepared>> {
        if self.on_loaded.is_some() {
            self.steps.splice(..0, self.loader.plan(self.steps[0]));
            let needed = self
                .steps
                .iter()
                .filter_map(|&step| self.loader.database.get(step))
                .flat_map(|info| &info.dependencies);
            self.held.extend(needed.filter_map(|&uuid| self.loader.get(uuid)));
        }
        let (sender, prepared) = mpsc::sync_channel(MOST_WAITING);
        let (database, steps, decoding) = (Arc::clone(&self.loader.database), self.steps.clone(), self.loader.decoding);
        // If there is no thread to be had, the channel closes and each step fails.
        _ = std::thread::Builder::new().spawn(move || {
            steps.into_iter().try_for_each(|step| sender.send(Prepared::read(&database, step, decoding)).ok())
        });
        prepared
    }

    /// Says whether there was a step to take.
    fn step(&mut self, patience: Duration) -> bool {
        let receiver = self.prepared.take().unwrap_or_else(|| self.start());
        let prepared = match self.prepared.insert(receiver).recv_timeout(patience) {
            Err(mpsc::RecvTimeoutError::Timeout) => return false,
            answer => answer.unwrap_or_else(|_| Err(Error::new(ErrorKind::Io, "the loading thread has ended"))),
        };
        let uuid = self.steps[self.done];
        self.done += 1;
        (self.on_progress)(self.done, self.steps.len());
        match self.on_loaded.take_if(|_| self.done == self.steps.len()) {
            Some(on_loaded) => on_loaded(prepared.and_then(|prepared| self.loader.finish(uuid, prepared))),
            None => self.held.extend(self.loader.finish_dependency(uuid, prepared)),
        }
        true
    }
}

impl Jobs {
    /// With no limit, it waits for the thread too.
    fn work(&self, limit: Option<Duration>) {
        let (start, next) = (Instant::now(), || self.0.borrow_mut().pop_front());
        while let Some(mut job) = next() {
            let has_stepped = job.step(limit.map_or(Duration::MAX, |_| Duration::ZERO));
            if job.done < job.steps.len() {
                self.0.borrow_mut().push_front(job);
            }
            if !has_stepped || limit.is_some_and(|limit| start.elapsed() > limit) {
                return;
            }
        }
    }
}

impl ScenePart for Jobs {
    fn after_update(&self, _: &SceneManager) {
        self.work(Some(MOST_TIME_A_FRAME));
    }
}

impl SceneManager {
    /// Waits for all the Creator assets that are loading in the background or were deferred, and runs their callbacks.
    /// A screenshot or a test then does not depend on how fast that was.
    pub fn finish_loading_assets(&self) {
        self.part(Jobs::default).work(None);
    }
}
