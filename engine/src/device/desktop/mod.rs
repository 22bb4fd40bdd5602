//! The device on Linux, Windows and macOS: its window, or a headless context. The only user of winit and glutin.

mod event_loop;
mod frame_limiter;
pub(super) mod headless;
#[cfg(target_os = "macos")]
mod macos_quit;
mod opengl;
pub(super) mod program_loop;
mod system_clipboard;
mod translate;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod wayland_data;
pub(super) mod window;
mod window_context;
