//! The source of one voice's PCM frames: memory, or a thread that decodes ahead.
//!
//! A source always restarts after its end, and the player decides whether to keep reading. A change of looping
//! therefore takes effect however far ahead the thread has decoded.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread;

use kira::Frame;

use super::decoder::Decoder;
use crate::base::Result;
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
    stream: Option<Receiver<Chunk>>,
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
        let (sender, receiver) = sync_channel(CHUNKS_AHEAD);
        thread::Builder::new().name("marshlight sound".into()).spawn(move || {
            if let Err(error) = decode_until_dropped(&file, &sender) {
                log::warn!("{}; the sound stops there", error.in_file(file.path()));
            }
        })?;
        Ok(Self {
            chunk: Chunk { frames: Arc::new([]), is_last: false },
            position: 0,
            stream: Some(receiver),
            blocking,
        })
    }

    pub(super) fn next(&mut self) -> SourceRead {
        loop {
            if let Some(&frame) = self.chunk.frames.get(self.position) {
                self.position += 1;
                return SourceRead::Frame(frame);
            }
            let Some(stream) = &self.stream else {
                self.position = 0;
                return SourceRead::End;
            };
            if std::mem::take(&mut self.chunk.is_last) {
                return SourceRead::End;
            }
            let received = if self.blocking { stream.recv().map_err(TryRecvError::from) } else { stream.try_recv() };
            match received {
                Ok(chunk) => {
                    self.chunk = chunk;
                    self.position = 0;
                }
                Err(TryRecvError::Empty) => return SourceRead::Underrun,
                Err(TryRecvError::Disconnected) => return SourceRead::Failed,
            }
        }
    }
}

/// The decoding thread: sends the sound over and over, until the receiving source is dropped.
fn decode_until_dropped(file: &Arc<File>, sender: &SyncSender<Chunk>) -> Result<()> {
    // Each loop opens a new decoder. Unlike seeking to the start, that gives identical frames in every format.
    let mut decoder = Decoder::new(file)?;
    loop {
        let mut frames = Vec::new();
        let mut is_last = false;
        while frames.len() < CHUNK_FRAMES && !is_last {
            match decoder.next_frames()? {
                Some(packet_frames) => frames.extend(packet_frames),
                None => is_last = true,
            }
        }
        if sender.send(Chunk { frames: frames.into(), is_last }).is_err() {
            return Ok(());
        }
        if is_last {
            decoder = Decoder::new(file)?;
        }
    }
}
