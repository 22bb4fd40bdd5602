//! A sound file that has been read and is ready to play.

use std::fmt;
use std::path::PathBuf;

use super::backend::Clip;
use crate::base::Result;
use crate::io::{Limits, Location};

/// Larger files are streamed: decoded, a megabyte of MP3 is some twenty.
const MOST_BYTES_TO_DECODE: usize = 1 << 20;

/// A WAV, MP3, Ogg Vorbis or FLAC file, from [`SceneManager::sound`](crate::scene::SceneManager::sound).
///
/// Any number of voices may play one sound at once, and they play on if it is dropped.
#[doc(alias = "AudioClip")]
pub struct Sound {
    pub(super) clip: Clip,
    pub(super) path: PathBuf,
    streamed: bool,
}

// Loading threads hand sounds back.
const _: fn(Sound) -> Box<dyn Send> = |sound| Box::new(sound);

impl Sound {
    /// Streams if `streamed` is set or the file is large.
    pub(crate) fn read(file: &Location, limits: &Limits, streamed: bool) -> Result<Self> {
        let content = file.read(limits)?;
        let streamed = streamed || content.bytes().len() > MOST_BYTES_TO_DECODE;
        let clip = Clip::new(content, limits, streamed).map_err(|error| error.in_file(&file.path))?;
        Ok(Self { clip, path: file.path.clone(), streamed })
    }

    /// Whether it keeps only the file's bytes and decodes them as it plays, as a file of over 1 MiB does.
    /// That costs a thread for each voice.
    pub fn is_streamed(&self) -> bool {
        self.streamed
    }

    /// How long it plays. `None` without the feature `audio`, or if a streamed file does not say.
    pub fn duration_ms(&self) -> Option<u64> {
        self.clip.duration_ms()
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sound").field("path", &self.path).field("streamed", &self.streamed).finish_non_exhaustive()
    }
}
