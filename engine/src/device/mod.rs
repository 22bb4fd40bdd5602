//! The device: a window or a headless context, the frame loop, and recording. The only user of winit and glutin.

mod builder;
mod capture;
mod event_loop;
mod headless;
mod lifecycle;
mod opengl;
mod options;
mod pacer;
#[cfg(test)]
mod tests;
mod translate;
mod window;
mod window_context;

pub use builder::DeviceBuilder;
pub use lifecycle::Device;
