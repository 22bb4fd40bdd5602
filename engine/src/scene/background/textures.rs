//! Loading textures for sprites. Unlike the other loads, these finish in order and are uploaded in one step.

use std::path::Path;
use std::task::Poll;

use super::worker::Reply;
use crate::base::{Handle, Result};
use crate::io::Location;
use crate::scene::SceneManager;
use crate::video::{Alpha, Decoding, Texture, TextureFile};

/// A call of `load_texture_in_background` whose callback has not run yet.
pub(super) struct TextureRequest {
    file: Result<Location>,
    /// `None` if the file is missing or cached.
    decoded: Option<Reply<TextureFile>>,
    callback: Box<dyn FnOnce(Result<Handle<Texture>>)>,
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
        if self.services.driver.ensure_open().is_err() {
            // A closed device is never animated, and must not keep user code.
            return;
        }
        let files = &self.services.files;
        let cache = self.services.driver.texture_cache();
        let file = files.locate(path.as_ref());
        let uncached = file.as_ref().ok().filter(|file| cache.get(&file.identity()).is_none());
        let decoded = uncached.cloned().map(|file| {
            let alpha_file = TextureFile::alpha_file_of(files, &file);
            let decoding = Decoding::of(files);
            self.background.shared.worker.run(file.path.clone(), move || {
                TextureFile::read_with_alpha(&file, || alpha_file, decoding).map(TextureFile::into_premultiplied)
            })
        });
        self.background.textures.borrow_mut().push_back(TextureRequest { file, decoded, callback: Box::new(callback) });
    }

    /// Runs the callbacks of the finished requests, as far as the first that is still decoding. Requests that those
    /// callbacks make wait for the next frame.
    pub(super) fn finish_texture_requests(&self) {
        let driver = &self.services.driver;
        let waiting = self.background.textures.borrow().len();
        for _ in 0..waiting {
            let mut requests = self.background.textures.borrow_mut();
            let decoded = match requests.front().and_then(|request| request.decoded.as_ref()).map(Reply::take) {
                None => None,
                Some(Poll::Ready(decoded)) => Some(decoded),
                Some(Poll::Pending) => return,
            };
            let Some(TextureRequest { file, callback, .. }) = requests.pop_front() else { return };
            drop(requests);
            callback(file.and_then(|file| match decoded {
                Some(decoded) => driver.cached_texture(&file, || decoded),
                None => driver.texture_at(&file, Alpha::Premultiply),
            }));
        }
    }
}
