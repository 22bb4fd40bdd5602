//! The source of one voice's PCM frames: memory, or a thread that decodes ahead.
//!
//! A source always restarts after its end, and the player decides whether to keep reading. A change of looping
//! therefore takes effect however far ahead the thread has decoded.

use std::sync::Arc;
use std::task::Poll;

use kira::Frame;

use super::decoder::Decoder;
use crate::base::{Error, ReadAhead, Result};
use crate::io::File;

/// The fewest frames in a chunk that the decoding thread sends, except for a sound's last chunk.
const CHUNK_FRAMES: usize = 4096;
/// How many chunks the decoding thread may queue, which is about two thirds of a second at 48 kHz. This assumes that
/// the thread is never starved for that long; if it is, the voice drops out. No benchmark covers it: listen to a
/// streamed sound while the machine is under load.
const CHUNKS_AHEAD: usize = 8;

/// The result of reading one frame from a [`Source`].
pub(super) enum SourceRead {
    Frame(Frame),
    /// The sound has ended. The next read gives its first frame again.
    End,
    /// The decoding thread has not yet delivered the next frame.
    Underrun,
    /// The decoding thread has stopped on an error.
    Failed,
}

struct Chunk {
    frames: Arc<[Frame]>,
    is_last: bool,
}

pub(super) struct Source {
    chunk: Chunk,
    /// The index in `chunk` of the next frame.
    position: usize,
    /// The chunks from the decoding thread. `None` for a sound in memory, which is a single chunk.
    stream: Option<ReadAhead<Chunk>>,
    blocking: bool,
}

impl Source {
    pub(super) fn in_memory(frames: &Arc<[Frame]>) -> Self {
        Self { chunk: Chunk { frames: Arc::clone(frames), is_last: true }, position: 0, stream: None, blocking: false }
    }

    /// Starts a thread that decodes `file`. If `blocking`, a read waits for that thread instead of reporting an
    /// underrun. A sound device's callback must never wait, and a capture must never drop frames.
    pub(super) fn streamed(file: &Arc<File>, blocking: bool) -> Result<Self> {
        let file = Arc::clone(file);
        let mut decoder = None;
        let chunks = std::iter::from_fn(move || {
            let warn = |error: Error| log::warn!("{}; the sound stops there", error.in_file(file.path()));
            decode_chunk(&file, &mut decoder).map_err(warn).ok()
        });
        Ok(Self {
            chunk: Chunk { frames: Arc::new([]), is_last: false },
            position: 0,
            stream: Some(ReadAhead::new("marshlight sound", CHUNKS_AHEAD, chunks.fuse())?),
            blocking,
        })
    }

    pub(super) fn next(&mut self) -> SourceRead {
        loop {
            if let Some(&frame) = self.chunk.frames.get(self.position) {
                self.position += 1;
                return SourceRead::Frame(frame);
            }
            let Some(stream) = &mut self.stream else {
                self.position = 0;
                return SourceRead::End;
            };
            if std::mem::take(&mut self.chunk.is_last) {
                return SourceRead::End;
            }
            match stream.take(self.blocking) {
                Poll::Ready(Some(chunk)) => {
                    self.chunk = chunk;
                    self.position = 0;
                }
                Poll::Ready(None) => return SourceRead::Failed,
                Poll::Pending => return SourceRead::Underrun,
            }
        }
    }
}

/// Decodes the next chunk of `file`, and starts again after the last.
fn decode_chunk(file: &Arc<File>, open_decoder: &mut Option<Decoder>) -> Result<Chunk> {
    // Each loop opens a new decoder. Unlike seeking to the start, that gives identical frames in every format.
    let mut decoder = open_decoder.take().map_or_else(|| Decoder::new(file), Ok)?;
    let mut frames = Vec::new();
    let mut is_last = false;
    while frames.len() < CHUNK_FRAMES && !is_last {
        match decoder.next_frames()? {
            Some(packet_frames) => frames.extend(packet_frames),
            None => is_last = true,
        }
    }
    *open_decoder = (!is_last).then_some(decoder);
    Ok(Chunk { frames: frames.into(), is_last })
}
