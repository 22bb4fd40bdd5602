//! Comparing a frame with a stored picture.

use std::path::Path;

use crate::io::FileSystem;
use crate::video::Image;

const UPDATE_VARIABLE: &str = "MARSHLIGHT_UPDATE_PICTURES";

/// How far two pictures may differ. It counts pixels, because a mean difference would hide a small missing object.
///
/// The default allows for another GPU's edges and filtering: 24 levels, in one pixel of 500.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PictureTolerance {
    levels: u8,
    share: f64,
}

impl PictureTolerance {
    /// No difference at all.
    pub const EXACT: Self = Self::new(0, 0.0);

    /// At most `share` of the pixels, from 0 to 1, may be off by more than `levels` of 255 in any channel.
    pub const fn new(levels: u8, share: f64) -> Self {
        Self { levels, share }
    }

    /// Whether `actual` is of `expected`'s size and this near to it.
    pub fn accepts(self, actual: &Image, expected: &Image) -> bool {
        self.objection(actual, expected).is_none()
    }

    fn objection(self, actual: &Image, expected: &Image) -> Option<String> {
        if actual.size() != expected.size() {
            return Some(format!("its size is {:?}, not {:?}", actual.size(), expected.size()));
        }
        let pairs = actual.rgba().chunks_exact(4).zip(expected.rgba().chunks_exact(4));
        let allowed = (pairs.len() as f64 * self.share) as usize;
        let differing = pairs.filter(|(a, b)| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > self.levels)).count();
        let levels = self.levels;
        (differing > allowed)
            .then(|| format!("{differing} pixels are off by more than {levels} levels, and {allowed} may be"))
    }
}

impl Default for PictureTolerance {
    fn default() -> Self {
        Self::new(24, 0.002)
    }
}

/// Asserts that `actual` looks like the picture in the file `stored`.
///
/// If not, or if there is no such file, `actual` is saved beside it as `NAME.actual.png`, to look at. With the
/// environment variable `MARSHLIGHT_UPDATE_PICTURES=1` it is saved as `stored` instead, and the assertion holds.
#[track_caller]
pub fn assert_picture(actual: &Image, stored: impl AsRef<Path>, tolerance: PictureTolerance) {
    let stored = stored.as_ref();
    let objection = match Image::load(&FileSystem::new(), stored) {
        Ok(expected) => tolerance.objection(actual, &expected),
        Err(error) => Some(error.cause().to_owned()),
    };
    let Some(objection) = objection else { return };
    let is_update = std::env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
    let copy = if is_update { stored.to_owned() } else { stored.with_extension("actual.png") };
    let remedy = match actual.save(&copy) {
        Ok(()) if is_update => return,
        Ok(()) => format!("Look at {}; if it is right, run again with {UPDATE_VARIABLE}=1", copy.display()),
        Err(error) => error.to_string(),
    };
    panic!("the picture is not like {}: {objection}. {remedy}", stored.display());
}
