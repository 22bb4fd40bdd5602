//! How a program runs on a desktop: its thread sleeps between frames.

use std::time::Instant;

use crate::base::Result;

/// Whether [`Device::run`](super::Device::run) can show frames.
pub(super) const CAN_BLOCK: bool = true;

pub(super) fn launch(program: impl Future<Output = Result<()>>) -> Result<()> {
    pollster::block_on(program)
}

pub(super) fn sleep_until(due: Instant) {
    std::thread::sleep(due.saturating_duration_since(Instant::now()));
}

pub(super) async fn wait_until(due: Instant) {
    sleep_until(due);
}
