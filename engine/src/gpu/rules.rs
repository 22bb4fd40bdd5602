//! How a back end reports a call that breaks a rule of the trait. Such an error is a bug in the renderer.

use crate::base::{Error, ErrorKind, Result};

/// Fails with `rule`, which states what the caller must do, unless `holds`.
#[inline]
pub(super) fn require(holds: bool, rule: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(broken(rule)) }
}

#[cold]
pub(super) fn broken(rule: &'static str) -> Error {
    Error::new(ErrorKind::Graphics, format!("the back end was misused: {rule}"))
}
