//! glium's errors as the engine's.

use crate::base::{Error, ErrorKind};

/// Gives a function for `map_err`. `action` completes the words "OpenGL could not".
pub(super) fn failed<E: std::fmt::Display>(action: &'static str) -> impl Fn(E) -> Error {
    move |error| Error::new(ErrorKind::Graphics, format!("OpenGL could not {action}: {error}"))
}
