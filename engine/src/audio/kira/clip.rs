//! A sound's audio data: either decoded PCM frames, or the encoded file for streaming.

use std::sync::Arc;

use kira::Frame;

use super::decoder::{Decoder, no_audio_error};
use super::source::Source;
use crate::base::Result;
use crate::io::{File, Limits};

/// The audio data that a sound's voices share. It has at least one frame, so a looping voice always advances.
pub(in crate::audio) struct Clip {
    content: Content,
    /// `None` for a streamed file whose header gives no length.
    frame_count: Option<u64>,
    pub(super) sample_rate: u32,
}

enum Content {
    Decoded(Arc<[Frame]>),
    Encoded(Arc<File>),
}

impl Clip {
    /// Decodes `file` whole. If `streamed`, it only checks the header, the first packet and the container.
    pub(in crate::audio) fn new(file: File, limits: &Limits, streamed: bool) -> Result<Self> {
        let file = Arc::new(file);
        let mut decoder = Decoder::new(&file)?;
        let sample_rate = decoder.sample_rate;
        if streamed {
            decoder.next_frames()?.ok_or_else(no_audio_error)?;
            decoder.skip_to_end()?;
            return Ok(Self { content: Content::Encoded(file), frame_count: decoder.frame_count, sample_rate });
        }
        let mut frames = Vec::new();
        while let Some(packet_frames) = decoder.next_frames()? {
            limits.check_unpacked_bytes((frames.len() + packet_frames.len()) as u64 * size_of::<Frame>() as u64)?;
            frames.extend(packet_frames);
        }
        if frames.is_empty() {
            return Err(no_audio_error());
        }
        Ok(Self { frame_count: Some(frames.len() as u64), content: Content::Decoded(frames.into()), sample_rate })
    }

    pub(in crate::audio) fn duration_ms(&self) -> Option<u64> {
        Some(self.frame_count?.saturating_mul(1000) / u64::from(self.sample_rate))
    }

    /// A new reader of the clip, for one voice. `blocking` is passed to [`Source::streamed`].
    pub(super) fn source(&self, blocking: bool) -> Result<Source> {
        match &self.content {
            Content::Decoded(frames) => Ok(Source::in_memory(frames)),
            Content::Encoded(file) => Source::streamed(file, blocking),
        }
    }
}
