//! The content of a sound: all its frames, or the file to decode them from.

use std::sync::Arc;

use kira::Frame;

use super::decoder::{Decoder, no_sound};
use super::source::Source;
use crate::base::Result;
use crate::io::{File, Limits};

/// Holds at least one frame, so a loop always advances.
pub(in crate::audio) struct Clip {
    content: Content,
    frame_count: Option<u64>,
    pub(super) sample_rate: u32,
}

enum Content {
    Decoded(Arc<[Frame]>),
    Encoded(Arc<File>),
}

impl Clip {
    pub(in crate::audio) fn new(file: File, limits: &Limits, streamed: bool) -> Result<Self> {
        let file = Arc::new(file);
        let mut decoder = Decoder::new(&file)?;
        let sample_rate = decoder.sample_rate;
        if streamed {
            decoder.next_frames()?.ok_or_else(no_sound)?;
            decoder.skip_to_end()?;
            return Ok(Self { content: Content::Encoded(file), frame_count: decoder.frame_count, sample_rate });
        }
        let mut frames = Vec::new();
        while let Some(more) = decoder.next_frames()? {
            limits.check_unpacked_bytes((frames.len() + more.len()) as u64 * size_of::<Frame>() as u64)?;
            frames.extend(more);
        }
        if frames.is_empty() {
            return Err(no_sound());
        }
        Ok(Self { frame_count: Some(frames.len() as u64), content: Content::Decoded(frames.into()), sample_rate })
    }

    pub(in crate::audio) fn duration_ms(&self) -> Option<u64> {
        Some(self.frame_count?.saturating_mul(1000) / u64::from(self.sample_rate))
    }

    pub(super) fn source(&self, may_wait: bool) -> Result<Source> {
        match &self.content {
            Content::Decoded(frames) => Ok(Source::in_memory(frames)),
            Content::Encoded(file) => Source::streamed(file, may_wait),
        }
    }
}
