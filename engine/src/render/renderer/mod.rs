//! The [`Renderer`]: the state of the frame in progress, and the calls that passes and the driver draw with.
//!
//! Drawing can run user code (a shader's callback, a canvas's custom command, the closure of a render target), and that
//! code can draw again or close the device. So every method takes `&self`, and none holds a borrow while user code
//! runs.

mod drawing;
mod frames;
mod hdr;
mod offscreen;
mod resources;
mod state;
mod uploads;

pub(super) use hdr::HdrDrawing;
pub(crate) use state::Renderer;
