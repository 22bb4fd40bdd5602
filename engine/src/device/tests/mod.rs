//! Tests that need private access to a back end. They are here because the device is what creates one.

mod backend;
mod recorded_frames;
