//! What the decoders of all containers share: the input file, and decoding the base level that a header describes.

use std::fmt::Display;
use std::path::Path;

use image::DynamicImage;
use image::metadata::Orientation;

use super::pixel_format::PixelLayout;
use super::{Container, PixelFormat, TextureFile};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::graphics::Image;
use crate::io::Limits;

/// The input of a decoder: a file's content, with any gzip or CCZ wrapper removed.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) path: &'a Path,
    pub(super) limits: &'a Limits,
}

/// A container's description of the base mip level of its first image.
pub(super) struct Header {
    pub(super) container: Container,
    pub(super) pixel_layout: PixelLayout,
    pub(super) size: (u32, u32),
    pub(super) data_offset: usize,
    /// Uncompressed rows are padded to a multiple of this many bytes.
    pub(super) row_alignment: u64,
    pub(super) mip_levels: u32,
    pub(super) premultiplied: bool,
}

impl Header {
    /// A header for one level, with straight alpha and unpadded rows.
    pub(super) fn new(container: Container, pixel_layout: PixelLayout, size: (u32, u32), data_offset: usize) -> Self {
        Self { container, pixel_layout, size, data_offset, row_alignment: 1, mip_levels: 1, premultiplied: false }
    }
}

impl<'a> Source<'a> {
    /// The first `SIZE` bytes of the file.
    pub(super) fn header<const SIZE: usize>(self) -> Result<&'a [u8; SIZE]> {
        self.bytes.first_chunk().ok_or_else(|| self.truncated("header"))
    }

    pub(super) fn truncated(self, part: impl Display) -> Error {
        Error::malformed(Place::Offset(self.bytes.len() as u64), format!("the {part} is truncated"))
    }

    pub(super) fn check_size(self, (width, height): (u32, u32)) -> Result<()> {
        if width == 0 || height == 0 {
            return Err(Error::malformed(Place::Offset(0), "the header gives the picture no pixels"));
        }
        self.limits.check_image_size((width, height))
    }

    /// Decodes the level that `header` describes, from the file's own bytes.
    pub(super) fn decode_level(self, header: Header) -> Result<TextureFile> {
        self.decode_data(self.bytes.get(header.data_offset..).unwrap_or_default(), header)
    }

    /// Decodes the level that `header` describes from the start of `data`, for a level that had to be decompressed or
    /// byte-swapped first.
    pub(super) fn decode_data(self, data: &[u8], header: Header) -> Result<TextureFile> {
        let Header { container, pixel_layout, size, data_offset, row_alignment, mip_levels, premultiplied } = header;
        self.check_size(size)?;
        let needed = pixel_layout.level_bytes(size, row_alignment);
        let Some(level) = usize::try_from(needed).ok().and_then(|needed| data.get(..needed)) else {
            return Err(self.truncated(format!("pixel data, which has {} of its {needed} bytes,", data.len())));
        };
        let image = pixel_layout.decode(level, size, data_offset)?;
        let pixel_format = pixel_layout.pixel_format();
        if matches!(pixel_format, PixelFormat::Float | PixelFormat::Bc6h) {
            self.warn_hdr_clamped();
        }
        let mip_levels = mip_levels.max(1);
        Ok(TextureFile { pixel_format, mip_levels, premultiplied, ..TextureFile::plain(image, container) })
    }

    pub(super) fn warn_hdr_clamped(self) {
        log::warn!("{}: its floating-point colours are cut to the range from 0 to 1", self.path.display());
    }

    /// Warns that the file holds more than one image. `what` says what it is, such as "a cube map".
    pub(super) fn warn_first_image_only(self, what: &str) {
        log::warn!("{}: this is {what}, of which only the first picture is taken", self.path.display());
    }

    /// Warns if any of these counts is above 1.
    pub(super) fn warn_if_several_images(self, ImageCount { faces, layers, depth }: ImageCount) {
        if faces > 1 {
            self.warn_first_image_only("a cube map");
        } else if layers > 1 {
            self.warn_first_image_only("an array of textures");
        } else if depth > 1 {
            self.warn_first_image_only("a volume texture");
        }
    }
}

/// How many cube faces, array layers and depth slices a file holds. Only the first image is decoded.
pub(super) struct ImageCount {
    pub(super) faces: u32,
    pub(super) layers: u32,
    pub(super) depth: u32,
}

/// The little-endian `u32` at `offset`, or 0 past the end.
pub(super) fn u32_at(bytes: &[u8], offset: usize) -> u32 {
    bytes.get(offset..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_le_bytes(*word))
}

pub(super) fn unknown_format(offset: u64, name: impl Display) -> Error {
    let cause = format!(
        "pixel format {name} is not read; uncompressed ones, BC1 to BC7, ETC1, ETC2, EAC, ASTC, ATC and PVRTC 1 are"
    );
    Error::new(ErrorKind::Unsupported, cause).at(Place::Offset(offset))
}

/// Flips or rotates `image` so that its top row and its left column come first.
pub(super) fn reorient(image: Image, orientation: Orientation) -> Result<Image> {
    let mut pixels = DynamicImage::from(image.into_pixels());
    pixels.apply_orientation(orientation);
    Image::from_rgba(pixels.width(), pixels.height(), pixels.into_bytes())
}

/// The orientation of a file whose columns run right to left (`flip_horizontal`), or whose rows run bottom to top
/// (`flip_vertical`).
pub(super) fn orientation_from_flips(flip_horizontal: bool, flip_vertical: bool) -> Orientation {
    match (flip_horizontal, flip_vertical) {
        (false, false) => Orientation::NoTransforms,
        (true, false) => Orientation::FlipHorizontal,
        (false, true) => Orientation::FlipVertical,
        (true, true) => Orientation::Rotate180,
    }
}
