//! What a failed swap of a window's buffers means.
//!
//! A swap may fail for a moment, as while a monitor is unplugged, and then only that frame is dropped. When swaps keep
//! failing, the window or the context is gone, and the program must hear of it.

use std::cell::{Cell, RefCell};

use super::errors::failed;
use crate::base::Result;

/// How many swaps in a row may fail before a failure is an error.
const MAX_DROPPED_FRAMES: u32 = 30;

#[derive(Default)]
pub(super) struct SwapLog {
    failures_in_a_row: Cell<u32>,
    last_cause: RefCell<String>,
}

impl SwapLog {
    pub(super) fn record(&self, outcome: Result<(), String>) {
        let Err(cause) = outcome else { return self.failures_in_a_row.set(0) };
        if self.failures_in_a_row.get() == 0 {
            log::warn!("a frame was not shown: {cause}");
        }
        self.failures_in_a_row.set(self.failures_in_a_row.get().saturating_add(1));
        self.last_cause.replace(cause);
    }

    /// Fails while swaps keep failing.
    pub(super) fn check(&self) -> Result<()> {
        if self.failures_in_a_row.get() > MAX_DROPPED_FRAMES {
            return Err(failed("show the frame")(self.last_cause.borrow()));
        }
        Ok(())
    }
}
