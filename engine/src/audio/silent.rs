//! The backend of a build without the feature `audio`: nothing is decoded, and no output opens.

use std::sync::Arc;

use super::controls::{Controls, Volume};
use crate::base::{Error, ErrorKind, Result};
use crate::io::{File, Limits};

pub(super) struct Clip;

impl Clip {
    pub(super) fn new(_file: File, _limits: &Limits, _streamed: bool) -> Result<Self> {
        Ok(Self)
    }

    pub(super) fn duration_ms(&self) -> Option<u64> {
        None
    }
}

pub(super) enum Output {}

impl Output {
    pub(super) fn open(_capture_rate: Option<u32>) -> Result<Self> {
        Err(Error::new(ErrorKind::Unsupported, "marshlight was built without its cargo feature `audio`"))
    }

    pub(super) fn play(&mut self, _clip: &Clip, _controls: &Arc<Controls>, _master: &Arc<Volume>) -> Result<()> {
        match *self {}
    }

    pub(super) fn mix(&mut self, _frames: &mut [[f32; 2]]) {
        match *self {}
    }
}
