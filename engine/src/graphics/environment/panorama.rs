//! An environment's pixels, with all the preparation that needs no GPU. It can be made on any thread.

use crate::graphics::HdrImage;

/// The largest panorama that a cube map is made from: about one pixel for each texel of its sharpest level.
const MAX_SOURCE_SIZE: (u32, u32) = (1024, 512);

/// Half floats reach just below 2 to the 16th.
const MAX_HALF_FLOAT_EXPONENT: i32 = 15;

/// An equirectangular image, and smaller copies of it.
pub(crate) struct Panorama {
    /// The image, and then copies that are each half as large, down to `MAX_SOURCE_SIZE`. Never empty.
    levels: Vec<HdrImage>,
    /// The cube map holds radiance divided by this, so that the brightest sun fits in half floats.
    pub(crate) radiance_scale: f32,
}

impl Panorama {
    pub(crate) fn new(image: HdrImage) -> Self {
        let mut levels = Vec::new();
        let mut level = image;
        loop {
            let (width, height) = level.size();
            let halve = |side: u32, max: u32| if side > max { side.div_ceil(2) } else { side };
            let size = (halve(width, MAX_SOURCE_SIZE.0), halve(height, MAX_SOURCE_SIZE.1));
            if size == level.size() || width == 0 || height == 0 {
                break;
            }
            let smaller = level.reduced(size);
            levels.push(std::mem::replace(&mut level, smaller));
        }
        let radiance_scale = 2_f32.powi((level.peak_exponent() - MAX_HALF_FLOAT_EXPONENT).clamp(-40, 40));
        levels.push(level);
        Self { levels, radiance_scale }
    }

    /// The image at its full size.
    pub(crate) fn image(&self) -> &HdrImage {
        &self.levels[0]
    }

    pub(crate) fn smallest(&self) -> &HdrImage {
        &self.levels[self.levels.len() - 1]
    }

    /// From the largest to the smallest.
    pub(crate) fn levels(&self) -> &[HdrImage] {
        &self.levels
    }
}
