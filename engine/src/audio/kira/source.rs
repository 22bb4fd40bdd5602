//! One voice's supply of frames, from memory or from a thread that decodes ahead.
//!
//! A source starts again after each end, and the player decides whether to go on. So a change of looping holds
//! however far ahead the thread is.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, TryRecvError, sync_channel};
use std::thread;

use kira::Frame;

use super::decoder::Decoder;
use crate::base::Result;
use crate::io::File;

/// Together, some two thirds of a second at 48 kHz.
const CHUNK_FRAMES: usize = 4096;
const CHUNKS_AHEAD: usize = 8;

pub(super) enum Next {
    Frame(Frame),
    /// The next frame is the first again.
    End,
    /// The thread is behind.
    NotYet,
    /// The thread has given up.
    Failed,
}

struct Chunk {
    frames: Arc<[Frame]>,
    is_last: bool,
}

pub(super) struct Source {
    chunk: Chunk,
    position: usize,
    stream: Option<Receiver<Chunk>>,
    may_wait: bool,
}

impl Source {
    pub(super) fn in_memory(frames: &Arc<[Frame]>) -> Self {
        Self { chunk: Chunk { frames: Arc::clone(frames), is_last: true }, position: 0, stream: None, may_wait: false }
    }

    /// A device's thread must never wait, and a capture must never skip.
    pub(super) fn streamed(file: &Arc<File>, may_wait: bool) -> Result<Self> {
        let (file, (sender, receiver)) = (Arc::clone(file), sync_channel(CHUNKS_AHEAD));
        thread::Builder::new().name("marshlight sound".into()).spawn(move || {
            if let Err(error) = decode_until_dropped(&file, &sender) {
                log::warn!("{}; the sound stops there", error.in_file(file.path()));
            }
        })?;
        Ok(Self {
            chunk: Chunk { frames: Arc::new([]), is_last: false },
            position: 0,
            stream: Some(receiver),
            may_wait,
        })
    }

    pub(super) fn next(&mut self) -> Next {
        loop {
            if let Some(&frame) = self.chunk.frames.get(self.position) {
                self.position += 1;
                return Next::Frame(frame);
            }
            let Some(stream) = &self.stream else {
                self.position = 0;
                return Next::End;
            };
            if std::mem::take(&mut self.chunk.is_last) {
                return Next::End;
            }
            match if self.may_wait { stream.recv().map_err(TryRecvError::from) } else { stream.try_recv() } {
                Ok(chunk) => (self.chunk, self.position) = (chunk, 0),
                Err(TryRecvError::Empty) => return Next::NotYet,
                Err(TryRecvError::Disconnected) => return Next::Failed,
            }
        }
    }
}

fn decode_until_dropped(file: &Arc<File>, sender: &SyncSender<Chunk>) -> Result<()> {
    // Opening again, unlike seeking, gives the very same frames in every format.
    let mut decoder = Decoder::new(file)?;
    loop {
        let (mut frames, mut is_last) = (Vec::new(), false);
        while frames.len() < CHUNK_FRAMES && !is_last {
            match decoder.next_frames()? {
                Some(more) => frames.extend(more),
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
