//! Composing the image of an AutoAtlas page, and encoding its file.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage, imageops};

use super::auto_atlas::{AtlasOptions, PackedFrame, Page, PageFormat};
use crate::base::{Error, ErrorKind, Result};
use crate::video::Image;

impl PageFormat {
    /// The format's index in `IMAGE_EXTENSIONS`, by which a texture's `content` names it.
    pub(super) fn index(self) -> usize {
        match self {
            Self::Png => 0,
            Self::Jpeg => 1,
            Self::WebP => 4,
        }
    }
}

impl Page {
    /// The page's file. `load` gives the source image of a frame.
    pub(super) fn encode(&self, mut load: impl FnMut(&PackedFrame) -> Result<Image>) -> Result<Vec<u8>> {
        let mut page = RgbaImage::new(self.size[0], self.size[1]);
        for frame in &self.frames {
            let [x, y, width, height] = <[f32; 4]>::from(frame.source.rect).map(|number| number as u32);
            let mut trimmed = imageops::crop_imm(&load(frame)?.into_pixels(), x, y, width, height).to_image();
            if self.options.bleeds_contour {
                trimmed = bleed_contour(&trimmed);
            }
            if frame.packed.rotated {
                trimmed = imageops::rotate90(&trimmed);
            }
            let left = frame.packed.rect.x as i64;
            let top = frame.packed.rect.y as i64;
            if self.options.bleeds_padding {
                paste_extruded(&mut page, &trimmed, left, top);
            } else {
                imageops::replace(&mut page, &trimmed, left, top);
            }
        }
        write(page, &self.options)
            .map_err(|error| Error::new(ErrorKind::Io, format!("a page cannot be encoded: {error}")))
    }
}

/// Copies `image` onto `page`, and repeats its outer rows, columns and corners one texel further out.
fn paste_extruded(page: &mut RgbaImage, image: &RgbaImage, left: i64, top: i64) {
    // The texels along one axis that are copied with a shift of -1, 0 or 1.
    let part = |shift: i64, length: u32| match shift {
        ..0 => 0..1,
        0 => 0..length,
        1.. => length.max(1) - 1..length.max(1),
    };
    for shift_y in -1..=1 {
        for shift_x in -1..=1 {
            let columns = part(shift_x, image.width());
            let rows = part(shift_y, image.height());
            let source = imageops::crop_imm(image, columns.start, rows.start, columns.len() as u32, rows.len() as u32);
            let x = left + i64::from(columns.start) + shift_x;
            let y = top + i64::from(rows.start) + shift_y;
            imageops::replace(page, &*source, x, y);
        }
    }
}

fn write(mut page: RgbaImage, options: &AtlasOptions) -> image::ImageResult<Vec<u8>> {
    let mut file = std::io::Cursor::new(Vec::new());
    match options.format {
        PageFormat::Png => page.write_to(&mut file, ImageFormat::Png),
        PageFormat::Jpeg => DynamicImage::from(page)
            .into_rgb8()
            .write_with_encoder(JpegEncoder::new_with_quality(&mut file, options.quality.max(1))),
        PageFormat::WebP => {
            // The encoder is lossless, so quality is traded for size by rounding the colours first.
            let step = 1 + u16::from(100 - options.quality) / 8;
            for pixel in page.pixels_mut() {
                for level in pixel.0[..3].iter_mut().filter(|level| **level < 255) {
                    *level = ((u16::from(*level) + step / 2) / step * step).min(255) as u8;
                }
            }
            page.write_to(&mut file, ImageFormat::WebP)
        }
    }?;
    Ok(file.into_inner())
}

/// Gives each transparent texel the mean colour of its visible neighbours, so that filtering brings no dark fringe.
fn bleed_contour(image: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        if image[(x, y)][3] > 0 {
            return image[(x, y)];
        }
        let around = (y.saturating_sub(1)..=y + 1).flat_map(|y| (x.saturating_sub(1)..=x + 1).map(move |x| (x, y)));
        let mut sum = [0; 3];
        let mut count = 0;
        for pixel in around.filter_map(|(x, y)| image.get_pixel_checked(x, y)).filter(|pixel| pixel[3] > 0) {
            sum = [0, 1, 2].map(|channel| sum[channel] + u32::from(pixel[channel]));
            count += 1;
        }
        let [r, g, b] = sum.map(|total| (total / count.max(1)) as u8);
        Rgba([r, g, b, 0])
    })
}
