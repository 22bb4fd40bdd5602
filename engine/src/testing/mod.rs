//! Helpers for testing animators, reference counts and screenshots. The assertions panic, as `assert!` does.
//!
//! [`Animator::step`](crate::scene::Animator::step) runs an animator with no device. [`AnimatorCheck`] builds on it:
//!
//! ```
//! use marshlight::prelude::*;
//! use marshlight::testing::AnimatorCheck;
//!
//! let rise = || Animator::from_fn(|node, time_ms| node.set_position([0.0, (time_ms % 3000) as f32 / 100.0, 0.0]));
//! AnimatorCheck::new(rise).assert_all();
//! ```
//!
//! An animator that moves by a fixed amount each frame does not pass:
//!
//! ```should_panic
//! # use marshlight::{prelude::*, testing::AnimatorCheck};
//! let creep = || Animator::from_fn(|node, _| node.translate([0.0, 0.1, 0.0]));
//! AnimatorCheck::new(creep).assert_same_at_any_frame_rate();
//! ```

mod animator_check;
mod picture;
mod pose;
mod run;
mod simulation_check;
mod trial;

pub use animator_check::AnimatorCheck;
pub use picture::{PictureTolerance, assert_picture};

use cgmath::InnerSpace;

use crate::base::{Color, IntoVec3, LiveObjects, Result};
use crate::device::Device;

/// Sets the device's clock, and then animates and draws one frame of its scene over black.
///
/// # Errors
/// As for [`SceneManager::draw_all`](crate::scene::SceneManager::draw_all).
pub fn draw_frame_at(device: &Device, time_ms: u64) -> Result<()> {
    let driver = device.video_driver();
    device.timer().set_time_ms(time_ms);
    driver.begin_scene(Color::BLACK)?;
    device.scene_manager().draw_all()?;
    driver.end_scene()
}

/// Asserts that two points are within 0.001 of each other, or within a millionth of their distance from the origin.
#[track_caller]
pub fn assert_near(actual: impl IntoVec3, expected: impl IntoVec3) {
    let actual = actual.into_vec3();
    let expected = expected.into_vec3();
    let tolerance = (expected.magnitude() * 1e-6).max(1e-3);
    assert!((actual - expected).magnitude() <= tolerance, "{actual:?} is not near {expected:?}");
}

/// A leak check: runs `work`, and asserts that every counted object that it made has been destroyed. The failure
/// message lists the survivors.
#[track_caller]
pub fn assert_nothing_left_alive(work: impl FnOnce()) {
    let before = LiveObjects::now();
    work();
    let survivors = LiveObjects::since(&before);
    assert!(survivors.is_empty(), "these are still alive:\n{survivors}");
}
