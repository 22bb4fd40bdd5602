//! Decoding textures on another thread.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc;

use super::SceneManager;
use crate::base::{Error, ErrorKind, Handle, Result};
use crate::io::Location;
use crate::video::{Alpha, Decoding, Texture, TextureFile};

type Job = (Location, Decoding, mpsc::Sender<Result<TextureFile>>);

struct Request {
    file: Result<Location>,
    /// `None` if the file is missing or cached.
    decoded: Option<mpsc::Receiver<Result<TextureFile>>>,
    callback: Box<dyn FnOnce(Result<Handle<Texture>>)>,
}

/// The thread is started on first use, and ends when this is dropped.
#[derive(Default)]
pub(super) struct BackgroundLoader {
    jobs: OnceCell<mpsc::Sender<Job>>,
    requests: RefCell<VecDeque<Request>>,
}

impl BackgroundLoader {
    pub(super) fn cancel_all(&self) {
        self.requests.take();
    }

    fn start(&self, file: &Location, decoding: Decoding) -> mpsc::Receiver<Result<TextureFile>> {
        let jobs = self.jobs.get_or_init(|| {
            let (sender, jobs) = mpsc::channel::<Job>();
            // If there is no thread to be had, the channels close and each request fails.
            _ = std::thread::Builder::new().spawn(move || {
                jobs.into_iter()
                    .try_for_each(|(file, decoding, reply)| reply.send(Alpha::Premultiply.read(&file, decoding)).ok())
            });
            sender
        });
        let (reply, decoded) = mpsc::channel();
        _ = jobs.send((file.clone(), decoding, reply));
        decoded
    }
}

impl SceneManager {
    /// Reads and decodes a texture for sprites on another thread, and caches it. `callback` runs in a later
    /// [`animate`](Self::animate), never at once, and callbacks run in the order of their requests.
    #[doc(alias = "addImageAsync")]
    pub fn load_texture_in_background(
        &self,
        path: impl AsRef<Path>,
        callback: impl FnOnce(Result<Handle<Texture>>) + 'static,
    ) {
        let (files, cache) = (&self.services.files, self.services.driver.texture_cache());
        let file = files.locate(path.as_ref());
        let uncached = file.as_ref().ok().filter(|file| cache.get(&file.identity()).is_none());
        let decoded = uncached.map(|file| self.background.start(file, Decoding::of(files)));
        self.background.requests.borrow_mut().push_back(Request { file, decoded, callback: Box::new(callback) });
    }

    pub(super) fn finish_background_loads(&self) {
        let (driver, waiting) = (&self.services.driver, self.background.requests.borrow().len());
        for _ in 0..waiting {
            let mut requests = self.background.requests.borrow_mut();
            let decoded =
                match requests.front().and_then(|request| request.decoded.as_ref()).map(mpsc::Receiver::try_recv) {
                    Some(Err(mpsc::TryRecvError::Empty)) => return,
                    answer => answer.map(|answer| {
                        answer.unwrap_or_else(|_| Err(Error::new(ErrorKind::Io, "the loading thread has ended")))
                    }),
                };
            let Some(Request { file, callback, .. }) = requests.pop_front() else { return };
            drop(requests);
            callback(file.and_then(|file| match decoded {
                Some(decoded) => driver.cached_texture(&file, || decoded),
                None => driver.texture_at(&file, Alpha::Premultiply),
            }));
        }
    }
}
