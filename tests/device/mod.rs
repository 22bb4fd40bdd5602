//! Devices, their windows and their recordings.

mod capture;
#[cfg(target_os = "linux")]
mod desktop;
mod lifecycle;
#[cfg(target_os = "linux")]
mod no_window;
#[cfg(target_os = "linux")]
mod other_programs;
#[cfg(target_os = "linux")]
mod window;
