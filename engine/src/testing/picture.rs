//! Golden-image tests: comparing a screenshot with a stored reference image.

use std::path::Path;

use crate::io::FileSystem;
use crate::video::Image;

const UPDATE_VARIABLE: &str = "MARSHLIGHT_UPDATE_PICTURES";

/// How far two images may differ. It counts differing pixels, because a mean difference would hide a small missing
/// object.
///
/// The default allows for another GPU's rasterisation and filtering: one pixel in 500 may be off by more than 24
/// levels.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureTolerance {
    levels: u8,
    share: f64,
}

impl PictureTolerance {
    /// A tolerance that accepts only identical images.
    pub const EXACT: Self = Self::new(0, 0.0);

    /// A tolerance under which a fraction `share` of the pixels, from 0 to 1, may be off by more than `levels` of 255
    /// in any channel.
    pub const fn new(levels: u8, share: f64) -> Self {
        Self { levels, share }
    }

    /// Whether `actual` has the same size as `expected`, and differs from it by no more than this tolerance.
    pub fn accepts(self, actual: &Image, expected: &Image) -> bool {
        self.mismatch(actual, expected).is_none()
    }

    /// Describes how the images differ. `None` if they match within this tolerance.
    fn mismatch(self, actual: &Image, expected: &Image) -> Option<String> {
        if actual.size() != expected.size() {
            return Some(format!("its size is {:?}, not {:?}", actual.size(), expected.size()));
        }
        let pairs = actual.rgba().chunks_exact(4).zip(expected.rgba().chunks_exact(4));
        let allowed = (pairs.len() as f64 * self.share) as usize;
        let differing = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > self.levels)).count();
        let levels = self.levels;
        if differing <= allowed {
            return None;
        }
        Some(format!("{differing} pixels are off by more than {levels} levels, and {allowed} may be"))
    }
}

impl Default for PictureTolerance {
    fn default() -> Self {
        Self::new(24, 0.002)
    }
}

/// Asserts that `actual` matches the reference image in the file `stored`, within `tolerance`.
///
/// On a mismatch, or if the file is missing, `actual` is saved beside it as `NAME.actual.png` for inspection. With the
/// environment variable `MARSHLIGHT_UPDATE_PICTURES=1`, `actual` replaces `stored` instead, and the assertion passes.
#[track_caller]
pub fn assert_picture(actual: &Image, stored: impl AsRef<Path>, tolerance: PictureTolerance) {
    let stored = stored.as_ref();
    let mismatch = match Image::load(&FileSystem::new(), stored) {
        Ok(expected) => tolerance.mismatch(actual, &expected),
        Err(error) => Some(error.cause().to_owned()),
    };
    let Some(mismatch) = mismatch else { return };
    let is_update = std::env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
    let output_path = if is_update { stored.to_owned() } else { stored.with_extension("actual.png") };
    let advice = match actual.save(&output_path) {
        Ok(()) if is_update => return,
        Ok(()) => format!("Look at {}; if it is right, run again with {UPDATE_VARIABLE}=1", output_path.display()),
        Err(error) => error.to_string(),
    };
    panic!("the picture is not like {}: {mismatch}. {advice}", stored.display());
}
