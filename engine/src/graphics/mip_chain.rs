//! Mipmaps that are computed on any thread. OpenGL makes a whole chain in one call, which no frame budget can cut up.

use std::sync::LazyLock;

use image::{Rgba, RgbaImage};

use super::{ColorSpace, Image};
use crate::base::Color;

/// The steps of the table that encodes linear light. Each is less than a tenth of the darkest sRGB level.
const LINEAR_STEPS: usize = 1 << 16;

static SRGB_TO_LINEAR: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| Color::rgb8(level as u8, 0, 0).to_linear()[0]));

static LINEAR_TO_SRGB: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let encode = |step| Color::from_linear([step as f32 / LINEAR_STEPS as f32, 0.0, 0.0, 1.0]).to_rgba8()[0];
    (0..=LINEAR_STEPS).map(encode).collect()
});

/// The pixels of a static texture, ready to be copied to the GPU.
pub(crate) struct MipChain {
    /// From the full size down to one texel. An empty image has only level 0.
    pub(crate) levels: Vec<Image>,
    pub(crate) color_space: ColorSpace,
    pub(crate) premultiplied: bool,
    pub(crate) is_opaque: bool,
}

impl MipChain {
    /// `space` is the one that the texture is expected to be read in. Premultiplied colours always start as stored.
    pub(crate) fn new(image: Image, space: ColorSpace, premultiplied: bool) -> Self {
        let color_space = if premultiplied { ColorSpace::Stored } else { space };
        let is_opaque = image.is_opaque();
        let next = |level: &Image| {
            let (width, height) = level.size();
            (width.min(height) > 0 && width.max(height) > 1).then(|| halved(level, color_space))
        };
        Self { levels: std::iter::successors(Some(image), next).collect(), color_space, premultiplied, is_opaque }
    }
}

/// The two source texels that a bilinear filter reads along one axis, and the weight of the second.
struct Tap {
    first: usize,
    second: usize,
    weight: f32,
}

fn taps(source_size: u32) -> Vec<Tap> {
    let size = (source_size / 2).max(1);
    let tap = |index: u32| {
        let center = (f64::from(index) + 0.5) * f64::from(source_size) / f64::from(size) - 0.5;
        let first = center as usize;
        Tap { first, second: (first + 1).min(source_size as usize - 1), weight: center.fract() as f32 }
    };
    (0..size).map(tap).collect()
}

/// Samples `image` bilinearly at the centre of each smaller texel, as drivers do. For even sides that is a box filter.
fn halved(image: &Image, space: ColorSpace) -> Image {
    let (width, height) = image.size();
    let columns = taps(width);
    let rows = taps(height);
    let texels = image.rgba().as_chunks::<4>().0;
    let (to_linear, to_srgb) = (&*SRGB_TO_LINEAR, &*LINEAR_TO_SRGB);
    Image::from_pixels(RgbaImage::from_fn(columns.len() as u32, rows.len() as u32, |x, y| {
        let column = &columns[x as usize];
        let row = &rows[y as usize];
        let pair = |row: usize| [column.first, column.second].map(|column| texels[row * width as usize + column]);
        let (upper, lower) = (pair(row.first), pair(row.second));
        Rgba(std::array::from_fn(|channel| {
            let is_encoded = space == ColorSpace::Srgb && channel < 3;
            let value = |texel: [u8; 4]| {
                if is_encoded { to_linear[usize::from(texel[channel])] } else { f32::from(texel[channel]) }
            };
            let mix = |a: f32, b: f32, weight: f32| a + (b - a) * weight;
            let across = |[left, right]: [[u8; 4]; 2]| mix(value(left), value(right), column.weight);
            let mean = mix(across(upper), across(lower), row.weight);
            if is_encoded { to_srgb[(mean * LINEAR_STEPS as f32 + 0.5) as usize] } else { (mean + 0.5) as u8 }
        }))
    }))
}
