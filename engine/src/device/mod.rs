//! The device: a window or a headless context, the frame loop, and recording. The only user of winit and glutin.

#[cfg(target_family = "wasm")]
mod browser;
mod builder;
mod capture;
#[cfg(not(target_family = "wasm"))]
mod event_loop;
#[cfg(not(target_family = "wasm"))]
mod frame_limiter;
#[cfg(target_os = "linux")]
mod gamepad_mapping_linux;
#[cfg_attr(target_os = "linux", path = "gamepads_linux.rs")]
mod gamepads;
#[cfg(not(target_family = "wasm"))]
mod headless;
mod launch;
mod lifecycle;
#[cfg(target_os = "macos")]
mod macos_quit;
#[cfg(not(target_family = "wasm"))]
mod opengl;
mod options;
mod pacer;
#[cfg(not(target_family = "wasm"))]
#[path = "desktop_loop.rs"]
mod program_loop;
#[cfg(not(target_family = "wasm"))]
mod system_clipboard;
#[cfg(test)]
mod tests;
#[cfg(not(target_family = "wasm"))]
mod translate;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod wayland_data;
#[cfg(not(target_family = "wasm"))]
mod window;
#[cfg(not(target_family = "wasm"))]
mod window_context;

#[cfg(target_family = "wasm")]
use browser::{headless, program_loop, window};
pub use builder::DeviceBuilder;
pub use launch::launch;
pub use lifecycle::Device;
