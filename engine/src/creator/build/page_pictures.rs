//! The pixels of an atlas page, and its file.

use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage, imageops};

use super::auto_atlas::{AtlasOptions, Page, PageFormat, Picture};
use crate::base::{Error, ErrorKind, Result};
use crate::video::Image;

impl PageFormat {
    /// As a texture's `content` numbers it.
    pub(super) fn index(self) -> usize {
        match self {
            Self::Png => 0,
            Self::Jpeg => 1,
            Self::WebP => 4,
        }
    }
}

impl Page {
    pub(super) fn encode(
        &self,
        options: &AtlasOptions,
        mut load: impl FnMut(&Picture) -> Result<Image>,
    ) -> Result<Vec<u8>> {
        let mut page = RgbaImage::new(self.size[0], self.size[1]);
        for picture in &self.pictures {
            let [x, y, width, height] = <[f32; 4]>::from(picture.source.rect).map(|number| number as u32);
            let mut cut = imageops::crop_imm(&load(picture)?.into_pixels(), x, y, width, height).to_image();
            if options.bleeds_contour {
                cut = with_bled_contour(&cut);
            }
            if picture.packed.rotated {
                cut = imageops::rotate90(&cut);
            }
            let (left, top) = (picture.packed.rect.x as i64, picture.packed.rect.y as i64);
            let shifts = (-1..=1).flat_map(|y| (-1..=1).map(move |x| (x, y))).filter(|_| options.bleeds_padding);
            for (x, y) in shifts {
                // The row, column or corner on that side, one texel further out.
                let span = |side: i64, length: u32| {
                    if side == 0 { (0, length) } else { (if side < 0 { 0 } else { length.max(1) - 1 }, 1) }
                };
                let ((from_x, width), (from_y, height)) = (span(x, cut.width()), span(y, cut.height()));
                let edge = imageops::crop_imm(&cut, from_x, from_y, width, height);
                imageops::replace(&mut page, &*edge, left + i64::from(from_x) + x, top + i64::from(from_y) + y);
            }
            if !options.bleeds_padding {
                imageops::replace(&mut page, &cut, left, top);
            }
        }
        write(page, options).map_err(|error| Error::new(ErrorKind::Io, format!("a page cannot be encoded: {error}")))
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
            let round = |level: &mut u8| *level = ((u16::from(*level) + step / 2) / step * step).min(255) as u8;
            page.pixels_mut().for_each(|pixel| pixel.0[..3].iter_mut().filter(|level| **level < 255).for_each(round));
            page.write_to(&mut file, ImageFormat::WebP)
        }
    }?;
    Ok(file.into_inner())
}

/// Each clear texel has the mean colour of its visible neighbours, so that filtering brings no dark fringe.
fn with_bled_contour(picture: &RgbaImage) -> RgbaImage {
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        if picture[(x, y)][3] > 0 {
            return picture[(x, y)];
        }
        let around = (y.saturating_sub(1)..=y + 1).flat_map(|y| (x.saturating_sub(1)..=x + 1).map(move |x| (x, y)));
        let visible = around.filter_map(|(x, y)| picture.get_pixel_checked(x, y)).filter(|pixel| pixel[3] > 0);
        let (sum, count) = visible
            .fold(([0; 3], 0), |(sum, count), pixel| ([0, 1, 2].map(|at| sum[at] + u32::from(pixel[at])), count + 1));
        let [r, g, b] = sum.map(|total| (total / count.max(1)) as u8);
        Rgba([r, g, b, 0])
    })
}
