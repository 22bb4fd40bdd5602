//! Decoding textures on another thread.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::path::Path;
use std::sync::mpsc;

use super::SceneManager;
use crate::base::{Error, ErrorKind, Handle, Result, for_each_despite_panics};
use crate::io::{FileSystem, Location};
use crate::video::{Alpha, Decoding, Texture, TextureFile};

/// One file for the loading thread to decode.
struct Job {
    file: Location,
    /// Located beforehand, because the loading thread has no file system.
    alpha_file: Option<Location>,
    decoding: Decoding,
    reply: mpsc::Sender<Result<TextureFile>>,
}

/// A call of `load_texture_in_background` whose callback has not run yet.
struct Request {
    file: Result<Location>,
    /// `None` if the file is missing or cached.
    decoded: Option<mpsc::Receiver<Result<TextureFile>>>,
    callback: Box<dyn FnOnce(Result<Handle<Texture>>)>,
}

/// Owns the loading thread, which starts on first use and ends when the loader is dropped.
#[derive(Default)]
pub(super) struct BackgroundLoader {
    jobs: OnceCell<mpsc::Sender<Job>>,
    requests: RefCell<VecDeque<Request>>,
}

impl BackgroundLoader {
    pub(super) fn cancel_all(&self) {
        for_each_despite_panics(self.requests.take(), drop);
    }

    fn start(&self, file: &Location, files: &FileSystem) -> mpsc::Receiver<Result<TextureFile>> {
        let jobs = self.jobs.get_or_init(|| {
            let (sender, jobs) = mpsc::channel::<Job>();
            // If no thread can be started, the channels close and each request fails.
            _ = std::thread::Builder::new().spawn(move || {
                for Job { file, alpha_file, decoding, reply } in jobs {
                    let decoded = TextureFile::read_with_alpha(&file, || alpha_file, decoding);
                    // The receiver is only gone if all requests were cancelled.
                    if reply.send(decoded.map(TextureFile::into_premultiplied)).is_err() {
                        break;
                    }
                }
            });
            sender
        });
        let (reply, decoded) = mpsc::channel();
        let alpha_file = TextureFile::alpha_file_of(files, file);
        _ = jobs.send(Job { file: file.clone(), alpha_file, decoding: Decoding::of(files), reply });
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
        let files = &self.services.files;
        let cache = self.services.driver.texture_cache();
        let file = files.locate(path.as_ref());
        let uncached = file.as_ref().ok().filter(|file| cache.get(&file.identity()).is_none());
        let decoded = uncached.map(|file| self.background.start(file, files));
        self.background.requests.borrow_mut().push_back(Request { file, decoded, callback: Box::new(callback) });
    }

    /// Runs the callbacks of the finished requests, as far as the first that is still decoding. Requests that those
    /// callbacks make wait for the next frame.
    pub(super) fn finish_background_loads(&self) {
        let driver = &self.services.driver;
        let waiting = self.background.requests.borrow().len();
        for _ in 0..waiting {
            let mut requests = self.background.requests.borrow_mut();
            let receiver = requests.front().and_then(|request| request.decoded.as_ref());
            let decoded = match receiver.map(mpsc::Receiver::try_recv) {
                None => None,
                Some(Ok(decoded)) => Some(decoded),
                Some(Err(mpsc::TryRecvError::Empty)) => return,
                Some(Err(mpsc::TryRecvError::Disconnected)) => {
                    Some(Err(Error::new(ErrorKind::Io, "the loading thread has ended")))
                }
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
