//! Devices, their windows and their recordings.

mod capture;
mod lifecycle;
#[cfg(target_os = "linux")]
mod no_window;
#[cfg(target_os = "linux")]
mod window;
