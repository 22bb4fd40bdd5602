//! The ways in which PVR and PKM files store pixels.

use crate::base::{Error, ErrorKind, Result};
use crate::video::Image;

/// How a file stores its pixels. All become 8-bit RGBA as they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names explain themselves")]
pub enum PixelFormat {
    Rgba8888,
    Bgra8888,
    Rgba4444,
    Rgba5551,
    Rgb888,
    Rgb565,
    I8,
    Ai88,
    A8,
    Pvrtc2,
    Pvrtc4,
    Etc1,
}

type BlockDecoder = fn(&[u8], usize, usize, &mut [u32]) -> Result<(), &'static str>;

impl PixelFormat {
    pub(super) fn bytes_of(self, size: (u32, u32)) -> u64 {
        let bits = match self {
            Self::Rgba8888 | Self::Bgra8888 => 32,
            Self::Rgb888 => 24,
            Self::Rgba4444 | Self::Rgba5551 | Self::Rgb565 | Self::Ai88 => 16,
            Self::I8 | Self::A8 => 8,
            Self::Pvrtc4 | Self::Etc1 => 4,
            Self::Pvrtc2 => 2,
        };
        let (width, height) = self.stored_size(size);
        width.saturating_mul(height).saturating_mul(bits) / 8
    }

    /// Whole blocks, and of PVRTC at least two by two.
    fn stored_size(self, (width, height): (u32, u32)) -> (u64, u64) {
        let padded = |side: u32, block: u64, least: u64| u64::from(side).div_ceil(block).max(least) * block;
        match self {
            Self::Pvrtc2 => (padded(width, 8, 2), padded(height, 4, 2)),
            Self::Pvrtc4 => (padded(width, 4, 2), padded(height, 4, 2)),
            Self::Etc1 => (padded(width, 4, 1), padded(height, 4, 1)),
            _ => (width.into(), height.into()),
        }
    }

    /// `data` is [`bytes_of`](Self::bytes_of) long.
    pub(super) fn decode(self, data: &[u8], size: (u32, u32)) -> Result<Image> {
        let rgba = match self {
            Self::Rgba8888 => data.to_vec(),
            Self::Bgra8888 => each(data, |[b, g, r, a]| [r, g, b, a]),
            Self::Rgb888 => each(data, |[r, g, b]| [r, g, b, u8::MAX]),
            Self::I8 => each(data, |[gray]| [gray, gray, gray, u8::MAX]),
            Self::Ai88 => each(data, |[gray, alpha]| [gray, gray, gray, alpha]),
            Self::A8 => each(data, |[alpha]| [0, 0, 0, alpha]),
            Self::Rgba4444 => each(data, |bytes| widen(bytes, [4, 4, 4, 4])),
            Self::Rgba5551 => each(data, |bytes| widen(bytes, [5, 5, 5, 1])),
            Self::Rgb565 => each(data, |bytes| widen(bytes, [5, 6, 5, 0])),
            Self::Pvrtc2 => self.decode_blocks(texture2ddecoder::decode_pvrtc_2bpp, data, size)?,
            Self::Pvrtc4 => self.decode_blocks(texture2ddecoder::decode_pvrtc_4bpp, data, size)?,
            Self::Etc1 => self.decode_blocks(texture2ddecoder::decode_etc1, data, size)?,
        };
        Image::from_rgba(size.0, size.1, rgba)
    }

    fn decode_blocks(self, decode: BlockDecoder, data: &[u8], size: (u32, u32)) -> Result<Vec<u8>> {
        let (width, height) = self.stored_size(size);
        let mut bgra = vec![0; (width * height) as usize];
        decode(data, width as usize, height as usize, &mut bgra)
            .map_err(|cause| Error::new(ErrorKind::Malformed, cause))?;
        let pixels = bgra.chunks(width as usize).take(size.1 as usize).flat_map(|row| &row[..size.0 as usize]);
        Ok(pixels.map(|pixel| pixel.to_le_bytes()).flat_map(|[b, g, r, a]| [r, g, b, a]).collect())
    }
}

fn each<const BYTES: usize>(data: &[u8], to_rgba: impl Fn([u8; BYTES]) -> [u8; 4]) -> Vec<u8> {
    data.as_chunks().0.iter().flat_map(|&pixel| to_rgba(pixel)).collect()
}

/// Red is in the top bits. A channel of no bits is full.
fn widen(bytes: [u8; 2], bits: [u32; 4]) -> [u8; 4] {
    let (pixel, mut shift) = (u32::from(u16::from_le_bytes(bytes)), 16);
    bits.map(|bits| {
        shift -= bits;
        let most = (1 << bits) - 1;
        ((pixel >> shift & most) * 255 + most / 2).checked_div(most).unwrap_or(255) as u8
    })
}
