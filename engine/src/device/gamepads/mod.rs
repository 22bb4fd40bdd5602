//! The system's gamepads. gilrs needs libudev's headers on Linux, so there the kernel is asked directly.

#[cfg(target_os = "linux")]
mod evdev;
#[cfg(target_os = "linux")]
mod evdev_mapping;
#[cfg(not(target_os = "linux"))]
mod gilrs;

#[cfg(target_os = "linux")]
pub(super) use self::evdev::Gamepads;
#[cfg(not(target_os = "linux"))]
pub(super) use self::gilrs::Gamepads;
