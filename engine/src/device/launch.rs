//! Starting a program whose frame loop awaits, on a desktop or in a browser.

use super::program_loop;
use crate::base::Result;

/// Runs a program that loops on [`Device::next_frame`](super::Device::next_frame). Call it from `main`.
///
/// On a desktop it returns the program's result when that ends. In a browser it returns `Ok` at once, and the page runs
/// the program: warnings, a panic and the program's error then go to the console.
///
/// ```
/// # use marshlight::prelude::*;
/// marshlight::launch(async {
///     let device = Device::builder().driver(DriverType::Null).frame_limit(3).build()?;
///     while device.next_frame().await {
///         device.scene_manager().animate()?;
///     }
///     Ok(())
/// })?;
/// # Ok::<(), marshlight::Error>(())
/// ```
///
/// # Errors
/// That of `program`, on a desktop.
pub fn launch(program: impl Future<Output = Result<()>> + 'static) -> Result<()> {
    program_loop::launch(program)
}
