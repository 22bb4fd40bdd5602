//! Images of linear light, which may be brighter than white.
//!
//! A pixel is held as in a Radiance file: three 8-bit mantissas and the exponent that they share. That is a third of
//! the memory of three floats, and any GPU can read it. `shaders/include/panorama.glsl` has the same encoding.

use std::f32::consts::{PI, TAU};
use std::path::Path;

use super::image::{Image, size_or_empty};
use super::texture_file::{Decoding, decode_hdr};
use crate::base::{Color, Error, ErrorKind, Result, Vec3, vec3};
use crate::io::{FileSystem, Location};

/// A mantissa of 256 with this exponent byte would be 1.
const EXPONENT_BIAS: i32 = 128;

/// What an infinite value becomes: the largest half float, which is what has usually overflowed.
const INFINITY_STAND_IN: f32 = 65_504.0;

/// An image in memory whose pixels are linear red, green and blue with no upper bound, top row first.
///
/// Each value is kept to within 0.4% of its pixel's brightest channel. Negative values and NaN become 0.
#[derive(Clone, PartialEq, Eq)]
pub struct HdrImage(Image);

impl HdrImage {
    /// Reads a Radiance `.hdr` or an OpenEXR file. Any other [image file](super::TextureFile::load) is decoded from sRGB.
    ///
    /// # Errors
    /// As for [`TextureFile::load`](super::TextureFile::load).
    pub fn load(files: &FileSystem, path: impl AsRef<Path>) -> Result<Self> {
        Self::read(&files.locate(path.as_ref())?, Decoding::of(files))
    }

    /// Like [`load`](Self::load), for a thread that has no file system.
    pub(crate) fn read(file: &Location, decoding: Decoding) -> Result<Self> {
        decode_hdr(file.read(&decoding.limits)?.bytes(), &file.path, decoding)
    }

    /// An image from three numbers a pixel.
    ///
    /// # Errors
    /// `rgb` is not `width * height * 3` numbers long.
    pub fn from_rgb(width: u32, height: u32, rgb: &[f32]) -> Result<Self> {
        if (u64::from(width) * u64::from(height)).checked_mul(3) != Some(rgb.len() as u64) {
            let cause = format!("{} numbers are not {width}x{height} pixels of 3 each", rgb.len());
            return Err(Error::new(ErrorKind::InvalidCall, cause));
        }
        Self::from_channels((width, height), 3, rgb)
    }

    /// An image from the first three of each pixel's `channels`.
    pub(super) fn from_channels((width, height): (u32, u32), channels: usize, values: &[f32]) -> Result<Self> {
        let mut rgbe = vec![0; values.len() / channels * 4];
        for (encoded, pixel) in rgbe.as_chunks_mut().0.iter_mut().zip(values.chunks_exact(channels)) {
            *encoded = encode([pixel[0], pixel[1], pixel[2]]);
        }
        Image::from_rgba(width, height, rgbe).map(Self)
    }

    /// An image whose pixel in column x and row y is `radiance_at(x, y)`. Its size has the same limits as in
    /// [`Image::from_fn`].
    pub fn from_fn(width: u32, height: u32, mut radiance_at: impl FnMut(u32, u32) -> [f32; 3]) -> Self {
        let (width, height) = size_or_empty("HdrImage::from_fn", width, height);
        Self(Image::from_pixels(image::RgbaImage::from_fn(width, height, |x, y| encode(radiance_at(x, y)).into())))
    }

    /// A panorama, half as high as it is wide, of the light that `radiance_from` gives for each unit direction.
    pub fn from_directions(width: u32, mut radiance_from: impl FnMut(Vec3) -> [f32; 3]) -> Self {
        let height = width.div_ceil(2);
        Self::from_fn(width, height, |x, y| {
            let (east, north) = (TAU * ((x as f32 + 0.5) / width as f32 - 0.5)).sin_cos();
            let (out, up) = (PI * (y as f32 + 0.5) / height as f32).sin_cos();
            radiance_from(vec3(out * east, up, out * north))
        })
    }

    /// Width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        self.0.size()
    }

    /// Red, green and blue in column `x` and row `y`, if that is inside the image.
    pub fn pixel(&self, x: u32, y: u32) -> Option<[f32; 3]> {
        self.0.pixel(x, y).map(decode)
    }

    pub(crate) fn from_rgbe(rgbe: Image) -> Self {
        Self(rgbe)
    }

    /// The pixels as they are held, with the exponent in alpha.
    pub(crate) fn rgbe(&self) -> &Image {
        &self.0
    }

    /// Red, green, blue and an alpha of 1 for each pixel.
    pub(crate) fn to_rgba_floats(&self) -> Vec<[f32; 4]> {
        self.0.rgba().as_chunks().0.iter().map(|&pixel| decode(pixel)).map(|[r, g, b]| [r, g, b, 1.0]).collect()
    }

    /// Every value is below 2 to this power.
    pub(super) fn peak_exponent(&self) -> i32 {
        let exponents = self.0.rgba().as_chunks::<4>().0.iter().map(|pixel| pixel[3]);
        i32::from(exponents.max().unwrap_or(0)) - EXPONENT_BIAS
    }

    /// A copy of this smaller size, in which each pixel is the mean of those that it covers.
    pub(super) fn reduced(&self, (width, height): (u32, u32)) -> Self {
        let (old_width, old_height) = self.size();
        let pixels = self.0.rgba().as_chunks().0;
        let span = |index: u32, new: u32, old: u32| {
            let edge = |index: u32| (u64::from(index) * u64::from(old) / u64::from(new)) as usize;
            edge(index)..edge(index + 1)
        };
        Self::from_fn(width, height, |x, y| {
            let columns = span(x, width, old_width);
            let rows = span(y, height, old_height);
            let share = 1.0 / (columns.len() * rows.len()) as f32;
            let mut mean = [0.0; 3];
            for row in rows {
                for &pixel in &pixels[row * old_width as usize..][columns.clone()] {
                    let [r, g, b] = decode(pixel);
                    mean = [mean[0] + r * share, mean[1] + g * share, mean[2] + b * share];
                }
            }
            mean
        })
    }
}

/// Decodes the colours from sRGB, and ignores alpha.
impl From<&Image> for HdrImage {
    fn from(image: &Image) -> Self {
        let linear: [f32; 256] = std::array::from_fn(|level| Color::gray(level as f32 / 255.0).to_linear()[0]);
        let mut pixels = image.clone().into_pixels();
        for image::Rgba(pixel) in pixels.pixels_mut() {
            *pixel = encode([linear[pixel[0] as usize], linear[pixel[1] as usize], linear[pixel[2] as usize]]);
        }
        Self(Image::from_pixels(pixels))
    }
}

fn encode([r, g, b]: [f32; 3]) -> [u8; 4] {
    let usable = |value: f32| match value {
        f32::INFINITY => INFINITY_STAND_IN,
        0.0.. => value.min(1e30),
        _ => 0.0,
    };
    let [r, g, b] = [usable(r), usable(g), usable(b)];
    let brightest = r.max(g).max(b);
    if brightest < 1e-30 {
        return [0; 4];
    }
    // The factor moves a mantissa that would round up to 256 on to the next exponent.
    let exponent = ((brightest * (256.0 / 255.5)).to_bits() >> 23) as u8 + 2;
    let scale = 1.0 / mantissa_unit(exponent);
    [(r * scale + 0.5) as u8, (g * scale + 0.5) as u8, (b * scale + 0.5) as u8, exponent]
}

fn decode([r, g, b, exponent]: [u8; 4]) -> [f32; 3] {
    let unit = mantissa_unit(exponent);
    [r as f32 * unit, g as f32 * unit, b as f32 * unit]
}

/// 2 to the power of `exponent - 136`, or 0 where that is too small for a normal float.
fn mantissa_unit(exponent: u8) -> f32 {
    f32::from_bits((exponent.saturating_sub(9) as u32) << 23)
}

impl std::fmt::Debug for HdrImage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (width, height) = self.size();
        write!(f, "HdrImage({width}x{height})")
    }
}
