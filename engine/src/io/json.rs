//! Reading JSON.

use serde::de::DeserializeOwned;

use crate::base::{Error, Place, Result};

pub(crate) fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| {
        Error::malformed(Place::Line(error.line()), error.to_string().split(" at line ").next().unwrap_or_default())
    })
}
