//! How a program runs on a desktop: its thread sleeps between frames.

use std::time::Instant;

use crate::base::Result;

/// Whether [`Device::run`](crate::device::Device::run) can show frames.
pub(in crate::device) const CAN_BLOCK: bool = true;

pub(in crate::device) fn launch(program: impl Future<Output = Result<()>>) -> Result<()> {
    pollster::block_on(program)
}

pub(in crate::device) fn sleep_until(due: Instant) {
    std::thread::sleep(due.saturating_duration_since(Instant::now()));
}

pub(in crate::device) async fn wait_until(due: Instant) {
    sleep_until(due);
}
