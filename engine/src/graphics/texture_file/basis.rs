//! Basis Universal, in a KTX 2 file or a `.basis` file, through the basisu crate.

use basisu::{DecodeFlags, TargetFormat, Transcoder, VideoState};

use super::pixel_format::PixelLayout;
use super::source::{ImageCount, Source, orientation_from_flips, reorient, u32_at};
use super::uncompressed::ChannelType;
use super::{Container, PixelFormat, TextureFile};
use crate::base::{Error, ErrorKind, Place, Result};
use crate::graphics::Image;

/// The signature `sB`, followed by the format's version, 0x13.
pub(super) const SIGNATURE: &[u8] = b"sB\x13\0";
const HEADER_BYTES: usize = 77;
// The counts of slices and of images are 24-bit numbers.
const SLICE_COUNT_OFFSET: usize = 14;
const IMAGE_COUNT_OFFSET: usize = 17;
const FLAGS_OFFSET: usize = 21;

pub(super) fn decode(source: Source<'_>) -> Result<TextureFile> {
    const SLICE_DESCRIPTOR_BYTES: usize = 23;
    const IS_Y_FLIPPED: u8 = 2;
    let header = source.header::<HEADER_BYTES>()?;
    let [slices, images] = [SLICE_COUNT_OFFSET, IMAGE_COUNT_OFFSET].map(|at| u32_at(header, at) & 0xFF_FFFF);
    // The transcoder allocates memory for every slice that the header claims, so check the claim first.
    if slices as usize > source.bytes.len() / SLICE_DESCRIPTOR_BYTES {
        return Err(source.truncated("list of slices"));
    }
    source.warn_if_several_images(ImageCount { faces: 1, layers: images, depth: 1 });
    let mut file = transcode(source, Container::Basis)?;
    file.image = reorient(file.image, orientation_from_flips(false, header[FLAGS_OFFSET] & IS_Y_FLIPPED != 0))?;
    Ok(file)
}

/// Transcodes the base level of the first image to RGBA. HDR data goes through half floats, and is clamped.
pub(super) fn transcode(source: Source<'_>, container: Container) -> Result<TextureFile> {
    let transcoder = Transcoder::new(source.bytes).map_err(convert_error)?;
    let level = transcoder.image_level_info(0).map_err(convert_error)?;
    let size = (level.width, level.height);
    source.check_size(size)?;
    let (block_width, block_height) = transcoder.source_format().block_dims();
    if level.num_blocks_x > level.width.div_ceil(block_width)
        || level.num_blocks_y > level.height.div_ceil(block_height)
    {
        // A `.basis` file stores its block counts separately from its pixel size, so they need a check of their own.
        source.check_size((level.num_blocks_x * block_width, level.num_blocks_y * block_height))?;
    }
    let transcode_first_image = |target| {
        let pixels = if transcoder.is_video() {
            transcoder.transcode_video_frame(&mut VideoState::default(), 0, 0, target, DecodeFlags::NONE)
        } else {
            transcoder.transcode(0, target, DecodeFlags::NONE)
        };
        pixels.map_err(convert_error)
    };
    let image = match PixelLayout::channels("r16g16b16a16", ChannelType::Float) {
        Some(half_floats) if !transcoder.supports(TargetFormat::Rgba32) => {
            source.limits.check_image_bytes(half_floats.level_bytes(size, 1))?;
            source.warn_hdr_clamped();
            half_floats.decode(&transcode_first_image(TargetFormat::RgbaHalf)?, size, 0)?
        }
        _ => Image::from_rgba(level.width, level.height, transcode_first_image(TargetFormat::Rgba32)?)?,
    };
    let mip_levels = transcoder.level_count().max(1);
    Ok(TextureFile { pixel_format: PixelFormat::Basis, mip_levels, ..TextureFile::plain(image, container) })
}

fn convert_error(error: basisu::Error) -> Error {
    if let basisu::Error::Unsupported { source, .. } = error {
        return Error::new(ErrorKind::Unsupported, format!("Basis Universal's {source:?} is not read"));
    }
    Error::malformed(Place::Offset(0), "the Basis Universal data is truncated or damaged")
}
