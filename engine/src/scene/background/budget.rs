//! How much the background loads of a scene may do on the device's thread in one frame. It counts bytes and reads no clock.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;

/// A software renderer copies this in a few milliseconds. To tune it, run `marshlight bench loading`.
const DEFAULT_BYTES_PER_FRAME: usize = 2 << 20;

/// The least that a step counts as, because a call of the driver or a look at the disk takes time too.
pub(super) const STEP_BYTES: usize = 4096;

/// The cost of a step that cannot be measured in bytes, such as compiling a shader. It gets a frame to itself.
pub(super) const WHOLE_FRAME: usize = usize::MAX;

pub(super) struct Budget {
    pub(super) bytes_per_frame: Cell<usize>,
    spent: Cell<usize>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes_per_frame: Cell::new(DEFAULT_BYTES_PER_FRAME), spent: Cell::new(0) }
    }
}

impl Budget {
    pub(super) fn begin_frame(&self) {
        self.spent.set(0);
    }

    /// Waits for a frame that has room for `bytes`, and returns all its room. The first step of a frame always fits.
    pub(super) async fn room_for(&self, bytes: usize) -> usize {
        poll_fn(|_| {
            let room = self.bytes_per_frame.get().saturating_sub(self.spent.get());
            if self.spent.get() == 0 || bytes.max(STEP_BYTES) <= room { Poll::Ready(room) } else { Poll::Pending }
        })
        .await
    }

    pub(super) fn charge(&self, bytes: usize) {
        self.spent.set(self.spent.get().saturating_add(bytes.max(STEP_BYTES)));
    }

    pub(super) async fn spend(&self, bytes: usize) {
        self.room_for(bytes).await;
        self.charge(bytes);
    }
}
