//! The device: a window or a headless context, the frame loop, and recording. The only user of winit and glutin.

mod builder;
mod capture;
mod event_loop;
mod headless;
mod lifecycle;
mod pacer;
mod translate;
mod window;
mod window_context;

pub use builder::DeviceBuilder;
pub use lifecycle::Device;

use crate::base::{Error, ErrorKind};

/// OpenGL 3.3, core profile.
fn context_attributes() -> glutin::context::ContextAttributesBuilder {
    use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    ContextAttributesBuilder::new().with_context_api(api).with_profile(GlProfile::Core)
}

fn no_opengl(cause: impl std::fmt::Display) -> Error {
    let remedy = match cfg!(target_os = "linux") {
        true => "Install Mesa (on Debian and Ubuntu: `apt install libegl1 libegl-mesa0 libgl1-mesa-dri`)",
        false => "Install your graphics card's driver",
    };
    let message = format!("OpenGL 3.3 is not available: {cause}. {remedy}, or build with DriverType::Null");
    Error::new(ErrorKind::Graphics, message)
}
