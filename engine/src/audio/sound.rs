//! A sound file that has been read and is ready to play.

use std::fmt;
use std::path::PathBuf;

use super::backend::Clip;
use crate::base::Result;
use crate::io::{Limits, Location};

/// Files larger than this are streamed. This assumes compressed audio: one megabyte of MP3 decodes to about twenty.
const STREAMING_THRESHOLD_BYTES: usize = 1 << 20;

/// A WAV, MP3, Ogg Vorbis or FLAC file, from [`SceneManager::sound`](crate::scene::SceneManager::sound).
///
/// Any number of voices may play one sound at once. They keep playing if the sound is dropped.
#[doc(alias = "AudioClip")]
pub struct Sound {
    pub(super) clip: Clip,
    pub(super) path: PathBuf,
    streamed: bool,
}

// A compile-time check that `Sound` is `Send`, because background loading makes sounds on another thread.
const _: fn(Sound) -> Box<dyn Send> = |sound| Box::new(sound);

impl Sound {
    /// Reads the sound at `file`. It is streamed if `streamed` is set or the file is large, and otherwise decoded
    /// whole.
    pub(crate) fn read(file: &Location, limits: &Limits, streamed: bool) -> Result<Self> {
        let content = file.read(limits)?;
        let streamed = streamed || content.bytes().len() > STREAMING_THRESHOLD_BYTES;
        let clip = Clip::new(content, limits, streamed).map_err(|error| error.in_file(&file.path))?;
        Ok(Self { clip, path: file.path.clone(), streamed })
    }

    /// Whether the sound is streamed: it keeps only the file's bytes, and decodes them during playback. Every file of
    /// over 1 MiB is. Streaming costs one thread for each voice.
    pub fn is_streamed(&self) -> bool {
        self.streamed
    }

    /// The sound's duration. `None` without the feature `audio`, or if a streamed file's header does not give it.
    pub fn duration_ms(&self) -> Option<u64> {
        self.clip.duration_ms()
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("path", &self.path).field("streamed", &self.streamed).finish_non_exhaustive()
    }
}
