//! The device: a window or a headless context, the frame loop, and recording. The only user of winit and glutin.

mod builder;
mod capture;
mod event_loop;
mod frame_limiter;
#[cfg(target_os = "linux")]
mod gamepad_mapping_linux;
#[cfg_attr(target_os = "linux", path = "gamepads_linux.rs")]
mod gamepads;
mod headless;
mod lifecycle;
#[cfg(target_os = "macos")]
mod macos_quit;
mod opengl;
mod options;
mod pacer;
mod system_clipboard;
#[cfg(test)]
mod tests;
mod translate;
#[cfg(all(unix, not(target_vendor = "apple")))]
mod wayland_data;
mod window;
mod window_context;

pub use builder::DeviceBuilder;
pub use lifecycle::Device;
