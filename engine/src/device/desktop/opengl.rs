//! What a window and a headless device both ask of OpenGL, and the error if it is missing.

use glutin::context::{ContextApi, ContextAttributesBuilder, GlProfile, Version};

use crate::base::{Error, ErrorKind};

/// OpenGL 3.3, core profile.
pub(super) fn context_attributes() -> ContextAttributesBuilder {
    let api = ContextApi::OpenGl(Some(Version::new(3, 3)));
    ContextAttributesBuilder::new().with_context_api(api).with_profile(GlProfile::Core)
}

pub(super) fn no_opengl(cause: impl std::fmt::Display) -> Error {
    let remedy = if cfg!(target_os = "linux") {
        "Install Mesa (on Debian and Ubuntu: `apt install libegl1 libegl-mesa0 libgl1-mesa-dri`)"
    } else {
        "Install your graphics card's driver"
    };
    let message = format!("OpenGL 3.3 is not available: {cause}. {remedy}, or build with DriverType::Null");
    Error::new(ErrorKind::Graphics, message)
}
