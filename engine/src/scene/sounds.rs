//! Loading sounds through the cache, and the device's one [`Audio`].

use std::path::Path;

use super::SceneManager;
use crate::audio::{Audio, Sound};
use crate::base::{Handle, Result};
use crate::io::Cache;

struct Sounds {
    cache: Handle<Cache<Sound>>,
    audio: Handle<Audio>,
}

impl Default for Sounds {
    fn default() -> Self {
        Self { cache: Handle::new(Cache::new()), audio: Handle::new(Audio::new()) }
    }
}

/// The device drops its `Sounds` when it closes, but the user may still hold either handle.
impl Drop for Sounds {
    fn drop(&mut self) {
        self.audio.close();
        self.cache.clear();
    }
}

impl SceneManager {
    /// The sound in a WAV, MP3, Ogg Vorbis or FLAC file. A file of over 1 MiB is [streamed](Sound::is_streamed).
    ///
    /// A file is loaded once, however its path is spelled. A new sound has a count of 2: the handle and the cache.
    ///
    /// # Errors
    /// The file is missing or past the [`Limits`](crate::io::Limits), or the device is closed. With the feature
    /// `audio`, also if it is damaged or of an unknown format.
    #[doc(alias = "preloadEffect")]
    pub fn sound(&self, path: impl AsRef<Path>) -> Result<Handle<Sound>> {
        self.services.driver.ensure_open()?;
        let files = &self.services.files;
        let location = files.locate(path.as_ref())?;
        self.sound_cache().get_or_load(&location, || Sound::read(&location, &files.limits(), false).map(Handle::new))
    }

    /// The cache of loaded sounds, from which they can be removed.
    pub fn sound_cache(&self) -> Handle<Cache<Sound>> {
        self.services.extension::<Sounds>().cache.grab()
    }

    /// The audio player, which all scenes of the device share.
    pub fn audio(&self) -> Handle<Audio> {
        let audio = self.services.extension::<Sounds>().audio.grab();
        // After the device has closed, `extension` makes a new player, which must stay silent too.
        if self.services.driver.ensure_open().is_err() {
            audio.close();
        }
        audio
    }
}
